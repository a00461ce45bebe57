//! The plugins: the same hooks as `init` writes, harmless with no program, and never a second judge.

use std::fs;

use serde_json::{Value, json};

use super::Heard;
use super::session::Session;
use crate::world::{World, finish, project};

const HOSTS: [(&str, &str, &str); 3] = [
    ("claude", ".claude-plugin/plugin.json", ".claude/settings.json"),
    ("codex", ".codex-plugin/plugin.json", ".codex/hooks.json"),
    ("gemini", "gemini-extension.json", ".gemini/settings.json"),
];

fn plugin(host: &str, file: &str) -> Value {
    fs::read_to_string(project(&format!("plugins/{host}/{file}"))).unwrap().parse().unwrap()
}

fn command(groups: &Value) -> &str {
    groups[0]["hooks"][0]["command"].as_str().unwrap()
}

#[test]
fn each_has_the_programs_version_and_the_hooks_that_init_writes() {
    for (host, manifest, settings) in HOSTS {
        assert_eq!(plugin(host, manifest)["version"], env!("CARGO_PKG_VERSION"));
        let world = World::new();
        finish(world.as_user("receipt").args(["init", host]), b"").expect(0);
        let mut hooks = plugin(host, "hooks/hooks.json")["hooks"].take();
        for groups in hooks.as_object_mut().unwrap().values_mut() {
            let (_, last) = command(groups).rsplit_once("; ").unwrap();
            groups[0]["hooks"][0]["command"] = json!(last.replace(" --plugin", ""));
        }
        assert_eq!(hooks, world.read(settings).parse::<Value>().unwrap()["hooks"], "{host}");
    }
}

#[test]
fn with_no_program_each_says_how_to_get_it_at_the_start_and_blocks_nothing() {
    let world = World::new();
    for (host, ..) in HOSTS {
        for (event, groups) in plugin(host, "hooks/hooks.json")["hooks"].as_object().unwrap() {
            let ended = world.shell(&format!("PATH=/nowhere; {}", command(groups))).expect(0);
            match event.as_str() {
                "SessionStart" => super::heard(ended).tells("cargo install"),
                _ => assert_eq!(ended.stdout + &ended.stderr, ""),
            }
        }
    }
}

#[test]
fn it_stands_aside_exactly_where_the_host_runs_the_projects_hook() {
    let judges = |session: &Session, event: &str| {
        let reply = "See r-0123456789abcdef0123.";
        session.event(event, json!({ "last_assistant_message": reply, "prompt_response": reply }))
            != Heard::Nothing
    };
    let set_up = |host: &str| {
        let mut session = Session::project();
        session.run(&format!("receipt key new; receipt init {host} --no-checks"), "");
        session.hook = format!("receipt hook {host} --plugin");
        session
    };
    let mut claude = set_up("claude");
    assert!(!judges(&claude, "Stop"));
    claude.hook.insert_str(0, "CLAUDE_PROJECT_DIR=$PWD/below ");
    assert!(judges(&claude, "Stop"), "started in another folder");

    let mut gemini = set_up("gemini");
    assert!(judges(&gemini, "AfterAgent"), "not trusted");
    gemini.hook.insert_str(0, "GEMINI_CLI_TRUST_WORKSPACE=true ");
    assert!(!judges(&gemini, "AfterAgent"));

    assert!(judges(&set_up("codex"), "Stop"), "not trusted");
}

#[test]
fn doctor_knows_a_host_by_its_plugin() {
    for (host, file, text) in [
        ("claude", ".claude/settings.json", r#"{"enabledPlugins": {"receipt@receipt": true}}"#),
        ("codex", ".codex/config.toml", "[plugins.\"receipt@receipt\"]\nenabled = true\n"),
        ("gemini", ".gemini/extensions/receipt/gemini-extension.json", "{}"),
    ] {
        let world = World::new();
        world.write(&format!("../user/{file}"), text);
        let checkup = finish(world.as_user("receipt").arg("doctor"), b"");
        // Codex skips a hook until the user trusts it.
        checkup
            .expect((host == "codex").into())
            .says(&format!("{host} plugin"))
            .never_says("no host");
    }
}
