//! Setting Cursor up.

use std::path::Path;

use receipt_transcript::Host;
use serde_json::json;

use crate::edit::{Entry, InitError, Install, Plan};
use crate::settings::{Dialect, Event, Layout, NAME, Profile};

/// Cursor's own `loop_limit`, 5 unless set, ends a run of follow-ups.
pub(super) const PROFILE: Profile = Profile {
    host: Host::Cursor,
    // What Cursor refuses is not documented, so nothing is held against a file that parses.
    json: Dialect { comments: true, trailing_commas: true, bom: true },
    file: ".cursor/hooks.json",
    events: &[Event::named("sessionStart"), Event::named("stop"), Event::named("subagentStop")],
    layout: Layout::Flat,
    ticks_per_second: 1,
    default_timeout: 60,
};

pub(super) const SERVERS: &str = ".cursor/mcp.json";
pub(super) const PERMISSIONS: &str = ".cursor/cli.json";
pub(super) const ALLOW_RULE: &str = "Mcp(receipt:*)";
pub(super) const TRUST: &str = "open this folder in Cursor and trust the workspace";
pub(super) const HEADLESS: &str =
    "run a headless agent under `receipt supervise`: with -p, Cursor fires no stop hook";

pub(super) fn plan(install: &Install, plan: &mut Plan) -> Result<Vec<String>, InitError> {
    let mut hooks = vec![Entry::Required("version", json!(1))];
    hooks.extend(install.hooks());
    plan.json(&PROFILE, PROFILE.file, &hooks)?;

    // Cursor does not promise to start a server in the project's folder.
    let args = [install.server_args(), vec!["--root", "${workspaceFolder}"]].concat();
    plan.json(
        &PROFILE,
        SERVERS,
        &[Entry::Server(json!({ "type": "stdio", "command": NAME, "args": args }))],
    )?;

    let allow = Entry::item(&["permissions", "allow"], ALLOW_RULE);
    plan.json(
        &PROFILE,
        PERMISSIONS,
        &[allow, install.deny_rule(&["permissions", "deny"], deny_rule)],
    )?;
    Ok(if install.options.remove { Vec::new() } else { vec![TRUST.into(), HEADLESS.into()] })
}

pub(super) fn deny_rule(secret: &Path) -> String {
    format!("Read({}/**)", secret.display())
}
