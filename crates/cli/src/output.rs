//! Prints a result, or the reason that there is none, as text or as JSON.

use std::{
    fmt::{Display, Write as _},
    io::{self, ErrorKind, Write},
};

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use receipt_base::{Code, Exit, Explain, Failure, escape, json, secrets};
use serde::Serialize;

use crate::args::Color;

#[derive(Clone, Copy)]
pub struct Output {
    json: bool,
    color: Color,
}

/// Text on its way to a terminal or a model. Whatever is put on a line stays on that line.
pub struct Page {
    text: String,
    colored: bool,
}

impl Page {
    pub fn line(&mut self, text: impl Display) {
        let _ = writeln!(self.text, "{}", escape::line(&secrets::mask(&text.to_string())));
    }

    /// A line that starts with a word such as `verified`, in the colour of how it ends the program.
    pub fn status(&mut self, word: &str, exit: Exit, text: impl Display) {
        let color = match exit {
            Exit::Confirmed => AnsiColor::Green,
            Exit::Unchecked => AnsiColor::Yellow,
            Exit::Refuted => AnsiColor::Red,
        };
        let style = if self.colored { color.on_default().bold() } else { Style::new() };
        let _ = write!(self.text, "{style}{word}{style:#}  ");
        self.line(text);
    }

    pub fn notes<S: Display>(&mut self, notes: impl IntoIterator<Item = S>) {
        notes.into_iter().for_each(|note| self.line(format_args!("  note: {note}")));
    }

    /// Text that is masked and escaped already. Masking it again could take its markup for a secret.
    pub fn laid_out(&mut self, text: &str) {
        self.text.push_str(text);
    }

    /// Several lines, each after `prefix`. Tabs are kept.
    pub fn block(&mut self, prefix: &str, text: &str) {
        for line in secrets::mask(text).lines() {
            let cells: Vec<_> = line.split('\t').map(escape::line).collect();
            let _ = writeln!(self.text, "{prefix}{}", cells.join("\t"));
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("cannot write to standard output: {0}")]
struct CannotPrint(io::Error);

impl Explain for CannotPrint {
    fn code(&self) -> Code {
        Code::CannotWrite
    }

    fn hint(&self) -> String {
        "send it somewhere that has room".into()
    }
}

impl Output {
    pub fn new(json: bool, color: Color) -> Self {
        Self { json, color }
    }

    /// Prints `result` as JSON, or as `text` lays it out, and ends with `exit`.
    pub fn print<T: Serialize>(
        self,
        result: &T,
        exit: Exit,
        text: impl FnOnce(&mut Page, &T),
    ) -> Result<Exit, Failure> {
        if self.json {
            return Ok(self.ending(exit, print_json(&json::document(result))));
        }
        let colored = match self.color {
            Color::Auto => AutoStream::choice(&io::stdout()) != ColorChoice::Never,
            choice => choice == Color::Always,
        };
        let mut page = Page { text: String::new(), colored };
        text(&mut page, result);
        Ok(self.verbatim(page.text.as_bytes(), exit))
    }

    pub fn verbatim(self, bytes: &[u8], exit: Exit) -> Exit {
        let mut stdout = io::stdout().lock();
        self.ending(exit, stdout.write_all(bytes).and_then(|()| stdout.flush()))
    }

    /// A reader that went away changes no verdict. A result that was lost is no success.
    fn ending(self, exit: Exit, printed: io::Result<()>) -> Exit {
        match printed {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                exit.max(Self { json: false, ..self }.failure(&CannotPrint(error).into()))
            }
            _ => exit,
        }
    }

    pub fn warn(self, warning: &str) {
        let _ = writeln!(io::stderr(), "warning: {}", escape::line(&secrets::mask(warning)));
    }

    pub fn failure(self, failure: &Failure) -> Exit {
        let _ = if self.json {
            print_json(&json::error(failure))
        } else {
            writeln!(
                io::stderr(),
                "error: {}\nhint: {}",
                escape::line(&secrets::mask(&failure.to_string())),
                escape::line(&failure.hint())
            )
        };
        Exit::Unchecked
    }
}

fn print_json(document: &impl Serialize) -> io::Result<()> {
    let (mut stdout, json) = (io::stdout().lock(), serde_json::to_vec(document)?);
    stdout.write_all(&secrets::mask_json(&json).unwrap_or(json))?;
    stdout.write_all(b"\n").and_then(|()| stdout.flush())
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

impl Usage {
    pub fn of(error: &clap::Error) -> Self {
        let rendered = error.to_string();
        let message: Vec<&str> = rendered
            .trim_start_matches("error: ")
            .lines()
            .take_while(|line| !line.is_empty())
            .map(str::trim)
            .collect();
        Self(message.join(" "))
    }
}

impl Explain for Usage {
    fn code(&self) -> Code {
        Code::Usage
    }

    fn hint(&self) -> String {
        "add --help to see the arguments".into()
    }
}

/// Prints help, or what is wrong with the arguments.
pub fn usage(error: &clap::Error) -> Exit {
    let wants_json = std::env::args_os()
        .take_while(|argument| argument != "--")
        .any(|argument| argument == "--json");
    if error.use_stderr() && wants_json {
        return Output::new(true, Color::Never).failure(&Usage::of(error).into());
    }
    let _ = error.print();
    if error.use_stderr() { Exit::Unchecked } else { Exit::Confirmed }
}
