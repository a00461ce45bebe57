//! Where a host would be started, which decides where its settings and our home are.

use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use receipt_record::Home;

use super::invocation::NAME;

/// The project and the environment that the host would be started in. Paths are absolute.
pub struct Surroundings<'a> {
    pub root: &'a Path,
    pub home: &'a Path,
    pub user_home: Option<&'a Path>,
    /// All of the environment: `PATH`, and each host has a few variables of its own.
    pub variables: &'a HashMap<OsString, OsString>,
}

impl<'a> Surroundings<'a> {
    pub(crate) fn variable(&self, name: &str) -> Option<&'a OsStr> {
        let value = self.variables.get(OsStr::new(name))?;
        (!value.is_empty()).then_some(value)
    }

    /// The folder that `variable` names or, without it, `otherwise` in the user's home.
    pub(crate) fn user_folder(&self, variable: &str, otherwise: &str) -> Option<PathBuf> {
        let named = self.variable(variable).map(PathBuf::from);
        named.or_else(|| Some(self.user_home?.join(otherwise)))
    }
}

/// The home that `receipt` uses with no flag and no environment variable.
pub(crate) fn default_home(user_home: &Path) -> PathBuf {
    user_home.join(".local/share").join(NAME)
}

/// The folder of `home` that holds the keys.
pub(crate) fn secret_folder(home: &Path) -> PathBuf {
    Home::new(home.into()).secrets()
}
