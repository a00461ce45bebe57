//! `init`: merges the hooks, the server and the rules that hide the key into a project's settings.

mod entry;
mod handler;
mod install;
mod plan;

use std::io;
use std::path::{Path, PathBuf};

use receipt_base::{Code, Explain, Failure};
use serde::Serialize;

pub(crate) use entry::{Entry, foreign_server};
pub(crate) use install::Install;
pub(crate) use plan::Plan;

use crate::Host;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// Say what would change, and write nothing.
    pub dry_run: bool,
    /// Take our entries out again.
    pub remove: bool,
    pub allow_run: bool,
    pub allow_fetch: bool,
}

#[derive(Debug, Serialize)]
pub struct Initialised {
    pub host: Host,
    pub dry_run: bool,
    /// Empty if all was already as asked.
    pub files: Vec<Change>,
    /// What only the user can do. A step may run over several lines.
    pub steps: Vec<String>,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
pub struct Change {
    /// Relative to the root.
    pub path: &'static str,
    pub action: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Created,
    Updated,
    Deleted,
}

/// Sets `host` up in `root`, for the keys and records in `home`.
///
/// Writes only inside `root`, and only once every file has been read and every edit worked out.
pub fn init(
    host: Host,
    root: &Path,
    home: &Path,
    user_home: Option<&Path>,
    options: Options,
) -> Result<Initialised, Failure> {
    let mut plan = Plan::new(host, root, options.remove)?;
    let install = Install::new(host, &plan, home, user_home, options)?;
    let steps = (host.adapter().init)(&install, &mut plan)?;
    let steps = [std::mem::take(&mut plan.repairs), wrapped_hooks(host, &plan)?, steps].concat();
    let files = plan.changes();
    if !options.dry_run {
        plan.carry_out()?;
    }
    Ok(Initialised { host, dry_run: options.dry_run, files, steps })
}

/// A step for each event whose hook `init` may not edit.
fn wrapped_hooks(host: Host, plan: &Plan) -> Result<Vec<String>, InitError> {
    let hooks = &host.adapter().hooks;
    let settings = plan.read_json(hooks.file)?;
    let is_wrapped =
        |event: &&str| host.installed_hooks(&settings, event).iter().any(|hook| hook.is_wrapped);
    let step = |event| {
        format!(
            "edit the {event} hook in {} by hand, if it needs it: a command of yours runs `receipt` there",
            hooks.file
        )
    };
    Ok(hooks.events.iter().map(|event| event.name).filter(is_wrapped).map(step).collect())
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum InitError {
    #[error("cannot read {path:?}: {source}; nothing was written")]
    Unreadable { path: PathBuf, source: io::Error },
    #[error("cannot use {path:?}: {fact}; nothing was written")]
    Unusable { path: PathBuf, fact: String },
    #[error("{path:?} is behind a link that is broken or leaves the root; nothing was written")]
    OutsideRoot { path: PathBuf },
    #[error("the home {0:?} has a character that hosts would expand or misread in their settings")]
    AwkwardHome(PathBuf),
    #[error("cannot write {path:?}: {source}")]
    Unwritable { path: PathBuf, source: io::Error },
}

impl Explain for InitError {
    fn code(&self) -> Code {
        match self {
            Self::Unreadable { .. } | Self::Unusable { .. } => Code::BadSettings,
            Self::OutsideRoot { .. } => Code::OutsideRoot,
            Self::AwkwardHome(_) => Code::BadHome,
            Self::Unwritable { .. } => Code::CannotWrite,
        }
    }

    fn hint(&self) -> String {
        match self {
            Self::Unreadable { .. } | Self::Unusable { .. } => "mend it, then run `init` again",
            Self::OutsideRoot { .. } => "replace the link with a copy, then run `init` again",
            Self::AwkwardHome(_) => "pass a --home whose path is plain text without $ * ? [ ] { }",
            Self::Unwritable { .. } => {
                "run `init` from your own shell: an agent's sandbox protects the host's settings"
            }
        }
        .to_owned()
    }
}
