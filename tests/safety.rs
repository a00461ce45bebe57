//! Nothing is lost, and nothing leaks, with no option given.

use std::{fs, os::unix::fs::PermissionsExt};

use serde_json::json;

use crate::world::{World, ends};

const TOKEN: &str = "tok-4f9c21d7e8";

fn world() -> World {
    World::with(&[("a.md", "one\ntwo\n")])
}

/// A contract whose one attempt was decided so.
fn decided(world: &World, output: &str, is_met: bool) -> String {
    let contract = world.issue(&format!("dispatch --task t --output {output}"));
    if is_met {
        world.write(output, "done\n");
    }
    world.receipt(&format!("accept {contract}")).expect(i32::from(!is_met));
    contract
}

/// The payload of every record in the home.
fn signed(world: &World) -> String {
    world.sh(r#"for r in ../home/records/*; do cut -d'"' -f8 $r | base64 -d; done"#)
}

#[test]
fn an_output_replaces_only_a_file_of_its_own_kind() {
    let world = world();
    let contract = decided(&world, "b.md", true);
    world.issue("measure a.md");
    world.sh(&format!(
        "cd ..; echo 'years of work' > thesis.md; echo '{{}}' > data.json; ln -s nowhere link
         echo '<!doctype html><title>Contract report</title>' > index.html; cd project
         receipt key new -o ../key; receipt show {contract} --format envelope > ../contract.json
         receipt measure a.md -o ../r.json; receipt export -o ../b.jsonl; receipt report --html ../p.html"
    ));
    let others = ["thesis.md", "data.json", "index.html", "key", "link", "project"];
    for (command, own, foreign) in [
        ("measure a.md -o", "r.json", ["b.jsonl", "contract.json"]),
        ("search one -o", "r.json", ["b.jsonl", "p.html"]),
        ("quote a.md one -o", "r.json", ["b.jsonl", "p.html"]),
        ("export -o", "b.jsonl", ["p.html", "p.html"]),
        ("report --html", "p.html", ["r.json", "b.jsonl"]),
    ] {
        let before = world.contents();
        for file in others.iter().chain(&foreign) {
            assert_eq!(world.error(&format!("{command} ../{file}")), ends(2, "cannot-write"));
        }
        assert_eq!(world.contents(), before, "{command}");
        world.receipt(&format!("{command} ../{own}")).expect(0);
    }
    let stored = format!("../home/records/{}.json", world.issue("measure a.md"));
    assert_eq!(world.error(&format!("measure a.md -o {stored}")), ends(2, "cannot-write"));
    world.issue("measure a.md -o self.json");
    assert_eq!(world.error("measure self.json -o self.json"), ends(2, "cannot-write"));
    world.receipt("run -o ../thesis.md -- touch ran").expect(2).says("left as it is");
    assert!(!world.root.join("ran").exists());
}

#[test]
fn the_home_is_closed_to_others_whether_it_is_new_or_not() {
    let world = world();
    let open = || world.sh("find ../home -perm /077");
    world.sh("umask 000; receipt search one; receipt key new --ed25519");
    decided(&world, "b.md", true);
    world.receipt("prune --older-than 0s").expect(0);
    assert_eq!(open(), "");
    world.sh("receipt search one; chmod -R a+rX ../home; receipt log");
    assert_eq!(open(), "");
}

#[test]
fn a_folder_that_is_no_home_or_is_everyones_keeps_its_mode() {
    let world = world();
    world.sh("mkdir -m 755 ../site; touch ../site/a; receipt --home ../site log
        mkdir -m 1777 ../tmp; receipt --home ../tmp search one; receipt --home ../tmp log");
    let mode = |name| fs::metadata(world.outside.join(name)).unwrap().permissions().mode() & 0o7777;
    assert_eq!([mode("site"), mode("tmp"), mode("tmp/records")], [0o755, 0o1777, 0o700]);
}

#[test]
fn no_secret_of_a_run_is_signed_or_shown() {
    let world = world();
    for command in [
        format!("receipt --json run -- env API_TOKEN={TOKEN} printenv API_TOKEN"),
        format!("receipt run -- echo --password {TOKEN}"),
        format!("receipt run -- echo https://me:{TOKEN}@example.com/a"),
        format!("receipt run -- sh -c 'A_SECRET={TOKEN} printenv A_SECRET'"),
        format!("DEPLOY_KEY={TOKEN} receipt run -- echo {TOKEN}"),
    ] {
        world.shell(&command).expect(0).says("***").never_says(TOKEN);
    }
    assert!(!signed(&world).contains(TOKEN));
    world.receipt("log").says("API_TOKEN=***");
}

#[test]
fn a_secret_that_a_failing_check_prints_is_neither_signed_nor_shown() {
    let world = World::with(&[("check.sh", "echo \"refused $DEPLOY_TOKEN\"; exit 1\n")]);
    let contract = world.issue("dispatch --task t --check 'sh check.sh'");
    world.write("b.md", "work\n");
    for verb in ["check", "accept", "--json accept"] {
        let ended = world.shell(&format!("DEPLOY_TOKEN={TOKEN} receipt {verb} {contract}"));
        ended.expect(1).says("refused ***").never_says(TOKEN);
    }
    assert!(!signed(&world).contains(TOKEN));
}

#[test]
fn a_check_that_is_given_a_secret_gets_it_though_nothing_shows_it() {
    let script = format!(
        "echo \"got $API_TOKEN\"; [ $API_TOKEN = tok-{}\"\"{} ] && [ -e b.md ]\n",
        &TOKEN[4..6],
        &TOKEN[6..]
    );
    let world = World::with(&[("check.sh", &script)]);
    world.sh("git init -q; git add .; git commit -qm a");
    let check = format!("--check 'env API_TOKEN={TOKEN} sh check.sh'");
    let dispatched = world.receipt(&format!("--json dispatch --task t {check}")).never_says(TOKEN);
    let contract = &dispatched.json()["id"];
    world.write("a.md", "work\n");
    world.receipt(&format!("accept {contract}")).expect(1).says("got ***").never_says(TOKEN);
    world.write("b.md", "work\n");
    world.receipt(&format!("accept {contract}")).expect(0).never_says(TOKEN);
    world.receipt(&format!("--json review {check}")).expect(0).never_says(TOKEN);
    assert!(!signed(&world).contains(TOKEN));
    let id = world.issue(&format!("run env API_TOKEN={TOKEN} sh check.sh"));
    let rerun = format!("{id} --rerun --claim 'command=env API_TOKEN={TOKEN} sh check.sh'");
    assert_eq!(world.verify(&rerun), ends(0, "verified"));
}

#[test]
fn a_secret_that_a_verifier_would_need_whole_is_refused() {
    let world = world();
    world.write("h.md", format!("# {TOKEN}\n\nneedle {} {TOKEN}\n", "x".repeat(182)));
    let with_token = |command: &str| world.shell(&format!("API_TOKEN={TOKEN} receipt {command}"));
    for command in [
        &format!("search -F {TOKEN}"),
        "measure h.md",
        "quote 'http://127.0.0.1:1/?access_token=a' words",
    ] {
        let ended = with_token(&format!("--json {command}"));
        assert_eq!(ended.never_says(TOKEN).statuses(), ends(2, "holds-secret"), "{command}");
    }
    with_token("search needle").expect(0).never_says(&TOKEN[..5]);
    let id = world.issue("search 'API_TOKEN=[a-z]+'");
    assert_eq!(world.verify(&id), ends(0, "verified"));
}

#[test]
fn a_record_that_holds_a_secret_is_exported_only_by_name() {
    let world = world();
    let (clean, leaky) = (world.issue("measure a.md"), world.issue(&format!("run echo {TOKEN}")));
    let export = |ids: &str| {
        world.shell(&format!("API_TOKEN={TOKEN} receipt --json export {ids} -o ../b.jsonl"))
    };
    let bare = export("").expect(2).json();
    assert_eq!((&bare["records"], &bare["left_out"][0]["id"]), (&json!([clean]), &json!(leaky)));
    assert_eq!(export(&leaky).expect(0).json()["records"], json!([leaky]));
}

#[test]
fn a_bare_export_writes_this_projects_records_and_its_worktrees() {
    let world = world();
    world.sh(
        "git init -q; git add .; git commit -qm a; git worktree add -q ../tree; mkdir ../other
        cd ../other; echo x > a.md; receipt measure a.md; receipt dispatch --task other --output b",
    );
    let mut ours = vec![
        world.issue("measure a.md"),
        world.issue("--root ../tree measure ../tree/a.md"),
        world.issue("dispatch --task t --output b.md"),
    ];
    world.sh("git worktree remove ../tree");
    let mut written: Vec<String> =
        serde_json::from_value(world.json("export -o ../b.jsonl")["records"].take()).unwrap();
    ours.sort();
    written.sort();
    assert_eq!(written, ours);
}

#[test]
fn pruning_beside_a_dispatch_leaves_its_baseline() {
    let world = world();
    world.sh("receipt search one
        (while [ ! -e ../done ]; do receipt prune --older-than 0s; done) > /dev/null & trap 'touch ../done; wait' EXIT
        for n in $(seq 25); do echo $n > a.md; receipt dispatch --task t --output b.md; done");
    let open = world.json("log --open")["records"].take();
    assert_eq!(open.as_array().unwrap().len(), 25);
    for contract in open.as_array().unwrap() {
        world.receipt(&format!("check {}", contract["id"])).expect(1).says("b.md");
    }
}

#[test]
fn a_damaged_receipt_is_named_and_stops_no_sweep() {
    let world = world();
    world.issue("search one");
    let damaged = world.issue("measure a.md");
    world.sh(&format!("truncate -s 99 ../home/records/{damaged}.json"));
    world.sh("echo more >> a.md; receipt key new -o ../key; receipt --key ../key search one");
    let pruned = world.receipt("--json prune --older-than 0s").expect(0).says(&damaged).json();
    assert_eq!([&pruned["removed"], &pruned["manifests_removed"]], [1, 1]);
    assert_eq!(world.sh("ls ../home/manifests | wc -l").trim(), "1");
}

#[test]
fn a_damaged_record_is_named_in_the_report_and_raises_no_rate() {
    let world = world();
    let rejected = decided(&world, "b.md", false);
    decided(&world, "c.md", true);
    decided(&world, "d.md", true);
    world.sh(&format!("truncate -s 99 ../home/records/{rejected}.json"));
    world.receipt("report").expect(2).says(&rejected).says("2/3");
    world.sh(&format!(
        "truncate -s 99 ../home/records/a-*.json; rm ../home/records/{rejected}.json"
    ));
    let report = world.receipt("--json report").expect(2).json();
    assert_eq!(report["unreadable"].as_array().unwrap().len(), 3);
}

#[test]
fn a_csv_row_that_may_be_no_data_is_named() {
    let long = format!("a,n\n{}Grand total,1\n", "item,1234567\n".repeat(9000));
    for (table, rows, named) in [
        (
            "item,cost\na,1\nb,2\nTotal,3\n",
            3,
            Some("line 4 is counted in rows; if it is a row of totals"),
        ),
        ("item;cost\r\na;1,5\r\nb;2\r\n;3,5\r\n\r\n", 3, Some("line 4 ")),
        (
            "Sales\n\nid,mass,age\n,kg,years\n1,2,3\n2,4,5\n",
            3,
            Some("line 4 is counted in rows; if it is a row of units"),
        ),
        ("name,q1,\nname,low,high\na,1,2\n", 2, Some("line 2 ")),
        ("a,b\n(x),(y)\nc,d\n", 2, Some("line 2 ")),
        (&long, 9001, Some("line 9002 ")),
        ("item,cost\na,n/a\nb,1\nc,1\nd,2\n", 4, None),
        ("name,city\nann,rome\nbo,oslo\n", 2, None),
    ] {
        let world = World::with(&[("t.csv", table)]);
        let file = world.json("measure t.csv")["files"][0].take();
        assert_eq!(file["metrics"]["rows"], rows, "{file}");
        let notes = file["notes"].to_string();
        assert_eq!(notes.matches("is counted in rows").count(), named.iter().len(), "{notes}");
        assert!(notes.contains(named.unwrap_or_default()), "{notes}");
    }
}
