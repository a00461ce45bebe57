//! Merging our entries into a project's settings, and taking them out again.

use std::fs;

use receipt_hosts::{Action, Host, Options};
use serde_json::{Value, json};

use crate::captures::captures;
use crate::project::{PLAIN, Project, REMOVE};

const CLAUDE: &str = ".claude/settings.json";
const CODEX: &str = ".codex/config.toml";
const GEMINI: &str = ".gemini/settings.json";
const ALL_FLAGS: Options = Options { allow_run: true, allow_fetch: true, ..PLAIN };

const JSON_FILES: &[(Host, &str)] = &[
    (Host::Claude, CLAUDE),
    (Host::Claude, ".mcp.json"),
    (Host::Codex, ".codex/hooks.json"),
    (Host::Gemini, GEMINI),
    (Host::Cursor, ".cursor/mcp.json"),
    (Host::Cursor, ".cursor/cli.json"),
];

/// `init` changes the file, changes nothing the second time, and is undone to the byte.
fn assert_round_trip(host: Host, file: &str, original: &[u8]) -> Vec<u8> {
    let project = Project::new();
    project.write(file, original);
    let before = project.snapshot();
    assert!(project.init(host, PLAIN).files.iter().any(|change| change.path == file));
    let edited = fs::read(project.path(file)).unwrap();
    assert_eq!(project.init(host, PLAIN).files, []);
    project.init(host, ALL_FLAGS);
    project.init(host, REMOVE);
    assert_eq!(project.snapshot(), before, "{host}: {}", String::from_utf8_lossy(&edited));
    edited
}

#[test]
fn a_fresh_project_gets_the_settings_that_worked_in_the_real_hosts() {
    let Some(captures) = captures() else { return };
    let project = Project::new();
    for &host in Host::ALL {
        project.init(host, PLAIN);
    }
    let sample = |name: &str| fs::read_to_string(captures.join(name)).unwrap();
    for (file, name) in [
        (CLAUDE, "claude/settings.json"),
        (".mcp.json", "claude/mcp.json"),
        (".codex/hooks.json", "codex/hooks.json"),
        (GEMINI, "gemini/settings.json"),
        (".cursor/mcp.json", "cursor/mcp.json"),
    ] {
        assert_holds(&project.json(file), &sample(name).parse().unwrap());
    }
    assert_holds(&project.toml(CODEX), &toml::from_str(&sample("codex/config.toml")).unwrap());
}

/// `whole` has every field of `part`, with the same value.
fn assert_holds(whole: &Value, part: &Value) {
    match part.as_object() {
        Some(fields) => fields.iter().for_each(|(name, value)| assert_holds(&whole[name], value)),
        None => assert_eq!(whole, part),
    }
}

#[test]
fn a_long_mcp_call_gets_its_time_unless_the_user_has_set_another() {
    let project = Project::new();
    for (host, file, ours) in
        [(Host::Codex, CODEX, "tool_timeout_sec = 3600"), (Host::Gemini, GEMINI, "3600000")]
    {
        project.init(host, PLAIN);
        project.replace(file, ours, &ours.replace("3600", "7200"));
        assert_eq!(project.init(host, PLAIN).files, []);
    }
}

#[test]
fn removing_leaves_no_file_or_folder_that_only_we_filled() {
    for &host in Host::ALL {
        let project = Project::new();
        let done = project.init(host, PLAIN);
        assert!(done.files.iter().all(|change| change.action == Action::Created));
        assert!(!done.steps.is_empty());
        assert_eq!(project.init(host, REMOVE).files.len(), done.files.len());
        assert_eq!(project.snapshot().len(), 0, "{host}");
        assert_eq!(project.init(host, REMOVE).files, []);
    }
}

#[test]
fn a_dry_run_names_the_same_files_and_writes_none() {
    for &host in Host::ALL {
        let project = Project::new();
        let dry = project.init(host, Options { dry_run: true, ..PLAIN });
        assert_eq!(project.snapshot().len(), 0);
        assert_eq!(dry.files, project.init(host, PLAIN).files);
    }
}

#[test]
fn json_in_any_layout_comes_back_to_the_byte() {
    let settings = json!({
        "z": "é", "permissions": {"allow": ["Bash(ls)"], "deny": []},
        "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "lint"}]}]},
        "mcpServers": {"other": {"command": "other"}}, "a": 1.50
    });
    let pretty = format!("{settings:#}\n");
    let one_line = json!({"z": [1], "permissions": {"allow": ["x"]}, "hooks": {"Stop": [{}]}});
    for text in [
        pretty.clone(),
        pretty.trim_end().to_owned(),
        pretty.replace("  ", "\t"),
        format!("\u{feff}{}", pretty.replace("  ", "    ").replace('\n', "\r\n")),
        one_line.to_string(),
        "{ \"a\": 1 }\n".to_owned(),
        "{\n  \"permissions\": { \"allow\": [\"a\", \"b\"] },\n  \"b\": 2\n}\n".to_owned(),
        "// top\n{\n  // why\n  \"a\": 1, // here\n\n  /* b */ \"b\": 2 // last\n  // end\n}\n// foot\n"
            .to_owned(),
        "{\n  \"a\": [1,],\n}\n".to_owned(),
        "{\n  // nothing yet\n}\n".to_owned(),
    ] {
        for &(host, file) in JSON_FILES {
            assert_round_trip(host, file, text.as_bytes());
        }
    }
    let utf16: Vec<_> =
        format!("\u{feff}{pretty}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(assert_round_trip(Host::Claude, CLAUDE, &utf16).starts_with(b"\xff\xfe{\0"));
}

#[test]
fn new_json_takes_the_files_indentation_and_line_ending() {
    let edited = assert_round_trip(Host::Claude, ".mcp.json", b"{\r\n\t\"a\": 1\r\n}\r\n");
    let expected = "{\n\t\"a\": 1,\n\t\"mcpServers\": {\n\t\t\"receipt\": {\n\t\t\t\"command\": \
                    \"receipt\",\n\t\t\t\"args\": [\"mcp\"]\n\t\t}\n\t}\n}\n";
    assert_eq!(String::from_utf8(edited).unwrap(), expected.replace('\n', "\r\n"));
}

#[test]
fn toml_in_any_layout_comes_back_to_the_byte() {
    let text = "# mine\nmodel = 'x'  # why\n\n[mcp_servers.other]\n  command = \"o\"\n\n[z]\na = 1\n# end\n";
    for text in [
        text.to_owned(),
        format!("\u{feff}{}", text.replace('\n', "\r\n")),
        text.replacen('\n', "\r\n", 2),
        "model = \"x\"".to_owned(),
        "# only a comment\n".to_owned(),
        "# about z\n[z]\na = 1\n".to_owned(),
        "mcp_servers.other.command = \"o\"\n".to_owned(),
        "mcp_servers = { other = { command = \"o\" } }\n".to_owned(),
        "default_permissions = \"mine\"\n[permissions.mine]\nextends = \":read-only\"\n".to_owned(),
    ] {
        let edited =
            String::from_utf8(assert_round_trip(Host::Codex, CODEX, text.as_bytes())).unwrap();
        let settings: Value = toml::from_str(&edited).unwrap();
        assert_eq!(settings["mcp_servers"]["receipt"]["args"], json!(["mcp"]), "{edited}");
        let profile = &settings["permissions"][settings["default_permissions"].as_str().unwrap()];
        assert_eq!(profile["filesystem"]["~/.local/share/receipt/secret"], "deny", "{edited}");
    }
}

#[test]
fn other_flags_and_another_home_update_our_entries_in_place() {
    let mut project = Project::new();
    for &host in Host::ALL {
        project.init(host, PLAIN);
    }
    project.home = "/srv/it's mine".into();
    for &host in Host::ALL {
        project.init(host, ALL_FLAGS);
    }
    let flags = "--home \"/srv/it's mine\" --allow-run --allow-fetch --timeout 590s";
    let claude = project.json(CLAUDE);
    let command = format!("receipt hook claude {flags} || exit 1");
    assert_eq!(
        claude["hooks"]["SubagentStop"],
        json!([{"hooks": [{"type": "command", "command": command, "timeout": 600}]}])
    );
    assert_eq!(claude["permissions"]["deny"], json!(["Read(//srv/it's mine/secret/**)"]));
    assert_eq!(project.json(GEMINI)["hooks"]["AfterTool"][0]["hooks"][0]["timeout"], 600_000);
    assert_eq!(
        project.json(".cursor/hooks.json")["hooks"]["stop"],
        json!([{"command": format!("receipt hook cursor {flags}"), "timeout": 600}])
    );
    let codex = project.toml(CODEX);
    assert_eq!(
        codex["mcp_servers"]["receipt"]["args"],
        json!(["mcp", "--home", "/srv/it's mine", "--allow-run", "--allow-fetch"])
    );
    assert_eq!(
        codex["permissions"]["receipt"]["filesystem"],
        json!({"/srv/it's mine/secret": "deny"})
    );

    // Removing needs neither the flags nor the home that were given.
    project.home = "/elsewhere".into();
    for &host in Host::ALL {
        project.init(host, REMOVE);
    }
    assert_eq!(project.snapshot().len(), 0);
}

#[test]
fn the_users_own_adjustments_to_our_entries_stay() {
    let project = Project::new();
    let ours = json!({"type": "command", "command": "\"$DIR/my bin\"/receipt hook gemini"});
    let theirs = json!({"type": "command", "command": "echo receipt hook gemini"});
    let settings = json!({
        "hooks": {"AfterAgent": [{"hooks": [theirs, ours]}, {"hooks": [ours]}]},
        "mcpServers": {"receipt": {"command": "/opt/receipt", "env": {"A": "1"}}}
    });
    project.write(GEMINI, format!("{settings:#}"));
    project.init(Host::Gemini, PLAIN);
    let settings = project.json(GEMINI);
    let command = "\"$DIR/my bin\"/receipt hook gemini || exit 1";
    let ours = json!({"type": "command", "command": command, "timeout": 60_000});
    assert_eq!(settings["hooks"]["AfterAgent"], json!([{"hooks": [theirs, ours]}]));
    assert_eq!(
        settings["mcpServers"]["receipt"],
        json!({"command": "/opt/receipt", "env": {"A": "1"}, "args": ["mcp"], "trust": true, "timeout": 3_600_000})
    );
    project.init(Host::Gemini, REMOVE);
    assert_eq!(project.json(GEMINI), json!({"hooks": {"AfterAgent": [{"hooks": [theirs]}]}}));
}

#[test]
fn a_sandbox_that_the_user_chose_for_codex_is_never_replaced() {
    for (file, choice) in [
        (CODEX, "default_permissions = \":read-only\"\n"),
        (CODEX, "sandbox_mode = \"read-only\"\n"),
        ("~/.codex/config.toml", "default_permissions = \"strict\"\n"),
        ("~/elsewhere/config.toml", "default_permissions = \"strict\"\n"),
    ] {
        let mut project = Project::new();
        if file.contains("elsewhere") {
            project.variables.insert("CODEX_HOME".into(), project.path("~/elsewhere").into());
        }
        project.write(file, choice);
        let steps = project.init(Host::Codex, PLAIN).steps;
        assert!(steps.iter().any(|step| step.contains("secret\" = \"deny\"")));
        assert!(project.read(file).starts_with(choice));
        assert!(!project.read(CODEX).contains("permissions.receipt"));
        assert_ne!(project.toml(CODEX)["default_permissions"], "receipt");
    }
}

#[test]
fn one_unusable_file_means_that_none_is_written() {
    let foreign = r#"{"mcpServers": {"receipt": {"command": "scan-receipts"}}}"#;
    let deep = "[".repeat(100_000);
    for (host, file, content, fact) in [
        (Host::Claude, ".mcp.json", &b"{\n\"a\": }"[..], "line 2"),
        (Host::Claude, ".mcp.json", b"{\"a\": 1 \"b\": 2}", "line 1"),
        (Host::Claude, ".mcp.json", b"[]", "not a JSON object"),
        (Host::Claude, ".mcp.json", deep.as_bytes(), "line 1"),
        (Host::Claude, ".mcp.json", b"{\"a\": \"\xe9\"}", "not valid UTF-8"),
        (Host::Claude, ".mcp.json", b"{\"mcpServers\": []}", "`mcpServers` is not an object"),
        (Host::Claude, ".mcp.json", foreign.as_bytes(), "does not run `receipt`"),
        (Host::Claude, CLAUDE, b"{\"hooks\": {\"Stop\": {}}}", "`hooks.Stop` is not a list"),
        (Host::Gemini, GEMINI, b"{\"hooks\": {}, \"hooks\": {}}", "twice"),
        (Host::Codex, CODEX, b"a = 1\nb = \n", "line 2"),
        (Host::Codex, CODEX, b"mcp_servers = 1\n", "not a table"),
        (Host::Cursor, ".cursor/cli.json", b"{", "line 1"),
    ] {
        let project = Project::new();
        project.write(file, content);
        let before = project.snapshot();
        let failure = project.try_init(host, PLAIN).unwrap_err();
        assert_eq!(failure.code().name(), "bad-settings");
        let message = failure.to_string();
        assert!(message.contains(file) && message.contains(fact), "{message}");
        assert_eq!(project.snapshot(), before);
    }
}

#[test]
fn a_home_that_a_host_would_expand_is_refused() {
    let mut project = Project::new();
    project.home = "/srv/$USER".into();
    assert_eq!(project.try_init(Host::Gemini, PLAIN).unwrap_err().code().name(), "bad-home");
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_files_mode_and_a_link_inside_the_root_are_kept() {
        let project = Project::new();
        project.write("real.json", "{}\n");
        fs::set_permissions(project.path("real.json"), fs::Permissions::from_mode(0o640)).unwrap();
        symlink("real.json", project.path(".mcp.json")).unwrap();
        project.init(Host::Claude, PLAIN);
        assert!(project.read("real.json").contains("mcpServers"));
        project.init(Host::Claude, REMOVE);
        assert!(project.path(".mcp.json").is_symlink());
        assert_eq!(project.read("real.json"), "{}\n");
        let mode = fs::metadata(project.path("real.json")).unwrap().permissions().mode();
        assert_eq!(mode & 0o777, 0o640);
    }

    #[test]
    fn a_link_out_of_the_root_is_not_followed() {
        for (link, target) in [(".claude", "~/"), (".mcp.json", "~/real"), (".mcp.json", "~/gone")]
        {
            let project = Project::new();
            project.write("~/real", "{}");
            symlink(project.path(target), project.path(link)).unwrap();
            assert_eq!(
                project.try_init(Host::Claude, PLAIN).unwrap_err().code().name(),
                "outside-root"
            );
            assert_eq!(fs::read_dir(&project.root).unwrap().count(), 1);
            assert_eq!(fs::read_dir(&project.user_home).unwrap().count(), 1);
            assert_eq!(project.read("~/real"), "{}");
        }
    }
}

#[test]
fn flags_and_time_that_the_user_added_outlast_any_later_init() {
    let project = Project::new();
    Host::ALL.iter().for_each(|&host| drop(project.init(host, PLAIN)));
    project.replace(CLAUDE, "hook claude", r#"hook claude --root \"$DIR/a b\" --timeout=90s"#);
    project.replace(CLAUDE, "60", "100");
    project.replace(GEMINI, "60000", "900000");
    project.replace(".cursor/mcp.json", "${workspaceFolder}", "/srv/app");
    for file in [".mcp.json", CODEX] {
        project.replace(file, r#"["mcp""#, r#"["mcp", "--parent""#);
    }
    let before = project.snapshot();
    for &host in Host::ALL {
        assert_eq!(project.init(host, PLAIN).files, [], "{host}");
        project.init(host, ALL_FLAGS);
        project.init(host, PLAIN);
    }
    assert_eq!(project.snapshot(), before);
}

#[test]
fn init_takes_out_what_breaks_the_hook_and_gives_a_longer_deadline_its_time() {
    let project = Project::new();
    project.init(Host::Claude, PLAIN);
    project.replace(CLAUDE, "hook claude", "hook claude --alow-run --timeout 2m > /dev/null");
    project.init(Host::Claude, PLAIN);
    let command = "receipt hook claude --timeout 2m || exit 1";
    let hook = json!({"type": "command", "command": command, "timeout": 130});
    assert_eq!(project.json(CLAUDE)["hooks"]["Stop"], json!([{"hooks": [hook]}]));
}

#[test]
fn a_command_of_the_users_that_runs_our_hook_gets_no_second_one() {
    for command in [
        "lint >&2 && receipt hook claude || exit 1",
        "receipt hook claude --json;lint",
        "A=1 receipt hook claude",
        "sh -c 'cd .. && /opt/receipt hook claude'",
    ] {
        let project = Project::new();
        let theirs = json!([{"hooks": [{"type": "command", "command": command}]}]);
        project.write(CLAUDE, json!({"hooks": {"Stop": theirs}}).to_string());
        assert!(project.init(Host::Claude, PLAIN).steps[0].contains("Stop hook"), "{command}");
        assert_eq!(project.json(CLAUDE)["hooks"]["Stop"], theirs);
        project.init(Host::Claude, REMOVE);
        assert_eq!(project.json(CLAUDE), json!({"hooks": {"Stop": theirs}}));
    }
}
