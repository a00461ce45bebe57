//! A file that the user named for output. It replaces only a file of its own kind.

use std::{
    fs::{self, Metadata},
    io::{self, ErrorKind, Read},
    os::unix::fs::FileTypeExt,
    path::{Path, PathBuf},
};

use receipt_base::{Code, Explain, Id, Kind, input};

use crate::{Bundle, durable};

/// A page is known by how it starts, well within this many bytes.
const PAGE_HEAD: u64 = 1024;

#[derive(Clone, Copy, Debug)]
pub enum OutputKind {
    Receipt,
    Bundle,
    /// A page of ours with this title.
    Page(&'static str),
}

#[derive(Debug, thiserror::Error)]
pub enum OutputError {
    #[error("cannot write {}: {}", .0.display(), .1)]
    Unwritable(PathBuf, io::Error),
    #[error("{} exists, and is not {} that may be replaced, so it was left as it is", .0.display(), .1.name())]
    OtherKind(PathBuf, OutputKind),
    #[error("{} is to be measured, so its receipt cannot take its place", .0.display())]
    Measured(PathBuf),
    #[error("- is no file name here, since the result goes to standard output")]
    Dash,
}

impl Explain for OutputError {
    fn code(&self) -> Code {
        Code::CannotWrite
    }

    fn hint(&self) -> String {
        match self {
            Self::OtherKind(..) => "name another file, or remove that one first",
            Self::Unwritable(..) | Self::Measured(_) | Self::Dash => {
                "name another file, in a folder that you can write"
            }
        }
        .into()
    }
}

impl OutputKind {
    /// Refuses what [`OutputKind::write`] would, so that no long work is done in vain.
    pub fn check(self, path: &Path) -> Result<(), OutputError> {
        if path == Path::new("-") {
            return Err(OutputError::Dash);
        }
        match path.metadata() {
            // `mktemp` leaves an empty file.
            Ok(found) if is_stream(&found) || found.is_file() && found.len() == 0 => Ok(()),
            Ok(found) if found.is_file() && self.is_in(path) && !is_stored(path) => Ok(()),
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(OutputError::Unwritable(path.into(), error))
            }
            Err(_) if !path.is_symlink() => Ok(()),
            _ => Err(OutputError::OtherKind(path.into(), self)),
        }
    }

    pub fn write(self, path: &Path, bytes: &[u8]) -> Result<(), OutputError> {
        self.check(path)?;
        let written = if path.metadata().is_ok_and(|found| is_stream(&found)) {
            fs::write(path, bytes)
        } else {
            let real = path.canonicalize().unwrap_or_else(|_| path.into());
            fs::create_dir_all(durable::folder_of(&real))
                .and_then(|()| durable::replace_with_mode(&real, bytes, 0o666))
        };
        written.map_err(|error| OutputError::Unwritable(path.into(), error))
    }

    fn is_in(self, file: &Path) -> bool {
        let records = |limit| {
            let bundle = Bundle::parse(&input::text(&input::read(file, limit).ok()?)).ok()?;
            Some(Vec::from_iter(bundle.envelopes().map(|(_, envelope)| envelope.kind())))
        };
        match self {
            Self::Receipt => records(input::ENVELOPE) == Some(vec![Some(Kind::Receipt)]),
            Self::Bundle => records(input::BUNDLE)
                .is_some_and(|kinds| !kinds.is_empty() && kinds.iter().all(Option::is_some)),
            Self::Page(title) => {
                let mut head = Vec::new();
                let _ = input::open(file).map(|page| page.take(PAGE_HEAD).read_to_end(&mut head));
                let head = input::text(&head);
                head.starts_with("<!doctype html>")
                    && head.contains("content=\"default-src 'none';")
                    && head.contains(&format!("<title>{title}</title>"))
            }
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Receipt => "a receipt",
            Self::Bundle => "a bundle",
            Self::Page(_) => "a page of this command's",
        }
    }
}

/// Such as `/dev/stdout`, which is written to and not replaced.
fn is_stream(found: &Metadata) -> bool {
    found.file_type().is_char_device() || found.file_type().is_fifo()
}

/// Whether this is the store's own copy of a record, which its id must go on naming.
fn is_stored(file: &Path) -> bool {
    let real = file.canonicalize().unwrap_or_default();
    real.parent().is_some_and(|folder| folder.ends_with("records"))
        && real.file_stem().and_then(|stem| stem.to_str()?.parse::<Id>().ok()).is_some()
}
