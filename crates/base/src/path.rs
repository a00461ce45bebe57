//! A path as records hold it: relative to the root, with `/` between its parts.

use std::{
    borrow::Cow,
    ffi::OsStr,
    fmt::{self, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::{escape, unix};

/// A recorded path; `.` is the root itself.
///
/// A byte that is not UTF-8 is written as U+0000 and two hex digits. No file name holds a NUL, so
/// every other name is recorded as it is. One read from a record may still lead out of the root:
/// the door that opens it decides.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RootPath(String);

impl RootPath {
    pub fn root() -> Self {
        Self(".".into())
    }

    pub fn recorded(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    /// The recorded form of `path`, which has no `.` or `..` in it.
    pub fn from_relative(path: &Path) -> Self {
        path.iter().fold(Self::root(), |folder, name| folder.join(name))
    }

    /// The recorded form of a relative path that another program printed.
    pub fn from_bytes(path: &[u8]) -> Self {
        Self(Self::encode(&unix::name_from_bytes(path.into())).into())
    }

    /// The recorded form of any file name or link target.
    pub fn encode(name: &OsStr) -> Cow<'_, str> {
        if let Some(text) = name.to_str() {
            return text.into();
        }
        let mut text = String::new();
        for chunk in name.as_encoded_bytes().utf8_chunks() {
            text.push_str(chunk.valid());
            for byte in chunk.invalid() {
                let _ = write!(text, "\0{byte:02x}");
            }
        }
        text.into()
    }

    pub fn join(&self, name: &OsStr) -> Self {
        let name = Self::encode(name);
        Self(if self.is_root() { name.into() } else { [&self.0, "/", &name].concat() })
    }

    pub fn is_root(&self) -> bool {
        self.0 == "."
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn file_name(&self) -> &str {
        &self.0[self.0.bytes().rposition(|byte| byte == b'/').map_or(0, |slash| slash + 1)..]
    }

    /// Whether this is `folder`, or lies anywhere below it.
    pub fn is_within(&self, folder: &Self) -> bool {
        folder.is_root()
            || self
                .0
                .strip_prefix(&folder.0)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    /// The path for the operating system, still relative to the root.
    pub fn to_path(&self) -> Cow<'_, Path> {
        let Some((first, rest)) = self.0.split_once('\0') else { return Path::new(&self.0).into() };
        let mut bytes = first.as_bytes().to_vec();
        for part in rest.split('\0') {
            match part
                .split_at_checked(2)
                .and_then(|(byte, rest)| Some((u8::from_str_radix(byte, 16).ok()?, rest)))
            {
                // An escaped ASCII byte could spell `/` or `..` behind a check's back.
                Some((byte @ 0x80.., rest)) => bytes.extend([byte].iter().chain(rest.as_bytes())),
                _ => bytes.push(0),
            }
        }
        PathBuf::from(unix::name_from_bytes(bytes)).into()
    }
}

/// Escaped for showing to a person or a model.
impl fmt::Display for RootPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&escape::name(&self.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_is_not_utf8_survives_recording() {
        let name = unix::name_from_bytes(b"caf\xe9.txt".to_vec());
        let path = RootPath::recorded("docs").join(&name);
        assert_eq!(path.as_str(), "docs/caf\0e9.txt");
        assert_eq!(path.to_path(), Path::new("docs").join(name));
        assert_eq!(RootPath::recorded("a\x002fb").to_path(), Path::new("a\0"));
    }

    #[test]
    fn within_goes_by_whole_parts() {
        let within = |path: &str, folder: &str| {
            RootPath::recorded(path).is_within(&RootPath::recorded(folder))
        };
        assert!(within("docs/a", "docs") && within("docs", "docs") && within("a", "."));
        assert!(!within("docs2/a", "docs") && !within("docs", "docs/a"));
    }
}
