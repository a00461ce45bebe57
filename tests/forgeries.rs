//! Receipts that carry a good signature and say something false, or something unknown.

use serde_json::{Value, json};

use crate::{
    forge::IN_TOTO,
    world::{World, ends},
};

fn world() -> World {
    World::with(&[
        ("a.md", "# One\n\nred blue\n"),
        ("b.csv", "x,y\n1,2\n3,4\n"),
        ("docs/c.txt", "red\n"),
    ])
}

/// Forges the receipt of `command` once for each edit, and holds every forgery to one ending.
#[track_caller]
fn each_ends(command: &str, edits: &[(&str, Value)], code: i32, status: &str) {
    let world = world();
    let id = world.issue(command);
    for edit in edits {
        let forged = world.forged_with(&id, std::slice::from_ref(edit));
        assert_eq!(world.verify(&forged), ends(code, status), "{command}: {edit:?}");
    }
}

#[test]
fn unknown_fields_outside_the_request_are_ignored() {
    let edits = [
        ("/later", json!(1)),
        ("/predicate/later", json!({ "a": [1] })),
        ("/predicate/results/0/later", json!("x")),
        ("/subject/0/digest/sha512", json!("00")),
    ];
    each_ends("measure a.md", &edits, 0, "verified");
}

#[test]
fn every_false_count_is_a_measurement_mismatch() {
    let world = world();
    for command in ["measure a.md", "measure b.csv", "search red"] {
        let id = world.issue(command);
        let metrics = world.statement(&id)["predicate"]["results"][0]["metrics"].take();
        for (metric, value) in metrics.as_object().unwrap() {
            let (real, lie) = (value.as_u64().unwrap(), value.as_u64().unwrap() + 1);
            let pointer = format!("/predicate/results/0/metrics/{metric}");
            let forged = world.forged_with(&id, &[(&pointer, json!(lie))]);
            world
                .receipt(&format!("verify {forged} --claim {metric}={lie}"))
                .expect(1)
                .says("measurement-mismatch")
                .says(&format!("signed {metric}={lie}, remeasured {real}"));
        }
    }
}

#[test]
fn a_dropped_metric_or_a_false_outline_or_encoding_is_a_measurement_mismatch() {
    let edits = [
        ("/predicate/results/0/metrics/words", Value::Null),
        ("/predicate/results/0/metrics", json!({})),
        ("/predicate/results/0/outline/0/text", json!("Two")),
        ("/predicate/results/0/outline", Value::Null),
        ("/predicate/results/0/encoding", json!("utf-16le")),
    ];
    each_ends("measure a.md", &edits, 1, "measurement-mismatch");
}

#[test]
fn a_metric_borrowed_from_another_file_is_a_measurement_mismatch() {
    let edits = [("/predicate/results/0/metrics/rows", json!(2))];
    each_ends("measure a.md b.csv", &edits, 1, "measurement-mismatch verified");
}

#[test]
fn a_procedure_version_or_definition_that_is_not_ours_is_unknown() {
    let edits = [
        ("/predicate/procedures/0/name", json!("prose")),
        ("/predicate/procedures/0/version", json!(2)),
        ("/predicate/procedures/1/version", json!(0)),
        ("/predicate/procedures/0/definitions/lines", json!("lines that are not empty")),
        ("/predicate/procedures/0/definitions/lines", Value::Null),
        ("/predicate/procedures/0/definitions/pages", json!("form feeds")),
        ("/predicate/procedures", json!([])),
        ("/predicate/results/0/metrics/pages", json!(3)),
        ("/predicate/request/as", json!("yaml")),
    ];
    each_ends("measure a.md", &edits, 2, "unknown-procedure");
}

#[test]
fn a_receipt_must_name_the_procedure_of_its_own_kind() {
    let world = world();
    let text = world.statement(&world.issue("measure a.md"))["predicate"]["procedures"].take();
    let edits = [("/predicate/procedures", text), ("/predicate/results/0/metrics", json!({}))];
    let forged = world.forged_with(&world.issue("search red"), &edits);
    assert_eq!(world.verify(&forged), ends(2, "unknown-procedure"));
}

#[test]
fn an_unknown_field_in_any_request_is_malformed() {
    for command in ["measure a.md", "search red", "quote a.md red", "run true"] {
        each_ends(command, &[("/predicate/request/max_depth", json!(1))], 2, "malformed");
    }
}

#[test]
fn a_statement_that_this_version_cannot_read_is_malformed() {
    let edits = [
        ("/_type", json!("https://in-toto.io/Statement/v0.1")),
        ("/predicateType", json!("urn:receipt:measurement:v2")),
        ("/predicateType", json!("urn:receipt:contract:v1")),
        ("/predicate/kind", json!("guess")),
        ("/predicate/issuedAt", json!("yesterday")),
        ("/predicate/nonce", Value::Null),
        ("/predicate/results/0/metrics/lines", json!(1_u64 << 53)),
        ("/predicate/results/0/metrics/lines", json!(-3)),
        ("/predicate/results/0/metrics/lines", json!(3.5)),
        ("/predicate/results/0/metrics/lines", json!("3")),
    ];
    each_ends("measure a.md", &edits, 2, "malformed");
}

#[test]
fn the_largest_number_that_may_be_signed_is_read() {
    let edits = [("/predicate/results/0/metrics/lines", json!((1_u64 << 53) - 1))];
    each_ends("measure a.md", &edits, 1, "measurement-mismatch");
}

#[test]
fn parts_that_do_not_belong_together_are_malformed() {
    let empty = |pointer| (pointer, json!([]));
    for (command, edit) in [
        ("measure a.md", ("/subject/0/name", json!("b.csv"))),
        ("measure a.md", empty("/predicate/request/paths")),
        ("search red", empty("/predicate/request/paths")),
        ("run true", empty("/predicate/request/argv")),
    ] {
        each_ends(command, &[edit], 2, "malformed");
    }
    for command in ["measure a.md", "search red", "quote a.md red", "run true"] {
        let edits =
            [empty("/subject"), empty("/predicate/results"), ("/subject/0/digest", json!({}))];
        each_ends(command, &edits, 2, "malformed");
    }
}

#[test]
fn a_measurement_of_nothing_is_malformed() {
    let world = world();
    let edits = [("/subject", json!([])), ("/predicate/results", json!([]))];
    let forged = world.forged_with(&world.issue("measure a.md"), &edits);
    assert_eq!(world.verify(&forged), ends(2, "malformed"));
}

#[test]
fn a_repeated_subject_or_result_is_malformed() {
    let world = world();
    let (subjects, results) = ("/subject", "/predicate/results");
    for command in ["measure a.md", "search red", "quote a.md red", "run true"] {
        let id = world.issue(command);
        for lists in [&[subjects][..], &[results], &[subjects, results]] {
            let forged = world.forged(&id, |statement| {
                for list in lists {
                    let list = statement.pointer_mut(list).unwrap().as_array_mut().unwrap();
                    list.push(list[0].clone());
                }
            });
            assert_eq!(world.verify(&forged), ends(2, "malformed"), "{command}: {lists:?}");
        }
    }
}

#[test]
fn a_file_that_was_asked_about_cannot_be_left_out() {
    for paths in [json!(["a.md", "b.csv"]), json!(["a.md", "docs"])] {
        let edits = [("/predicate/request/paths", paths)];
        each_ends("measure a.md", &edits, 1, "verified snapshot-mismatch");
    }
}

#[test]
fn a_total_cannot_take_in_a_file_that_was_not_asked_about() {
    let world = world();
    let edits = [("/predicate/request/paths", json!(["docs"]))];
    let forged = world.forged_with(&world.issue("measure a.md docs"), &edits);
    assert_eq!(world.verify(&format!("{forged} --claim lines=4")), ends(2, "malformed"));
}

#[test]
fn a_file_cannot_count_twice_under_two_spellings() {
    let world = World::with(&[("docs/c.txt", "red\n"), ("docs/d.txt", "red\n")]);
    let id = world.issue("measure docs");
    world.sh("rm docs/d.txt");
    for alias in ["docs/./c.txt", "docs//c.txt"] {
        let edits = [
            ("/subject/0/name", json!(alias)),
            ("/predicate/results/0/path", json!(alias)),
            ("/subject/1/name", json!("docs/c.txt")),
            ("/predicate/results/1/path", json!("docs/c.txt")),
        ];
        let forged = world.forged_with(&id, &edits);
        assert_eq!(world.verify(&format!("{forged} --claim lines=2")), ends(2, "malformed"));
    }
}

#[test]
fn a_metric_given_twice_is_malformed() {
    let world = world();
    let payload = world.statement(&world.issue("measure a.md")).to_string();
    let twice = payload.replace(r#""lines":3"#, r#""lines":3,"lines":3"#);
    let forged = world.saved(&world.sealed(IN_TOTO, twice.as_bytes()));
    world.receipt(&format!("verify {forged}")).expect(2).says("malformed").says("twice");
}

#[test]
fn a_signed_payload_of_another_type_or_depth_is_malformed() {
    let world = world();
    let payload = world.statement(&world.issue("measure a.md")).to_string();
    let deep = format!(r#"{{"later":{}{},{}"#, "[".repeat(128), "]".repeat(128), &payload[1..]);
    for (kind, payload) in [("application/json", &*payload), (IN_TOTO, "words"), (IN_TOTO, &deep)] {
        let forged = world.saved(&world.sealed(kind, payload.as_bytes()));
        assert_eq!(world.verify(&forged), ends(2, "malformed"), "{kind}");
    }
}

#[test]
fn a_path_that_leaves_the_root_is_never_read() {
    let world = world();
    world.sh("cp a.md ../a.md");
    let absolute = world.outside.join("a.md").display().to_string();
    let [measure, search, quote] =
        ["measure a.md", "search red a.md", "quote a.md red"].map(|command| world.issue(command));
    for path in ["../a.md", "docs/../../a.md", &absolute] {
        let paths = ("/predicate/request/paths", json!([path]));
        let file = [("/subject/0/name", json!(path)), ("/predicate/results/0/path", json!(path))];
        let source = ("/predicate/request/source/file", json!(path));
        for forged in [
            world.forged_with(&measure, &[&file[..], std::slice::from_ref(&paths)].concat()),
            world.forged_with(&search, &[paths]),
            world.forged_with(&quote, &[&file[..], &[source]].concat()),
        ] {
            assert_eq!(world.verify(&forged), ends(1, "outside-root"), "{path}");
        }
    }
}

#[test]
fn a_false_zero_is_refuted_whatever_tree_it_names() {
    let world = world();
    let id = world.issue("search red");
    let zero = ("/predicate/results/0/metrics/matches", json!(0));
    let tree = ("/subject/0/digest/receiptTreeV1", json!("0".repeat(64)));
    assert_eq!(world.verify(&world.forged_with(&id, &[zero, tree])), ends(1, "snapshot-mismatch"));
}

#[test]
fn an_invented_quotation_is_refuted() {
    let edits = [
        ("/predicate/request/text", json!("green and yellow")),
        ("/predicate/request/place", json!({ "lines": [1, 1] })),
        ("/predicate/results/0/outcome", json!("absent")),
        ("/predicate/results/0/outcome", Value::Null),
    ];
    each_ends("quote a.md 'red blue'", &edits, 1, "measurement-mismatch");
}

#[test]
fn an_absent_quotation_cannot_be_signed_as_nearly_there() {
    let world = world();
    let edits = [("/predicate/results/0/outcome", json!("partial"))];
    let forged = world.forged_with(&world.issue("quote a.md 'green and yellow'"), &edits);
    assert_eq!(world.verify(&format!("{forged} --claim found=0")), ends(1, "measurement-mismatch"));
}

#[test]
fn a_pass_must_follow_from_the_other_figures() {
    let edits = [
        ("/predicate/results/0/metrics/exit_code", json!(1)),
        ("/predicate/results/0/metrics/exit_code", Value::Null),
        ("/predicate/results/0/metrics/tests_run", json!(0)),
        ("/predicate/results/0/metrics/tests_failed", json!(1)),
        ("/predicate/results/0/metrics/passed", Value::Null),
    ];
    each_ends("run true", &edits, 1, "measurement-mismatch");
}

#[test]
fn an_invented_run_is_only_attested_until_it_is_run_again() {
    let world = world();
    let edits = [("/predicate/request/argv", json!(["false"]))];
    let forged = world.forged_with(&world.issue("run true"), &edits);
    let named = format!("{forged} --claim command=false");
    assert_eq!(world.verify(&named), ends(0, "attested"));
    assert_eq!(world.verify(&format!("{named} --rerun")), ends(1, "measurement-mismatch"));
}

#[test]
fn a_command_is_never_run_again_outside_the_root() {
    let world = world();
    let edits = [("/predicate/request/folder", json!(".."))];
    let forged = world.forged_with(&world.issue("run touch mark"), &edits);
    let (code, _) = world.verify(&format!("{forged} --claim 'command=touch mark' --rerun"));
    assert!(code != 0 && !world.outside.join("mark").exists());
}

#[test]
fn a_date_too_far_back_or_in_the_future_is_expired() {
    let world = world();
    let id = world.issue("measure a.md");
    assert_eq!(world.verify(&format!("{id} --max-age 10m")), ends(0, "verified"));
    for date in ["2001-01-01T00:00:00.000000Z", "2999-01-01T00:00:00.000000Z"] {
        let forged = world.forged_with(&id, &[("/predicate/issuedAt", json!(date))]);
        assert_eq!(world.verify(&forged), ends(0, "verified"));
        assert_eq!(world.verify(&format!("{forged} --max-age 10m")), ends(1, "expired"));
    }
}

#[test]
fn a_page_that_is_not_fetched_again_must_still_agree_with_itself() {
    let world = world();
    let id = world.issue("quote a.md 'red blue'");
    let page = ("/predicate/request/source", json!({ "url": "http://127.0.0.1:1/" }));
    for (outcome, ending) in
        [("verified", ends(0, "attested")), ("absent", ends(1, "measurement-mismatch"))]
    {
        let edits = [page.clone(), ("/predicate/results/0/outcome", json!(outcome))];
        assert_eq!(world.verify(&world.forged_with(&id, &edits)), ending);
    }
}

#[test]
fn a_receipt_that_names_only_the_text_procedure_is_held_to_that_alone() {
    let world = world();
    let id = world.issue("measure a.md --as text");
    let plain = world.forged_with(&id, &[("/predicate/request/as", Value::Null)]);
    assert_eq!(world.verify(&format!("{plain} --claim lines=3")), ends(0, "verified"));
    assert_eq!(world.verify(&format!("{plain} --claim h1=1")), ends(2, "unsupported-claim"));
}
