//! `doctor`: reads each host's settings for the steps that fail in silence, and tries the set-up.

mod approval;
mod level;
mod rights;
mod signing;

use std::path::Path;

use receipt_access::Workspace;
use receipt_base::Exit;
use receipt_transcript::Host;
use serde::Serialize;

pub use level::Level;

use crate::examine::{Check, Examination, Gap, Guard, Status, gap, other_gaps};
use crate::host::adapter;
use crate::settings::Surroundings;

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
    /// Whether the project has any hook or server of ours for this host, or the user has its plugin.
    pub installed: bool,
    pub level: Level,
    pub checks: Vec<Check>,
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
        None => (signing::with_own_key(&workspace.home), by_settings),
        Some(socket) => signing::with_signer(workspace, socket, by_settings),
    };
    checks.extend([approval::confinement(workspace), approval::approval(workspace)]);
    if hosts.is_empty() {
        let detail = "no host is set up in this project, so no stop is checked";
        checks.push(Check::warn("host", detail, "run `receipt init HOST`"));
    }
    let mut all = checks.iter().chain(hosts.iter().flat_map(|found| &found.checks));
    Checkup { ok: all.all(|check| check.status != Status::Fail), level, checks, hosts }
}

/// Reads settings and nothing else: it starts no program and writes no file.
pub fn diagnose(host: Host, surroundings: &Surroundings) -> Diagnosis {
    let adapter = adapter(host);
    let mut examination = Examination::new(adapter.profile, surroundings);
    let mut guard = (adapter.examine)(&mut examination).and_then(|()| other_gaps(&examination));
    if !examination.installed {
        let mut alone = Examination::new(adapter.profile, surroundings);
        if (adapter.has_plugin)(&mut alone) {
            guard = by_plugin(&mut alone);
            examination = alone;
        }
    }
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

fn by_plugin(examination: &mut Examination) -> Guard {
    examination.installed = true;
    examination.pass("plugin", "the plugin brings the hooks and the MCP server");
    examination.programs(&[]);
    let hint = format!("run `receipt init {}`", examination.profile.host);
    gap("a plugin cannot make the sandbox hide the key", hint)
}
