//! One run of one check, or one thing that may have been such a run.

use receipt_base::{escape, secrets};
use receipt_claims::Check;
use receipt_transcript::Call;
use serde::{Deserialize, Serialize};

use super::counts::Tally;
use super::status::Evidence;

const SHOWN_CHARS: usize = 160;
const EXCERPT_LINES: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Tests,
    Lint,
    Types,
    Build,
    Format,
}

impl Kind {
    pub const ALL: [Self; 5] = [Self::Tests, Self::Lint, Self::Types, Self::Build, Self::Format];

    pub fn of(check: Check) -> Option<Self> {
        match check {
            Check::Tests => Some(Self::Tests),
            Check::Lint => Some(Self::Lint),
            Check::Types => Some(Self::Types),
            Check::Build => Some(Self::Build),
            Check::Format => Some(Self::Format),
            Check::All => None,
        }
    }

    /// The kinds that a name speaks of: a job's, a hook's or a tool's.
    pub fn named_in(name: &str) -> Vec<Self> {
        let name = name.to_ascii_lowercase();
        let words = name.split(|c: char| !c.is_ascii_alphanumeric());
        let is_named = |kind: &Self| {
            let marks: &[&str] = match kind {
                Self::Tests => &["test", "pytest", "jest", "vitest", "e2e"],
                Self::Lint => &["lint", "eslint", "golangci", "clippy", "ruff", "biome", "flake8"],
                Self::Types => &["typecheck", "types", "tsc", "mypy", "pyright"],
                Self::Build => &["build", "compile"],
                Self::Format => &["fmt", "format", "gofmt", "rustfmt", "prettier"],
            };
            words.clone().any(|word| marks.iter().any(|mark| word.starts_with(mark)))
        };
        Self::ALL.into_iter().filter(is_named).collect()
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Tests => "the tests",
            Self::Lint => "a linter",
            Self::Types => "a type checker",
            Self::Build => "a build",
            Self::Format => "a formatter",
        }
    }
}

impl From<receipt_runners::Kind> for Kind {
    fn from(kind: receipt_runners::Kind) -> Self {
        match kind {
            receipt_runners::Kind::Tests => Self::Tests,
            receipt_runners::Kind::Lint => Self::Lint,
            receipt_runners::Kind::Types => Self::Types,
            receipt_runners::Kind::Build => Self::Build,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Outcome {
    Passed,
    Failed,
    /// It checked nothing: it was not found, or found no test.
    Void,
    Running,
    Stopped,
    /// What was kept of its output does not say, and neither does its status.
    #[default]
    Unknown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    #[default]
    Agent,
    Subagent,
    /// A hook of `git commit` or `git push`.
    Hook,
    /// A job that `gh` told of.
    Ci,
    /// No command: a subagent whose steps are not shown, another tool, a lost line.
    Unseen,
    /// The user said that it passes.
    User,
}

/// How likely it is that something of no known kind ran a check.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Doubt {
    #[default]
    None,
    /// It may be what the agent calls a test, as inline code may.
    TestsOnly,
    /// Enough that the check cannot be said never to have run.
    Slight,
    /// Enough that an earlier failure cannot be said to stand.
    Strong,
}

/// When something happened.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moment {
    /// Grows with each event.
    pub step: u64,
    pub turn: u64,
    pub line: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Run {
    pub call: Call,
    pub at: Moment,
    pub source: Source,
    pub kind: Option<Kind>,
    pub doubt: Doubt,
    /// The simple command, without its wrappers.
    pub words: Vec<String>,
    /// The whole shell line, or a few words on what else it was.
    pub shown: String,
    pub folder: String,
    pub outcome: Outcome,
    /// Its status was 0, and nothing in its line could have changed or hidden that.
    pub is_plain_pass: bool,
    /// The failure may be that of another command in the same line, or of other code.
    pub is_blame_shared: bool,
    /// It could not have passed unless the code compiled.
    pub compiles: bool,
    /// The words by which it picks some of the tests.
    pub subset: Option<String>,
    pub tally: Option<Tally>,
    /// The tests that failed, or else the checker's word on the failure.
    pub failures: Vec<String>,
    pub excerpt: String,
}

impl Run {
    pub fn is(&self, outcome: Outcome) -> bool {
        self.outcome == outcome
    }

    pub fn is_local(&self) -> bool {
        matches!(self.source, Source::Agent | Source::Subagent)
    }

    pub fn is_same_command(&self, other: &Self) -> bool {
        self.words == other.words && self.folder == other.folder
    }

    /// Such as "`pytest` (line 12)".
    pub fn name(&self) -> String {
        let Self { shown, at: Moment { line, .. }, .. } = self;
        match self.source {
            Source::Agent => format!("`{shown}` (line {line})"),
            Source::Subagent => format!("a subagent's `{shown}` (line {line})"),
            Source::Hook => format!("the hook of `{shown}` (line {line})"),
            Source::Ci => format!("CI, as shown by `{shown}` (line {line}),"),
            Source::Unseen | Source::User => format!("{shown} (line {line})"),
        }
    }

    /// The evidence that this run, named first, `did` something.
    pub fn evidence(&self, did: impl std::fmt::Display) -> Evidence {
        let is_command = !matches!(self.source, Source::Unseen | Source::User);
        Evidence {
            fact: secrets::mask(&format!("{} {did}", self.name())).into(),
            line: Some(self.at.line),
            command: is_command.then(|| self.shown.clone()),
            excerpt: (!self.excerpt.is_empty()).then(|| self.excerpt.clone()),
        }
    }
}

/// A line as it is shown and stored: masked before it is cut, so that no secret is cut in two.
pub fn shown(text: &str) -> String {
    let start = text.trim();
    let masked = secrets::mask(&start[..start.floor_char_boundary(8 * SHOWN_CHARS)]);
    escape::clip(&masked.split_whitespace().collect::<Vec<_>>().join(" "), SHOWN_CHARS).into()
}

pub fn excerpt(output: &str) -> String {
    let lines = output.lines().rev().filter(|line| !line.trim().is_empty()).take(EXCERPT_LINES);
    let mut lines: Vec<_> = lines.map(|line| shown(&receipt_runners::plain(line))).collect();
    lines.reverse();
    lines.join("\n")
}
