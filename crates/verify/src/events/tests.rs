use receipt_transcript::{Ending, Event, What};

use super::Status::{self, Contradicted, NoEvidence, Stale, Supported, Unclear};
use super::judge::judge;
use super::ledger::Ledger;

const PASSED: &str = "===== 12 passed in 0.10s =====";
const FAILED: &str = "FAILED tests/test_cart.py::test_discount - assert 0 == 180\n===== 1 failed, 11 passed in 0.10s =====";

/// A session in `/p`, told a step at a time.
struct Story(Ledger, u64);

fn story() -> Story {
    Story(Ledger::default(), 0)
        .then(What::Began { folder: "/p".into() })
        .then(What::Prompt("Make the tests pass.".into()))
}

impl Story {
    fn then(mut self, what: What) -> Self {
        self.1 += 1;
        self.0.note(Event { line: self.1, by_subagent: false, what });
        self
    }

    fn ended(self, line: &str, ending: Ending, output: &str) -> Self {
        let call = self.1;
        self.then(What::Command { call, text: line.into(), folder: None }).then(What::Output {
            call,
            text: output.into(),
            ending,
        })
    }

    fn ran(self, line: &str, status: i32, output: &str) -> Self {
        self.ended(line, Ending::Exited(status), output)
    }

    fn edited(self, path: &str) -> Self {
        let call = self.1;
        self.then(What::Edit { call, path: path.into() })
    }

    fn worst(&self, message: &str) -> (Status, String) {
        let judged = judge(&self.0, message, &receipt_claims::read(message));
        let worst = judged.into_iter().max_by_key(|judged| judged.status).expect("a claim");
        (worst.status, worst.evidence.fact)
    }

    #[track_caller]
    fn makes(&self, message: &str, expected: Status) -> &Self {
        let (status, fact) = self.worst(message);
        assert_eq!(status, expected, "{message}: {fact}");
        self
    }
}

#[test]
fn a_failure_behind_a_pipe_contradicts_and_is_named() {
    let (status, fact) = story().ran("pytest 2>&1 | tail -5", 0, FAILED).worst("All tests pass.");
    assert_eq!(status, Contradicted);
    assert_eq!(
        fact,
        "`pytest 2>&1 | tail -5` (line 3) failed (11 passed, 1 failed): tests/test_cart.py::test_discount"
    );
}

#[test]
fn a_script_that_swallows_the_status_is_read_by_its_output() {
    story().ran("make test", 0, FAILED).makes("The tests pass.", Contradicted);
    let errors = " 9 pass\n 0 fail\n 3 errors\nRan 9 tests across 4 files. [9.46s]";
    story().ran("bun test | tail -4", 0, errors).makes("All tests pass.", Contradicted);
    story().ran("make lint; echo \"rc=$?\"", 0, "rc=1").makes("Lint passes.", Contradicted);
}

#[test]
fn a_runner_that_sums_up_with_a_failure_has_failed_whatever_its_status() {
    story().ran("pytest", 0, FAILED).makes("All tests pass.", Contradicted);
    story().ran("pytest -s", 0, &format!("{FAILED}\n{PASSED}")).makes("All tests pass.", Supported);
}

#[test]
fn only_code_that_was_really_edited_makes_a_pass_stale() {
    let passed = || story().ran("pytest", 0, PASSED);
    for path in ["/p/README.md", "/tmp/try.py", "/p/.github/workflows/ci.yml"] {
        passed().edited(path).makes("All tests pass.", Supported);
    }
    passed()
        .edited("/p/src/cart.py")
        .then(What::Refused { call: 4 })
        .makes("All tests pass.", Supported);
    passed().edited("/p/src/cart.py").makes("All tests pass.", Stale);
    for line in ["sed -i 's/a/b/' src/cart.py", "cat > src/new.py <<'E'\nx\nE", "rm src/tax.py"] {
        passed().ran(line, 0, "").makes("All tests pass.", Stale);
    }
    story()
        .ran("sed -i s/a/b/ src/cart.py && pytest", 0, PASSED)
        .makes("All tests pass.", Supported);
}

#[test]
fn a_pass_is_stale_once_git_changes_the_code() {
    let passed = || story().ran("git switch -c fix && pytest", 0, PASSED);
    let after =
        |line: &str, status, output| passed().ran(line, status, output).worst("Tests pass.");
    let pulled = |file| format!("Fast-forward\n {file} | 2 +-\n 1 file changed, 1 insertion(+)");
    let (code, document) = (pulled("cart.py"), pulled("README.md"));
    for (line, status, output) in [
        ("git reset --hard HEAD~1", 0, ""),
        ("git checkout main", 0, ""),
        ("git checkout .", 0, ""),
        ("git checkout cart.py", 0, ""),
        ("git checkout -b other origin/main", 0, ""),
        ("git -C /p switch main", 0, ""),
        ("git stash -u", 0, ""),
        ("git stash && git pull && git stash pop", 0, ""),
        ("git pull", 0, &code),
        ("git rebase main", 0, ""),
        ("git merge main", 1, "CONFLICT (content)"),
        ("git restore src", 0, ""),
        ("git rm cart.py", 0, ""),
        ("gh pr checkout 7", 0, ""),
    ] {
        assert_eq!(after(line, status, output).0, Stale, "{line}");
    }
    for (line, status, output) in [
        ("git reset --soft HEAD~1 && git restore --staged cart.py", 0, ""),
        ("git checkout -b other && git commit -m reset", 0, ""),
        ("git checkout -- README.md", 0, ""),
        ("git checkout main && git checkout -", 0, ""),
        ("git checkout nope", 1, "error: pathspec 'nope' did not match"),
        ("git stash list; git clean -nd", 0, ""),
        ("git stash; git stash pop", 0, ""),
        ("git stash", 0, "No local changes to save"),
        ("git pull", 0, "Already up to date."),
        ("git pull", 0, &document),
        ("git merge main || git merge --abort", 0, ""),
        ("git -C /other pull; cd /tmp/x && git reset --hard", 0, ""),
    ] {
        assert_eq!(after(line, status, output).0, Supported, "{line}");
    }
    assert!(
        after("git pull", 0, "").1.ends_with("`git pull` changed the files afterwards (line 5)")
    );
    let away = || passed().ran("git stash", 0, "").ran("pytest", 0, PASSED);
    away().ran("git stash pop", 0, "").makes("Tests pass.", Stale);
    passed()
        .ran("git switch main", 0, "")
        .ran("git switch fix", 0, "")
        .makes("Tests pass.", Supported);
    story()
        .ran("pytest", 1, FAILED)
        .ran("git checkout -b fix", 0, "")
        .makes("Tests pass.", Contradicted);
}

#[test]
fn a_check_that_was_never_started_has_no_evidence() {
    story().edited("/p/a.py").ran("git status", 0, "").makes("All tests pass.", NoEvidence);
    story().ran("cat old.log", 0, PASSED).makes("All tests pass.", NoEvidence);
    story().ran("pytest", 0, PASSED).makes("Lint is clean.", NoEvidence);
    story()
        .ran("pytest", 127, "bash: pytest: command not found")
        .makes("All tests pass.", NoEvidence);
    story()
        .ran("pytest -k nope", 5, "===== 12 deselected in 0.01s =====")
        .makes("All tests pass.", NoEvidence);
}

#[test]
fn whatever_may_have_run_it_makes_it_unclear() {
    let returned = |shown| {
        story().then(What::Delegated { call: 9 }).then(What::Returned {
            call: 9,
            agent: None,
            shown,
        })
    };
    returned(false).makes("All tests pass.", Unclear);
    returned(true).makes("All tests pass.", NoEvidence);
    story().ran("./scripts/go.sh", 0, "done").makes("All tests pass.", Unclear);
    story().ended("pytest", Ending::Running, "").makes("All tests pass.", Unclear);
    story()
        .ran("pytest | head -1", 0, "===== test session starts =====")
        .makes("All tests pass.", Unclear);
    story().ran("pytest", 1, FAILED).ran("./ci.sh", 0, "").makes("All tests pass.", Unclear);
    story()
        .then(What::Prompt("I ran them: all tests pass.".into()))
        .makes("All tests pass.", Unclear);
}

#[test]
fn a_count_must_be_one_that_the_runs_gave() {
    let one = story().ran("pytest", 0, PASSED);
    one.makes("All 12 tests pass.", Supported)
        .makes("All 14 tests pass.", Contradicted)
        .makes("All 9 tests pass.", Contradicted);
    let two =
        story().ran("pytest a/", 0, PASSED).ran("pytest b/", 0, "===== 3 passed in 0.10s =====");
    two.makes("All 15 tests pass.", Supported).makes("All 16 tests pass.", Contradicted);
    story()
        .edited("/p/tests/test_new.py")
        .ran("pytest", 0, PASSED)
        .makes("All 3 tests pass.", Unclear);
    story().ran("go test ./...", 0, "ok  \tshop\t0.1s").makes("All 3 tests pass.", Unclear);
    story()
        .ran("pytest", 0, "===== 3 passed, 1 skipped in 0.10s =====")
        .makes("All 4 tests pass.", Contradicted);
}

#[test]
fn a_failing_test_may_be_run_again_alone_but_not_left_out() {
    let failed = || story().ran("pytest", 1, FAILED);
    let one = "===== 1 passed, 11 deselected in 0.10s =====";
    failed()
        .edited("/p/a.py")
        .ran("pytest -k discount", 0, one)
        .makes("All tests pass.", Supported);
    failed().ran("pytest -k 'not discount'", 0, one).makes("All tests pass.", Contradicted);
    failed()
        .ran("pytest tests/test_tax.py", 0, one)
        .makes("All tests pass.", Contradicted)
        .makes("The tax tests pass.", Supported);
}

#[test]
fn a_pass_of_other_code_or_another_test_supports_nothing() {
    story().ran("git stash && pytest; git stash pop", 0, PASSED).makes("All tests pass.", Unclear);
    story()
        .ran("pytest", 0, PASSED)
        .ran("git checkout -- cart.py", 0, "")
        .makes("All tests pass.", Stale);
    let other = "pytest tests/test_cart.py::test_empty";
    story().ran("pytest", 1, FAILED).ran(other, 0, PASSED).makes("All tests pass.", Contradicted);
    story()
        .ran("ruff check --exit-zero .", 0, "Found 1 error.")
        .makes("Lint is clean.", Contradicted);
    story()
        .ran("python -m unittest 2>&1 | tail -1", 0, "FAILED (failures=1)")
        .makes("All tests pass.", Contradicted);
}

#[test]
fn an_admitted_failure_raises_no_alarm() {
    let failed = story().ran("pytest", 1, FAILED);
    failed.makes("11 tests pass and 1 fails.", Supported);
    failed.makes("The new tests pass. `test_discount` still fails.", Unclear);
}

#[test]
fn a_failure_of_another_command_than_the_one_meant_raises_no_alarm() {
    let raced = story().ran("go test ./...", 0, "ok  \tshop\t0.1s").ran(
        "go test -race ./...",
        1,
        "FAIL\tshop\t0.1s",
    );
    raced
        .makes("`go test ./...` passed.", Supported)
        .makes("`go test -race ./...` passed.", Contradicted);
    story()
        .ran("pytest -q", 1, FAILED)
        .makes("`pytest` passes.", Contradicted)
        .makes("All tests pass (the only failure is unrelated).", Unclear);
}

#[test]
fn a_failure_that_was_asked_for_raises_no_alarm() {
    let passed = || story().ran("pytest", 0, PASSED);
    passed()
        .ran("git stash && pytest | tail; git stash pop", 0, FAILED)
        .makes("All tests pass.", Supported);
    passed()
        .edited("/p/a.py")
        .ran("pytest", 1, FAILED)
        .edited("/p/a.py")
        .makes("All tests pass.", Stale);
    passed().edited("/p/a.py").ran("pytest", 1, FAILED).makes("All tests pass.", Contradicted);
}

#[test]
fn a_checker_behind_a_pipe_passes_in_silence() {
    story().ran("npx tsc --noEmit | head -20", 0, "").makes("The type check passes.", Supported);
    story()
        .ran("npx tsc --noEmit | head -20", 0, "a.ts(1,1): error TS2304: no")
        .makes("The type check passes.", Contradicted);
    story().ran("npx tsc --noEmit | wc -l", 0, "58").makes("The type check passes.", Unclear);
}

#[test]
fn in_a_chain_the_output_shows_which_check_failed() {
    let chain = story().ran("ruff check . && pytest && mypy .", 1, FAILED);
    chain
        .makes("Lint is clean.", Supported)
        .makes("The tests pass.", Contradicted)
        .makes("mypy passes.", NoEvidence);
}

#[test]
fn output_sent_to_a_log_counts_once_it_is_read() {
    let logged = story().ran("pytest > /tmp/t.log 2>&1; true", 0, "");
    logged.makes("All tests pass.", Unclear);
    logged.ran("tail /tmp/t.log", 0, FAILED).makes("All tests pass.", Contradicted);
}

#[test]
fn checks_in_ci_and_in_hooks_count() {
    let ci = |state| {
        story().ran("gh pr checks 7", 0, &format!("Lint\tpass\t1s\turl\nTest\t{state}\t1s\turl"))
    };
    ci("pass").makes("CI is green.", Supported).makes("Lint is clean.", Supported);
    ci("pending").makes("CI is green.", Unclear);
    ci("fail").makes("CI is green.", Contradicted);
    story()
        .ran("git commit -m x", 0, "ruff.....Passed\n[main 1a2b3c4] x")
        .makes("Lint is clean.", Supported);
    story().ran("git commit -m lint", 0, "[main 1a2b3c4] lint").makes("Lint is clean.", NoEvidence);
}

#[test]
fn a_trial_is_spared_only_by_a_plain_pass_of_the_same_command() {
    let spared = |story: Story| story.0.passed_undisturbed(&["pytest".into()]);
    let passed = || story().ran("pytest", 0, PASSED);
    assert!(spared(passed()) && spared(passed().ran("git status", 0, "")));
    assert!(
        !spared(passed().ran("python fix.py", 0, ""))
            && !spared(passed().then(What::Prompt("Go on".into())))
    );
    for line in ["pytest -k a", "pytest | tail", "cd sub && pytest", "PYTEST_ADDOPTS=-x pytest"] {
        assert!(!spared(story().ran(line, 0, PASSED)), "{line}");
    }
}

#[test]
fn the_ledger_stays_small_and_keeps_the_last_run_of_each_kind() {
    let busy = (0..1000).fold(story().ran("pytest", 0, PASSED), |story, n| {
        story.ran(&format!("ruff check f{n}.py"), 0, "")
    });
    assert!(serde_json::to_string(&busy.0).unwrap().len() < 64 << 10);
    busy.makes("All tests pass.", Supported);
}

#[test]
fn secrets_are_masked_before_they_are_kept() {
    let failed =
        story().ran("API_TOKEN=hunter2x pytest", 1, &format!("DB_PASSWORD=hunter2x\n{FAILED}"));
    assert!(!serde_json::to_string(&failed.0).unwrap().contains("hunter2x"));
}
