//! MCP, hooks, set-up and the socket signer.

mod file;
mod host;
mod stop;

pub use host::{Host, UnknownHost};
pub use stop::{Answer, Rendered, Stop, read_stop, render_answer};
