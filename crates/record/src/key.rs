//! One key: its file, its id, and the signatures that it makes and confirms.

use std::{fmt, path::Path};

use base64::{
    Engine,
    engine::general_purpose::{STANDARD, STANDARD_NO_PAD, STANDARD_PAD_INDIFFERENT},
};
use ed25519_dalek::{
    Signature, Signer as _, SigningKey, VerifyingKey,
    pkcs8::{
        DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey, KeypairBytes,
        spki::der::pem::LineEnding,
    },
};
use hmac::{Hmac, KeyInit, Mac};
use receipt_base::{Digest, input};
use serde::Serialize;
use sha2::Sha256;
use zeroize::Zeroizing;

use crate::KeyError;

const HMAC_PREFIX: &str = "receipt-hmac-sha256:";

/// The ids of the keys in `keys-example/`, whose secret halves are published.
const EXAMPLE_IDS: [&str; 2] =
    ["hmac-12e0902b05047be42f56691d1f5bf372", "SHA256:Se1KQGH0+9/VF44UcCaCAcUbsVTDY/8yMCABlqY3d3E"];

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(into = "&str")]
pub enum Algorithm {
    Hmac,
    Ed25519,
}

impl From<Algorithm> for &str {
    fn from(algorithm: Algorithm) -> Self {
        match algorithm {
            Algorithm::Hmac => "hmac-sha256",
            Algorithm::Ed25519 => "ed25519",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct KeyId(String);

impl KeyId {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// A name for this key's files. An id can hold a `/`.
    pub(crate) fn file_stem(&self) -> String {
        faster_hex::hex_string(&Digest::of(self.0.as_bytes()).as_bytes()[..16])
    }
}

impl fmt::Display for KeyId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A secret is wiped on drop, and there is no `Debug` to print it.
#[derive(Clone)]
pub struct Key {
    id: KeyId,
    material: Material,
}

#[derive(Clone)]
enum Material {
    Hmac(Zeroizing<[u8; 32]>),
    Private(Box<SigningKey>),
    Public(Box<VerifyingKey>),
}

impl Key {
    pub fn generate(algorithm: Algorithm) -> Result<Self, KeyError> {
        let mut secret = Zeroizing::new([0; 32]);
        getrandom::fill(secret.as_mut()).map_err(KeyError::NoRandomness)?;
        Ok(Self::new(match algorithm {
            Algorithm::Hmac => Material::Hmac(secret),
            Algorithm::Ed25519 => Material::Private(Box::new(SigningKey::from_bytes(&secret))),
        }))
    }

    fn new(material: Material) -> Self {
        let id = match &material {
            Material::Hmac(secret) => {
                format!(
                    "hmac-{}",
                    faster_hex::hex_string(
                        &mac(secret, &[b"receipt key id v1"]).finalize().into_bytes()[..16]
                    )
                )
            }
            Material::Private(key) => fingerprint(&key.verifying_key()),
            Material::Public(key) => fingerprint(key),
        };
        Self { id: KeyId(id), material }
    }

    pub fn read(path: &Path) -> Result<Self, KeyError> {
        // Every other error names the path, which here would print the secret.
        let typed = path.to_string_lossy();
        if typed.contains(HMAC_PREFIX) || typed.contains("-----BEGIN ") {
            return Err(KeyError::NotAPath);
        }
        let bytes = Zeroizing::new(input::read(path, input::KEY)?);
        Self::parse(&bytes).map_err(|reason| KeyError::NotAKey(path.into(), reason))
    }

    /// Reads a key file's bytes. The reason for a refusal never quotes them.
    pub fn parse(bytes: &[u8]) -> Result<Self, &'static str> {
        let text = Zeroizing::new(input::text(bytes).into_owned());
        let lines: Vec<&str> =
            text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty()).collect();
        let mut starts = (0..lines.len())
            .filter(|&i| lines[i].starts_with(HMAC_PREFIX) || lines[i].starts_with("-----BEGIN "));
        let start =
            starts.next().ok_or("it holds neither a receipt-hmac-sha256 line nor a PEM block")?;
        if starts.next().is_some() {
            return Err("it holds more than one key");
        }
        match lines[start].strip_prefix(HMAC_PREFIX) {
            Some(encoded) => parse_hmac(encoded.trim()),
            None => parse_pem(&lines[start..]),
        }
        .map(Self::new)
    }

    /// The key's file: secret unless this is a public key.
    pub(crate) fn to_file(&self) -> Result<Zeroizing<String>, KeyError> {
        let text = match &self.material {
            Material::Hmac(secret) => {
                let encoded = Zeroizing::new(STANDARD.encode(secret.as_slice()));
                Some(Zeroizing::new([HMAC_PREFIX, &encoded, "\n"].concat()))
            }
            // With the public half it would be PKCS#8 v2, which OpenSSL 3.0 refuses.
            Material::Private(key) => KeypairBytes { secret_key: key.to_bytes(), public_key: None }
                .to_pkcs8_pem(LineEnding::LF)
                .ok(),
            Material::Public(key) => key.to_public_key_pem(LineEnding::LF).ok().map(Zeroizing::new),
        };
        text.ok_or_else(|| KeyError::Unencodable(self.id.to_string()))
    }

    pub fn id(&self) -> &KeyId {
        &self.id
    }

    pub fn algorithm(&self) -> Algorithm {
        match self.material {
            Material::Hmac(_) => Algorithm::Hmac,
            Material::Private(_) | Material::Public(_) => Algorithm::Ed25519,
        }
    }

    pub fn is_example(&self) -> bool {
        EXAMPLE_IDS.contains(&self.id.as_str())
    }

    pub(crate) fn public_half(&self) -> Result<Self, KeyError> {
        match &self.material {
            Material::Hmac(_) => Err(KeyError::NoPublicHalf(self.id.to_string())),
            Material::Private(key) => {
                Ok(Self::new(Material::Public(Box::new(key.verifying_key()))))
            }
            Material::Public(_) => Ok(self.clone()),
        }
    }

    pub(crate) fn can_sign(&self) -> bool {
        !matches!(self.material, Material::Public(_))
    }

    pub(crate) fn sign(&self, message: &[&[u8]]) -> Result<Vec<u8>, KeyError> {
        match &self.material {
            Material::Hmac(secret) => Ok(mac(secret, message).finalize().into_bytes().to_vec()),
            Material::Private(key) => Ok(key.sign(&message.concat()).to_bytes().to_vec()),
            Material::Public(_) => Err(KeyError::CannotSign(self.id.to_string())),
        }
    }

    /// The key decides the algorithm. A MAC is compared whole, in constant time.
    pub(crate) fn confirms(&self, message: &[&[u8]], signature: &[u8]) -> bool {
        let strictly = |key: &VerifyingKey| {
            Signature::from_slice(signature)
                .and_then(|sig| key.verify_strict(&message.concat(), &sig))
        };
        match &self.material {
            Material::Hmac(secret) => mac(secret, message).verify_slice(signature).is_ok(),
            Material::Private(key) => strictly(&key.verifying_key()).is_ok(),
            Material::Public(key) => strictly(key).is_ok(),
        }
    }
}

fn mac(secret: &[u8; 32], message: &[&[u8]]) -> Hmac<Sha256> {
    let keyed = Hmac::<Sha256>::new_from_slice(secret).expect("HMAC takes a key of any length");
    message.iter().fold(keyed, Mac::chain_update)
}

/// What `ssh-keygen -l` prints for the same key.
fn fingerprint(key: &VerifyingKey) -> String {
    let blob = [b"\0\0\0\x0bssh-ed25519\0\0\0\x20".as_slice(), key.as_bytes()].concat();
    format!("SHA256:{}", STANDARD_NO_PAD.encode(Digest::of(&blob).as_bytes()))
}

fn parse_hmac(encoded: &str) -> Result<Material, &'static str> {
    let bytes = Zeroizing::new(STANDARD_PAD_INDIFFERENT.decode(encoded).unwrap_or_default());
    let secret = bytes.as_slice().try_into().map_err(|_| "an HMAC key is 32 bytes in base64")?;
    Ok(Material::Hmac(Zeroizing::new(secret)))
}

fn parse_pem(lines: &[&str]) -> Result<Material, &'static str> {
    if lines[0].contains("-----END ") {
        return Err("its PEM block is all on one line; put its line breaks back");
    }
    let end = lines
        .iter()
        .position(|line| line.starts_with("-----END "))
        .ok_or("its PEM block is cut short")?;
    let pem = Zeroizing::new(lines[..=end].join("\n"));
    let material = match lines[0] {
        "-----BEGIN PRIVATE KEY-----" => {
            SigningKey::from_pkcs8_pem(&pem).ok().map(Box::new).map(Material::Private)
        }
        "-----BEGIN PUBLIC KEY-----" => {
            VerifyingKey::from_public_key_pem(&pem).ok().map(Box::new).map(Material::Public)
        }
        "-----BEGIN ENCRYPTED PRIVATE KEY-----" => {
            return Err("it is encrypted; `openssl pkey -in FILE` decrypts it");
        }
        _ => return Err("its PEM block is neither PRIVATE KEY (PKCS#8) nor PUBLIC KEY (SPKI)"),
    };
    material.ok_or("its PEM block is damaged, or holds another kind of key than Ed25519")
}
