//! A host's JSON Lines record of a conversation, read a line at a time.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::PathBuf;

use receipt_base::json;
use serde_json::Value;

use super::{LIMIT_MIB, StopError};
use crate::file;

pub(crate) struct Transcript {
    path: PathBuf,
    reader: Option<BufReader<File>>,
    line: Vec<u8>,
    has_entries: bool,
}

impl Transcript {
    /// A path that names no file is an empty transcript: hosts can be told to keep none.
    pub fn open(path: impl Into<PathBuf>) -> Result<Self, StopError> {
        let path = path.into();
        match file::open(&path) {
            Ok(file) => Ok(Self {
                path,
                reader: file.map(BufReader::new),
                line: Vec::new(),
                has_entries: false,
            }),
            Err(source) => Err(StopError::Transcript { path, source }),
        }
    }

    /// The next line that is JSON. The host may be half-way through writing the last one.
    pub fn next_entry(&mut self) -> Result<Option<Value>, StopError> {
        let Some(reader) = &mut self.reader else { return Ok(None) };
        let failed = |source| StopError::Transcript { path: self.path.clone(), source };
        let limit = LIMIT_MIB << 20;
        let mut has_text = false;
        loop {
            self.line.clear();
            let read = reader.take(limit + 1).read_until(b'\n', &mut self.line).map_err(failed)?;
            if read == 0 && has_text && !self.has_entries {
                return Err(failed(io::Error::other("no line of it is JSON")));
            }
            if read == 0 {
                return Ok(None);
            }
            // Skipping the line could pass off a later prompt as the first.
            if read as u64 > limit {
                let fact = format!("a line is over the limit of {LIMIT_MIB} MiB");
                return Err(failed(io::Error::other(fact)));
            }
            if let Ok(entry) = json::parse(&receipt_base::input::text(&self.line)) {
                self.has_entries = true;
                return Ok(Some(entry));
            }
            has_text |= !self.line.trim_ascii().is_empty();
        }
    }

    /// Reads no further than the first entry that `pick` takes.
    pub fn find<T>(&mut self, pick: impl Fn(&Value) -> Option<T>) -> Result<Option<T>, StopError> {
        while let Some(entry) = self.next_entry()? {
            if let Some(found) = pick(&entry) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}

/// A message's content, which is a string or a list of blocks. `None` if no block is text.
pub(crate) fn text_of(content: &Value) -> Option<String> {
    if let Some(text) = content.as_str() {
        return Some(text.to_owned());
    }
    let texts: Vec<_> =
        content.as_array()?.iter().filter_map(|block| block["text"].as_str()).collect();
    (!texts.is_empty()).then(|| texts.join("\n"))
}
