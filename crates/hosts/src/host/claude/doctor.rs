//! Checking Claude Code's settings.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::init::{ALLOW_RULE, PROFILE, SANDBOX, SERVERS, TRUST};
use crate::examine::{Examination, Guard, gap, is_same, is_within};
use crate::settings::{NAME, strings};

/// The user's, the project's and the local settings. Lists add up; for the rest the last wins.
struct Layers([Value; 3]);

impl Layers {
    fn read(exam: &mut Examination) -> Self {
        let user = exam.surroundings.user_folder("CLAUDE_CONFIG_DIR", ".claude");
        let user = user.map(|folder| folder.join("settings.json"));
        let files = [user, exam.project(PROFILE.file), exam.project(".claude/settings.local.json")];
        Self(files.map(|file| exam.json(file)))
    }

    fn get(&self, pointer: &str) -> &Value {
        self.0.iter().rev().find_map(|layer| layer.pointer(pointer)).unwrap_or(&Value::Null)
    }

    fn list(&self, pointer: &'static str) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(move |layer| layer.pointer(pointer)).flat_map(strings)
    }
}

pub(super) fn examine(exam: &mut Examination) -> Guard {
    let layers = Layers::read(exam);
    let servers = exam.json(exam.project(SERVERS));
    exam.hooks_and_server(&layers.0[1], &servers["mcpServers"][NAME]);

    hooks_enabled(exam, &layers);
    server_approval(exam, &layers);

    let state =
        exam.surroundings.user_folder("CLAUDE_CONFIG_DIR", "").map(|f| f.join(".claude.json"));
    let state = exam.json(state);
    let is_trusted =
        state["projects"].as_object().into_iter().flatten().any(|(folder, project)| {
            project["hasTrustDialogAccepted"] == true
                && is_same(Path::new(folder), exam.surroundings.root)
        });
    exam.trust(is_trusted, TRUST);

    let is_denied = deny_rule(exam, &layers);
    sandbox(exam, &layers)?;
    if is_denied { Ok(()) } else { gap("the sandbox does not hide the key", "mend `deny-rule`") }
}

pub(super) fn has_plugin(exam: &mut Examination) -> bool {
    let layers = Layers::read(exam);
    hooks_enabled(exam, &layers);
    layers.get("/enabledPlugins/receipt@receipt") == true
}

fn hooks_enabled(exam: &mut Examination, layers: &Layers) {
    if layers.get("/disableAllHooks") == true {
        exam.fail("hooks-enabled", "`disableAllHooks` is set", "take it out of Claude's settings");
    }
}

fn server_approval(exam: &mut Examination, layers: &Layers) {
    let lists = |pointer, wanted: &[&str]| layers.list(pointer).any(|item| wanted.contains(&item));
    let whole_server = [ALLOW_RULE, "mcp__receipt__*"];
    if lists("/disabledMcpjsonServers", &[NAME]) || lists("/permissions/deny", &whole_server) {
        let hint = "take it out of `disabledMcpjsonServers` and `permissions.deny`";
        exam.fail("server-approval", "the MCP server is switched off", hint);
    } else if !lists("/enabledMcpjsonServers", &[NAME])
        && layers.get("/enableAllProjectMcpServers") != true
    {
        exam.fail_for_init("server-approval", "the MCP server is not in `enabledMcpjsonServers`");
    } else if !lists("/permissions/allow", &whole_server) {
        exam.fail_for_init("server-approval", "no rule lets the MCP tools run with no prompt");
    }
}

fn deny_rule(exam: &mut Examination, layers: &Layers) -> bool {
    let secret = exam.secret();
    let folders: Vec<_> = layers
        .list("/permissions/deny")
        .filter_map(|rule| rule.strip_prefix("Read(")?.strip_suffix("/**)"))
        .collect();
    let meant = |folder: &str| match folder.strip_prefix("//") {
        Some(absolute) => Some(PathBuf::from(format!("/{absolute}"))),
        None => (folder == "~" || folder.starts_with("~/")).then(|| exam.locate(folder)),
    };
    if folders.iter().filter_map(|folder| meant(folder)).any(|folder| is_within(&secret, &folder)) {
        exam.pass("deny-rule", format!("a rule denies reading {secret:?}"));
        return true;
    }
    let one_slash =
        |folder: &&str| folder.starts_with('/') && is_within(&secret, Path::new(folder));
    let detail = match folders.into_iter().find(one_slash) {
        Some(folder) => format!("the rule on {folder:?} denies nothing: it needs two slashes"),
        None => format!("no rule denies reading {secret:?}"),
    };
    exam.fail_for_init("deny-rule", detail);
    false
}

fn sandbox(exam: &Examination, layers: &Layers) -> Guard {
    if layers.get("/sandbox/enabled") != true || layers.get("/sandbox/filesystem/disabled") == true
    {
        return gap("the sandbox is off, so a worker's script can read the key", SANDBOX);
    }
    let needed: &[&str] = if cfg!(target_os = "linux") { &["bwrap", "socat"] } else { &[] };
    if let Some(missing) = needed.iter().find(|program| exam.find_program(program).is_none()) {
        return gap(format!("the sandbox cannot start without {missing}"), "install it");
    }
    if let Some(command) = layers.list("/sandbox/excludedCommands").next() {
        let detail = format!("{command:?} runs outside the sandbox");
        return gap(detail, "empty `sandbox.excludedCommands`");
    }
    let shell_needs_no_prompt = layers.get("/permissions/defaultMode") == "bypassPermissions"
        || layers
            .list("/permissions/allow")
            .any(|rule| rule == "Bash" || rule.starts_with("Bash("));
    if shell_needs_no_prompt && layers.get("/sandbox/allowUnsandboxedCommands") != false {
        let detail = "a worker can ask to leave the sandbox, and an allow rule says yes for you";
        return gap(detail, "set `sandbox.allowUnsandboxedCommands` to false");
    }
    let (home, secret) = (exam.surroundings.home, exam.secret());
    for (pointer, folder) in [
        ("/sandbox/filesystem/allowWrite", home),
        ("/sandbox/filesystem/allowRead", &secret),
        ("/permissions/additionalDirectories", home),
    ] {
        if let Some(path) = layers.list(pointer).find(|path| exam.reaches(path, folder)) {
            let setting = pointer[1..].replace('/', ".");
            return gap(format!("{path:?} opens the home"), format!("take it out of `{setting}`"));
        }
    }
    let edits = layers.list("/permissions/allow").filter_map(|rule| rule.strip_prefix("Edit("));
    let mut paths = edits.filter_map(|rule| rule.strip_suffix(')'));
    match paths.find(|path| exam.reaches(path.strip_prefix('/').unwrap_or(path), home)) {
        Some(path) => gap(format!("an `Edit` rule on {path:?} opens the home"), "narrow that rule"),
        None => Ok(()),
    }
}
