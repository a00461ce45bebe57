//! What one run came to, in the form in which runs are compared and kept.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::LazyLock,
};

use receipt_access::Ending;
use receipt_base::{escape, secrets};
use receipt_observe::Ran;
use receipt_record::{Metrics, TestOutcome};
use receipt_runners::{Outcome, Progress};
use regex::Regex;
use serde::{Deserialize, Serialize};

/// `src/a.py:12`, `a.ts(3,4)`, `a.sh line 3`, or ESLint's indented `3:4  error`.
static PLACE: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"(?-u)\.[A-Za-z]\w*(:|\(| line )\d+|^\s+\d+:\d+\s").ok());

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Results {
    pub tests: BTreeMap<String, Seen>,
    /// A test that is not in `tests` did not run. Otherwise passes may go unnamed.
    pub names_all: bool,
    pub has_runner: bool,
    /// It was not ended from outside, and its runner left no test unrun.
    pub finished: bool,
    /// Its runner never summed up.
    pub broke_off: bool,
    pub timed_out: bool,
    pub exit_zero: bool,
    pub passed: u64,
    pub failed: u64,
    pub skipped: u64,
    pub metrics: Metrics,
    pub notes: Vec<String>,
    pub tail: String,
    /// The lines that point at a place in a file, if it failed other than by its tests.
    pub complaints: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Seen {
    pub outcome: TestOutcome,
    /// Its name as the runner gave it, if it is filed under another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub given: Option<String>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub excerpt: String,
}

impl Results {
    pub fn of(ran: &Ran, output: &[u8]) -> Self {
        let report = &ran.report;
        let named = |outcome| report.named(outcome).count() as u64;
        let counts = report.counts.unwrap_or_default();
        let mut results = Self {
            tests: filed(ran),
            names_all: report.names_all(),
            has_runner: !report.runners.is_empty() || ran.metrics.get("tests_run").is_some(),
            finished: report.finished() && matches!(ran.ending, Ending::Exited(_)),
            broke_off: report.progress == Progress::BrokenOff,
            timed_out: ran.ending == Ending::TimedOut,
            exit_zero: ran.ending == Ending::Exited(0),
            // Some output says that tests passed, and not how many.
            passed: (counts.passed.max(named(Outcome::Passed)))
                .max((report.succeeded() == Some(true)).into()),
            failed: counts.failed.max(named(Outcome::Failed)),
            skipped: counts.skipped.max(named(Outcome::Skipped)),
            metrics: ran.metrics.clone(),
            notes: ran.notes.clone(),
            tail: secrets::mask(&ran.tail).into(),
            complaints: Vec::new(),
        };
        if !results.exit_zero && (results.failed == 0 || !results.finished) {
            let text = receipt_runners::plain(&String::from_utf8_lossy(output));
            let has_place = |line: &&str| PLACE.as_ref().is_some_and(|place| place.is_match(line));
            let shown = |line| escape::clip(secrets::mask(line).trim(), 300).into_owned();
            results.complaints = text.lines().filter(has_place).map(shown).collect();
        }
        results
    }

    /// Whether it passed as a whole.
    pub fn is_green(&self) -> bool {
        self.exit_zero && self.finished && self.failed == 0 && (self.passed > 0 || !self.has_runner)
    }

    pub fn ran(&self) -> u64 {
        self.passed + self.failed
    }

    pub fn outcome(&self, name: &str) -> TestOutcome {
        match self.tests.get(name) {
            Some(seen) => seen.outcome,
            None if !self.names_all && self.finished && self.passed > 0 => TestOutcome::Passed,
            None => TestOutcome::Absent,
        }
    }

    /// Whether the test is named among the passes, and not only taken to be one.
    pub fn shows_passing(&self, name: &str) -> bool {
        self.tests.get(name).is_some_and(|seen| seen.outcome == TestOutcome::Passed)
    }

    /// The words in which a test failed, less the places, addresses and times that differ in each run.
    pub fn complaint(&self, name: &str) -> Option<Vec<&str>> {
        let seen = self.tests.get(name).filter(|seen| seen.outcome == TestOutcome::Failed)?;
        let is_chance = |word: &str| {
            let unit = word.trim_matches(|c: char| c.is_ascii_digit() || "().,".contains(c));
            word.contains("0x")
                || word.contains('/')
                || ["s", "ms"].contains(&unit)
                || PLACE.as_ref().is_some_and(|place| place.is_match(word))
        };
        Some(seen.excerpt.split_whitespace().filter(|word| !is_chance(word)).collect())
    }

    pub fn named(&self, outcome: TestOutcome) -> impl Iterator<Item = &str> {
        let tests = self.tests.iter().filter(move |(_, seen)| seen.outcome == outcome);
        tests.map(|(name, _)| name.as_str())
    }

    /// A test's name as its runner knows it.
    pub fn given<'a>(&'a self, name: &'a str) -> &'a str {
        self.tests.get(name).and_then(|seen| seen.given.as_deref()).unwrap_or(name)
    }

    /// Why a test failed, or else the end of the output.
    pub fn why(&self, name: &str) -> String {
        let excerpt = self.tests.get(name).map(|seen| &seen.excerpt).filter(|it| !it.is_empty());
        let excerpt = excerpt.unwrap_or(&self.tail);
        // Of a package that does not build, the compiler has said more than the runner.
        let is_terse = holder(name) == name && excerpt.len() < 20;
        let more = self.complaints.iter().take(if is_terse { 5 } else { 0 });
        more.fold(excerpt.clone(), |why, line| why + "\n" + line)
    }

    /// Its figures, and what they leave unsaid.
    pub fn summary(&self) -> String {
        let notes = self.notes.iter().map(|note| format!(" ({note})"));
        format!("{}{}", self.metrics, notes.collect::<String>())
    }

    /// Files a test under the name that it has in `other`, if it moved to another file, class or
    /// module, or if it was renamed and fails in the same words.
    pub fn follow_moves(&mut self, other: &Self) {
        self.follow(other, |name, _| Some(own_name(name)));
        self.follow(other, |_, seen| {
            (seen.outcome == TestOutcome::Failed && !seen.excerpt.is_empty())
                .then_some(&seen.excerpt)
        });
    }

    /// Files a test that is named for what it tests, as a doctest is, under that thing's new name.
    pub fn follow_renames(&mut self, renames: &BTreeMap<String, String>, other: &Self) {
        let is_break = |c: char| !c.is_alphanumeric() && c != '_';
        let renamed = |piece: &str| {
            let (word, end) = piece.split_at(piece.trim_end_matches(is_break).len());
            [renames.get(word).map_or(word, String::as_str), end].concat()
        };
        let gone = self.tests.keys().filter(|name| !other.tests.contains_key(*name));
        let moves =
            gone.map(|old| (old.clone(), old.split_inclusive(is_break).map(renamed).collect()));
        let is_free = |new: &String| !self.tests.contains_key(new);
        let has_come = |new: &String| other.tests.keys().any(|it| own_name(it) == own_name(new));
        let moves = moves.filter(|(old, new)| old != new && is_free(new) && has_come(new));
        self.file_under(moves.collect());
    }

    fn follow(&mut self, other: &Self, mark: for<'a> fn(&'a str, &'a Seen) -> Option<&'a str>) {
        let mut arrived = BTreeMap::<_, VecDeque<_>>::new();
        for (name, seen) in other.tests.iter().filter(|(name, _)| !self.tests.contains_key(*name)) {
            arrived.entry(mark(name, seen)).or_default().push_back(name);
        }
        let mut moves = Vec::new();
        for (old, seen) in self.tests.iter().filter(|(name, _)| !other.tests.contains_key(*name)) {
            let new = mark(old, seen).and_then(|mark| arrived.get_mut(&Some(mark))?.pop_front());
            moves.extend(new.map(|new| (old.clone(), new.clone())));
        }
        self.file_under(moves);
    }

    fn file_under(&mut self, moves: Vec<(String, String)>) {
        for (old, new) in moves {
            if let Some(mut seen) = self.tests.remove(&old) {
                seen.given.get_or_insert(old);
                self.tests.insert(new, seen);
            }
        }
    }
}

/// The tests by names that last. A doctest's line moves with each edit, and tests of one name may
/// run in any order, so those are numbered by outcome.
fn filed(ran: &Ran) -> BTreeMap<String, Seen> {
    let mut namesakes = BTreeMap::<String, Vec<_>>::new();
    for (given, test) in &ran.report.tests {
        let outcome = match test.outcome {
            Outcome::Passed => TestOutcome::Passed,
            Outcome::Skipped => TestOutcome::Skipped,
            Outcome::Failed => TestOutcome::Failed,
        };
        namesakes.entry(lasting(given)).or_default().push((outcome, given, &test.excerpt));
    }
    let mut tests = BTreeMap::new();
    for (name, mut all) in namesakes {
        all.sort();
        for (index, (outcome, given, excerpt)) in all.into_iter().enumerate() {
            let name = if index == 0 { name.clone() } else { format!("{name} #{}", index + 1) };
            let given = (*given != name).then(|| given.clone());
            tests.insert(name, Seen { outcome, given, excerpt: secrets::mask(excerpt).into() });
        }
    }
    tests
}

fn lasting(name: &str) -> String {
    let is_number = |text: &str| text.parse::<u16>().is_ok();
    let name = name.rsplit_once(" #").filter(|(_, n)| is_number(n)).map_or(name, |(name, _)| name);
    let around_line = name.split_once("(line ").and_then(|(before, rest)| {
        let (line, after) = rest.split_once(')')?;
        is_number(line).then(|| [before.trim_end(), after].concat())
    });
    around_line.unwrap_or_else(|| name.into())
}

/// A test's name without its file, class or module.
pub(crate) fn own_name(name: &str) -> &str {
    let path = name.split('[').next().unwrap_or(name);
    let dotted = || path.rfind('.').filter(|_| !path.contains(['/', ' '])).map(|at| at + 1);
    let start = path.rfind("::").map(|at| at + 2).or_else(dotted);
    // What is left of `test_cart.py` would be the name of every file.
    start.map(|at| &name[at..]).filter(|own| own.len() > 3 || path.contains("::")).unwrap_or(name)
}

/// The file, package or module that a name begins with.
pub(crate) fn holder(name: &str) -> &str {
    name.split("::").next().unwrap_or(name).split(" - ").next().unwrap_or(name)
}
