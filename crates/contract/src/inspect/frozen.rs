//! `frozen`: files that must be as they were at dispatch.

use receipt_access::{Change, Content, Edit, PassedOver};
use receipt_base::RootPath;
use receipt_record::Finding;

use super::{Inspector, each_or_many};

impl Inspector<'_> {
    pub(super) fn frozen(&self) -> Vec<Finding> {
        let broken = self.survey.changes.iter().filter(|change| {
            self.roles.is_frozen(&change.path)
                && !self.is_allowed_addition(change)
                && !self.is_anothers(&change.path)
        });
        let is_new = |path: &RootPath| !self.contract.baseline.oddities.contains(path);
        // A worktree is the host's doing, unless it was put into a frozen folder, where it would hide files.
        let is_frozen = |path, why| match why {
            PassedOver::Worktree => self.roles.is_in_frozen_folder(path),
            _ => self.roles.is_frozen(path),
        };
        let odd =
            self.survey.oddities.iter().filter(|(path, why)| is_new(path) && is_frozen(path, *why));
        let odd = odd.map(|(path, _)| Change { path: path.clone(), edit: Edit::Added });
        let then = if self.contract.terms.review { "at the base" } else { "at dispatch" };
        each_or_many("frozen", broken.cloned().chain(odd).collect(), |change| {
            let why = match self.contract.terms.pinned.contains(&change.path) {
                true => "a check's command names it",
                false => "it is frozen",
            };
            let (path, done) = (&change.path, self.what_became_of(change));
            match change.edit {
                Edit::Added => format!(
                    "expected no new file where files are frozen; {path} was added, and allow_new does not cover it"
                ),
                _ => format!("expected {path} as it was {then}, since {why}; it {done}"),
            }
        })
    }

    pub(super) fn is_allowed_addition(&self, change: &Change) -> bool {
        change.edit == Edit::Added
            && self.roles.may_be_added(&change.path)
            && matches!(self.survey.now.get(&change.path), Some(Content::File(_)))
    }
}
