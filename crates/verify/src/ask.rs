//! What there is to verify, and how strictly.

use std::{collections::BTreeSet, path::Path, time::Duration};

use receipt_access::{Change, Manifest, git::ObjectId};
use receipt_base::{Code, Explain, Failure, Id, RootPath, Time, input};
use receipt_record::{Authentic, Bundle, Contract, Records, TypedId, Unresolved};

use crate::{parent::ParentClaim, work::Facts};

/// A record as it was handed over.
pub enum Given {
    /// An id, perhaps mistyped.
    Id(String),
    /// A file of envelopes.
    File { name: String, text: String },
}

#[derive(Debug, thiserror::Error)]
#[error("0 checked: {0} is a folder, not a receipt")]
struct Folder(String);

impl Explain for Folder {
    fn code(&self) -> Code {
        Code::NotAFile
    }

    fn hint(&self) -> String {
        "name the envelope files in it, or the id of a receipt that measured it".into()
    }
}

impl Given {
    /// An id; or the name of a file; or, where there is no such file, the start of an id.
    pub fn read(typed: &Path, records: Records) -> Result<Self, Failure> {
        let start = typed.to_str().and_then(|text| text.parse::<TypedId>().ok());
        match start.filter(|_| !typed.exists()).map(|start| records.resolve(&start, None)) {
            Some(Ok(id)) => return Ok(Self::Id(id.to_string())),
            Some(Err(ambiguous @ Unresolved::Ambiguous(..))) => return Err(ambiguous.into()),
            Some(Err(Unresolved::Unknown(_))) | None => {}
        }
        match typed.to_str().map(str::trim) {
            Some(id) if id.parse::<Id>().is_ok() || Id::resembles(id) && !typed.exists() => {
                Ok(Self::Id(id.to_ascii_lowercase()))
            }
            _ if typed.is_dir() => Err(Folder(typed.display().to_string()).into()),
            _ => Ok(Self::file(typed.display().to_string(), &input::read(typed, input::ENVELOPE)?)),
        }
    }

    pub fn file(name: String, bytes: &[u8]) -> Self {
        Self::File { name, text: input::text(bytes).into_owned() }
    }
}

pub type Since<'a> = &'a (dyn Fn() -> Result<(ObjectId, Vec<Change>), Failure> + Sync);

#[derive(Default)]
pub struct Verify<'a> {
    pub receipts: Vec<Given>,
    pub claims: Vec<ParentClaim>,
    pub reply: Option<&'a str>,
    pub bundle: Option<&'a Bundle>,
    /// Receipts must belong to this contract. Its checks count as commands that the parent named.
    pub contract: Option<&'a Authentic<Contract>>,
    pub max_age: Option<Duration>,
    pub strict: bool,
    pub rerun: bool,
    pub allow_private: bool,
    /// What is known of the work that the reply speaks of.
    pub facts: Facts<'a>,
    /// Finds the base and the change for `facts`, while the reply is read.
    pub since: Option<Since<'a>>,
    /// Commands that the caller runs again, so that a stale run of one of them misleads nobody.
    pub repeated: Vec<Vec<String>>,
    /// Files whose changes are not held against a receipt.
    pub free: BTreeSet<RootPath>,
    /// An id that cannot be looked up is one more `unreadable` verdict, and not an error.
    pub keep_going: bool,
    /// Digests that the caller has just taken, which need not be taken again for a run's tree.
    pub known: Option<&'a Manifest>,
}

impl Verify<'_> {
    /// Why `max_age` refuses a record, if it does.
    pub fn too_old(&self, issued_at: Time) -> Option<String> {
        // A date far in the future would never expire. Clocks differ a little, though.
        const SKEW_SECONDS: u64 = 300;
        let limit = self.max_age?;
        match issued_at.age() {
            Ok(age) if age > limit => {
                Some(format!("issued at {issued_at}, more than {limit:?} ago"))
            }
            Err(ahead) if ahead.as_secs() > SKEW_SECONDS => {
                Some(format!("issued at {issued_at}, which is in the future"))
            }
            _ => None,
        }
    }
}
