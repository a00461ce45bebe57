//! The procedures that join `text` by a file's extension, behind one streaming reader.

use receipt_base::input::Decoding;

use crate::{CSV, Figures, JSON, MARKDOWN, Procedure, csv, json, markdown};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Format {
    Markdown,
    Csv,
    Json,
}

impl Format {
    pub const ALL: [Self; 3] = [Self::Markdown, Self::Csv, Self::Json];

    /// The format that a path's extension names, in any letter case.
    pub fn of_path(path: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| has_extension(path, format.extensions()))
    }

    /// The format whose procedure has this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.procedure().name == name)
    }

    pub fn procedure(self) -> &'static Procedure {
        match self {
            Self::Markdown => &MARKDOWN,
            Self::Csv => &CSV,
            Self::Json => &JSON,
        }
    }

    /// A reader for one file. Only the extension of `path` matters. `delimiter` is the one that a
    /// receipt recorded, when measuring again.
    pub fn reader(self, path: &str, delimiter: Option<char>) -> FormatReader {
        let counter = match self {
            Self::Markdown => Counter::Markdown(markdown::Counter::default()),
            Self::Csv => Counter::Csv(csv::Counter::new(delimiter, has_extension(path, &["tsv"]))),
            Self::Json => {
                Counter::Json(json::Counter::new(has_extension(path, &["jsonl", "ndjson"])))
            }
        };
        FormatReader { decoding: Decoding::new(), counter, bytes: 0 }
    }

    fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Markdown => &["md", "markdown"],
            Self::Csv => &["csv", "tsv"],
            Self::Json => &["json", "jsonl", "ndjson"],
        }
    }
}

fn has_extension(path: &str, among: &[&str]) -> bool {
    let Some(dot) = path.bytes().rposition(|byte| byte == b'.') else { return false };
    among.iter().any(|one| one.eq_ignore_ascii_case(&path[dot + 1..]))
}

/// Takes a file's raw bytes. How they are cut into pieces makes no difference to the result.
pub struct FormatReader {
    decoding: Decoding,
    counter: Counter,
    bytes: u64,
}

impl FormatReader {
    pub fn feed(&mut self, bytes: &[u8]) {
        self.bytes += bytes.len() as u64;
        if matches!(self.counter, Counter::Markdown(_)) && self.bytes > markdown::MAX_BYTES {
            self.counter = Counter::OversizedMarkdown;
        }
        if !matches!(self.counter, Counter::OversizedMarkdown) {
            self.decoding.feed(bytes, |text| self.counter.feed(text));
        }
    }

    pub fn finish(mut self) -> Figures {
        self.decoding.finish(|text| self.counter.feed(text));
        match self.counter {
            Counter::Markdown(counter) => counter.finish(),
            Counter::OversizedMarkdown => Figures::unreadable(format!(
                "headings are not counted in a file over {} MiB",
                markdown::MAX_BYTES >> 20
            )),
            Counter::Csv(counter) => counter.finish(),
            Counter::Json(counter) => counter.finish(),
        }
    }
}

enum Counter {
    Markdown(markdown::Counter),
    OversizedMarkdown,
    Csv(csv::Counter),
    Json(json::Counter),
}

impl Counter {
    fn feed(&mut self, text: &str) {
        match self {
            Self::Markdown(counter) => counter.feed(text),
            Self::OversizedMarkdown => {}
            Self::Csv(counter) => counter.feed(text.as_bytes()),
            Self::Json(counter) => counter.feed(text.as_bytes()),
        }
    }
}
