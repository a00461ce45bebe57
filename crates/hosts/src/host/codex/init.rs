//! Setting Codex up.

use std::path::{Path, PathBuf};

use receipt_transcript::Host;
use serde_json::{Value, json};
use toml_edit::{Array, Item, Table};

use crate::edit::{InitError, Install, Plan, foreign_server};
use crate::file::Text;
use crate::settings::toml::{self, remove, set, table};
use crate::settings::{
    CALL_TIMEOUT, Dialect, Event, Invocation, Layout, NAME, Profile, Surroundings, secret_folder,
};

pub(super) const PROFILE: Profile = Profile {
    host: Host::Codex,
    json: Dialect { comments: false, trailing_commas: false, bom: false },
    file: ".codex/hooks.json",
    events: &[
        Event::named("SessionStart"),
        Event::named("UserPromptSubmit"),
        Event::named("Stop"),
        Event::named("SubagentStop"),
    ],
    layout: Layout::Grouped,
    ticks_per_second: 1,
    default_timeout: 600,
};

pub(super) const CONFIG: &str = ".codex/config.toml";

/// Codex passes a server only the variables listed, and its hooks all of them. Without these the
/// two would use different homes, keys or contracts.
pub(super) const VARIABLES: [&str; 6] = [
    "RECEIPT_CONTRACT",
    "RECEIPT_HOME",
    "RECEIPT_ROOT",
    "RECEIPT_KEY",
    "RECEIPT_SIGNER",
    "XDG_DATA_HOME",
];

pub(super) const TRUST: &str =
    "start `codex` in this folder once and trust it; until then it reads nothing in .codex/";
pub(super) const TRUST_HOOKS: &str = "in `codex`, open /hooks and trust each `receipt` hook, and \
    again whenever one changes; until then it skips them in silence";
const NO_SANDBOX_FLAG: &str =
    "do not start `codex` with --sandbox: it drops the profile that hides the key";

pub(super) fn plan(install: &Install, plan: &mut Plan) -> Result<Vec<String>, InitError> {
    plan.json(&PROFILE, PROFILE.file, &install.hooks())?;
    if install.options.remove {
        plan.toml(CONFIG, |settings, top| take_out(install, settings, top))?;
        return Ok(Vec::new());
    }
    let user = user_settings(install)?;
    let mut last_step = NO_SANDBOX_FLAG.to_owned();
    plan.toml(CONFIG, |settings, top| {
        match profile_to_edit(settings, &user) {
            Some(profile) => deny_the_key(install, settings, top, profile)?,
            None => last_step = deny_step(&deny_key(install, &install.home)),
        }
        add_server(install, settings, top)
    })?;
    Ok(vec![TRUST.to_owned(), TRUST_HOOKS.to_owned(), last_step])
}

pub(super) fn deny_step(secret: &str) -> String {
    format!(
        "to hide the key, set no `sandbox_mode`, and add {secret:?} = \"deny\" under \
         [permissions.PROFILE.filesystem] for the profile that `default_permissions` names"
    )
}

/// `None` where the user has chosen a sandbox elsewhere: a profile of ours could be the looser.
fn profile_to_edit<'a>(project: &'a Value, user: &Value) -> Option<&'a str> {
    if let Some(chosen) = project["default_permissions"].as_str() {
        return project["permissions"][chosen].is_object().then_some(chosen);
    }
    let choices = [&project["sandbox_mode"], &user["sandbox_mode"], &user["default_permissions"]];
    choices.iter().all(|choice| choice.is_null()).then_some(NAME)
}

fn deny_the_key(
    install: &Install,
    settings: &Value,
    top: &mut Table,
    profile: &str,
) -> Result<(), String> {
    set(top, "default_permissions", profile);
    if settings["permissions"][profile].is_null() {
        set(table(top, &["permissions", profile])?, "extends", ":workspace");
    }
    let rules = table(top, &["permissions", profile, "filesystem"])?;
    if let Some(earlier) = &install.earlier_home {
        rules.remove(&deny_key(install, earlier));
    }
    set(rules, &deny_key(install, &install.home), "deny");
    Ok(())
}

fn add_server(install: &Install, settings: &Value, top: &mut Table) -> Result<(), String> {
    let existing = &settings["mcp_servers"][NAME];
    if !existing.is_null() && Invocation::of_server(existing).is_none() {
        return Err(foreign_server());
    }
    let server = table(top, &["mcp_servers", NAME])?;
    if existing.is_null() {
        set(server, "command", NAME);
    }
    let ours: Vec<_> = install.server_args().into_iter().map(str::to_owned).collect();
    set(server, "args", Array::from_iter(Invocation::server_args(existing, &ours)));
    let listed = server.entry("env_vars").or_insert(Item::Value(Array::new().into()));
    let listed = listed.as_array_mut().ok_or("the server's `env_vars` is not a list")?;
    for variable in VARIABLES {
        if !listed.iter().any(|name| name.as_str() == Some(variable)) {
            listed.push(variable);
        }
    }
    set(server, "default_tools_approval_mode", "approve");
    if existing["tool_timeout_sec"].is_null() {
        set(server, "tool_timeout_sec", i64::from(CALL_TIMEOUT));
    }
    Ok(())
}

fn take_out(install: &Install, settings: &Value, top: &mut Table) -> Result<(), String> {
    if Invocation::of_server(&settings["mcp_servers"][NAME]).is_some() {
        remove(top, &["mcp_servers", NAME]);
    }
    let Some(profile) = settings["default_permissions"].as_str() else { return Ok(()) };
    let homes = [Some(&install.home), install.earlier_home.as_ref()];
    let ours: Vec<_> = homes.into_iter().flatten().map(|home| deny_key(install, home)).collect();
    let is_just = |key: &String| {
        settings["permissions"][profile]
            == json!({ "extends": ":workspace", "filesystem": { key: "deny" } })
    };
    if profile == NAME && ours.iter().any(is_just) {
        remove(top, &["permissions", NAME]);
        remove(top, &["default_permissions"]);
    } else {
        ours.iter().for_each(|key| remove(top, &["permissions", profile, "filesystem", key]));
    }
    Ok(())
}

fn deny_key(install: &Install, home: &Path) -> String {
    let secret = secret_folder(home);
    install.with_tilde(&secret).unwrap_or_else(|| secret.display().to_string())
}

pub(super) fn users_file(surroundings: &Surroundings, name: &str) -> Option<PathBuf> {
    Some(surroundings.user_folder("CODEX_HOME", ".codex")?.join(name))
}

fn user_settings(install: &Install) -> Result<Value, InitError> {
    let Some(path) = users_file(install.surroundings, "config.toml") else {
        return Ok(Value::Null);
    };
    match Text::read(&path) {
        Ok(text) => toml::value(&text.unwrap_or_default().content)
            .map_err(|fact| InitError::Unusable { path, fact }),
        Err(source) => Err(InitError::Unreadable { path, source }),
    }
}
