//! Agent hosts: their hooks, their set-up, and their agent files.
//!
//! The verbs (`hook`, `init`, `doctor`, `grant`) go through `host`, which has an adapter for each
//! host. The adapters are written in the terms of the other modules, which know no particular host.

pub mod flags;
pub mod hook;

mod agent;
mod doctor;
mod edit;
mod examine;
mod file;
mod grant;
mod host;
mod init;
mod memory;
mod protocol;
mod settings;

pub use doctor::{Checkup, Diagnosis, Level, diagnose, doctor};
pub use edit::{Action, Change, Options};
pub use examine::{Check, Status};
pub use grant::{Grant, check_grant};
pub use host::{read_moment, render_answer};
pub use init::{Initialised, init};
pub use protocol::{Answer, Manner, Moment, Place, Rendered, Source, Stop};
pub use receipt_transcript::Host;
pub use settings::{HOOK_DEADLINE, NAME, Surroundings};
