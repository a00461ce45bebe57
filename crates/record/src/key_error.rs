//! Why a key cannot be read, made or used. A key is named by its id.

use std::{io, path::PathBuf};

use receipt_base::{Code, Explain, escape, input::InputError};

use crate::durable::UNWRITABLE_HINT;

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
    CannotSign(String),
    #[error("{0} is an HMAC key, which has no public half")]
    NoPublicHalf(String),
    #[error("{0} is an example key, whose secret is published")]
    Example(String),
    #[error("the key {0} is revoked")]
    Revoked(String),
    #[error("no key here has the id {}", escape::name(.0))]
    Unknown(String),
    #[error("this home has no key yet")]
    NoKey,
    #[error("cannot encode the key {0}")]
    Unencodable(String),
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
