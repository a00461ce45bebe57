//! The tree, as one session has seen it: at its start, at the start of this turn, and last.
//!
//! What changes between two turns is the user's doing, so tests are held against the turn's start.

use std::path::PathBuf;

use receipt_access::git::ObjectId;
use receipt_access::{Change, Workspace};
use receipt_base::{Digest, Failure, RootPath};
use receipt_contract::session::{Since, Start};
use receipt_verify::events::is_code;
use serde::{Deserialize, Serialize};

use crate::memory::Memory;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Watch {
    /// `None` outside a git repository.
    session: Option<Start>,
    /// Work may have been done before `session` was noted.
    is_late: bool,
    /// `None` while it is the session's.
    turn: Option<Start>,
    /// The tree's [`Look::state`] when the turn's baseline was noted.
    state_then: Option<Digest>,
    pub last: Look,
}

/// The change since the start of the turn.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Look {
    fingerprint: Option<Digest>,
    pub changes: Vec<Change>,
    /// Tells this tree from the others of the session. `None` for the one that it started with.
    pub state: Option<Digest>,
    /// The state of the changed code. `None` if at most documents have changed.
    pub code: Option<Digest>,
    pub touches_tests: bool,
}

/// A root, and where the baselines keep those of its files that git cannot give back.
pub(super) struct Tree {
    pub workspace: Workspace,
    of_session: PathBuf,
    of_turn: PathBuf,
}

/// A change, if it is known, and the commit that it starts from.
pub(super) type Work = (Option<Vec<Change>>, Option<ObjectId>);

impl Tree {
    pub fn new(workspace: Workspace, memory: &Memory) -> Self {
        let [of_session, of_turn] =
            ["session", "turn"].map(|kind| memory.file(kind, workspace.root.path()));
        Self { workspace, of_session, of_turn }
    }
}

impl Watch {
    pub fn begin(tree: &Tree, is_late: bool) -> Result<Self, Failure> {
        let session = Start::note(&tree.workspace, &tree.of_session)?;
        let mut watch = Self { session, is_late, ..Self::default() };
        watch.see_no_change(tree)?;
        Ok(watch)
    }

    /// Makes the tree, as last seen, the turn's baseline.
    pub fn begin_turn(&mut self, tree: &Tree) -> Result<(), Failure> {
        if self.last.changes.is_empty() {
            return Ok(());
        }
        self.turn = Start::note(&tree.workspace, &tree.of_turn)?;
        self.state_then = self.last.state;
        self.see_no_change(tree)
    }

    fn see_no_change(&mut self, tree: &Tree) -> Result<(), Failure> {
        let fingerprint = self.baseline().map(|start| start.fingerprint(&tree.workspace));
        let fingerprint = fingerprint.transpose()?.flatten();
        self.last = Look { fingerprint, state: self.state_then, ..Look::default() };
        Ok(())
    }

    fn baseline(&self) -> Option<&Start> {
        self.turn.as_ref().or(self.session.as_ref())
    }

    /// Brings the last look up to date. Gives the whole of it, unless nothing was written since.
    pub fn look(&mut self, tree: &Tree) -> Result<Option<Since>, Failure> {
        let Some(start) = self.baseline() else { return Ok(None) };
        let fingerprint = start.fingerprint(&tree.workspace)?;
        if fingerprint.is_some() && fingerprint == self.last.fingerprint {
            return Ok(None);
        }
        let Some(since) = self.since_turn(tree)? else { return Ok(None) };
        let is_code = |path: &RootPath| is_code(path.as_str());
        let state =
            Digest::of(format!("{:?} {}", self.state_then, since.state(|_| true)).as_bytes());
        self.last = Look {
            fingerprint,
            changes: since.changes.clone(),
            state: if since.changes.is_empty() { self.state_then } else { Some(state) },
            code: since.changes.iter().any(|it| is_code(&it.path)).then(|| since.state(is_code)),
            touches_tests: since.touches_tests(),
        };
        Ok(Some(since))
    }

    pub fn since_turn(&self, tree: &Tree) -> Result<Option<Since>, Failure> {
        let kept = if self.turn.is_some() { &tree.of_turn } else { &tree.of_session };
        self.baseline().map(|start| start.look(&tree.workspace, kept)).transpose()
    }

    /// As last seen.
    pub fn turns_work(&self) -> Work {
        let start = self.baseline();
        (start.map(|_| self.last.changes.clone()), start.and_then(commit))
    }

    pub fn sessions_work(&self, tree: &Tree) -> Result<Work, Failure> {
        Ok(match (&self.session, &self.turn) {
            (Some(start), Some(_)) if !self.is_late => {
                (Some(start.look(&tree.workspace, &tree.of_session)?.changes), commit(start))
            }
            _ if self.is_late => (None, None),
            _ => self.turns_work(),
        })
    }
}

fn commit(start: &Start) -> Option<ObjectId> {
    start.commit()?.parse().ok()
}
