//! `doctor`: reads each host's settings for the steps that fail in silence, and tries the set-up.

mod bypass;
mod commands;
mod examination;
mod rights;
mod trial;

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;

use receipt_access::Workspace;
use receipt_base::Exit;
use serde::Serialize;

pub(crate) use examination::{Examination, is_same, is_within};

use crate::Host;

/// The project and the environment that the host would be started in. Paths are absolute.
pub struct Surroundings<'a> {
    pub root: &'a Path,
    pub home: &'a Path,
    pub user_home: Option<&'a Path>,
    /// All of the environment: `PATH`, and each host has a few variables of its own.
    pub variables: &'a HashMap<OsString, OsString>,
}

#[derive(Debug, Serialize)]
pub struct Checkup {
    /// Nothing failed.
    pub ok: bool,
    /// The lowest that is in force in any of `hosts`.
    pub level: Level,
    /// Those that depend on no host.
    pub checks: Vec<Check>,
    pub hosts: Vec<Diagnosis>,
}

impl Checkup {
    pub fn exit(&self) -> Exit {
        if self.ok { Exit::Confirmed } else { Exit::Refuted }
    }
}

#[derive(Debug, Serialize)]
pub struct Diagnosis {
    pub host: Host,
    /// Whether the project has any hook or server of ours for this host.
    pub installed: bool,
    pub level: Level,
    pub checks: Vec<Check>,
}

/// What the user's and the project's settings put in force. A flag given to the host, or an
/// administrator's settings, are not seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    /// A worker can read the key.
    Shared,
    /// The host's sandbox keeps a worker from the key.
    Guarded,
    /// Another user holds the key, and a worker cannot change which keys are trusted.
    Isolated,
}

#[derive(Debug, Serialize)]
pub struct Check {
    /// Stable and kebab-case. Several checks may share one.
    pub name: &'static str,
    pub status: Status,
    pub detail: String,
    /// What to do, unless all is well. It may run over several lines.
    pub hint: Option<String>,
}

impl Check {
    fn pass(name: &'static str, detail: impl Into<String>) -> Self {
        Self { name, status: Status::Ok, detail: detail.into(), hint: None }
    }

    fn warn(name: &'static str, detail: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { name, status: Status::Warn, detail: detail.into(), hint: Some(hint.into()) }
    }

    fn fail(name: &'static str, detail: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { status: Status::Fail, ..Self::warn(name, detail, hint) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Ok,
    /// It works, but less well than it could, or it cannot be checked.
    Warn,
    /// Something that `init` promises does not happen.
    Fail,
}

/// `Ok` if the host's sandbox keeps a worker from the key.
pub(crate) type Guard = Result<(), Gap>;

/// Why it does not, and what to do about that.
pub(crate) struct Gap {
    detail: String,
    hint: String,
}

pub(crate) fn gap(detail: impl Into<String>, hint: impl Into<String>) -> Guard {
    Err(Gap { detail: detail.into(), hint: hint.into() })
}

/// Examines `host`, or else each host that the project has settings of ours for. It keeps no record.
pub fn doctor(
    host: Option<Host>,
    workspace: &Workspace,
    signer: Option<&Path>,
    surroundings: &Surroundings,
) -> Checkup {
    let examine = |host: &Host| diagnose(*host, surroundings);
    let hosts: Vec<Diagnosis> = match host {
        Some(host) => vec![examine(&host)],
        None => Host::ALL.iter().map(examine).filter(|found| found.installed).collect(),
    };
    let by_settings = hosts.iter().map(|found| found.level).min().unwrap_or(Level::Shared);
    let (mut checks, level) = match signer {
        None => (trial::with_own_key(&workspace.home), by_settings),
        Some(socket) => trial::with_signer(workspace, socket, by_settings),
    };
    if hosts.is_empty() {
        let detail = "no host is set up in this project, so no stop is checked";
        checks.push(Check::warn("host", detail, "run `receipt init HOST`"));
    }
    let mut all = checks.iter().chain(hosts.iter().flat_map(|found| &found.checks));
    Checkup { ok: all.all(|check| check.status != Status::Fail), level, checks, hosts }
}

/// Reads settings and nothing else: it starts no program and writes no file.
pub fn diagnose(host: Host, surroundings: &Surroundings) -> Diagnosis {
    let mut examination = Examination::new(host, surroundings);
    let guard = (host.adapter().examine)(&mut examination).and_then(|()| other_gaps(&examination));
    let level = match guard {
        Ok(()) => {
            examination.pass("sandbox", "the sandbox is on, and hides the key");
            Level::Guarded
        }
        Err(Gap { detail, hint }) => {
            examination.warn("sandbox", detail, hint);
            Level::Shared
        }
    };
    Diagnosis { host, installed: examination.installed, level, checks: examination.checks }
}

/// The ways round a sandbox that do not depend on the host.
fn other_gaps(examination: &Examination) -> Guard {
    let Surroundings { root, home, .. } = examination.surroundings;
    let in_doubt = |check: &Check| {
        matches!(check.name, "settings" | "home" | "trust") && check.status != Status::Ok
    };
    if let Some(check) = examination.checks.iter().find(|check| in_doubt(check)) {
        let name = check.name;
        return gap(
            "the sandbox may not be in force for this home",
            format!("mend `{name}` first"),
        );
    }
    if is_within(home, root) {
        return gap("the home is in the project, which a worker may write", "move the home out");
    }
    examination
        .settings
        .iter()
        .try_for_each(|settings| bypass::in_settings(examination, settings))?;
    bypass::by_link(&examination.secret())?;
    let key = examination.variable("RECEIPT_KEY").map(|key| root.join(key));
    if key.is_some_and(|key| !is_within(&key, &examination.secret())) {
        return gap("RECEIPT_KEY names a key that no rule hides", "unset RECEIPT_KEY");
    }
    Ok(())
}
