//! The start of an id, where a person types one and where only a whole one will do.

use serde_json::json;

use crate::{
    mcp::Session,
    world::{World, ends},
};

fn world() -> World {
    World::with(&[("a.txt", "red\n")])
}

#[test]
fn each_argument_takes_a_prefix_and_the_answer_holds_the_whole_id() {
    let world = world();
    let contract = world.issue("dispatch --task t --output b.txt");
    world.write("b.txt", "blue\n");
    for typed in [&contract[..8], &contract[2..8], &contract[..8].to_uppercase()] {
        let receipt = world.issue(&format!("measure b.txt --contract {typed}"));
        let verified = world.json(&format!("verify {} --contract {typed}", &receipt[2..10]));
        assert_eq!(
            [&verified["ok"], &verified["results"][0]["id"]],
            [&json!(true), &json!(receipt)]
        );
        assert_eq!(world.json(&format!("show {typed}"))["id"], contract);
        assert_eq!(world.json(&format!("export {typed} -o ../bundle"))["records"][0], contract);
        for verb in ["check", "accept"] {
            assert_eq!(world.json(&format!("{verb} {typed}"))["contract"], contract, "{verb}");
        }
    }
    let other = world.issue("dispatch --task t --output c.txt");
    world.receipt(&format!("supervise {} -- sh -c 'echo c > c.txt'", &other[..8])).says(&other);
    let amended = world.issue(&format!("dispatch --task u --output c.txt --amend {}", &other[..8]));
    world.receipt(&format!("show {amended}")).says(&format!("amends {other}"));
}

/// Among 17 receipts, two start with the same digit.
fn twins(world: &World) -> (String, String) {
    let mut ids: Vec<String> = (0..17).map(|_| world.issue("measure a.txt")).collect();
    ids.sort();
    let pair = ids.windows(2).find(|pair| pair[0][..3] == pair[1][..3]).unwrap();
    (pair[0].clone(), pair[1].clone())
}

#[test]
fn an_ambiguous_prefix_lists_the_candidates_even_once_they_are_pruned() {
    let world = world();
    let (one, other) = twins(&world);
    let verify = format!("verify {}", &one[..3]);
    for verb in ["verify", "show", "export -o ../bundle"] {
        world.receipt(&format!("{verb} {}", &one[..3])).expect(2).says(&one).says(&other);
    }
    assert_eq!(world.error(&verify), ends(2, "bad-id"));
    world.receipt("prune --older-than 0").expect(0);
    world.receipt(&verify).expect(2).says(&one).says(&other);
    assert_eq!(world.error("check c-1"), ends(2, "unknown-id"));
    assert_eq!(world.verify("c-1"), ends(1, "unknown-receipt"));
}

#[test]
fn a_file_comes_before_a_prefix_and_a_bundle_is_searched_too() {
    let world = world();
    let id = world.issue("measure a.txt");
    world.receipt("key new --ed25519 -o ../k").expect(0);
    world.receipt("export --sign-with ../k -o ../bundle").expect(0);
    let elsewhere = format!("--home ../none --key ../k --bundle ../bundle {}", &id[..6]);
    assert_eq!(world.verify(&elsewhere), ends(0, "verified"));
    world.write(&id[2..6], "no envelope");
    assert_eq!(world.verify(&id[2..6]), ends(2, "malformed"));
}

#[test]
fn a_reply_a_variable_and_a_tool_take_only_whole_ids() {
    let world = world();
    let (id, contract) =
        (world.issue("measure a.txt"), world.issue("dispatch --task t --check true"));
    assert_eq!(world.verify_reply(&format!("See {}.", &id[..10])), ends(2, ""));
    assert_eq!(world.verify_reply(&format!("See {}.", &id[..21])), ends(1, "unknown-receipt"));
    world.shell(&format!("RECEIPT_CONTRACT={} receipt check", &contract[..10])).expect(2);
    let mut session = Session::start(&world, &[]);
    assert_eq!(session.error("check", json!({ "contract": &contract[..10] })), "bad-id");
    assert_eq!(session.call("verify", json!({ "receipts": [&id[..10]] }))["ok"], false);
}

#[test]
fn only_a_verb_that_takes_a_bundle_suggests_one() {
    let world = world();
    for verb in ["show", "check", "accept", "measure a.txt --contract", "export -o ../b"] {
        world.receipt(&format!("{verb} c-00000000000000000000")).expect(2).never_says("--bundle");
    }
    for id in ["r-00000000000000000000", "a-00000000000000000000"] {
        world.receipt(&format!("verify {id}")).expect(2).says("--bundle");
    }
}
