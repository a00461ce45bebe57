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
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use receipt_base::{Code, Explain, escape, input::InputError};
use serde::Serialize;

use crate::{
    Algorithm, Envelope, Home, Key, KeyId, Keyring, Role,
    durable::{self, Access},
    envelope::Signature,
    keyring::Trusted,
    store::UNWRITABLE_HINT,
};

pub(crate) const MARKER: &str = "signer";

/// Every process that finds no key tries to create this one name, so that they all end with the same key.
const FIRST_KEY: &str = "first.key";

#[derive(Debug, thiserror::Error)]
pub enum KeyError {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error("{} is not a key: {}", .0.display(), .1)]
    NotAKey(PathBuf, &'static str),
    #[error("a key itself was given where the path of its file belongs")]
    NotAPath,
    #[error("this home has a signing key, but {} cannot be seen from here", .0.display())]
    Hidden(PathBuf),
    #[error("cannot write {}: {}", .0.display(), .1)]
    Unwritable(PathBuf, io::Error),
    #[error("{} exists, and no key is written over a file", .0.display())]
    Exists(PathBuf),
    #[error("{0} is a public key, which cannot sign")]
    CannotSign(KeyId),
    #[error("{0} is an HMAC key, which has no public half")]
    NoPublicHalf(KeyId),
    #[error("{0} is an example key, whose secret is published")]
    Example(KeyId),
    #[error("the key {0} is revoked")]
    Revoked(KeyId),
    #[error("no key here has the id {}", escape::name(.0))]
    Unknown(String),
    #[error("this home has no key yet")]
    NoKey,
    #[error("cannot encode the key {0}")]
    Unencodable(KeyId),
    #[error("the system gives no random numbers: {0}")]
    NoRandomness(getrandom::Error),
}

impl Explain for KeyError {
    fn code(&self) -> Code {
        match self {
            Self::Input(error) => error.code(),
            Self::NotAKey(..) | Self::NotAPath | Self::Unencodable(_) => Code::BadKey,
            Self::Hidden(_) => Code::KeyHidden,
            Self::Unwritable(..) => Code::CannotWrite,
            Self::Exists(_) => Code::KeyExists,
            Self::CannotSign(_) | Self::NoPublicHalf(_) => Code::WrongKindOfKey,
            Self::Example(_) => Code::ExampleKey,
            Self::Revoked(_) => Code::RevokedKey,
            Self::Unknown(_) | Self::NoKey => Code::UnknownKey,
            Self::NoRandomness(_) => Code::NoRandomness,
        }
    }

    fn hint(&self) -> String {
        match self {
            Self::Input(error) => return error.hint(),
            Self::NotAKey(..) | Self::Unencodable(_) => "`receipt key new -o FILE` writes a key; add --ed25519 for a pair",
            Self::NotAPath => "save it in a file that only you can read, and name that file",
            Self::Hidden(_) => {
                "in a sandbox, use the tools of the MCP server (`receipt mcp`); if the key is lost, run `receipt key new`"
            }
            Self::Unwritable(..) => UNWRITABLE_HINT,
            Self::Exists(_) => "name a file that does not exist",
            Self::CannotSign(_) => "name the private key, not its public half",
            Self::NoPublicHalf(_) | Self::NoKey => "`receipt key new --ed25519` makes a key whose public half can be shared",
            Self::Example(_) => "it works only when named by --key; `receipt key new` makes a real one",
            Self::Revoked(_) => "`receipt key new` makes another",
            Self::Unknown(_) => "`receipt key list` shows the ids",
            Self::NoRandomness(_) => "allow the getrandom system call",
        }
        .into()
    }
}

/// A key that may sign here: secret, and not revoked.
pub struct Signer(Key);

impl Signer {
    pub fn key(&self) -> &Key {
        &self.0
    }

    /// Adds this key's signature, in place of any that it made before.
    pub fn sign(&self, envelope: &mut Envelope) -> Result<(), KeyError> {
        let signature = self.signature(envelope)?;
        envelope.signatures.retain(|old| old.keyid != signature.keyid);
        envelope.signatures.push(signature);
        Ok(())
    }

    pub(crate) fn signature(&self, envelope: &Envelope) -> Result<Signature, KeyError> {
        let sig = self.0.sign(&envelope.message().parts())?;
        Ok(Signature { keyid: Some(self.0.id().to_string()), sig })
    }
}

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
            return Err(KeyError::CannotSign(key.id().clone()));
        }
        if self.is_revoked(key.id()) {
            return Err(KeyError::Revoked(key.id().clone()));
        }
        Ok(Signer(key))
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
        create_once(&self.secrets().join(FIRST_KEY), secret.as_bytes(), Access::Secret)?;
        create_once(
            &self.path().join(MARKER),
            format!("{FIRST_KEY}\n").as_bytes(),
            Access::Ordinary,
        )?;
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
            return Err(KeyError::Example(key.id().clone()));
        }
        if self.is_revoked(key.id()) {
            return Err(KeyError::Revoked(key.id().clone()));
        }
        let file = self.trusted(role).join(format!("{}.pem", key.id().file_stem()));
        create_once(&file, key.public_pem()?.as_bytes(), Access::Ordinary)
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
        durable::create(file, self.to_file()?.as_bytes(), Access::Secret).map_err(|error| {
            match error.kind() {
                ErrorKind::AlreadyExists => KeyError::Exists(file.into()),
                _ => KeyError::Unwritable(file.into(), error),
            }
        })
    }

    pub fn public_pem(&self) -> Result<String, KeyError> {
        Ok(self.public_half()?.to_file()?.to_string())
    }
}

/// Reads a key that lies in the home, where an example key must never take effect.
fn read_kept(file: &Path) -> Result<Key, KeyError> {
    let key = Key::read(file)?;
    if key.is_example() { Err(KeyError::Example(key.id().clone())) } else { Ok(key) }
}

fn create_once(file: &Path, bytes: &[u8], access: Access) -> Result<(), KeyError> {
    match durable::create(file, bytes, access) {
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
