//! Standing terms: `receipt.toml`, and the user's approval of it.
//!
//! A change must not choose the terms that it is judged by, so the file in the root counts only
//! once it is in the base, or is approved.

use receipt_access::{DoorError, Fault, Globs, Root, Watch, Workspace, git::Repository};
use receipt_base::{Digest, Failure, RootPath, escape, input};
use receipt_record::{Check, CheckKind, Finding, Terms};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{
    draft::{BadContract, Draft},
    usual,
};

pub const FILE: &str = "receipt.toml";

/// More than the limit, so that a committed file past it is refused and not taken for missing.
pub(crate) const MAX_READ: u64 = 256 << 20;

/// A `receipt.toml` that could be read.
pub struct Standing {
    pub text: String,
    terms: Terms,
}

/// What the home keeps of an approval.
#[derive(Serialize, Deserialize)]
struct Approval {
    sha256: Digest,
    text: String,
    /// The committed file that these terms were approved in place of.
    replaces: Option<Digest>,
}

impl Standing {
    pub fn parse(bytes: &[u8]) -> Result<Self, BadContract> {
        let Draft { terms, after } = Draft::parse(bytes)?;
        if !terms.task.is_empty() || !after.is_empty() {
            let problem = "standing terms hold for every task, so they have no task and no after";
            return Err(BadContract::new(problem, "put those in a contract file of their own"));
        }
        Ok(Self { text: input::text(bytes).into(), terms })
    }

    fn of_file(bytes: &[u8], name: &str) -> Result<Self, Failure> {
        input::CONTRACT.admit(name, bytes.len() as u64)?;
        Self::parse(bytes).map_err(|error| Failure::from(error).about(name))
    }

    pub fn checks(&self) -> &[Check] {
        &self.terms.checks
    }

    pub fn commands(&self) -> Vec<String> {
        self.checks().iter().map(|check| escape::command(&check.argv)).collect()
    }

    /// Adds these terms to a contract's own, which win where both give a value.
    pub(crate) fn join(self, own: &mut Terms) {
        let standing = self.terms;
        let is_research = own.is_read_only();
        // Beside a contract's own proof of the work, these only guard what worked before.
        let guard = own.asks_for_evidence();
        for check in standing.checks.into_iter().filter(|_| !is_research) {
            if own.checks.iter().all(|other| other.argv != check.argv) {
                own.checks.push(Check { guard, ..check });
            }
        }
        if !is_research {
            own.outputs.extend(standing.outputs);
            own.absent.extend(standing.absent);
            own.fixes.extend(standing.fixes);
            own.prove |= standing.prove;
        }
        own.frozen.extend(standing.frozen);
        own.allow_new.extend(standing.allow_new);
        own.siblings.extend(standing.siblings);
        own.needs_tools.extend(standing.needs_tools);
        own.judgement.extend(standing.judgement);
        own.allow_unchanged |= standing.allow_unchanged;
        own.may_change = own.may_change.take().or(standing.may_change);
        own.quotes = own.quotes.or(standing.quotes);
        own.name = own.name.take().or(standing.name);
        own.naming = own.naming.take().or(standing.naming);
        if own.retries == Draft::DEFAULT_RETRIES {
            own.retries = standing.retries;
        }
        for (label, value) in standing.labels {
            own.labels.entry(label).or_insert(value);
        }
    }
}

/// Terms for the project as its files show it, if they show any check.
pub fn suggest(root: &Root) -> Option<Standing> {
    let tree = Watch::now(root).walk(root, &Globs::default()).ok()?;
    let read = |path: &RootPath| Some(root.read_whole(path, usual::MAX_FILE_MIB).ok()?.made);
    let tests = usual::tests(root, tree.files(), &read).into_iter();
    let tests = tests.map(|check| (CheckKind::Tests, escape::command(&check.argv)));
    let table = |(kind, run): (CheckKind, String)| {
        format!("\n[[check]]\nrun = {}\nkind = {}\n", json!(run), json!(kind))
    };
    let tables: String = tests.chain(usual::checkers(root, &read)).map(table).collect();
    let text =
        format!("# What every change to this project is held to, by `receipt review`.\n{tables}");
    Standing::parse(text.as_bytes()).ok().filter(|terms| !terms.checks().is_empty())
}

/// The file as it is now. It counts for nothing by being there.
pub fn in_root(root: &Root) -> Result<Option<Standing>, Failure> {
    match root.read_whole(&RootPath::recorded(FILE), input::CONTRACT.mib) {
        Ok(file) => Standing::of_file(&file.made, FILE).map(Some),
        Err(DoorError { fault: Fault::Missing, .. }) => Ok(None),
        Err(error) => Err(error.into()),
    }
}

pub fn approve(workspace: &Workspace, terms: &Standing) -> Result<(), Failure> {
    let approval = Approval {
        sha256: Digest::of(terms.text.as_bytes()),
        text: terms.text.clone(),
        replaces: committed(&workspace.root, "HEAD").as_deref().map(Digest::of),
    };
    let json = serde_json::to_vec(&approval).unwrap_or_default();
    Ok(workspace.home.approve(&workspace.main_checkout(), Some(&json))?)
}

pub fn withdraw(workspace: &Workspace) -> Result<(), Failure> {
    Ok(workspace.home.approve(&workspace.main_checkout(), None)?)
}

/// The terms as they were approved, whatever has become of the file.
pub fn approved(workspace: &Workspace) -> Option<Standing> {
    Standing::parse(approval(workspace)?.text.as_bytes()).ok()
}

fn approval(workspace: &Workspace) -> Option<Approval> {
    let json = workspace.home.approval(&workspace.main_checkout())?;
    let approval: Approval = serde_json::from_slice(&json).ok()?;
    (Digest::of(approval.text.as_bytes()) == approval.sha256).then_some(approval)
}

pub(crate) fn committed(root: &Root, revision: &str) -> Option<Vec<u8>> {
    let mut objects = Repository::open(root.path()).ok()?.objects().ok()?;
    let commit = objects.commit(revision).ok()??;
    objects.file(&commit, &RootPath::recorded(FILE), MAX_READ).ok()?
}

/// The terms that count, given the base's file. An approval outranks only the file that it replaced:
/// an old one must not undo what was committed since.
pub(crate) fn in_force(
    workspace: &Workspace,
    committed: Option<&[u8]>,
) -> Result<Option<Standing>, Failure> {
    let outranks = |it: &Approval| committed.is_none() || it.replaces == committed.map(Digest::of);
    match (approval(workspace).filter(outranks), committed) {
        (Some(approval), _) => Some(Standing::of_file(approval.text.as_bytes(), FILE)),
        (None, file) => file.map(|file| Standing::of_file(file, "receipt.toml, as committed")),
    }
    .transpose()
}

/// Whether the file in the root holds the terms that count, or is absent as they are.
pub(crate) fn is_in_root(root: &Root, terms: Option<&Standing>) -> bool {
    let same = |file: &Standing, terms: &Standing| file.text.lines().eq(terms.text.lines());
    match (in_root(root), terms) {
        (Ok(Some(file)), Some(terms)) => same(&file, terms),
        (file, terms) => matches!((file, terms), (Ok(None), None)),
    }
}

pub(crate) fn passed_over() -> Finding {
    let message = "receipt.toml differs here from the terms that count, which are the base's or \
        the approved ones; `receipt init` approves it as it is";
    Finding::note("terms-passed-over", Some(&RootPath::recorded(FILE)), message)
}
