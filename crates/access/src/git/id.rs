//! The name of one of git's objects.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// A SHA-1, or in some repositories a SHA-256.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct ObjectId {
    bytes: [u8; 32],
    length: u8,
}

impl ObjectId {
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.length.into()]
    }

    /// The first seven digits.
    pub fn short(&self) -> String {
        format!("{:.7}", self.to_string())
    }
}

impl From<&gix_hash::oid> for ObjectId {
    fn from(id: &gix_hash::oid) -> Self {
        let (mut bytes, length) = ([0; 32], id.as_bytes().len());
        bytes[..length].copy_from_slice(id.as_bytes());
        Self { bytes, length: length as u8 }
    }
}

impl FromStr for ObjectId {
    type Err = &'static str;

    fn from_str(digits: &str) -> Result<Self, Self::Err> {
        let id = gix_hash::ObjectId::from_hex(digits.as_bytes());
        id.map(|id| Self::from(&*id)).map_err(|_| "an object's id is 40 or 64 hex digits")
    }
}

impl TryFrom<String> for ObjectId {
    type Error = &'static str;

    fn try_from(digits: String) -> Result<Self, Self::Error> {
        digits.parse()
    }
}

impl From<ObjectId> for String {
    fn from(id: ObjectId) -> Self {
        faster_hex::hex_string(id.as_bytes())
    }
}

impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from(*self))
    }
}
