//! The change under trial: each path that differs from the base, and how to get its old contents.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    fs::File,
    io::{self, Read, Write},
    path::PathBuf,
};

use receipt_access::{
    Content, Manifest, Root,
    git::{ObjectId, Objects, Repository},
};
use receipt_base::{RootPath, input};

/// A larger file is never read as text: it goes back whole, or not at all.
const TEXT_MIB: u64 = 8;

/// The new side is in the root.
#[derive(Clone, Debug)]
pub struct Changed {
    pub path: RootPath,
    pub old: Old,
}

#[derive(Clone, Debug)]
pub enum Old {
    Absent,
    File {
        bytes: Source,
        executable: bool,
    },
    Link(String),
    /// It was there, and nobody kept it: why.
    Lost(String),
}

#[derive(Clone, Debug)]
pub enum Source {
    Bytes(Vec<u8>),
    /// A plain file that holds them.
    Kept(PathBuf),
    /// A blob of the root's repository.
    Git(ObjectId),
}

pub(crate) struct Change<'a> {
    pub root: &'a Root,
    pub now: &'a Manifest,
    old: BTreeMap<&'a RootPath, &'a Old>,
    objects: RefCell<Option<Objects>>,
}

impl<'a> Change<'a> {
    pub fn new(root: &'a Root, now: &'a Manifest, changes: &'a [Changed]) -> Self {
        let old = changes.iter().map(|changed| (&changed.path, &changed.old)).collect();
        Self { root, now, old, objects: RefCell::default() }
    }

    pub fn paths(&self) -> impl Iterator<Item = &'a RootPath> {
        self.old.keys().copied()
    }

    /// `None` if the path has not changed.
    pub fn old(&self, path: &RootPath) -> Option<&'a Old> {
        self.old.get(path).copied()
    }

    pub fn is_new(&self, path: &RootPath) -> bool {
        matches!(self.old(path), Some(Old::Absent))
    }

    pub fn is_gone(&self, path: &RootPath) -> bool {
        self.now.get(path).is_none()
    }

    /// The paths that the base had.
    pub fn old_paths(&self) -> impl Iterator<Item = &'a RootPath> {
        let still = self.now.entries().iter().map(|(path, _)| path);
        still
            .chain(self.paths().filter(|path| self.is_gone(path)))
            .filter(|path| !self.is_new(path))
    }

    pub fn new_text(&self, path: &RootPath) -> Option<String> {
        matches!(self.now.get(path)?, Content::File(_)).then_some(())?;
        Some(input::text(&self.root.read_whole(path, TEXT_MIB).ok()?.made).into_owned())
    }

    /// The file's text at the base, whether or not it has changed.
    pub fn old_text(&self, path: &RootPath) -> Option<String> {
        let Some(old) = self.old(path) else { return self.new_text(path) };
        let Old::File { bytes: source, .. } = old else { return None };
        let mut bytes = Vec::new();
        self.read(source, |old| old.take((TEXT_MIB << 20) + 1).read_to_end(&mut bytes)).ok()?;
        (bytes.len() as u64 <= TEXT_MIB << 20).then(|| input::text(&bytes).into_owned())
    }

    pub fn write(&self, source: &Source, to: &mut dyn Write) -> io::Result<u64> {
        self.read(source, |old| io::copy(old, to))
    }

    pub fn read<T>(
        &self,
        source: &Source,
        take: impl FnOnce(&mut dyn Read) -> io::Result<T>,
    ) -> io::Result<T> {
        match source {
            Source::Bytes(bytes) => take(&mut &bytes[..]),
            Source::Kept(file) => take(&mut File::open(file)?),
            Source::Git(id) => {
                let mut objects = self.objects.borrow_mut();
                let objects = match &mut *objects {
                    Some(objects) => objects,
                    none => {
                        let started =
                            Repository::open(self.root.path()).and_then(|it| it.objects());
                        none.insert(started.map_err(io::Error::other)?)
                    }
                };
                let taken = objects.stream(id, |_, mut blob| take(&mut blob));
                taken
                    .map_err(io::Error::other)?
                    .ok_or_else(|| io::Error::other("git does not have it"))
            }
        }
    }
}

/// `.` for a file in the root.
pub(crate) fn folder_of(path: &RootPath) -> RootPath {
    RootPath::recorded(path.as_str().rsplit_once('/').map_or(".", |(folder, _)| folder))
}

pub(crate) fn extension(path: &RootPath) -> &str {
    path.file_name().rsplit_once('.').map_or("", |(_, extension)| extension)
}
