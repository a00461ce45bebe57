//! The statuses of a measured file, the claims made about it, and checking nothing.

use serde_json::json;

use crate::world::{World, ends};

fn world() -> World {
    World::with(&[("docs/a.txt", "red\n\nblue\n"), ("docs/b.txt", "one two\n")])
}

#[test]
fn an_edited_file_is_a_snapshot_mismatch_even_when_its_counts_agree() {
    let world = world();
    let id = world.issue("measure docs/a.txt");
    world.write("docs/a.txt", "tan\n\npink\n");
    let ended = world.receipt(&format!("--json verify {id} --claim lines=3"));
    assert_eq!(ended.statuses(), ends(1, "snapshot-mismatch"));
    let claim = &ended.json()["results"][0]["claims"][0];
    assert_eq!((&claim["measured"], &claim["ok"]), (&json!(null), &json!(false)));
    ended.never_says("line endings");
    world.write("docs/a.txt", "red\n\nblue\n");
    assert_eq!(world.verify(&id), ends(0, "verified"));
}

#[test]
fn a_change_of_line_endings_fails_and_is_named() {
    let world = world();
    for (then, now) in [("a\nb\n", "a\r\nb\r\n"), ("a\r\nb\rc\r", "a\nb\rc\r")] {
        world.write("x.txt", then);
        let id = world.issue("measure x.txt");
        world.write("x.txt", now);
        world.receipt(&format!("verify {id}")).expect(1).says("only the line endings differ");
    }
}

#[test]
fn whatever_takes_the_place_of_a_file_has_its_own_status() {
    for (replacement, code, status) in [
        ("true", 1, "missing"),
        ("mkdir a.txt", 1, "missing"),
        ("ln -s gone a.txt", 1, "missing"),
        ("ln -s ../../a.txt a.txt", 1, "outside-root"),
        ("mkfifo a.txt", 2, "unreadable"),
    ] {
        let world = world();
        let ids = ["measure docs/a.txt", "quote docs/a.txt red"].map(|it| world.issue(it));
        world.sh(&format!("cd docs; mv a.txt ../..; {replacement}"));
        for id in ids {
            assert_eq!(world.verify(&id), ends(code, status), "{replacement}");
        }
    }
}

#[test]
fn a_file_or_folder_that_may_not_be_read_is_unreadable() {
    let world = world();
    let ids = ["measure docs", "search red", "quote docs/a.txt red", "run true"]
        .map(|command| world.issue(command));
    for (closed, mode) in [("docs/a.txt", "000"), ("docs", "100")] {
        // A quotation needs only its own file, so a folder that cannot be listed does not touch it.
        for id in ids.iter().filter(|id| closed != "docs" || **id != ids[2]) {
            let script = format!(
                "chmod {mode} {closed}; trap 'chmod 700 {closed}' EXIT; receipt verify {id}"
            );
            let Some(ended) = world.unprivileged(&script) else { return };
            ended.expect(2).says("unreadable");
        }
    }
}

#[test]
fn a_file_added_to_a_measured_folder_makes_the_receipt_stale() {
    let world = world();
    let id = world.issue("measure docs --glob '*.txt'");
    world.write("docs/c.log", "x\n");
    world.write("elsewhere.txt", "x\n");
    assert_eq!(world.verify(&id), ends(0, "verified verified"));
    world.write("docs/deep/c.txt", "x\n");
    world.receipt(&format!("verify {id}")).expect(1).says("added since").says("docs/deep/c.txt");
    assert_eq!(
        world.verify(&format!("{id} --claim lines=4")),
        ends(1, "verified verified snapshot-mismatch snapshot-mismatch")
    );
}

#[test]
fn a_claim_without_a_path_is_about_the_total() {
    let world = world();
    let id = world.issue("measure docs");
    for (claim, code) in [
        ("lines=4", 0),
        ("files=2", 0),
        ("docs:words=4", 0),
        ("docs/a.txt:lines=3", 0),
        ("./docs/b.txt:lines=1", 0),
        ("lines=3", 1),
        ("files=3", 1),
        ("docs/a.txt:lines=4", 1),
        ("docs/b.txt:lines=3", 1),
        ("docs/c.txt:lines=3", 2),
        ("rows=4", 2),
    ] {
        assert_eq!(world.verify(&format!("{id} --claim {claim}")).0, code, "{claim}");
    }
    world.write("docs/b.txt", "six ten\n");
    assert_eq!(
        world.verify(&format!("{id} --claim lines=4")),
        ends(1, "verified snapshot-mismatch snapshot-mismatch")
    );
}

#[test]
fn a_receipt_given_twice_counts_once() {
    let world = world();
    let id = world.issue("measure docs/a.txt");
    assert_eq!(world.verify(&format!("{id} {id} --claim lines=3")), ends(0, "verified"));
    assert_eq!(world.verify(&format!("{id} {id} --claim lines=6")), ends(1, "claim-mismatch"));
}

#[test]
fn a_wrong_claim_stays_beside_the_measured_value() {
    let world = world();
    let id = world.issue("measure docs/a.txt");
    let json = world.json(&format!("verify {id} --claim words=2 --claim lines=2"));
    let result = &json["results"][0];
    assert_eq!((&json["schema"], &json["ok"]), (&json!(1), &json!(false)));
    assert_eq!((&result["id"], &result["path"]), (&json!(id), &json!("docs/a.txt")));
    assert_eq!(result["status"], "claim-mismatch");
    assert_eq!(result["request"]["paths"], json!(["docs/a.txt"]));
    assert_eq!(result["claims"][0]["ok"], true);
    let wrong = ["metric", "claimed", "measured", "ok"].map(|field| &result["claims"][1][field]);
    assert_eq!(json!(wrong), json!(["lines", 2, 3, false]));
}

#[test]
fn each_convention_explains_its_number_and_passes_nothing() {
    let world = World::with(&[
        ("open.txt", "red\n\nblue"),
        ("a.txt", "é\n"),
        ("a.csv", "x\n1\n"),
        ("a.md", "```\n## x\n```\n"),
    ]);
    for (file, claim, why) in [
        ("open.txt", "lines=2", "wc -l"),
        ("a.txt", "lines=2", "after the last line feed"),
        ("a.txt", "chars=3", "wc -c"),
        ("a.csv", "rows=2", "counts the header"),
        ("a.md", "h2=1", "code fences"),
    ] {
        let id = world.issue(&format!("measure {file}"));
        world.receipt(&format!("verify {id} --claim {claim}")).expect(1).says(why);
        let far = world.json(&format!("verify {id} --claim {claim}00"));
        assert_eq!(far["results"][0]["claims"][0]["explanation"], json!(null));
    }
}

#[test]
fn a_claim_that_nothing_bears_on_is_unsupported() {
    let world = world();
    let id = world.issue("measure docs/a.txt");
    for claim in ["rows=3", "passed=1", "matches=0", "command=true", "pattern=red"] {
        let (code, statuses) = world.verify(&format!("{id} --claim {claim}"));
        assert!(code == 2 && statuses.contains("unsupported-claim"), "{claim}: {statuses}");
    }
    world.receipt(&format!("verify {id} --claim line=3")).expect(2).says("did you mean lines?");
    assert_eq!(world.verify("--claim lines=3"), ends(2, "unsupported-claim"));
}

#[test]
fn a_claim_that_could_mean_two_things_is_refused() {
    let world = World::with(&[("a=b:c.txt", &"x\n".repeat(1204))]);
    let id = world.issue("measure .");
    for claim in ["lines=1,204", "'Lines = 1204'", "a=b:c.txt:lines=1204"] {
        assert_eq!(world.verify(&format!("{id} --claim {claim}")), ends(0, "verified"), "{claim}");
    }
    for claim in ["lines", "lines=", "=3", ":lines=3", "lines=1.204", "lines=12,04", "command="] {
        assert_eq!(world.verify(&format!("{id} --claim {claim}")), ends(2, "bad-claim"), "{claim}");
    }
}

#[test]
fn a_later_measurement_supersedes_an_earlier_one_in_either_order() {
    let world = world();
    let first = world.issue("measure docs/a.txt");
    world.write("docs/a.txt", "red\n");
    let second = world.issue("measure docs/a.txt");
    assert_eq!(world.verify(&first), ends(1, "snapshot-mismatch"));
    assert_eq!(world.verify(&format!("{first} {second}")), ends(0, "superseded verified"));
    assert_eq!(world.verify(&format!("{second} {first}")), ends(0, "verified superseded"));
    assert_eq!(world.verify(&format!("{first} {second} --claim lines=3")).0, 1);
    assert_eq!(world.verify(&format!("{first} {second} --strict")).0, 2);
    let other = world.issue("measure docs/b.txt");
    assert_eq!(world.verify(&format!("{first} {other}")), ends(1, "snapshot-mismatch verified"));
}

#[test]
fn refuted_wins_over_unchecked_and_both_over_confirmed() {
    let world = world();
    let (good, stale) = (world.issue("measure docs/a.txt"), world.issue("measure docs/b.txt"));
    world.write("docs/b.txt", "x");
    world.write("junk.json", "{}");
    assert_eq!(world.verify(&format!("{good} junk.json")).0, 2);
    assert_eq!(world.verify(&format!("{good} {stale} junk.json")).0, 1);
    assert_eq!(world.verify(&format!("{good} --claim rows=1 --claim lines=9")).0, 1);
}

#[test]
fn standard_input_cannot_be_both_the_receipt_and_the_reply() {
    let world = world();
    let envelope = world.envelope(&world.issue("measure docs/a.txt")).to_string();
    assert_eq!(world.pipe("--json verify - --reply -", envelope).statuses(), ends(2, "usage"));
}

#[test]
fn checking_nothing_is_never_a_pass() {
    let world = World::with(&[("a.jsonl", ""), ("b.jsonl", "\n\n"), ("c.json", "[]")]);
    world.issue("measure a.jsonl");
    world.sh("mkdir none");
    for given in
        ["", "a.jsonl", "b.jsonl", "c.json", "none", "-", "--bundle a.jsonl", "--reply b.jsonl"]
    {
        world.receipt(&format!("verify {given}")).expect(2).says("0 checked");
    }
    assert_eq!(world.json("verify")["ok"], false);
    assert_eq!(world.verify_reply("All done, and it went well.").0, 2);
}

#[test]
fn a_pass_says_how_much_it_covered_and_what_it_does_not_show() {
    let world = world();
    let id = world.issue("measure docs");
    world
        .receipt(&format!("verify {id} --claim lines=4 --strict"))
        .expect(0)
        .says("1 signature, 2 remeasurements, 1 claim")
        .says("work is good");
}

#[test]
fn one_failure_among_many_files_is_shown() {
    let world = World::new();
    (10..60).for_each(|name| world.write(&format!("{name}.txt"), "x\n"));
    let id = world.issue("measure .");
    world.write("59.txt", "y\n");
    world.receipt(&format!("verify {id}")).expect(1).says("snapshot-mismatch  59.txt");
}

#[test]
fn a_file_measured_under_two_procedures_counts_once_in_a_total() {
    let world = World::with(&[("a.txt", "1\n2\n3\n")]);
    let ids = ["measure a.txt", "measure a.txt --as csv"].map(|verb| world.issue(verb)).join(" ");
    assert_eq!(world.verify(&format!("{ids} --claim lines=6")).0, 1);
    assert_eq!(world.verify(&format!("{ids} --claim a.txt:lines=3 --claim files=1")).0, 0);
}

#[test]
fn a_claim_about_a_folder_needs_receipts_of_all_of_it() {
    let world = World::with(&[("d/x", "a\nb\n"), ("d/y", "c\n")]);
    let verbs = ["measure d/x", "measure d --glob x", "search c d --glob x", "measure d/y"];
    let [x, globbed, searched, y] = verbs.map(|verb| world.issue(verb));
    for (id, claim) in [(&x, "d:lines=2"), (&globbed, "d:files=1"), (&searched, "d:matches=0")] {
        assert_eq!(
            world.verify(&format!("{id} --claim {claim}")),
            ends(2, "verified unsupported-claim")
        );
    }
    assert_eq!(world.verify(&format!("{x} {y} --claim d:lines=3")).0, 0);
}

#[test]
fn a_total_that_would_leave_a_file_out_or_count_a_line_twice_is_unsupported() {
    let world = World::with(&[("d/good.csv", "a,b\n1,c\n"), ("d/bad.csv", "a,b\n\"1,2\n")]);
    assert_eq!(world.verify(&format!("{} --claim rows=1", world.issue("measure d"))).0, 2);
    let overlapping = ["search c d/good.csv", "search c d"].map(|verb| world.issue(verb)).join(" ");
    assert_eq!(world.verify(&format!("{overlapping} --claim matches=2")).0, 2);
}

#[test]
fn a_claim_with_a_path_is_about_that_path_alone() {
    let world = world();
    for (command, metric) in [
        ("search red docs/a.txt", "matches=1"),
        ("quote docs/a.txt red", "found=1"),
        ("measure docs/a.txt", "lines=3"),
    ] {
        let id = world.issue(command);
        assert_eq!(world.verify(&format!("{id} --claim docs/a.txt:{metric}")).0, 0, "{command}");
        assert_eq!(world.verify(&format!("{id} --claim docs/b.txt:{metric}")).0, 2, "{command}");
    }
}

#[test]
fn an_empty_file_is_not_written_unless_its_job_is_to_exist() {
    let world = World::with(&[("a.md", ""), ("b.md", "x"), ("p/__init__.py", "")]);
    for (file, code) in [("a.md", 1), ("b.md", 0), ("p/__init__.py", 0)] {
        for id in [String::new(), world.issue(&format!("measure {file}"))] {
            assert_eq!(world.verify_reply(&format!("I wrote {file}. {id}")).0, code, "{file}");
        }
    }
}

#[test]
fn a_file_with_no_receipt_is_measured_wherever_its_name_leads() {
    let world = World::with(&[
        (".gitignore", "out/\n"),
        ("out/a.txt", "x\n"),
        ("out/b.txt", "x\n"),
        ("src/deep/b.txt", "x\ny\n"),
        ("c.txt", "x\n"),
        ("src/c.txt", ""),
    ]);
    for (name, lines) in [("out/a.txt", 1), ("b.txt", 2), ("deep/b.txt", 2), ("c.txt", 1)] {
        let said = |lines| world.verify_reply(&format!("{name}: lines={lines}"));
        assert_eq!(said(lines), ends(0, "verified"), "{name}");
        assert_eq!(said(lines + 1), ends(1, "claim-mismatch"), "{name}");
    }
    assert_eq!(world.verify_reply("eep/b.txt: lines=2"), ends(1, "missing"));
}

#[test]
fn an_id_that_cannot_be_looked_up_hides_no_refutation() {
    let world = world();
    let pruned = world.issue("measure docs/b.txt");
    world.receipt("prune --older-than 0s").expect(0);
    let id = world.issue("measure docs/a.txt");
    assert_eq!(world.verify(&format!("{pruned} {id} --claim lines=3")), ends(2, "pruned"));
    assert_eq!(world.verify(&format!("{pruned} {id} --claim lines=9")).0, 1);
}

#[test]
fn a_total_of_items_leaves_out_other_formats_but_never_broken_json() {
    let world = World::with(&[("d/a.json", "[1, 2]"), ("d/b.csv", "x\n1\n")]);
    let claimed = || world.verify(&format!("{} --claim items=2", world.issue("measure d"))).0;
    assert_eq!(claimed(), 0);
    world.write("d/c.json", "[3,");
    assert_eq!(claimed(), 2);
}

#[test]
fn searches_of_different_places_add_up() {
    let world = world();
    let ids = ["a", "b"].map(|name| world.issue(&format!("search e docs/{name}.txt"))).join(" ");
    assert_eq!(world.verify(&format!("{ids} --claim matches=3")).0, 0);
    assert_eq!(world.verify(&format!("{ids} --claim matches=2")).0, 1);
}

#[test]
fn a_total_names_its_receipt_and_keeps_its_claim_when_a_part_fails() {
    let world = world();
    let id = world.issue("measure docs");
    world.write("docs/c.txt", "x\n");
    let json = world.json(&format!("verify {id} --claim lines=4"));
    let (added, total) = (&json["results"][2], &json["results"][3]);
    assert_eq!(added["request"]["paths"], json!(["docs"]));
    assert_eq!((&total["id"], &total["claims"][0]["claimed"]), (&json!(id), &json!(4)));
}

#[test]
fn an_unknown_key_says_where_it_was_looked_for_and_how_to_trust_it() {
    let (theirs, ours) = (world(), world());
    theirs.receipt("key new --ed25519").expect(0);
    ours.write("r.json", theirs.envelope(&theirs.issue("measure docs/a.txt")).to_string());
    ours.receipt("verify r.json")
        .expect(2)
        .says(&format!("the keys of the home {} were tried", ours.home.display()))
        .says("`receipt key export`")
        .says("`receipt key trust FILE`");
    ours.receipt("key new -o ../other.key").expect(0);
    ours.receipt("verify r.json --key ../other.key").expect(2).says("other.key was tried");
    ours.write("theirs.pem", theirs.receipt("key export").stdout);
    ours.receipt("key trust theirs.pem").expect(0);
    assert_eq!(ours.verify("r.json"), ends(0, "verified"));
}

#[test]
fn strict_fails_on_what_a_reply_leaves_unchecked_and_on_no_other_words() {
    let world = world();
    let id = world.issue("measure docs/a.txt");
    for (more, unchecked) in [
        ("passed=0", vec!["passed=0"]),
        ("The template is 60 lines.", vec!["The template is 60 lines"]),
        ("docs/b.txt has 7 rows.", vec!["docs/b.txt has 7 rows"]),
        ("It cites 14 sources.", vec!["It cites 14 sources"]),
        ("See issue #42, step 3 and line 12.", vec![]),
        ("It uses Python 3.12, and I made two attempts.", vec![]),
        ("Command: `make lint`. It says \"hello there\".", vec![]),
        ("All green.", vec!["All green"]),
    ] {
        let reply = format!("docs/a.txt has 3 lines ({id}).\n\n{more}");
        let json = world.pipe("--json verify --reply -", &reply).expect(0).json();
        let listed: Vec<_> =
            json["unchecked"].as_array().unwrap().iter().map(|it| &it["text"]).collect();
        assert_eq!(json!(listed), json!(unchecked), "{more}");
        let strictly = world.pipe("verify --strict --reply -", &reply);
        assert_eq!(strictly.code, if unchecked.is_empty() { 0 } else { 2 }, "{more}");
    }
}
