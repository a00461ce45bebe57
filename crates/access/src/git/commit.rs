//! What one commit says and changes.

use receipt_base::{RootPath, input};

use super::{Repository, error::GitError, id::ObjectId};
use crate::{Change, Edit};

impl Repository {
    pub fn message(&self, commit: &ObjectId) -> Result<String, GitError> {
        Ok(input::text(self.objects()?.message(commit)?).into())
    }

    /// How a commit differs from its parent. A rename is two changes, and a merge has none.
    pub fn changes_in(&self, commit: &ObjectId) -> Result<Vec<Change>, GitError> {
        let (id, how) = (commit.to_string(), "-r -z --root --relative --no-renames --name-status");
        let arguments: Vec<&str> = ["diff-tree", "--no-commit-id"]
            .into_iter()
            .chain(how.split(' '))
            .chain([&*id])
            .collect();
        let listing = self.git.output(&arguments)?;
        let fields: Vec<&[u8]> = listing.split(|byte| *byte == 0).collect();
        let change = |pair: &[&[u8]]| {
            let edit = match pair[0] {
                b"A" => Edit::Added,
                b"D" => Edit::Removed,
                _ => Edit::Changed,
            };
            Change { path: RootPath::from_bytes(pair[1]), edit }
        };
        Ok(fields.chunks_exact(2).map(change).collect())
    }
}
