//! The main job, as a new user meets it.

use crate::world::{World, ends, project};

#[test]
fn an_empty_middle_line_counts_and_a_wrong_claim_names_its_convention() {
    let world = World::with(&[("a.txt", "red\n\nblue\n")]);
    world.receipt("measure a.txt").expect(0).says("a.txt  lines=3 nonempty_lines=2 ");
    let id = world.issue("measure a.txt");
    assert_eq!(world.verify(&format!("{id} --claim lines=3")), ends(0, "verified"));
    world
        .receipt(&format!("verify {id} --claim lines=2"))
        .expect(1)
        .says("claim-mismatch  a.txt: claimed lines=2, measured 3")
        .says("2 is this file's nonempty_lines, which PowerShell's Measure-Object -Line reports");
}

#[test]
fn a_reply_that_cites_a_receipt_is_held_to_it() {
    let world = World::with(&[("a.txt", "red\n")]);
    let reply = format!("Done: {}", world.issue("measure a.txt"));
    assert_eq!(world.verify_reply(&reply), ends(0, "verified"));
    world.sh("echo tan > a.txt");
    assert_eq!(world.verify_reply(&reply), ends(1, "snapshot-mismatch"));
}

#[test]
fn an_example_key_works_only_when_named_and_with_a_warning() {
    let world = World::with(&[("a.txt", "red\n")]);
    let key = project("keys-example/ed25519.key").display().to_string();
    world.receipt(&format!("measure a.txt --key {key} -o r.json")).expect(0).says("example key");
    assert!(
        world.read("r.json").contains("payloadType")
            && !world.home.exists()
            && world.outside.exists()
    );
    assert_eq!(world.verify(&format!("r.json --key {key}")), ends(0, "verified"));
    assert_eq!(world.verify("r.json"), ends(2, "unknown-key"));
    world.receipt(&format!("key trust {key}")).expect(2).says("example key");
}
