//! The keys in a home: which one signs, which are trusted, and which are revoked.
//!
//! ```text
//! secret/NAME.key            keys that sign, mode 0600
//! signer                     the name of the one in use; outside secret/, where a sandbox leaves it visible
//! trusted/ROLE/STEM.pem      public keys
//! revoked/STEM               empty
//! ```

use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use receipt_base::{Explain, input::InputError};
use serde::Serialize;

use crate::{
    Algorithm, Home, Key, KeyError, KeyId, Keyring, Role, Signer, durable, store::MARKER,
    trust::Trusted,
};

/// Every process that finds no key tries to create this one name, so that they all end with the same key.
const FIRST_KEY: &str = "first.key";

#[derive(Serialize)]
pub struct KeyListing {
    pub keyid: KeyId,
    pub algorithm: Algorithm,
    pub trusted_for: Role,
    pub signing: bool,
    pub revoked: bool,
}

impl Home {
    /// The key that signs. The first call in a new home creates it.
    pub fn signer(&self) -> Result<Signer, KeyError> {
        let key = match self.current_key()? {
            Some(key) => key,
            None => self.create_first_key()?,
        };
        if !key.can_sign() {
            return Err(KeyError::CannotSign(key.id().to_string()));
        }
        if self.is_revoked(key.id()) {
            return Err(KeyError::Revoked(key.id().to_string()));
        }
        Ok(Signer::new(key))
    }

    /// The key in use, if there is one yet.
    pub fn current_key(&self) -> Result<Option<Key>, KeyError> {
        if let Some(key) = self.named_key() {
            return Ok(Some(key.clone()));
        }
        let marker = self.path().join(MARKER);
        let name = match fs::read_to_string(&marker) {
            Ok(name) => name,
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            Err(error) => {
                return Err(InputError::Unreadable(marker.display().to_string(), error).into());
            }
        };
        let file = self.secrets().join(name.trim());
        match read_kept(&file) {
            // A sandbox shows the folder as empty or forbidden. A second key would sign what nobody can verify.
            Err(KeyError::Input(_)) => Err(KeyError::Hidden(file)),
            read => read.map(Some),
        }
    }

    fn create_first_key(&self) -> Result<Key, KeyError> {
        // The key comes before the marker, so a marker never names a key that is not there yet.
        let secret = Key::generate(Algorithm::Hmac)?.to_file()?;
        create_once(&self.secrets().join(FIRST_KEY), secret.as_bytes())?;
        create_once(&self.path().join(MARKER), format!("{FIRST_KEY}\n").as_bytes())?;
        self.current_key()?.ok_or(KeyError::NoKey)
    }

    /// Keeps a new key, which signs from now on. Earlier keys still verify.
    pub fn sign_with(&self, key: &Key) -> Result<(), KeyError> {
        let name = format!("{}.key", key.id().file_stem());
        key.save(&self.secrets().join(&name))?;
        if key.algorithm() == Algorithm::Ed25519 {
            // With the public half outside secret/, verifying works where the secrets are hidden.
            self.trust(key, Role::Parent)?;
        }
        let marker = self.path().join(MARKER);
        durable::replace(&marker, format!("{name}\n").as_bytes())
            .map_err(|error| KeyError::Unwritable(marker, error))
    }

    /// Keeps the public half of `key`.
    pub fn trust(&self, key: &Key, role: Role) -> Result<(), KeyError> {
        if key.is_example() {
            return Err(KeyError::Example(key.id().to_string()));
        }
        if self.is_revoked(key.id()) {
            return Err(KeyError::Revoked(key.id().to_string()));
        }
        let file = self.trusted(role).join(format!("{}.pem", key.id().file_stem()));
        create_once(&file, key.public_pem()?.as_bytes())
    }

    pub fn revoke(&self, id: &str) -> Result<KeyId, KeyError> {
        let known =
            self.keyring().keys.into_iter().find(|trusted| trusted.key.id().as_str() == id.trim());
        let id = known.ok_or_else(|| KeyError::Unknown(id.into()))?.key.id().clone();
        let file = self.revocation(&id);
        durable::mark(&file).map_err(|error| KeyError::Unwritable(file, error))?;
        Ok(id)
    }

    pub fn list_keys(&self) -> Vec<KeyListing> {
        let current = self.current_key().ok().flatten().filter(Key::can_sign);
        let listing = |Trusted { key, role, revoked }: Trusted| KeyListing {
            keyid: key.id().clone(),
            algorithm: key.algorithm(),
            trusted_for: role,
            signing: !revoked && current.as_ref().is_some_and(|current| current.id() == key.id()),
            revoked,
        };
        self.keyring().keys.into_iter().map(listing).collect()
    }

    pub fn keyring(&self) -> Keyring {
        let trusted = |key: Key, role| Trusted { revoked: self.is_revoked(key.id()), key, role };
        if let Some(key) = self.named_key() {
            return Keyring { keys: vec![trusted(key.clone(), Role::Parent)], trouble: Vec::new() };
        }
        let mut ring = Keyring { keys: Vec::new(), trouble: Vec::new() };
        let folders = [
            (self.secrets(), Role::Parent),
            (self.trusted(Role::Parent), Role::Parent),
            (self.trusted(Role::Receipts), Role::Receipts),
        ];
        for (folder, role) in folders {
            for file in key_files(&folder) {
                match read_kept(&file) {
                    Ok(key) if ring.keys.iter().any(|known| known.key.id() == key.id()) => {}
                    Ok(key) => ring.keys.push(trusted(key, role)),
                    Err(error) => ring.trouble.push(error.to_string()),
                }
            }
        }
        if let Err(hidden @ KeyError::Hidden(_)) = self.current_key() {
            ring.trouble.push(format!("{hidden}: {}", hidden.hint()));
        }
        ring
    }

    pub fn secrets(&self) -> PathBuf {
        self.path().join("secret")
    }

    fn trusted(&self, role: Role) -> PathBuf {
        self.path().join(if role == Role::Parent { "trusted/parent" } else { "trusted/receipts" })
    }

    fn revocation(&self, id: &KeyId) -> PathBuf {
        self.path().join("revoked").join(id.file_stem())
    }

    /// A list of revocations that cannot be read must not bring a key back.
    fn is_revoked(&self, id: &KeyId) -> bool {
        self.revocation(id).try_exists().unwrap_or_else(|_| self.path().join("revoked").exists())
    }
}

impl Key {
    /// Writes the key to a new file, mode 0600.
    pub fn save(&self, file: &Path) -> Result<(), KeyError> {
        durable::create(file, self.to_file()?.as_bytes()).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => KeyError::Exists(file.into()),
            _ => KeyError::Unwritable(file.into(), error),
        })
    }

    pub fn public_pem(&self) -> Result<String, KeyError> {
        Ok(self.public_half()?.to_file()?.to_string())
    }
}

/// Reads a key that lies in the home, where an example key must never take effect.
fn read_kept(file: &Path) -> Result<Key, KeyError> {
    let key = Key::read(file)?;
    if key.is_example() { Err(KeyError::Example(key.id().to_string())) } else { Ok(key) }
}

fn create_once(file: &Path, bytes: &[u8]) -> Result<(), KeyError> {
    match durable::create(file, bytes) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => {
            Err(KeyError::Unwritable(file.into(), error))
        }
        _ => Ok(()),
    }
}

fn key_files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut files: Vec<_> =
        entries.map(|entry| entry.path()).filter(|file| file.extension().is_some()).collect();
    files.sort();
    files
}
