//! What an acceptance says: what one attempt at a contract was found to be, and the decision.

use std::{collections::BTreeMap, fmt, ops::Not};

use receipt_base::{Digest, Exit, Kind, RootPath, escape};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{CheckTrial, Handback, Issue, Metrics, Predicate, Subject};

#[derive(Serialize, Deserialize)]
pub struct Acceptance {
    #[serde(flatten)]
    pub issue: Issue,
    pub contract: Digest,
    /// Its place among this contract's acceptances, from 1. A missing number is a lost record.
    pub sequence: u64,
    /// Which of the worker's attempts it judges, from 1. A parent may judge one that a hook has judged.
    pub attempt: u64,
    /// The acceptance before this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub previous: Option<Digest>,
    pub by: Judge,
    pub decision: Decision,
    pub findings: Vec<Finding>,
    pub discrepancies: Vec<Discrepancy>,
    pub outputs: Vec<Delivered>,
    pub coverage: Coverage,
    /// The digest of the watched tree as it was handed in. `None` if it could not be read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tree: Option<Digest>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub files: Option<Files>,
    /// The first of the reply's claims.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub claims: Vec<WeighedClaim>,
    /// The trial of each check that was run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trial: Vec<CheckTrial>,
    /// The authentic receipts that the reply cited.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub receipts: Vec<Digest>,
    /// The SHA-256 of the reply, as UTF-8.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply: Option<Digest>,
    /// Why the discrepancies were let pass.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waiver: Option<String>,
    /// The parent's word on the contract's `judgement`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub judged: Option<bool>,
    /// A hook let the agent stop although the contract was not met.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub gave_up: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub handback: Option<Handback>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Judge {
    Parent,
    Hook,
}

/// Ordered so that `max` gives the decision over several terms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Accepted,
    Undecided,
    Rejected,
}

impl Decision {
    pub fn name(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::Undecided => "undecided",
            Self::Rejected => "rejected",
        }
    }

    pub fn exit(self) -> Exit {
        match self {
            Self::Accepted => Exit::Confirmed,
            Self::Undecided => Exit::Unchecked,
            Self::Rejected => Exit::Refuted,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    pub level: Level,
    /// A stable, kebab-case name for the kind of finding.
    pub code: String,
    pub path: Option<RootPath>,
    /// The test that it is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub test: Option<String>,
    /// What was expected, and what is there.
    pub message: String,
    /// The end of a check's output.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
}

/// What is wrong with a test starts with its code, which is the manual's word for it.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_of_tests = ["broken", "silenced", "rewritten", "not-fixed"].contains(&&*self.code);
        match is_of_tests {
            true => write!(f, "{}: {}", self.code, self.message),
            false => f.write_str(&self.message),
        }
    }
}

impl Finding {
    pub fn fail(code: &str, path: Option<&RootPath>, message: impl Into<String>) -> Self {
        Self {
            level: Level::Fail,
            code: code.into(),
            path: path.cloned(),
            test: None,
            message: message.into(),
            output: None,
        }
    }

    pub fn unchecked(code: &str, path: Option<&RootPath>, message: impl Into<String>) -> Self {
        Self { level: Level::Unchecked, ..Self::fail(code, path, message) }
    }

    pub fn note(code: &str, path: Option<&RootPath>, message: impl Into<String>) -> Self {
        Self { level: Level::Note, ..Self::fail(code, path, message) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Note,
    /// A term could not be checked.
    Unchecked,
    Fail,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Unchecked => "unchecked",
            Self::Fail => "fail",
        }
    }

    pub fn decision(self) -> Decision {
        match self {
            Self::Note => Decision::Accepted,
            Self::Unchecked => Decision::Undecided,
            Self::Fail => Decision::Rejected,
        }
    }
}

/// Something in the reply that is not so. It stays as it was said, beside what was found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Discrepancy {
    /// The status that `verify` gives it.
    pub status: String,
    /// The receipt's id, as it was cited.
    pub id: Option<String>,
    pub path: Option<String>,
    pub detail: String,
    pub metric: Option<String>,
    pub claimed: Option<Value>,
    pub measured: Option<Value>,
}

impl fmt::Display for Discrepancy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.path, &self.id) {
            (Some(path), Some(id)) => write!(f, "{} ({id}): {}", escape::name(path), self.detail),
            (Some(name), None) | (None, Some(name)) => {
                write!(f, "{}: {}", escape::name(name), self.detail)
            }
            (None, None) => f.write_str(&self.detail),
        }
    }
}

/// What the digest of the tree does not tell.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Files {
    /// The digest of the manifest of its executable files, but for those in `aside`.
    pub executables: Digest,
    /// The manifest of its new files that are not the work's, such as the reply.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub aside: String,
    /// The manifest of the files that differ from the baseline's, unless they are many.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub changed: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub removed: Vec<RootPath>,
    /// `None` outside a repository, and after a quick look.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub git: Option<InGit>,
}

/// The work as git stores it, which is the same in every checkout. Nothing in `aside` is part of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InGit {
    pub tree: Digest,
    pub executables: Digest,
    /// The commit of each submodule that was not checked out.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub submodules: BTreeMap<RootPath, String>,
}

/// Something that the reply said, beside what was found.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WeighedClaim {
    pub text: String,
    pub status: ClaimStatus,
    pub evidence: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ClaimStatus {
    Refuted,
    Backed,
    Unchecked,
}

/// An output as it was judged.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Delivered {
    pub path: RootPath,
    pub sha256: Digest,
    pub metrics: Metrics,
}

/// How much of the work the reply made checkable claims about.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Coverage {
    pub outputs: u64,
    pub outputs_claimed: u64,
    /// Claims that were found true or false, a refuted receipt counting as one.
    pub claims: u64,
}

impl Predicate for Acceptance {
    const KIND: Kind = Kind::Acceptance;

    fn issue(&self) -> &Issue {
        &self.issue
    }

    fn contract(&self) -> Option<Digest> {
        Some(self.contract)
    }

    fn validate(&self, subjects: &[Subject]) -> Result<(), String> {
        match subjects {
            [only] if only.sha256() == Some(self.contract) => Ok(()),
            _ => Err("its subject is not its contract".into()),
        }
    }
}
