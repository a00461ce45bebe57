//! Notes for work that was done, or may have been done, in a worktree.

use std::path::{Path, PathBuf};

use receipt_access::{Globs, worktree};
use receipt_base::{RootPath, escape};
use receipt_record::Finding;

use super::Inspector;

impl Inspector<'_> {
    /// The frozen files that this checkout never had as they were at dispatch, such as a test that
    /// the parent has not committed. The trial puts them in.
    pub(super) fn frozen_as_committed(&self) -> Vec<&RootPath> {
        let inherited = self.survey.inherited.iter().map(|change| &change.path);
        let is_here = |path: &RootPath| self.survey.left_out.binary_search(path).is_err();
        inherited
            .filter(|path| self.roles.is_frozen(path) && is_here(path))
            .filter(|path| !self.survey.is_only_converted(path))
            .collect()
    }

    pub(super) fn checkout_notes(&self) -> Vec<Finding> {
        let (frozen, left_out) = (self.frozen_as_committed(), &self.survey.left_out);
        let mut notes = Vec::new();
        if !frozen.is_empty() {
            let message = format!(
                "frozen files are as committed here, not as they were at dispatch: {}",
                escape::list(frozen)
            );
            notes.push(Finding::note("uncommitted-frozen", None, message));
        }
        if !left_out.is_empty() {
            let message = format!("this sparse checkout leaves out {}", escape::list(left_out));
            notes.push(Finding::note("sparse-checkout", None, message));
        }
        notes
    }

    /// Points to a worktree where the work may be, when it is not here.
    pub(super) fn work_elsewhere(&self) -> Vec<Finding> {
        let root = &self.workspace.root;
        let outputs =
            self.contract.terms.outputs.iter().filter(|output| !Globs::is_wild(&output.path));
        let mut lacking: Vec<RootPath> =
            outputs.map(|output| RootPath::recorded(&output.path)).collect();
        lacking.retain(|path| !root.is_file(path) || !self.survey.has_changed(path));
        let point = |other: &PathBuf| {
            let differs = |path: &&RootPath| {
                let there = size(other, path);
                there.is_some()
                    && there != size(root.path(), path)
                    && there != self.survey.old_size(path)
            };
            let has: Vec<_> = lacking.iter().filter(differs).collect();
            let name = escape::name(&other.to_string_lossy()).into_owned();
            if !has.is_empty() {
                return Some(format!(
                    "the worktree {name} has {}; to judge it, pass --root {name}",
                    escape::list(has)
                ));
            }
            let may_be_there = self.survey.changes.is_empty() && worktree::is_linked(other);
            may_be_there
                .then(|| format!("if the work was done in the worktree {name}, pass --root {name}"))
        };
        let messages =
            worktree::others(root.path()).iter().filter_map(point).take(5).collect::<Vec<_>>();
        messages.into_iter().map(|message| Finding::note("other-worktree", None, message)).collect()
    }
}

fn size(checkout: &Path, path: &RootPath) -> Option<u64> {
    checkout
        .join(path.to_path())
        .metadata()
        .ok()
        .filter(|metadata| metadata.is_file())
        .map(|metadata| metadata.len())
}
