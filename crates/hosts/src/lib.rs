//! MCP, hooks, set-up and the socket signer.

mod doctor;
mod file;
mod grant;
mod host;
mod init;
mod settings;
mod stop;

pub use doctor::{Check, Diagnosis, Level, Status, Surroundings, diagnose};
pub use grant::{Grant, check_grant};
pub use host::{Host, UnknownHost};
pub use init::{Action, Change, Initialised, Options, init};
pub use settings::HOOK_DEADLINE;
pub use stop::{Answer, Rendered, Stop, read_stop, render_answer};

mod issuer;

pub use issuer::{Issuer, Receipted};
