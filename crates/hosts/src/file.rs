//! Reading the files that a host keeps, its settings and agent definitions, and saving them again.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use receipt_base::input::{self, InputError, Limit};

const LIMIT: Limit = Limit { what: "a host's settings", mib: 64 };

const UTF_8: &[u8] = b"\xef\xbb\xbf";
const UTF_16LE: &[u8] = b"\xff\xfe";
const UTF_16BE: &[u8] = b"\xfe\xff";

/// A text file, with what it takes to save it again as it was.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Text {
    pub content: String,
    /// Empty if it has none.
    pub bom: &'static [u8],
}

impl Text {
    /// `None` if there is no such file.
    pub fn read(path: &Path) -> io::Result<Option<Self>> {
        match fs::metadata(path) {
            Ok(metadata) if metadata.is_file() => {}
            Ok(_) => return Err(io::Error::other("not a regular file")),
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(error),
        }
        let bytes = input::read(path, LIMIT).map_err(|error| match error {
            InputError::Unreadable(_, error) => error,
            _ => io::Error::other(format!("over the limit of {} MiB", LIMIT.mib)),
        })?;
        let bom = [UTF_8, UTF_16LE, UTF_16BE].into_iter().find(|bom| bytes.starts_with(bom));
        let text = Self { content: input::text(&bytes).into_owned(), bom: bom.unwrap_or_default() };
        // Saving it would put U+FFFD in place of the user's bytes.
        if text.to_bytes() != bytes {
            let encoding = if text.is_utf_16() { "UTF-16" } else { "UTF-8" };
            return Err(io::Error::other(format!("not valid {encoding}")));
        }
        Ok(Some(text))
    }

    pub fn is_utf_16(&self) -> bool {
        matches!(self.bom, UTF_16LE | UTF_16BE)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let (mut bytes, units) = (self.bom.to_vec(), self.content.encode_utf16());
        match self.bom {
            UTF_16LE => bytes.extend(units.flat_map(u16::to_le_bytes)),
            UTF_16BE => bytes.extend(units.flat_map(u16::to_be_bytes)),
            _ => bytes.extend(self.content.bytes()),
        }
        bytes
    }
}
