//! The records in a home: one file each, found by id or by contract without a scan.
//!
//! ```text
//! records/ID.json            an envelope
//! contracts/CONTRACT/ID      empty: that record belongs to that contract
//! accepted/CONTRACT          empty: that contract stood accepted when this file was made
//! manifests/SHA256           a tree's manifest, or other bytes that a record names by digest
//! projects/SHA256            the ids of the receipts issued in the project with that path, a line each
//! pruned/ID                  empty: that record was here once
//! ```

use std::{
    fs::{self, File},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    time::Duration,
};

use receipt_base::{
    Code, Digest, Explain, Id, Kind, Time,
    input::{self, InputError},
};

use crate::{
    Authentic, Envelope, Keyring, Predicate, Refusal, Sealed,
    durable::{self, UNWRITABLE_HINT},
    private,
};

mod upkeep;

pub use upkeep::Hold;

/// Names the key in use. A home that has one has a store, though it may be empty.
pub(crate) const MARKER: &str = "signer";

/// How far a file's time may lag the clock: some file systems keep every other second.
const FILE_TIME_LAG: Duration = Duration::from_secs(2);

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("cannot write to the home {}: {}", .0.display(), .1)]
    Unwritable(PathBuf, io::Error),
    #[error("there is no store in {}, so {} cannot be looked up", .0.display(), .1)]
    NoStore(PathBuf, Id),
    #[error("{0} was pruned from this store")]
    Pruned(Id),
    #[error("{0} was not issued here")]
    Unknown(Id, Option<Id>),
    #[error("{} is {}, not {}", .0, .0.kind().with_article(), .1.with_article())]
    WrongKind(Id, Kind),
    #[error("{0}: {1}")]
    Refused(Id, Refusal),
    #[error(transparent)]
    Unreadable(#[from] InputError),
}

impl Explain for StoreError {
    fn code(&self) -> Code {
        match self {
            Self::Unwritable(..) => Code::CannotWrite,
            Self::NoStore(..) => Code::NoStore,
            Self::Pruned(_) => Code::Pruned,
            Self::Unknown(..) => Code::UnknownId,
            Self::WrongKind(..) => Code::BadId,
            Self::Refused(_, refusal) => refusal.code(),
            Self::Unreadable(error) => error.code(),
        }
    }

    fn hint(&self) -> String {
        match self {
            Self::Unwritable(..) => UNWRITABLE_HINT.into(),
            Self::NoStore(..) => "pass the --home in which it was issued".into(),
            Self::Pruned(_) => "have it issued again, or use an exported copy".into(),
            Self::Unknown(_, Some(near)) => format!("did you mean {near}?"),
            Self::Unknown(..) | Self::WrongKind(..) => "`receipt log` lists the records".into(),
            Self::Refused(_, refusal) => refusal.hint(),
            Self::Unreadable(error) => error.hint(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Store<'a> {
    home: &'a Path,
}

impl<'a> Store<'a> {
    pub(crate) fn new(home: &'a Path) -> Self {
        Self { home }
    }

    /// Keeps a record. Once this returns it is durable, and its id may be shown.
    pub fn put(&self, record: &Sealed) -> Result<(), StoreError> {
        // The index comes first. Readers skip an entry without a record, but would never find a record without one.
        if let Some(contract) = record.contract {
            self.written(durable::mark(&self.index(contract).join(record.id.to_string())))?;
        }
        if record.id.kind() == Kind::Contract {
            self.written(durable::make_folder(&self.index(record.id)))?;
        }
        self.written(durable::replace(&self.record(record.id), record.line.as_bytes()))
    }

    /// Fails if nothing can be kept here, so that a long job need not be done in vain.
    pub fn check_writable(&self) -> Result<(), StoreError> {
        let records = self.home.join("records");
        self.written(
            durable::make_folder(&records).and_then(|()| tempfile::tempfile_in(records).map(drop)),
        )
    }

    pub fn get(&self, id: Id) -> Result<Envelope, StoreError> {
        match input::read(&self.record(id), input::ENVELOPE) {
            Ok(bytes) => Envelope::parse(&input::text(&bytes))
                .map_err(|refusal| StoreError::Refused(id, refusal)),
            Err(error) if !error.is_missing() => Err(error.into()),
            Err(_) if self.tombstone(id).exists() => Err(StoreError::Pruned(id)),
            Err(_) if self.exists() => Err(StoreError::Unknown(id, None)),
            Err(_) => Err(StoreError::NoStore(self.home.into(), id)),
        }
    }

    /// The record with this id, once `keyring` has confirmed it.
    pub fn open<P: Predicate>(
        &self,
        id: Id,
        keyring: &Keyring,
    ) -> Result<Authentic<P>, StoreError> {
        if id.kind() != P::KIND {
            return Err(StoreError::WrongKind(id, P::KIND));
        }
        let envelope = self.get(id).map_err(|error| self.with_suggestion(error))?;
        keyring.open(&envelope, Some(id)).map_err(|refusal| StoreError::Refused(id, refusal))
    }

    /// Adds "did you mean" to an unknown id. It takes a scan, so `get` leaves it out.
    pub fn with_suggestion(&self, error: StoreError) -> StoreError {
        match error {
            StoreError::Unknown(id, _) => StoreError::Unknown(id, self.nearest(&id.to_string())),
            error => error,
        }
    }

    pub fn exists(&self) -> bool {
        self.home.join("records").is_dir() || self.home.join(MARKER).exists()
    }

    /// A stored id within two typos of `typed`.
    pub fn nearest(&self, typed: &str) -> Option<Id> {
        // Two typos leave one of five stretches whole, and looking for those is far cheaper than a distance.
        let stretches: [[u8; 4]; 5] = std::array::from_fn(|i| {
            *typed.as_bytes().get(2 + i * 4..).and_then(<[u8]>::first_chunk).unwrap_or(&[0; 4])
        });
        let is_likely =
            |name: &String| name.as_bytes().array_windows().any(|four| stretches.contains(four));
        let likely: Vec<String> =
            each_name_in(&self.home.join("records")).filter(is_likely).collect();
        let stems = likely.iter().filter_map(|name| name.strip_suffix(".json"));
        let (typos, stem) = stems.map(|stem| (strsim::osa_distance(typed, stem), stem)).min()?;
        stem.parse().ok().filter(|_| typos <= 2)
    }

    pub fn ids(&self) -> Vec<Id> {
        let names = names_in(&self.home.join("records"));
        names.iter().filter_map(|name| name.strip_suffix(".json")?.parse().ok()).collect()
    }

    pub(crate) fn pruned(&self) -> Vec<Id> {
        self.listed_in(&self.home.join("pruned"))
    }

    pub fn contracts(&self) -> Vec<Id> {
        self.listed_in(&self.home.join("contracts"))
    }

    /// Notes that `contract` now stands accepted. The note only saves opening its records, so it need not last.
    pub fn note_accepted(&self, contract: Id) {
        let _ = private::replace(&self.accepted_note(contract), b"");
    }

    /// Takes that note back. This comes before any record that could make it untrue.
    pub fn reopen(&self, contract: Id) -> Result<(), StoreError> {
        self.remove(&self.accepted_note(contract))
    }

    /// Whether `contract` is known to have stood accepted since before `instant`.
    pub fn was_accepted_before(&self, contract: Id, instant: Time) -> bool {
        let noted = fs::metadata(self.accepted_note(contract)).and_then(|note| note.modified());
        noted.is_ok_and(|noted| instant.is_later_than(noted, FILE_TIME_LAG))
    }

    /// The records of one kind that are filed under `contract`.
    pub fn filed_under(&self, contract: Id, kind: Kind) -> Vec<Id> {
        let mut ids = self.listed_in(&self.index(contract));
        ids.retain(|id| id.kind() == kind);
        ids
    }

    /// The receipts that were issued in the project whose main checkout is at `project`.
    pub fn issued_in(&self, project: &Path) -> Vec<Id> {
        ids_in(&self.project_list(project))
    }

    fn listed_in(&self, folder: &Path) -> Vec<Id> {
        names_in(folder).iter().filter_map(|name| name.parse().ok()).collect()
    }

    /// Holds off other writers of this contract's attempts until the file is dropped.
    pub fn lock(&self, contract: Id) -> Result<File, StoreError> {
        let folder = self.index(contract);
        let locked = durable::make_folder(&folder).and_then(|()| File::open(folder));
        self.written(locked.and_then(|folder| folder.lock().map(|()| folder)))
    }

    /// The bytes with this digest, if they are here and whole.
    pub fn manifest(&self, digest: &Digest) -> Option<Vec<u8>> {
        input::read(&self.manifest_file(digest), input::BUNDLE)
            .ok()
            .filter(|bytes| Digest::of(bytes) == *digest)
    }

    /// Notes that `event` happened, and says whether this is the first time.
    pub fn first_time(&self, event: &str) -> Result<bool, StoreError> {
        let file = self.home.join("once").join(Digest::of(event.as_bytes()).to_string());
        match durable::create(&file, b"") {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
            created => self.written(created).map(|()| true),
        }
    }

    fn remove(&self, file: &Path) -> Result<(), StoreError> {
        self.written(
            fs::remove_file(file).or_else(|error| {
                if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) }
            }),
        )
    }

    fn written<T>(&self, result: io::Result<T>) -> Result<T, StoreError> {
        // Only the kind is kept: the text would name a temporary file that the user never sees.
        result.map_err(|error| StoreError::Unwritable(self.home.into(), error.kind().into()))
    }

    fn record(&self, id: Id) -> PathBuf {
        self.home.join(format!("records/{id}.json"))
    }

    fn index(&self, contract: Id) -> PathBuf {
        self.home.join(format!("contracts/{contract}"))
    }

    fn accepted_note(&self, contract: Id) -> PathBuf {
        self.home.join(format!("accepted/{contract}"))
    }

    fn project_list(&self, project: &Path) -> PathBuf {
        self.home.join(format!("projects/{}", Digest::of(project.as_os_str().as_encoded_bytes())))
    }

    fn tombstone(&self, id: Id) -> PathBuf {
        self.home.join(format!("pruned/{id}"))
    }

    fn manifest_file(&self, digest: &Digest) -> PathBuf {
        self.home.join(format!("manifests/{digest}"))
    }
}

pub(crate) fn commands_file(home: &Path, contract: Id) -> PathBuf {
    home.join(format!("secret/commands/{contract}"))
}

fn ids_in(list: &Path) -> Vec<Id> {
    fs::read_to_string(list).unwrap_or_default().lines().filter_map(|id| id.parse().ok()).collect()
}

fn names_in(folder: &Path) -> Vec<String> {
    each_name_in(folder).collect()
}

fn each_name_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_event_that_cannot_be_noted_is_an_error_and_not_a_repeat() {
        let home = tempfile::tempdir().unwrap();
        let store = Store::new(home.path());
        assert!(store.first_time("stop").unwrap() && !store.first_time("stop").unwrap());
        let nowhere = home.path().join("file");
        fs::write(&nowhere, "").unwrap();
        assert!(Store::new(&nowhere).first_time("stop").is_err());
    }
}
