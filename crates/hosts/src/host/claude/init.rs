//! Setting Claude Code up.

use std::path::Path;

use receipt_transcript::Host;
use serde_json::json;

use crate::edit::{Entry, InitError, Install, Plan};
use crate::settings::{Dialect, Event, Layout, NAME, Profile};

pub(super) const PROFILE: Profile = Profile {
    host: Host::Claude,
    json: Dialect { comments: false, trailing_commas: false, bom: true },
    file: ".claude/settings.json",
    events: &[
        Event::named("SessionStart"),
        Event::named("UserPromptSubmit"),
        Event::named("Stop"),
        Event::named("SubagentStop"),
        Event { name: "PreToolUse", tools: &["SubagentHandback"] },
    ],
    layout: Layout::Grouped,
    ticks_per_second: 1,
    default_timeout: 600,
};

pub(super) const SERVERS: &str = ".mcp.json";
pub(super) const ALLOW_RULE: &str = "mcp__receipt";
pub(super) const TRUST: &str = "start `claude` in this folder once and trust it; until then it \
    ignores the rule that lets the MCP tools run with no prompt";
pub(super) const SANDBOX: &str = "to keep a worker's scripts from the key, set `sandbox.enabled` \
    to true in .claude/settings.json; on Linux that needs bwrap and socat";

pub(super) fn plan(install: &Install, plan: &mut Plan) -> Result<Vec<String>, InitError> {
    // One slash would mean the project's folder, so an absolute path takes two.
    let deny = |secret: &Path| {
        let path = install.with_tilde(secret).unwrap_or_else(|| format!("/{}", secret.display()));
        format!("Read({path}/**)")
    };
    let mut entries = install.hooks();
    entries.extend([
        Entry::item(&["enabledMcpjsonServers"], NAME),
        Entry::item(&["permissions", "allow"], ALLOW_RULE),
        install.deny_rule(&["permissions", "deny"], deny),
    ]);
    plan.json(&PROFILE, PROFILE.file, &entries)?;
    plan.json(
        &PROFILE,
        SERVERS,
        &[Entry::Server(json!({ "command": NAME, "args": install.server_args() }))],
    )?;
    Ok(if install.options.remove { Vec::new() } else { vec![TRUST.into(), SANDBOX.into()] })
}
