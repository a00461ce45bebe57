//! What a run of tests came to, whichever runner ran them.

use std::{collections::BTreeMap, fmt, ops::Add};

/// The largest number that a record can sign.
const MAX_COUNT: u64 = (1 << 53) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Runner(pub(crate) &'static str);

impl Runner {
    pub fn name(self) -> &'static str {
        self.0
    }
}

impl fmt::Display for Runner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

/// Where a test is reported twice, as when its teardown fails, the later variant holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Passed,
    /// Also ignored, to do, or expected to fail.
    Skipped,
    /// Also an error, a time-out, or a file of tests that did not load.
    Failed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Test {
    pub outcome: Outcome,
    /// A few lines on why it failed, without colour or secrets.
    pub excerpt: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub passed: u64,
    pub failed: u64,
    pub skipped: u64,
}

impl Counts {
    pub fn run(self) -> u64 {
        MAX_COUNT.min(self.passed + self.failed)
    }

    /// From a total that includes the failed and the skipped.
    pub(crate) fn of_total(total: u64, failed: u64, skipped: u64) -> Self {
        Self { passed: total.saturating_sub(failed + skipped), failed, skipped }
    }

    pub(crate) fn count(&mut self, outcome: Outcome) {
        *match outcome {
            Outcome::Passed => &mut self.passed,
            Outcome::Skipped => &mut self.skipped,
            Outcome::Failed => &mut self.failed,
        } += 1;
    }
}

impl Add for Counts {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            passed: MAX_COUNT.min(self.passed + other.passed),
            failed: MAX_COUNT.min(self.failed + other.failed),
            skipped: MAX_COUNT.min(self.skipped + other.skipped),
        }
    }
}

/// How far a run got. Of several runs, the later variant holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    #[default]
    Finished,
    /// The runner summed up, but left tests unrun: it stopped at a failure, or a file did not load.
    Partial,
    /// The runner started and never summed up, or the text is cut.
    BrokenOff,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// Empty if no test runner was seen.
    pub runners: Vec<Runner>,
    /// The sum of the summaries. `None` if there is none, or some runner gave no figures.
    pub counts: Option<Counts>,
    /// By a name that is the same in the next run. A second test of one name has ` #2` after it.
    pub tests: BTreeMap<String, Test>,
    /// Entries that hold other tests. They are not in `tests`, though a runner may count them.
    pub groups: u64,
    pub progress: Progress,
    /// The output says that tests were deselected or filtered out.
    pub filtered: bool,
}

impl Report {
    pub fn finished(&self) -> bool {
        self.progress == Progress::Finished
    }

    pub fn named(&self, outcome: Outcome) -> impl Iterator<Item = (&str, &Test)> {
        let tests = self.tests.iter().filter(move |(_, test)| test.outcome == outcome);
        tests.map(|(name, test)| (name.as_str(), test))
    }

    /// Whether every test that ran is in `tests`, so that one which is not there did not run.
    pub fn names_all(&self) -> bool {
        let failed = self.named(Outcome::Failed).count() as u64;
        let passed = self.named(Outcome::Passed).count() as u64;
        self.counts.is_some_and(|counts| {
            // A failed test may be counted for each of its subtests, and as a pass besides.
            let twice = counts.failed.saturating_sub(failed);
            (failed > 0 || counts.failed == 0) && passed + self.groups + twice >= counts.passed
        })
    }

    /// Whether the tests passed, by the output alone. `None` if it does not say.
    pub fn succeeded(&self) -> Option<bool> {
        let has_failure = self.counts.is_some_and(|counts| counts.failed > 0)
            || self.named(Outcome::Failed).next().is_some();
        match self.progress {
            _ if has_failure => Some(false),
            _ if self.runners.is_empty() => None,
            Progress::Finished => Some(self.counts.is_none_or(|counts| counts.passed > 0)),
            Progress::Partial => Some(false),
            Progress::BrokenOff => None,
        }
    }

    /// Adds a test, under another name if this one is taken.
    pub(crate) fn insert(&mut self, name: String, test: Test) -> String {
        let is_taken = |number: u64| self.tests.contains_key(&format!("{name} #{number}"));
        let name = if self.tests.contains_key(&name) {
            // By doubling and halving: thousands of tests in a loop may share one name.
            let (mut taken, mut free) = (1, 2);
            while is_taken(free) {
                (taken, free) = (free, free * 2);
            }
            while free - taken > 1 {
                let middle = u64::midpoint(taken, free);
                *if is_taken(middle) { &mut taken } else { &mut free } = middle;
            }
            format!("{name} #{free}")
        } else {
            name
        };
        self.tests.insert(name.clone(), test);
        name
    }

    /// Adds the report of another run. One with no runner adds nothing to the counts.
    pub fn absorb(&mut self, other: Self) {
        self.counts = match (self.runners.is_empty(), other.runners.is_empty()) {
            (true, _) => other.counts,
            (_, true) => self.counts,
            _ => self.counts.zip(other.counts).map(|(own, other)| own + other),
        };
        self.progress = self.progress.max(other.progress);
        self.filtered |= other.filtered;
        self.groups += other.groups;
        other.runners.into_iter().for_each(|runner| self.saw(runner));
        for (name, test) in other.tests {
            self.insert(name, test);
        }
    }

    /// Adds what was said of the same tests elsewhere, or of tests that no summary counted.
    pub(crate) fn supplement(&mut self, more: Self) {
        self.progress = self.progress.max(more.progress);
        more.runners.into_iter().for_each(|runner| self.saw(runner));
        for (name, test) in more.tests {
            let known = self.tests.entry(name).or_insert_with(|| test.clone());
            if test.outcome >= known.outcome && !test.excerpt.is_empty() {
                *known = test;
            }
        }
    }

    pub(crate) fn saw(&mut self, runner: Runner) {
        if let Err(place) = self.runners.binary_search(&runner) {
            self.runners.insert(place, runner);
        }
    }
}

/// Whether `given`, as a person would write it, names this test or a file or group that holds it.
pub fn is_named(given: &str, name: &str) -> bool {
    let given = given.strip_prefix("./").unwrap_or(given);
    let starts_part = |before: &str| {
        before.is_empty()
            || ["::", " > ", ": ", ".", "/", "#"].iter().any(|it| before.ends_with(it))
    };
    let ends_part = |after: &str| {
        after.is_empty()
            || ["::", " > ", ".", "/", "#", " #", "["].iter().any(|it| after.starts_with(it))
    };
    !given.is_empty()
        && name
            .match_indices(given)
            .any(|(at, _)| starts_part(&name[..at]) && ends_part(&name[at + given.len()..]))
}
