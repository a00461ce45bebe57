//! What a contract says: the terms, and the tree as it was before the work.

use std::{collections::BTreeMap, fmt, ops::Not};

use receipt_base::{Digest, Id, Kind, RootPath, Time};
use serde::{Deserialize, Serialize};

use crate::{Authentic, Issue, Predicate, Subject};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Contract {
    #[serde(flatten)]
    pub issue: Issue,
    pub terms: Terms,
    /// The real path of the root at dispatch, so that another checkout is never judged by accident.
    pub root: String,
    pub baseline: Baseline,
    /// The contracts that this one corrects, the original first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub amends: Vec<Digest>,
    /// When the original was issued.
    pub dispatched_at: Time,
}

/// A term that this version does not know would go unchecked, so none is ignored.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Terms {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub task: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub naming: Option<String>,
    pub outputs: Vec<Output>,
    pub absent: Vec<Absent>,
    pub checks: Vec<Check>,
    pub siblings: Vec<String>,
    /// `None` lets anything change; an empty list, nothing but the outputs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub may_change: Option<Vec<String>>,
    pub frozen: Vec<String>,
    pub allow_new: Vec<String>,
    /// Files that are frozen because a check's command names them.
    pub pinned: Vec<RootPath>,
    /// The parent's own files, such as the contract and the brief. A change to one is no change.
    pub except: Vec<RootPath>,
    pub after: Vec<Digest>,
    pub needs_tools: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quotes: Option<Bound>,
    pub judgement: Vec<String>,
    pub retries: u32,
    pub labels: BTreeMap<String, String>,
    /// The work may be done with no change to any file.
    #[serde(skip_serializing_if = "Not::not")]
    pub allow_unchanged: bool,
    /// Tests that must pass afterwards. Other old failures are then notes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fixes: Vec<String>,
    /// Also try whether the new tests fail without the change.
    #[serde(skip_serializing_if = "Not::not")]
    pub prove: bool,
    /// Signed by `review` after the work, with a commit as its baseline. No worker ever had it.
    #[serde(skip_serializing_if = "Not::not")]
    pub review: bool,
}

impl Terms {
    /// Whether some term can only be met by doing something. A review asks for a change.
    pub fn asks_for_evidence(&self) -> bool {
        self.review
            || self.asks_for_quotes()
            || !(self.outputs.is_empty() && self.absent.is_empty() && self.checks.is_empty())
    }

    pub fn asks_for_quotes(&self) -> bool {
        self.quotes.is_some_and(|quotes| !quotes.admits(0))
    }

    /// Whether the worker is told to change no file, as for research.
    pub fn is_read_only(&self) -> bool {
        self.outputs.is_empty() && self.may_change.as_ref().is_some_and(Vec::is_empty)
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Output {
    /// A recorded path, or a glob.
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<Bound>,
    pub metrics: BTreeMap<String, Bound>,
    pub sections: Vec<String>,
    pub contains: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub citations: Option<Bound>,
    #[serde(skip_serializing_if = "Not::not")]
    pub allow_unchanged: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub append_only: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_shrink_percent: Option<u8>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Absent {
    pub pattern: String,
    /// Recorded paths or globs.
    pub paths: Vec<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Check {
    pub argv: Vec<String>,
    pub timeout_ms: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub junit: Option<RootPath>,
    pub metrics: BTreeMap<String, Bound>,
    /// `None` where the command tells.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<CheckKind>,
    /// It only guards what worked before, so a failure that the baseline has too is a note.
    #[serde(skip_serializing_if = "Not::not")]
    pub guard: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CheckKind {
    Tests,
    Lint,
    Types,
    Build,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bound {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<u64>,
}

impl Bound {
    pub fn admits(self, value: u64) -> bool {
        self.min.is_none_or(|min| value >= min) && self.max.is_none_or(|max| value <= max)
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.min, self.max) {
            (Some(min), Some(max)) if min == max => write!(f, "exactly {min}"),
            (Some(min), Some(max)) => write!(f, "{min} to {max}"),
            (None, Some(max)) => write!(f, "at most {max}"),
            (min, None) => write!(f, "at least {}", min.unwrap_or(0)),
        }
    }
}

/// What is known of the tree at dispatch, beside the manifest that is the contract's subject.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Baseline {
    /// The text of each `.gitignore` then, by its folder.
    pub ignore: BTreeMap<RootPath, String>,
    /// The checkout's and the user's own ignore rules then. With it, no rule reaches into a submodule.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub exclude: Option<String>,
    /// The special files, nested worktrees and nested `.git` folders, which a manifest does not list.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub oddities: Vec<RootPath>,
    /// The id of the commit that was checked out, or that a review goes by.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub head: Option<String>,
    /// The commits that other branches were at. What they hold is nobody's new work.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub branches: Vec<String>,
    /// The manifest of the commit that was checked out, in a contract that has no `head`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<Digest>,
    /// Each file's size, inode and times, by which a quick look passes over it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stamps: Option<Digest>,
    /// Each file's size, and whether it is executable.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sizes: Option<Digest>,
    /// The contents that git could not give back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kept: Option<Digest>,
    /// The files that outputs will replace or extend.
    #[serde(default)]
    pub priors: Vec<Prior>,
}

impl Baseline {
    /// What the store holds for this machine's use alone. It must outlast a prune, and is never exported.
    pub fn private(&self) -> impl Iterator<Item = Digest> {
        [self.stamps, self.sizes, self.kept].into_iter().flatten()
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Prior {
    pub path: RootPath,
    pub sha256: Digest,
    pub bytes: u64,
    pub lines: u64,
    /// This is the commit's version of the file, not the checkout's.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub committed: bool,
}

impl Predicate for Contract {
    const KIND: Kind = Kind::Contract;

    fn issue(&self) -> &Issue {
        &self.issue
    }

    /// An amendment is filed under the original, so that each version can find the others.
    fn contract(&self) -> Option<Digest> {
        self.amends.first().copied()
    }

    fn validate(&self, subjects: &[Subject]) -> Result<(), String> {
        match subjects {
            [only] if only.tree_digest().is_some() => Ok(()),
            _ => Err("its subject is not one tree".into()),
        }
    }
}

impl Authentic<Contract> {
    /// This contract and those that it corrects, the original first.
    pub fn lineage(&self) -> impl Iterator<Item = Digest> {
        self.amends.iter().copied().chain([self.digest()])
    }

    /// The id of the original, which all versions share.
    pub fn original(&self) -> Id {
        Id::new(Kind::Contract, &self.lineage().next().unwrap_or(self.digest()))
    }
}
