//! What a commit holds, and what the index does.

use gix_index::entry::Flags;
use receipt_base::RootPath;

use super::{command::Git, error::GitError, id::ObjectId, objects::Objects};

/// Git's own limit. A tree that is not what its name says may hold itself.
const DEEPEST: usize = 2048;

const FOLDER: u32 = 0o040000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    File,
    Executable,
    Link,
    Submodule,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TreeEntry {
    pub path: RootPath,
    pub mode: Mode,
    pub id: ObjectId,
}

/// The numbers are the file's when git last read it, cut to 32 bits.
#[derive(Clone, Debug)]
pub struct IndexEntry {
    pub path: RootPath,
    pub mode: Mode,
    pub id: ObjectId,
    /// Above 0 for a side of a conflict.
    pub stage: u8,
    pub size: u32,
    pub inode: u32,
    /// Seconds and nanoseconds.
    pub modified: (u32, u32),
    pub changed: (u32, u32),
    /// Left out of a sparse checkout, or marked so by hand.
    pub skip_worktree: bool,
    pub assume_unchanged: bool,
}

pub(super) fn tree(git: &Git, commit: &ObjectId) -> Result<Vec<TreeEntry>, GitError> {
    let mut objects = Objects::open(git)?;
    let top = objects.at(commit, &RootPath::root())?;
    top.map_or(Ok(Vec::new()), |top| files_in(&mut objects, top, b""))
}

/// In order. `folder` is empty, or ends with a slash.
fn files_in(
    objects: &mut Objects,
    tree: ObjectId,
    folder: &[u8],
) -> Result<Vec<TreeEntry>, GitError> {
    let (mut files, mut path) = (Vec::new(), Vec::new());
    let mut waiting = vec![(tree, folder.to_vec(), 0)];
    while let Some((tree, folder, depth)) = waiting.pop() {
        if depth > DEEPEST || files.len() > crate::walk::MAX_ENTRIES {
            return Err(GitError::Failed("a commit has too many files or folders".into()));
        }
        let others = waiting.len();
        for entry in objects.entries(&tree)? {
            let entry = entry.map_err(GitError::of)?;
            path.clone_from(&folder);
            path.extend_from_slice(entry.filename);
            if entry.mode.is_tree() {
                waiting.push((entry.oid.into(), [&path[..], b"/"].concat(), depth + 1));
            } else {
                let mode = Mode::of(entry.mode.value().into());
                files.push(TreeEntry {
                    path: RootPath::from_bytes(&path),
                    mode,
                    id: entry.oid.into(),
                });
            }
        }
        // So that they are taken in order, and the sort has little to do.
        waiting[others..].reverse();
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(files)
}

pub(super) fn index(git: &Git) -> Result<Vec<IndexEntry>, GitError> {
    // Like git, it leaves the checksum to `git fsck`.
    let options = gix_index::decode::Options { thread_limit: Some(1), ..Default::default() };
    let index =
        gix_index::File::at_or_default(git.git_dir.join("index"), git.hash(), true, options)
            .map_err(GitError::of)?;
    let within = git.within().join("");
    let within = within.as_os_str().as_encoded_bytes();
    let (mut entries, mut objects) = (Vec::with_capacity(index.entries().len()), None);
    for entry in index.entries() {
        let Some(path) = entry.path(&index).strip_prefix(within) else { continue };
        let (stat, flags) = (entry.stat, entry.flags);
        let listed = IndexEntry {
            path: RootPath::from_bytes(path),
            mode: Mode::of(entry.mode.bits()),
            id: ObjectId::from(&*entry.id),
            stage: entry.stage_raw() as u8,
            size: stat.size,
            inode: stat.ino,
            modified: (stat.mtime.secs, stat.mtime.nsecs),
            changed: (stat.ctime.secs, stat.ctime.nsecs),
            skip_worktree: flags.contains(Flags::SKIP_WORKTREE),
            assume_unchanged: flags.contains(Flags::ASSUME_VALID),
        };
        if entry.mode.bits() != FOLDER {
            entries.push(listed);
            continue;
        }
        // A sparse index has one entry for a whole folder that is left out.
        let opened = objects.take().map_or_else(|| Objects::open(git), Ok)?;
        let left_out = files_in(objects.insert(opened), listed.id, path)?.into_iter();
        entries.extend(left_out.map(|TreeEntry { path, mode, id }| IndexEntry {
            path,
            mode,
            id,
            ..listed
        }));
    }
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(entries)
}

impl Mode {
    fn of(bits: u32) -> Self {
        match bits & 0o170000 {
            0o120000 => Self::Link,
            0o160000 => Self::Submodule,
            _ if bits & 0o100 != 0 => Self::Executable,
            _ => Self::File,
        }
    }
}
