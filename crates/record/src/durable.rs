//! Writes a file whole or not at all, and returns once it would survive a power cut.

use std::{
    fs::File,
    io::{self, ErrorKind, Write},
    path::Path,
};

use receipt_base::{Code, Explain, Failure};
use tempfile::NamedTempFile;

use crate::unix;

/// How a file that is still being written is named.
pub const UNFINISHED: &str = ".tmp";

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Ordinary,
    Secret,
}

/// Writes `path`, replacing what is there.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    stage(path, bytes, Access::Ordinary)?.persist(path)?;
    sync_folder_of(path)
}

/// Writes `path`, or fails with `AlreadyExists`. Of many racing writers exactly one succeeds.
pub fn create(path: &Path, bytes: &[u8], access: Access) -> io::Result<()> {
    stage(path, bytes, access)?.persist_noclobber(path)?;
    sync_folder_of(path)
}

/// Makes an empty file, whose name is all that it says.
pub fn mark(path: &Path) -> io::Result<()> {
    make_folder(folder_of(path), Access::Ordinary)?;
    File::create(path)?;
    sync_folder_of(path)
}

fn stage(path: &Path, bytes: &[u8], access: Access) -> io::Result<NamedTempFile> {
    let folder = folder_of(path);
    make_folder(folder, access)?;
    let mut builder = tempfile::Builder::new();
    let mut file = builder
        .prefix(UNFINISHED)
        .permissions(unix::file_permissions(access))
        .tempfile_in(folder)?;
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

pub fn make_folder(folder: &Path, access: Access) -> io::Result<()> {
    if folder.is_dir() {
        return Ok(());
    }
    if folder.parent().is_some() {
        make_folder(folder_of(folder), Access::Ordinary)?;
    }
    match unix::create_folder(folder, access) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
        _ => sync_folder_of(folder),
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn sync_folder_of(path: &Path) -> io::Result<()> {
    File::open(folder_of(path))?.sync_all()
}

#[derive(Debug, thiserror::Error)]
enum OutputError {
    #[error("cannot write {0}: {1}")]
    Unwritable(String, io::Error),
    #[error("{0} holds a key, and no key is overwritten")]
    HoldsKey(String),
    #[error("- is no file name here, since the result goes to standard output")]
    Dash,
}

impl Explain for OutputError {
    fn code(&self) -> Code {
        Code::CannotWrite
    }

    fn hint(&self) -> String {
        "name another file, in a folder that you can write".into()
    }
}

/// Writes a file that the user named for output.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let shown = || path.display().to_string();
    let written = match path.canonicalize() {
        _ if path == Path::new("-") => return Err(OutputError::Dash.into()),
        Ok(real) if real.is_file() && crate::Key::read(&real).is_ok() => {
            return Err(OutputError::HoldsKey(shown()).into());
        }
        Ok(real) if real.is_file() => replace(&real, bytes),
        // A device or a pipe, such as /dev/stdout, must not be replaced.
        _ if path.exists() => std::fs::write(path, bytes),
        _ => replace(path, bytes),
    };
    written.map_err(|error| OutputError::Unwritable(shown(), error).into())
}
