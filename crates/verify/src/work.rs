//! Holds what a message says of its work against the checks that ran, git, and the change since the base.
//!
//! A claim is refuted only by a fact that contradicts it. Whatever cannot be told is unchecked.

mod absence;
mod by_transcript;
mod checks;
mod commits;
mod counts;
mod edits;
mod extent;
mod holdings;
mod implied;
mod places;
mod pushes;
mod texts;
mod unseen;

use std::{collections::HashSet, fmt};

use receipt_access::{Change, Root, Workspace, git::ObjectId};
use receipt_base::{RootPath, escape, secrets};
use receipt_claims::{Check, Claim, Outcome, Says};
use receipt_record::CheckTrial;
use serde::{Deserialize, Serialize};

use crate::tree::Tree;

/// What is known of the work, besides the tree and its repository.
#[derive(Clone, Copy, Default)]
pub struct Facts<'a> {
    /// Since the base. `None` if that is not known.
    pub changes: Option<&'a [Change]>,
    /// The base's commit, if it is one.
    pub base: Option<ObjectId>,
    /// The checks that were run on the work as it was handed in.
    pub checks: &'a [Checked],
    /// How their tests ended at the base.
    pub trial: &'a [CheckTrial],
    /// Files that are not the work's, such as the reply itself, or a sibling's.
    pub except: &'a [RootPath],
    /// The work may go on, as at a hook's stop. Then no admission is held against it.
    pub is_midway: bool,
    /// The worker's transcript, for claims about checks that nothing else bears on.
    pub transcript: Option<&'a crate::events::Session>,
}

impl<'a> Facts<'a> {
    /// With no check run, and the base and the change since it if they are known.
    pub fn since(since: Option<&'a (ObjectId, Vec<Change>)>, workspace: &'a Workspace) -> Self {
        let (base, changes) = since.map(|(base, changes)| (*base, &changes[..])).unzip();
        Self { base, changes, except: workspace.own_files(), ..Self::default() }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checked {
    /// `None` leaves it to the command to tell.
    pub check: Option<Check>,
    pub argv: Vec<String>,
    pub passed: bool,
    pub tests: Option<TestResults>,
    /// How many errors a linter or a type checker found.
    pub problems: Option<u64>,
    /// The files that they are in, if its output places every one.
    #[serde(default)]
    pub faulted: Vec<String>,
}

impl Checked {
    /// From the "Found 3 errors" with which mypy, ruff, tsc and others end.
    pub fn problems_in(output: &str) -> Option<u64> {
        let count = |line: &str| {
            let (count, rest) = line.strip_prefix("Found ")?.split_once(' ')?;
            count.parse().ok().filter(|_| rest.starts_with("error"))
        };
        output.lines().rev().find_map(count)
    }

    /// From lines such as `a.py:12: error: …`.
    pub fn faulted_in(output: &str) -> Vec<String> {
        let file = |line: &str| {
            let (file, rest) = line.split_once(':')?;
            let rest = rest.strip_prefix(|c: char| c.is_ascii_digit())?;
            (rest.contains(" error") && !file.contains(' ')).then(|| file.to_owned())
        };
        let files: Vec<String> = output.lines().filter_map(file).collect();
        if Self::problems_in(output) == Some(files.len() as u64) { files } else { Vec::new() }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TestResults {
    pub passed: u64,
    pub failed: u64,
    pub skipped: u64,
    /// The command picked some of the tests, or the run did not get through them.
    pub subset: bool,
    /// As many as are known.
    pub names: Vec<(String, Outcome)>,
}

#[derive(Clone, Debug)]
pub struct Ruling {
    /// The claim's place in the list.
    pub claim: usize,
    pub kind: &'static str,
    /// The claim's words.
    pub text: String,
    pub status: Standing,
    /// What was found and where, or why nothing could be.
    pub fact: String,
    /// It says that the tests pass, and nothing shows that they were run.
    pub lacks_a_run: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Backed,
    Refuted,
    Unchecked,
}

impl fmt::Display for Ruling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the reply says {}: {}", escape::quoted(&self.text), self.fact)
    }
}

/// A standing, and the fact behind it.
type Found = (Standing, String);

fn backed(fact: impl ToString) -> Found {
    (Standing::Backed, fact.to_string())
}

fn refuted(fact: impl ToString) -> Found {
    (Standing::Refuted, fact.to_string())
}

fn unchecked(why: impl ToString) -> Found {
    (Standing::Unchecked, why.to_string())
}

/// The words of a claim, fit to show.
pub(crate) fn excerpt(words: &str) -> String {
    let words = secrets::mask(&words[..words.floor_char_boundary(1000)]).replace("**", "");
    escape::clip(&words.split_whitespace().collect::<Vec<_>>().join(" "), 160).into()
}

/// A ruling for each thing that `claims` say of the work, at the last place where it is said.
/// Admissions get none. Git is asked only if a claim needs it.
pub fn judge(root: &Root, message: &str, claims: &[Claim], facts: &Facts) -> Vec<Ruling> {
    judge_rest(root, message, claims, &HashSet::new(), facts)
}

/// The same, but for the claims that a cited receipt has `answered`. A check that ran has the last
/// word on whether it passes.
pub(crate) fn judge_rest(
    root: &Root,
    message: &str,
    claims: &[Claim],
    answered: &HashSet<usize>,
    facts: &Facts,
) -> Vec<Ruling> {
    let tree = Tree::new(root);
    let mut git = commits::Git::new(root, facts, claims);
    let mut texts = texts::Texts::default();
    let mut checks = checks::Judge::new(facts, claims);
    let mut edits = edits::Judge::new(&tree, facts, claims);
    let mut extent = extent::Judge::new(facts, claims);
    let mut searches = absence::Judge::new(&tree, facts);
    let is_handed_in = !facts.is_midway && facts.changes.is_some();
    let mut seen = HashSet::new();
    let mut rulings = Vec::new();
    // From the end, since a message may take back what it said before.
    for (place, claim) in claims.iter().enumerate().rev() {
        let is_answered = answered.contains(&place);
        let says = match &claim.says {
            Says::Implied(says) if is_handed_in => says,
            Says::Implied(_) => continue,
            says => says,
        };
        if is_answered && !matches!(claim.says, Says::Passes(_) | Says::Fails(_))
            || !seen.insert(&claim.says)
        {
            continue;
        }
        let found = (checks.judge(says).or_else(|| git.judge(says, &tree)))
            .or_else(|| searches.judge(says, &mut texts, &mut git))
            .or_else(|| extent.judge(says, &mut texts, &mut git))
            .or_else(|| edits.judge(says, &mut texts, &mut git))
            .map(|found| unseen::beyond(root, says, found));
        let is_firm = !is_answered && !matches!(claim.says, Says::Implied(_));
        let found = found.filter(|(status, _)| is_firm || *status == Standing::Refuted);
        rulings.extend(found.map(|(status, fact)| {
            let (kind, text) = (claim.says.kind(), excerpt(claim.text(message)));
            let lacks_a_run = status == Standing::Unchecked && checks.lacks_a_run(&claim.says);
            Ruling {
                claim: place,
                kind,
                text,
                status,
                fact: secrets::mask(&fact).into(),
                lacks_a_run,
            }
        }));
    }
    rulings.reverse();
    implied::drop_repeats(&mut rulings, claims);
    facts
        .transcript
        .inspect(|session| by_transcript::fill_in(&mut rulings, &session.judge(message, claims)));
    // "All 4 tests pass" says two things in the same words, and the worse one is its ruling.
    rulings.dedup_by(|later, kept| {
        let is_same = claims[later.claim].words == claims[kept.claim].words
            && later.kind == kept.kind
            && later.kind == "tests";
        if is_same && (later.status == Standing::Refuted || kept.status == Standing::Unchecked) {
            std::mem::swap(later, kept);
        }
        is_same
    });
    rulings
}
