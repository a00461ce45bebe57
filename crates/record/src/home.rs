//! The folder that holds a user's keys and records.

use std::path::{Path, PathBuf};

use crate::{Key, KeyError, Store, private};

/// All that a home may hold. Whatever else is in its folder is not ours to change.
const ENTRIES: &str = "secret signer trusted revoked records contracts accepted manifests pruned projects \
    approved once sessions trials";

#[derive(Clone)]
pub struct Home {
    path: PathBuf,
    /// The key given with `--key`. It alone signs and is trusted.
    named: Option<(PathBuf, Key)>,
}

impl Home {
    /// Creates nothing: a verb that only reads must work in a read-only home.
    pub fn new(path: PathBuf) -> Self {
        Self { path, named: None }
    }

    /// Closes the home to other users, if it is open to them. Some other folder, named by mistake, is left.
    pub fn make_private(&self) {
        let is_empty = || self.path.read_dir().is_ok_and(|mut names| names.next().is_none());
        if self.store().exists() || is_empty() {
            ENTRIES.split(' ').for_each(|name| private::close_all(&self.path.join(name)));
            private::close(&self.path);
        }
    }

    pub fn with_key(self, file: &Path) -> Result<Self, KeyError> {
        Ok(Self { named: Some((file.into(), Key::read(file)?)), ..self })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn named_key(&self) -> Option<&Key> {
        self.named.as_ref().map(|(_, key)| key)
    }

    pub fn named_key_file(&self) -> Option<&Path> {
        self.named.as_ref().map(|(file, _)| file.as_path())
    }

    pub fn store(&self) -> Store<'_> {
        Store::new(&self.path)
    }
}
