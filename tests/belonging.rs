//! Which contract a receipt belongs to, and whose key may issue a contract.

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::{
    forge::{IN_TOTO, decoded},
    world::{World, ends},
};

const TERMS: &str = "[[output]]\npath = 'b.txt'\n[[check]]\nrun = 'true'\n";

fn world() -> World {
    World::with(&[("a.txt", "red\n")])
}

#[test]
fn a_receipt_of_another_contract_or_from_before_the_dispatch_is_refused() {
    let world = world();
    let before = world.issue("measure a.txt");
    let (ours, theirs) = (world.dispatch(TERMS), world.dispatch(TERMS));
    let under = |contract: &str| world.issue(&format!("measure a.txt --contract {contract}"));
    let (named, unnamed) = (under(&ours), world.issue("measure a.txt"));
    let amended = world.issue(&format!("dispatch ../contract.toml --amend {ours}"));
    for contract in [&ours, &amended] {
        let verify = |id: &str| world.verify(&format!("{id} --contract {contract}"));
        assert_eq!(verify(&named), ends(0, "verified"));
        assert_eq!(verify(&unnamed), ends(0, "verified"));
        assert_eq!(verify(&under(&theirs)), ends(1, "wrong-contract"));
        assert_eq!(verify(&before), ends(1, "wrong-contract"));
    }
}

#[test]
fn a_receipt_names_its_contract_by_the_full_digest() {
    let world = world();
    let id = world.dispatch(TERMS);
    let digest = hex::encode(Sha256::digest(decoded(&world.envelope(&id)["payload"])));
    let issued = world.shell(&format!("RECEIPT_CONTRACT={id} receipt measure a.txt --json")).json();
    assert_eq!(world.statement(issued["id"].as_str().unwrap())["predicate"]["contract"], digest);
}

#[test]
fn a_contract_that_cannot_be_read_is_an_error_and_never_passed_over() {
    let world = world();
    let id = world.issue("measure a.txt");
    let invented = "c-0123456789abcdef0123";
    assert_eq!(world.verify(&format!("{id} --contract {invented}")), ends(2, "unknown-id"));
    assert_eq!(world.verify(&format!("{id} --contract {id}")), ends(2, "bad-id"));
    assert_eq!(world.error(&format!("measure a.txt --contract {invented}")), ends(2, "unknown-id"));

    let contract = world.dispatch(TERMS);
    for edit in [("/predicate/terms/deadline", json!(1)), ("/subject/0/digest", json!({}))] {
        let file = world.forged_with(&contract, &[edit]);
        let payload = decoded(&world.read(&file).parse::<serde_json::Value>().unwrap()["payload"]);
        let forged = format!("c-{}", &hex::encode(Sha256::digest(payload))[..20]);
        let ending = world.verify(&format!("{id} --bundle {file} --contract {forged}"));
        assert_eq!(ending, ends(2, "malformed"));
    }
}

#[test]
fn a_check_of_the_contract_counts_as_a_command_that_the_parent_named() {
    let world = world();
    let contract = world.dispatch(TERMS);
    let verify = |run| world.verify(&format!("{} --contract {contract}", world.issue(run)));
    assert_eq!(verify("run true"), ends(0, "attested"));
    assert_eq!(verify("run true x"), ends(2, "unsupported-claim"));
}

#[test]
fn a_key_that_is_trusted_for_receipts_cannot_issue_a_contract() {
    let (here, there) = (world(), world());
    let id = here.dispatch(TERMS);
    let receipt = here.issue(&format!("measure a.txt --contract {id}"));
    here.sh(&format!(
        "receipt key new --ed25519 -o k; receipt export {receipt} --sign-with k -o b"
    ));
    there.write("k.pub", here.sh("receipt key export --key k"));
    there.write("b", here.read("b"));
    there.receipt("key trust k.pub").expect(0);
    assert_eq!(there.verify("--bundle b"), ends(0, "verified"));
    assert_eq!(there.verify(&format!("--bundle b --contract {id}")), ends(2, "unknown-key"));
    there.receipt("key trust k.pub --parent").expect(0);
    assert_eq!(there.verify(&format!("--bundle b --contract {id}")), ends(0, "verified"));
}

#[test]
fn an_acceptance_whose_subject_is_not_its_contract_is_malformed() {
    let world = world();
    let contract = world.dispatch("[[check]]\nrun = 'true'");
    let mut statement = world.statement(&world.issue(&format!("accept {contract}")));
    statement["subject"][0]["digest"]["sha256"] = "0".repeat(64).into();
    let payload = statement.to_string();
    let id = format!("a-{}", &hex::encode(Sha256::digest(&payload))[..20]);
    let envelope = world.sealed(IN_TOTO, payload.as_bytes());
    world.write(&format!("../home/records/{id}.json"), envelope.to_string());
    assert_eq!(world.error(&format!("show {id}")), ends(2, "malformed"));
}

#[test]
fn a_stale_receipt_is_not_excused_when_an_output_changed() {
    for command in ["search kiwi", "run true"] {
        let world = world();
        let contract = world.dispatch("may_change = ['*.log']\n[[output]]\npath = 'b.txt'");
        let id = world.issue(command);
        world.write("b.txt", "kiwi\n");
        world.accept(&contract, &id).expect(1).says("snapshot-mismatch");
    }
}

#[test]
fn a_contract_whose_subject_is_not_one_tree_is_malformed() {
    let world = world();
    let mut statement = world.statement(&world.dispatch(TERMS));
    let tree = statement["subject"][0].take();
    let file = json!({ "name": ".", "digest": { "sha256": "0".repeat(64) } });
    for subject in [json!([tree, tree]), json!([file])] {
        statement["subject"] = subject;
        let payload = statement.to_string();
        let id = format!("c-{}", &hex::encode(Sha256::digest(&payload))[..20]);
        let envelope = world.sealed(IN_TOTO, payload.as_bytes());
        world.write(&format!("../home/records/{id}.json"), envelope.to_string());
        assert_eq!(world.error(&format!("show {id}")), ends(2, "malformed"));
    }
}

#[test]
fn an_output_may_not_cite_a_quotation_from_before_the_dispatch() {
    let world = world();
    let early = world.issue("quote a.txt red");
    let contract = world.dispatch("quotes = { min = 1 }\n[[output]]\npath = 'b.md'");
    let own = world.issue("quote a.txt red");
    world.write("b.md", format!("See {own} and {early}.\n"));
    world.accept(&contract, "Done.").expect(1).says("wrong-contract");
    world.write("b.md", format!("See {own}.\n"));
    world.accept(&contract, "Done.").expect(0);
}

#[test]
fn an_accepted_contract_excuses_no_change_even_when_its_acceptance_is_lost() {
    let world = world();
    let earlier = world.dispatch("[[output]]\npath = 'b.txt'");
    world.write("b.txt", "one\n");
    let acceptance = world.issue(&format!("accept {earlier}"));
    world.sh(&format!(
        "cd ../home; rm records/{acceptance}.json; touch -c -t 200001010000 accepted/{earlier}"
    ));
    let later = world.dispatch("may_change = []\n[[output]]\npath = 'c.txt'");
    world.write("c.txt", "one\n");
    world.write("b.txt", "two\n");
    world.accept(&later, "").expect(1).says("b.txt");
}
