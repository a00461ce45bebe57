//! What this crate needs of Unix: modes, and names that are bytes.

use std::{
    ffi::OsString,
    fs::{DirBuilder, File, Permissions},
    io,
    os::unix::{
        ffi::OsStringExt,
        fs::{DirBuilderExt, PermissionsExt},
    },
    path::Path,
};

use rustix::fs::{Mode, OFlags};

use crate::durable::Access;

pub fn name_from_bytes(bytes: Vec<u8>) -> OsString {
    OsString::from_vec(bytes)
}

/// Opens for reading. A FIFO that has no writer reads as empty, where `File::open` would wait for ever.
pub fn open_at_once(path: &Path) -> io::Result<File> {
    let file =
        rustix::fs::open(path, OFlags::RDONLY | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty())?;
    rustix::fs::fcntl_setfl(&file, OFlags::empty())?;
    Ok(file.into())
}

pub fn file_permissions(access: Access) -> Permissions {
    Permissions::from_mode(if access == Access::Secret { 0o600 } else { 0o666 })
}

pub fn create_folder(path: &Path, access: Access) -> io::Result<()> {
    DirBuilder::new().mode(if access == Access::Secret { 0o700 } else { 0o777 }).create(path)
}
