//! Reads a file that the user hands over (an envelope, a key, a contract, a reply), within a limit.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, Read},
    path::Path,
};

pub use crate::decoding::Decoding;
use crate::{Code, Explain, unix};

/// The deepest that arrays and objects may nest.
pub const MAX_NESTING: usize = 128;

/// How large one kind of input may be.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub what: &'static str,
    pub mib: u64,
}

pub const ENVELOPE: Limit = Limit { what: "an envelope", mib: 64 };
pub const BUNDLE: Limit = Limit { what: "a bundle", mib: 1024 };
pub const CONTRACT: Limit = Limit { what: "a contract", mib: 1 };
pub const REPLY: Limit = Limit { what: "a reply", mib: 16 };
pub const QUOTATION: Limit = Limit { what: "a quotation", mib: 1 };
pub const KEY: Limit = Limit { what: "a key file", mib: 1 };

impl Limit {
    pub const fn bytes(self) -> u64 {
        self.mib << 20
    }

    pub fn admit(self, name: &str, bytes: u64) -> Result<(), InputError> {
        if bytes > self.bytes() { Err(InputError::TooLarge(name.into(), self)) } else { Ok(()) }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum InputError {
    #[error("cannot read {0}: {1}")]
    Unreadable(String, io::Error),
    #[error("{} is over {} MiB, the limit for {}", .0, .1.mib, .1.what)]
    TooLarge(String, Limit),
}

impl InputError {
    pub fn is_missing(&self) -> bool {
        matches!(self, Self::Unreadable(_, error) if error.kind() == io::ErrorKind::NotFound)
    }
}

impl Explain for InputError {
    fn code(&self) -> Code {
        match self {
            Self::Unreadable(..) if self.is_missing() => Code::Missing,
            Self::Unreadable(..) => Code::Unreadable,
            Self::TooLarge(..) => Code::TooLarge,
        }
    }

    fn hint(&self) -> String {
        match self {
            Self::Unreadable(..) => {
                "check the path, and that it is a file that you may read".into()
            }
            Self::TooLarge(..) => {
                "check that it is the right file, or split the work into smaller parts".into()
            }
        }
    }
}

pub fn open(path: &Path) -> Result<File, InputError> {
    unix::open_at_once(path)
        .map_err(|error| InputError::Unreadable(path.display().to_string(), error))
}

pub fn read(path: &Path, limit: Limit) -> Result<Vec<u8>, InputError> {
    let file = open(path)?;
    let name = path.display().to_string();
    let length = file.metadata().map_or(0, |metadata| metadata.len());
    limit.admit(&name, length)?;
    // The exact capacity matters for keys: a buffer that grows leaves copies behind.
    fill(Vec::with_capacity(length as usize + 1), file, &name, limit)
}

pub fn read_from(reader: impl Read, name: &str, limit: Limit) -> Result<Vec<u8>, InputError> {
    fill(Vec::new(), reader, name, limit)
}

fn fill(
    mut bytes: Vec<u8>,
    reader: impl Read,
    name: &str,
    limit: Limit,
) -> Result<Vec<u8>, InputError> {
    reader
        .take(limit.bytes() + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| InputError::Unreadable(name.into(), error))?;
    limit.admit(name, bytes.len() as u64)?;
    Ok(bytes)
}

/// The text in `bytes`: UTF-8, or UTF-16 if a byte order mark says so.
pub fn text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Refuses JSON that nests past the limit. `serde_json` does not look at the depth of a field that it skips.
pub fn check_nesting(json: &[u8]) -> Result<(), String> {
    let (mut depth, mut at) = (0_usize, 0);
    while let Some(byte) = json.get(at) {
        at += 1;
        match byte {
            b'[' | b'{' if depth == MAX_NESTING => {
                return Err(format!("it nests deeper than the limit of {MAX_NESTING}"));
            }
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            b'"' => at = end_of_string(json, at),
            _ => {}
        }
    }
    Ok(())
}

fn end_of_string(json: &[u8], mut at: usize) -> usize {
    while let Some(offset) = json.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        if json[at + offset] == b'"' {
            return at + offset + 1;
        }
        at += offset + 2;
    }
    json.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nesting_is_refused_just_past_the_limit_and_never_inside_strings() {
        assert!(check_nesting("[".repeat(128).as_bytes()).is_ok());
        assert!(check_nesting("[".repeat(129).as_bytes()).is_err());
        assert!(check_nesting("[]".repeat(200).as_bytes()).is_ok());
        assert!(check_nesting(format!(r#"["a\"{}"]"#, "[".repeat(200)).as_bytes()).is_ok());
        assert!(check_nesting(format!(r#"["a\\",{}"#, "{".repeat(200)).as_bytes()).is_err());
    }

    #[test]
    fn input_is_refused_just_past_its_limit() {
        let read = |bytes| read_from(io::repeat(0).take(bytes), "x", KEY);
        assert_eq!(read(1 << 20).unwrap().len(), 1 << 20);
        assert_eq!(read((1 << 20) + 1).unwrap_err().code().name(), "too-large");
    }
}
