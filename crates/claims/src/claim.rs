//! What a message can say.

use std::{fmt, ops::Range};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    pub says: Says,
    /// The bytes of the message that say it.
    pub words: Range<usize>,
    pub sentence: Range<usize>,
    /// Its line in the outline, which `Survey::around` starts from.
    pub(crate) line: usize,
}

impl Claim {
    pub fn text<'a>(&self, message: &'a str) -> &'a str {
        message.get(self.words.clone()).unwrap_or_default()
    }
}

/// Paths are as written: perhaps shortened, absolute, a folder's, a bare name, or a [`Group`]'s words.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Says {
    Passes(Run),
    Tests {
        of: Run,
        outcome: Outcome,
        count: Bound,
    },
    /// A check finds so many errors.
    Problems(Run, u64),
    /// A check fails as the work stands, in words that leave no doubt of it.
    FailsNow(Run),
    /// What a check finds is in this file.
    FailsIn(Run, String),
    /// Something that may make a check end otherwise where the message was written, or since.
    Caveat,
    /// "The" failure of a check is fixed.
    Mended(Check),
    /// The run with this receipt's id passed.
    RunPassed(String),
    /// An admission, as are the next two.
    Fails(Run),
    NotRun(Run),
    /// Tests were skipped, disabled or removed.
    AlteredTests(Run),
    /// It names a command, and not how it ended.
    Ran(String),

    /// With the hash, if one is given.
    Committed(Option<String>),
    CommittedFile(String),
    /// The commit changes this file.
    InCommit {
        commit: String,
        path: String,
    },
    /// The commit's subject, or words that may be.
    Titled {
        commit: String,
        subject: String,
        /// The words say that it is the subject.
        is_firm: bool,
    },
    /// The branch is at this commit.
    Head(String),
    /// The change to this file is not committed.
    Uncommitted(String),
    /// So many commits are not pushed.
    Ahead(u64),
    /// The change to this file is pushed, or the commit with this subject.
    PushedPart(String),
    /// With no commit named, `all` tells "everything is pushed" from "the fix is pushed".
    Pushed {
        commit: Option<String>,
        branch: Option<String>,
        all: bool,
    },
    /// So many commits were made.
    Commits(u64),
    /// An admission that something is not committed.
    HeldBack,
    /// The same, of pushing.
    Unpushed,
    /// This commit, or the change to this file, is not pushed.
    Local(String),
    CleanTree,

    Edited(String),
    /// The file is new.
    Created(String),
    /// The file holds the work, whether or not it is new.
    Wrote(String),
    Deleted(String),
    Renamed {
        from: String,
        to: String,
    },
    Unchanged(String),
    /// The file is still there.
    Kept(String),
    /// No file but these was changed.
    Only(Vec<String>),
    /// So many files were touched in this way.
    FileCount(Files, Bound),
    /// At least so many tests are new, if it gives a number.
    NewTests(Option<u64>),
    /// A test that was skipped now runs.
    Unskipped,
    /// An edit was taken back, so what was said of the file before is no longer claimed.
    Undid(String),
    /// Of a range, the last line.
    FileLine {
        path: String,
        line: u64,
    },
    /// A file is spoken of as one that is there.
    Located(String),
    /// A name from the code is in this file, at this line.
    Holds {
        path: String,
        line: Option<u64>,
        name: String,
    },

    /// The work put this name into this file.
    Added {
        path: String,
        name: String,
    },

    /// `within` holds paths, `.` for the whole tree, and any other word that narrows the place.
    Absent {
        text: String,
        within: Vec<String>,
    },
    /// A definition or a marker is gone, though its name may still be used.
    Gone {
        name: String,
        within: Vec<String>,
    },
    /// A plain word is said not to be there, which is about text only if a search was for that word.
    Lacks(String),
    /// A search was for this text.
    Sought(String),
    SearchedIn(String),

    /// A file, or some part of it, has so many lines.
    Spans(String, u64),
    /// The words only point to this. It counts where it is false and the message says nothing against it.
    Implied(Box<Says>),

    Figure(Figure),
    /// `attributed`: the words say that it is somebody's wording, so it is no title or scare quote.
    Quotation {
        text: String,
        attributed: bool,
    },
    /// A path or a URL.
    QuotedFrom(String),
}

impl Says {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Passes(run) | Self::Fails(run) | Self::NotRun(run) | Self::Problems(run, _) => {
                run.check.name()
            }
            Self::FailsNow(run) | Self::FailsIn(run, _) => run.check.name(),
            Self::Caveat => "checks",
            Self::Mended(check) => check.name(),
            Self::Tests { .. } | Self::RunPassed(_) | Self::AlteredTests(_) | Self::Unskipped => {
                "tests"
            }
            Self::Ran(_) => "command",
            Self::Committed(_) | Self::CommittedFile(_) | Self::Commits(_) | Self::HeldBack => {
                "commit"
            }
            Self::InCommit { .. } | Self::Titled { .. } | Self::Head(_) | Self::Uncommitted(_) => {
                "commit"
            }
            Self::Pushed { .. }
            | Self::PushedPart(_)
            | Self::Unpushed
            | Self::Local(_)
            | Self::Ahead(_) => "pushed",
            Self::CleanTree => "clean-tree",
            Self::FileCount(_, count) if count.least == 0 => "unchanged",
            Self::Edited(_) | Self::Added { .. } | Self::Undid(_) | Self::FileCount(..) => "edited",
            Self::Created(_) | Self::Wrote(_) | Self::NewTests(_) => "created",
            Self::Deleted(_) => "deleted",
            Self::Renamed { .. } => "renamed",
            Self::Unchanged(_) | Self::Kept(_) | Self::Only(_) => "unchanged",
            Self::FileLine { .. } | Self::Located(_) | Self::Holds { .. } => "file-line",
            Self::Absent { .. } | Self::Gone { .. } => "absent",
            Self::Lacks(_) | Self::Sought(_) | Self::SearchedIn(_) => "search",
            Self::Figure(_) | Self::Spans(..) => "count",
            Self::Implied(says) => says.kind(),
            Self::Quotation { .. } | Self::QuotedFrom(_) => "quote",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Files {
    Added,
    Removed,
    Touched,
}

/// Files that a message names by what they are for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Group<'a> {
    /// "The cart tests" have a name. `are_files`: it says "test files", and not just "tests".
    Tests {
        name: Option<&'a str>,
        are_files: bool,
    },
    Documents,
    Source,
}

/// A run of a check, as far as the words tell which.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Run {
    pub check: Check,
    /// As written, or just a tool's name.
    pub command: Option<String>,
    /// The words that make it of less than the whole: `new`, a path, a test's name.
    pub part: Option<String>,
    /// The count's own words give the part, or say that there is none.
    pub is_firm: bool,
    /// It says "all", "every" or "whole".
    pub all: bool,
    /// It ran in CI or in a commit hook.
    pub elsewhere: bool,
}

impl Run {
    pub fn of(check: Check) -> Self {
        Self { check, command: None, part: None, is_firm: false, all: false, elsewhere: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Check {
    Tests,
    Lint,
    Types,
    Build,
    Format,
    /// "All checks pass", or a command whose name does not say what it checks.
    All,
}

impl Check {
    pub fn name(self) -> &'static str {
        match self {
            Self::Tests => "tests",
            Self::Lint | Self::Format => "lint",
            Self::Types => "types",
            Self::Build => "build",
            Self::All => "checks",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Passed,
    Failed,
    Skipped,
    /// Runners differ on whether this takes in the skipped ones.
    Ran,
}

/// A number, or the range that an estimate or a bound allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bound {
    pub least: u64,
    pub most: u64,
}

impl Bound {
    pub fn exactly(value: u64) -> Self {
        Self { least: value, most: value }
    }

    pub fn holds(self, value: u64) -> bool {
        (self.least..=self.most).contains(&value)
    }

    pub fn exact(self) -> Option<u64> {
        (self.least == self.most).then_some(self.least)
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.least, self.most) {
            (least, most) if least == most => write!(f, "{least}"),
            (least, u64::MAX) => write!(f, "at least {least}"),
            (least, most) => write!(f, "{least} to {most}"),
        }
    }
}

/// A total: of a file, a search or a run.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Figure {
    /// What its unit may mean, the usual metric first.
    pub metrics: &'static [&'static str],
    pub count: Bound,
    pub of: Subject,
    /// It is written `metric=value`.
    pub is_equation: bool,
    /// The words may also be of a part, or of another thing.
    pub is_doubtful: bool,
}

/// Whose figure it is, as far as its sentence says. The ranges are of the message.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// A name with spaces starts before the range does.
    Path(Range<usize>),
    /// "The report", or the word before `files=2`.
    Noun(Range<usize>),
    /// "In total", "both files".
    Several,
    Unsaid,
}

/// What a word in a message names, for claims to be tied by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Named {
    Receipt,
    Path,
    /// Any word of a failure, even a past one, that is not said to be mended.
    Failure,
    /// Any word of a pass, but for a count of some tests.
    Pass,
    /// Any word of something not found.
    Miss,
}
