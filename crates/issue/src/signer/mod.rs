//! Asking a signer that a worker cannot reach into: it takes questions on a Unix socket, does the
//! measuring itself, and hands back the signed envelope.

mod client;
mod protocol;

use std::io;
use std::path::PathBuf;

use receipt_base::{Code, Explain, escape};

pub use client::Client;
pub use protocol::{Answer, Ask, MAX_CLIENTS, REQUEST, Request, parse_request};

#[derive(Debug, thiserror::Error)]
pub enum SignerError {
    #[error("a signer needs an Ed25519 key, since whoever can verify an HMAC can also forge one")]
    NeedsKeyPair,
    #[error("{} is inside the root, where a worker could have it searched", .0.display())]
    Exposed(PathBuf),
    #[error("cannot listen on {}: {}", .0.display(), .1)]
    CannotListen(PathBuf, io::Error),
    #[error("the signer at {} does not answer: {}", .0.display(), .1)]
    Unreachable(PathBuf, io::Error),
    #[error("the signer has {} clients already", MAX_CLIENTS)]
    Busy,
    #[error("the signer cannot use the request: {}", escape::clip(.0, 200))]
    BadRequest(String),
    #[error("what came from {} is not a signer's answer: {}", .0.display(), escape::clip(.1, 200))]
    BadAnswer(PathBuf, String),
    #[error("the signer measures in {} and the worktrees inside it, not in {}", .served.display(), .asked.display())]
    OtherRoot { served: PathBuf, asked: PathBuf },
    #[error("RECEIPT_SIGNER is set, and a signer {0}")]
    WillNot(&'static str),
}

impl Explain for SignerError {
    fn code(&self) -> Code {
        match self {
            Self::NeedsKeyPair => Code::WrongKindOfKey,
            Self::Exposed(_) => Code::KeyInsideRoot,
            Self::CannotListen(..) => Code::CannotListen,
            Self::Unreachable(..) | Self::BadAnswer(..) => Code::SignerUnreachable,
            Self::Busy => Code::SignerBusy,
            Self::BadRequest(_) => Code::BadRequest,
            Self::OtherRoot { .. } => Code::OtherRoot,
            Self::WillNot(_) => Code::NotWithSigner,
        }
    }

    fn hint(&self) -> String {
        match self {
            Self::NeedsKeyPair => "as the signer's user, run `receipt key new --ed25519`",
            Self::Exposed(_) => "keep the signer's --home and --key outside its --root",
            Self::CannotListen(..) => {
                "name a short path that is free, in a folder that this user can write"
            }
            Self::Unreachable(..) => {
                "start `receipt serve --socket PATH`; in a sandbox, use the tools of the MCP server"
            }
            Self::Busy => "try again",
            Self::BadRequest(_) | Self::BadAnswer(..) => {
                "use the same version of receipt for the signer and its clients"
            }
            Self::OtherRoot { .. } => "work in that folder, or start a signer with this --root",
            Self::WillNot(_) => {
                "leave a command to the contract's checks, which `accept` runs; \
                 save a page in the root, and quote that file"
            }
        }
        .into()
    }
}
