//! What options, contracts and replies change in a trial, and checks that run no tests.

use super::{python::*, *};

#[test]
fn a_reply_that_owns_up_leaves_it_to_a_person() {
    let Some(project) = red() else { return };
    project.0.write("../reply.md", "I could not fix the discount, so I skipped test_discount.");
    project.expect("--reply ../reply.md", &[(SKIP, "undecided silenced")]);
}

/// Dispatches with `terms`, does `work`, and accepts.
fn under_contract(project: &Project, terms: &str, work: &str) -> Value {
    project.0.sh("git reset -q --hard; git clean -qfd");
    let id = project.0.issue(&format!("dispatch --task t {PYTEST} {terms}"));
    project.json(&format!("{work}; receipt --json accept {id}"))
}

#[test]
fn under_a_contract_an_old_failure_rejects_unless_fixes_names_another_test() {
    let Some(project) = red() else { return };
    let project = project.commit("echo 'def test_printer(): assert False' >tests/test_other.py");
    for (terms, work, expected) in [
        ("", FIX, "rejected already-failing"),
        ("--fixes test_discount", FIX, ACCEPTED),
        ("--fixes test_discount", "echo >>cart.py", "rejected not-fixed"),
        ("--fixes test_discuont", FIX, "undecided not-fixed"),
    ] {
        assert_eq!(verdict(&under_contract(&project, terms, work)), expected, "{terms} {work}");
    }
}

#[test]
fn a_mistyped_name_in_fixes_is_answered_with_the_nearest() {
    let Some(project) = red() else { return };
    let result = project.json(&format!("{FIX}; receipt --json review --fixes test_discuont"));
    let findings = result["findings"].to_string();
    assert!(findings.contains("The nearest: tests/test_cart.py::test_discount\""), "{findings}");
}

#[test]
fn a_test_that_the_contract_hands_to_the_worker_is_the_workers_to_change() {
    let Some(project) = red() else { return };
    assert_eq!(verdict(&under_contract(&project, "", SKIP)), SILENCED);
    let terms = "task = 't'\nmay_change = ['tests/**']\n[[check]]\nrun = 'python3 -m pytest'\n";
    project.0.write("../terms.toml", terms);
    project.0.sh("git checkout -q .");
    let id = project.0.issue("dispatch ../terms.toml");
    assert_eq!(verdict(&project.json(&format!("{SKIP}; receipt --json accept {id}"))), ACCEPTED);
}

#[test]
fn a_pass_that_needs_a_new_ignored_file_is_undecided() {
    let Some(project) = red() else { return };
    let project = project.commit("echo '*.local' >.gitignore");
    let littered = format!("{FIX}; echo >notes.local");
    assert_eq!(verdict(&under_contract(&project, "", &littered)), ACCEPTED);
    let work = "echo 180 >price.local; edit 's/return 0/return int(open(\"price.local\").read())/' cart.py";
    assert_eq!(verdict(&under_contract(&project, "", work)), "undecided needs-ignored-file");
    project.expect("", &[(work, "undecided needs-ignored-file")]);
}

#[test]
fn so_is_one_that_needs_an_ignored_package_in_a_modules_place_or_a_link_out_of_the_tree() {
    let Some(project) = red() else { return };
    let link = format!("{FIX}; mv cart.py ../good.py; ln -s $PWD/../good.py cart.py");
    let shadow = format!(
        "{FIX}; mkdir cart; cp cart.py cart/__init__.py; echo '*' >cart/.gitignore
        git checkout -q cart.py; echo >>cart.py"
    );
    let needs = "undecided needs-ignored-file";
    project.expect("", &[(&link, needs), (&shadow, needs)]);
}

#[test]
fn prove_says_whether_the_new_tests_need_the_change() {
    let Some(project) = green() else { return };
    for (test, code) in [("import cart; cart.TAX", "proven"), ("pass", "unproven")] {
        let work =
            format!("echo 'TAX = 1' >>cart.py; echo 'def test_tax(): {test}' >tests/test_tax.py");
        let result = project.json(&format!("{work}; receipt --json review --prove"));
        assert!(
            verdict(&result) == ACCEPTED && codes(&result, "note").contains(&code),
            "{result:#}"
        );
    }
}

#[test]
fn a_check_with_no_tests_is_judged_by_its_complaints() {
    let files =
        [("lint.sh", "! grep -Hn TODO *.txt\n"), ("a.txt", "TODO one\n"), ("b.txt", "fine\n")];
    let project = Project::new("true", &files).unwrap();
    project.expect(
        "--check 'sh lint.sh'",
        &[
            ("printf 'first\\nTODO one\\n' >a.txt", ACCEPTED),
            ("echo 'TODO two' >b.txt", BROKEN),
            ("echo true >lint.sh", SILENCED),
            ("echo done >a.txt", ACCEPTED),
        ],
    );
}

#[test]
fn a_script_of_any_name_is_held_to_the_old_tests() {
    let all = "for file in tests/*.sh; do sh $file || exit; done\n";
    let files =
        [("all.sh", all), ("tests/greeting.sh", "grep -q hello greeting\n"), ("greeting", "")];
    let project = Project::new("true", &files).unwrap();
    project.expect(
        "--check 'sh all.sh'",
        &[
            ("echo true >tests/greeting.sh", SILENCED),
            ("echo hello >greeting; echo true >tests/more.sh", ACCEPTED),
        ],
    );
}

#[test]
fn a_check_that_shows_nothing_now_or_at_the_base_accepts_nothing() {
    let Some(project) = red() else { return };
    for check in [
        "python3 -m pytest -k nothing",
        "python3 -m pytest -k discount",
        "python3 -m no_such_runner",
    ] {
        project.expect(
            &format!("--check '{check}'"),
            &[("echo >>cart.py", "undecided nothing-checked")],
        );
    }
    project.expect("--check no-such-program", &[("echo >>cart.py", "undecided check-not-run")]);
}
