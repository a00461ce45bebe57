//! One citation of a document, and what became of looking for a quotation.

use std::fmt;

use receipt_base::{Exit, escape};
use serde::{Deserialize, Serialize};

use crate::Metrics;

/// What became of looking for a quotation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Verified,
    Partial,
    Absent,
    Unresolved,
    Unconfirmable,
}

impl Outcome {
    pub const ALL: [Self; 5] =
        [Self::Verified, Self::Partial, Self::Absent, Self::Unresolved, Self::Unconfirmable];

    pub fn name(self) -> &'static str {
        match self {
            Self::Verified => "verified",
            Self::Partial => "partial",
            Self::Absent => "absent",
            Self::Unresolved => "unresolved",
            Self::Unconfirmable => "unconfirmable",
        }
    }

    pub fn exit(self) -> Exit {
        match self {
            Self::Verified => Exit::Confirmed,
            Self::Partial | Self::Absent | Self::Unresolved => Exit::Refuted,
            Self::Unconfirmable => Exit::Unchecked,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Citation {
    /// Of the document.
    pub line: u64,
    /// As `quote` takes it, from the root; or a footnote's mark, if that leads to none.
    pub source: String,
    /// `None` for a `path:line` with no quotation.
    pub text: Option<String>,
    pub outcome: Outcome,
    #[serde(default)]
    pub notes: Vec<String>,
}

impl Citation {
    /// The metrics of the procedure `citations`.
    pub fn count<'a>(all: impl Iterator<Item = &'a Self> + Clone) -> Metrics {
        let count = |outcome: Outcome| all.clone().filter(|one| one.outcome == outcome).count();
        let each = Outcome::ALL.map(|outcome| (outcome.name(), count(outcome) as u64));
        [("citations", all.count() as u64)].into_iter().chain(each).collect()
    }

    /// Checking nothing confirms nothing.
    pub fn exit(all: &[Self]) -> Exit {
        all.iter().map(|one| one.outcome.exit()).max().unwrap_or(Exit::Unchecked)
    }
}

/// What is cited: the words, shortened, and their source.
impl fmt::Display for Citation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(text) = &self.text {
            let words = text.split_whitespace().take(100).collect::<Vec<_>>().join(" ");
            write!(f, "{} from ", escape::quoted(&escape::clip(&words, 120)))?;
        }
        f.write_str(&escape::name(&self.source))
    }
}
