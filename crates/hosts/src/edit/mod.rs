//! How `init` edits a project's settings: all is worked out first, and only our entries change.

mod entry;
mod error;
mod handler;
mod install;
mod plan;

pub(crate) use entry::{Entry, foreign_server};
pub(crate) use error::InitError;
pub(crate) use install::Install;
pub use install::Options;
pub(crate) use plan::Plan;
pub use plan::{Action, Change};
