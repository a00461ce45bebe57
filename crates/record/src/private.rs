//! Files and folders that only their owner can read, as all in the home are.

use std::{
    fs::{self, DirBuilder, OpenOptions, Permissions},
    io::{self, Write},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt, PermissionsExt},
    path::Path,
};

pub(crate) const FILE: u32 = 0o600;
const FOLDER: u32 = 0o700;
const OTHERS: u32 = 0o077;
const STICKY: u32 = 0o1000;

/// Makes `folder`, and those above it that are missing.
pub fn make_folder(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(FOLDER).create(folder)
}

/// Options that create the file if it is missing.
pub fn options() -> OpenOptions {
    let mut options = OpenOptions::new();
    options.create(true).mode(FILE);
    options
}

/// Writes `path` whole, but does not wait for the disk. For what can be worked out again.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    make_folder(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    Ok(file.persist(path).map(drop)?)
}

/// Takes others' rights from `path` and all below it. A folder comes last, so one that is closed is done.
pub(crate) fn close_all(path: &Path) {
    let Ok(found) = path.symlink_metadata() else { return };
    if !found.is_symlink() && found.permissions().mode() & OTHERS != 0 {
        fs::read_dir(path).into_iter().flatten().flatten().for_each(|one| close_all(&one.path()));
        close(path);
    }
}

/// Takes others' rights from `path`, unless it is a folder for everyone, as `/tmp` is. That fails
/// where it is another user's or read-only, and then there is no more to be done.
pub(crate) fn close(path: &Path) {
    let mode = path.metadata().map_or(0, |found| found.permissions().mode());
    if mode & OTHERS != 0 && mode & STICKY == 0 {
        let _ = fs::set_permissions(path, Permissions::from_mode(mode & !OTHERS));
    }
}
