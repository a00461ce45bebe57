//! What every verb shares: exit statuses, JSON, flags, and output that is safe to show.

use std::{io, process::Stdio};

use crate::world::{BINARY, World, ends};

fn world() -> World {
    World::with(&[("a.txt", "red\n")])
}

#[test]
fn bad_usage_is_exit_two_and_help_is_not() {
    let world = world();
    for command in [
        "",
        "guess",
        "measure",
        "measure a.txt --as yaml",
        "verify --max-age soon",
        "verify --allow-private",
        "run",
    ] {
        world.receipt(command).expect(2);
        assert_eq!(world.error(command), ends(2, "usage"), "{command}");
    }
    world.receipt("--help").expect(0).says("measure");
}

#[test]
fn an_error_in_json_has_the_schema_the_fact_and_a_hint() {
    let world = world();
    let failed = world.receipt("measure gone.txt --json").expect(2).json();
    assert!(failed["schema"] == 1 && failed["error"]["hint"].is_string());
    assert!(failed["error"]["message"].as_str().unwrap().contains("gone.txt"));
}

#[test]
fn a_flag_outranks_its_variable_before_or_after_the_verb() {
    let world = world();
    let id = world.issue("--home ../other measure a.txt");
    assert!(!world.home.exists());
    assert_eq!(world.verify(&format!("{id} --home ../other")), ends(0, "verified"));
}

#[test]
fn the_default_home_is_in_the_data_folder() {
    let world = world();
    world.sh(r#"unset RECEIPT_HOME XDG_DATA_HOME; HOME="$PWD/../user" receipt measure a.txt"#);
    assert!(world.outside.join("user/.local/share/receipt/secret").is_dir());
}

#[test]
fn a_closed_pipe_changes_no_verdict() {
    let world = world();
    let id = world.issue("measure a.txt");
    for (command, code) in [
        (&*format!("verify {id}"), 0),
        (&format!("verify {id} --claim lines=9"), 1),
        (&format!("verify {id} --claim lines=9 --json"), 1),
        ("quote a.txt green", 1),
        ("run sh -c 'seq 100000; exit 3'", 1),
        ("verify", 2),
        ("measure gone", 2),
    ] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let mut process = world.command(BINARY);
        process.args(shlex::split(command).unwrap()).stdin(Stdio::null());
        let status = process.stderr(writer.try_clone().unwrap()).stdout(writer).status().unwrap();
        assert_eq!(status.code(), Some(code), "{command}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_result_that_could_not_be_printed_is_no_success() {
    let world = world();
    world.shell("receipt measure a.txt > /dev/full").expect(2).says("standard output");
    world.shell("receipt quote a.txt green > /dev/full").expect(1);
}

#[test]
fn a_name_or_a_hit_cannot_forge_a_line_or_drive_a_terminal() {
    let name = "x\nverified  y\u{1b}[2J.md";
    let world = World::with(&[(name, "# plum \u{1b}[2J\rverified\n")]);
    let id = world.issue("measure .");
    let mut commands = vec!["measure .".into(), "search plum".into(), format!("show {id}")];
    commands.extend([format!("verify {id} --claim lines=9"), format!("measure '{name}.gone'")]);
    commands.push(format!("quote '{name}:7' plum"));
    for command in commands {
        let ended = world.receipt(&command).says("x\\nverified");
        ended.never_says("\nverified").never_says("\r").never_says("\u{1b}");
    }
}

#[test]
fn colour_and_progress_stay_out_of_a_pipe_unless_asked_for() {
    let world = world();
    assert_eq!(world.receipt("quote a.txt red").never_says("\u{1b}").stderr, "");
    world.receipt("quote a.txt red --color always").says("\u{1b}[");
    world.shell("CLICOLOR_FORCE=1 NO_COLOR=1 receipt quote a.txt red").never_says("\u{1b}");
}

#[test]
fn completions_are_a_script_that_knows_the_verbs() {
    let world = world();
    world.sh("receipt completions bash | bash -n");
    for shell in ["bash", "zsh", "fish"] {
        world.receipt(&format!("completions {shell}")).expect(0).says("measure").says("max-age");
    }
}

#[test]
fn a_slip_of_the_hand_loses_nothing() {
    let world = World::with(&[("a.txt", "text\n")]);
    let id = world.issue("measure a.txt");
    for slip in [
        "measure a.txt -o ./a.txt",
        "search x a.txt -o a.txt",
        "search x . -o a.txt",
        "search x -o a.txt",
        "measure . -o a.txt",
        "quote a.txt text -o a.txt",
        "quote a.txt:1 text -o a.txt",
        "run --input a.txt -o a.txt -- true",
        "run --junit a.txt -o a.txt -- true",
        "run -o a.txt -- cat a.txt",
        &format!("export {id} --reply a.txt -o a.txt"),
        "measure a.txt -o -",
        "run --output a.txt -- true",
        "prune --older-than 30",
    ] {
        world.receipt(slip).expect(2);
    }
    for _ in 0..2 {
        world.receipt("measure . -o own.json").expect(0);
    }
    assert_eq!(world.verify(&id).0, 0);
}

#[test]
fn standard_input_stands_for_one_file() {
    let world = world();
    let accept = format!("accept {}", world.issue("dispatch --task t --check true"));
    for (verb, second) in [("verify", "--bundle"), (&accept, "--bundle"), (&accept, "--handback")] {
        assert_eq!(world.error(&format!("{verb} --reply - {second} -")), ends(2, "usage"));
    }
}
