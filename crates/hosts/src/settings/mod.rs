//! What `init` writes and `doctor` reads back: the hosts' settings, and our entries in them.

mod dialect;
mod flags;
mod invocation;
pub(crate) mod json;
mod profile;
mod surroundings;
pub(crate) mod toml;

use std::time::Duration;

use serde_json::Value;

pub(crate) use dialect::Dialect;
pub(crate) use flags::{Flags, words_as_spelled};
pub(crate) use invocation::Invocation;
pub use invocation::NAME;
pub(crate) use profile::{Event, Installed, Layout, Profile};
pub use surroundings::Surroundings;
pub(crate) use surroundings::{default_home, secret_folder};

/// How long the hook gives itself unless told otherwise. `init` gives the host ten seconds more,
/// since a hook that the host cuts off lets go in silence.
pub const HOOK_DEADLINE: Duration = Duration::from_secs(50);

/// How long a host is to wait for an MCP call, in seconds. `run` and `check` take as long as a test
/// suite, and end their programs by time-outs of their own.
pub(crate) const CALL_TIMEOUT: u32 = 3600;

/// The strings in a list; none if it is no list.
pub(crate) fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}
