//! Reading the files that a host keeps: transcripts, settings and agent definitions.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

const TEXT_LIMIT_MIB: u64 = 64;

/// `None` if there is no such file. Looks before it opens, as opening a FIFO waits for a writer.
pub(crate) fn open(path: &Path) -> io::Result<Option<File>> {
    match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => File::open(path).map(Some),
        Ok(_) => Err(io::Error::other("not a regular file")),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

/// A text file, with what it takes to save it again as it was.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Text {
    pub content: String,
    pub bom: Option<&'static Encoding>,
}

impl Text {
    pub fn read(path: &Path) -> io::Result<Option<Self>> {
        let Some(file) = open(path)? else { return Ok(None) };
        let limit = TEXT_LIMIT_MIB << 20;
        let mut bytes = Vec::new();
        if file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
            return Err(io::Error::other(format!("over the limit of {TEXT_LIMIT_MIB} MiB")));
        }
        let (content, encoding, malformed) = UTF_8.decode(&bytes);
        if malformed {
            return Err(io::Error::other(format!("not valid {}", encoding.name())));
        }
        let bom = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
        Ok(Some(Self { content: content.into_owned(), bom }))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let Some(encoding) = self.bom else { return self.content.clone().into_bytes() };
        let marked = format!("\u{feff}{}", self.content);
        if encoding == UTF_16LE {
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if encoding == UTF_16BE {
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            marked.into_bytes()
        }
    }
}
