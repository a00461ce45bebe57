//! Work with no contract: the tree at the start of an agent's session, and the change since.
//! Git's index is believed, for speed, and nothing is signed.

use std::{
    collections::BTreeMap,
    fs, io,
    path::Path,
    time::{Instant, SystemTime},
};

use receipt_access::{
    Change, Committed, Content, Edit, Entry, Globs, Manifest, Root, Tree, Trust, Watch, Workspace,
    confine::Strictness,
    git::{GitError, ObjectId, Repository},
    parallel,
};
use receipt_base::{Digest, Failure, RootPath};
use receipt_record::{Check, Finding, StoreError, private};
use receipt_runners::files::QUIET_SETTINGS;
use receipt_trial::{Changed, Old, Trial};
use receipt_verify::work::Checked;
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use crate::{
    originals::{Kept, Originals, steers_tests},
    results,
    scan::Size,
};

/// A larger file is known by its size and times alone.
const MAX_HASHED: u64 = 8 << 20;

#[derive(Serialize, Deserialize)]
pub struct Start {
    commit: Option<String>,
    watch: Watch,
    /// What differed from the commit. `None` for a file that was gone.
    dirty: BTreeMap<RootPath, Option<Noted>>,
    /// The files that git tracks although a rule ignores them.
    ignored: Vec<RootPath>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Noted {
    content: Option<Content>,
    stamp: Option<Digest>,
    executable: bool,
}

/// What changed since the start.
pub struct Since {
    pub changes: Vec<Change>,
    /// For each change, the file as it is now, and as it was noted unless it was as committed.
    files: Vec<(Option<Noted>, Option<Option<Noted>>)>,
    tree: Tree,
    originals: Originals,
}

/// One check's trial.
#[derive(Serialize, Deserialize)]
pub struct Tried {
    pub check: Check,
    pub findings: Vec<Finding>,
    pub timed_out: bool,
    /// False if it could not start, or could not be confined.
    pub ran: bool,
    checked: Option<Checked>,
}

impl Tried {
    pub fn checked(&self) -> Option<Checked> {
        self.checked.clone()
    }
}

impl Start {
    /// The contents that git could not give back go to the file `kept`. `None` outside a repository.
    pub fn note(workspace: &Workspace, kept: &Path) -> Result<Option<Self>, Failure> {
        let root = &workspace.root;
        let commit = match Repository::open(root.path()) {
            Err(GitError::NoRepository(_)) => return Ok(None),
            repository => repository?.resolve("HEAD")?,
        };
        let watch = Watch::now(root);
        let (committed, tree) = parallel::both(
            || Committed::read(root, commit.as_ref()),
            || watch.walk(root, &settings()),
        );
        let (committed, mut tree) = (committed?, tree?);
        let ignored = tree.add_tracked(root, committed.tracked());
        let changes = committed.compare(root, &tree.entries, Trust::Index)?.changes;

        let dirty = changes.iter().filter_map(|change| entry(&tree, &change.path));
        let dirty = dirty.filter(|it| it.link.is_none()).map(|it| (&it.path, Size::of(it).bytes));
        let contents = Kept::take(root, dirty);
        let unwritable = |error: io::Error| StoreError::Unwritable(kept.into(), error);
        private::replace(kept, &contents.packed).map_err(unwritable)?;
        let noted =
            parallel::map(&changes, |change| Noted::of(root, entry(&tree, &change.path)?, None));
        Ok(Some(Self {
            commit: commit.map(String::from),
            watch: Watch { ignore: Some(tree.ignore_files), ..watch },
            dirty: changes.into_iter().map(|change| change.path).zip(noted).collect(),
            ignored,
        }))
    }

    pub fn commit(&self) -> Option<&str> {
        self.commit.as_deref()
    }

    /// Reads no file and starts no program. While it stays the same, nothing has been written.
    /// `None` if a file is so fresh that another write might not change its times.
    pub fn fingerprint(&self, workspace: &Workspace) -> Result<Option<Digest>, Failure> {
        let (started, root, mut hasher) = (SystemTime::now(), &workspace.root, Sha256::new());
        let mut tree = self.watch.walk(root, &settings())?;
        tree.add_tracked(root, self.ignored.iter());
        for Entry { path, link, stamp } in &tree.entries {
            match stamp {
                Some(stamp) if !stamp.settled_by(started) => return Ok(None),
                Some(stamp) => hasher.update(stamp.to_bytes()),
                None => hasher.update(link.as_deref().unwrap_or_default()),
            }
            hasher.update(path.as_str());
            hasher.update([0]);
        }
        parallel::discard(tree.entries);
        Ok(Some(hasher.into()))
    }

    pub fn look(&self, workspace: &Workspace, kept: &Path) -> Result<Since, Failure> {
        let root = &workspace.root;
        let commit: Option<ObjectId> = self.commit().and_then(|id| id.parse().ok());
        let (committed, tree) = parallel::both(
            || Committed::read(root, commit.as_ref()),
            || self.watch.walk(root, &settings()),
        );
        let (committed, mut tree) = (committed?, tree?);
        tree.drop_ignored(root, |path| {
            !(committed.tracks(path) || self.dirty.contains_key(path) || steers_tests(path))
        });
        tree.add_tracked(root, committed.tracked());
        let differing = committed.compare(root, &tree.entries, Trust::Index)?.changes;
        let mut paths: Vec<_> =
            differing.iter().map(|it| &it.path).chain(self.dirty.keys()).collect();
        paths.sort();
        paths.dedup();

        let change = |&path: &&RootPath| {
            let noted = self.dirty.get(path);
            let now = entry(&tree, path)
                .and_then(|it| Noted::of(root, it, noted.and_then(Option::as_ref)));
            let edit = match (noted.map_or(committed.has(path), Option::is_some), &now) {
                (false, None) => return None,
                (false, Some(_)) => Edit::Added,
                (true, None) => Edit::Removed,
                (true, Some(now))
                    if noted.into_iter().flatten().any(|it| it.key() == now.key()) =>
                {
                    return None;
                }
                (true, Some(_)) => Edit::Changed,
            };
            Some((Change { path: path.clone(), edit }, (now, noted.cloned())))
        };
        let (changes, files): (Vec<_>, Vec<_>) =
            parallel::map(&paths, change).into_iter().flatten().unzip();
        let needs_kept = files.iter().any(|(_, noted)| noted.is_some());
        let kept = needs_kept.then(|| Kept::unpack(fs::read(kept).unwrap_or_default()));
        let originals = Originals { committed: Some(committed), kept: kept.unwrap_or_default() };
        Ok(Since { changes, files, tree, originals })
    }
}

impl Noted {
    /// `None` if the file has gone. One that has the stamp of `earlier` is not read again.
    fn of(root: &Root, entry: &Entry, earlier: Option<&Self>) -> Option<Self> {
        let (size, now) = (Size::of(entry), SystemTime::now());
        let is_hashed = size.bytes <= MAX_HASHED;
        let stamp = entry.stamp.filter(|stamp| !is_hashed || stamp.settled_by(now));
        let stamp = stamp.map(|stamp| Digest::of(&stamp.to_bytes()));
        if let Some(earlier) = earlier.filter(|earlier| stamp.is_some() && earlier.stamp == stamp) {
            return Some(earlier.clone());
        }
        let content = match is_hashed.then(|| entry.content(root)) {
            Some(Ok(content)) => Some(content?),
            _ => None,
        };
        Some(Self { content, stamp, executable: size.executable })
    }

    /// What tells one version of the file from another.
    fn key(&self) -> (Option<&Content>, Option<Digest>, bool) {
        (self.content.as_ref(), self.stamp.filter(|_| self.content.is_none()), self.executable)
    }
}

impl Since {
    /// A digest of the changed paths that `counts` picks, and of what they now hold.
    pub fn state(&self, counts: impl Fn(&RootPath) -> bool) -> Digest {
        let changed = self.changes.iter().zip(&self.files).filter(|(it, _)| counts(&it.path));
        let keys = changed.map(|(change, (now, _))| (&change.path, now.as_ref().map(Noted::key)));
        Digest::of(&serde_json::to_vec(&keys.collect::<Vec<_>>()).unwrap_or_default())
    }

    /// Whether a test or a test setting changed.
    pub fn touches_tests(&self) -> bool {
        self.changes.iter().any(|change| steers_tests(&change.path))
    }

    /// Under strict confinement. Old failures are notes.
    pub fn try_checks(
        &self,
        workspace: &Workspace,
        checks: &[Check],
        deadline: Instant,
    ) -> Vec<Tried> {
        let now = Manifest::of(&workspace.root, &self.tree).map_err(Failure::from);
        let changed =
            |at: usize| Changed { path: self.changes[at].path.clone(), old: self.old(at) };
        let changes: Vec<Changed> = (0..self.changes.len()).map(changed).collect();
        let try_one = |check: &Check| {
            let trial = |now| Trial {
                workspace,
                checks: std::slice::from_ref(check),
                now,
                changes: &changes,
                base: "the start of this turn",
                workers: &[],
                frozen: &[],
                overlooked: &[],
                fixes: &[],
                prove: false,
                old_failures_are_notes: true,
                dispatched_at: None,
                reply: None,
                strictness: Strictness::Strict,
                deadline: Some(deadline),
                progress: &|_| {},
            };
            let tried = now.as_ref().map_err(Failure::to_string);
            match tried.and_then(|now| trial(now).run().map_err(|failure| failure.to_string())) {
                Ok(tried) => {
                    let ran = tried.handed_in.first().and_then(Option::as_ref);
                    Tried {
                        check: check.clone(),
                        timed_out: tried.out_of_time,
                        ran: ran.is_some(),
                        checked: ran
                            .filter(|_| !tried.out_of_time)
                            .map(|ran| results::checked(check, ran)),
                        findings: tried.findings,
                    }
                }
                Err(why) => Tried {
                    check: check.clone(),
                    findings: vec![Finding::unchecked("check-not-run", None, why)],
                    timed_out: false,
                    ran: false,
                    checked: None,
                },
            }
        };
        checks.iter().map(try_one).collect()
    }

    fn old(&self, at: usize) -> Old {
        let path = &self.changes[at].path;
        match &self.files[at].1 {
            None => self.originals.as_committed(path),
            Some(None) => Old::Absent,
            Some(Some(Noted { content: Some(content), executable, .. })) => {
                self.originals.as_noted(path, content, Some(*executable))
            }
            Some(Some(_)) => Old::Lost("it was not committed, and too large to keep".into()),
        }
    }
}

/// Watched even where git ignores them.
fn settings() -> Globs {
    Globs::default().and_named(&QUIET_SETTINGS)
}

fn entry<'a>(tree: &'a Tree, path: &RootPath) -> Option<&'a Entry> {
    tree.entries.get(tree.entries.binary_search_by(|entry| entry.path.cmp(path)).ok()?)
}
