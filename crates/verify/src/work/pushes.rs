//! Claims about pushes, against the remote branches as git last saw them. Nothing is fetched.

use receipt_access::git::{GitError, ObjectId};
use receipt_base::escape;

use super::{Found, Standing, backed, commits::Git, edits::may_mean, refuted, unchecked};
use crate::tree::Tree;

/// With more commits since the base, they are not read one by one.
pub(super) const MOST_COMMITS: usize = 32;

impl Git<'_> {
    fn remotes(&mut self) -> Result<Vec<ObjectId>, GitError> {
        let branches = match self.branches.take() {
            Some(branches) => branches,
            None => self.open()?.0.branches()?,
        };
        Ok(self
            .branches
            .insert(branches)
            .all()
            .filter(|it| it.is_remote)
            .map(|it| it.tip)
            .collect())
    }

    /// "The tests are pushed" is false if the work changed tests, and no commit that is pushed does.
    pub(super) fn pushed_part(&mut self, part: &str, tree: &Tree) -> Result<Found, GitError> {
        if let Some(commit) = self.titled(part)? {
            return self.pushed(Some(&commit.to_string()), None, false);
        }
        let (whole, made, remotes) =
            (self.pushed(None, None, false)?, self.made()?, self.remotes()?);
        let file = self.changed_file(part, tree);
        let is_open = whole.0 != Standing::Refuted && (1..=MOST_COMMITS).contains(&made.len());
        let Some(file) = file.filter(|_| is_open && !remotes.is_empty()) else { return Ok(whole) };
        let unpushed = self.open()?.0.commits(&made[0], &remotes)?;
        // With none pushed, git's refs here may just not show the remote's copy.
        if unpushed.len() >= made.len() {
            return Ok(whole);
        }
        for commit in made.iter().filter(|commit| !unpushed.contains(commit)) {
            if self.may_hold(commit, part)? {
                return Ok(whole);
            }
        }
        Ok(refuted(format!(
            "no remote branch has the change to {file}, as far as git's refs here show"
        )))
    }

    /// Somebody may have pushed since the reply, but then all of the branch.
    pub(super) fn not_local(&mut self, hash: &str) -> Result<Option<String>, GitError> {
        let is_a_hash = hash.len() > 6 && hash.bytes().all(|it| it.is_ascii_hexdigit());
        if !is_a_hash || self.pushed(Some(hash), None, false)?.0 != Standing::Backed {
            return Ok(None);
        }
        let head = self.head()?.to_string();
        let is_ahead = self.pushed(Some(&head), None, false)?.0 == Standing::Refuted;
        Ok(is_ahead.then(|| format!("a remote branch has {hash}")))
    }

    /// With none left to push, somebody has pushed since.
    pub(super) fn not_ahead(&mut self, count: u64) -> Result<Option<String>, GitError> {
        let (head, remotes) = (self.head()?, self.remotes()?);
        let ahead = self.open()?.0.commits(&head, &remotes)?.len();
        // The branch may be measured against its own remote copy, or against another branch's.
        let is_plain = !remotes.is_empty() && remotes.iter().all(|it| *it == remotes[0]);
        Ok((is_plain && (1..count).contains(&(ahead as u64))).then(|| {
            format!(
                "the remote lacks {}, as far as git's refs here show",
                escape::counted(ahead, "commit")
            )
        }))
    }

    /// Whether the reply owns up to any of these commits, by a file that it changes.
    fn admits(&mut self, unpushed: &[ObjectId]) -> Result<bool, GitError> {
        if self.says_unpushed || self.local.len() * unpushed.len() > MOST_COMMITS {
            return Ok(true);
        }
        for file in self.local.clone() {
            for commit in unpushed {
                if !file.contains('.') && !self.is_uncommitted(&file)?
                    || self.may_hold(commit, &file)?
                {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn is_uncommitted(&mut self, written: &str) -> Result<bool, GitError> {
        Ok(self.uncommitted()?.unwrap_or_default().iter().any(|it| may_mean(written, &it.path)))
    }

    pub(super) fn pushed(
        &mut self,
        commit: Option<&str>,
        branch: Option<&str>,
        all: bool,
    ) -> Result<Found, GitError> {
        let named = commit.map(|hash| self.open()?.1.commit(hash)).transpose()?;
        let remotes = self.remotes()?;
        let (Some((repository, _)), Some(branches)) = (&self.open, &self.branches) else {
            return Err(GitError::NoCommit);
        };
        let is_named = |name: &str| {
            branch.is_some_and(|branch| {
                branch == name || branch.strip_prefix("origin/") == Some(name)
            })
        };
        let local = branches
            .all()
            .find(|it| !it.is_remote && is_named(&it.name) && branch != Some("origin/main"))
            .or(branches.current());
        let tip = match (named, local) {
            (Some(None), _) => return Ok(unchecked("git does not have that commit")),
            _ if remotes.is_empty() => return Ok(unchecked("git knows no remote branch here")),
            (Some(Some(commit)), _) => commit,
            (None, Some(local)) => local.tip,
            (None, None) => return Ok(unchecked("no branch is checked out")),
        };
        let unpushed = repository.commits(&tip, &remotes)?;
        if unpushed.is_empty() {
            return Ok(backed(format!("a remote branch has {}", tip.short())));
        }
        // A branch that was merged and deleted, or that a narrow clone does not track, leaves no trace.
        if let Some(local) = local.filter(|local| branches.upstream(local).is_none())
            && repository.setting(&format!("branch.{}.merge", local.name))?.is_some()
        {
            return Ok(unchecked(format!(
                "the remote's copy of {} is not known here",
                escape::name(&local.name)
            )));
        }
        let since_base =
            self.facts.base.map(|base| repository.commits(&tip, &[base])).transpose()?;
        let none_is =
            since_base.is_some_and(|made| !made.is_empty() && made.len() <= unpushed.len());
        let fact = format!("no remote branch has {}, as far as git's refs here show", tip.short());
        Ok(if commit.is_some() || none_is || all && !self.admits(&unpushed)? {
            refuted(fact)
        } else {
            unchecked(format!("it may be of earlier commits: {fact}"))
        })
    }
}
