//! From a path as someone typed it to the path that is recorded.

use std::{
    ffi::{OsStr, OsString},
    path::{Component, Path, PathBuf},
};

use receipt_base::RootPath;
use unicode_normalization::UnicodeNormalization;

use crate::{DoorError, Fault, Root, resolve};

impl Root {
    /// The recorded form of `typed`, whether or not anything is there. A symlink inside the root keeps
    /// its own name, so that pointing it elsewhere later is a change.
    pub fn locate(&self, typed: &Path) -> Result<RootPath, DoorError> {
        let from_current = self.current.join(typed);
        // With `--root` given from another folder, a path that means nothing there is the root's.
        let elsewhere =
            !self.current.starts_with(&self.path) && from_current.symlink_metadata().is_err();
        let found = self
            .relative(&from_current)
            .or_else(|| elsewhere.then(|| self.relative(&self.path.join(typed)))?);
        found.ok_or_else(|| {
            Fault::Outside.at(&RootPath::recorded(RootPath::encode(typed.as_os_str())))
        })
    }

    /// As [`Root::locate`], for a path that is written from the root, as in a contract or a reply.
    pub fn locate_from_root(&self, typed: &Path) -> Option<RootPath> {
        self.relative(&self.path.join(typed))
    }

    pub fn locate_all(&self, typed: &[PathBuf]) -> Result<Vec<RootPath>, DoorError> {
        typed.iter().map(|path| self.locate(path)).collect()
    }

    /// The folder that relative paths are typed from.
    pub fn typed_from(&self) -> &Path {
        &self.current
    }

    /// The current folder, or the root when the current folder is outside it.
    pub fn current(&self) -> RootPath {
        self.current
            .strip_prefix(&self.path)
            .map_or_else(|_| RootPath::root(), RootPath::from_relative)
    }

    fn relative(&self, absolute: &Path) -> Option<RootPath> {
        // `..` after a symlink goes up from the link's target, so text alone cannot take it out.
        let last_up = absolute
            .ancestors()
            .find(|path| path.components().next_back() == Some(Component::ParentDir));
        let absolute = match last_up {
            Some(up) => resolve(up).join(absolute.strip_prefix(up).ok()?),
            None => absolute.into(),
        };
        let relative = match absolute.strip_prefix(&self.path) {
            Ok(relative) => relative.into(),
            Err(_) => self.through_alias(&absolute)?,
        };
        Some(self.respell(&relative))
    }

    /// `absolute` below the root, where it gets there by way of a symlink.
    fn through_alias(&self, absolute: &Path) -> Option<PathBuf> {
        let mut ancestors: Vec<&Path> = absolute.ancestors().collect();
        ancestors.reverse();
        let mut existing =
            ancestors.into_iter().map_while(|alias| Some((alias, alias.canonicalize().ok()?)));
        existing.find_map(|(alias, real)| {
            Some(real.strip_prefix(&self.path).ok()?.join(absolute.strip_prefix(alias).ok()?))
        })
    }

    /// Each name as the disk spells it, where it was typed in another Unicode normal form.
    fn respell(&self, relative: &Path) -> RootPath {
        let names = relative
            .components()
            .filter(|part| *part != Component::CurDir)
            .map(Component::as_os_str);
        names.fold(RootPath::root(), |folder, name| match self.spelling_in(&folder, name) {
            Some(spelling) => folder.join(&spelling),
            None => folder.join(name),
        })
    }

    fn spelling_in(&self, folder: &RootPath, name: &OsStr) -> Option<OsString> {
        let typed = name.to_str().filter(|name| !name.is_ascii())?;
        if self.absolute(&folder.join(name)).symlink_metadata().is_ok() {
            return None;
        }
        let names = self
            .enter(folder, |dir, path| dir.read_dir(path))
            .ok()?
            .flatten()
            .map(|entry| entry.file_name());
        names.filter(|name| name.to_str().is_some_and(|name| name.nfc().eq(typed.nfc()))).min()
    }
}
