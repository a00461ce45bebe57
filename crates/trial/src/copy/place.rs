//! The folder that holds one copy. It is locked while in use, so the next trial can clear one that a
//! kill left behind, and never one of a trial that is running.

use std::{
    env,
    fs::{self, File, Permissions},
    io,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
};

use receipt_access::{Workspace, resolve};
use receipt_record::private;

const PREFIX: &str = "receipt-copy-";

pub(super) struct Place {
    path: PathBuf,
    _lock: File,
}

impl Place {
    /// In the home, where no other check can write it. Failing that, among temporary files.
    pub fn new(workspace: &Workspace) -> io::Result<Self> {
        let in_home = in_home(workspace).and_then(|folder| Self::within(&folder).ok());
        in_home.map_or_else(|| Self::within(&resolve(&env::temp_dir())), Ok).inspect(|place| {
            place.path.parent().into_iter().for_each(clear);
        })
    }

    fn within(folder: &Path) -> io::Result<Self> {
        private::make_folder(folder)?;
        loop {
            let mut builder = tempfile::Builder::new();
            builder.prefix(PREFIX).permissions(Permissions::from_mode(0o700));
            let path = builder.tempdir_in(folder)?.keep();
            // Another trial may clear it before it is locked.
            match File::open(&path).and_then(|lock| lock.lock().map(|()| lock)) {
                Ok(lock) if path.exists() => return Ok(Self { path, _lock: lock }),
                Err(error) if path.exists() => return fs::remove_dir(path).and(Err(error)),
                _ => {}
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

pub(crate) fn clear_abandoned(workspace: &Workspace) {
    clear(&in_home(workspace).unwrap_or_else(env::temp_dir));
}

/// Under the root, a copy would be taken for a part of the project by tools that look upwards.
fn in_home(workspace: &Workspace) -> Option<PathBuf> {
    let home = resolve(workspace.home.path());
    (!home.starts_with(workspace.root.path())).then(|| home.join("copies"))
}

fn clear(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_copy = entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_dir());
        if let Some(Ok(lock)) = is_copy.then(|| File::open(entry.path()))
            && lock.try_lock().is_ok()
        {
            remove(&entry.path());
        }
    }
}

/// A test may leave folders that their owner cannot write.
fn remove(folder: &Path) {
    if fs::remove_dir_all(folder).is_ok() {
        return;
    }
    let mut folders = vec![folder.to_owned()];
    while let Some(folder) = folders.pop() {
        let _ = fs::set_permissions(&folder, Permissions::from_mode(0o700));
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        folders.extend(
            entries.filter(|it| it.file_type().is_ok_and(|it| it.is_dir())).map(|it| it.path()),
        );
    }
    let _ = fs::remove_dir_all(folder);
}
