//! What `init` writes and `doctor` reads back: the hosts' settings, and our entries in them.

mod dialect;
mod flags;
mod hooks;
mod invocation;
pub(crate) mod json;
pub(crate) mod toml;

use std::path::{Path, PathBuf};
use std::time::Duration;

use receipt_record::Home;
use serde_json::Value;

pub(crate) use dialect::Dialect;
pub(crate) use flags::{Flags, words_as_spelled};
pub(crate) use hooks::{Event, Hooks, Layout};
pub(crate) use invocation::Invocation;

/// The name of the program, and of its MCP server in every host.
pub const NAME: &str = "receipt";

/// How long the hook gives itself unless told otherwise. `init` gives the host ten seconds more,
/// since a hook that the host cuts off lets go in silence.
pub const HOOK_DEADLINE: Duration = Duration::from_secs(50);

/// The home that `receipt` uses with no flag and no environment variable.
pub(crate) fn default_home(user_home: &Path) -> PathBuf {
    user_home.join(".local/share").join(NAME)
}

/// The folder of `home` that holds the keys.
pub(crate) fn secret_folder(home: &Path) -> PathBuf {
    Home::new(home.into()).secrets()
}

/// The strings in a list; none if it is no list.
pub(crate) fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}
