//! The files that a worker hands back: a reply, a handback, a bundle. Any one may be standard input.

use std::{
    io,
    path::{Path, PathBuf},
};

use receipt_base::{Failure, input};
use receipt_record::{Bundle, Handback};
use receipt_transcript::handback;

use crate::{context, output::Usage};

/// The second reader would find nothing, and a reply that was never read must not pass.
pub fn refuse_stdin_twice<'a>(files: impl Iterator<Item = &'a PathBuf>) -> Result<(), Usage> {
    match files.filter(|file| context::is_stdin(file)).count() {
        0 | 1 => Ok(()),
        _ => Err(Usage("standard input can stand for only one file".into())),
    }
}

pub fn read_reply(file: Option<&Path>) -> Result<Option<String>, Failure> {
    file.map(|file| context::read_text(file, input::REPLY)).transpose()
}

pub fn read_handback(file: &Path, model: Option<&str>) -> Result<(String, Handback), Failure> {
    let read = if context::is_stdin(file) {
        handback::read(io::stdin(), model)
    } else {
        handback::read(input::open(file)?, model)
    };
    read.map_err(|error| Failure::from(error).about(file.display()))
}

pub fn read_bundle(file: &Path) -> Result<Bundle, Failure> {
    let text = context::read_text(file, input::BUNDLE)?;
    Bundle::parse(&text).map_err(|refusal| Failure::from(refusal).about(file.display()))
}
