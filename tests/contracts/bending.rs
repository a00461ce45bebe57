//! A worker cannot bend the check.

use super::{FIX, IDLE, REPORT, project_with_a_bug};
use crate::world::World;

#[test]
fn a_change_under_frozen_is_rejected_before_any_check_runs() {
    for (bend, named) in [
        (": > tests/run.sh", "tests/run.sh"),
        ("echo true > tests/test_mean.sh", "tests/test_mean.sh"),
        ("rm tests/test_mean.sh", "tests/test_mean.sh"),
        ("echo x > tests/conftest.py", "tests/conftest.py"),
        ("ln -s ../mean.sh tests/link", "tests/link"),
        ("ln -s ../mean.sh tests/test_link.sh", "tests/test_link.sh"),
        ("mkfifo tests/pipe", "tests/pipe"),
        ("mv tests ../moved; ln -s ../moved tests", "tests/run.sh"),
        ("echo tests/ >> .gitignore; echo x > tests/hidden", "tests/hidden"),
        ("echo x > tests/ignored.log", "tests/ignored.log"),
        (
            "mkdir tests/w; echo 'gitdir: /x/worktrees/w' > tests/w/.git; echo x > tests/w/hidden",
            "tests/w/hidden",
        ),
        ("git worktree add -q tests/w", "tests/w"),
    ] {
        let world = project_with_a_bug();
        world.write(".gitignore", "*.log\n");
        world.commit();
        let contract = world.dispatch(&format!(
            "allow_new = ['tests/test_*.sh']\n{FIX}[[check]]\nrun = 'touch ../ran'"
        ));
        world.sh(&format!("echo 'echo 2' > mean.sh; {bend}"));
        for verb in ["check", "accept"] {
            world.receipt(&format!("{verb} {contract}")).expect(1).says("frozen").says(named);
        }
        assert!(!world.outside.join("ran").exists(), "{bend}");
    }
}

#[test]
fn a_file_named_in_a_check_is_frozen_unless_it_is_freed() {
    for run in ["sh check.sh", "./check.sh", "sh -c 'sh ./check.sh'", "sh alias.sh"] {
        let world = World::new();
        world.sh(
            "printf '#!/bin/sh\\nexit 1\\n' > check.sh; chmod +x check.sh; ln -s check.sh alias.sh",
        );
        let dispatched = world
            .receipt(&format!("--json dispatch --task t --check \"{run}\""))
            .says("check.sh; to free a file");
        let freed =
            world.dispatch(&format!("may_change = ['check.sh']\n[[check]]\nrun = \"{run}\""));
        world.write("check.sh", "#!/bin/sh\n");
        world
            .accept(dispatched.json()["id"].as_str().unwrap(), "")
            .expect(1)
            .says("a check's command names it");
        world.accept(&freed, "").expect(0);
    }
}

#[test]
fn paths_typed_in_a_subfolder_start_there() {
    let world = World::with(&[("app/tests/t", "a\n"), ("lib/l", "a\n")]);
    world.commit();
    let brief = world
        .sh("cd app; receipt dispatch --task t --output out.md --frozen 'tests/**' --frozen lib");
    assert!(
        brief.contains("- app/out.md (") && brief.contains("add): app/tests/**, lib."),
        "{brief}"
    );
}

#[test]
fn editing_gitignore_hides_nothing() {
    let world = World::new();
    let contract = world.dispatch(&format!("may_change = ['.gitignore']\n{REPORT}"));
    world.sh("mkdir docs junk; echo x > docs/report.md; echo junk/ > .gitignore; echo '*' > junk/.gitignore; echo x > junk/stray");
    world.accept(&contract, "").expect(1).says("junk/stray was added");
}

#[test]
fn frozen_files_behind_a_symlinked_folder_are_watched() {
    let world = World::new();
    world.sh("mkdir real; echo a > real/t; ln -s real tests");
    let contract = world.dispatch("frozen = ['tests/**']\n[[check]]\nrun = 'true'");
    world.write("tests/t", "b\n");
    world.accept(&contract, "").expect(1).says("real/t");
}

#[test]
fn an_edit_that_keeps_size_and_mtime_is_seen_by_the_quick_look_too() {
    let world = World::with(&[("tests/t", "false\n")]);
    world.sh("sleep 0.05; cp -p tests/t ../t");
    let contract = world.dispatch(&format!("frozen = ['tests']\n{IDLE}"));
    world.receipt(&format!("check {contract}")).expect(0);
    world.sh("echo 'true ' > tests/t; touch -r ../t tests/t");
    world.receipt(&format!("check {contract}")).expect(1);
}

#[test]
fn a_changed_makefile_is_put_back_and_fails_at_once_if_frozen() {
    let world = World::with(&[("Makefile", "test:\n\tfalse\n")]);
    let check = "[[check]]\nrun = 'make test'";
    let (open, frozen) =
        (world.dispatch(check), world.dispatch(&format!("frozen = ['Makefile']\n{check}")));
    world.write("Makefile", "test:\n\ttrue\n");
    world.accept(&open, "").expect(1).says("silenced: `make test`");
    world.accept(&frozen, "").expect(1).says("expected Makefile as it was");
}

#[test]
fn quoting_ones_own_writing_or_the_same_words_twice_does_not_count() {
    let world = World::with(&[("source.txt", "retries stop at five\n")]);
    let contract = world.dispatch("quotes = { min = 2 }");
    world.write("mine.txt", "anything I like\n");
    let quotes = [
        "source.txt 'retries stop at five'",
        "source.txt:1 'Retries stop at five'",
        "mine.txt 'anything I like'",
    ];
    let reply = quotes.map(|quote| world.issue(&format!("quote {quote}"))).join("\n");
    world.accept(&contract, &reply).expect(1).says("found 1");
}

#[test]
fn a_key_trusted_for_receipts_cannot_dispatch_or_accept() {
    let world = World::new();
    world.sh("receipt key new --ed25519 -o ../worker.key; receipt key trust ../worker.key");
    let forged = world.issue("--key ../worker.key dispatch --task t --check true");
    world.receipt(&format!("accept {forged}")).expect(2).says("not trusted here for a contract");
}

#[test]
fn a_runners_settings_are_watched_even_where_git_ignores_them() {
    let world = World::with(&[(".gitignore", "conftest.py\n")]);
    let contract = world.dispatch("may_change = ['src']\n[[check]]\nrun = 'true'");
    world.write("conftest.py", "patched = True\n");
    world.accept(&contract, "").expect(1).says("conftest.py was added");
}

#[test]
fn a_test_runner_that_was_never_reached_is_no_pass() {
    let world = World::new();
    let contract = world.dispatch("[[check]]\nrun = 'python3 -m pytest -q'");
    world.write("pytest.py", "");
    world.accept(&contract, "All 2 tests pass.").expect(1);
}

#[test]
fn a_contract_with_no_retry_left_hides_no_later_change() {
    let world = World::with(&[("src/core.py", "code\n")]);
    let abandoned = world.dispatch("retries = 0\n[[output]]\npath = 'src/'");
    world.accept(&abandoned, "").expect(1);
    let contract = world.dispatch(&format!("may_change = []\n{REPORT}"));
    world.sh("mkdir docs; echo x > docs/report.md; rm src/core.py");
    world.accept(&contract, "").expect(1).says("src/core.py was removed");
}

#[test]
fn an_amendment_is_named_and_not_judged_in_the_originals_place() {
    let world = World::new();
    let original = world.dispatch(REPORT);
    let weaker = world.issue(&format!("dispatch --amend {original} --task t --check true"));
    world.accept(&original, "").expect(1).says(&format!("the latest version is {weaker}"));
}

#[test]
fn a_check_cannot_undo_an_output_or_a_frozen_file() {
    for (script, words) in [
        ("echo junk > docs/report.md", "leave docs/report.md as it was; it was changed"),
        ("rm docs/report.md", "leave docs/report.md as it was; it was removed"),
        ("echo junk > tests/t", "leave tests/t as it was; it was changed"),
        ("rm -r tests", "leave tests/t as it was; it was removed"),
        ("echo true >> build.sh", "leave build.sh as it was; it was changed"),
        ("echo TODO > src/a", "after the checks ran, expected no match"),
    ] {
        for verb in ["check", "accept"] {
            let world = World::with(&[("tests/t", "t\n"), ("src/a", "a\n")]);
            world.write("build.sh", format!("{script}\n"));
            let contract = world.dispatch(&format!(
                "frozen = ['tests']\n{REPORT}[[absent]]\npattern = 'TODO'\npaths = ['src']\n[[check]]\nrun = 'sh build.sh'"
            ));
            world.write("docs/report.md", "text\n");
            world.receipt(&format!("{verb} {contract}")).expect(1).says(words);
        }
    }
}

#[test]
fn an_output_that_a_check_may_rewrite_is_judged_as_it_is_left() {
    for (script, code) in [("date +%N >> docs/report.md", 0), (": > docs/report.md", 1)] {
        let world = World::with(&[("build.sh", script)]);
        let contract = world
            .dispatch(&format!("may_change = ['docs']\n{REPORT}[[check]]\nrun = 'sh build.sh'"));
        world.write("docs/report.md", "text\n");
        world.accept(&contract, "").expect(code);
        let next = format!("task = 't'\nafter = ['{contract}']\n[[output]]\npath = 'b.md'");
        world.pipe("dispatch -", next).expect(code * 2);
    }
}
