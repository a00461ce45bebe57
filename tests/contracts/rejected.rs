//! Work that is not done, each with a finding that says what was expected and what is there.

use serde_json::json;

use super::{FIX, REPORT, project_with_a_bug};
use crate::world::{World, utf16};

#[test]
fn a_file_that_is_only_described_is_rejected_with_the_full_path() {
    let world = World::new();
    let contract = world.dispatch(REPORT);
    let place = format!("{}/docs/report.md does not exist", world.root.display());
    world.accept(&contract, "I wrote docs/report.md, 979 lines.").expect(1).says(&place);
}

#[test]
fn each_thing_that_is_no_file_has_its_own_reason() {
    let world = World::new();
    let names = ["empty", "blank", "dir", "link", "alias", "absent", "fifo"];
    let contract =
        world.dispatch(&names.map(|name| format!("[[output]]\npath = '{name}.md'\n")).concat());
    world.sh(": > empty.md; printf ' \\n\\n' > blank.md; mkdir dir.md; ln -s gone link.md; echo x > real; ln -s real alias.md; mkfifo fifo.md");
    let ended = world
        .accept(&contract, "")
        .expect(1)
        .says("empty.md; it is empty")
        .says("blank.md; it is blank");
    ended
        .says("dir.md is a directory")
        .says("link.md is a dangling")
        .says("alias.md; it is a symlink")
        .says("absent.md does not exist")
        .says("fifo.md is a FIFO");
}

#[test]
fn a_touched_file_is_unchanged_unless_the_contract_allows_that() {
    let world =
        World::with(&[("verdict.json", "{\"ok\":true}\n"), (".gitignore", "verdict.json\n")]);
    let strict = world.dispatch("[[output]]\npath = 'verdict.json'");
    let lenient = world.dispatch("[[output]]\npath = 'verdict.json'\nallow_unchanged = true");
    world.sh("touch verdict.json");
    world.accept(&strict, "").expect(1).says("unchanged since the dispatch");
    world.accept(&lenient, "").expect(0);
}

#[test]
fn a_shrunken_or_rewritten_file_fails_its_guard() {
    let world = World::new();
    world.sh("seq 900 > page.html; seq 3 > log.txt");
    let contract = world.dispatch("[[output]]\npath = 'page.html'\nmax_shrink_percent = 20\n[[output]]\npath = 'log.txt'\nappend_only = true");
    world.sh("printf '<html>\\n<!-- remainder as before -->\\n' > page.html; seq 2 9 > log.txt");
    world
        .accept(&contract, "")
        .expect(1)
        .says("from 900 to 2 lines")
        .says("log.txt only to be appended to");
    world.sh("seq 800 > page.html; seq 9 > log.txt");
    world.accept(&contract, "").expect(0);
}

#[test]
fn a_misnamed_or_misplaced_file_is_named() {
    for written in ["report.md", "docs/Report.md", "docs/reprot.md", "docs/final_report.txt"] {
        let world = World::new();
        let contract = world.dispatch(REPORT);
        world.write(written, "text\n");
        world.write("unrelated.py", "pass\n");
        world
            .receipt(&format!("check {contract}"))
            .expect(1)
            .says(&format!("misplaced? {written}\n"));
    }
}

#[test]
fn figures_sections_text_and_absence_are_each_checked() {
    let world = World::new();
    let terms = "lines = { min = 4 }\nsections = ['Courses']\ncontains = ['founded in 1911']\n[[absent]]\npattern = 'TODO|lorem'";
    let contract = world.dispatch(&format!("{REPORT}{terms}"));
    world.write("docs/report.md", "# Overview\nTODO\n");
    let ended = world
        .accept(&contract, "")
        .expect(1)
        .says("expected lines at least 4 in docs/report.md; it has 2");
    ended
        .says("heading \"Courses\" in docs/report.md; it has \"Overview\"")
        .says("contain \"founded in 1911\"")
        .says("docs/report.md:2 \"TODO\"");
    world.write(
        "docs/report.md",
        "# Overview\r\nIt was founded\r\nin 1911.\r\n## 2. courses\r\nLaw\r\n",
    );
    world.accept(&contract, "").expect(0);
}

#[test]
fn a_glob_counts_only_the_files_that_were_delivered() {
    let world = World::with(&[("docs/old.md", "old\n")]);
    let contract = world.dispatch("[[output]]\npath = 'docs/*.md'\nfiles = 2");
    world.write("docs/a.md", "a\n");
    world
        .accept(&contract, "")
        .expect(1)
        .says("exactly 2 new or changed files at docs/*.md; found 1");
    world.write("docs/b.md", "b\n");
    world.accept(&contract, "").expect(0);
}

#[test]
fn too_few_words_in_a_script_without_spaces_points_to_chars() {
    let world = World::new();
    let contract = world.dispatch("[[output]]\npath = 'ja.md'\nwords = { min = 5 }");
    world.write("ja.md", "今日は雨です。明日は晴れます。\n");
    world.accept(&contract, "").expect(1).says("1 runs between white space, and chars=16");
}

#[test]
fn a_false_count_rejects_and_stays_on_record_when_waived() {
    let world = World::new();
    let contract = world.dispatch(REPORT);
    world.write("docs/report.md", "a\n\nb\n");
    let reply = format!("docs/report.md lines=2 {}", world.issue("measure docs/report.md"));
    world.accept(&contract, &reply).expect(1).says("claimed lines=2, measured 3");

    let waived = world
        .pipe(&format!("--json accept {contract} --reply - --waive 'a slip'"), &reply)
        .expect(0)
        .json();
    let stored = world.json(&format!("show {}", waived["id"].as_str().unwrap()));
    let predicate = &stored["statement"]["predicate"];
    assert_eq!(
        [&predicate["discrepancies"][0]["claimed"], &predicate["discrepancies"][0]["measured"]],
        [2, 3]
    );
    assert_eq!(
        [&predicate["waiver"], &predicate["attempt"], &predicate["sequence"]],
        [&json!("a slip"), &json!(1), &json!(2)]
    );
    assert!(predicate["previous"].is_string());
}

#[test]
fn a_waiver_does_not_cover_a_term() {
    let world = World::new();
    let contract = world.dispatch(REPORT);
    world.receipt(&format!("accept {contract} --waive anyway")).expect(1);
}

#[test]
fn an_invented_stale_replayed_or_other_contracts_receipt_rejects() {
    let world = World::with(&[("notes.txt", "n\n")]);
    let replayed = world.issue("measure notes.txt");
    let (contract, other) = (world.dispatch(REPORT), world.dispatch("[[output]]\npath = 'b.md'"));
    world.write("docs/report.md", "draft\n");
    let stale = world.issue("measure docs/report.md");
    world.write("docs/report.md", "final\n");
    let others = world.issue(&format!("measure docs/report.md --contract {other}"));
    for (id, status) in [
        ("r-0123456789abcdef0123", "unknown-receipt"),
        (&stale, "snapshot-mismatch"),
        (&replayed, "wrong-contract"),
        (&others, "wrong-contract"),
    ] {
        world.accept(&contract, &format!("Done, {id}.")).expect(1).says(status);
    }
    world
        .accept(&contract, &world.issue(&format!("measure docs/report.md --contract {contract}")))
        .expect(0);
}

#[test]
fn a_failing_check_shows_the_end_of_its_output() {
    let world = project_with_a_bug();
    let contract = world.dispatch(FIX);
    world
        .accept(&contract, "Fixed.")
        .expect(1)
        .says("exit_code=1")
        .says("| FAILED tests/test_mean.sh");
}

#[test]
fn a_check_is_held_to_its_time_and_its_figures() {
    let world = World::new();
    for (check, code, words) in [
        ("run = 'sleep 60'\ntimeout = '0.1s'", 1, "timed out"),
        ("run = 'true'\ntests_run = { min = 12 }", 1, "expected tests_run at least 12"),
        ("run = 'true'\nexit_code = 1", 1, "expected exit_code exactly 1"),
        ("run = 'false'\nexit_code = 1", 0, "accepted"),
        ("run = 'no-such-program'", 2, "undecided"),
        ("run = 'A=b printenv A'", 0, "accepted"),
    ] {
        world
            .accept(&world.dispatch(&format!("allow_unchanged = true\n[[check]]\n{check}")), "")
            .expect(code)
            .says(words);
    }
}

#[test]
fn a_cited_pass_that_a_later_run_contradicts_rejects() {
    let world = World::new();
    let contract = world.dispatch(&format!("{REPORT}[[check]]\nrun = 'test -e ../flag'"));
    world.sh("mkdir docs; echo x > docs/report.md; touch ../flag");
    let run = format!("run --contract {contract} -- test -e ../flag");
    let pass = world.issue(&run);
    world.sh("rm ../flag");
    let failure = world.issue(&run);
    world.sh("touch ../flag");
    world
        .accept(&contract, &format!("Green: {pass}"))
        .expect(1)
        .says(&format!("the later run {failure} failed"));
}

#[test]
fn judgement_awaits_the_parent() {
    let world = World::new();
    let contract = world.dispatch(&format!("judgement = ['The tone suits applicants']\n{REPORT}"));
    world.write("docs/report.md", "text\n");
    for (flag, code) in [("", 2), ("--judged fail", 1), ("--judged pass", 0)] {
        world.receipt(&format!("accept {contract} {flag}")).expect(code);
    }
}

#[test]
fn the_copy_in_the_outer_checkout_does_not_satisfy_a_nested_worktree() {
    let world = World::new();
    world.commit();
    world.sh("git worktree add -q nest/w1");
    let contract = world.issue("--root nest/w1 dispatch --task t --output nest/w1/out.md");
    world.write("out.md", "done\n");
    world.receipt(&format!("accept {contract}")).expect(2).says("was dispatched in");
    world.receipt(&format!("check {contract}")).expect(2);
    world
        .receipt(&format!("accept {contract} --root nest/w1"))
        .expect(1)
        .says("nest/w1/out.md does not exist");
}

#[test]
fn a_contract_that_cannot_be_checked_as_written_is_not_signed() {
    let world = World::new();
    for (arguments, words) in [
        ("--task t", "checks nothing"),
        ("--task '' --check true", "no task"),
        ("--task t --output ../x.md", "out of the root"),
        ("--task t --check true --frozen '../**'", "outside the root"),
        ("--task t --check true --frozen /etc/passwd", "outside the root"),
        ("--task t --check 'pytest | tail'", "no shell"),
    ] {
        world.receipt(&format!("dispatch {arguments}")).expect(2).says(words);
    }
    world.pipe("dispatch -", "#".repeat((1 << 20) + 1)).expect(2).says("over 1 MiB");
    assert_eq!(world.json("log")["records"], json!([]));
}

#[test]
fn an_absent_path_that_never_held_a_file_is_not_passed_over() {
    let world = World::with(&[("src/a", "a\n"), ("old/b", "TODO\n")]);
    let absent = |path: &str| format!("[[absent]]\npattern = 'TODO'\npaths = ['src', '{path}']");
    let dispatch = |terms: &str| world.pipe("dispatch -", format!("task = 't'\n{terms}")).expect(0);
    dispatch(&absent("odl")).says("\"odl\" matches no file now");
    dispatch(&format!("{REPORT}{}", absent("docs"))).never_says("matches no file");
    let [mistyped, removed, added] =
        ["odl", "old", "new"].map(|path| world.dispatch(&absent(path)));
    world.sh("rm -r old; echo x > new");
    world.accept(&mistyped, "").expect(2).says("no file to search at odl");
    world.accept(&removed, "").expect(0);
    world.accept(&added, "").expect(0);
}

#[test]
fn a_file_with_nothing_to_see_is_blank() {
    let world = World::new();
    let contract = world.dispatch(REPORT);
    let far = "\u{200b}".repeat(100_000);
    for (bytes, code) in [
        (Vec::from("\u{feff}"), 1),
        ("\u{feff}\u{feff}\u{200b} \u{200d}\u{2060}\u{ad}\u{a0}\n".into(), 1),
        (vec![0; 9], 1),
        (utf16(" \r\n"), 1),
        (far.clone().into(), 1),
        ((far + "a").into(), 0),
        (utf16("a"), 0),
        (vec![0, 0, 1], 0),
        (vec![0, 0xe2], 0),
    ] {
        world.write("docs/report.md", bytes);
        world.accept(&contract, "").expect(code).says(["accepted", "it is blank"][code as usize]);
    }
}

#[test]
fn a_most_number_of_files_still_asks_for_one() {
    let world = World::new();
    for (files, code, words) in [
        ("{ max = 3 }", 1, "expected 1 to 3 new or changed files"),
        ("{ min = 0, max = 3 }", 0, "accepted"),
        ("{ max = 0 }", 0, "accepted"),
    ] {
        let contract = world.dispatch(&format!("[[output]]\npath = 'docs/*'\nfiles = {files}"));
        world.accept(&contract, "").expect(code).says(words);
    }
}

#[test]
fn a_glob_in_a_check_is_expanded_unless_it_is_one_word_of_a_list() {
    let world = World::new();
    let expanded = world.dispatch("[[check]]\nrun = 'cat *.txt'");
    world.write("a.txt", "a\n");
    world.accept(&expanded, "").expect(0);
    let contract = world.dispatch("[[check]]\nrun = ['cat', '*.txt']");
    world.accept(&contract, "").expect(1).says("no shell expands \"*.txt\"");
}

#[test]
fn a_blank_reason_or_model_and_a_time_out_of_nothing_are_refused() {
    let world = World::new();
    let contract = world.dispatch("[[check]]\nrun = 'true'");
    for (arguments, words) in [
        (format!("accept {contract} --waive ' '"), "must not be blank"),
        (format!("accept {contract} --model ''"), "must not be blank"),
        (format!("supervise {contract} --timeout 0 -- true"), "above 0"),
        ("run --timeout 0s -- true".into(), "above 0"),
    ] {
        world.receipt(&arguments).expect(2).says(words);
    }
}
