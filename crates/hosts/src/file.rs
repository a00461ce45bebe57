//! Opening the files that a host keeps: transcripts, settings and agent definitions.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;

/// `None` if there is no such file. Looks before it opens, as opening a FIFO waits for a writer.
pub(crate) fn open(path: &Path) -> io::Result<Option<File>> {
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => File::open(path).map(Some),
        Ok(_) => Err(io::Error::other("not a regular file")),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}
