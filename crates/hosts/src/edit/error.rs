//! Why `init` wrote nothing, or not all.

use std::io;
use std::path::PathBuf;

use receipt_base::{Code, Explain};

#[derive(Debug, thiserror::Error)]
pub(crate) enum InitError {
    #[error("cannot read {path:?}: {source}; nothing was written")]
    Unreadable { path: PathBuf, source: io::Error },
    #[error("cannot use {path:?}: {fact}; nothing was written")]
    Unusable { path: PathBuf, fact: String },
    #[error("{path:?} is behind a link that is broken or leaves the root; nothing was written")]
    OutsideRoot { path: PathBuf },
    #[error("the home {0:?} has a character that hosts would expand or misread in their settings")]
    AwkwardHome(PathBuf),
    #[error("cannot write {path:?}: {source}")]
    Unwritable { path: PathBuf, source: io::Error },
}

impl Explain for InitError {
    fn code(&self) -> Code {
        match self {
            Self::Unreadable { .. } | Self::Unusable { .. } => Code::BadSettings,
            Self::OutsideRoot { .. } => Code::OutsideRoot,
            Self::AwkwardHome(_) => Code::BadHome,
            Self::Unwritable { .. } => Code::CannotWrite,
        }
    }

    fn hint(&self) -> String {
        match self {
            Self::Unreadable { .. } | Self::Unusable { .. } => "mend it, then run `init` again",
            Self::OutsideRoot { .. } => "replace the link with a copy, then run `init` again",
            Self::AwkwardHome(_) => "pass a --home whose path is plain text without $ * ? [ ] { }",
            Self::Unwritable { .. } => {
                "run `init` from your own shell: an agent's sandbox protects the host's settings"
            }
        }
        .to_owned()
    }
}
