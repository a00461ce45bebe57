//! Claims about what a commit changes, and what it is called.

use receipt_access::git::{GitError, ObjectId};
use receipt_base::{RootPath, input};
use receipt_claims::Group;
use receipt_runners::files::{Role, role};

use super::{commits::Git, edits::may_mean, texts};
use crate::tree::Tree;

/// Each takes a run of git.
const MOST_SUBJECTS: usize = 16;

impl<'a> Git<'a> {
    /// The newest commits since the base.
    pub(super) fn made(&mut self) -> Result<Vec<ObjectId>, GitError> {
        let (head, base) = (self.head()?, self.facts.base);
        base.map_or(Ok(Vec::new()), |base| self.open()?.0.commits(&head, &[base]))
    }

    /// Whether the commit changes what the words name, or may. A merge may bring anything.
    pub(super) fn may_hold(&mut self, commit: &ObjectId, written: &str) -> Result<bool, GitError> {
        let (repository, objects) = self.open()?;
        let changes = repository.changes_in(commit)?;
        let mut may_be_it = |path: &RootPath| match Group::of(written) {
            Some(Group::Tests { .. }) => {
                let file = objects.file(commit, path, 16 << 20).ok().flatten().unwrap_or_default();
                texts::may_be_a_test(path) || input::text(&file).lines().any(texts::defines_a_test)
            }
            Some(Group::Documents) => role(path.as_str()) == Role::Document,
            Some(Group::Source) => role(path.as_str()) != Role::Document,
            None => may_mean(written, path),
        };
        Ok(!(1..=texts::MOST_FILES).contains(&changes.len())
            || changes.iter().any(|it| may_be_it(&it.path)))
    }

    /// The first file of the work that the words name, if there is one.
    pub(super) fn changed_file(&self, written: &str, tree: &Tree) -> Option<&'a RootPath> {
        let is_it = named_by(written, tree)?;
        self.facts.changes?.iter().map(|change| &change.path).find(|path| is_it(path))
    }

    pub(super) fn lacks(
        &mut self,
        hash: &str,
        written: &str,
        tree: &Tree,
    ) -> Result<Option<String>, GitError> {
        let Some(commit) = self.open()?.1.commit(hash)? else { return Ok(None) };
        let is_known = Group::of(written).is_some() || written.contains('.');
        let file = self.changed_file(written, tree);
        Ok(((file.is_some() || is_known && self.made()?.contains(&commit))
            && !self.may_hold(&commit, written)?)
        .then(|| format!("{hash} does not change {}", file.map_or(written, RootPath::as_str))))
    }

    /// The commit since the base that has this subject.
    pub(super) fn titled(&mut self, subject: &str) -> Result<Option<ObjectId>, GitError> {
        if self.subjects.is_none() {
            let made = self.made()?;
            let repository = &self.open()?.0;
            let of = |id: ObjectId| {
                Ok((id, repository.message(&id)?.lines().next().unwrap_or_default().to_lowercase()))
            };
            self.subjects = Some(
                made.into_iter().take(MOST_SUBJECTS).map(of).collect::<Result<_, GitError>>()?,
            );
        }
        let subject = subject.trim_end_matches(['.', ',']).to_lowercase();
        Ok(self.subjects.iter().flatten().find(|(_, it)| *it == subject).map(|(id, _)| *id))
    }

    /// Words beside a hash may be a loose account of it, so they are false only as another's subject.
    pub(super) fn mistitled(
        &mut self,
        hash: &str,
        subject: &str,
    ) -> Result<Option<String>, GitError> {
        let (Some(commit), Some(other)) = (self.open()?.1.commit(hash)?, self.titled(subject)?)
        else {
            return Ok(None);
        };
        let message = self.open()?.0.message(&commit)?.to_lowercase();
        Ok((other != commit && !message.contains(&subject.to_lowercase()))
            .then(|| format!("that is the subject of {}, not of {hash}", other.short())))
    }
}

/// A test of whether a path is surely one that the words name.
fn named_by<'a>(written: &'a str, tree: &Tree) -> Option<impl Fn(&RootPath) -> bool + use<'a>> {
    let group = Group::of(written).map(|group| match group {
        // Tests may be named for what they test, and not for their file.
        Group::Tests { are_files, .. } => Group::Tests { name: None, are_files },
        group => group,
    });
    let path = tree.locate(written)?;
    Some(move |file: &RootPath| match group {
        Some(group) => texts::is_in(group, file),
        None => crate::tree::may_be_short_for(path.as_str(), file),
    })
}
