//! Copies one file so that it keeps its time.

use std::{
    fs::{self, File},
    io,
    path::Path,
};

pub(super) fn copy_with_time(from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to)?;
    File::open(to)?.set_modified(from.metadata()?.modified()?)
}
