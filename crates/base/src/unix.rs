//! What this crate needs of Unix: names that are bytes, and opening without waiting.

use std::{ffi::OsString, fs::File, io, os::unix::ffi::OsStringExt, path::Path};

use rustix::fs::{Mode, OFlags};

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
