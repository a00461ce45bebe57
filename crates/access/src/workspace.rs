//! Everything that a verb may touch, as one value that is passed in.

use std::path::{Path, PathBuf};

use receipt_base::{Failure, RootPath};
use receipt_record::Home;

use crate::{Root, worktree};

pub struct Workspace {
    pub root: Root,
    pub home: Home,
    /// Files that the caller is itself writing, such as the one that its output was sent to.
    own_files: Vec<RootPath>,
}

impl Workspace {
    /// With no `root` given, it is found upwards from `current`.
    pub fn open(root: Option<&Path>, current: &Path, home: Home) -> Result<Self, Failure> {
        let root = Root::open(
            &root.map_or_else(|| Root::nearest(current), Path::to_owned),
            current,
            &home,
        )?;
        Ok(Self { root, home, own_files: Vec::new() })
    }

    /// Marks `files` as the caller's own, and so no part of the work that is being checked.
    pub fn with_own_files(mut self, files: impl IntoIterator<Item = PathBuf>) -> Self {
        let inside = |file: PathBuf| self.root.locate(&std::path::absolute(file).ok()?).ok();
        self.own_files.extend(files.into_iter().filter_map(inside));
        self.own_files.sort();
        self.own_files.dedup();
        self
    }

    /// The root or, if that is a linked worktree, the checkout that it was made from. It names the project.
    pub fn main_checkout(&self) -> PathBuf {
        let root = self.root.path();
        let common = worktree::git_dirs(root).filter(|_| worktree::is_linked(root));
        match common {
            Some((_, common)) if common.ends_with(".git") => common.parent().unwrap_or(root).into(),
            _ => root.into(),
        }
    }

    pub fn own_files(&self) -> &[RootPath] {
        &self.own_files
    }

    /// Those that a walk of `folders` would meet.
    pub fn own_files_within(&self, folders: &[RootPath]) -> Vec<RootPath> {
        let is_met = |file: &&RootPath| {
            folders.iter().any(|folder| *file != folder && file.is_within(folder))
        };
        self.own_files.iter().filter(is_met).cloned().collect()
    }
}
