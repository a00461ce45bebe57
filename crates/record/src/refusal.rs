//! Why a record is not believed.

use std::fmt::Display;

use receipt_base::{Code, Explain, escape};

#[derive(Clone, Debug, thiserror::Error)]
pub enum Refusal {
    #[error("{0}")]
    Malformed(String),
    #[error("{0}")]
    UnknownKey(String),
    #[error("changed after signing, or forged")]
    BadSignature,
    #[error("signed by {0}, which is revoked")]
    RevokedKey(String),
}

impl Refusal {
    pub(crate) fn not_an_envelope(reason: impl Display) -> Self {
        Self::Malformed(format!("not a DSSE envelope: {}", escape::clip(&reason.to_string(), 200)))
    }
}

impl Explain for Refusal {
    fn code(&self) -> Code {
        match self {
            Self::Malformed(_) => Code::Malformed,
            Self::UnknownKey(_) => Code::UnknownKey,
            Self::BadSignature => Code::BadSignature,
            Self::RevokedKey(_) => Code::RevokedKey,
        }
    }

    fn hint(&self) -> String {
        match self {
            Self::Malformed(_) => {
                "give it exactly as it was written; if a later version of receipt wrote it, upgrade"
            }
            Self::UnknownKey(_) => {
                "if you trust the signer, get their public key (`receipt key export` prints it) and \
                 run `receipt key trust FILE` or pass --key FILE; if their key is HMAC, ask for \
                 `receipt export --sign-with`; if it is your own, pass its --home"
            }
            Self::BadSignature | Self::RevokedKey(_) => "do not rely on it; have it issued again",
        }
        .into()
    }
}
