//! Counts the cases in a JUnit XML report (spec X16 to X20).
//!
//! Dialects disagree on what the figures in its headers mean, so those never add a pass. Node writes
//! an empty suite as a passing case, and jest-junit a test to do, so their own totals cap the passes.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Read};

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use receipt_base::{Code, Explain};

use super::{MAX_COUNT, Tally, node, number};

const MAX_BYTES: u64 = 256 << 20;

#[derive(Debug, thiserror::Error)]
pub enum BadJunit {
    #[error("the JUnit report cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    #[error("the JUnit report is over {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error("the JUnit report is not well-formed XML at line {0}")]
    IllFormed(usize),
    #[error("the JUnit report ends before its last element does")]
    Truncated,
    #[error("the report is not one <testsuites> or <testsuite> element")]
    NotJunit,
}

impl Explain for BadJunit {
    fn code(&self) -> Code {
        if matches!(self, Self::TooLarge) { Code::TooLarge } else { Code::BadJunit }
    }

    fn hint(&self) -> String {
        let remedy = match self {
            Self::TooLarge => "keep the tests' output out of the report",
            _ => "name the JUnit XML file that the command writes",
        };
        format!("{remedy}, or leave --junit out to count from the command's output")
    }
}

pub fn junit(reader: impl BufRead) -> Result<Tally, BadJunit> {
    let mut bytes = Vec::new();
    if reader.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(BadJunit::TooLarge);
    }
    let text = receipt_base::input::text(&bytes);
    let mut xml = Reader::from_str(&text);
    xml.config_mut().expand_empty_elements = true;
    let mut report = Report::default();
    loop {
        match xml.read_event() {
            Ok(Event::Start(element)) => report.open(&element)?,
            Ok(Event::End(_)) => report.close(),
            Ok(Event::Comment(comment)) => report.comment(&comment),
            Ok(Event::Eof) => return report.finish(),
            Ok(_) => {}
            Err(_) => {
                let before = text.bytes().take(xml.error_position() as usize);
                return Err(BadJunit::IllFormed(1 + before.filter(|&byte| byte == b'\n').count()));
            }
        }
    }
}

/// What is known of a case. A later variant outranks an earlier one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    /// pytest leaves a case without a name for the test that it was interrupted in.
    Nameless,
    IdleFile,
    Passed,
    Skipped,
    Failed,
    Todo,
}

#[derive(Default)]
struct Report {
    has_root: bool,
    depth: usize,
    /// The cases that are open, each with its depth.
    cases: Vec<(usize, Outcome)>,
    passed: u64,
    failed: u64,
    skipped: u64,
    idle_files: u64,
    node_passes: Option<u64>,
    jest_total: Option<u64>,
    /// The failures and errors in the headers at each depth. A suite's include those of its parts.
    declared: BTreeMap<usize, u64>,
    /// Failures that a header may count though their case did not fail: it is to do, or was retried.
    shown: u64,
}

impl Report {
    fn open(&mut self, element: &BytesStart) -> Result<(), BadJunit> {
        self.depth += 1;
        let attribute = |name| element.try_get_attribute(name).ok().flatten().map(|it| it.value);
        let is = |name, value: &str| attribute(name).as_deref() == Some(value);
        let name = element.local_name().into_inner();
        match name {
            "testsuites" | "testsuite" => {
                let counts = ["failures", "errors"].map(|name| number(&attribute(name)?));
                *self.declared.entry(self.depth).or_default() +=
                    counts.iter().flatten().sum::<u64>();
            }
            "failure" | "error" | "flakyFailure" | "flakyError" => self.shown += 1,
            _ => {}
        }
        match name {
            "testsuites" | "testsuite" if !self.has_root => {
                self.has_root = true;
                if is("name", "jest tests") {
                    self.jest_total = attribute("tests").and_then(|total| number(&total));
                }
            }
            _ if self.depth == 1 => return Err(BadJunit::NotJunit),
            "testcase" => {
                let by_node = self.depth == 2 && is("classname", "test");
                let status = attribute("status").unwrap_or_default().to_ascii_lowercase();
                let outcome = match (status.as_str(), attribute("name")) {
                    ("fail" | "failed" | "failure" | "error", _) => Outcome::Failed,
                    ("skipped" | "disabled" | "notrun", _) => Outcome::Skipped,
                    (_, None) => Outcome::Nameless,
                    (_, Some(name)) if by_node && node::names_a_script(&name) => Outcome::IdleFile,
                    _ => Outcome::Passed,
                };
                self.cases.push((self.depth, outcome));
            }
            "failure" | "error" if self.cases.is_empty() => self.failed += 1,
            "failure" | "error" => self.raise(Outcome::Failed),
            "skipped" if is("type", "todo") => self.raise(Outcome::Todo),
            "skipped" => self.raise(Outcome::Skipped),
            _ => {}
        }
        Ok(())
    }

    fn raise(&mut self, to: Outcome) {
        if let Some((_, outcome)) = self.cases.last_mut() {
            *outcome = to.max(*outcome);
        }
    }

    fn close(&mut self) {
        match self.cases.pop_if(|(depth, _)| *depth == self.depth).map(|(_, outcome)| outcome) {
            None | Some(Outcome::Nameless) => {}
            Some(Outcome::IdleFile) => self.idle_files += 1,
            Some(Outcome::Passed) => self.passed += 1,
            Some(Outcome::Skipped | Outcome::Todo) => self.skipped += 1,
            Some(Outcome::Failed) => self.failed += 1,
        }
        self.depth = self.depth.saturating_sub(1);
    }

    fn comment(&mut self, text: &str) {
        if let Some(passes) = text.trim().strip_prefix("pass ").filter(|_| self.depth == 1) {
            self.node_passes = number(passes);
        }
    }

    fn finish(self) -> Result<Tally, BadJunit> {
        if !self.has_root {
            return Err(BadJunit::NotJunit);
        }
        if self.depth > 0 {
            return Err(BadJunit::Truncated);
        }
        let Self { mut passed, mut failed, mut skipped, .. } = self;
        if let Some(passes) = self.node_passes {
            passed = passed.min(passes.saturating_sub(self.idle_files));
        }
        if let Some(total) = self.jest_total {
            let to_do = (passed + failed + skipped).saturating_sub(total).min(passed);
            passed -= to_do;
            skipped += to_do;
        }
        if failed == 0 {
            let declared = self.declared.into_values().max().unwrap_or(0);
            failed = declared.saturating_sub(self.shown).min(MAX_COUNT);
            passed = passed.saturating_sub(failed);
        }
        Ok(Tally::of(passed, failed, skipped))
    }
}
