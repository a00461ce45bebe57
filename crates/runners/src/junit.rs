//! Counts and names the cases in a JUnit XML report.
//!
//! Dialects disagree on what the figures in its headers mean, so those never add a pass. Node writes
//! an empty suite as a passing case, and jest-junit a test to do, so their own totals cap the passes.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Read};

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape::unescape};
use receipt_base::{Code, Explain};

use crate::{
    known::names_a_test_file,
    ledger::extend_excerpt,
    output::plain,
    report::{Counts, Outcome, Report, Runner, Test},
    text::number,
};

const MAX_BYTES: u64 = 256 << 20;
const MAX_DETAILS: usize = 2048;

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

pub fn junit(reader: impl BufRead) -> Result<Report, BadJunit> {
    let mut bytes = Vec::new();
    if reader.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(BadJunit::TooLarge);
    }
    let text = receipt_base::input::text(&bytes);
    let mut xml = Reader::from_str(&text);
    xml.config_mut().expand_empty_elements = true;
    let mut report = Cases::default();
    loop {
        match xml.read_event() {
            Ok(Event::Start(element)) => report.open(&element)?,
            Ok(Event::End(_)) => report.close(),
            Ok(Event::Comment(comment)) => report.comment(&comment),
            Ok(Event::Text(text)) => report.text(&text),
            Ok(Event::CData(text)) => report.text(&text),
            Ok(Event::GeneralRef(name)) => report.text(&unescaped(&format!("&{};", &*name))),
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
enum Status {
    /// pytest leaves a case without a name for the test that it was interrupted in.
    Nameless,
    IdleFile,
    Passed,
    Skipped,
    Failed,
    Todo,
}

struct Case {
    depth: usize,
    status: Status,
    name: String,
    /// The start of its first failure's text, and that failure's message.
    details: String,
    message: String,
}

#[derive(Default)]
struct Cases {
    has_root: bool,
    depth: usize,
    /// The cases that are open.
    cases: Vec<Case>,
    /// The depth of the failure whose text is being read.
    in_failure: Option<usize>,
    named: Report,
    counts: Counts,
    idle_files: u64,
    node_passes: Option<u64>,
    jest_total: Option<u64>,
    /// The failures and errors in the headers at each depth. A suite's include those of its parts.
    declared: BTreeMap<usize, u64>,
    /// Failures that a header may count though their case did not fail: it is to do, or was retried.
    shown: u64,
}

impl Cases {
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
                    ("fail" | "failed" | "failure" | "error", _) => Status::Failed,
                    ("skipped" | "disabled" | "notrun", _) => Status::Skipped,
                    (_, None) => Status::Nameless,
                    (_, Some(name)) if by_node && names_a_test_file(&name) => Status::IdleFile,
                    _ => Status::Passed,
                };
                let [class, name] =
                    ["classname", "name"].map(|it| unescaped(&attribute(it).unwrap_or_default()));
                // Node's class is always `test`, and jest-junit's repeats the name.
                let name = match class.is_empty() || class == "test" || class == name {
                    true => name,
                    false => {
                        format!("{}::{name}", attribute("class").map_or(class, |it| unescaped(&it)))
                    }
                };
                let (details, message) = Default::default();
                self.cases.push(Case {
                    depth: self.depth,
                    status: outcome,
                    name,
                    details,
                    message,
                });
            }
            "failure" | "error" if self.cases.is_empty() => self.counts.failed += 1,
            "failure" | "error" => {
                if let Some(case) = self.cases.last_mut().filter(|case| case.details.is_empty()) {
                    case.message = unescaped(&attribute("message").unwrap_or_default());
                    self.in_failure = Some(self.depth);
                }
                self.raise(Status::Failed);
            }
            "skipped" if is("type", "todo") => self.raise(Status::Todo),
            "skipped" => self.raise(Status::Skipped),
            _ => {}
        }
        Ok(())
    }

    fn raise(&mut self, to: Status) {
        if let Some(case) = self.cases.last_mut() {
            case.status = to.max(case.status);
        }
    }

    fn text(&mut self, text: &str) {
        if let Some(case) = self.cases.last_mut().filter(|_| self.in_failure.is_some()) {
            let room = MAX_DETAILS.saturating_sub(case.details.len());
            case.details.push_str(&text[..text.floor_char_boundary(room)]);
        }
    }

    fn close(&mut self) {
        self.in_failure.take_if(|depth| *depth == self.depth);
        let case = self.cases.pop_if(|case| case.depth == self.depth);
        self.depth = self.depth.saturating_sub(1);
        let Some(Case { status, name, details, message, .. }) = case else { return };
        let outcome = match status {
            Status::Nameless => return,
            Status::IdleFile => return self.idle_files += 1,
            Status::Passed => Outcome::Passed,
            Status::Skipped | Status::Todo => Outcome::Skipped,
            Status::Failed => Outcome::Failed,
        };
        self.counts.count(outcome);
        let mut excerpt = String::new();
        let why = if message.trim().is_empty() { details } else { message };
        let lines = why.lines().filter(|line| outcome == Outcome::Failed && *line != name);
        lines.for_each(|line| extend_excerpt(&mut excerpt, &plain(line)));
        self.named.insert(name, Test { outcome, excerpt });
    }

    fn comment(&mut self, text: &str) {
        if let Some(passes) = text.trim().strip_prefix("pass ").filter(|_| self.depth == 1) {
            self.node_passes = number(passes);
        }
    }

    fn finish(self) -> Result<Report, BadJunit> {
        if !self.has_root {
            return Err(BadJunit::NotJunit);
        }
        if self.depth > 0 {
            return Err(BadJunit::Truncated);
        }
        let Counts { mut passed, mut failed, mut skipped } = self.counts;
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
            failed = declared.saturating_sub(self.shown);
            passed = passed.saturating_sub(failed);
        }
        let counts = Some(Counts::default() + Counts { passed, failed, skipped });
        Ok(Report { runners: vec![Runner("junit")], counts, ..self.named })
    }
}

fn unescaped(text: &str) -> String {
    unescape(text).map_or_else(|_| text.into(), String::from)
}
