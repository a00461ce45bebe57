//! How every crate reports that it could not do what was asked.

use std::fmt;

use crate::Code;

/// An error that a user can act on: its message states the fact and names the file.
pub trait Explain: std::error::Error + Send + Sync + 'static {
    fn code(&self) -> Code;

    /// What to do about it.
    fn hint(&self) -> String;
}

/// Any [`Explain`] error. This is what a verb returns when it could not check.
#[derive(Debug)]
pub struct Failure(Box<dyn Explain>);

impl Failure {
    pub fn code(&self) -> Code {
        self.0.code()
    }

    pub fn hint(&self) -> String {
        self.0.hint()
    }

    /// The same failure, saying which file or record it is about.
    pub fn about(self, what: impl fmt::Display) -> Self {
        About(what.to_string(), self).into()
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0}: {1}")]
struct About(String, Failure);

impl Explain for About {
    fn code(&self) -> Code {
        self.1.code()
    }

    fn hint(&self) -> String {
        self.1.hint()
    }
}

impl<E: Explain> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(Box::new(error))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
