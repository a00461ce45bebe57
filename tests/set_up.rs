//! `receipt init` and `receipt doctor` on the command line.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::world::{BINARY, Ended, World, ends, finish};

/// Runs `receipt` as a user who has no settings but those in `../user`.
fn receipt(world: &World, arguments: &str) -> Ended {
    finish(world.as_user(BINARY).args(arguments.split(' ')), b"")
}

fn failed(checkup: &Value) -> Vec<&str> {
    let hosts = checkup["hosts"].as_array().unwrap().iter();
    let checks = hosts.chain([checkup]).flat_map(|part| part["checks"].as_array().unwrap());
    let failed = checks.filter(|check| check["status"] == "fail");
    failed.map(|check| check["name"].as_str().unwrap()).collect()
}

#[test]
fn init_changes_nothing_the_second_time_and_remove_undoes_it() {
    for host in ["claude", "codex", "gemini", "cursor"] {
        let world = World::new();
        receipt(&world, &format!("init {host} --dry-run")).expect(0).says("would create");
        assert_eq!(world.sh("ls -A"), "");
        receipt(&world, &format!("init {host}")).expect(0).says("created").says("left for you");
        assert_eq!(receipt(&world, &format!("--json init {host}")).json()["files"], json!([]));
        receipt(&world, &format!("init {host} --remove")).expect(0);
        assert_eq!(world.sh("find . -type f"), "");
    }
}

#[test]
fn init_leaves_settings_that_it_cannot_parse_untouched() {
    let world = World::with(&[(".claude/settings.json", "{ \"hooks\": ")]);
    assert_eq!(receipt(&world, "--json init claude").statuses(), ends(2, "bad-settings"));
    assert_eq!(world.sh("find . -type f -exec cat {} +"), "{ \"hooks\": ");
}

#[test]
fn doctor_passes_once_the_user_has_taken_the_step_that_init_names() {
    let world = World::new();
    receipt(&world, "doctor").expect(0).says("no host is set up").says("level shared");
    assert!(failed(&receipt(&world, "--json doctor claude").expect(1).json()).contains(&"hook"));
    receipt(&world, "init claude").expect(0);
    assert_eq!(failed(&receipt(&world, "--json doctor").expect(1).json()), ["trust"]);

    let trusted =
        json!({ "projects": { world.root.to_str().unwrap(): { "hasTrustDialogAccepted": true } } });
    world.write("../user/.claude.json", trusted.to_string());
    receipt(&world, "doctor").expect(0).says("a new receipt verifies").says("level shared");
    assert_eq!(world.sh("ls ../user/.local/share/receipt/records"), "");
    assert!(!receipt(&world, "doctor").stdout.contains("***"));
}

#[test]
fn doctor_fails_where_no_receipt_can_be_issued() {
    let world = World::with(&[("../file", "")]);
    let no_home = receipt(&world, "--json doctor --home ../file/home").expect(1).json();
    assert_eq!(failed(&no_home), ["store", "key"]);
    world.sh("receipt key new; rm -r ../home/secret");
    assert_eq!(failed(&receipt(&world, "--json doctor --home ../home").expect(1).json()), ["key"]);
}

#[test]
fn doctor_objects_to_exactly_the_flags_that_the_hook_or_the_server_refuses() {
    let mut program = receipt_cli::command();
    program.build();
    let flags = program.get_subcommands().flat_map(|verb| verb.get_arguments());
    let spellings: BTreeSet<Vec<String>> = flags
        .filter_map(|flag| {
            // A length of time is a path and a text too.
            let value =
                flag.get_possible_values().pop().map_or("9s".into(), |it| it.get_name().into());
            let value = flag.get_action().takes_values().then_some(value);
            Some([format!("--{}", flag.get_long()?)].into_iter().chain(value).collect())
        })
        .collect();
    assert!(spellings.contains(&vec!["--timeout".into(), "9s".into()]), "{spellings:?}");

    let world = World::new();
    receipt(&world, "init claude").expect(0);
    let (hooks, servers) = (world.read(".claude/settings.json"), world.read(".mcp.json"));
    for words in spellings {
        let flag = words.join(" ");
        world.write(".claude/settings.json", hooks.replace(" || ", &format!(" {flag} || ")));
        let quoted = format!(r#""mcp", "{}""#, words.join(r#"", ""#));
        world.write(".mcp.json", servers.replace(r#""mcp""#, &quoted));
        let checkup = receipt(&world, "--json doctor").json();
        for (check, verb) in [("hook", "hook claude"), ("server", "mcp")] {
            let line = format!("receipt {verb} {flag}");
            let is_refused = program.clone().try_get_matches_from(line.split(' ')).is_err();
            // With that flag the project's hook would stand aside for itself.
            let is_useless = flag == "--plugin";
            assert_eq!(failed(&checkup).contains(&check), is_refused || is_useless, "{line}");
        }
    }
}

const MAKEFILE: (&str, &str) = ("Makefile", "test:\n\ttouch ran\n");

fn approval(world: &World) -> String {
    let checkup = receipt(world, "--json doctor").json();
    let checks = checkup["checks"].as_array().unwrap();
    assert!(checks.iter().any(|check| check["name"] == "confinement"), "{checkup}");
    let check = checks.iter().find(|check| check["name"] == "approval").unwrap();
    format!("{} {}", check["status"], check["detail"]).replace('"', "")
}

#[test]
fn init_writes_the_terms_that_it_finds_shows_them_approves_them_and_runs_none() {
    for init in ["init", "init codex"] {
        let world = World::with(&[MAKEFILE]);
        receipt(&world, &format!("{init} --dry-run")).expect(0).says("would approve: make test");
        assert_eq!(world.sh("ls -A . ..").replace('\n', " "), ".: Makefile  ..: project ");
        receipt(&world, init).expect(0).says("created receipt.toml").says("approved: make test");
        assert!(
            world.read("receipt.toml").contains("make test") && !world.root.join("ran").exists()
        );
        assert_eq!(approval(&world), "ok the hook and the server may run `make test`");
    }
}

#[test]
fn terms_that_are_there_are_kept_and_count_only_once_approved() {
    let terms = "# ours\r\n[[check]]\r\nrun = 'make lint'\r\n";
    let world = World::with(&[MAKEFILE, ("receipt.toml", terms)]);
    assert!(approval(&world).starts_with("warn no check of receipt.toml is approved"));
    assert_eq!(receipt(&world, "--json init").json()["checks"], json!(["make lint"]));
    assert_eq!(world.read("receipt.toml"), terms);
    world.write("receipt.toml", terms.replace("lint", "other"));
    assert_eq!(
        approval(&world),
        "warn receipt.toml has changed, and the hook still runs `make lint`"
    );
    receipt(&world, "init")
        .expect(0)
        .says("approved: make other")
        .says("no longer approved: make lint");
}

#[test]
fn no_checks_approves_none_and_takes_an_approval_back() {
    let world = World::with(&[MAKEFILE]);
    receipt(&world, "init claude --no-checks").expect(0).never_says("approved");
    assert!(!world.root.join("receipt.toml").exists());
    for withdraw in ["init claude --no-checks", "init --remove"] {
        receipt(&world, "init claude").expect(0);
        receipt(&world, "init claude --remove").expect(0).never_says("no longer");
        receipt(&world, withdraw).expect(0).says("no longer approved: make test");
        assert!(approval(&world).starts_with("warn no check"));
    }
}

#[test]
fn init_says_what_to_write_where_it_finds_no_check_and_writes_nothing_beside_bad_terms() {
    let world = World::new();
    receipt(&world, "init").expect(0).says("[[check]]");
    receipt(&world, "init --allow-run").expect(2);
    world.write("receipt.toml", "[[chek]]\nrun = 'make'\n");
    receipt(&world, "init claude").expect(2).says("receipt.toml");
    assert_eq!(world.sh("ls -A"), "receipt.toml\n");
}
