//! Where a home notes the standing terms that its user approved: `approved/`, a file for each project.

use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use receipt_base::{Digest, input};

use crate::{Home, StoreError, durable};

impl Home {
    /// With `None`, nothing is approved for `project` any more.
    pub fn approve(&self, project: &Path, note: Option<&[u8]>) -> Result<(), StoreError> {
        let file = self.approval_file(project);
        match note.map_or_else(|| fs::remove_file(&file), |note| durable::replace(&file, note)) {
            Err(error) if note.is_some() || error.kind() != ErrorKind::NotFound => {
                Err(StoreError::Unwritable(self.path().into(), error.kind().into()))
            }
            _ => Ok(()),
        }
    }

    pub fn approval(&self, project: &Path) -> Option<Vec<u8>> {
        input::read(&self.approval_file(project), input::ENVELOPE).ok()
    }

    fn approval_file(&self, project: &Path) -> PathBuf {
        let name = Digest::of(project.as_os_str().as_encoded_bytes());
        self.path().join(format!("approved/{name}"))
    }
}
