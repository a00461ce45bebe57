//! The short name of a record: its kind, and the start of its payload's digest.

use std::{fmt, str::FromStr};

use serde::{Serialize, Serializer};

use crate::{Code, Digest, Explain, escape};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Receipt,
    Contract,
    Acceptance,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Receipt, Self::Contract, Self::Acceptance];

    pub fn name(self) -> &'static str {
        match self {
            Self::Receipt => "receipt",
            Self::Contract => "contract",
            Self::Acceptance => "acceptance",
        }
    }

    /// Its name after "a" or "an".
    pub fn with_article(self) -> &'static str {
        match self {
            Self::Receipt => "a receipt",
            Self::Contract => "a contract",
            Self::Acceptance => "an acceptance",
        }
    }

    pub fn predicate_type(self) -> &'static str {
        match self {
            Self::Receipt => "urn:receipt:measurement:v1",
            Self::Contract => "urn:receipt:contract:v1",
            Self::Acceptance => "urn:receipt:acceptance:v1",
        }
    }

    fn prefix(self) -> &'static str {
        match self {
            Self::Receipt => "r-",
            Self::Contract => "c-",
            Self::Acceptance => "a-",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id {
    kind: Kind,
    start: [u8; 10],
}

impl Id {
    pub fn new(kind: Kind, payload: &Digest) -> Self {
        Self { kind, start: std::array::from_fn(|i| payload.as_bytes()[i]) }
    }

    pub fn kind(self) -> Kind {
        self.kind
    }

    /// Whether a payload with this digest is the record that the id names.
    pub fn names(self, payload: &Digest) -> bool {
        payload.as_bytes().starts_with(&self.start)
    }

    /// Whether `text` was meant as an id, although it may be mistyped.
    pub fn resembles(text: &str) -> bool {
        let digits = |kind: &Kind| text.strip_prefix(kind.prefix());
        Kind::ALL
            .iter()
            .find_map(digits)
            .is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_alphanumeric()))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{} is not an id", escape::name(.0))]
pub struct BadId(String);

impl Explain for BadId {
    fn code(&self) -> Code {
        Code::BadId
    }

    fn hint(&self) -> String {
        "an id is r-, c- or a- and 20 hex digits; `receipt log` lists them".into()
    }
}

impl FromStr for Id {
    type Err = BadId;

    fn from_str(text: &str) -> Result<Self, BadId> {
        let lower = text.trim().to_ascii_lowercase();
        let parse = |kind: Kind| {
            let digits = lower.strip_prefix(kind.prefix())?;
            Some(Self { kind, start: faster_hex::hex_decode_array(digits.as_bytes()).ok()? })
        };
        Kind::ALL.into_iter().find_map(parse).ok_or_else(|| BadId(text.into()))
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.kind.prefix(), faster_hex::hex_string(&self.start))
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
