//! MCP, hooks, set-up and the socket signer.

pub mod hook;
pub mod mcp;
pub mod signer;

mod doctor;
mod file;
mod grant;
mod host;
mod init;
mod issuer;
mod settings;
mod stop;
mod surrogates;

pub use doctor::{Check, Checkup, Diagnosis, Level, Status, Surroundings, diagnose, doctor};
pub use grant::{Grant, check_grant};
pub use host::{Host, UnknownHost};
pub use init::{Action, Change, Initialised, Options, init};
pub use issuer::{Issuer, Receipted, refuse_to_overwrite};
pub use settings::HOOK_DEADLINE;
pub use stop::{Answer, Rendered, Stop, read_stop, render_answer};
