//! Checking Codex's settings.

use std::path::{Path, PathBuf};

use receipt_base::Digest;
use serde_json::{Map, Value, json};

use super::init::{CONFIG, PROFILE, TRUST, TRUST_HOOKS, VARIABLES, deny_step, users_file};
use crate::examine::{Examination, Guard, gap, is_same, is_within};
use crate::settings::{Installed, NAME, strings};

const PLUGIN: &str = "receipt@receipt";

pub(super) fn examine(exam: &mut Examination) -> Guard {
    let user = exam.toml(users_file(exam.surroundings, "config.toml"));
    let mut config = user.clone();
    merge(&mut config, exam.toml(exam.project(CONFIG)));
    let hooks = exam.json(exam.project(PROFILE.file));
    // Read only for the ways round the sandbox that they may hold.
    exam.json(users_file(exam.surroundings, "hooks.json"));
    let server = &config["mcp_servers"][NAME];
    exam.hooks_and_server(&hooks, server);

    if config["features"]["hooks"] == false || config["features"]["codex_hooks"] == false {
        exam.fail("hooks-enabled", "hooks are off under [features]", "take that line out");
    }
    if server.is_object() {
        server_settings(exam, server);
    }

    exam.trust(is_trusted(exam, &user), TRUST);
    for event in PROFILE.events.iter().map(|event| event.name) {
        for hook in PROFILE.installed_hooks(&hooks, event) {
            match trust_fault(exam, &user, event, &hook) {
                None => exam.pass("hook-trust", format!("the {event} hook is trusted")),
                Some(fault) => {
                    exam.fail("hook-trust", format!("the {event} hook {fault}"), TRUST_HOOKS);
                }
            }
        }
    }
    sandbox(exam, &config)
}

fn server_settings(exam: &mut Examination, server: &Value) {
    if server["enabled"] == false {
        exam.fail("server-approval", "the MCP server is switched off", "take `enabled` off it");
    } else if server["default_tools_approval_mode"] != "approve" {
        exam.fail_for_init("server-approval", "the MCP tools do not run without a prompt");
    }
    if server["tool_timeout_sec"].is_null() {
        exam.fail_for_init("server-timeout", "no `tool_timeout_sec`, so a long check is cut off");
    }
    let is_missing = |name: &&str| !strings(&server["env_vars"]).any(|listed| listed == *name);
    let missing: Vec<_> = VARIABLES.into_iter().filter(is_missing).collect();
    if !missing.is_empty() {
        let detail = format!(
            "`env_vars` lacks {}, so the server can use another home or contract than the hooks",
            missing.join(", ")
        );
        exam.fail_for_init("server-environment", detail);
    }
}

pub(super) fn runs(exam: &mut Examination, event: &str, hook: &Installed) -> bool {
    let user = exam.toml(users_file(exam.surroundings, "config.toml"));
    is_trusted(exam, &user) && trust_fault(exam, &user, event, hook).is_none()
}

pub(super) fn has_plugin(exam: &mut Examination) -> bool {
    let user = exam.toml(users_file(exam.surroundings, "config.toml"));
    for event in PROFILE.events.iter().map(|event| event.name) {
        let key = format!("{PLUGIN}:hooks/hooks.json:{}:0:0", label(event));
        let state = &user["hooks"]["state"][key];
        if state["trusted_hash"].is_null() || state["enabled"] == false {
            exam.fail(
                "hook-trust",
                format!("the plugin's {event} hook is not trusted"),
                TRUST_HOOKS,
            );
        }
    }
    user["plugins"][PLUGIN].is_object() && user["plugins"][PLUGIN]["enabled"] != false
}

/// Only the user's own file can give trust.
fn is_trusted(exam: &Examination, user: &Value) -> bool {
    members(&user["projects"]).any(|(folder, project)| {
        project["trust_level"] == "trusted" && is_same(Path::new(folder), exam.surroundings.root)
    })
}

/// Why Codex skips `hook`, if it does.
fn trust_fault(
    exam: &Examination,
    user: &Value,
    event: &str,
    hook: &Installed,
) -> Option<&'static str> {
    let (file, label) = (exam.surroundings.root.join(PROFILE.file), label(event));
    let place = format!(":{label}:{}:{}", hook.place.0, hook.place.1);
    let is_its_key =
        |key: &str| key.strip_suffix(&place).is_some_and(|f| is_same(Path::new(f), &file));
    let state = members(&user["hooks"]["state"]).find(|(key, _)| is_its_key(key));
    let state = state.map_or(&Value::Null, |(_, state)| state);
    match state["trusted_hash"].as_str() {
        _ if state["enabled"] == false => Some("is switched off"),
        None => Some("is not trusted"),
        Some(hash) if hash == trust_hash(&label, hook.group, hook.handler) => None,
        Some(_) => Some("has changed since it was trusted"),
    }
}

/// An event's name in snake case.
fn label(event: &str) -> String {
    let gap = |(at, letter): (usize, char)| (at > 0 && letter.is_uppercase()).then_some('_');
    let letters = event.char_indices().flat_map(|place| gap(place).into_iter().chain([place.1]));
    letters.collect::<String>().to_lowercase()
}

/// Codex hashes the hook with its defaults filled in, as compact JSON with sorted keys.
fn trust_hash(event: &str, group: &Value, handler: &Value) -> String {
    let mut normal = json!({ "async": false, "timeout": PROFILE.default_timeout });
    merge(&mut normal, handler.clone());
    let mut identity = json!({ "event_name": event, "hooks": [normal] });
    let has_nothing_to_match = matches!(event, "stop" | "user_prompt_submit");
    if let Some(matcher) = group.get("matcher").filter(|_| !has_nothing_to_match) {
        identity["matcher"] = matcher.clone();
    }
    identity.sort_all_objects();
    format!("sha256:{}", Digest::of(identity.to_string().as_bytes()))
}

fn sandbox(exam: &mut Examination, config: &Value) -> Guard {
    let (home, secret) = (exam.surroundings.home, exam.secret());
    let (rules, base) = profile(config);
    // Of the rules on the key's folder and those above it, the nearest decides.
    let over_the_key = (rules.iter().filter(|(path, _)| !path.starts_with(':')))
        .map(|(path, access)| (exam.locate(path.trim_end_matches("/**")), access))
        .filter(|(folder, _)| is_within(&secret, folder))
        .max_by_key(|(folder, _)| folder.components().count());
    let step = deny_step(&secret.to_string_lossy());
    if !config["sandbox_mode"].is_null() || over_the_key.is_none_or(|(_, access)| access != "deny")
    {
        let hint = if config["sandbox_mode"].is_null() && config["default_permissions"].is_null() {
            "run `receipt init codex`"
        } else {
            &step
        };
        exam.fail("deny-rule", format!("no profile in use denies reading {secret:?}"), hint);
        return gap("the sandbox does not hide the key", "mend `deny-rule`");
    }
    exam.pass("deny-rule", format!("the profile denies {secret:?}, unless --sandbox drops it"));

    if !matches!(base, None | Some(":workspace" | ":read-only")) {
        return gap("the profile builds on one with no known sandbox", "extend \":workspace\"");
    }
    let opens = |path: &str, access: &Value| match access.as_str() {
        Some("deny") => false,
        Some("read") => is_within(&exam.locate(path), &secret),
        _ => path == ":root" || exam.reaches(path, home),
    };
    if let Some((path, _)) = rules.iter().find(|(path, access)| opens(path, access)) {
        return gap(format!("the profile's rule on {path:?} opens the home"), "take that rule out");
    }
    let temporary =
        [Some(PathBuf::from("/tmp")), exam.surroundings.variable("TMPDIR").map(PathBuf::from)];
    if temporary.iter().flatten().any(|folder| is_within(home, folder)) {
        return gap(
            "the home is in the temp folder, which a worker may write",
            "move the home out",
        );
    }
    Ok(())
}

/// The file rules of the profile in use, with those it inherits, and the built-in one it ends at.
fn profile(config: &Value) -> (Map<String, Value>, Option<&str>) {
    let mut rules = Map::new();
    let mut name = config["default_permissions"].as_str();
    // No more steps than there are profiles, so that a cycle ends.
    for _ in members(&config["permissions"]) {
        let Some(profile) = name.and_then(|name| config["permissions"].get(name)) else { break };
        for (path, access) in members(&profile["filesystem"]) {
            rules.entry(path).or_insert_with(|| access.clone());
        }
        name = profile["extends"].as_str();
    }
    (rules, name)
}

fn merge(lower: &mut Value, upper: Value) {
    match (lower, upper) {
        (_, Value::Null) => {}
        (Value::Object(lower), Value::Object(upper)) => {
            for (key, value) in upper {
                merge(lower.entry(key).or_insert(Value::Null), value);
            }
        }
        (lower, upper) => *lower = upper,
    }
}

fn members(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten()
}
