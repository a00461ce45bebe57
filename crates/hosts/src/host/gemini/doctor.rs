//! Checking Gemini CLI's settings.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;
use serde_json::{Value, json};

use super::init::{PROFILE, TRUST, policy_step};
use crate::examine::{Examination, Guard, gap, is_within};
use crate::settings::{Installed, NAME, strings};

pub(super) fn examine(exam: &mut Examination) -> Guard {
    let user = exam.json(users_file(exam, "settings.json"));
    let project = exam.json(exam.project(PROFILE.file));
    let server = &project["mcpServers"][NAME];
    exam.hooks_and_server(&project, server);

    let setting = |pointer| project.pointer(pointer).or(user.pointer(pointer));
    let listed = |pointer| [&project, &user].into_iter().filter_map(move |s| s.pointer(pointer));
    let ours: Vec<_> =
        PROFILE.events.iter().flat_map(|e| PROFILE.installed_hooks(&project, e.name)).collect();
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

    let is_trusted = is_trusted(exam, &user);
    exam.trust(is_trusted, TRUST);

    let has_policy_paths = listed("/policyPaths").flat_map(strings).next().is_some();
    policy(exam, users_file(exam, "policies"), has_policy_paths);
    gap(
        "Gemini's rule stops `cat` but not a script, and its sandbox is not known to hide the key",
        "to keep a worker from the key, sign as another user with `receipt serve`",
    )
}

pub(super) fn runs(exam: &mut Examination, _: &str, _: &Installed) -> bool {
    let user = exam.json(users_file(exam, "settings.json"));
    is_trusted(exam, &user)
}

pub(super) fn has_plugin(exam: &mut Examination) -> bool {
    // Each rule is a folder and `*`, after `!` if it switches the extension off. The last one wins.
    let switches = exam.json(users_file(exam, "extensions/extension-enablement.json"));
    let covers =
        |rule: &&str| is_within(exam.surroundings.root, Path::new(rule.trim_matches(['!', '*'])));
    let rule = strings(&switches[NAME]["overrides"]).filter(covers).last();
    users_file(exam, "extensions/receipt").is_some_and(|folder| folder.is_dir())
        && rule.is_none_or(|rule| !rule.starts_with('!'))
}

fn users_file(exam: &Examination, name: &str) -> Option<PathBuf> {
    Some(exam.surroundings.user_folder("GEMINI_CLI_HOME", "")?.join(".gemini").join(name))
}

fn is_trusted(exam: &mut Examination, user: &Value) -> bool {
    let folders = exam.json(users_file(exam, "trustedFolders.json"));
    exam.surroundings.variable("GEMINI_CLI_TRUST_WORKSPACE").is_some_and(|on| on == "true")
        || user["security"]["folderTrust"]["enabled"] == false
        || trusts(&folders, exam.surroundings.root)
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
    } else if denies_the_key(exam, users_policies)
        || denies_the_key(exam, users_file(exam, "extensions/receipt/policies"))
    {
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
