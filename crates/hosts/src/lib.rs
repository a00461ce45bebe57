//! Agent hosts: their hooks, their set-up, and their agent files.

pub mod hook;

mod doctor;
mod file;
mod grant;
mod host;
mod init;
mod settings;
mod stop;

pub use doctor::{Check, Checkup, Diagnosis, Level, Status, Surroundings, diagnose, doctor};
pub use grant::{Grant, check_grant};
pub use host::{Host, UnknownHost};
pub use init::{Action, Change, Initialised, Options, init};
pub use settings::{HOOK_DEADLINE, NAME};
pub use stop::{Answer, Rendered, Stop, read_stop, render_answer};
