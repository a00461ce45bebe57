//! Why a repository could not be read.

use std::{io, path::PathBuf};

use receipt_base::{Code, Explain, escape, input};

#[derive(Debug, thiserror::Error)]
pub enum GitError {
    #[error("{} is not in a git repository", .0.display())]
    NoRepository(PathBuf),
    #[error("this repository has no commit yet")]
    NoCommit,
    #[error("cannot start git: {0}")]
    CannotStart(io::Error),
    #[error("git cannot read this repository: {}", escape::clip(.0, 300))]
    Failed(String),
}

impl GitError {
    pub(super) fn of(error: impl ToString) -> Self {
        Self::Failed(error.to_string())
    }

    pub(super) fn said(stderr: &[u8]) -> Self {
        Self::Failed(input::text(stderr).trim().lines().last().unwrap_or("it ended early").into())
    }
}

impl Explain for GitError {
    fn code(&self) -> Code {
        match self {
            Self::NoRepository(_) => Code::NoRepository,
            Self::NoCommit => Code::NoCommit,
            Self::CannotStart(_) => Code::CannotStart,
            Self::Failed(_) => Code::Unreadable,
        }
    }

    fn hint(&self) -> String {
        match self {
            Self::NoRepository(_) => "run it in a checkout, or pass --root DIR",
            Self::NoCommit => "commit the state that the work starts from",
            Self::CannotStart(_) => "install git, and put it on PATH",
            Self::Failed(_) => {
                "see what `git fsck` says; in a partial clone, `git diff --stat BASE` fetches what it lacks"
            }
        }
        .into()
    }
}
