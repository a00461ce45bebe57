//! One start of a runner: its tests so far, and the excerpts of its failures.

use std::{cell::Cell, rc::Rc};

use receipt_base::{escape, secrets};

use crate::report::{Counts, Outcome, Progress, Report, Runner, Test};

const MAX_EXCERPT_LINES: usize = 6;
const MAX_EXCERPT_LINE: usize = 200;

/// The bytes that names and excerpts may still take, among all the streams of a run.
#[derive(Clone)]
pub(crate) struct Room(Rc<Cell<usize>>);

impl Default for Room {
    fn default() -> Self {
        Self(Rc::new(Cell::new(24 << 20)))
    }
}

impl Room {
    /// What only the names of failures may take.
    const RESERVE: usize = 4 << 20;
    /// What an entry costs beside its text.
    const ENTRY: usize = 128;

    fn take(&self, bytes: usize, may_use_reserve: bool) -> bool {
        let floor = if may_use_reserve { 0 } else { Self::RESERVE };
        let left = self.0.get().checked_sub(bytes).filter(|left| *left >= floor);
        left.map(|left| self.0.set(left)).is_some()
    }
}

/// One start of a runner.
pub(crate) struct Run {
    pub report: Report,
    /// Its lines are the runner's beyond doubt, so they count even if no summary follows.
    pub is_certain: bool,
    /// It got to its end. If no summary follows, these are its figures, where they are known.
    pub without_summary: Option<Option<Counts>>,
    /// It has come to its list of failures.
    pub lists_failures: bool,
    /// It is showing what its passes printed.
    pub lists_passes: bool,
    /// It is of one test, as is each run that a runner of runners starts.
    pub is_single_test: bool,
    /// The test that [`Run::quote`] adds to.
    explained: Option<String>,
    room: Room,
}

impl Run {
    pub fn new(runner: Runner, room: Room) -> Self {
        let report = Report { runners: vec![runner], ..Report::default() };
        Self {
            report,
            is_certain: false,
            without_summary: None,
            lists_failures: false,
            lists_passes: false,
            is_single_test: false,
            explained: None,
            room,
        }
    }

    /// A test has ended. It is another than any before it, even one of the same name.
    pub fn add(&mut self, name: &str, outcome: Outcome) {
        let is_failure = outcome == Outcome::Failed;
        self.explained = None;
        if self.room.take(name.len() + Room::ENTRY, is_failure) {
            let name = self.report.insert(name.into(), Test { outcome, excerpt: String::new() });
            self.explained = is_failure.then_some(name);
        }
    }

    /// A test is mentioned, perhaps not for the first time.
    pub fn note(&mut self, name: &str, outcome: Outcome) {
        let Some(test) = self.report.tests.get_mut(name) else { return self.add(name, outcome) };
        test.outcome = test.outcome.max(outcome);
        self.explained =
            (outcome == Outcome::Failed && test.excerpt.is_empty()).then(|| name.into());
    }

    /// Adds a line to the excerpt of the failure that was last added or noted.
    pub fn quote(&mut self, line: &str) {
        let Some(name) = &self.explained else { return };
        let Some(Test { excerpt, .. }) = self.report.tests.get_mut(name) else { return };
        let before = excerpt.len();
        if self.room.take(0, false) {
            extend_excerpt(excerpt, line);
            self.room.take(2 * (excerpt.len() - before), true);
        }
    }

    /// As [`Run::quote`], in place of what was quoted so far.
    pub fn quote_afresh(&mut self, line: &str) {
        if let Some(test) = self.explained.as_ref().and_then(|it| self.report.tests.get_mut(it)) {
            test.excerpt.clear();
        }
        self.quote(line);
    }

    /// What is quoted next is about this test, if it is known to have failed.
    pub fn explain(&mut self, name: &str) {
        self.explained = None;
        if self.report.tests.get(name).is_some_and(|test| test.outcome == Outcome::Failed) {
            self.note(name, Outcome::Failed);
        }
    }

    pub fn explained(&self) -> Option<String> {
        self.explained.clone()
    }

    pub fn has_failure(&self) -> bool {
        self.report.named(Outcome::Failed).next().is_some()
    }

    pub fn end_quote(&mut self) {
        self.explained = None;
    }

    pub fn left_tests_unrun(&mut self) {
        self.report.progress = self.report.progress.max(Progress::Partial);
    }

    /// A file or a package did not load, which counts as one failed test.
    pub fn not_loaded(&mut self, name: &str) {
        self.note(name, Outcome::Failed);
        self.left_tests_unrun();
    }
}

/// Adds the line, unless it is blank or the excerpt is full.
pub(crate) fn extend_excerpt(excerpt: &mut String, line: &str) {
    let line = line.trim();
    if !line.is_empty() && excerpt.lines().count() < MAX_EXCERPT_LINES {
        let joint = if excerpt.is_empty() { "" } else { "\n" };
        excerpt.extend([joint, &escape::clip(&secrets::mask(line), MAX_EXCERPT_LINE)]);
    }
}
