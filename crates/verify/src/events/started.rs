//! A shell line that was started, as its output comes in.

use std::sync::OnceLock;

use receipt_runners::shell::{self, Script};
use receipt_runners::{Purpose, purpose};
use receipt_transcript::{Call, Ending};
use serde::{Deserialize, Serialize};

use super::run::{Moment, Run, Source, excerpt, shown};

/// A shell line, and what has come of it so far.
#[derive(Serialize, Deserialize)]
pub struct Started {
    pub call: Call,
    pub at: Moment,
    pub text: String,
    /// Both are made from `text`, when they are first wanted.
    #[serde(skip)]
    read: OnceLock<Read>,
    #[serde(skip)]
    shown: OnceLock<String>,
    pub folder: String,
    by_subagent: bool,
    pub output: String,
    pub ending: Ending,
    /// The files that its output goes to.
    pub logs: Vec<String>,
    /// It reads the log of that call.
    pub log_of: Option<Call>,
    pub was_log_read: bool,
    pub is_cut: bool,
    /// It went on in the background.
    went_on: bool,
}

/// A line's commands, and what each is for.
pub struct Read {
    pub script: Script,
    pub purposes: Vec<Purpose>,
}

impl Read {
    pub fn of(line: &str) -> Self {
        let script = shell::read(line);
        Self { purposes: script.commands.iter().map(purpose).collect(), script }
    }
}

impl Started {
    pub fn new(
        call: Call,
        at: Moment,
        text: String,
        folder: String,
        read: Read,
        by_subagent: bool,
    ) -> Self {
        let logs =
            read.script.commands.iter().filter(|it| it.redirected).flat_map(|it| it.writes.clone());
        let (output, ending, logs) = (String::new(), Ending::Running, logs.collect());
        Self {
            call,
            at,
            text,
            read: read.into(),
            shown: OnceLock::new(),
            folder,
            by_subagent,
            output,
            ending,
            logs,
            log_of: None,
            was_log_read: false,
            is_cut: false,
            went_on: false,
        }
    }

    pub fn read(&self) -> &Read {
        self.read.get_or_init(|| Read::of(&self.text))
    }

    /// Takes more output, and says whether that was the last. The notice that a background command
    /// has ended holds none, and its output is often fetched afterwards, from the start.
    pub fn take(&mut self, text: String, ending: Ending) -> bool {
        self.went_on |= ending == Ending::Running;
        let is_over =
            ending != Ending::Running && !(self.went_on && text.is_empty()) && self.logs.is_empty();
        if text.contains(self.output.trim()) {
            (self.output, self.is_cut) = (text, false);
        } else {
            self.output += &text;
        }
        if ending != Ending::Running {
            self.ending = ending;
        }
        is_over
    }

    pub fn keep_end(&mut self, bytes: usize) {
        let start = self.output.ceil_char_boundary(self.output.len().saturating_sub(bytes));
        self.is_cut |= start > 0;
        self.output.drain(..start);
    }

    /// What all its runs have in common.
    pub fn run(&self) -> Run {
        let source = if self.by_subagent { Source::Subagent } else { Source::Agent };
        let shown = self.shown.get_or_init(|| shown(&self.text)).clone();
        let excerpt = excerpt(&self.output);
        Run { call: self.call, at: self.at, source, shown, excerpt, ..Run::default() }
    }
}
