//! Where a review's checks come from, and which `receipt.toml` counts.

use serde_json::json;

use super::{FIX, SKIP, project, project_with};
use crate::world::{World, utf16};

const TERMS: &str =
    "frozen = ['LICENSE']\n\n[[check]]\nrun = 'python3 -m unittest'\nkind = 'tests'\n";

#[test]
fn the_usual_command_is_found_at_the_base_and_shown() {
    let world = World::with(&[("Makefile", "test:\n\ttest -e fixed\n")]);
    world.commit();
    world.sh("echo x > fixed; echo '{\"scripts\": {\"test\": \"true\"}}' > package.json");
    world.receipt("review").expect(0).says("the project's usual one, `make test`");
}

#[test]
fn terms_that_the_change_brings_or_loosens_count_for_nothing() {
    for loosen in [
        "echo \"check = { run = 'true' }\" > receipt.toml",
        "rm receipt.toml",
        "echo { > receipt.toml",
    ] {
        let world = project_with(&[("receipt.toml", TERMS), ("LICENSE", "a\n")]);
        world.sh(&format!("{SKIP}; {loosen}; git commit -qam loosen"));
        world.receipt("review").expect(1).says("silenced").says("receipt.toml differs");
        world.sh("echo b > LICENSE");
        world
            .receipt("review --check true")
            .expect(1)
            .says("expected LICENSE as it was at the base");
    }
    let world = World::with(&[("a", "a\n")]);
    world.commit();
    world.write("receipt.toml", "[[check]]\nrun = 'touch ran'\n");
    world.receipt("review").expect(2).says("there is no check");
    assert!(!world.root.join("ran").exists());
}

#[test]
fn a_symlink_that_the_change_brings_widens_no_pattern() {
    let world =
        project_with(&[("receipt.toml", "may_change = ['src/**']\ncheck = { run = 'true' }")]);
    world.sh(&format!("ln -s . src; {FIX}"));
    world.receipt("review").expect(1).says("cart.py was changed");
}

#[test]
fn standing_terms_saved_on_windows_are_the_same_and_bad_ones_are_named() {
    let world = project();
    let commit = |bytes: Vec<u8>| {
        world.write("receipt.toml", bytes);
        world.sh("git add receipt.toml; git commit -qm terms; echo x >> notes");
        world.receipt("--json review --base HEAD")
    };
    assert_eq!(
        commit(utf16(&TERMS.replace('\n', "\r\n"))).json()["checks"],
        json!(["python3 -m unittest"])
    );
    commit("task = 'x'".into()).expect(2).says("receipt.toml, as committed").says("no task");
    commit("[[checks]]\nrun = 'x'".into()).expect(2).says("did you mean check?");
}

#[test]
fn dispatch_adds_the_standing_terms() {
    let world = project_with(&[("receipt.toml", TERMS), ("LICENSE", "a\n")]);
    let [bare, beside] =
        ["", "--output notes.md"].map(|flags| world.issue(&format!("dispatch --task t {flags}")));
    let research = world.dispatch("may_change = []");
    world.accept(&research, "cart.py has 2 lines.").expect(0);
    world.sh("echo x > notes.md; echo '# sums' >> cart.py");
    world.accept(&bare, "").expect(1).says("test_sum");
    world.accept(&beside, "").expect(0).says("test_sum");
    world.sh("sed -i 's/return 0/return 1/' cart.py");
    world.accept(&beside, "").expect(1).says("test_empty");
    world.sh("echo b > LICENSE");
    world.accept(&beside, "").expect(1).says("expected LICENSE as it was");
}

#[test]
fn the_change_may_bring_the_first_tests() {
    let world = project();
    world.sh("mv test_cart.py ..; git commit -qam bare; mv ../test_cart.py .");
    let checks = world.json("review --base HEAD")["checks"].to_string();
    assert!(checks.contains("python"), "{checks}");
}
