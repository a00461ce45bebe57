//! What reading files needs of Unix.

use std::{
    ffi::OsStr,
    io,
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use cap_std::fs::{Dir, File, Metadata, MetadataExt, OpenOptions, OpenOptionsExt};
use rustix::fs::{AtFlags, DirEntry, FileType, OFlags, Stat};

use crate::git::IndexEntry;

/// Opens for reading without waiting for a FIFO's writer, or taking a terminal for our own.
pub fn open_without_waiting(dir: &Dir, path: &Path) -> io::Result<File> {
    open(dir, path, OFlags::NONBLOCK | OFlags::NOCTTY)
}

fn open(dir: &Dir, path: &Path, flags: OFlags) -> io::Result<File> {
    dir.open_with(path, OpenOptions::new().read(true).custom_flags(flags.bits() as i32))
}

/// An open folder. `cap-std` would open it twice to list it.
pub struct Listing(rustix::fs::Dir);

impl Listing {
    pub fn open(dir: &Dir, path: &Path) -> io::Result<Self> {
        Ok(Self(rustix::fs::Dir::new(open(dir, path, OFlags::DIRECTORY)?)?))
    }

    /// What it holds, each with what `named` makes of its name.
    pub fn read<T>(&mut self, named: impl Fn(&OsStr) -> T) -> io::Result<Vec<(T, DirEntry)>> {
        let mut entries = Vec::new();
        for entry in &mut self.0 {
            let entry = entry?;
            match entry.file_name().to_bytes() {
                b"." | b".." => {}
                name => entries.push((named(OsStr::from_bytes(name)), entry)),
            }
        }
        Ok(entries)
    }

    pub fn kind(&self, entry: &DirEntry) -> io::Result<FileType> {
        match entry.file_type() {
            // Some file systems leave the type out of a listing.
            FileType::Unknown => Ok(FileType::from_raw_mode(self.status(entry)?.st_mode)),
            kind => Ok(kind),
        }
    }

    pub fn stamp(&self, entry: &DirEntry) -> io::Result<Stamp> {
        let status = self.status(entry)?;
        Ok(Stamp {
            size: status.st_size as _,
            executable: status.st_mode & 0o100 != 0,
            inode: status.st_ino as _,
            modified: nanos(status.st_mtime as _, status.st_mtime_nsec as _),
            changed: nanos(status.st_ctime as _, status.st_ctime_nsec as _),
        })
    }

    fn status(&self, entry: &DirEntry) -> io::Result<Stat> {
        Ok(rustix::fs::statat(self.0.fd()?, entry.file_name(), AtFlags::SYMLINK_NOFOLLOW)?)
    }
}

/// A file's size, inode, mtime and ctime. A write changes it, but for one in the clock tick of the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub size: u64,
    pub executable: bool,
    inode: u64,
    /// Nanoseconds since 1970, wrapping.
    modified: u64,
    changed: u64,
}

impl Stamp {
    pub const BYTES: usize = 32;

    pub(crate) fn of(metadata: &Metadata) -> Self {
        Self {
            size: metadata.len(),
            executable: metadata.mode() & 0o100 != 0,
            inode: metadata.ino(),
            modified: nanos(metadata.mtime(), metadata.mtime_nsec()),
            changed: nanos(metadata.ctime(), metadata.ctime_nsec()),
        }
    }

    /// Whether any write after `instant` must give another stamp.
    pub fn settled_by(&self, instant: SystemTime) -> bool {
        // Some file systems keep whole seconds, or every other one.
        let changed = Duration::from_nanos(self.changed);
        let tick = Duration::from_millis(if changed.subsec_nanos() == 0 { 2000 } else { 20 });
        instant.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|instant| changed + tick < instant)
    }

    /// Whether git saw the file so, and before the clock tick in which it wrote its index.
    pub(crate) fn is_as_indexed(&self, indexed: &IndexEntry, written: SystemTime) -> bool {
        let time = |(seconds, part): (u32, u32)| nanos(seconds.into(), part.into());
        (self.size as u32, self.inode as u32) == (indexed.size, indexed.inode)
            && (self.modified, self.changed) == (time(indexed.modified), time(indexed.changed))
            && SystemTime::UNIX_EPOCH + Duration::from_nanos(self.changed) < written
    }

    pub fn to_bytes(self) -> [u8; Self::BYTES] {
        let words = [self.size, self.inode, self.modified, self.changed].map(u64::to_le_bytes);
        std::array::from_fn(|i| words[i / 8][i % 8])
    }
}

fn nanos(seconds: i64, nanos: i64) -> u64 {
    seconds.wrapping_mul(1_000_000_000).wrapping_add(nanos) as u64
}

/// The regular files that this process's standard output and error were sent to.
pub fn own_output_files() -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> =
        [file_behind(io::stdout()), file_behind(io::stderr())].into_iter().flatten().collect();
    files.dedup();
    files.retain(|file| file.is_file());
    files
}

/// Where an open folder is now, if the system tells.
pub fn path_of(dir: &Dir) -> Option<PathBuf> {
    file_behind(std::os::fd::AsFd::as_fd(dir))
}

#[cfg(not(target_vendor = "apple"))]
fn file_behind(stream: impl std::os::fd::AsRawFd) -> Option<PathBuf> {
    std::fs::read_link(format!("/proc/self/fd/{}", stream.as_raw_fd()))
        .ok()
        .filter(|path| path.is_absolute())
}

#[cfg(target_vendor = "apple")]
fn file_behind(stream: impl std::os::fd::AsFd) -> Option<PathBuf> {
    use std::os::unix::ffi::OsStringExt;
    Some(std::ffi::OsString::from_vec(rustix::fs::getpath(stream).ok()?.into_bytes()).into())
}
