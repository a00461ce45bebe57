//! Reads a git repository in such a way that nothing that it configures is run: no hook, filter,
//! monitor, pager or transport. It writes nothing.
//!
//! Objects and the index are read with `gix`. History, settings and the list of branches come from git's
//! plumbing, since `gix` cannot read every store of refs.

mod command;
mod commit;
mod error;
mod history;
mod id;
mod listing;
mod objects;
#[cfg(test)]
mod tests;

use std::{collections::HashMap, path::Path};

pub use error::GitError;
pub use history::{Branches, Ref};
pub use id::ObjectId;
pub use listing::{IndexEntry, Mode, TreeEntry};
pub use objects::Objects;

use crate::worktree;
use command::Git;

pub struct Repository {
    git: Git,
}

impl Repository {
    /// The repository that `folder` is in. Paths are from `folder`. This starts no program.
    pub fn open(folder: &Path) -> Result<Self, GitError> {
        let found = folder.ancestors().find_map(|top| Some((top, worktree::git_dirs(top)?)));
        let (top, (git_dir, common_dir)) =
            found.ok_or_else(|| GitError::NoRepository(folder.into()))?;
        let (folder, top, store) = (folder.into(), top.into(), Default::default());
        Ok(Self { git: Git { folder, top, git_dir, common_dir, store } })
    }

    /// The top of the checkout.
    pub fn top(&self) -> &Path {
        &self.git.top
    }

    /// Holds this worktree's `HEAD`, index and `MERGE_HEAD`.
    pub fn git_dir(&self) -> &Path {
        &self.git.git_dir
    }

    /// Holds what all worktrees share: objects, refs and `info/exclude`.
    pub fn common_dir(&self) -> &Path {
        &self.git.common_dir
    }

    pub fn is_shallow(&self) -> bool {
        self.git.common_dir.join("shallow").exists()
    }

    /// Whether a sparse checkout leaves a file out.
    pub fn is_sparse(&self) -> bool {
        self.git.git_dir.join("info/sparse-checkout").exists()
            && self.index().is_ok_and(|index| index.iter().any(|entry| entry.skip_worktree))
    }

    /// A reader of objects. Keep it while there are more to read: it has the packs open.
    pub fn objects(&self) -> Result<Objects, GitError> {
        Objects::open(&self.git)
    }

    /// The commit that a revision names, such as `HEAD`, `main` or the start of a hash.
    pub fn resolve(&self, revision: &str) -> Result<Option<ObjectId>, GitError> {
        self.objects()?.commit(revision)
    }

    pub fn head(&self) -> Result<ObjectId, GitError> {
        self.resolve("HEAD")?.ok_or(GitError::NoCommit)
    }

    /// The best common ancestor of `one` and a merge of `others`, as `git merge-base` gives it.
    pub fn merge_base(
        &self,
        one: &ObjectId,
        others: &[ObjectId],
    ) -> Result<Option<ObjectId>, GitError> {
        history::merge_base(&self.git, one, others)
    }

    /// Whether `commit` is `tip`, or in its history.
    pub fn is_ancestor(&self, commit: &ObjectId, tip: &ObjectId) -> Result<bool, GitError> {
        Ok(self.merge_base(commit, std::slice::from_ref(tip))?.as_ref() == Some(commit))
    }

    /// The commits in the history of `tip` and in that of none of `without`, newest first.
    pub fn commits(&self, tip: &ObjectId, without: &[ObjectId]) -> Result<Vec<ObjectId>, GitError> {
        history::commits(&self.git, tip, without)
    }

    /// Every local and remote-tracking branch.
    pub fn branches(&self) -> Result<Branches, GitError> {
        Branches::read(&self.git)
    }

    /// Every file, symlink and submodule of a commit, in order.
    pub fn tree(&self, commit: &ObjectId) -> Result<Vec<TreeEntry>, GitError> {
        listing::tree(&self.git, commit)
    }

    /// The index, in order. A worker can write it, so it shows what was staged and proves no more.
    pub fn index(&self) -> Result<Vec<IndexEntry>, GitError> {
        listing::index(&self.git)
    }

    /// A setting's value, such as that of `core.autocrlf`.
    pub fn setting(&self, key: &str) -> Result<Option<String>, GitError> {
        self.git.answer(&["config", "--get", key])
    }

    /// Whether a checkout is set to write CRLF where a blob has LF.
    pub fn writes_crlf(&self) -> Result<bool, GitError> {
        let listed = self.git.answer(&["config", "--get-regexp", r"^core\.(autocrlf|eol)$"])?;
        // Of several values for a key, the last holds. A key with none is true.
        let settings = listed.iter().flat_map(|it| it.lines());
        let settings: HashMap<_, _> =
            settings.map(|line| line.split_once(' ').unwrap_or((line, "true"))).collect();
        Ok(settings.values().any(|value| !["false", "input", "lf", "native"].contains(value)))
    }
}
