//! `report` and `log` after a day's work: what needs a person, by project and by time.

use std::fs;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::{
    forge::IN_TOTO,
    world::{World, ends},
};

const OUTPUT: &str = "[[output]]\npath = 'out.md'\n";

fn column(list: &Value, pointer: &str) -> Value {
    let field = |item: &Value| item.pointer(pointer).cloned().unwrap_or_default();
    list.as_array().unwrap().iter().map(field).collect()
}

fn logged(world: &World, flags: &str) -> Value {
    column(&world.json(&format!("log {flags}"))["records"], "/id")
}

/// The id of a contract that was issued at that time.
fn issued_at(world: &World, time: &str) -> String {
    let fresh = world.dispatch(OUTPUT);
    let mut statement = world.statement(&fresh);
    statement["predicate"]["issuedAt"] = time.into();
    let payload = statement.to_string();
    let id = format!("c-{}", hex::encode(&Sha256::digest(&payload)[..10]));
    let envelope = world.sealed(IN_TOTO, payload.as_bytes());
    fs::write(world.home.join(format!("records/{id}.json")), envelope.to_string()).unwrap();
    fs::remove_file(world.home.join(format!("records/{fresh}.json"))).unwrap();
    id
}

#[test]
fn what_needs_a_person_comes_first_with_its_reason() {
    let world = World::new();
    let undecided = world.dispatch("judgement = ['It reads well']");
    world.accept(&undecided, "").expect(2);
    let rejected = world.dispatch(OUTPUT);
    let record = world.issue(&format!("accept {rejected}"));
    let accepted = world.dispatch(OUTPUT);
    world.write("out.md", "one\n");
    world.accept(&accepted, "`out.md` has 9 lines.").expect(1);
    world.accept(&accepted, "`out.md` has 1 line.").expect(0);
    let open = world.dispatch("name = 'later'\n[[check]]\nrun = 'true'");

    let report = world.json("report");
    let tasks = &report["tasks"];
    assert_eq!(column(tasks, "/id"), json!([undecided, rejected, open, accepted]));
    assert_eq!(column(tasks, "/decision"), json!(["undecided", "rejected", "open", "accepted"]));
    assert_eq!(column(tasks, "/reason/code"), json!(["judgement", "missing", null, null]));
    assert_eq!(column(tasks, "/needs_person"), json!([true, true, true, false]));
    assert_eq!(
        json!([tasks[1]["acceptance"], tasks[2]["task"]]),
        json!([record, "later: Do the work."])
    );
    assert_eq!(column(&report["reasons"], "/code"), json!(["false-claim", "judgement", "missing"]));
    assert_eq!(column(&report["false_claims"], "/code"), json!(["lines"]));

    let text = world.receipt("report --html ../page.html").expect(0).stdout;
    assert!(text.starts_with("4 tasks: 1 undecided, 1 rejected, 1 open, 1 accepted\n"), "{text}");
    assert!(
        text.contains(&format!(
            "rejected   {rejected}  Do the work.\n           {record}  missing: "
        ))
    );
    let page = world.read("../page.html");
    assert!(page.find(&undecided).unwrap() < page.find(&accepted).unwrap());

    world.receipt(&format!("accept {rejected} --judged fail")).expect(1);
    world.receipt("report").says("Needs a person (2)");
}

#[test]
fn a_review_is_named_for_its_folder_and_settled_by_the_next_one() {
    let world = World::with(&[("a.txt", "good\n")]);
    world.commit();
    for (text, exit) in [("bad\n", 1), ("good too\n", 0)] {
        world.write("a.txt", text);
        world.receipt("review --check 'grep -q good a.txt'").expect(exit);
    }
    let tasks = &world.json("report")["tasks"];
    assert_eq!(column(tasks, "/decision"), json!(["accepted", "rejected"]));
    assert_eq!(column(tasks, "/replaced_by"), json!([null, tasks[0]["id"]]));
    let title = "project: Review of the change since";
    world.receipt("report").says(title).says("reviewed again").never_says("Needs a person");
    world.receipt("log").says(title);
}

#[test]
fn an_amended_contract_is_one_task_that_is_open_again() {
    let world = World::new();
    let first = world.dispatch(OUTPUT);
    world.accept(&first, "").expect(1);
    let second = world.issue(&format!("dispatch --amend {first} --task Other --output b.md"));
    let tasks = &world.json("report")["tasks"];
    let row = ["/id", "/task", "/decision", "/attempts"].map(|field| column(tasks, field));
    assert_eq!(json!(row), json!([[second], ["Other"], ["open"], [1]]));
}

#[test]
fn a_repository_s_worktrees_are_one_project_even_once_they_are_removed() {
    let world = World::with(&[("a.txt", "a\n")]);
    world.commit();
    world.sh("for at in ../beside ../gone .trees/inner; do git worktree add -q --detach $at; done");
    world.sh("mkdir ../blog sub");
    let dispatch =
        |root: &str| world.issue(&format!("--root {root} dispatch --task t --check true"));
    let ours = [".", "../beside", "../gone", ".trees/inner"].map(dispatch);
    let (theirs, labelled) =
        (dispatch("../blog"), world.dispatch(&format!("labels.project = 'api'\n{OUTPUT}")));
    let receipt = world.issue("measure a.txt");
    world.sh("git worktree remove ../gone; git worktree remove .trees/inner");

    let groups = &world.json("report --by project")["groups"];
    assert_eq!(
        column(groups, "/key/project"),
        json!([world.outside.join("blog"), world.root, "api"])
    );
    assert_eq!(column(groups, "/contracts"), json!([1, 4, 1]));
    let all_ours = json!([&ours[..], &[labelled.clone(), receipt]].concat());
    for typed in ["", "project", "../beside", "sub"] {
        assert_eq!(logged(&world, &format!("--project {typed}")), all_ours, "{typed}");
    }
    assert_eq!(logged(&world, "--root ../blog --project"), json!([theirs]));
    assert_eq!(column(&world.json("report --project api")["tasks"], "/id"), json!([labelled]));
    world.receipt("log --project blgo").expect(2).says("api, blog, project");
}

#[test]
fn a_time_is_local_and_a_task_is_as_recent_as_its_last_attempt() {
    let world = World::new();
    let late = issued_at(&world, "2020-03-01T23:30:00Z");
    let next = issued_at(&world, "2020-03-02T12:00:00Z");
    let on = |zone: &str, day: &str| {
        let command = format!("TZ={zone} receipt --json log --since {day} --until {day}");
        column(&world.shell(&command).json()["records"], "/id")
    };
    assert_eq!(on("UTC0", "2020-03-02"), json!([next]));
    assert_eq!(on("JST-9", "2020-03-02"), json!([late, next]));

    assert_eq!(world.error("report --since 1h"), ends(2, "no-contracts"));
    let judged = world.issue(&format!("accept {late}"));
    assert_eq!(logged(&world, "--since '1 hour ago'"), json!([judged]));
    assert_eq!(column(&world.json("report --since yesterday")["tasks"], "/id"), json!([late]));
    assert_eq!(world.json("report")["trend"]["unit"], "year");
    for bad in
        ["report --since 7", "log --since soon", "log --since 1h --until 2h", "log --kind review"]
    {
        assert_eq!(world.error(bad), ends(2, "usage"), "{bad}");
    }
}

#[test]
fn the_log_filters_by_kind_and_gives_each_record_its_contract_s_task() {
    let world = World::with(&[("a.txt", "a\n")]);
    let contract = world.dispatch(&format!("name = 'notes'\n{OUTPUT}"));
    let (receipt, acceptance) =
        (world.issue("measure a.txt"), world.issue(&format!("accept {contract}")));
    assert_eq!(logged(&world, "--kind contract"), json!([contract]));
    assert_eq!(logged(&world, "--kind acceptance,receipt"), json!([receipt, acceptance]));
    let records = &world.json("log")["records"];
    assert_eq!(column(records, "/task"), json!(["Do the work.", null, "Do the work."]));
    assert_eq!(column(records, "/project"), json!([world.root, null, world.root]));
    assert_eq!(records[0]["summary"], "notes");
    assert_eq!(world.receipt("log").stdout.matches("notes: Do the work.").count(), 2);
}

#[test]
fn a_record_that_is_not_authentic_decides_nothing_and_no_filter_hides_it() {
    let world = World::new();
    let contract = issued_at(&world, "2020-03-01T00:00:00Z");
    world.write("out.md", "one\n");
    let accepted = world.issue(&format!("accept {contract}"));
    let mut envelope = world.envelope(&accepted);
    envelope["signatures"][0]["sig"] = "AAAA".into();
    fs::write(world.home.join(format!("records/{accepted}.json")), envelope.to_string()).unwrap();

    let report = world.receipt("--json report --since 1h").expect(2).json();
    assert_eq!(column(&report["tasks"], "/decision"), json!(["damaged"]));
    assert_eq!(report["unreadable"], json!([{ "id": accepted, "code": "bad-signature" }]));
    assert_eq!(report["overall"]["final_acceptance"]["count"], 0);
    world.receipt("log --since 1h").expect(0).says("left out 1 record that cannot be opened");
}

#[test]
fn a_task_cannot_forge_a_line_or_give_away_a_secret() {
    let world = World::new();
    let task = "<b>\u{1b}[2J\raccepted API_TOKEN=hunter2x";
    world.issue(&format!("dispatch --check true --task '{task}'"));
    for command in ["report --html ../page.html", "log", "--json report", "--json log"] {
        world.receipt(command).says("API_TOKEN=***").never_says("\u{1b}").never_says("\r");
    }
    assert!(world.read("../page.html").contains(r"&lt;b&gt;\u{1b}[2J\raccepted API_TOKEN=***"));
}

#[test]
fn a_task_in_a_worktree_says_where_it_can_be_judged() {
    let world = World::with(&[("a.txt", "a\n")]);
    world.sh("git init -qb main; git add -A; git commit -qm start; git worktree add -q ../left");
    world.issue("--root ../left dispatch --task t --output b.txt");
    world.receipt("report").says("/left)").says("receipt --root FOLDER accept");
}
