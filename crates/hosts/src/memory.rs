//! What the hook keeps in the home between the events of one session. None of it is a record:
//! it is not signed, need not survive a power cut, and goes with `prune`.

use std::ffi::OsStr;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use receipt_base::{Digest, Failure};
use receipt_record::{Home, StoreError, private};
use receipt_transcript::Host;
use serde::Serialize;
use serde::de::DeserializeOwned;

const KEPT_FOR: Duration = Duration::from_secs(14 * 86_400);

pub(crate) struct Memory {
    folder: PathBuf,
}

/// One value, kept as JSON.
pub(crate) struct Note {
    path: PathBuf,
    /// What the file is known to hold.
    held: Vec<u8>,
}

impl Memory {
    /// Creates nothing.
    pub fn of(home: &Home, host: Host, session: &str) -> Self {
        Self { folder: home.path().join("sessions").join(name(host.name(), session)) }
    }

    pub fn note(&self, kind: &str, about: impl AsRef<OsStr>) -> Note {
        Note { path: self.file(kind, about).with_extension("json"), held: Vec::new() }
    }

    /// Every session leaves copies of the user's files here, and few people run `prune`.
    pub fn forget_idle_sessions(&self) {
        let sessions = self.folder.parent().and_then(|all| all.read_dir().ok());
        for session in sessions.into_iter().flatten().flatten() {
            let idle = session.metadata().and_then(|it| it.modified()).map(|at| at.elapsed());
            if matches!(idle, Ok(Ok(idle)) if idle > KEPT_FOR) {
                let _ = fs::remove_dir_all(session.path());
            }
        }
    }

    /// Where a file of another form may be kept.
    pub fn file(&self, kind: &str, about: impl AsRef<OsStr>) -> PathBuf {
        self.folder.join(name(kind, about))
    }
}

impl Note {
    /// `None` also if a crash cut it short, or another release wrote it.
    pub fn recall<T: DeserializeOwned>(&mut self) -> Option<T> {
        self.held = fs::read(&self.path).ok()?;
        serde_json::from_slice(&self.held).ok()
    }

    pub fn keep(&mut self, value: &impl Serialize) -> Result<(), Failure> {
        let json = serde_json::to_vec(value).unwrap_or_default();
        if json != self.held {
            let home = || self.path.ancestors().nth(3).unwrap_or(&self.path).to_owned();
            private::replace(&self.path, &json)
                .map_err(|error| StoreError::Unwritable(home(), error.kind().into()))?;
            self.held = json;
        }
        Ok(())
    }
}

/// Hosts' ids and paths are any text, so only their digests go into names.
fn name(kind: &str, about: impl AsRef<OsStr>) -> String {
    format!("{kind}-{:.20}", Digest::of(about.as_ref().as_encoded_bytes()).to_string())
}
