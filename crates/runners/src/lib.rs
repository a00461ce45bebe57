//! All that is known of test runners and of shell command lines. Text and paths go in, and answers
//! come out: nothing here reads a file or starts a program.

pub mod checkers;
pub mod command;
pub mod files;
pub mod shell;

mod call;
mod coverage;
mod junit;
mod kind;
mod known;
mod launch;
mod ledger;
mod output;
mod project;
mod purpose;
mod report;
mod setup;
mod tasks;
mod text;
mod usual;

pub use call::Subset;
pub use coverage::subset;
pub use junit::{BadJunit, junit};
pub use kind::Kind;
pub use launch::{again, prepare};
pub use output::{Reader, plain, read_output, unprefixed};
pub use purpose::{Certainty, Purpose, purpose};
pub use report::{Counts, Outcome, Progress, Report, Runner, Test, is_named};
pub use setup::{Setup, SideReports, Surroundings};
pub use usual::usual_commands;
