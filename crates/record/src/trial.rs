//! What an acceptance says of a trial: each run of a check, and each test whose outcome differs.

use std::{fmt, ops::Not};

use receipt_base::{Digest, RootPath};
use serde::{Deserialize, Serialize};

use crate::Metrics;

/// The trial of one check.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CheckTrial {
    pub argv: Vec<String>,
    /// In the order in which they were made.
    pub runs: Vec<TrialRun>,
    /// The first of the tests and settings that run B had as they were at the base.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub put_back: Vec<RootPath>,
    /// The first of the tests whose outcome is not the same in all runs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tests: Vec<TriedTest>,
    /// How many more of those tests there are.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub more_tests: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Run {
    /// The new code and the new tests, as handed in.
    A,
    /// The new code and the old tests.
    B,
    /// The old code and the old tests.
    C,
    /// The old code and the new tests.
    D,
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TrialRun {
    pub run: Run,
    /// The `receiptTreeV1` of the files that it ran on.
    pub tree: Digest,
    /// The command, if it was narrowed to some tests.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub argv: Option<Vec<String>>,
    pub metrics: Metrics,
    pub confinement: Confined,
    /// It repeats a run that failed, to tell a flaky test from a broken one.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub again: bool,
    /// An earlier trial made it, on the same tree.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub kept: bool,
}

/// The confinement that was in force.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Confined {
    pub by: Means,
    /// It also had no network, and wrote only its tree, a temporary folder and tool caches.
    pub strict: bool,
}

/// What the system offers to confine a program with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Means {
    Bubblewrap,
    Landlock,
    Seatbelt,
    None,
}

impl Means {
    pub fn name(self) -> &'static str {
        match self {
            Self::Bubblewrap => "bubblewrap",
            Self::Landlock => "landlock",
            Self::Seatbelt => "seatbelt",
            Self::None => "none",
        }
    }
}

/// One test's outcome in each run that says anything of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TriedTest {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub a: Option<TestOutcome>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub b: Option<TestOutcome>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub c: Option<TestOutcome>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub d: Option<TestOutcome>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TestOutcome {
    Failed,
    Passed,
    Skipped,
    /// The run did not report it.
    Absent,
}
