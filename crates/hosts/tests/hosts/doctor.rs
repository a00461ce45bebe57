//! Finding the steps of a host's set-up that fail in silence, and the level in force.
#![cfg(unix)]

use std::collections::HashMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;

use receipt_hosts::{Diagnosis, Host, Level, Options, Status, Surroundings, diagnose};
use serde_json::{Value, json};

use crate::project::{PLAIN, Project};

const CLAUDE: &str = ".claude/settings.json";
const CLAUDE_LOCAL: &str = ".claude/settings.local.json";
const CODEX: &str = ".codex/config.toml";
const CODEX_HOOKS: &str = ".codex/hooks.json";
const CODEX_USER: &str = "~/.codex/config.toml";
const GEMINI: &str = ".gemini/settings.json";
const POLICY: &str = "~/.gemini/policies/receipt.toml";

/// What Codex 0.177.3 accepts as trust in the hooks that `init` writes.
const CODEX_HASHES: [(&str, &str); 4] = [
    ("session_start", "726a52539f6a30426a92295aa9840d4224d8f3bd55a7b3e10d90c326ce80223e"),
    ("user_prompt_submit", "1d1502bb63ef8dff1e2bb8542f6c09c1ccbec5a00da4961aebde1176ee50676c"),
    ("stop", "143abadc08c9acf6224552ec02d7a4b61e128e0a0c6e627d616b9ad66ca7be05"),
    ("subagent_stop", "c1740295d979be9dcb0e89f8fd3ae39bb6b8bac75a8ce07766b5c48bcf1daae9"),
];

/// `init`, and then every step that it leaves to the user but the sandbox.
fn set_up(host: Host) -> Project {
    let project = Project::new();
    let steps = project.init(host, PLAIN).steps;
    for program in ["~/bin/receipt", "~/bin/bwrap", "~/bin/socat"] {
        project.write(program, "");
        fs::set_permissions(project.path(program), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let root = project.root.to_str().unwrap();
    let trusted = json!({"projects": {root: {"hasTrustDialogAccepted": true}}});
    project.write("~/.claude.json", trusted.to_string());
    project.write("~/.gemini/trustedFolders.json", json!({root: "TRUST_FOLDER"}).to_string());
    if let Some(at) = steps[1].find("[[rule]]") {
        project.write(POLICY, &steps[1][at..]);
    }
    let mut codex = format!("[projects.\"{root}\"]\ntrust_level = \"trusted\"\n");
    for (event, hash) in CODEX_HASHES {
        codex += &format!("[hooks.state.\"{root}/{CODEX_HOOKS}:{event}:0:0\"]\n");
        codex += &format!("trusted_hash = \"sha256:{hash}\"\n");
    }
    project.write(CODEX_USER, codex);
    project
}

fn examine(project: &Project, host: Host, more: &[(&str, &str)]) -> Diagnosis {
    let mut variables = HashMap::from([("PATH".into(), project.path("~/bin").into())]);
    variables.extend(more.iter().map(|&(name, value)| (name.into(), value.into())));
    let Project { root, home, user_home, .. } = project;
    diagnose(host, &Surroundings { root, home, user_home: Some(user_home), variables: &variables })
}

fn failures(diagnosis: &Diagnosis) -> Vec<&'static str> {
    let failed = diagnosis.checks.iter().filter(|check| check.status == Status::Fail);
    let mut names: Vec<_> = failed.inspect(|c| assert!(c.hint.is_some())).map(|c| c.name).collect();
    names.dedup();
    names
}

#[test]
fn a_finished_set_up_has_no_failure_and_a_bare_project_is_not_installed() {
    for &host in Host::ALL {
        let diagnosis = examine(&set_up(host), host, &[]);
        assert!(diagnosis.installed && failures(&diagnosis).is_empty(), "{diagnosis:#?}");

        let bare = examine(&Project::new(), host, &[]);
        assert!(!bare.installed && failures(&bare).starts_with(&["hook", "server", "program"]));
        assert_eq!(bare.level, Level::Shared);
    }
}

#[test]
fn the_longer_timeouts_of_allow_run_pass() {
    let project = set_up(Host::Gemini);
    project.init(Host::Gemini, Options { allow_run: true, ..PLAIN });
    assert_eq!(failures(&examine(&project, Host::Gemini, &[])), [""; 0]);
    project.replace(GEMINI, "600000", "60000");
    assert_eq!(failures(&examine(&project, Host::Gemini, &[])), ["hook-timeout"]);
}

#[test]
fn each_silent_fault_is_found_and_nothing_else_is_blamed() {
    use Host::{Claude, Codex, Cursor, Gemini};
    let hooks = "\"hooks\": {";
    #[rustfmt::skip]
    let cases = [
        (Claude, CLAUDE, " || exit 1", "", "hook-exit"),
        (Claude, CLAUDE, "\"SubagentStop\"", "\"subagentStop\"", "hook"),
        (Claude, CLAUDE, "\"SessionStart\"", "\"SessionEnd\"", "hook"),
        (Claude, CLAUDE, "(SubagentHandback)", "(Bash)", "hook"),
        (Claude, CLAUDE, "\"timeout\"", "\"async\": true, \"timeout\"", "hook"),
        (Claude, CLAUDE, "hook claude", "hook claude --alow-run", "hook"),
        (Claude, CLAUDE, "hook claude", "hook claude --parent", "hook"),
        (Claude, CLAUDE, "hook claude", "hook claude --timeout soon", "hook"),
        (Claude, CLAUDE, "hook claude", "hook claude >/dev/null", "hook"),
        (Claude, CLAUDE, "receipt hook claude", "lint && receipt hook claude > log", "hook"),
        (Claude, CLAUDE, "\"SubagentStop\": [\n      {", "\"SubagentStop\": [{\"matcher\": \"writer\",", "hook"),
        (Claude, CLAUDE, "\"SessionStart\": [\n      {", "\"SessionStart\": [{\"matcher\": \"compact\",", "hook"),
        (Claude, ".mcp.json", "\"mcp\"", "\"mcp\", \"--parnet\"", "server"),
        (Claude, CLAUDE, "60", "30", "hook-timeout"),
        (Claude, CLAUDE, hooks, "\"disableAllHooks\": true, \"hooks\": {", "hooks-enabled"),
        (Claude, CLAUDE, "hook claude", "hook claude --home=/other", "home"),
        (Claude, CLAUDE, "receipt hook", "/gone/receipt hook", "program"),
        (Claude, CLAUDE, "\"mcp__receipt\"", "", "server-approval"),
        (Claude, CLAUDE, "enabledMcp", "disabledMcp", "server-approval"),
        (Claude, CLAUDE, "share/receipt", "share/other", "deny-rule"),
        (Claude, ".mcp.json", "\"mcp\"", "", "server"),
        (Claude, "~/.claude.json", "true", "false", "trust"),
        (Codex, CODEX_USER, "\"trusted\"", "\"untrusted\"", "trust"),
        (Codex, CODEX_USER, ":subagent_stop:", ":session_end:", "hook-trust"),
        (Codex, CODEX_USER, "trusted_hash", "enabled = false\ntrusted_hash", "hook-trust"),
        (Codex, CODEX_HOOKS, "hook codex", "hook codex --allow-fetch", "hook-trust"),
        (Codex, CODEX_USER, "[projects", "features.hooks = false\n[projects", "hooks-enabled"),
        (Codex, CODEX_USER, "[projects", "sandbox_mode = \"read-only\"\n[projects", "deny-rule"),
        (Codex, CODEX, ", \"XDG_DATA_HOME\"", "", "server-environment"),
        (Codex, CODEX, "tool_timeout_sec", "# ", "server-timeout"),
        (Codex, CODEX, "\"approve\"", "\"prompt\"", "server-approval"),
        (Codex, CODEX, "permissions = \"receipt\"", "permissions = \":workspace\"", "deny-rule"),
        (Gemini, GEMINI, "60000", "60", "hook-timeout"),
        (Gemini, GEMINI, "complete_task|", "", "hook"),
        (Gemini, GEMINI, "\"trust\": true", "\"trust\": false", "server-approval"),
        (Gemini, GEMINI, hooks, "\"policyPaths\": [\"p\"], \"hooks\": {", "deny-rule"),
        (Gemini, GEMINI, hooks, "\"hooksConfig\": {\"enabled\": false}, \"hooks\": {", "hooks-enabled"),
        (Gemini, "~/.gemini/trustedFolders.json", "TRUST_FOLDER", "DO_NOT_TRUST", "trust"),
        (Cursor, ".cursor/hooks.json", hooks, "\"hooks\": {\"Stop\": [],", "hooks-enabled"),
        (Cursor, ".cursor/cli.json", "Read(", "Write(", "deny-rule"),
    ];
    for (host, file, old, new, expected) in cases {
        let project = set_up(host);
        project.replace(file, old, new);
        assert_eq!(failures(&examine(&project, host, &[])), [expected], "{host}: {old} to {new}");
    }
}

#[test]
fn the_environment_can_hide_the_program_or_move_the_home() {
    let project = set_up(Host::Claude);
    let with = |variable| failures(&examine(&project, Host::Claude, &[variable]));
    assert_eq!(with(("PATH", "/nowhere")), ["program"]);
    assert_eq!(with(("XDG_DATA_HOME", "/other")), ["home"]);
    assert_eq!(with(("CLAUDE_CONFIG_DIR", "/nowhere")), ["trust"]);
}

#[test]
fn codexs_own_settings_are_where_its_variable_says() {
    let project = set_up(Host::Codex);
    let moved = project.path("~/moved");
    fs::rename(project.path("~/.codex"), &moved).unwrap();
    assert_eq!(failures(&examine(&project, Host::Codex, &[])), ["trust", "hook-trust"]);
    let variable = ("CODEX_HOME", moved.to_str().unwrap());
    assert_eq!(failures(&examine(&project, Host::Codex, &[variable])), [""; 0]);
}

#[test]
fn an_absolute_deny_rule_with_one_slash_is_named_as_such() {
    let project = set_up(Host::Claude);
    project.replace(CLAUDE, "Read(~", &format!("Read({}", project.user_home.display()));
    let checks = examine(&project, Host::Claude, &[]).checks;
    assert!(checks.iter().any(|c| c.status == Status::Fail && c.detail.contains("two slashes")));
    project.replace(CLAUDE, "Read(", "Read(/");
    assert_eq!(failures(&examine(&project, Host::Claude, &[])), [""; 0]);
}

#[test]
fn a_gemini_policy_in_the_project_is_found_to_be_in_the_wrong_place() {
    let project = set_up(Host::Gemini);
    project.write(".gemini/policies/receipt.toml", project.read(POLICY));
    fs::remove_file(project.path(POLICY)).unwrap();
    assert_eq!(failures(&examine(&project, Host::Gemini, &[])), ["deny-rule"]);
}

#[test]
fn init_and_doctor_both_name_a_file_that_the_host_would_pass_over() {
    for (host, file, start, end, fault) in [
        (Host::Claude, CLAUDE, "// why\n", "}", Some("a comment")),
        (Host::Claude, CLAUDE, "\u{feff}", "}", None),
        (Host::Codex, CODEX_HOOKS, "\u{feff}", "}", Some("a byte order mark")),
        (Host::Gemini, GEMINI, "// why\n", "}", None),
        (Host::Gemini, GEMINI, "", ",}", Some("a trailing comma")),
    ] {
        let project = set_up(host);
        let text = project.read(file);
        project.write(file, format!("{start}{}{end}", text.trim_end().strip_suffix('}').unwrap()));
        let failed = failures(&examine(&project, host, &[]));
        assert_eq!(failed, Vec::from_iter(fault.map(|_| "settings")), "{host}");
        let first_step = &project.init(host, PLAIN).steps[0];
        assert_eq!(first_step.contains(fault.unwrap_or(file)), fault.is_some(), "{first_step}");
    }
}

fn claude_with_sandbox() -> Project {
    let project = set_up(Host::Claude);
    project.write("~/.claude/settings.json", r#"{"sandbox": {"enabled": true}}"#);
    project
}

#[test]
fn claude_is_guarded_only_while_its_sandbox_runs_and_has_no_hole() {
    let level = |project: &Project| examine(project, Host::Claude, &[]).level;
    assert_eq!(level(&set_up(Host::Claude)), Level::Shared);
    let with_local = |settings: Value| {
        let project = claude_with_sandbox();
        project.write(CLAUDE_LOCAL, settings.to_string());
        level(&project)
    };
    for harmless in [
        json!({}),
        json!({"sandbox": {"filesystem": {"allowWrite": ["~/.cache"]}}}),
        json!({"permissions": {"allow": ["Edit(/src/**)"]}}),
        json!({"permissions": {"allow": ["Bash"]}, "sandbox": {"allowUnsandboxedCommands": false}}),
    ] {
        assert_eq!(with_local(harmless.clone()), Level::Guarded, "{harmless}");
    }
    for hole in [
        json!({"sandbox": {"enabled": false}}),
        json!({"sandbox": {"excludedCommands": ["python3"]}}),
        json!({"sandbox": {"filesystem": {"allowWrite": ["~/.local"]}}}),
        json!({"sandbox": {"filesystem": {"allowRead": ["~/.local/share/receipt/secret/key"]}}}),
        json!({"permissions": {"defaultMode": "bypassPermissions"}}),
        json!({"permissions": {"allow": ["Edit(~/**)"]}}),
        json!({"permissions": {"allow": ["Edit(//**)"]}}),
        json!("not an object"),
    ] {
        assert_eq!(with_local(hole.clone()), Level::Shared, "{hole}");
    }
    for needed in ["~/.claude.json", CLAUDE] {
        let project = claude_with_sandbox();
        fs::remove_file(project.path(needed)).unwrap();
        assert_eq!(level(&project), Level::Shared, "{needed}");
    }
    let project = claude_with_sandbox();
    assert_eq!(examine(&project, Host::Claude, &[("RECEIPT_KEY", "key")]).level, Level::Shared);
    fs::remove_file(project.path("~/bin/socat")).unwrap();
    assert_eq!(level(&project) == Level::Shared, cfg!(target_os = "linux"));
}

#[test]
fn a_home_that_the_sandbox_lets_a_worker_write_is_shared() {
    let mut project = claude_with_sandbox();
    project.home = project.root.join("home");
    project.init(Host::Claude, PLAIN);
    assert_eq!(examine(&project, Host::Claude, &[]).level, Level::Shared);

    let mut project = set_up(Host::Codex);
    project.home = "/tmp/receipt-home".into();
    project.init(Host::Codex, PLAIN);
    assert_eq!(examine(&project, Host::Codex, &[]).level, Level::Shared);
}

#[test]
fn codex_is_guarded_only_while_a_trusted_profile_hides_the_key_and_the_home() {
    let with = |file, old, new| {
        let mut project = set_up(Host::Codex);
        project.home = "/srv/receipt".into();
        project.init(Host::Codex, PLAIN);
        project.replace(file, old, new);
        examine(&project, Host::Codex, &[]).level
    };
    assert_eq!(with(CODEX, "\"deny\"", "\"deny\"\n\"/srv/other\" = \"write\""), Level::Guarded);
    assert_eq!(with(CODEX, "\"deny\"", "\"deny\"\n\"/srv\" = \"write\""), Level::Shared);
    assert_eq!(with(CODEX, "\"deny\"", "\"read\""), Level::Shared);
    assert_eq!(with(CODEX, ":workspace", ":danger-full-access"), Level::Shared);
    assert_eq!(with(CODEX, ":workspace", "receipt"), Level::Shared);
    assert_eq!(with(CODEX_USER, "\"trusted\"", "\"untrusted\""), Level::Shared);
}

#[test]
fn a_flag_that_goes_round_the_sandbox_lowers_the_level() {
    for (file, old, new, level) in [
        (".mcp.json", r#""mcp""#, r#""mcp", "--allow-fetch""#, Level::Guarded),
        (".mcp.json", r#""mcp""#, r#""mcp", "--allow-run""#, Level::Shared),
        (".mcp.json", r#""mcp""#, r#""mcp", "--parent""#, Level::Shared),
        (".mcp.json", r#""mcp""#, r#""mcp", "--key=team.key""#, Level::Shared),
        (CLAUDE, "hook claude", "hook claude --allow-run", Level::Shared),
    ] {
        let project = claude_with_sandbox();
        project.replace(file, old, new);
        assert_eq!(examine(&project, Host::Claude, &[]).level, level, "{new}");
    }
}

#[test]
fn gemini_and_cursor_are_never_called_guarded() {
    for host in [Host::Gemini, Host::Cursor] {
        let project = set_up(host);
        project.write("~/.gemini/settings.json", r#"{"security": {"toolSandboxing": true}}"#);
        assert_eq!(examine(&project, host, &[]).level, Level::Shared);
    }
}

#[test]
fn harmless_adjustments_to_the_hook_are_no_failure() {
    for (old, new) in [
        ("hook claude", "--root . hook claude --timeout=20s --color never 2>>log"),
        ("receipt hook", "cd . && receipt hook"),
        ("\"Stop\": [\n      {", "\"Stop\": [{\"matcher\": \".*\","),
        ("\"SubagentStop\": [\n      {", "\"SubagentStop\": [{\"matcher\": \".*\","),
    ] {
        let project = set_up(Host::Claude);
        project.replace(CLAUDE, old, new);
        assert_eq!(failures(&examine(&project, Host::Claude, &[])), [""; 0], "{new}");
    }
}

#[test]
fn a_way_round_the_sandbox_counts_wherever_it_is_set() {
    let server = json!({"command": "npx", "args": ["receipt", "mcp", "--allow-run"]});
    let hook = |command| json!({"hooks": {"Stop": [{"hooks": [{"command": command}]}]}});
    let with = |file: &str, pointer: &str, value: Value| {
        let project = claude_with_sandbox();
        project.write(CLAUDE_LOCAL, "{}");
        let mut settings = project.json(file);
        let keys = pointer
            .split_terminator('/')
            .map(|key| key.replace("ROOT", project.root.to_str().unwrap()));
        *keys.fold(&mut settings, |inner, key| &mut inner[key]) = value;
        project.write(file, settings.to_string());
        examine(&project, Host::Claude, &[]).level
    };
    for (file, pointer, value) in [
        (CLAUDE_LOCAL, "", hook("receipt hook claude --allow-run")),
        (CLAUDE_LOCAL, "", hook("lint && sh -c 'receipt hook claude --allow-run'")),
        (CLAUDE_LOCAL, "", hook("RECEIPT_KEY=k receipt hook claude")),
        (CLAUDE, "env/RECEIPT_KEY", json!("team.key")),
        (CLAUDE, "env/RECEIPT_HOME", json!("/srv/other")),
        (".mcp.json", "mcpServers/receipt/env/RECEIPT_KEY", json!("team.key")),
        (".mcp.json", "mcpServers/second", server.clone()),
        ("~/.claude.json", "mcpServers/second", server.clone()),
        ("~/.claude.json", "projects/ROOT/mcpServers/second", server.clone()),
    ] {
        assert_eq!(with(file, pointer, value.clone()), Level::Shared, "{pointer} {value}");
    }
    assert_eq!(with("~/.claude.json", "projects/other/mcpServers/a", server), Level::Guarded);
    assert_eq!(with(CLAUDE_LOCAL, "", hook("deno run --allow-run lint.ts")), Level::Guarded);
}

#[test]
fn a_key_that_is_a_link_is_not_guarded() {
    let project = claude_with_sandbox();
    project.write("team.key", "");
    fs::create_dir_all(project.home.join("secret")).unwrap();
    std::os::unix::fs::symlink(project.path("team.key"), project.home.join("secret/a.key"))
        .unwrap();
    assert_eq!(examine(&project, Host::Claude, &[]).level, Level::Shared);
}
