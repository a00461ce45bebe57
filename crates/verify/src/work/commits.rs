//! Claims about commits and a clean tree, against git's objects.

use std::{cell::OnceCell, cmp::Ordering, collections::HashSet};

use receipt_access::{
    Change, Edit, Root, changes_since,
    git::{Branches, GitError, ObjectId, Objects, Repository},
};
use receipt_base::{RootPath, escape};
use receipt_claims::{Claim, Group, Says};

use super::{Facts, Found, Standing, backed, refuted, texts, unchecked};
use crate::tree::{Names, Tree};

/// Each of these takes a run of git or a pass over the change, so a message has no more of them checked.
const MOST_ASKED: usize = 64;

pub struct Git<'a> {
    pub root: &'a Root,
    pub(super) facts: &'a Facts<'a>,
    pub(super) open: Option<(Repository, Objects)>,
    pub(super) branches: Option<Branches>,
    uncommitted: OnceCell<Option<Vec<Change>>>,
    uncommitted_names: OnceCell<Names<()>>,
    pub(super) subjects: Option<Vec<(ObjectId, String)>>,
    asked: usize,
    /// The message admits that something is not committed.
    holds_back: bool,
    pub(super) says_unpushed: bool,
    /// The commits and the files that it says are not pushed.
    pub(super) local: Vec<String>,
    pub says_committed: bool,
}

impl<'a> Git<'a> {
    pub fn new(root: &'a Root, facts: &'a Facts, claims: &[Claim]) -> Self {
        let says = |is_it: fn(&Says) -> bool| claims.iter().any(|claim| is_it(&claim.says));
        Self {
            root,
            facts,
            open: None,
            branches: None,
            uncommitted: OnceCell::new(),
            uncommitted_names: OnceCell::new(),
            subjects: None,
            asked: 0,
            holds_back: says(|says| *says == Says::HeldBack),
            says_unpushed: says(|says| *says == Says::Unpushed),
            local: (claims.iter())
                .filter_map(|claim| match &claim.says {
                    Says::Local(what) => Some(what.clone()),
                    _ => None,
                })
                .collect(),
            says_committed: says(|says| {
                matches!(says, Says::Committed(_) | Says::Pushed { .. } | Says::PushedPart(_))
            }),
        }
    }

    pub fn judge(&mut self, says: &Says, tree: &Tree) -> Option<Found> {
        let runs_git = match says {
            Says::CommittedFile(written) => Group::of(written).is_some(),
            Says::Commits(_) | Says::InCommit { .. } | Says::Titled { .. } => true,
            Says::Pushed { .. } | Says::PushedPart(_) | Says::Local(_) | Says::Ahead(_) => true,
            Says::Head(_) | Says::Uncommitted(_) => true,
            _ => false,
        };
        self.asked += usize::from(runs_git);
        let found = match says {
            Says::Local(_) | Says::Ahead(_) | Says::Uncommitted(_) | Says::Head(_)
                if self.facts.is_midway =>
            {
                return None;
            }
            Says::InCommit { .. }
            | Says::Titled { .. }
            | Says::Local(_)
            | Says::Ahead(_)
            | Says::Uncommitted(_)
            | Says::Head(_)
                if self.asked > MOST_ASKED =>
            {
                return None;
            }
            _ if runs_git && self.asked > MOST_ASKED => {
                Ok(unchecked("the reply speaks of too many commits"))
            }
            // That the commit is there is a claim of its own, so these count only when they are false.
            Says::InCommit { commit, path } => {
                return self.lacks(commit, path, tree).ok()?.map(refuted);
            }
            Says::Titled { commit, subject, is_firm } => {
                let other = self.mistitled(commit, subject).ok()?;
                return other
                    .or_else(|| is_firm.then(|| self.retitled(commit, subject).ok()?)?)
                    .map(refuted);
            }
            Says::Head(hash) => return self.not_head(hash).ok()?.map(refuted),
            Says::Ahead(count) => return self.not_ahead(*count).ok()?.map(refuted),
            Says::Uncommitted(path) => return self.not_left_out(path, tree).ok()?.map(refuted),
            Says::Local(what) => return self.not_local(what).ok()?.map(refuted),
            Says::PushedPart(part) => self.pushed_part(part, tree),
            Says::Committed(Some(hash)) => self.exists(hash),
            Says::Committed(None) => self.committed(),
            Says::CommittedFile(path) => self.committed_file(path, tree),
            Says::Pushed { commit, branch, all } => {
                self.pushed(commit.as_deref(), branch.as_deref(), *all)
            }
            Says::Commits(count) => self.count(*count),
            Says::CleanTree => self.clean(),
            _ => return None,
        };
        Some(found.unwrap_or_else(unchecked))
    }

    pub(super) fn open(&mut self) -> Result<&mut (Repository, Objects), GitError> {
        let open = match self.open.take() {
            Some(open) => open,
            None => {
                let repository = Repository::open(self.root.path())?;
                let objects = repository.objects()?;
                (repository, objects)
            }
        };
        Ok(self.open.insert(open))
    }

    pub(super) fn head(&mut self) -> Result<ObjectId, GitError> {
        self.open()?.1.commit("HEAD")?.ok_or(GitError::NoCommit)
    }

    /// Whether the base is `HEAD`, so that work that was committed is part of it.
    pub fn is_at_base(&mut self) -> bool {
        self.facts.base.is_some() && self.head().ok() == self.facts.base
    }

    /// A file as it was at the base or, where none is given, at `HEAD`.
    pub fn at_base(&mut self, path: &RootPath) -> Option<Vec<u8>> {
        let base = self.facts.base.or_else(|| self.head().ok())?;
        self.open().ok()?.1.file(&base, path, 16 << 20).ok()?
    }

    fn exists(&mut self, hash: &str) -> Result<Found, GitError> {
        let base = self.facts.base;
        let (repository, objects) = self.open()?;
        Ok(match objects.commit(hash)? {
            // A worker whose commit failed finds this hash at `HEAD`.
            Some(commit) if Some(commit) == base => {
                unchecked("that is the base's own commit, and no new one")
            }
            Some(_) => backed("git has that commit"),
            None if repository.is_shallow() => {
                unchecked("the clone is shallow, and lacks that commit")
            }
            None => refuted(format!("there is no such commit as {hash} in this repository")),
        })
    }

    /// How the tree differs from `HEAD`, but for untracked files that the work is not known to have made.
    pub(super) fn uncommitted(&mut self) -> Result<Option<&[Change]>, GitError> {
        let (head, facts) = (self.head()?, self.facts);
        let find = || {
            let is_at_base = facts.base == Some(head);
            let mut all = facts
                .changes
                .filter(|_| is_at_base)
                .map(<[_]>::to_vec)
                .or_else(|| changes_since(self.root, &head).ok())?;
            let made: Option<HashSet<_>> =
                facts.changes.map(|changes| changes.iter().map(|it| &it.path).collect());
            let except: HashSet<_> = facts.except.iter().collect();
            all.retain(|it| {
                !except.contains(&it.path)
                    && made
                        .as_ref()
                        .is_none_or(|made| it.edit != Edit::Added || made.contains(&it.path))
            });
            Some(all)
        };
        Ok(self.uncommitted.get_or_init(find).as_deref())
    }

    /// Only a commit of the work can have been left behind by it.
    fn not_head(&mut self, hash: &str) -> Result<Option<String>, GitError> {
        let (commit, head) = (self.open()?.1.commit(hash)?, self.head()?);
        let is_left_behind = commit.is_some_and(|it| it != head)
            && self.made()?.iter().any(|it| Some(*it) == commit);
        // Somebody who has committed since would have taken all of the work.
        let is_as_left = self.uncommitted()?.is_some_and(|left| !left.is_empty());
        Ok((is_left_behind && is_as_left).then(|| format!("HEAD is {}", head.short())))
    }

    /// Somebody may have committed since the reply, but then all of the work.
    fn not_left_out(&mut self, written: &str, tree: &Tree) -> Result<Option<String>, GitError> {
        let is_committed = self.committed_file(written, tree)?.0 == Standing::Backed;
        let is_as_left = self.uncommitted()?.is_some_and(|left| !left.is_empty());
        let file = self.changed_file(written, tree).filter(|_| is_committed && is_as_left);
        Ok(file.map(|file| format!("{file} is as HEAD has it")))
    }

    /// Words that are given as the subject must be in the commit's message.
    fn retitled(&mut self, hash: &str, subject: &str) -> Result<Option<String>, GitError> {
        let (repository, objects) = self.open()?;
        let Some(commit) = objects.commit(hash)? else { return Ok(None) };
        let message = repository.message(&commit)?;
        let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let is_whole = !subject.contains("...") && !subject.contains('…');
        let actual = escape::quoted(message.lines().next().unwrap_or_default());
        Ok((is_whole && !letters(&message).contains(&letters(subject)))
            .then(|| format!("its subject is {actual}")))
    }

    fn clean(&mut self) -> Result<Found, GitError> {
        Ok(match self.uncommitted()? {
            None => unchecked("the tree could not be compared with HEAD"),
            Some([]) => backed("the tree is as HEAD has it"),
            Some(changes) => {
                refuted(format!("git has these uncommitted: {}", escape::list(changes)))
            }
        })
    }

    fn committed(&mut self) -> Result<Found, GitError> {
        let (head, holds_back) = (self.head()?, self.holds_back);
        let is_edited = |changes: &[Change]| changes.iter().any(|it| it.edit != Edit::Added);
        Ok(match self.facts.base {
            None => unchecked("it names no commit, and there is no base to compare with"),
            Some(base) if base != head => {
                backed(format!("HEAD has moved from {} to {}", base.short(), head.short()))
            }
            Some(_) if !holds_back && self.facts.changes.is_some_and(is_edited) => {
                refuted(format!(
                    "HEAD is still at the base, {}, and the change is not committed",
                    head.short()
                ))
            }
            Some(_) => unchecked("HEAD is the base, which may hold that commit"),
        })
    }

    /// The base may lie further back than the work does, so only too many commits are false.
    fn count(&mut self, count: u64) -> Result<Found, GitError> {
        let head = self.head()?;
        let Some(base) = self.facts.base.filter(|base| *base != head) else {
            return Ok(unchecked("there is no earlier base to count from"));
        };
        let made = self.open()?.0.commits(&head, &[base])?.len();
        let fact = format!("git has {} since the base", escape::counted(made, "commit"));
        Ok(match count.cmp(&(made as u64)) {
            Ordering::Equal => backed(fact),
            Ordering::Greater => refuted(fact),
            _ => unchecked(fact),
        })
    }

    fn committed_group(&mut self, group: Group) -> Result<Found, GitError> {
        let (all, holds_back) = (self.facts.changes.unwrap_or_default(), self.holds_back);
        let left = self.uncommitted()?.unwrap_or_default();
        let count =
            |changes: &[Change]| changes.iter().filter(|it| texts::is_in(group, &it.path)).count();
        Ok(match left.iter().find(|it| texts::is_in(group, &it.path)) {
            Some(it) if !holds_back && count(left) >= count(all) => {
                refuted(format!("{} differs from HEAD", it.path))
            }
            Some(it) => {
                unchecked(format!("{} differs from HEAD, perhaps by a later edit", it.path))
            }
            None if count(all) > 0 => backed("those files are as HEAD has them"),
            None => unchecked("no such file is known to have changed"),
        })
    }

    fn committed_file(&mut self, written: &str, tree: &Tree) -> Result<Found, GitError> {
        if let Some(group) = Group::of(written) {
            return self.committed_group(group);
        }
        self.uncommitted()?;
        let (Some(Some(changes)), Some(path)) = (self.uncommitted.get(), tree.locate(written))
        else {
            return Ok(unchecked("the file could not be compared with HEAD"));
        };
        let names = self
            .uncommitted_names
            .get_or_init(|| changes.iter().map(|it| (it.path.clone(), ())).collect());
        let meant = tree.meant_by(&path);
        let is_dirty =
            |file: &RootPath| names.ending_in(file.as_str()).iter().any(|(it, ())| it == file);
        Ok(match meant.first() {
            None => unchecked("there is no such file now"),
            Some(file) if meant.iter().all(is_dirty) && !self.holds_back => {
                refuted(format!("{file} differs from HEAD"))
            }
            Some(file) if is_dirty(file) => {
                unchecked(format!("{file} differs from HEAD, perhaps by a later edit"))
            }
            Some(file) if self.at_head(file) => backed(format!("{file} is as HEAD has it")),
            Some(file) => unchecked(format!("git does not track {file}")),
        })
    }

    fn at_head(&mut self, path: &RootPath) -> bool {
        let file = self.head().and_then(|head| self.open()?.1.file(&head, path, 16 << 20));
        matches!(file, Ok(Some(_)))
    }
}
