//! Checking Gemini CLI's settings.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;
use serde_json::{Value, json};

use super::init::{HOOKS, TRUST, policy_step};
use crate::doctor::{Examination, Guard, gap, is_within};
use crate::settings::{NAME, strings};

pub(super) fn examine(exam: &mut Examination) -> Guard {
    let folder = exam.user_folder("GEMINI_CLI_HOME", "").map(|home| home.join(".gemini"));
    let users = |name| folder.as_ref().map(|folder| folder.join(name));
    let user = exam.json(users("settings.json"));
    let project = exam.json(exam.project(HOOKS.file));
    let server = &project["mcpServers"][NAME];
    exam.hooks_and_server(&project, server);

    let setting = |pointer| project.pointer(pointer).or(user.pointer(pointer));
    let listed = |pointer| [&project, &user].into_iter().filter_map(move |s| s.pointer(pointer));
    let ours: Vec<_> =
        HOOKS.events.iter().flat_map(|e| exam.host.installed_hooks(&project, e.name)).collect();
    let names_ours = |name| {
        ours.iter().any(|hook| hook.handler["command"] == name || hook.handler["name"] == name)
    };
    if setting("/hooksConfig/enabled") == Some(&json!(false))
        || listed("/hooksConfig/disabled").flat_map(strings).any(names_ours)
    {
        exam.fail("hooks-enabled", "`hooksConfig` switches the hook off", "take that setting out");
    }

    if listed("/mcp/excluded").flat_map(strings).any(|name| name == NAME)
        || setting("/mcp/allowed").is_some_and(|list| !strings(list).any(|name| name == NAME))
    {
        exam.fail(
            "server-approval",
            "the MCP server is shut out",
            "see `mcp.allowed`, `mcp.excluded`",
        );
    } else if server.is_object() && server["trust"] != true {
        exam.fail_for_init("server-approval", "the MCP tools do not run without a prompt");
    }

    let folders = exam.json(users("trustedFolders.json"));
    let is_trusted = exam.variable("GEMINI_CLI_TRUST_WORKSPACE").is_some_and(|on| on == "true")
        || user["security"]["folderTrust"]["enabled"] == false
        || trusts(&folders, exam.surroundings.root);
    exam.trust(is_trusted, TRUST);

    let has_policy_paths = listed("/policyPaths").flat_map(strings).next().is_some();
    policy(exam, users("policies"), has_policy_paths);
    gap(
        "Gemini's rule stops `cat` but not a script, and its sandbox is not known to hide the key",
        "to keep a worker from the key, sign as another user with `receipt serve`",
    )
}

/// The most specific entry that covers the root decides.
fn trusts(folders: &Value, root: &Path) -> bool {
    let covers = |(folder, trust): &(&String, &Value)| {
        let folder = Path::new(folder);
        is_within(root, folder.parent().filter(|_| *trust == "TRUST_PARENT").unwrap_or(folder))
    };
    let entries = folders.as_object().into_iter().flatten();
    let nearest = entries.filter(covers).max_by_key(|(folder, _)| folder.len());
    nearest.is_some_and(|(_, trust)| trust == "TRUST_FOLDER" || trust == "TRUST_PARENT")
}

fn policy(exam: &mut Examination, users_policies: Option<PathBuf>, has_policy_paths: bool) {
    let step = policy_step(exam.surroundings.home);
    if has_policy_paths {
        let detail = "`policyPaths` is set, which switches off the policies in ~/.gemini/policies/";
        exam.fail("deny-rule", detail, "take `policyPaths` out of Gemini's settings");
    } else if denies_the_key(exam, users_policies) {
        exam.pass("deny-rule", "a policy denies tools that name the key's folder");
    } else if denies_the_key(exam, exam.project(".gemini/policies")) {
        exam.fail("deny-rule", "the policy is in .gemini/policies/, which Gemini ignores", step);
    } else {
        exam.warn("deny-rule", "no policy keeps Gemini's tools from the key", step);
    }
}

fn denies_the_key(exam: &mut Examination, policies: Option<PathBuf>) -> bool {
    let args = json!({ "file_path": exam.secret().join("key").to_string_lossy() }).to_string();
    let denies = |rule: &Value| {
        let pattern = rule["argsPattern"].as_str().and_then(|pattern| Regex::new(pattern).ok());
        rule["decision"] == "deny"
            && rule["toolName"] == "*"
            && pattern.is_some_and(|pattern| pattern.is_match(&args))
    };
    let entries = policies.and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten();
    entries
        .filter_map(|entry| Some(entry.ok()?.path()))
        .filter(|path| path.extension().is_some_and(|extension| extension == "toml"))
        .any(|path| exam.toml(Some(path))["rule"].as_array().into_iter().flatten().any(denies))
}
