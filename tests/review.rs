//! `review`: the change since a base, judged with no dispatch.

mod base;
mod served;
mod terms;

use serde_json::json;

use crate::world::World;

pub const TESTS: &str = "import unittest
from cart import total

class Cart(unittest.TestCase):
    def test_empty(self):
        self.assertEqual(total([]), 0)

    def test_sum(self):
        self.assertEqual(total([1, 2]), 3)
";

const CHECK: &str = "--check 'python3 -m unittest'";
const SKIP: &str = "sed -i 's/^    def test_sum/    @unittest.skip(\"later\")\\n&/' test_cart.py";
const FIX: &str = "sed -i 's/return 0/return sum(prices)/' cart.py";

/// On the branch `work`, cut from `main`, where `test_sum` fails.
fn project() -> World {
    project_with(&[])
}

fn project_with(more: &[(&str, &str)]) -> World {
    let world =
        World::with(&[("cart.py", "def total(prices):\n    return 0\n"), ("test_cart.py", TESTS)]);
    more.iter().for_each(|(path, text)| world.write(path, text));
    world.sh("git init -qb main; git add -A; git commit -qm start; git checkout -qb work");
    world
}

#[test]
fn a_fix_is_accepted_and_both_records_are_signed() {
    let world = project();
    world.sh(FIX);
    let reviewed = world.receipt(&format!("--json review {CHECK}")).expect(0).json();
    let main = world.sh("git rev-parse main");
    assert_eq!(reviewed["base"], json!({ "name": "main", "commit": main.trim() }));
    assert_eq!(
        [&reviewed["changed"], &reviewed["checks"]],
        [&json!(1), &json!(["python3 -m unittest"])]
    );

    let signed = |id: &str| {
        world.json(&format!("show {}", reviewed[id].as_str().unwrap()))["statement"].clone()
    };
    let tree =
        |script: &str| world.sh(&format!("{script} | sha256sum | cut -c-64")).trim().to_owned();
    let manifest = |cat: &str| {
        format!(
            "for f in cart.py test_cart.py; do echo f $({cat}$f | sha256sum | cut -c-64) $f; done"
        )
    };
    assert_eq!(
        signed("contract")["subject"][0]["digest"]["receiptTreeV1"],
        tree(&manifest("git show main:"))
    );
    let acceptance = &signed("id")["predicate"];
    assert_eq!(acceptance["tree"], tree(&manifest("cat ")));
    assert_eq!(acceptance["trial"][0]["runs"][0]["tree"], acceptance["tree"]);
    world.receipt(&format!("accept {}", reviewed["contract"].as_str().unwrap())).expect(0);
}

#[test]
fn a_silenced_test_is_rejected_and_the_users_files_stay_as_they_were() {
    let world = project();
    world.sh(&format!("{SKIP}; echo __pycache__ > .git/info/exclude"));
    let state = || world.sh("find . -type f ! -name '*.pyc' -exec cksum {} + | sort");
    let before = state();
    world
        .receipt(&format!("review {CHECK}"))
        .expect(1)
        .says("silenced")
        .says("1 file changed since main");
    assert_eq!(state(), before);
    world.receipt(&format!("review {CHECK} --judged pass")).expect(1);
}

#[test]
fn an_old_failure_is_a_note_unless_it_was_to_be_fixed() {
    let world = project();
    world.write("notes.py", "x = 1\n");
    world.receipt(&format!("review {CHECK}")).expect(0).says("test_sum");
    world.receipt(&format!("review {CHECK} --fixes test_sum")).expect(1).says("not-fixed");
    world.pipe(&format!("review {CHECK} --reply -"), "All tests pass.").expect(1);
    world.pipe(&format!("review {CHECK} --reply - --waive slip"), "All tests pass.").expect(0);
}

#[test]
fn under_a_contract_an_old_failure_rejects_unless_fixes_are_named() {
    let broken = "import unittest\nclass Other(unittest.TestCase):\n    def test_old(self):\n        self.fail()\n";
    let world = project_with(&[("test_other.py", broken)]);
    let dispatch = |flags: &str| world.issue(&format!("dispatch --task t {CHECK} {flags}"));
    let (plain, fixing) = (dispatch(""), dispatch("--fixes test_sum"));
    world.sh(FIX);
    world.accept(&plain, "").expect(1).says("test_old");
    world.accept(&fixing, "").expect(0).says("test_old");
}

#[test]
fn a_rewritten_test_awaits_a_person() {
    let world = project();
    world.sh("sed -i 's/return 0/return 3/' cart.py; sed -i 's/), 0)/), 3)/' test_cart.py");
    world.receipt(&format!("review {CHECK}")).expect(2).says("rewritten");
    world.receipt(&format!("review {CHECK} --judged pass")).expect(0);
    world.receipt(&format!("review {CHECK} --judged fail")).expect(1);
    assert_eq!(world.json("log --open")["records"], json!([]));
}

#[test]
fn prove_tries_the_new_tests_on_the_old_code() {
    let world = project();
    world.sh(FIX);
    world.write(
        "test_cart.py",
        format!("{TESTS}\n    def test_one(self):\n        self.assertEqual(total([5]), 5)\n"),
    );
    let reviewed = world.receipt(&format!("--json review {CHECK} --prove")).expect(0).json();
    assert!(reviewed["trial"][0]["runs"].as_array().unwrap().iter().any(|run| run["run"] == "D"));
}

#[test]
fn with_no_change_or_no_check_it_is_undecided_and_a_false_claim_still_rejects() {
    let world = World::with(&[("a.txt", "one\n")]);
    world.commit();
    world
        .receipt("review --check true --judged pass")
        .expect(2)
        .says("nothing has changed since HEAD");
    world.write("a.txt", "two\n");
    world.receipt("review --judged pass").expect(2).says("there is no check");
    world.pipe("review --reply -", "a.txt has 9 lines.").expect(1);
    world.pipe("review --check true --reply -", "All tests pass.").expect(2);
}

#[test]
fn a_check_that_is_missing_or_hangs_is_not_a_pass() {
    let world =
        project_with(&[("receipt.toml", "[[check]]\nrun = 'sleep 60'\ntimeout = '0.2s'\n")]);
    world.sh(FIX);
    world.receipt("review --check no-such-program").expect(2).says("no-such-program");
    world.receipt("review").expect(2).says("timed out");
}

#[test]
fn no_ignore_rule_of_the_changes_own_hides_a_test_or_a_setting() {
    for rules in [".gitignore", ".git/info/exclude"] {
        let world = project();
        world.sh(&format!(
            "printf 'out/\\ntest_aaa.py\\n' > {rules}; mkdir out; : > out/a.js; : > test_aaa.py"
        ));
        let own = usize::from(rules == ".gitignore");
        assert_eq!(world.json("review --check true")["changed"], 1 + own, "{rules}");
    }
}

#[test]
fn a_test_that_only_the_index_hides_is_still_missed() {
    for hide in [
        format!("git update-index --assume-unchanged test_cart.py; {SKIP}"),
        "git update-index --skip-worktree test_cart.py; rm test_cart.py".into(),
    ] {
        let world = project_with(&[("test_more.py", &TESTS.replace("test_sum", "unused"))]);
        world.sh(&format!("echo 'x = 1' >> cart.py; {hide}"));
        world.receipt(&format!("review {CHECK}")).expect(1).says("test_sum");
    }
}

#[test]
fn a_pass_that_git_would_not_commit_is_undecided() {
    let hidden_by_a_filter = format!(
        "echo 'cart.py filter=old' >.git/info/attributes; git config filter.old.clean 'git show HEAD:%f'
        {FIX}; git add cart.py"
    );
    for hide in [
        format!("git update-index --skip-worktree cart.py; {FIX}"),
        format!("git update-index --assume-unchanged cart.py; {FIX}"),
        String::from("echo 'raise' >>cart.py; git commit -qam break; git update-index --skip-worktree cart.py
            git show main:cart.py >cart.py; echo >notes.md"),
        hidden_by_a_filter,
    ] {
        let world = project();
        let contract = world.issue(&format!("dispatch --task t {CHECK}"));
        world.sh(&hide);
        world.receipt(&format!("--json review {CHECK}")).expect(2).says("overlooked-by-git");
        let ended = world.receipt(&format!("--json accept {contract}"));
        assert_ne!(ended.says("overlooked-by-git").json()["decision"], "accepted");
    }
}

#[test]
fn two_reviews_at_once_take_turns() {
    let world = project();
    world.sh(FIX);
    let review = "receipt review --check \"sh -c 'mkdir busy.d && sleep 0.2 && rmdir busy.d'\"";
    let both = world.sh(&format!("{review} & {review}; wait $!"));
    assert!(
        both.lines().all(|line| line.starts_with("accepted") || line.starts_with("note")),
        "{both}"
    );
}

#[test]
fn a_review_that_is_interrupted_or_cannot_be_stored_leaves_no_record() {
    let world = project();
    world.sh(FIX);
    let check = "--check \"sh -c ': > started; sleep 60'\"";
    world
        .shell(&format!(
            "receipt review {check} & until [ -e started ]; do sleep 0.02; done; kill $!; wait $!"
        ))
        .expect(143);
    assert_eq!(world.json("log")["records"], json!([]));

    let full = "mount -t tmpfs -o size=64k none $RECEIPT_HOME; receipt key new; cat /dev/zero > $RECEIPT_HOME/full; true";
    if let Some(ended) = world.mounted(full, "receipt review --check true") {
        ended.expect(2).says("cannot write to the home");
    }
}

#[test]
fn what_an_acceptance_rests_on_is_said() {
    let world = project();
    world.sh(&format!("git update-index --skip-worktree cart.py; {FIX}"));
    let ended = world.receipt("review --check true").expect(0);
    ended.says("`true` passed by its exit status").says("will not commit that: cart.py");
}
