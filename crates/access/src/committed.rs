//! The files of a commit, those of its submodules included, and what git's index says of them.

mod ahead;
mod compare;
mod overlooked;
mod submodules;
#[cfg(test)]
mod tests;

use std::{
    collections::BTreeMap,
    sync::{Mutex, PoisonError},
};

use receipt_base::{Code, Digest, Explain, Failure, RootPath, input};
use sha2::{Digest as _, Sha256};

pub use self::{
    ahead::ReadAhead,
    compare::{Compared, Trust},
    overlooked::Overlooked,
    submodules::submodule_changes,
};
use crate::{
    Change, Content, Globs, IgnoreFiles, Root, Watch, for_each_chunk,
    git::{GitError, IndexEntry, Mode, ObjectId, Objects, Repository, TreeEntry},
    parallel, worktree,
};

/// A smaller index, in bytes, is read in less time than it takes to start a thread.
const LARGE_INDEX: u64 = 256 << 10;

#[derive(Default)]
pub struct Committed {
    /// In order, each with its place in `checkouts`.
    files: Vec<(TreeEntry, usize)>,
    /// In order.
    index: Vec<IndexEntry>,
    /// The root's, then each submodule's.
    checkouts: Vec<Checkout>,
    /// The submodules that are not checked out, as the commit has them.
    absent: BTreeMap<RootPath, ObjectId>,
    /// The same, as the index has them.
    absent_now: BTreeMap<RootPath, ObjectId>,
}

struct Checkout {
    repository: Repository,
    objects: Mutex<Option<Objects>>,
}

/// A commit's version of a file.
pub struct Version {
    pub id: ObjectId,
    pub content: Content,
    pub bytes: u64,
    pub executable: bool,
    /// The blob only points to the file, which Git LFS keeps.
    pub is_pointer: bool,
    pub is_in_submodule: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum Unfetched {
    #[error("the submodule {0} lacks the commit {1}, which the base has it at")]
    Submodule(RootPath, ObjectId),
    #[error("this clone lacks the base's version of {0}")]
    File(RootPath),
}

impl Explain for Unfetched {
    fn code(&self) -> Code {
        Code::BadBase
    }

    fn hint(&self) -> String {
        match self {
            Self::Submodule(_, commit) => {
                format!("in that folder, run `git fetch origin {commit}`")
            }
            Self::File(_) => {
                "in a partial clone, `git diff --stat BASE` or `git show BASE:FILE` fetches it"
                    .into()
            }
        }
    }
}

/// How the root differs from a commit, as `git status` would see it were that commit `HEAD`.
pub fn changes_since(root: &Root, commit: &ObjectId) -> Result<Vec<Change>, Failure> {
    let watch = Watch::now(root);
    let (committed, tree) = parallel::both(
        || Committed::read(root, Some(commit)),
        || watch.walk(root, &Globs::default()),
    );
    let (committed, mut tree) = (committed?, tree?);
    tree.add_tracked(root, committed.tracked());
    let changes = committed.compare(root, &tree.entries, Trust::Index)?.changes;
    parallel::discard(tree.entries);
    Ok(changes)
}

impl Committed {
    /// With no commit, as in a new repository, there is only the index.
    pub fn read(root: &Root, commit: Option<&ObjectId>) -> Result<Self, Failure> {
        let mut all = Self::default();
        let is_checked_out = |path: &RootPath| {
            worktree::git_dirs(&root.absolute(path)).is_some() && !root.is_symlink(path)
        };
        let mut waiting = vec![(RootPath::root(), commit.copied())];
        while let Some((folder, commit)) = waiting.pop() {
            let repository = Repository::open(&root.absolute(&folder))?;
            let index = repository.git_dir().join("index").metadata();
            let (files, index) = parallel::both_if(
                index.is_ok_and(|index| index.len() > LARGE_INDEX),
                || commit.map_or(Ok(Vec::new()), |commit| repository.tree(&commit)),
                || repository.index(),
            );
            let files = match (files, commit) {
                (Err(_), Some(id)) if !folder.is_root() => {
                    Err(Unfetched::Submodule(folder.clone(), id))?
                }
                (files, _) => files?,
            };
            let from_root = |path: RootPath| match folder.is_root() {
                true => path,
                false => RootPath::recorded([folder.as_str(), path.as_str()].join("/")),
            };
            let index = index?;
            all.files.reserve(files.len());
            all.index.reserve(index.len());
            for file in files {
                let path = from_root(file.path);
                if file.mode != Mode::Submodule {
                    all.files.push((TreeEntry { path, ..file }, all.checkouts.len()));
                } else if is_checked_out(&path) {
                    waiting.push((path, Some(file.id)));
                } else {
                    all.absent.insert(path, file.id);
                }
            }
            for entry in index {
                let path = from_root(entry.path);
                if entry.mode == Mode::Submodule && !is_checked_out(&path) {
                    all.absent_now.insert(path.clone(), entry.id);
                } else if entry.mode == Mode::Submodule && waiting.iter().all(|it| it.0 != path) {
                    waiting.push((path.clone(), None));
                }
                all.index.push(IndexEntry { path, ..entry });
            }
            all.checkouts.push(Checkout { repository, objects: Mutex::default() });
        }
        if all.checkouts.len() > 1 {
            all.files.sort_by(|a, b| a.0.path.cmp(&b.0.path));
            all.index.sort_by(|a, b| a.path.cmp(&b.path));
        }
        Ok(all)
    }

    pub fn paths(&self) -> impl Iterator<Item = &RootPath> {
        self.files.iter().map(|(file, _)| &file.path)
    }

    /// What the commit or the index holds. Git watches these, whatever its rules ignore.
    pub fn tracked(&self) -> impl Iterator<Item = &RootPath> {
        self.paths().chain(self.index.iter().map(|entry| &entry.path))
    }

    pub fn has(&self, path: &RootPath) -> bool {
        self.file(path).is_some()
    }

    pub fn tracks(&self, path: &RootPath) -> bool {
        self.has(path) || self.indexed(path).is_some()
    }

    pub fn first_conflict(&self) -> Option<&RootPath> {
        self.index.iter().find(|entry| entry.stage > 0).map(|entry| &entry.path)
    }

    pub fn ignore_files(&self) -> Result<IgnoreFiles, GitError> {
        let mut texts = IgnoreFiles::new();
        for (file, _) in self.files.iter().filter(|(file, _)| file.path.file_name() == ".gitignore")
        {
            if let Some(bytes) = self.blob(&file.path, 1 << 20)?.filter(|_| file.mode != Mode::Link)
            {
                let folder = file.path.as_str().rsplit_once('/').map_or(".", |(folder, _)| folder);
                texts.insert(RootPath::recorded(folder), input::text(&bytes).into());
            }
        }
        Ok(texts)
    }

    /// The blob at `path`, if there is one of at most `limit` bytes.
    pub fn blob(&self, path: &RootPath, limit: u64) -> Result<Option<Vec<u8>>, GitError> {
        let Some((file, at)) = self.file(path) else { return Ok(None) };
        self.checkouts[*at].ask(|objects| objects.blob(&file.id, limit))
    }

    /// The same, where a blob that the repository lacks must not be taken for no file.
    pub fn needed_blob(&self, path: &RootPath, limit: u64) -> Result<Option<Vec<u8>>, Failure> {
        if let Some((file, at)) = self.file(path) {
            let size = self.checkouts[*at].ask(|objects| objects.blob_size(&file.id))?;
            size.ok_or_else(|| Unfetched::File(path.clone()))?;
        }
        Ok(self.blob(path, limit)?)
    }

    /// `None` if the commit has no such file.
    pub fn version(&self, path: &RootPath) -> Result<Option<Version>, Failure> {
        /// A symlink's target, or a pointer of Git LFS, is shorter than this.
        const SHORT: u64 = 4096;
        let Some((file, at)) = self.file(path) else { return Ok(None) };
        let read = self.checkouts[*at].ask(|objects| {
            objects.stream(&file.id, |size, bytes| {
                let (mut hasher, mut short) = (Sha256::new(), Vec::new());
                for_each_chunk(bytes, |chunk| {
                    hasher.update(chunk);
                    short.extend_from_slice(if size <= SHORT { chunk } else { &[] });
                })?;
                Ok((Digest::from(hasher), size, short))
            })
        });
        let (digest, size, short) = read?.ok_or_else(|| Unfetched::File(path.clone()))?;
        let pointed = pointed_to(&short);
        let (digest, bytes) = pointed.unwrap_or((digest, size));
        Ok(Some(Version {
            id: file.id,
            content: match file.mode {
                Mode::Link => Content::Link(RootPath::from_bytes(&short).as_str().into()),
                _ => Content::File(digest),
            },
            bytes,
            executable: file.mode == Mode::Executable,
            is_pointer: pointed.is_some(),
            is_in_submodule: *at > 0,
        }))
    }

    /// Where Git LFS keeps the file with this digest, if it has fetched it.
    pub fn large_file(&self, digest: &Digest) -> Option<std::path::PathBuf> {
        let name = digest.to_string();
        let within = format!("lfs/objects/{}/{}/{name}", &name[..2], &name[2..4]);
        let places = self.checkouts.iter().map(|one| one.repository.common_dir().join(&within));
        places.into_iter().find(|place| place.is_file())
    }

    fn file(&self, path: &RootPath) -> Option<&(TreeEntry, usize)> {
        self.files.get(self.files.binary_search_by(|(file, _)| file.path.cmp(path)).ok()?)
    }

    fn indexed(&self, path: &RootPath) -> Option<&IndexEntry> {
        self.index.get(self.index.binary_search_by(|entry| entry.path.cmp(path)).ok()?)
    }
}

impl Drop for Committed {
    fn drop(&mut self) {
        parallel::discard(std::mem::take(&mut self.files));
        parallel::discard(std::mem::take(&mut self.index));
    }
}

impl Checkout {
    fn ask<T>(&self, ask: impl FnOnce(&mut Objects) -> Result<T, GitError>) -> Result<T, GitError> {
        let mut started = self.objects.lock().unwrap_or_else(PoisonError::into_inner);
        let objects = started.take().map_or_else(|| self.repository.objects(), Ok)?;
        ask(started.insert(objects))
    }
}

const POINTER_START: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:";

fn pointer_to(digest: Digest, size: u64) -> String {
    format!("{POINTER_START}{digest}\nsize {size}\n")
}

fn pointed_to(blob: &[u8]) -> Option<(Digest, u64)> {
    let (digest, size) =
        str::from_utf8(blob).ok()?.strip_prefix(POINTER_START)?.split_once("\nsize ")?;
    Some((digest.parse().ok()?, size.trim_end().parse().ok()?))
}
