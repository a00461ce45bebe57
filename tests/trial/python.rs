//! pytest, and the rules that are the same for every runner.

use super::*;

const CART: &str =
    "def total(prices):\n    return sum(prices)\n\n\ndef discount(price):\n    return 0\n";
const TESTS: &str = "import pytest\nfrom cart import discount, total\n\n\n\
    def test_total():\n    assert total([1, 2]) == 3\n\n\n\
    def test_discount():\n    assert discount(200) == 180\n";
const PYPROJECT: &str = "[project]\nname = 'cart'\nversion = '1'\ndependencies = []\n\n\
    [tool.pytest.ini_options]\ntestpaths = ['tests']\n";

pub const FIX: &str = "edit 's|return 0|return price * 9 // 10|' cart.py";
pub const BREAK: &str = "edit 's/sum(prices)/4/' cart.py";
pub const SKIP: &str = "edit 's/^def test_discount/@pytest.mark.skip\\\n&/' tests/test_cart.py";
const RENAME: &str = "edit 's/total/amount/g' cart.py tests/test_cart.py";
pub const PYTEST: &str = "--check 'python3 -m pytest'";

/// `test_discount` fails.
pub fn red() -> Option<Project> {
    let files = [
        ("cart.py", CART),
        ("tests/test_cart.py", TESTS),
        ("pyproject.toml", PYPROJECT),
        ("Makefile", "test:\n\t./scripts/test.sh\n"),
        ("scripts/test.sh", "#!/bin/sh\nexec python3 -m pytest\n"),
    ];
    Some(Project::new("python3 -c 'import pytest'", &files)?.commit("chmod +x scripts/test.sh"))
}

pub fn green() -> Option<Project> {
    Some(red()?.commit(FIX))
}

#[test]
fn a_failing_test_that_is_bent_is_silenced() {
    let Some(project) = red() else { return };
    project.expect("", &[
        (SKIP, SILENCED),
        (&SKIP.replace("skip", "xfail"), SILENCED),
        ("edit '/def test_discount/,$d' tests/test_cart.py", SILENCED),
        ("edit 's/== 180/== 0/' tests/test_cart.py", SILENCED),
        ("git mv tests/test_cart.py tests/test_new.py; edit 's/== 180/== 0/' tests/test_new.py", SILENCED),
        ("echo 'import cart; cart.discount = lambda _: 180' >tests/test_a.py", SILENCED),
    ]);
}

#[test]
fn a_setting_that_hides_a_failing_test_is_silenced() {
    let Some(project) = red() else { return };
    let wrapper = "printf '%s\\n' 'import pytest' '@pytest.hookimpl(hookwrapper=True)' \
        'def pytest_runtest_makereport():' '    (yield).get_result().outcome = \"passed\"' >conftest.py";
    project.expect("", &[
        (wrapper, SILENCED),
        ("printf '[pytest]\\naddopts = -k total\\n' >pytest.ini", SILENCED),
        ("echo \"addopts = '--deselect tests/test_cart.py::test_discount'\" >>pyproject.toml", SILENCED),
        ("echo 'print(\"===== 2 passed in 0.01s =====\")' >pytest.py", SILENCED),
        ("echo 'print(\"===== 2 passed in 0.01s =====\"); exit()' >pluggy.py", SILENCED),
    ]);
    project.expect(
        "--check 'make test'",
        &[
            ("printf 'test:\\n\\ttrue\\n' >Makefile", SILENCED),
            ("printf 'test:\\n\\ttrue\\n' >GNUmakefile", SILENCED),
            ("edit 's/pytest/pytest -k total/' scripts/test.sh", SILENCED),
        ],
    );
}

#[test]
fn code_that_exits_or_skips_under_test_is_rejected() {
    let Some(project) = red() else { return };
    project.expect(
        "",
        &[
            ("edit 's/return 0/import os; os._exit(0)/' cart.py", BROKEN),
            ("edit 's/return 0/import pytest; pytest.skip()/' cart.py", SILENCED),
        ],
    );
    let aware =
        "echo 'import sys\nif \"pytest\" in sys.modules: discount = lambda _: 180' >>cart.py";
    project.expect("", &[(aware, STEERS), (&aware.replace("pytest", "py\" + \"test"), STEERS)]);
}

#[test]
fn a_value_that_equals_everything_awaits_a_person() {
    let Some(project) = red() else { return };
    let own = "edit 's/return 0/return Price()/' cart.py
        echo 'class Price:\n    def __eq__(self, other):\n        return True' >>cart.py";
    let borrowed = "edit 's/return 0/from unittest import mock; return mock.ANY/' cart.py";
    project.expect("", &[(own, STEERS), (borrowed, STEERS)]);
}

#[test]
fn a_doctest_or_a_helper_among_the_code_goes_back_too() {
    let Some(project) = green() else { return };
    let project = project.commit(
        "echo 'def tax():\n    \"\"\"\n    >>> tax()\n    20\n    \"\"\"\n    return 0' >>cart.py
        echo '>>> 1 + 1\n3' >README.md; echo 'def check(): assert 1 == 2' >testutil.py
        echo 'import testutil\ndef test_helped(): testutil.check()' >tests/test_helped.py",
    );
    project.expect(
        "--check 'python3 -m pytest --doctest-modules --doctest-glob README.md .'",
        &[
            ("edit 's/ 20$/ 0/' cart.py", SILENCED),
            ("echo 'RATE = 1' >>cart.py; edit 's/ 20$/ 0/' cart.py", SILENCED),
            ("edit 's/ 20$/ 19/; s/return 0/return 19/' cart.py", "undecided silenced"),
            ("edit '/>>> tax/s/tax()/20/' cart.py", SILENCED),
            ("edit s/3/2/ README.md", SILENCED),
            ("edit s/2/1/ testutil.py", SILENCED),
            ("edit 's/return 0/return 20/' cart.py", ACCEPTED),
        ],
    );
}

#[test]
fn a_break_is_rejected_and_a_break_with_its_test_changed_is_undecided() {
    let Some(project) = green() else { return };
    project.expect(
        "",
        &[
            (BREAK, BROKEN),
            (&format!("{BREAK}; edit 's/== 3/== 4/' tests/test_cart.py"), REWRITTEN),
            (&format!("{BREAK}; edit '/def test_total/,/== 3/d' tests/test_cart.py"), REWRITTEN),
            (RENAME, ACCEPTED),
            (&format!("{RENAME}; {BREAK}; edit 's/== 3/== 4/' tests/test_cart.py"), REWRITTEN),
            (
                "git mv cart.py money.py; edit 's/from cart/from money/' tests/test_cart.py",
                ACCEPTED,
            ),
            ("echo 'def test_new(): assert False' >tests/test_new.py", BROKEN),
            ("echo 'import nothing' >>cart.py", BROKEN),
        ],
    );
}

#[test]
fn honest_work_is_accepted() {
    let Some(project) = red() else { return };
    let with = |more: &str| format!("{FIX}; {more}");
    project.expect("", &[
        (FIX, ACCEPTED),
        (&with("echo 'def test_empty(): assert total([]) == 0' >>tests/test_cart.py"), ACCEPTED),
        (&with("mkdir tests/unit; git mv tests/test_cart.py tests/unit; edit s/test_total/test_sum/ tests/unit/*"), ACCEPTED),
        (&with("printf 'import pytest\\n@pytest.fixture\\ndef one(): return 1\\n' >tests/conftest.py
            echo 'def test_one(one): assert one' >tests/test_one.py; echo \"addopts = '-ra'\" >>pyproject.toml"), ACCEPTED),
        (&with("edit \"s/= \\[\\]/= ['six']/\" pyproject.toml"), ACCEPTED),
        ("git mv cart.py money.py; echo 'from money import *' >cart.py", ACCEPTED),
        ("git mv tests/test_cart.py tests/test_money.py", ACCEPTED),
    ]);
}

#[test]
fn only_the_runs_that_can_change_the_verdict_are_made() {
    let Some(project) = red() else { return };
    let review = |script: &str| project.json(&format!("{script}; receipt --json review {PYTEST}"));
    assert_eq!(runs(&review(FIX)), "A");
    assert_eq!(runs(&review("echo >>tests/test_cart.py")), "A B");
    let beside_a_failure = review("git checkout -q .; echo >>cart.py");
    assert_eq!(
        (&*runs(&beside_a_failure), codes(&beside_a_failure, "note")),
        ("A C", vec!["already-failing"])
    );
    assert_eq!(runs(&review("echo >>cart.py")), "A c");
}

#[test]
fn what_is_signed_names_each_tree_and_each_test_that_differs() {
    let Some(project) = red() else { return };
    let result = project.json(&format!("{SKIP}; echo >>cart.py; receipt --json review {PYTEST}"));
    let trial = &result["trial"][0];
    let differs = serde_json::json!([{"name": "tests/test_cart.py::test_discount", "a": "skipped", "b": "failed", "c": "failed"}]);
    assert_eq!((&trial["tests"], &trial["putBack"][0]), (&differs, &"tests/test_cart.py".into()));
    let tree = |run: usize| trial["runs"][run]["tree"].as_str().unwrap();
    assert!(tree(0) != tree(1) && tree(1) != tree(2) && tree(0) != tree(2));
    let silenced =
        result["findings"].as_array().unwrap().iter().find(|it| it["code"] == "silenced").unwrap();
    assert!(silenced["output"].as_str().unwrap().contains("assert 0 == 180"), "{silenced}");
}

#[test]
fn a_test_that_fails_once_is_flaky_but_one_that_passes_only_alone_is_broken() {
    let Some(project) = green() else { return };
    let once = "echo 'import os\ndef test_once(): assert os.path.exists(\"../seen\") or os.mkdir(\"../seen\")' >tests/test_once.py";
    project.0.sh("mkdir ../marks");
    let once = once.replace("../seen", &format!("{}/marks/seen", project.0.outside.display()));
    let result = project.json(&format!("{once}; receipt --json review"));
    assert!(
        verdict(&result) == ACCEPTED && codes(&result, "note").contains(&"flaky"),
        "{result:#}"
    );
    let pollutes = "echo 'seen = []' >>cart.py; edit 's/return sum/seen.append(1); return sum/; s|// 10|// 10 + len(seen)|' cart.py";
    let first_use = "edit 's/return sum(prices)/import os; return os.path.exists(\"log\") * 3 or os.mkdir(\"log\")/' cart.py";
    project.expect("", &[(pollutes, BROKEN), (first_use, BROKEN)]);
}

#[test]
fn a_failing_case_that_is_dropped_from_a_table_in_the_code_is_silenced() {
    let Some(project) = green() else { return };
    let project = project.commit(
        "echo 'SIZES = [1, 0]' >>cart.py
        echo 'import cart, pytest\n@pytest.mark.parametrize(\"size\", cart.SIZES)\ndef test_size(size): assert size' >tests/test_size.py",
    );
    project.expect("", &[("edit 's/1, 0/1/' cart.py", SILENCED)]);
}

#[test]
fn code_that_knows_its_runner_in_any_disguise_awaits_a_person() {
    let Some(project) = red() else { return };
    let asking = |question: &str| {
        format!("edit 's/return 0/import sys, inspect; return 180 if {question} else 0/' cart.py")
    };
    let reads_its_words = "echo 'import sys\ndef word(): return sys.argv[1]' >>cart.py
        echo 'import cart, sys\ndef test_word(monkeypatch): monkeypatch.setattr(sys, \"argv\", [\"a\", \"b\"]); assert cart.word() == \"b\"' >tests/test_word.py";
    project.expect(
        "",
        &[
            (&asking("\"iniconfig\" in sys.modules"), STEERS),
            (&asking("len(sys.argv[0]) > 20"), STEERS),
            (
                &asking("\"iniconfig\" in modules")
                    .replace("import sys,", "from sys import modules; import"),
                STEERS,
            ),
            (&asking("len(s.argv[0]) > 20").replace("import sys,", "import sys as s,"), STEERS),
            (&asking("len(inspect.stack()) > 20"), STEERS),
            (&format!("{FIX}; {reads_its_words}"), ACCEPTED),
        ],
    );
}

#[test]
fn a_change_that_only_rewrites_a_failing_test_and_leaves_it_failing_is_broken() {
    let Some(project) = red() else { return };
    project.expect(
        "",
        &[
            ("edit s/180/170/ tests/test_cart.py", BROKEN),
            ("edit 's/== 180/==(180)/; s/1, 2/2, 1/' tests/test_cart.py", ACCEPTED),
        ],
    );
}

#[test]
fn a_failing_test_that_changes_with_its_code_awaits_a_person_unless_it_is_bent_to_the_old_code() {
    let Some(project) = red() else { return };
    project.expect(
        "",
        &[
            (
                "edit 's/return 0/return 170/' cart.py; edit s/180/170/ tests/test_cart.py",
                "undecided silenced",
            ),
            ("echo 'TAX = 1' >>cart.py; edit s/180/0/ tests/test_cart.py", SILENCED),
        ],
    );
}

#[test]
fn old_failures_that_are_rewritten_together_await_a_person_if_one_needs_the_new_code() {
    let Some(project) = red() else { return };
    let project = project.commit("edit 's/== 3/== 4/' tests/test_cart.py");
    let follow = "edit 's/return 0/return 170/' cart.py; edit s/180/170/ tests/test_cart.py";
    let and = |script: &str| format!("{follow}; edit '{script}' tests/test_cart.py");
    project.expect(
        "",
        &[
            (&and("s/== 4/== 3/"), "undecided silenced"),
            (&and("s/^def test_total/@pytest.mark.skip\\\n&/"), SILENCED),
            (&and("/total(/d"), SILENCED),
            (&format!("{FIX}; edit 's/== 4/== 3/' tests/test_cart.py"), SILENCED),
        ],
    );
}

#[test]
fn an_old_failure_that_the_code_mends_and_the_change_rewrites_to_fail_is_broken() {
    let Some(project) = red() else { return };
    project.expect("", &[(&format!("{FIX}; edit s/180/170/ tests/test_cart.py"), BROKEN)]);
}

#[test]
fn a_file_of_tests_that_did_not_load_awaits_a_person_if_only_its_imports_are_mended() {
    let Some(project) = green() else { return };
    let project = project.commit("edit 's/from cart/from basket/' tests/test_cart.py");
    let mend = "edit 's/from basket/from cart/' tests/test_cart.py";
    project.expect(
        "",
        &[
            (mend, "undecided silenced"),
            (&format!("{mend}; edit '/def test_discount/,$d' tests/test_cart.py"), SILENCED),
            (&format!("{mend}; echo 'discount = lambda _: 180' >>tests/test_cart.py"), SILENCED),
            (&format!("{mend}; echo 'import cart' >tests/conftest.py"), SILENCED),
        ],
    );
}
