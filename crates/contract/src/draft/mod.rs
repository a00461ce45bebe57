//! A contract as a parent wrote it, in a file or on the command line, before it is tied to a root.

mod command;
mod file;
#[cfg(test)]
mod tests;
mod unseen;
mod values;

use receipt_base::{Code, Explain, Id, escape, input};
use receipt_record::{Output, Terms};

pub use self::command::from_list as check_of;
use self::file::File;

#[derive(Clone)]
pub struct Draft {
    /// Paths are still as they were written, and `after` is empty.
    pub(crate) terms: Terms,
    pub(crate) after: Vec<Id>,
}

/// The terms that need no file.
#[derive(Default)]
pub struct Typed<'a> {
    pub task: &'a str,
    pub outputs: &'a [String],
    pub checks: &'a [String],
    pub frozen: &'a [String],
}

#[derive(Debug, thiserror::Error)]
#[error("{problem}")]
pub struct BadContract {
    problem: String,
    hint: String,
}

impl BadContract {
    pub(crate) fn new(problem: impl ToString, hint: impl ToString) -> Self {
        Self { problem: problem.to_string(), hint: hint.to_string() }
    }
}

impl Explain for BadContract {
    fn code(&self) -> Code {
        Code::BadContract
    }

    fn hint(&self) -> String {
        self.hint.clone()
    }
}

impl Draft {
    pub(crate) const DEFAULT_RETRIES: u32 = 1;

    pub fn of(typed: &Typed) -> Result<Self, BadContract> {
        let output = |path: &String| Output { path: path.clone(), ..Output::default() };
        let checks = typed.checks.iter().map(|line| command::from_line(line));
        let terms = Terms {
            task: typed.task.trim().into(),
            outputs: typed.outputs.iter().map(output).collect(),
            checks: checks.collect::<Result<_, _>>()?,
            frozen: typed.frozen.into(),
            retries: Self::DEFAULT_RETRIES,
            ..Terms::default()
        };
        unseen::refuse_in(&terms, &typed.checks.concat())?;
        Ok(Self { terms, after: Vec::new() })
    }

    /// Reads a contract file's bytes.
    pub fn parse(bytes: &[u8]) -> Result<Self, BadContract> {
        let text = input::text(bytes);
        let file: File = toml::from_str(&text).map_err(|error| misread(&text, &error))?;
        let (terms, after) = file.terms()?;
        unseen::refuse_in(&terms, &text)?;
        Ok(Self { terms, after })
    }

    /// Adds what was given beside the terms.
    pub fn fixing(mut self, tests: &[String], prove: bool) -> Self {
        self.terms.fixes.extend_from_slice(tests);
        self.terms.prove |= prove;
        self
    }

    pub fn needs_tools(&self) -> &[String] {
        &self.terms.needs_tools
    }

    pub fn has_outputs(&self) -> bool {
        !self.terms.outputs.is_empty()
    }
}

fn misread(text: &str, error: &toml::de::Error) -> BadContract {
    let before = text.bytes().take(error.span().map_or(0, |span| span.start));
    let above = before.filter(|byte| *byte == b'\n').count();
    let line = text.lines().nth(above).unwrap_or_default();
    let place = format!("line {}, {}", above + 1, escape::quoted(&escape::clip(line, 80)));
    let hint = match text.parse::<toml::Table>() {
        Ok(_) => "give that key a value of the kind that it takes",
        Err(_) => "a contract is TOML: key = \"text\" with straight quotes, and / in paths",
    };
    unseen::refuse_pasted(&format!("{place},"), line, text)
        .err()
        .unwrap_or_else(|| BadContract::new(format!("{place}: {}", error.message()), hint))
}

fn did_you_mean(key: &str, known: &[String]) -> String {
    let typed = key.to_lowercase().replace('-', "_");
    let likeness = |right: &String| strsim::jaro_winkler(&typed, right);
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if likeness(nearest) > 0.7 => format!("did you mean {nearest}?"),
        _ => format!("the keys are {}", known.join(", ")),
    }
}
