//! Where a repository lies, and the one way in which git is started there.

use std::{
    env,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::{Arc, OnceLock},
};

use receipt_base::input;

use super::error::GitError;

const SETTINGS: [&str; 4] = [
    "core.fsmonitor=false",
    "core.hooksPath=/dev/null",
    // A partial clone would fetch what it lacks, by a transport that it configures.
    "protocol.allow=never",
    "core.warnAmbiguousRefs=false",
];

/// The caller's own, when it is a git hook. They would name another repository or index.
const INHERITED: [&str; 6] = [
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_NAMESPACE",
    "GIT_PREFIX",
    "GIT_SHALLOW_FILE",
];

const SETTINGS_FILE: input::Limit = input::Limit { what: "git's settings", mib: 16 };

#[derive(Clone)]
pub struct Git {
    pub folder: PathBuf,
    pub top: PathBuf,
    pub git_dir: PathBuf,
    pub common_dir: PathBuf,
    /// Opened once, for all readers of objects.
    pub store: OnceLock<Arc<gix_odb::Store>>,
}

impl Git {
    /// The way from the top of the checkout to the folder that paths are from.
    pub fn within(&self) -> &Path {
        self.folder.strip_prefix(&self.top).unwrap_or(Path::new(""))
    }

    /// Git takes this one setting from the repository's own file alone.
    pub fn hash(&self) -> gix_hash::Kind {
        let settings = input::read(&self.common_dir.join("config"), SETTINGS_FILE);
        let asks = |line: &str| {
            line.replace([' ', '\t', '"'], "").to_lowercase().starts_with("objectformat=sha256")
        };
        match input::text(&settings.unwrap_or_default()).lines().any(asks) {
            true => gix_hash::Kind::Sha256,
            false => gix_hash::Kind::Sha1,
        }
    }

    /// Only for plumbing that compares no working file: that would run a filter.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.current_dir(&self.folder).stdin(Stdio::null());
        for name in INHERITED.iter().filter(|name| env::var_os(name).is_some()) {
            command.env_remove(name);
        }
        command.env("GIT_DIR", &self.git_dir).env("GIT_WORK_TREE", &self.top);
        // A replacement or a graft would let a worker say what the base holds.
        command.env("GIT_NO_REPLACE_OBJECTS", "1").env("GIT_GRAFT_FILE", "/dev/null/none");
        command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_OPTIONAL_LOCKS", "0").env("LC_ALL", "C");
        command.arg("--no-pager").args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        command.args(arguments);
        command
    }

    pub fn output(&self, arguments: &[&str]) -> Result<Vec<u8>, GitError> {
        self.run(arguments)?.ok_or_else(|| GitError::Failed(format!("{} failed", arguments[0])))
    }

    /// The one line of a command that says "none" by its status.
    pub fn answer(&self, arguments: &[&str]) -> Result<Option<String>, GitError> {
        Ok(self.run(arguments)?.map(|line| input::text(&line).trim().into()))
    }

    fn run(&self, arguments: &[&str]) -> Result<Option<Vec<u8>>, GitError> {
        let ended = self.command(arguments).output().map_err(GitError::CannotStart)?;
        match ended.status.code() {
            Some(0) => Ok(Some(ended.stdout)),
            Some(1) if ended.stderr.is_empty() => Ok(None),
            _ => Err(GitError::said(&ended.stderr)),
        }
    }
}
