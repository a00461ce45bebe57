//! Whether a number of tests is one that the runs gave. People count in many honest ways: by file,
//! with or without subtests, and summed over packages.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use receipt_claims::{Bound, Outcome};
use receipt_runners::Report;
use serde::{Deserialize, Serialize};

const MAX_FIGURES: usize = 48;
const MAX_SUMMED: usize = 10;
const MAX_LINES: usize = 400;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub passed: u64,
    pub failed: u64,
    pub skipped: u64,
    /// These are of the whole run, and not of what a filter let through.
    pub is_whole: bool,
    /// The other numbers that can be read from it: of a file, a class, a test's cases, a summary.
    figures: BTreeSet<u64>,
}

impl Tally {
    pub fn of(report: &Report, output: &str, is_filtered: bool) -> Option<Self> {
        let mut groups = BTreeMap::<&str, (u64, BTreeSet<&str>)>::new();
        let passed: Vec<_> =
            report.named(receipt_runners::Outcome::Passed).map(|(name, _)| name).collect();
        for name in &passed {
            let joints = name.match_indices(['/', '>', '[', '.', ':', '_']).map(|(at, _)| at);
            for at in joints.chain([0]) {
                let (count, children) = groups.entry(&name[..at]).or_default();
                *count += 1;
                children.insert(
                    name[at..]
                        .get(1..)
                        .unwrap_or_default()
                        .split(['/', '['])
                        .next()
                        .unwrap_or_default(),
                );
            }
        }
        let lines = output.lines().rev().take(MAX_LINES).filter(|line| {
            line.contains("pass") || line.contains("tests") || line.contains("Tests")
        });
        let stated = lines
            .flat_map(|line| line.split([' ', '(', ')', ',', '/', ';']))
            .filter_map(|word| word.parse::<u32>().ok());
        // Go has no summary, so its tests are counted by eye.
        let marks =
            [("--- PASS", false), ("--- PASS", true), ("ok ", false)].map(|(mark, nested)| {
                output
                    .lines()
                    .filter(|line| if nested { line.trim_start() } else { line }.starts_with(mark))
                    .count() as u64
            });
        let mut figures: BTreeSet<u64> = stated.take(MAX_FIGURES).map(u64::from).collect();
        let grouped: BTreeSet<_> =
            groups.values().flat_map(|(count, children)| [*count, children.len() as u64]).collect();
        figures.extend(
            grouped.into_iter().take(MAX_FIGURES).chain(marks).chain([marks[1] - marks[0]]),
        );
        figures.remove(&0);
        let counts = report.counts.unwrap_or_default();
        let sums_up_once = report
            .runners
            .iter()
            .all(|runner| !["go", "cargo"].iter().any(|name| runner.name().starts_with(name)));
        let is_whole =
            report.counts.is_some() && report.finished() && (!is_filtered || sums_up_once);
        (report.counts.is_some() || !figures.is_empty()).then_some(Self {
            passed: counts.passed,
            failed: counts.failed,
            skipped: counts.skipped,
            is_whole,
            figures,
        })
    }

    fn totals(&self, outcome: Outcome) -> Vec<u64> {
        match outcome {
            Outcome::Passed => vec![self.passed],
            Outcome::Failed => vec![self.failed],
            Outcome::Skipped => vec![self.skipped],
            Outcome::Ran => {
                vec![self.passed + self.failed, self.passed + self.failed + self.skipped]
            }
        }
    }

    pub fn gives(&self, outcome: Outcome, count: Bound) -> bool {
        let total = self.passed + self.failed + self.skipped;
        // The total is on the summary line too, and is not how many passed.
        let is_own = |figure: &&u64| {
            matches!(outcome, Outcome::Passed | Outcome::Ran)
                && (**figure < total || !self.is_whole || total == self.passed)
        };
        let figures = self.figures.iter().filter(is_own).copied();
        self.totals(outcome).into_iter().chain(figures).any(|figure| count.holds(figure))
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} passed", self.passed)?;
        let rest = [(self.failed, "failed"), (self.skipped, "skipped")];
        rest.iter()
            .filter(|(count, _)| *count > 0)
            .try_for_each(|(count, word)| write!(f, ", {count} {word}"))
    }
}

/// Whether the totals of some of the latest `tallies` add up to `count`.
pub fn add_up<'a>(
    tallies: impl DoubleEndedIterator<Item = &'a Tally>,
    outcome: Outcome,
    count: Bound,
) -> bool {
    let mut sums = BTreeSet::new();
    for tally in tallies.rev().take(MAX_SUMMED) {
        let own = tally.totals(outcome)[0];
        sums.extend(sums.iter().map(|sum| sum + own).chain([own]).collect::<Vec<u64>>());
    }
    sums.into_iter().any(|sum| count.holds(sum))
}
