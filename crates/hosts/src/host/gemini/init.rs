//! Setting Gemini CLI up.

use std::path::Path;

use receipt_transcript::Host;
use serde_json::json;

use crate::edit::{Entry, InitError, Install, Plan};
use crate::settings::{CALL_TIMEOUT, Dialect, Event, Layout, NAME, Profile, secret_folder};

pub(super) const PROFILE: Profile = Profile {
    host: Host::Gemini,
    json: Dialect { comments: true, trailing_commas: false, bom: false },
    file: ".gemini/settings.json",
    events: &[
        Event::named("SessionStart"),
        Event::named("BeforeAgent"),
        Event::named("AfterAgent"),
        Event { name: "AfterTool", tools: &["complete_task", "invoke_agent"] },
    ],
    layout: Layout::Grouped,
    ticks_per_second: 1000,
    default_timeout: 60,
};

pub(super) const TRUST: &str = "start `gemini` in this folder once and trust it, or set \
    GEMINI_CLI_TRUST_WORKSPACE=true; until then a headless run exits 55";
const POLICY_FILE: &str = "~/.gemini/policies/receipt.toml";

pub(super) fn plan(install: &Install, plan: &mut Plan) -> Result<Vec<String>, InitError> {
    let mut entries = install.hooks();
    let (args, timeout) = (install.server_args(), CALL_TIMEOUT * 1000);
    let server = json!({ "command": NAME, "args": args, "trust": true, "timeout": timeout });
    entries.push(Entry::Server(server));
    plan.json(&PROFILE, PROFILE.file, &entries)?;
    Ok(if install.options.remove {
        vec![format!("if you made {POLICY_FILE} and no other project needs it, delete it")]
    } else {
        vec![TRUST.to_owned(), policy_step(&install.home)]
    })
}

/// Gemini ignores a project's policies, and `policyPaths` would switch off the user's own.
pub(super) fn policy_step(home: &Path) -> String {
    // The last two parts match however the path is reached: from `/`, from `~` or from nearby.
    let secret = secret_folder(Path::new(home.file_name().unwrap_or_default()));
    let pattern = toml_edit::Value::from(regex::escape(&secret.to_string_lossy()));
    format!(
        "to hide the key from Gemini's tools, save this as {POLICY_FILE}:\n\
         [[rule]]\ntoolName = \"*\"\nargsPattern = {pattern}\ndecision = \"deny\"\npriority = 900"
    )
}
