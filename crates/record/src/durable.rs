//! Writes a file whole or not at all, and returns once it would survive a power cut.

use std::{
    fs::{File, Permissions},
    io::{self, ErrorKind, Write},
    os::unix::fs::PermissionsExt,
    path::Path,
};

use tempfile::NamedTempFile;

use crate::private;

pub(crate) const UNWRITABLE_HINT: &str = "in a sandbox, use the tools of the MCP server (`receipt mcp`); otherwise free some space, or pass --home DIR";

/// How a file that is still being written is named.
pub const UNFINISHED: &str = ".tmp";

/// Writes `path` for its owner alone, replacing what is there.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    make_folder(folder_of(path))?;
    replace_with_mode(path, bytes, private::FILE)
}

pub fn replace_with_mode(path: &Path, bytes: &[u8], mode: u32) -> io::Result<()> {
    stage(path, bytes, mode)?.persist(path)?;
    sync_folder_of(path)
}

/// Writes `path`, or fails with `AlreadyExists`. Of many racing writers exactly one succeeds.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    make_folder(folder_of(path))?;
    stage(path, bytes, private::FILE)?.persist_noclobber(path)?;
    sync_folder_of(path)
}

/// Makes an empty file, whose name is all that it says.
pub fn mark(path: &Path) -> io::Result<()> {
    make_folder(folder_of(path))?;
    private::options().write(true).truncate(true).open(path)?;
    sync_folder_of(path)
}

fn stage(path: &Path, bytes: &[u8], mode: u32) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(UNFINISHED).permissions(Permissions::from_mode(mode));
    let mut file = builder.tempfile_in(folder_of(path))?;
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

pub fn make_folder(folder: &Path) -> io::Result<()> {
    if folder.is_dir() {
        return Ok(());
    }
    if folder.parent().is_some() {
        make_folder(folder_of(folder))?;
    }
    // To a caller, `AlreadyExists` would say that its file is there.
    private::make_folder(folder).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => ErrorKind::NotADirectory.into(),
        _ => error,
    })?;
    sync_folder_of(folder)
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn sync_folder_of(path: &Path) -> io::Result<()> {
    match File::open(folder_of(path))?.sync_all() {
        // Some network and shared mounts have no way to sync a folder, and so nothing more to give.
        Err(error) if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => {
            Ok(())
        }
        synced => synced,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(target_os = "linux")]
    fn a_folder_that_has_no_way_to_sync_is_no_failure() {
        let refused = File::open("/proc").unwrap().sync_all().unwrap_err();
        assert_eq!(refused.kind(), ErrorKind::InvalidInput);
        sync_folder_of(Path::new("/proc/record")).unwrap();
    }
}
