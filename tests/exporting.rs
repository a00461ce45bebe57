//! Receipts on their way to another checkout.

use serde_json::json;

use crate::world::{World, ends, utf16};

const COMMANDS: [&str; 4] = ["measure docs", "search kiwi", "quote docs/a.md:2 red", "run true"];
const BUNDLE: &str = "--bundle ../b.jsonl --key ../ci.pub";

fn checkout() -> World {
    World::with(&[("docs/a.md", "# One\nred\n")])
}

/// Exports from `here`, and gives another checkout that has the bundle and the public key alone.
fn sent(here: &World, what: &str, code: i32) -> World {
    here.receipt("key new --ed25519 -o ../ci.key").expect(0);
    here.receipt(&format!("export {what} --sign-with ../ci.key -o ../b.jsonl")).expect(code);
    let there = checkout();
    there.write("../b.jsonl", here.read("../b.jsonl"));
    there.write("../ci.pub", here.sh("receipt key export --key ../ci.key"));
    there
}

#[test]
fn hmac_receipts_reach_another_checkout_that_has_only_the_public_key() {
    let here = checkout();
    let ids = COMMANDS.map(|command| here.issue(command)).join(" ");
    let there = sent(&here, &ids, 0);
    for given in [ids.as_str(), ""] {
        let ending = there.verify(&format!("{given} {BUNDLE} --claim command=true"));
        assert_eq!(ending, ends(0, "verified verified verified attested"));
    }
    assert!(!there.home.exists());
    assert_eq!(there.verify("--bundle ../b.jsonl"), ends(2, &["unknown-key"; 4].join(" ")));
    assert_eq!(here.verify("--bundle ../b.jsonl --claim command=true").0, 0);
    there.write("../b.jsonl", utf16(&there.read("../b.jsonl").replace('\n', "\r\n\r\n")));
    assert_eq!(there.verify(&format!("{BUNDLE} --claim command=true")).0, 0);
}

#[test]
fn the_other_checkout_is_measured_and_its_changes_are_named() {
    let here = checkout();
    let id = here.issue("run true");
    let there = sent(&here, "", 0);
    there.write("docs/a.md", "other\n");
    there.receipt(&format!("verify {id} {BUNDLE}")).expect(1).says("docs/a.md");
}

#[test]
fn a_reply_picks_what_is_exported_and_the_rest_is_unknown_there() {
    let here = checkout();
    let (cited, other) = (here.issue("measure docs"), here.issue("search kiwi"));
    here.write("../reply.md", format!("Done ({cited})."));
    let there = sent(&here, "--reply ../reply.md", 0);
    assert_eq!(there.verify(&format!("{cited} {BUNDLE}")), ends(0, "verified"));
    assert_eq!(there.verify(&format!("{other} {BUNDLE}")), ends(1, "unknown-receipt"));
}

#[test]
fn only_what_a_trusted_key_signed_is_signed_again() {
    let here = checkout();
    here.receipt("key new -o ../stranger.key").expect(0);
    let (good, swapped) = (here.issue("measure docs"), here.issue("measure docs"));
    let stranger = here.issue("measure docs --key ../stranger.key");
    here.sh(&format!(r#"cd "$RECEIPT_HOME"/records; cp {good}.json {swapped}.json"#));
    for (id, code) in [(&*stranger, 2), (&swapped, 1), ("r-0123456789abcdef0123", 1)] {
        let ended = here.receipt(&format!("--json export {good} {id} -o ../b.jsonl")).expect(code);
        assert_eq!(ended.json()["records"], json!([good]));
    }
    let there = sent(&here, "", 1);
    assert_eq!(there.read("../b.jsonl").lines().count(), 1);
    assert_eq!(there.verify(BUNDLE), ends(0, "verified"));
}

#[test]
fn a_bundle_that_was_cut_short_verifies_nothing() {
    let here = checkout();
    COMMANDS.iter().for_each(|command| drop(here.issue(command)));
    let there = sent(&here, "", 0);
    let whole = there.read("../b.jsonl");
    there.write("../b.jsonl", &whole[..whole.len() - 9]);
    assert_eq!(there.verify(BUNDLE), ends(2, "malformed"));
}

#[test]
fn exporting_nothing_is_no_success() {
    let here = checkout();
    assert_eq!(here.error("export -o ../b.jsonl"), ends(2, "no-records"));
    assert_eq!(here.error("export r-0123456789abcdef0123 -o ../b.jsonl"), ends(2, "no-store"));
    here.issue("measure docs");
    assert_eq!(here.error("export --reply - -o ../b.jsonl"), ends(2, "no-records"));
    assert!(!here.outside.join("b.jsonl").exists());
}

#[test]
fn a_run_does_not_hold_in_a_checkout_that_has_none_of_its_files() {
    let here = checkout();
    here.issue("run true");
    let there = sent(&here, "", 0);
    there.sh("rm -r docs");
    let ending = there.verify(&format!("{BUNDLE} --claim command=true"));
    assert_eq!(ending, ends(1, "snapshot-mismatch"));
}
