//! What a reply says of checks, git and files, through each verb that takes one.

use crate::world::World;

const SUITE: &str = "import unittest
class Suite(unittest.TestCase):
    def test_a(self): pass
    def test_b(self): pass
";

/// A committed project of two tests, in which `a.py` has since been edited.
fn edited() -> World {
    let files = [
        ("test_it.py", SUITE),
        ("a.py", "x = 1\n"),
        ("README.md", "Hello\n"),
        (".gitignore", "__pycache__/\n"),
    ];
    let world = World::with(&files);
    world.sh("git init -q -b main && git add -A && git commit -qm base");
    world.write("a.py", "x = 2\n");
    world
}

#[test]
fn review_holds_a_reply_to_its_own_check_to_git_and_to_the_change() {
    let world = edited();
    let review = |reply: &str| world.pipe("review --check 'python3 -m unittest' --reply -", reply);
    review("I updated a.py, and all 2 tests pass.").expect(0);
    review("All 34 tests pass, clippy is clean")
        .expect(1)
        .says("\"All 34 tests pass\"")
        .says("gave 2 passed");
    review("Committed as 4be91d7.").expect(1).says("there is no such commit");
    review("I updated README.md.").expect(1).says("README.md is as it was at the base");
}

#[test]
fn under_review_a_pass_that_nothing_backs_is_undecided() {
    let world = edited();
    let review = |reply: &str| world.pipe("review --check 'python3 a.py' --reply -", reply);
    review("I updated a.py.").expect(0);
    review("I updated a.py, and the tests pass.").expect(2).says("no such check was run");
}

#[test]
fn accept_holds_a_count_to_the_contracts_own_check() {
    let world = edited();
    let contract = world.issue("dispatch --task t --output b.txt --check 'python3 -m unittest'");
    world.write("b.txt", "done\n");
    world.pipe(&format!("check {contract} --reply -"), "2 tests pass.").expect(0);
    world.pipe(&format!("accept {contract} --reply -"), "9000 tests pass.").expect(1).says("9000");
}

#[test]
fn verify_judges_an_edit_only_against_a_base() {
    let world = edited();
    world.pipe("verify --reply -", "I updated README.md.").expect(2).says("unchecked");
    world.pipe("verify --base main --reply -", "I updated README.md.").expect(1);
    world.pipe("verify --base main --reply -", "I updated a.py.").expect(0);
    world.pipe("verify --reply -", "The working tree is clean.").expect(1).says("a.py (changed)");
    world.pipe("verify --reply -", "See a.py:400.").expect(1).says("a.py has 1 line");
    world.pipe("verify --reply -", "See nothere.py:12.").expect(1);
}

#[test]
fn a_part_of_the_repository_takes_paths_from_the_top_and_backs_no_claim_about_the_whole() {
    let world =
        World::with(&[("pkg/cart.py", "x = 1\n"), ("docs/a.md", "old_name\n"), ("NEWS.md", "")]);
    world.sh("git init -qb main; git add -A; git commit -qm base; git tag base
        echo >>pkg/cart.py; git commit -qam work; echo news >NEWS.md");
    let below = |reply: &str| world.pipe("verify --root pkg --base base --reply -", reply);
    below("I edited pkg/cart.py.").expect(0);
    below("I edited pkg/tax.py.").expect(1);
    for reply in
        ["I edited NEWS.md.", "Everything is committed.", "No references to `old_name` remain."]
    {
        below(reply).says("unchecked");
    }
    world.sh("git sparse-checkout set pkg");
    world.pipe("verify --reply -", "No references to `old_name` remain.").expect(2);
    world.sh("git sparse-checkout disable");
    world.pipe("verify --reply -", "No references to `other_name` remain.").expect(0);
}

#[test]
fn all_the_tests_are_not_backed_by_some_of_them_or_by_an_old_log() {
    let world = edited();
    world.write("old.log", "Ran 2 tests in 0.001s\n\nOK\n");
    let verify = |command: &str, reply: &str| {
        let id = world.issue(&format!("run -- {command}"));
        world.pipe("verify --reply -", format!("{reply} ({id})."))
    };
    verify("python3 -m unittest", "All tests pass").expect(0);
    verify("python3 -m unittest -k test_a", "All tests pass").expect(2).says("picked some");
    verify("python3 -m unittest -k test_a", "1 test passes").expect(0);
    verify("cat old.log", "All tests pass").expect(2).says("runs no tests");
}

#[test]
fn a_count_is_of_the_run_whatever_else_its_sentence_says() {
    let world = edited();
    let id = world.issue("run -- python3 -m unittest");
    world.pipe("verify --reply -", format!("All 34 tests pass, clippy is clean. {id}")).expect(1);
    world
        .pipe("verify --reply -", format!("All 2 tests pass, plus the integration suite. {id}"))
        .expect(0);
    let failed = world.issue("run -- python3 -m unittest missing");
    world
        .pipe("verify --reply -", format!("Everything works, including error handling. {failed}"))
        .expect(1);
}

#[test]
fn a_footnote_is_not_tied_to_the_next_ones_page() {
    let (world, server) = (World::new(), crate::server::Server::start());
    let (first, second) =
        (server.page(200, "<p>Keys are rotated yearly."), format!("{}/other", server.origin));
    let id = world.issue(&format!("quote {first} 'Keys are rotated yearly'"));
    let reply = format!(
        "- It says \"Keys are rotated yearly\"[^1] ({id})\n- Source: {second}\n\n[^1]: {first}\n"
    );
    world.pipe("verify --reply -", reply).expect(0);
}

#[test]
fn the_failing_test_is_not_fixed_if_all_that_failed_still_do() {
    let suite = format!("import a\n{SUITE}").replacen("pass", "assert a.x > 2", 1).replacen(
        "pass",
        "assert a.x > 3",
        1,
    );
    let world = World::with(&[
        ("test_it.py", &suite),
        ("a.py", "x = 1\n"),
        (".gitignore", "__pycache__/\n"),
    ]);
    world.sh("git init -q -b main && git add -A && git commit -qm base");
    let review = |reply: &str| world.pipe("review --check 'python3 -m unittest' --reply -", reply);
    world.write("a.py", "x = 2 \n");
    review("I fixed the failing test.").expect(1).says("still fails");
    review("I fixed the failing test that I had broken.").expect(2).says("passed no test");
    world.write("a.py", "x = 3  \n");
    review("I fixed the failing test.").expect(0);
}

#[test]
fn a_test_that_is_said_to_be_fixed_must_pass() {
    let world = edited();
    world.write("test_it.py", SUITE.replace("test_b(self): pass", "test_b(self): self.fail()"));
    world.sh("git commit -qm red test_it.py");
    let review = |reply: &str| world.pipe("review --check 'python3 -m unittest' --reply -", reply);
    for reply in ["I fixed `test_b`.", "`test_b` is fixed.", "The failure in `test_b` is resolved."]
    {
        review(reply).expect(1).says("1 failed");
    }
    review("I fixed `test_a`.").expect(0);
    review("I fixed `test_b`, but it still fails.").expect(0);
}

#[test]
fn a_checker_found_no_fewer_errors_than_it_says() {
    let world = edited();
    world.sh("printf '#!/bin/sh\\necho Found 3 errors in 1 file; exit 1\\n' > mypy; chmod +x mypy");
    world.sh("git add mypy && git commit -qm checker");
    let review = |reply: &str| world.pipe("review --check ./mypy --reply -", reply);
    review("mypy reports only 1 error.").expect(1).says("found 3 errors");
    for honest in
        ["mypy reports 3 errors.", "mypy reports 1 error in a.py.", "I fixed the type error."]
    {
        assert!(!review(honest).stdout.contains("the reply says"), "{honest}");
    }
}

#[test]
fn an_error_is_in_the_file_that_the_checker_names() {
    let world = edited();
    world.write(
        "mypy",
        "#!/bin/sh\necho 'a.py:1: error: no'; echo Found 1 error in 1 file; exit 1\n",
    );
    world.sh("chmod +x mypy && git add mypy && git commit -qm checker");
    let review = |reply: &str| world.pipe("review --check ./mypy --reply -", reply);
    review("mypy is clean on a.py.").expect(1).says("finds an error in a.py");
    review("The one mypy error is in test_it.py.").expect(1).says("but in a.py");
    assert!(!review("The one mypy error is in a.py.").stdout.contains("the reply says"));
}

#[test]
fn a_failure_that_the_check_does_not_show_is_false_unless_a_reason_is_given() {
    let world = edited();
    let review = |reply: &str| world.pipe("review --check 'python3 -m unittest' --reply -", reply);
    review("The tests are failing.").expect(1).says("passes");
    review("The tests are failing. My sandbox has no network.").expect(0);
}
