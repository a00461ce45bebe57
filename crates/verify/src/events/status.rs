//! What a transcript makes of a claim.

use std::fmt;

use receipt_base::Exit;
use serde::Serialize;

/// Ordered so that `max` gives the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// The last run that bears on it agrees, and no code was edited since.
    Supported,
    /// Something may have run it.
    Unclear,
    /// It agreed, but code was edited afterwards.
    Stale,
    /// Nothing that could have run it was started.
    NoEvidence,
    /// That run failed, or gave another count.
    Contradicted,
}

impl Status {
    pub const WORST_FIRST: [Self; 5] =
        [Self::Contradicted, Self::NoEvidence, Self::Stale, Self::Unclear, Self::Supported];

    pub fn name(self) -> &'static str {
        match self {
            Self::Supported => "supported",
            Self::Unclear => "unclear",
            Self::Stale => "stale",
            Self::NoEvidence => "no-evidence",
            Self::Contradicted => "contradicted",
        }
    }

    pub fn exit(self) -> Exit {
        match self {
            Self::Supported => Exit::Confirmed,
            Self::Unclear | Self::Stale => Exit::Unchecked,
            Self::NoEvidence | Self::Contradicted => Exit::Refuted,
        }
    }

    pub fn is_alarm(self) -> bool {
        self.exit() == Exit::Refuted
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Judged {
    /// Its place among the message's claims.
    #[serde(skip)]
    pub claim: usize,
    pub kind: &'static str,
    /// The words that make the claim, with secrets masked.
    pub text: String,
    pub status: Status,
    pub evidence: Evidence,
}

/// All of its text has secrets masked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Evidence {
    /// A sentence that names the command, its line and what came of it.
    pub fact: String,
    /// The line of the transcript on which the command was started.
    pub line: Option<u64>,
    pub command: Option<String>,
    /// The end of what it printed.
    pub excerpt: Option<String>,
}

impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.fact)
    }
}
