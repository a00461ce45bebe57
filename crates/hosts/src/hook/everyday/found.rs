//! What was found at one stop, in words that are safe to hand to a model or a terminal.

use receipt_base::{escape, secrets};

const LISTED: usize = 10;
const LONGEST_LINE: usize = 600;
/// Of a check's output, for each of the first few faults.
const EXCERPT_LINES: usize = 6;
const EXCERPTS: usize = 3;

#[derive(Default)]
pub(super) struct Found {
    /// The agent should mend these.
    pub faults: Vec<Fault>,
    /// The user should know these.
    notices: Vec<String>,
}

pub(super) struct Fault {
    /// The same however the agent words it.
    pub key: String,
    line: String,
    output: String,
}

impl Found {
    pub fn fault(&mut self, key: String, fact: &str) {
        self.fault_with_output(key, fact, "");
    }

    pub fn fault_with_output(&mut self, key: String, fact: &str, output: &str) {
        let (line, output) = (shown("- ", fact), secrets::mask(output));
        let lines = output.lines().filter(|line| !line.trim().is_empty());
        let output = lines.take(EXCERPT_LINES).map(|line| shown("    ", line)).collect();
        if self.faults.iter().all(|fault| fault.line != line) {
            self.faults.push(Fault { key, line, output });
        }
    }

    pub fn notice(&mut self, fact: &str) {
        let line = shown("- ", fact);
        if !self.notices.contains(&line) {
            self.notices.push(line);
        }
    }

    pub fn for_the_agent(&self) -> String {
        list(self.faults.iter().enumerate().map(|(index, Fault { line, output, .. })| {
            if index < EXCERPTS { format!("{line}{output}") } else { line.clone() }
        }))
    }

    /// Empty if there is nothing to tell.
    pub fn for_the_user(&self) -> String {
        let faults = list(self.faults.iter().map(|fault| fault.line.clone()));
        faults + &list(self.notices.iter().cloned())
    }
}

fn shown(lead: &str, text: &str) -> String {
    format!("{lead}{}\n", escape::line(&escape::clip(&secrets::mask(text), LONGEST_LINE)))
}

fn list(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().checked_sub(LISTED).filter(|more| *more > 0);
    items.take(LISTED).chain(more.map(|more| format!("- and {more} more\n"))).collect()
}
