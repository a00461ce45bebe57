//! Commits, trees and blobs, read from the repository's own files.

use std::{
    io::{self, BufRead, BufReader},
    process::Stdio,
    sync::Arc,
};

use gix_hash::{Prefix, oid};
use gix_object::{CommitRefIter, Find, FindHeader, Kind, TagRefIter, TreeRefIter};
use gix_odb::{HandleArc, Store};
use gix_ref::file::ReferenceExt;
use receipt_base::RootPath;

use super::{command::Git, error::GitError, id::ObjectId};

/// A larger blob is streamed by git, so that it is never in memory whole.
const READ_WHOLE: u64 = 16 << 20;

/// Tags may point to tags, and an object that is not what its name says may point to itself.
const MOST_TAGS: usize = 16;

pub struct Objects {
    git: Git,
    store: HandleArc,
    /// The object that was read last.
    buffer: Vec<u8>,
}

impl Objects {
    pub(super) fn open(git: &Git) -> Result<Self, GitError> {
        let store = match git.store.get() {
            Some(store) => store,
            None => {
                let (folder, mut replaced) = (git.common_dir.join("objects"), std::iter::empty());
                let store = Store::at_opts(folder, git.hash(), &mut replaced, Default::default());
                let store = store.map_err(GitError::of)?;
                git.store.get_or_init(|| Arc::new(store))
            }
        };
        let store = store.to_cache_arc();
        Ok(Self { git: git.clone(), store, buffer: Vec::new() })
    }

    /// The commit that a revision names, if it names exactly one. Git has the last word on all but
    /// plain names and hashes, and on whether there is none.
    pub fn commit(&mut self, revision: &str) -> Result<Option<ObjectId>, GitError> {
        if let Some(commit) = self.named(revision).and_then(|id| self.peeled(id)) {
            return Ok(Some(commit));
        }
        if revision.starts_with(['-', '^']) || revision.contains('\0') {
            return Ok(None);
        }
        match self.git.answer(&["rev-parse", "--verify", "-q", &format!("{revision}^{{commit}}")]) {
            // It ends so at an upstream that is not there, an ambiguous hash, or another kind of object.
            Err(GitError::Failed(_)) if self.git.answer(&["rev-parse", "--git-dir"]).is_ok() => {
                Ok(None)
            }
            answer => Ok(answer?.and_then(|id| id.parse().ok())),
        }
    }

    /// Hands a blob's size and bytes to `make`. `None` if the repository lacks it.
    pub fn stream<T>(
        &mut self,
        id: &ObjectId,
        make: impl FnOnce(u64, &mut dyn BufRead) -> io::Result<T>,
    ) -> Result<Option<T>, GitError> {
        let Some(size) = self.blob_size(id)? else { return Ok(None) };
        if size <= READ_WHOLE {
            let made = self.read(id, Kind::Blob)?.map(|mut bytes| make(size, &mut bytes));
            return made.transpose().map_err(GitError::of);
        }
        let mut command = self.git.command(&["cat-file", "blob", &id.to_string()]);
        command.stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().map_err(GitError::CannotStart)?;
        let made = child.stdout.take().map(|output| {
            let mut bytes = BufReader::with_capacity(64 << 10, output);
            make(size, &mut bytes)
                .and_then(|made| io::copy(&mut bytes, &mut io::sink()).and(Ok(made)))
        });
        let is_whole = child.wait().is_ok_and(|status| status.success());
        let made = made.transpose().map_err(GitError::of)?;
        made.filter(|_| is_whole).map(Some).ok_or_else(|| GitError::said(b""))
    }

    /// A blob of at most `limit` bytes.
    pub fn blob(&mut self, id: &ObjectId, limit: u64) -> Result<Option<Vec<u8>>, GitError> {
        if self.blob_size(id)?.is_none_or(|size| size > limit) {
            return Ok(None);
        }
        Ok(self.read(id, Kind::Blob)?.map(Vec::from))
    }

    /// A commit's file of at most `limit` bytes.
    pub fn file(
        &mut self,
        commit: &ObjectId,
        path: &RootPath,
        limit: u64,
    ) -> Result<Option<Vec<u8>>, GitError> {
        self.at(commit, path)?.map_or(Ok(None), |id| self.blob(&id, limit))
    }

    pub(super) fn message(&mut self, commit: &ObjectId) -> Result<&[u8], GitError> {
        let object = self.read(commit, Kind::Commit)?.ok_or_else(|| lacks(commit))?;
        Ok(memchr::memmem::find(object, b"\n\n").map_or(&[], |end| &object[end + 2..]))
    }

    /// What a commit has at `path`, which is from the folder that the repository was opened in.
    pub(super) fn at(
        &mut self,
        commit: &ObjectId,
        path: &RootPath,
    ) -> Result<Option<ObjectId>, GitError> {
        let (hash, path) =
            (self.store.store_ref().object_hash(), self.git.within().join(path.to_path()));
        let object = self.read(commit, Kind::Commit)?.ok_or_else(|| lacks(commit))?;
        let tree = CommitRefIter::from_bytes(object, hash).tree_id().map_err(GitError::of)?;
        let mut id = ObjectId::from(&*tree);
        for name in path.iter().filter(|name| *name != ".") {
            let Some(tree) = self.read(&id, Kind::Tree)? else { return Ok(None) };
            let mut entries = TreeRefIter::from_bytes(tree, hash).map_while(Result::ok);
            match entries.find(|entry| entry.filename == name.as_encoded_bytes()) {
                Some(entry) => id = entry.oid.into(),
                None => return Ok(None),
            }
        }
        Ok(Some(id))
    }

    pub(super) fn entries(&mut self, tree: &ObjectId) -> Result<TreeRefIter<'_>, GitError> {
        let hash = self.store.store_ref().object_hash();
        Ok(TreeRefIter::from_bytes(self.read(tree, Kind::Tree)?.ok_or_else(|| lacks(tree))?, hash))
    }

    /// As in git, a whole hash comes before a ref, and a ref before the start of a hash.
    fn named(&self, name: &str) -> Option<gix_hash::ObjectId> {
        let (Git { git_dir, common_dir, .. }, hash) =
            (&self.git, self.store.store_ref().object_hash());
        if name.len() == hash.len_in_hex()
            && let Ok(id) = name.parse()
        {
            return Some(id);
        }
        let refs = match git_dir == common_dir {
            true => gix_ref::file::Store::at(git_dir.into(), hash),
            false => {
                gix_ref::file::Store::for_linked_worktree(git_dir.into(), common_dir.into(), hash)
            }
        };
        match refs.try_find(name).ok()? {
            Some(mut found) => found.peel_to_id(&refs, &self.store).ok(),
            None => {
                let start = Prefix::from_hex(name).ok().filter(|_| name.len() < hash.len_in_hex());
                self.store.lookup_prefix(start?, None).ok()??.ok()
            }
        }
    }

    fn peeled(&mut self, mut id: gix_hash::ObjectId) -> Option<ObjectId> {
        for _ in 0..MOST_TAGS {
            match self.store.try_header(&id).ok()??.kind {
                Kind::Commit => return Some(ObjectId::from(&*id)),
                Kind::Tag => {
                    let tag = self.read(&ObjectId::from(&*id), Kind::Tag).ok()??;
                    id = TagRefIter::from_bytes(tag, id.kind()).target_id().ok()?;
                }
                Kind::Tree | Kind::Blob => break,
            }
        }
        None
    }

    /// `None` if the repository lacks the blob.
    pub(crate) fn blob_size(&self, id: &ObjectId) -> Result<Option<u64>, GitError> {
        let Some(id) = self.own(id) else { return Ok(None) };
        let header = self.store.try_header(id).map_err(GitError::of)?;
        Ok(header.filter(|header| header.kind == Kind::Blob).map(|header| header.size))
    }

    fn read(&mut self, id: &ObjectId, kind: Kind) -> Result<Option<&[u8]>, GitError> {
        let Some(id) = self.own(id) else { return Ok(None) };
        let object = self.store.try_find(id, &mut self.buffer).map_err(GitError::of)?;
        Ok(object.filter(|object| object.kind == kind).map(|object| object.data))
    }

    /// `None` for an id by another hash than this repository's.
    fn own<'a>(&self, id: &'a ObjectId) -> Option<&'a oid> {
        let id = oid::try_from_bytes(id.as_bytes()).ok()?;
        (id.kind() == self.store.store_ref().object_hash()).then_some(id)
    }
}

fn lacks(id: &ObjectId) -> GitError {
    GitError::Failed(format!("it lacks the object {id}"))
}
