//! What somebody says is so, tied to the evidence that bears on it.

use receipt_base::{Id, RootPath};
use receipt_claims::Bound;
use receipt_record::{Reading, Request};
use serde::Serialize;

/// One result of an authentic receipt: a measured file, or a whole search, quote or run.
#[derive(Clone, Copy)]
pub struct Exhibit<'a> {
    pub id: Id,
    pub request: &'a Request,
    /// The signed figures.
    pub reading: &'a Reading,
    /// A later receipt among those given answers the same question.
    pub superseded: bool,
}

/// A claim, with the evidence that it is about.
pub struct Tied {
    pub about: About,
    pub expects: Expects,
    /// The reply's words, if it came from a reply.
    pub words: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum About {
    /// One of the exhibits, by its place in the list.
    Exhibit(usize),
    /// The sum over several exhibits. Only for [`Expects::Count`].
    Total(Vec<usize>),
    /// A file that no receipt covers, to be measured on the spot.
    File(RootPath),
    /// A path that a parent named, and that no receipt covers.
    Uncovered(RootPath),
    /// Nothing given bears on it.
    Nothing,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expects {
    /// Any metric; or `files` of a total, or a run's `tests_passed` (run less failed).
    Count { metric: String, value: u64 },
    /// "The tests pass": `passed=1`, of a run that ran tests.
    TestsPass,
    /// "All the tests": the run did not pick some of them.
    WholeSuite,
    /// An estimate or a bound.
    Within { metric: String, range: Bound },
    /// The run was of this command.
    Command(String),
    /// The search was for this pattern.
    Pattern(String),
    /// A parent's `command=`: the run was of these very arguments.
    ExactCommand(Vec<String>),
    /// A parent's `pattern=`: the search was for this very pattern.
    ExactPattern(String),
    /// A figure of the search, for this file or folder alone.
    CountIn { path: RootPath, metric: &'static str, value: u64 },
    /// This path lies in the search's scope, or is the quote's source.
    Covers(RootPath),
    /// The quote was from the page at this URL.
    Page(String),
    /// The quote was of these words.
    Quotation(String),
    /// "I wrote it": it is a regular file that is not empty.
    Written,
}

/// Words that hold a number or a claim, and that were not checked.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Unchecked {
    pub text: String,
    pub reason: String,
}
