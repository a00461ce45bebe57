//! The one door to the files under a root. It keeps every read inside the root and out of the home.

use std::{
    io::{self, ErrorKind},
    path::{Component, Path, PathBuf},
    sync::{Arc, atomic::AtomicU64},
};

use cap_std::{ambient_authority, fs::Dir};
use receipt_base::{Code, Explain, RootPath};
use receipt_record::Home;

use crate::unix;

pub struct Root {
    pub(crate) path: PathBuf,
    pub(crate) dir: Dir,
    /// Where relative paths are typed from.
    pub(crate) current: PathBuf,
    /// The home, if it lies under the root.
    pub(crate) home: Option<RootPath>,
    pub(crate) bytes_read: Arc<AtomicU64>,
}

/// Why the door stayed shut.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("leads out of the root")]
    Outside,
    #[error("is in receipt's home")]
    InHome,
    #[error("does not exist")]
    Missing,
    #[error("is a dangling symlink")]
    Dangling,
    #[error("is a directory, not a file")]
    Folder,
    #[error("is a FIFO, socket or device, not a regular file")]
    Special,
    #[error("kept changing while it was read")]
    Changing,
    #[error("cannot be read: {0}")]
    Unreadable(io::Error),
}

impl From<io::Error> for Fault {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => Self::Missing,
            _ => Self::Unreadable(error),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{path} {fault}")]
pub struct DoorError {
    pub path: RootPath,
    pub fault: Fault,
}

impl Fault {
    pub(crate) fn at(self, path: &RootPath) -> DoorError {
        DoorError { path: path.clone(), fault: self }
    }
}

impl Explain for DoorError {
    fn code(&self) -> Code {
        match self.fault {
            Fault::Outside | Fault::InHome => Code::OutsideRoot,
            Fault::Missing | Fault::Dangling => Code::Missing,
            Fault::Folder | Fault::Special => Code::NotAFile,
            Fault::Changing => Code::FileChanging,
            Fault::Unreadable(_) => Code::Unreadable,
        }
    }

    fn hint(&self) -> String {
        match self.fault {
            Fault::Outside => "name a file inside the root, or pass a --root DIR that holds it",
            Fault::InHome => "keys and records are never measured; use a --home outside your files",
            Fault::Missing | Fault::Dangling => {
                "check the path; a relative one starts at the current folder"
            }
            Fault::Folder | Fault::Special => "name a regular file",
            Fault::Changing => "wait until it is written, or leave it out",
            Fault::Unreadable(ref error) if error.kind() == ErrorKind::FileTooLarge => {
                match self.path.file_name() {
                    // Its rules are read even when a glob leaves the file itself out.
                    ".gitignore" => "shorten it: one pattern can stand for many names",
                    _ => "split it into smaller parts, or leave it out with --glob '!NAME'",
                }
            }
            Fault::Unreadable(_) => "check its permissions, or leave it out",
        }
        .into()
    }
}

#[derive(Debug, thiserror::Error)]
#[error("cannot use {} as the root: {}", .0.display(), .1)]
pub struct BadRoot(PathBuf, io::Error);

impl Explain for BadRoot {
    fn code(&self) -> Code {
        Code::BadRoot
    }

    fn hint(&self) -> String {
        "pass the project's folder as --root DIR, and keep --home apart from it".into()
    }
}

impl Root {
    /// The nearest folder from `current` upwards that holds `.git`, or else `current`.
    pub fn nearest(current: &Path) -> PathBuf {
        let current = resolve(current);
        current.ancestors().find(|folder| holds_git(folder)).unwrap_or(&current).into()
    }

    pub fn open(folder: &Path, current: &Path, home: &Home) -> Result<Self, BadRoot> {
        let bad = |error| BadRoot(folder.into(), error);
        let path = current.join(folder).canonicalize().map_err(bad)?;
        let dir = Dir::open_ambient_dir(&path, ambient_authority()).map_err(bad)?;
        let home_path = resolve(home.path());
        if path == home_path || path.starts_with(home_path.join("secret")) {
            return Err(bad(io::Error::other("it is receipt's home")));
        }
        let home = home_path.strip_prefix(&path).ok().map(RootPath::from_relative);
        Ok(Self { path, dir, current: resolve(current), home, bytes_read: Arc::default() })
    }

    /// The root's real path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the folder that was opened is the one at the real path `expected`. Whoever may write
    /// beside a folder can swap it for a symlink between a look at its path and its opening.
    pub fn is_at(&self, expected: &Path) -> bool {
        self.path == expected && unix::path_of(&self.dir).is_none_or(|opened| opened == expected)
    }

    pub fn absolute(&self, path: &RootPath) -> PathBuf {
        if path.is_root() { self.path.clone() } else { self.path.join(path.to_path()) }
    }

    /// A running total, for showing progress.
    pub fn bytes_read(&self) -> Arc<AtomicU64> {
        Arc::clone(&self.bytes_read)
    }

    pub fn is_file(&self, path: &RootPath) -> bool {
        self.enter(path, |dir, path| dir.metadata(path)).is_ok_and(|metadata| metadata.is_file())
    }

    pub fn is_folder(&self, path: &RootPath) -> bool {
        self.enter(path, |dir, path| dir.metadata(path)).is_ok_and(|metadata| metadata.is_dir())
    }

    pub fn is_symlink(&self, path: &RootPath) -> bool {
        self.enter(path, |dir, path| dir.symlink_metadata(path))
            .is_ok_and(|metadata| metadata.is_symlink())
    }

    /// Says why `path` cannot be read as a file, if it cannot.
    pub fn check_file(&self, path: &RootPath) -> Result<(), DoorError> {
        self.open_file(path).map(drop).map_err(|fault| fault.at(path))
    }

    /// What tells this version of a regular file from any other.
    pub fn stamp(&self, path: &RootPath) -> Option<unix::Stamp> {
        self.open_file(path).ok().map(|(_, stamp)| stamp)
    }

    pub(crate) fn open_file(
        &self,
        path: &RootPath,
    ) -> Result<(cap_std::fs::File, unix::Stamp), Fault> {
        let file = self.enter(path, unix::open_without_waiting)?;
        let metadata = file.metadata()?;
        match metadata.file_type() {
            kind if kind.is_file() => Ok((file, unix::Stamp::of(&metadata))),
            kind if kind.is_dir() => Err(Fault::Folder),
            _ => Err(Fault::Special),
        }
    }

    /// Does `action` on `path`. The kernel, not a check made beforehand, keeps it under the root.
    pub(crate) fn enter<T>(
        &self,
        path: &RootPath,
        action: impl Fn(&Dir, &Path) -> io::Result<T>,
    ) -> Result<T, Fault> {
        let relative = path.to_path();
        if !relative
            .components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        {
            return Err(Fault::Outside);
        }
        if self.home.is_none()
            && let Ok(done) = action(&self.dir, &relative)
        {
            return Ok(done);
        }
        // `cap-std` refuses an absolute symlink even when it points inside, and knows nothing of the home.
        let real = match self.absolute(path).canonicalize().map_err(Fault::from) {
            Err(Fault::Missing) if self.absolute(path).is_symlink() => return Err(Fault::Dangling),
            real => real?,
        };
        let real =
            RootPath::from_relative(real.strip_prefix(&self.path).map_err(|_| Fault::Outside)?);
        if self.home.as_ref().is_some_and(|home| real.is_within(home)) {
            return Err(Fault::InHome);
        }
        Ok(action(&self.dir, &relative).or_else(|_| action(&self.dir, &real.to_path()))?)
    }
}

/// `path` with symlinks resolved as far as it exists.
pub fn resolve(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let real = |folder: &Path| Some((folder.canonicalize().ok()?, path.strip_prefix(folder).ok()?));
    let Some((mut real, rest)) = path.ancestors().find_map(real) else { return path };
    for part in rest.components() {
        match part {
            Component::ParentDir => drop(real.pop()),
            part => real.push(part),
        }
    }
    real
}

/// Codex's sandbox leaves an empty `.git` in `/tmp`, which must not become the root of all below it.
fn holds_git(folder: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    const STICKY: u32 = 0o1000;

    let git = folder.join(".git");
    let is_left_over = || {
        folder.metadata().is_ok_and(|found| found.mode() & STICKY != 0)
            && git.read_dir().is_ok_and(|mut names| names.next().is_none())
    };
    git.symlink_metadata().is_ok() && !is_left_over()
}
