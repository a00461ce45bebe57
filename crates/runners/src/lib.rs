//! All that is known of test runners and of shell command lines.

pub mod command;
pub mod runner;
pub mod tally;

mod script;

pub use script::hides_status;
pub use tally::{BadJunit, Summaries, Tally, junit};
