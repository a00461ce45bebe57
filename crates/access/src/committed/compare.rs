//! Which files of a checkout differ from a commit's. No filter is run, since a worker can configure
//! one: what git's usual conversions make of a blob is worked out here.

use std::{
    io::{self, BufRead},
    iter,
    sync::LazyLock,
};

use receipt_base::{Digest, RootPath, input};
use sha1::Sha1;
use sha2::{Digest as Hasher, Sha256};

use super::{Committed, ReadAhead, pointer_to};
use crate::{
    Change, Content, DoorError, Edit, Entry, Fault, Manifest, Root, for_each_chunk,
    git::{Mode, ObjectId, TreeEntry},
    parallel,
};

/// The largest text whose line endings or encoding a checkout is taken to have converted.
const CONVERTED_MIB: u64 = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Trust {
    /// A file whose times are those in git's index is not read.
    Index,
    /// Every file is read, since a worker can write the index.
    Nothing,
}

pub struct Compared {
    /// In order. A gained or lost executable bit is a change.
    pub changes: Vec<Change>,
    /// The commit's files that a sparse checkout leaves out. They are no changes.
    pub left_out: Vec<RootPath>,
    /// With [`Trust::Nothing`], every file. Otherwise nothing.
    pub read: Manifest,
    /// Those of `read` that are not known to be the index's blob, byte for byte.
    pub unlike_index: Manifest,
}

/// How a file is like a blob.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Likeness {
    Exact,
    /// It is what a checkout makes of the blob.
    Converted,
    None,
}

impl Committed {
    /// `entries` are in order, with their stamps.
    pub fn compare(
        &self,
        root: &Root,
        entries: &[Entry],
        trust: Trust,
    ) -> Result<Compared, DoorError> {
        self.compare_after(root, entries, trust, &ReadAhead::default())
    }

    /// The same, where some files have just been read.
    pub fn compare_after(
        &self,
        root: &Root,
        entries: &[Entry],
        trust: Trust,
        ahead: &ReadAhead,
    ) -> Result<Compared, DoorError> {
        let repositories = self.checkouts.iter().map(|checkout| &checkout.repository);
        let written =
            repositories.clone().map(|it| it.git_dir().join("index").metadata()?.modified());
        let written: Vec<_> = written.map(|at| at.ok().filter(|_| trust == Trust::Index)).collect();
        // Some file systems keep no modes, and show every file as executable.
        let keeps_modes = LazyLock::new(|| {
            repositories
                .take(1)
                .all(|it| it.setting("core.fileMode").ok().flatten().as_deref() != Some("false"))
        });
        let has_its_mode = |entry: &Entry, file: &TreeEntry| {
            let is_executable = entry.stamp.is_some_and(|stamp| stamp.executable);
            is_executable == (file.mode == Mode::Executable) || !*keeps_modes
        };

        // All three lists are in order.
        let (mut files, mut index) = (self.files.iter().peekable(), self.index.iter().peekable());
        let (mut to_read, mut missing) = (Vec::new(), Vec::new());
        for entry in entries {
            let is_before = |(file, _): &&(TreeEntry, _)| file.path < entry.path;
            missing.extend(iter::from_fn(|| files.next_if(is_before)).map(|(file, _)| file));
            let file = files.next_if(|(file, _)| file.path == entry.path);
            let is_as_indexed = file.is_some_and(|(file, at)| {
                let Some((written, stamp)) = written[*at].zip(entry.stamp) else { return false };
                while index.next_if(|indexed| indexed.path < entry.path).is_some() {}
                index.next_if(|indexed| indexed.path == entry.path).is_some_and(|indexed| {
                    indexed.id == file.id && stamp.is_as_indexed(indexed, written)
                }) && has_its_mode(entry, file)
            });
            to_read.extend((!is_as_indexed).then_some((entry, file.map(|(file, _)| file))));
        }
        missing.extend(files.map(|(file, _)| file));

        let edit = |(entry, file): &(&Entry, Option<&TreeEntry>)| {
            let Some(file) = file else {
                let content = if trust == Trust::Nothing { entry.content(root)? } else { None };
                return Ok((trust == Trust::Index || content.is_some()).then_some((
                    Some(Edit::Added),
                    content,
                    false,
                )));
            };
            let (likeness, content) = match self.see(root, entry, file, ahead) {
                Err(DoorError { fault: Fault::Missing, .. }) => return Ok(None),
                seen => seen?,
            };
            let is_same = likeness != Likeness::None && has_its_mode(entry, file);
            let is_indexed = likeness == Likeness::Exact
                && self.indexed(&file.path).is_none_or(|indexed| indexed.id == file.id);
            Ok(Some(((!is_same).then_some(Edit::Changed), Some(content), is_indexed)))
        };
        let (mut changes, mut read, mut left_out) = (Vec::new(), Vec::new(), Vec::new());
        let mut unlike_index = Vec::new();
        for (seen, (entry, file)) in parallel::map(&to_read, edit).into_iter().zip(to_read) {
            let Some((edit, content, is_indexed)) = seen? else {
                missing.extend(file);
                continue;
            };
            changes.extend(edit.map(|edit| Change { path: entry.path.clone(), edit }));
            let file =
                content.filter(|_| trust == Trust::Nothing).map(|it| (entry.path.clone(), it));
            unlike_index.extend(file.as_ref().filter(|_| !is_indexed).cloned());
            read.extend(file);
        }
        for file in missing {
            match self.indexed(&file.path).is_some_and(|it| it.skip_worktree && it.id == file.id) {
                true => left_out.push(file.path.clone()),
                false => changes.push(Change { path: file.path.clone(), edit: Edit::Removed }),
            }
        }
        left_out.sort();
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        let (read, unlike_index) = (Manifest::from_iter(read), Manifest::from_iter(unlike_index));
        Ok(Compared { changes, left_out, read, unlike_index })
    }

    /// Whether the settings, or the attributes among `files`, ask git to convert any text.
    pub fn may_convert(&self, root: &Root, files: &Manifest) -> bool {
        let asks = |(path, _): &(RootPath, Content)| {
            path.file_name() == ".gitattributes"
                && root.read_whole(path, 1).is_ok_and(|read| {
                    let text = input::text(&read.made);
                    text.contains("crlf") || text.contains("working-tree-encoding")
                })
        };
        files.entries().iter().any(asks)
            || self.checkouts.first().is_some_and(|it| it.repository.writes_crlf().unwrap_or(false))
    }

    /// Those of `files` that git wrote as a conversion of the index's blob, each with that blob's digest.
    pub fn converted(&self, root: &Root, files: &Manifest) -> Manifest {
        let stored = parallel::map(files.entries(), |(path, content)| {
            let indexed = self.indexed(path).filter(|it| it.mode != Mode::Link)?;
            let is_as_written = [root.stamp(path)?.size as u32, 0].contains(&indexed.size);
            (is_as_written && matches!(content, Content::File(_))).then_some(())?;
            let stored = Content::File(Digest::of(&as_stored(root, path, &indexed.id)?));
            (stored != *content).then(|| (path.clone(), stored))
        });
        stored.into_iter().flatten().collect()
    }

    /// Whether a file holds what was committed, and what it holds.
    pub(super) fn see(
        &self,
        root: &Root,
        entry: &Entry,
        file: &TreeEntry,
        ahead: &ReadAhead,
    ) -> Result<(Likeness, Content), DoorError> {
        if let Some(target) = &entry.link {
            let is_same = is_blob(
                &file.id,
                RootPath::recorded(target).to_path().as_os_str().as_encoded_bytes(),
            );
            let is_same = is_same && file.mode == Mode::Link;
            let likeness = if is_same { Likeness::Exact } else { Likeness::None };
            return Ok((likeness, Content::Link(target.clone())));
        }
        let indexed = || self.indexed(&entry.path).filter(|indexed| indexed.id == file.id);
        let size = entry.stamp.map_or(0, |stamp| stamp.size);
        let read = || root.read(&entry.path, |bytes| has_id(&file.id, size, bytes));
        let (digest, is_exact) = match ahead.get(entry, &file.id) {
            Some(known) => known,
            None => read().map(|read| (read.digest, read.made))?,
        };
        // The size in the index is the one that git wrote, so line endings changed by hand stay a change.
        let as_checked_out = || indexed().is_some_and(|it| it.size == size as u32 || it.size == 0);
        let is_converted = || {
            is_large_file(&file.id, digest, size)
                || as_checked_out() && as_stored(root, &file.path, &file.id).is_some()
                || indexed().is_some_and(|indexed| self.is_as_filtered(entry, indexed))
        };
        let likeness = match file.mode {
            Mode::Link => Likeness::None,
            _ if is_exact => Likeness::Exact,
            _ if is_converted() => Likeness::Converted,
            _ => Likeness::None,
        };
        Ok((likeness, Content::File(digest)))
    }
}

fn is_large_file(id: &ObjectId, digest: Digest, size: u64) -> bool {
    is_blob(id, pointer_to(digest, size).as_bytes())
}

/// The blob, if the file is as `eol=crlf`, `core.autocrlf` or `working-tree-encoding` leave it.
fn as_stored(root: &Root, path: &RootPath, id: &ObjectId) -> Option<Vec<u8>> {
    let read = root.read_whole(path, CONVERTED_MIB).ok()?;
    let with_lf = |bytes: &[u8]| {
        let is_kept =
            |(at, byte): &(usize, &u8)| **byte != b'\r' || bytes.get(at + 1) != Some(&b'\n');
        bytes.iter().enumerate().filter(is_kept).map(|(_, byte)| *byte).collect::<Vec<u8>>()
    };
    let if_stored = |bytes: &[u8]| Some(with_lf(bytes)).filter(|it| is_blob(id, it));
    if_stored(&read.made).or_else(|| if_stored(input::text(&read.made).as_bytes()))
}

fn is_blob(id: &ObjectId, mut bytes: &[u8]) -> bool {
    has_id(id, bytes.len() as u64, &mut bytes).unwrap_or(false)
}

pub(super) fn has_id(id: &ObjectId, size: u64, bytes: &mut dyn BufRead) -> io::Result<bool> {
    fn by<H: Hasher>(id: &ObjectId, size: u64, bytes: &mut dyn BufRead) -> io::Result<bool> {
        let mut hasher = H::new_with_prefix(format!("blob {size}\0"));
        for_each_chunk(bytes, |chunk| hasher.update(chunk))?;
        Ok(hasher.finalize()[..] == *id.as_bytes())
    }
    if id.as_bytes().len() == 20 {
        by::<Sha1>(id, size, bytes)
    } else {
        by::<Sha256>(id, size, bytes)
    }
}
