//! Adds up the summaries in a program's output (spec X9).
//!
//! A test may print a summary, or start a runner of its own. Counting such an echo would add tests
//! and failures that are not the suite's.

use super::lines::Lines;
use super::{Tally, javascript, node, pytest, rust, unittest};

/// Runs that have opened and never closed are not kept beyond this many.
const MAX_OPEN: usize = 32;

/// Reads one output stream, cut in any way.
#[derive(Default)]
pub struct Summaries {
    lines: Lines,
    runners: Runners,
}

impl Summaries {
    pub fn feed(&mut self, bytes: &[u8]) {
        self.lines.feed(bytes, |line| self.runners.read(line));
    }

    /// Joins a program's two streams once both have ended: `stdout.merge(stderr).finish()`. Adding
    /// their separate tallies would count some of nextest's tests twice.
    pub fn merge(self, other: Self) -> Self {
        let (mut ledger, other) = (self.end(), other.end());
        other.total.inspect(|tally| tally.add_to(&mut ledger.total));
        other.single_tests.inspect(|tally| tally.add_to(&mut ledger.single_tests));
        ledger.nextest_echoes |= other.nextest_echoes;
        Self { runners: Runners { ledger, ..Runners::default() }, ..Self::default() }
    }

    /// `None` if no runner reported anything, which is not the same as a report of no tests.
    pub fn finish(self) -> Option<Tally> {
        let Ledger { mut total, single_tests, nextest_echoes, .. } = self.end();
        single_tests.filter(|_| !nextest_echoes).inspect(|tally| tally.add_to(&mut total));
        total
    }

    fn end(mut self) -> Ledger {
        self.feed(b"\n");
        let mut ledger = self.runners.ledger;
        while !ledger.open.is_empty() {
            ledger.abandon_outermost();
        }
        ledger
    }
}

#[derive(Default)]
struct Runners {
    ledger: Ledger,
    unittest: unittest::Reader,
    javascript: javascript::Reader,
    node: node::Reader,
}

impl Runners {
    fn read(&mut self, line: &str) {
        rust::read(line, &mut self.ledger);
        pytest::read(line, &mut self.ledger);
        let summaries =
            [self.unittest.read(line), self.javascript.read(line), self.node.read(line)];
        summaries.into_iter().flatten().for_each(|tally| self.ledger.count(tally));
    }
}

/// A stretch of output that a runner has opened, and will close with its summary.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Run {
    Libtest { tests: u64 },
    Nextest,
    Pytest,
    PytestFailures,
}

#[derive(Default)]
pub(super) struct Ledger {
    total: Option<Tally>,
    /// Kept apart from the total until it is known whether nextest echoed them.
    single_tests: Option<Tally>,
    pub nextest_echoes: bool,
    /// Each with the sum of the summaries seen inside it, the outermost first.
    open: Vec<(Run, Option<Tally>)>,
}

impl Ledger {
    pub fn open(&mut self, run: Run) {
        if self.open.len() == MAX_OPEN {
            self.abandon_outermost();
        }
        self.open.push((run, None));
    }

    pub fn innermost(&self) -> Option<Run> {
        self.open.last().map(|&(run, _)| run)
    }

    pub fn is_open(&self, run: Run) -> bool {
        self.open.iter().any(|&(open, _)| open == run)
    }

    /// Ends the innermost such run, if there is one, and forgets all that it echoed.
    pub fn close(&mut self, run: Run) {
        if let Some(place) = self.open.iter().rposition(|&(open, _)| open == run) {
            self.open.truncate(place);
        }
    }

    pub fn count(&mut self, tally: Tally) {
        tally.add_to(self.open.last_mut().map_or(&mut self.total, |(_, inside)| inside));
    }

    pub fn count_single_test(&mut self, tally: Tally) {
        tally.add_to(self.open.last_mut().map_or(&mut self.single_tests, |(_, inside)| inside));
    }

    fn abandon_outermost(&mut self) {
        if let (_, Some(inside)) = self.open.remove(0) {
            inside.add_to(&mut self.total);
        }
    }
}
