//! What one check of `doctor` found.

use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Check {
    /// Stable and kebab-case. Several checks may share one.
    pub name: &'static str,
    pub status: Status,
    pub detail: String,
    /// What to do, unless all is well. It may run over several lines.
    pub hint: Option<String>,
}

impl Check {
    pub(crate) fn pass(name: &'static str, detail: impl Into<String>) -> Self {
        Self { name, status: Status::Ok, detail: detail.into(), hint: None }
    }

    pub(crate) fn warn(
        name: &'static str,
        detail: impl Into<String>,
        hint: impl Into<String>,
    ) -> Self {
        Self { name, status: Status::Warn, detail: detail.into(), hint: Some(hint.into()) }
    }

    pub(crate) fn fail(
        name: &'static str,
        detail: impl Into<String>,
        hint: impl Into<String>,
    ) -> Self {
        Self { status: Status::Fail, ..Self::warn(name, detail, hint) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Ok,
    /// It works, but less well than it could, or it cannot be checked.
    Warn,
    /// Something that `init` promises does not happen.
    Fail,
}

/// `Ok` if the host's sandbox keeps a worker from the key.
pub(crate) type Guard = Result<(), Gap>;

/// Why it does not, and what to do about that.
pub(crate) struct Gap {
    pub detail: String,
    pub hint: String,
}

pub(crate) fn gap(detail: impl Into<String>, hint: impl Into<String>) -> Guard {
    Err(Gap { detail: detail.into(), hint: hint.into() })
}
