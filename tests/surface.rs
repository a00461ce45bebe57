//! The names that programs rely on, against the manual's lists of them.

use std::{collections::BTreeSet, fs};

use crate::world::{World, project};

/// The names in backquotes in each cell of each row of the table under `heading`.
fn table(heading: &str) -> Vec<Vec<Vec<String>>> {
    let page = fs::read_to_string(project("spec/output.md")).unwrap();
    let section = page.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    let names = |cell: &str| cell.split('`').skip(1).step_by(2).map(String::from).collect();
    let rows = section.lines().filter(|line| line.starts_with("| `"));
    rows.map(|row| row.split('|').skip(1).map(names).collect()).collect()
}

#[test]
fn each_verb_prints_one_object_with_the_fields_that_the_manual_lists() {
    let world = World::with(&[("a.txt", "red\n")]);
    world.commit();
    world.receipt("key new --ed25519").expect(0);
    let id = world.issue("measure a.txt");
    let contract = world.issue("dispatch --task t --check true");
    let mut unlisted: BTreeSet<String> =
        receipt_cli::command().get_subcommands().map(|verb| verb.get_name().into()).collect();
    for row in table("Fields") {
        let (verb, fields) = (row[0][0].as_str(), &row[1]);
        unlisted.remove(verb.split(' ').next().unwrap());
        let arguments = match verb {
            "measure" => "a.txt",
            "search" => "red",
            "quote" => "a.txt red",
            "run" => "echo noise",
            "verify" | "show" => &id,
            "dispatch" => "--task t --check true",
            "check" | "accept" => &contract,
            "supervise" => &format!("{contract} -- echo noise"),
            "audit" => "a.txt",
            "export" => "-o ../bundle",
            "prune" => "--older-than 1d",
            "key new" => "--ed25519",
            "init" => "claude --dry-run",
            "completions" => "bash",
            "serve" => "--socket ../socket",
            _ => "",
        };
        let command = format!("HOME=../user receipt --json {verb} {arguments}");
        let printed = world.shell(&match verb {
            "serve" => format!("coproc {{ exec env {command}; }}; head -1 <&$COPROC; kill $!"),
            _ => command,
        });
        let printed = printed.json();
        assert_eq!(printed["schema"], 1, "{verb}");
        let keys = printed.as_object().unwrap().keys().filter(|key| *key != "schema");
        assert_eq!(keys.collect::<BTreeSet<_>>(), fields.iter().collect(), "{verb}");
    }
    assert_eq!(Vec::from_iter(unlisted), ["hook", "mcp"]);
}

#[test]
fn the_manual_lists_exactly_the_error_codes() {
    let codes: BTreeSet<&str> = receipt_base::Code::ALL.iter().map(|code| code.name()).collect();
    let rows = table("Error codes");
    assert_eq!(codes, rows.iter().flat_map(|row| &row[0]).map(String::as_str).collect());
}

#[test]
fn every_verb_and_argument_has_help() {
    let mut root = receipt_cli::command();
    root.build();
    let mut commands = vec![&root];
    while let Some(command) = commands.pop() {
        assert!(command.get_about().is_some(), "{command}");
        for argument in command.get_arguments() {
            assert!(argument.get_help().is_some(), "{command} {argument}");
        }
        commands.extend(command.get_subcommands());
    }
}
