//! Checking Codex's settings.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::init::{CONFIG, HOOKS, TRUST, TRUST_HOOKS, VARIABLES, deny_step};
use crate::doctor::{Examination, Guard, gap, is_same, is_within};
use crate::settings::{NAME, strings};

pub(super) fn examine(exam: &mut Examination) -> Guard {
    let user = exam.toml(exam.user_folder("CODEX_HOME", ".codex").map(|f| f.join("config.toml")));
    let mut config = user.clone();
    merge(&mut config, exam.toml(exam.project(CONFIG)));
    let hooks = exam.json(exam.project(HOOKS.file));
    // Read only for the ways round the sandbox that they may hold.
    exam.json(exam.user_folder("CODEX_HOME", ".codex").map(|f| f.join("hooks.json")));
    let server = &config["mcp_servers"][NAME];
    exam.hooks_and_server(&hooks, server);

    if config["features"]["hooks"] == false || config["features"]["codex_hooks"] == false {
        exam.fail("hooks-enabled", "hooks are off under [features]", "take that line out");
    }
    if server.is_object() {
        server_settings(exam, server);
    }

    // Only the user's own file can give trust.
    let is_trusted = members(&user["projects"]).any(|(folder, project)| {
        project["trust_level"] == "trusted" && is_same(Path::new(folder), exam.surroundings.root)
    });
    exam.trust(is_trusted, TRUST);
    hook_trust(exam, &hooks, &user["hooks"]["state"]);
    sandbox(exam, &config)
}

fn server_settings(exam: &mut Examination, server: &Value) {
    if server["enabled"] == false {
        exam.fail("server-approval", "the MCP server is switched off", "take `enabled` off it");
    } else if server["default_tools_approval_mode"] != "approve" {
        exam.fail_for_init("server-approval", "the MCP tools do not run without a prompt");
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

fn hook_trust(exam: &mut Examination, hooks: &Value, states: &Value) {
    let file = exam.surroundings.root.join(HOOKS.file);
    for (event, label) in [("Stop", "stop"), ("SubagentStop", "subagent_stop")] {
        for hook in exam.host.installed_hooks(hooks, event) {
            let place = format!(":{label}:{}:{}", hook.place.0, hook.place.1);
            let is_its_key =
                |key: &str| key.strip_suffix(&place).is_some_and(|f| is_same(Path::new(f), &file));
            let state = members(states).find(|(key, _)| is_its_key(key));
            let state = state.map_or(&Value::Null, |(_, state)| state);
            let fault = match state["trusted_hash"].as_str() {
                _ if state["enabled"] == false => "is switched off",
                None => "is not trusted",
                Some(hash) if hash != trust_hash(label, hook.group, hook.handler) => {
                    "has changed since it was trusted"
                }
                Some(_) => {
                    exam.pass("hook-trust", format!("the {event} hook is trusted"));
                    continue;
                }
            };
            exam.fail("hook-trust", format!("the {event} hook {fault}"), TRUST_HOOKS);
        }
    }
}

/// Codex hashes the hook with its defaults filled in, as compact JSON with sorted keys.
fn trust_hash(event: &str, group: &Value, handler: &Value) -> String {
    let mut normal = json!({ "async": false, "timeout": HOOKS.default_timeout });
    merge(&mut normal, handler.clone());
    let mut identity = json!({ "event_name": event, "hooks": [normal] });
    // Only a subagent's stop has anything to match.
    if let Some(matcher) = group.get("matcher").filter(|_| event != "stop") {
        identity["matcher"] = matcher.clone();
    }
    identity.sort_all_objects();
    format!("sha256:{}", hex::encode(Sha256::digest(identity.to_string())))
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
    let temporary = [Some(PathBuf::from("/tmp")), exam.variable("TMPDIR").map(PathBuf::from)];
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
