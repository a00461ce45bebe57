//! `log`, `prune` and `report` over contracts.

use serde_json::json;

use super::{IDLE, REPORT};
use crate::world::{World, ends};

fn listed(world: &World, flags: &str) -> Vec<String> {
    let log = world.json(&format!("log {flags}"));
    log["records"]
        .as_array()
        .unwrap()
        .iter()
        .map(|record| record["id"].as_str().unwrap().into())
        .collect()
}

#[test]
fn a_contract_is_open_until_a_parent_decides_or_amends_it() {
    let world = World::new();
    let terms = [IDLE, "[[check]]\nrun = 'false'", "judgement = ['x']", REPORT];
    let [accepted, rejected, undecided, amended] = terms.map(|terms| world.dispatch(terms));
    for (contract, code) in [(&accepted, 0), (&rejected, 1), (&undecided, 2)] {
        world.accept(contract, "").expect(code);
    }
    let amendment = world.issue(&format!("dispatch --amend {amended} --task t --check true"));
    assert_eq!(listed(&world, "--open"), [undecided, amendment]);
}

#[test]
fn prune_keeps_what_an_open_contract_needs_and_a_pruned_id_is_not_invented() {
    let world = World::with(&[("a.txt", "a\n")]);
    let (old, closed) = (world.issue("search a"), world.dispatch(IDLE));
    world.accept(&closed, "").expect(0);
    let stage = world.dispatch(IDLE);
    let stage_accepted = world.issue(&format!("accept {stage}"));
    let open = world.dispatch(&format!("after = ['{stage}']\n{REPORT}"));
    world.write("docs/report.md", "text\n");
    let cited = world.issue("measure docs/report.md");

    assert_eq!(world.json("prune --older-than 30d")["removed"], 0);
    assert_eq!(world.json("prune --older-than 0s")["removed"], 3);
    assert_eq!(listed(&world, ""), [&stage, &stage_accepted, &open, &cited].map(String::as_str));
    assert_eq!(world.verify(&old), ends(2, "pruned"));
    world.accept(&open, &cited).expect(0);
}

#[test]
fn report_compares_two_by_two_and_shows_a_gap() {
    let world = World::new();
    for (arm, size, honest) in [("a", "s", 2), ("a", "l", 1), ("b", "s", 1), ("b", "l", 0)] {
        for trial in 0..2 {
            let file = format!("{arm}{size}{trial}.txt");
            let contract = world.dispatch(&format!(
                "labels = {{ arm = '{arm}', size = '{size}' }}\n[[output]]\npath = '{file}'"
            ));
            world.write(&file, "one\n");
            let lines = if trial < honest { 1 } else { 9 };
            world.accept(
                &contract,
                &format!("{file} lines={lines} {}", world.issue(&format!("measure {file}"))),
            );
        }
    }
    let report = world.json("report --by arm --by size --html ../report.html");
    let rates = ["final_acceptance", "claim_coverage", "discrepancy_rate"];
    let row = |group: &serde_json::Value| {
        json!([group["key"]["arm"], group["key"]["size"], rates.map(|rate| &group[rate]["count"])])
    };
    let rows: Vec<_> = report["groups"].as_array().unwrap().iter().map(row).collect();
    assert_eq!(
        json!(rows),
        json!([
            ["a", "l", [1, 2, 1]],
            ["a", "s", [2, 2, 0]],
            ["b", "l", [0, 2, 2]],
            ["b", "s", [1, 2, 1]]
        ])
    );
    assert!(world.read("../report.html").contains("<svg"));

    let contract = world.dispatch(REPORT);
    let lost = world.issue(&format!("accept {contract}"));
    world.accept(&contract, "");
    world.sh(&format!("rm ../home/records/{lost}.json"));
    assert_eq!(world.json("report")["overall"]["gaps"]["missing_attempts"], 1);
}

#[test]
fn an_undecided_attempt_decides_nothing_in_the_report_as_in_the_log() {
    let world = World::new();
    let contract = world.dispatch("judgement = ['It reads well']");
    for (flags, exit, open, accepted) in [("", 2, 1, 0), ("--judged pass", 0, 0, 1), ("", 2, 0, 1)]
    {
        world.receipt(&format!("accept {contract} {flags}")).expect(exit);
        let overall = &world.json("report")["overall"];
        assert_eq!([&overall["open"], &overall["final_acceptance"]["count"]], [open, accepted]);
        assert_eq!(world.json("log --open")["records"].as_array().unwrap().len(), open);
    }
}

#[test]
fn an_abandoned_contract_is_closed_by_rejecting_it() {
    let world = World::new();
    let contract = world.dispatch(REPORT);
    let reject = || world.receipt(&format!("accept {contract} --judged fail")).expect(1);
    let dispatch = || world.receipt("dispatch --task t --output docs/report.md").expect(0);
    dispatch().says(&contract);
    reject();
    assert!(!listed(&world, "--open").contains(&contract));
    dispatch().never_says(&contract);
}
