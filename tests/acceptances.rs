//! `verify a-…`: a signed decision, held to a tree on another machine.

mod checkouts;

use serde_json::json;

use crate::{
    mcp::Session,
    world::{Ended, World, ends},
};

const CHECK: &str = "--check 'sh check.sh'";

/// On the branch `work`, with a change committed. The parent signs with Ed25519.
fn project() -> World {
    let world = World::with(&[
        ("check.sh", "grep -q good a.txt\n"),
        ("a.txt", "good\n"),
        ("old.txt", "old\n"),
        ("run.sh", "true\n"),
        (".gitignore", "build/\n"),
    ]);
    world.sh("chmod +x run.sh; git init -qb main; git add -A; git commit -qm start
        git checkout -qb work; echo more >> a.txt; git rm -q old.txt; echo new > new.txt
        git add -A; git commit -qm work
        receipt key new --ed25519; receipt key export > ../parent.pub");
    world
}

/// Exports `id`, and verifies it in a fresh clone, after `edit`, with an empty home and the public key.
fn elsewhere(world: &World, id: &str, edit: &str, flags: &str) -> Ended {
    world.sh(&format!(
        "receipt export {id} -o ../bundle; rm -rf ../far ../empty; mkdir ../empty
        git clone -q --depth 1 file://$PWD ../far/clone; cd ../far/clone; {edit}"
    ));
    let ended = world.shell(&format!(
        "cd ../far/clone; env -i PATH=\"$PATH\" HOME=../../empty \
         receipt --json --key ../../parent.pub verify --bundle ../../bundle {id} {flags}"
    ));
    assert_eq!(world.sh("ls -A ../empty"), "");
    ended
}

#[test]
fn it_verifies_with_the_public_key_alone_until_anything_in_the_tree_changes() {
    let world = project();
    let id = world.issue(&format!("review {CHECK}"));
    for harmless in ["true", "mkdir build __pycache__; touch build/x __pycache__/y", "rm -rf .git"]
    {
        assert_eq!(elsewhere(&world, &id, harmless, "--strict").statuses(), ends(0, "accepted"));
    }
    for (edit, named) in [
        ("sed -i s/more/mors/ a.txt", "a.txt (changed)"),
        ("touch extra", "extra (added)"),
        ("rm new.txt", "new.txt (removed)"),
        ("touch old.txt", "old.txt (added)"),
        ("chmod +x a.txt", "executable bit"),
        ("chmod -x run.sh", "executable bit"),
        ("mv new.txt ..; ln -s ../new.txt .", "new.txt (changed)"),
        ("mkdir build; touch build/x; git add -f build", "build/x (added)"),
        ("touch conftest.py; echo conftest.py >> .git/info/exclude", "conftest.py (added)"),
        ("touch extra; echo extra >> .gitignore", ".gitignore (changed)"),
    ] {
        let ended = elsewhere(&world, &id, edit, "").says(named);
        assert_eq!(ended.statuses(), ends(1, "other-tree"), "{edit}");
    }
}

#[test]
fn it_runs_no_check() {
    let world = project();
    let id = world.issue("review --check 'sh -c \"echo ran >> ../ran\"'");
    let ran = world.sh("cat ../ran");
    world.receipt(&format!("verify {id} --rerun")).expect(0).says("echo ran");
    assert_eq!(world.sh("cat ../ran"), ran);
}

#[test]
fn only_accepted_passes_and_a_waiver_is_shown() {
    let world = project();
    world.sh("echo 'a.txt has 9 lines.' > ../reply");
    let review = |flags: &str| world.issue(&format!("review {flags}"));
    let rejected = review(&format!("{CHECK} --reply ../reply"));
    assert_eq!(
        elsewhere(&world, &rejected, "", "").says("9 lines").statuses(),
        ends(1, "rejected")
    );
    assert_eq!(elsewhere(&world, &review(""), "", "").statuses(), ends(2, "undecided"));
    let waived = review(&format!("{CHECK} --reply ../reply --waive 'a slip'"));
    assert_eq!(elsewhere(&world, &waived, "", "").says("a slip").statuses(), ends(0, "accepted"));
    elsewhere(&world, &waived, "", "--strict").expect(2);
}

#[test]
fn a_workers_own_key_signs_no_acceptance_that_counts() {
    let world = project();
    world.sh("receipt key new --ed25519; receipt key export > ../worker.pub");
    let id = world.issue(&format!("review {CHECK}"));
    assert_eq!(elsewhere(&world, &id, "", "").statuses(), ends(2, "unknown-key"));
    world.receipt("--home ../ci key trust ../worker.pub").expect(0);
    for named in [&id, ""] {
        let verified = world.verify(&format!("--home ../ci --bundle ../bundle {named}"));
        assert_eq!(verified, ends(2, "unknown-key"));
    }
}

#[test]
fn the_reply_and_the_bundle_are_no_part_of_the_tree() {
    let world = project();
    world.write("reply.md", "I edited a.txt.");
    world.sh(&format!("receipt --json review {CHECK} --reply reply.md > out.json"));
    let id = world.sh("grep -o 'a-[0-9a-f]\\{20\\}' out.json").trim().to_owned();
    assert_eq!(world.verify(&id), ends(0, "accepted"));
    elsewhere(&world, &id, "", "").expect(0);
    elsewhere(&world, &id, "echo other > reply.md; git add reply.md", "").expect(1);
    world.sh("cp ../bundle here.jsonl");
    assert_eq!(world.verify("--bundle here.jsonl"), ends(0, "accepted"));
    let mut session = Session::start(&world, &[]);
    let ask = json!({ "receipts": [id], "bundle": "here.jsonl" });
    assert_eq!(session.call("verify", ask.clone())["ok"], true);
    world.write("a.txt", "bad\n");
    assert_eq!(session.call("verify", ask)["results"][0]["status"], "other-tree");
}

#[test]
fn a_contracts_acceptance_falls_to_a_later_rejection_another_contract_and_age() {
    let world = project();
    let contract = world.issue("dispatch --task t --output build/b.txt");
    let other = world.issue("dispatch --task u --check true");
    world.write("build/b.txt", "blue\n");
    let id = world.issue(&format!("accept {contract}"));
    assert_eq!(world.verify(&format!("{id} --contract {contract}")), ends(0, "accepted"));
    assert_eq!(world.verify(&format!("{id} --contract {other}")), ends(1, "wrong-contract"));
    assert_eq!(world.verify(&format!("{id} --max-age 0")), ends(1, "expired"));
    world.write("build/b.txt", "blur\n");
    assert_eq!(world.verify(&id), ends(1, "other-tree"));
    world.write("build/b.txt", "blue\n");
    let later = world.issue(&format!("accept {contract} --judged fail"));
    world.receipt(&format!("verify {id}")).expect(1).says(&later);
}

#[test]
fn a_hooks_acceptance_is_no_decision() {
    let world = project();
    let contract = world.issue("dispatch --task t --output b.txt");
    world.write("b.txt", "blue\n");
    let stop = json!({
        "hook_event_name": "Stop", "session_id": "s", "cwd": world.root, "last_assistant_message": "Done.",
    });
    world.sh(&format!(
        "echo '{stop}' | HOME=../user RECEIPT_CONTRACT={contract} receipt hook claude"
    ));
    let id = world.sh("basename ../home/records/a-* .json");
    world.receipt(&format!("show {id}")).says("accepted");
    assert_eq!(world.verify(&id), ends(2, "undecided"));
}

#[test]
fn a_bundle_fails_by_a_rejection_that_stands_and_names_any_other() {
    let world = project();
    let receipt = world.issue("measure run.sh");
    let rejected = world.issue(&format!("review {CHECK} --judged fail"));
    world.receipt("export -o ../bundle").expect(0);
    assert_eq!(world.verify("--bundle ../bundle"), ends(1, "verified rejected"));
    world.receipt(&format!("verify --bundle ../bundle {receipt}")).expect(0).says(&rejected);
    let accepted = world.issue(&format!("review {CHECK}"));
    world.receipt("export -o ../bundle").expect(0);
    world.receipt("verify --bundle ../bundle").expect(0).says(&rejected).says(&accepted);
}

#[test]
fn one_that_the_release_signed_binds_no_tree() {
    let world = World::new();
    let frozen = crate::world::project("spec/frozen/v1-open");
    world.sh(&format!("cp -r '{0}/home' ..; cp -r '{0}/project/.' .", frozen.display()));
    for id in ["a-30bf7df174b699b6363e", "a-69f6635a3a6b6278221b"] {
        assert_eq!(world.verify(id), ends(2, "no-tree"));
        world.receipt(&format!("verify {id}")).says("not of which tree");
    }
}

#[test]
fn markdown_sets_each_claim_beside_its_evidence() {
    let world = project();
    let reply = "I edited a.txt. new.txt has 1 line. I deleted run.sh.";
    let review = format!("review {CHECK} --format markdown --reply -");
    let page = world.pipe(&review, reply).expect(1).says("## ❌ receipt: rejected").stdout;
    let row = |words: &str| page.lines().find(|line| line.starts_with('|') && line.contains(words));
    for (words, found) in
        [("edited a.txt", "| true |"), ("lines=1", "| true |"), ("deleted run.sh", "| **false** |")]
    {
        assert!(row(words).is_some_and(|row| row.contains(found)), "{words}\n{page}");
    }
    let both = world.pipe(&format!("--json {review}"), reply).json();
    assert!(both["markdown"].as_str().unwrap().contains(both["id"].as_str().unwrap()));
}
