//! What a commit holds, and what the index does.

use receipt_base::RootPath;

use super::{command::Git, error::GitError, objects::ObjectId};

const ASSUME_UNCHANGED: u32 = 1 << 15;
const SKIP_WORKTREE: u32 = 1 << 30;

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
    // MODE KIND ID\tPATH\0
    let entry = |record: &[u8]| {
        let ([mode, _, id], path) = fields(record)?;
        Some(TreeEntry { path, mode: Mode::parse(mode), id: id.parse().ok()? })
    };
    let listing = git.output(&["ls-tree", "-r", "-z", &commit.to_string()])?;
    let records = listing.split(|byte| *byte == 0).filter(|record| !record.is_empty());
    let mut entries = records.map(entry).collect::<Option<Vec<_>>>().ok_or_else(unknown_form)?;
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(entries)
}

pub(super) fn index(git: &Git) -> Result<Vec<IndexEntry>, GitError> {
    let listing = git.output(&["ls-files", "--stage", "--debug", "-z"])?;
    let (mut rest, mut entries) = (listing.as_slice(), Vec::new());
    while !rest.is_empty() {
        entries.push(index_entry(&mut rest).ok_or_else(unknown_form)?);
    }
    entries.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(entries)
}

/// `MODE ID STAGE\tPATH\0`, then five lines that give ctime, mtime, dev, ino, uid, gid, size, flags.
fn index_entry(rest: &mut &[u8]) -> Option<IndexEntry> {
    let (record, after) = rest.split_at(memchr::memchr(0, rest)?);
    let (details, after) = after.split_at(memchr::memchr_iter(b'\n', after).nth(4)? + 1);
    *rest = after;
    let ([mode, id, stage], path) = fields(record)?;
    let (numbers, flags) = str::from_utf8(details).ok()?.trim_end().rsplit_once(' ')?;
    let mut numbers = numbers.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
    let mut next = |skipped| numbers.nth(skipped)?.parse().ok();
    let flags = u32::from_str_radix(flags, 16).ok()?;
    Some(IndexEntry {
        path,
        mode: Mode::parse(mode),
        id: id.parse().ok()?,
        stage: stage.parse().ok()?,
        changed: (next(0)?, next(0)?),
        modified: (next(0)?, next(0)?),
        inode: next(1)?,
        size: next(2)?,
        skip_worktree: flags & SKIP_WORKTREE != 0,
        assume_unchanged: flags & ASSUME_UNCHANGED != 0,
    })
}

fn fields(record: &[u8]) -> Option<([&str; 3], RootPath)> {
    let (head, path) = record.split_at(memchr::memchr(b'\t', record)?);
    let mut words = str::from_utf8(head).ok()?.split(' ');
    Some(([words.next()?, words.next()?, words.next()?], RootPath::from_bytes(&path[1..])))
}

fn unknown_form() -> GitError {
    GitError::Failed("it lists files in a form that this version does not read".into())
}

impl Mode {
    fn parse(octal: &str) -> Self {
        match octal {
            "100755" => Self::Executable,
            "120000" => Self::Link,
            "160000" => Self::Submodule,
            _ => Self::File,
        }
    }
}
