//! What a run of tests is about: which of the tests, and which files in which state.

use serde_json::Value;

use super::{run, world};
use crate::world::{World, ends};

const SUITE: &str = "python3 -B -m unittest";

fn shop(body: &str) -> World {
    let test = format!(
        "import os, unittest, cart\nclass T(unittest.TestCase):\n    def test_total(self): assert cart.total == 2; {body}\n"
    );
    World::with(&[("test_cart.py", &test), ("cart.py", "total = 2\n"), ("README.md", "# Shop\n")])
}

fn says_all_pass(world: &World, id: &str) -> i32 {
    world.verify_reply(&format!("All tests pass ({id}).")).0
}

#[test]
fn part_of_a_suite_or_an_old_log_backs_no_claim_about_all_tests() {
    let Some(world) = world("pytest", "pytest --version") else { return };
    world.write("tests/test_cart.py", "def test_a(): pass\ndef test_b(): pass\n");
    world.write("tests/test_tax.py", "def test_c(): pass\n");
    world.write("some.sh", "pytest -k 'not test_b'");
    world.sh("pytest > old.log");
    for (command, is_all) in [
        ("pytest", true),
        ("pytest tests/", true),
        ("pytest tests/test_cart.py tests/test_tax.py", true),
        ("pytest -k 'not test_b'", false),
        ("pytest tests/test_cart.py::test_a", false),
        ("pytest tests/test_tax.py", false),
        ("env PYTEST_ADDOPTS=-ktest_a pytest", false),
        ("sh some.sh", false),
        ("cat old.log", false),
    ] {
        let ran = run(&world, &format!("receipt --json run -- {command}"));
        let is_whole = ran["tests"]["subset"] == Value::Null;
        assert_eq!(is_whole, is_all || command.starts_with("cat"), "{command}: {ran:#}");
        assert_eq!(says_all_pass(&world, ran["id"].as_str().unwrap()) == 0, is_all, "{command}");
    }
}

#[test]
fn a_source_that_is_edited_during_the_run_makes_the_receipt_stale_at_once() {
    for edit in [
        "open('cart.py', 'w').write('total = 3')",
        "os.remove('cart.py')",
        "open('test_new.py', 'w')",
    ] {
        let world = shop(edit);
        let ran =
            world.receipt(&format!("--json run {SUITE}")).says("changed during the run").json();
        assert_eq!(
            world.verify(ran["id"].as_str().unwrap()),
            ends(1, "snapshot-mismatch"),
            "{edit}"
        );
    }
}

#[test]
fn what_tests_write_beside_the_sources_is_bound_as_they_left_it() {
    let world = shop("open('out.json', 'a').write('1'); os.utime('cart.py')");
    world.write("out.json", "0");
    assert_eq!(says_all_pass(&world, &world.issue(&format!("run {SUITE}"))), 0);
}

#[test]
fn an_input_leaves_no_file_out_of_a_run_of_tests() {
    let world = shop("pass");
    let id = world.issue(&format!("run --input test_cart.py {SUITE}"));
    assert_eq!(says_all_pass(&world, &id), 0);
    world.write("cart.py", "total = 3\n");
    assert_eq!(world.verify(&id), ends(1, "snapshot-mismatch"));
}

#[test]
fn a_file_that_git_tracks_is_bound_though_it_is_ignored() {
    let world = shop("pass");
    world.sh("git init -q; git add .; echo 'cart.py\n*.log' > .gitignore; touch a.log");
    let id = world.issue(&format!("run {SUITE}"));
    world.write("a.log", "not tracked");
    assert_eq!(says_all_pass(&world, &id), 0);
    world.write("cart.py", "total = 3\n");
    world.receipt(&format!("verify {id}")).expect(1).says("cart.py (changed)");
}

#[test]
fn a_change_to_documents_alone_is_a_note_unless_the_run_was_about_them() {
    let world = shop("pass");
    let (tests, grep) = (world.issue(&format!("run {SUITE}")), world.issue("run grep -r Shop ."));
    world.write("README.md", "# Store\n");
    world.write("docs/guide.md", "New.\n");
    assert_eq!(says_all_pass(&world, &tests), 0);
    world.receipt(&format!("verify {tests}")).expect(0).says("only documents have changed");
    assert_eq!(world.verify(&grep), ends(1, "snapshot-mismatch"));
    world.write("tests/fixtures/page.md", "A test may read this.\n");
    assert_eq!(world.verify(&tests), ends(1, "snapshot-mismatch"));
}

#[test]
fn a_tree_that_cannot_be_bound_is_refused_before_the_command_runs() {
    let world = World::with(&[(".gitignore", &"# padding\n".repeat(2 << 20))]);
    assert_eq!(world.error("run touch ran"), ends(2, "unreadable"));
    assert!(!world.root.join("ran").exists());
}
