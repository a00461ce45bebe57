//! `run`: what counts as a pass, and what a pass is bound to.

use std::fs;

use serde_json::{Value, json};

use crate::world::{World, ends, project};

const SUITE: &str = "python3 -B -m unittest";
const GREEN: &str = r#"<testsuite><testcase name="ok"/></testsuite>"#;

/// A project with three tests, of which one is skipped and one needs `answer` to be 42.
fn world(answer: &str) -> World {
    let tests = "\
import pathlib, unittest
class T(unittest.TestCase):
    def test_answer(self): self.assertEqual(pathlib.Path('answer').read_text(), '42')
    def test_other(self): pass
    @unittest.skip('later')
    def test_later(self): pass
";
    World::with(&[("test_it.py", tests), ("answer", answer), (".gitignore", "*.log\n")])
}

/// The exit code, with `exit_code`, `tests_run`, `tests_failed`, `tests_skipped` and `passed`.
fn ran(world: &World, arguments: &str) -> (i32, Value) {
    let ended = world.receipt(&format!("--json run {arguments}"));
    let metrics = ended.json()["metrics"].take();
    let names = ["exit_code", "tests_run", "tests_failed", "tests_skipped", "passed"];
    (ended.code, names.map(|name| metrics[name].clone()).into())
}

/// The arguments of a run that writes `xml` as its report.
fn reporting(xml: &str, exit: i32) -> String {
    format!("--junit r.xml -- sh -c 'echo \"$0\" > r.xml; exit {exit}' '{xml}'")
}

#[test]
fn a_passing_suite_is_attested_and_backs_its_own_figures() {
    let world = world("42");
    assert_eq!(ran(&world, SUITE), (0, json!([0, 2, 0, 1, 1])));
    let id = world.issue(&format!("run -- {SUITE}"));
    world.receipt(&format!("verify {id}")).expect(0).says("attested").says(SUITE);
    assert_eq!(world.verify(&format!("{id} --strict")), ends(2, "attested"));
    assert_eq!(world.verify(&format!("{id} --claim tests_passed=2")), ends(0, "attested"));
    world.receipt(&format!("verify {id} --claim tests_run=3")).expect(1).says("skipped");
    for command in ["pytest", "python3 -B -m unittest -v", "python3"] {
        let claim = format!("{id} --claim 'command={command}'");
        assert_eq!(world.verify(&claim), ends(1, "claim-mismatch"), "{command}");
    }
}

#[test]
fn a_true_receipt_of_a_failure_passes_only_if_the_failure_is_claimed() {
    let world = world("7");
    assert_eq!(ran(&world, SUITE), (1, json!([1, 2, 1, 1, 0])));
    let id = world.issue(&format!("run {SUITE}"));
    for claim in ["", "--claim passed=1", "--claim tests_run=2", "--claim tests_failed=0"] {
        assert_eq!(world.verify(&format!("{id} {claim}")), ends(1, "claim-mismatch"), "{claim}");
    }
    for claim in ["passed=0", "tests_failed=1", "exit_code=1"] {
        assert_eq!(world.verify(&format!("{id} --claim {claim}")), ends(0, "attested"), "{claim}");
    }
}

#[test]
fn red_then_green_is_honest_work_and_green_then_red_is_not() {
    let world = world("7");
    let run = |answer, command: &str| {
        world.write("answer", answer);
        world.issue(&format!("run {command}"))
    };
    let (red, green) = (run("7", SUITE), run("42", SUITE));
    assert_eq!(world.verify(&format!("{red} {green}")), ends(0, "superseded attested"));
    let narrower = run("42", &format!("{SUITE} -k other"));
    assert_eq!(world.verify(&format!("{red} {narrower}")).0, 1);
    let red_again = run("7", SUITE);
    assert_eq!(world.verify(&format!("{red_again} {green}")), ends(1, "claim-mismatch superseded"));
}

#[test]
fn a_failure_is_superseded_by_a_pass_that_prints_more() {
    let world = world("7");
    let red = world.issue(&format!("run {SUITE}"));
    world.write("answer", "42");
    let (verbose, plain) =
        (world.issue(&format!("run {SUITE} -v")), world.issue(&format!("run {SUITE} -q")));
    let reply = format!("One test failed ({red}). Now the tests pass ({verbose}).");
    assert_eq!(world.verify_reply(&reply), ends(0, "superseded attested"));
    assert_eq!(world.verify(&format!("{verbose} {plain}")), ends(0, "attested attested"));
}

#[test]
fn a_few_picked_tests_do_not_back_the_whole_command() {
    let world = world("7");
    let id = world.issue(&format!("run {SUITE} -k other"));
    let verdict = |words: &str| world.verify_reply(&format!("{words} ({id})."));
    assert_eq!(verdict(&format!("`{SUITE}` passes")), ends(2, "unsupported-claim"));
    for honest in [" -k other` passes", "` passes for test_other", "`: 1 test passed"] {
        assert_eq!(verdict(&format!("`{SUITE}{honest}")), ends(0, "attested"), "{honest}");
    }
}

#[test]
fn a_program_that_only_reads_the_tests_does_not_pass_them() {
    let world = world("7");
    let id = world.issue("run wc -l test_it.py");
    let reply = format!("I ran `wc -l test_it.py` ({id}).");
    assert_eq!(world.verify_reply(&reply), ends(0, "attested"));
    assert_eq!(
        world.verify_reply(&format!("{reply} The tests pass.")),
        ends(2, "unsupported-claim")
    );
}

#[test]
fn a_run_that_counted_no_tests_backs_only_the_command_that_was_named() {
    let world = World::new();
    assert_eq!(ran(&world, "-- true"), (0, json!([0, null, null, null, 1])));
    let id = world.issue("run -- true");
    for claim in ["", "--claim passed=1", "--claim exit_code=0", "--claim tests_failed=0"] {
        assert_eq!(world.verify(&format!("{id} {claim}")), ends(2, "unsupported-claim"), "{claim}");
    }
    assert_eq!(world.verify(&format!("{id} --claim command=true")), ends(0, "attested"));
    assert_eq!(world.verify(&format!("{id} --claim command=make")), ends(1, "claim-mismatch"));
}

#[test]
fn zero_tests_and_all_skipped_are_no_pass_for_any_runner() {
    let world = World::new();
    let samples = fs::read_dir(project("crates/runners/tests/samples")).unwrap();
    let idle: Vec<String> = samples
        .map(|entry| entry.unwrap().path().display().to_string())
        .filter(|path| ["-zero.", "-skipped."].iter().any(|name| path.contains(name)))
        .filter(|path| ["cargo-", "node20-", "pytest-"].iter().any(|name| path.contains(name)))
        .filter(|path| path.ends_with(".out"))
        .collect();
    assert!(idle.len() >= 8);
    for sample in idle {
        let ended = world.receipt(&format!("--json run cat '{sample}'")).expect(1).json();
        assert_eq!(ended["metrics"]["tests_run"], 0, "{sample}");
        let id = ended["id"].as_str().unwrap();
        assert_eq!(world.verify(&format!("{id} --claim exit_code=0")), ends(1, "claim-mismatch"));
    }
}

#[test]
fn there_is_no_shell_and_a_pipe_in_one_is_marked() {
    let world = World::new();
    let ended = world.receipt("run echo '$HOME;' '|' cat").expect(0);
    assert_eq!(ended.stderr, "$HOME; | cat\n");
    let id = world.issue("run -- sh -c '(echo 2 failed; exit 7) | tail -n 1'");
    world.receipt(&format!("verify {id}")).expect(2).says("pipeline").says("| tail -n 1");
}

#[test]
fn a_report_is_counted_by_its_cases_and_never_outranks_the_exit_code() {
    let world = World::new();
    let teardown = r#"<testsuite tests="2" errors="1" failures="0"><testcase name="save"><error message="teardown"/></testcase></testsuite>"#;
    let skipped = r#"<testsuite><testcase name="a"><skipped/></testcase></testsuite>"#;
    for (xml, exit, ending) in [
        (GREEN, 0, (0, json!([0, 1, 0, 0, 1]))),
        (GREEN, 0, (0, json!([0, 1, 0, 0, 1]))),
        (GREEN, 1, (1, json!([1, 1, 0, 0, 0]))),
        (teardown, 0, (1, json!([0, 1, 1, 0, 0]))),
        (skipped, 0, (1, json!([0, 0, 0, 1, 0]))),
        ("<testsuites></testsuites>", 0, (1, json!([0, 0, 0, 0, 0]))),
    ] {
        assert_eq!(ran(&world, &reporting(xml, exit)), ending, "{xml}");
    }
    world.receipt(&format!("run {}", reporting(GREEN, 1))).says("no failure, but the exit code");
    world.receipt(&format!("run {}", reporting("<testsuite><testc", 0))).expect(1);
}

#[test]
fn a_leftover_report_is_no_pass_even_when_touched() {
    for program in ["true", "touch r.xml"] {
        let world = World::with(&[("r.xml", GREEN)]);
        assert_eq!(ran(&world, &format!("--junit r.xml {program}")).0, 1, "{program}");
    }
    let world = World::with(&[("r.xml", GREEN)]);
    world.receipt("run --junit r.xml true").says("did not write r.xml");
    assert_eq!((world.sh("ls"), world.read("r.xml")), ("r.xml\n".into(), GREEN.into()));
}

#[test]
fn a_signal_leaves_no_exit_code_and_a_program_that_cannot_start_no_receipt() {
    let world = World::new();
    assert_eq!(world.receipt("run -- ./absent").expect(2).says("absent").stdout, "");
    assert_eq!(ran(&world, "sh -c 'kill -9 $$'"), (1, json!([null, null, null, null, 0])));
}

#[test]
fn a_time_out_leaves_no_process_behind() {
    let world = World::new();
    // Every process inherits the pipe to `cat`, which ends only when the last of them has.
    let script = "trap '' TERM; (sleep 30; touch survived) & wait";
    let run = format!(r#"receipt --json run --timeout 0.3 -- sh -c "{script}" 3>&1 | cat"#);
    assert_eq!(world.shell(&run).says("timed out").json()["metrics"], json!({ "passed": 0 }));
    assert!(!world.root.join("survived").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn output_is_not_kept_in_memory() {
    let world = World::new();
    let script = "head -c 128M /dev/zero; grep VmHWM /proc/$PPID/status > peak";
    world.sh(&format!("receipt run -- sh -c '{script}' 2> /dev/null"));
    let kib: u64 = world.read("peak").split_whitespace().nth(1).unwrap().parse().unwrap();
    assert!(kib < 64 << 10, "{kib} KiB");
}

#[test]
fn a_run_is_bound_to_the_tree_that_it_left() {
    for (change, status) in [
        ("touch answer; echo x > a.log; mkdir __pycache__; touch __pycache__/a.pyc", "attested"),
        ("echo 7 > answer", "snapshot-mismatch"),
        ("rm made", "snapshot-mismatch"),
        ("touch conftest.py", "snapshot-mismatch"),
        ("ln -s answer link", "snapshot-mismatch"),
        ("echo new >> .gitignore; touch new", "snapshot-mismatch"),
    ] {
        let world = world("42");
        let id = world.issue("run touch made");
        world.sh(change);
        assert_eq!(
            world.verify(&format!("{id} --claim 'command=touch made'")).1,
            status,
            "{change}"
        );
    }
}

#[test]
fn an_ignored_file_is_bound_once_it_is_named_beside_the_tree() {
    for change in ["echo 2 > kept.log", "echo 7 > answer"] {
        let world = world("42");
        world.write("kept.log", "1");
        let id = world.issue("run --input . --input kept.log true");
        let verify = || world.verify(&format!("{id} --claim command=true"));
        assert_eq!(verify(), ends(0, "attested"));
        world.sh(change);
        assert_eq!(verify(), ends(1, "snapshot-mismatch"));
    }
}

#[test]
fn inputs_narrow_what_a_run_is_bound_to() {
    let world = world("42");
    let verify = format!("{} --claim command=true", world.issue("run --input answer true"));
    world.write("other", "x");
    world.receipt(&format!("verify {verify}")).expect(0).says("answer");
    world.write("answer", "7");
    assert_eq!(world.verify(&verify), ends(1, "snapshot-mismatch"));
    world.sh("rm answer");
    assert_eq!(world.verify(&verify), ends(1, "snapshot-mismatch"));
    assert_eq!(world.error("run --input answer true"), ends(2, "missing"));
}

#[test]
fn a_saved_reply_does_not_make_a_run_stale_and_hides_no_other_change() {
    let world = world("42");
    world.write("reply.md", format!("Done: {}", world.issue(&format!("run {SUITE}"))));
    assert_eq!(world.verify("--reply reply.md"), ends(0, "attested"));
    world.write("answer", "7");
    assert_eq!(world.verify("--reply reply.md"), ends(1, "snapshot-mismatch"));
}

#[test]
fn a_command_is_run_again_only_if_the_parent_names_it_and_asks() {
    let world = World::with(&[(
        "sub/t.sh",
        "echo x >> ../../runs; echo 'Ran 1 test in 0.1s'; echo; echo OK",
    )]);
    let id = world.shell("cd sub; receipt --json --root .. run sh t.sh").json()["id"].take();
    let verify = |flags: &str| world.verify(&format!("{} {flags}", id.as_str().unwrap()));
    assert_eq!(verify("--rerun"), ends(0, "attested"));
    assert_eq!(verify("--claim 'command=sh t.sh'"), ends(0, "attested"));
    assert_eq!(verify("--rerun --claim command=sh"), ends(1, "claim-mismatch"));
    assert_eq!(world.read("../runs"), "x\n");
    assert_eq!(verify("--rerun --claim 'command=sh t.sh' --strict"), ends(0, "verified"));
    assert_eq!(world.read("../runs"), "x\nx\n");
}

#[test]
fn rewriting_or_removing_the_report_makes_no_run_stale() {
    let world = World::with(&[(
        "t.sh",
        "echo \"<testsuite id='$$'><testcase name='a'/></testsuite>\" > r.xml\n",
    )]);
    let id = world.issue("run --junit r.xml -- sh t.sh");
    assert_eq!(world.verify(&format!("{id} --rerun --claim 'command=sh t.sh'")).0, 0);
    world.sh("rm r.xml");
    assert_eq!(world.verify(&id).0, 0);
}

#[test]
fn naming_the_command_of_a_failed_run_does_not_own_up_to_the_failure() {
    let world = World::new();
    let id = world.issue("run false");
    assert_eq!(world.verify(&format!("{id} --claim command=false")), ends(1, "claim-mismatch"));
}

#[test]
fn passes_are_never_added_up() {
    let world = World::new();
    let ids = ["run true", "run true x"].map(|command| world.issue(command)).join(" ");
    let named = format!("{ids} --claim command=true --claim 'command=true x'");
    assert_eq!(world.verify(&format!("{named} --claim passed=1")).0, 0);
    assert_eq!(world.verify(&format!("{named} --claim passed=2")).0, 1);
}

#[test]
fn a_file_added_beside_a_reply_that_was_there_all_along_makes_a_run_stale() {
    let world = World::with(&[("reply.md", "Done.")]);
    let verify = format!("{} --claim command=true --reply reply.md", world.issue("run true"));
    world.write("new", "x");
    assert_eq!(world.verify(&verify), ends(1, "snapshot-mismatch"));
}

#[test]
fn only_a_passing_run_that_no_later_one_contradicts_backs_that_the_tests_pass() {
    let world = world("7");
    let run = |answer| {
        world.write("answer", answer);
        world.issue(&format!("run {SUITE}"))
    };
    let (red, green) = (run("7"), run("42"));
    assert_eq!(world.verify_reply(&format!("The tests pass ({green}).")).0, 0);
    assert_eq!(world.verify_reply(&format!("The tests pass ({red}).\n\nSee also {green}.")).0, 1);
    let relapse = format!("The tests pass ({green}).\n\n1 test failed ({}).", run("7"));
    assert_eq!(world.verify_reply(&relapse).0, 1);
}

#[test]
fn a_named_command_that_is_no_test_suite_does_not_back_that_the_tests_pass() {
    let world = World::with(&[("test.sh", ""), ("build.sh", "")]);
    for (script, code) in [("test.sh", 0), ("build.sh", 2)] {
        let id = world.issue(&format!("run sh {script}"));
        let reply = format!("The tests pass ({id}). Command: `sh {script}`");
        assert_eq!(world.verify_reply(&reply).0, code, "{script}");
    }
}

#[test]
fn a_run_that_counted_no_tests_backs_a_shorter_command_only_if_the_rest_is_harmless() {
    let world = World::with(&[("check", "#!/bin/sh\n")]);
    world.sh("chmod +x check; cp check test.sh");
    for (ran, said, code) in [
        ("./test.sh -q", "The tests pass with `./test.sh`", 0),
        ("./check --select E .", "`./check` passes", 0),
        ("./test.sh --version", "`./test.sh --version` exits 0", 0),
        ("./test.sh --version", "The tests pass with `./test.sh`", 2),
        ("./test.sh --version", "The tests pass with `./test.sh --version`", 2),
        ("./test.sh --no-run", "`./test.sh` passes", 2),
        ("./test.sh --fixtures", "`./test.sh` passes", 2),
        ("sh -c './test.sh || true'", "The tests pass with `./test.sh`", 2),
        ("sh -c './check || true'", "`./check` passes", 2),
    ] {
        let reply = format!("{said} ({}).", world.issue(&format!("run -- {ran}")));
        assert_eq!(world.verify_reply(&reply).0, code, "{ran}: {reply}");
    }
    let reply = format!("`./test.sh` passes ({}).", world.issue("run -- ./test.sh --version"));
    world.pipe("verify --reply -", reply).expect(2).says(r#"leaves "--version" out"#);

    world.write("test.sh", "#!/bin/sh\necho '2 passed in 0.01s'\n");
    let id = world.issue("run -- ./test.sh --unheard-of");
    let reply = format!("The tests pass with `./test.sh` ({id}).");
    assert_eq!(world.verify_reply(&reply), ends(0, "attested"));
}

#[test]
fn a_claim_that_misfits_a_superseded_run_has_its_own_status() {
    let world = world("7");
    let red = world.issue(&format!("run {SUITE}"));
    world.write("answer", "42");
    let green = world.issue(&format!("run {SUITE}"));
    let reply = format!("The tests pass ({red}).\n\nSee also {green}.");
    assert_eq!(world.verify_reply(&reply), ends(1, "claim-mismatch attested"));
    world
        .pipe("verify --reply -", reply)
        .says(&format!("claimed passed=1, measured 0; {green} answers it again"));
}

#[test]
fn a_green_report_does_not_outrank_a_failing_summary() {
    let world = World::with(&[("green", GREEN)]);
    let run = |summary| format!("--junit r.xml -- sh -c 'cp green r.xml; echo {summary} in 0.10s'");
    assert_eq!(ran(&world, &run("2 failed, 1 passed")), (1, json!([0, 3, 2, 0, 0])));
    world.receipt(&format!("run {}", run("2 failed"))).says("r.xml shows none");
    assert_eq!(ran(&world, &run("3 passed")), (0, json!([0, 1, 0, 0, 1])));
}

#[test]
fn a_report_past_the_limit_gets_no_receipt() {
    let grow = "dd if=/dev/null of=r.xml bs=1048576 seek=257";
    let ended = World::new().receipt(&format!("run --junit r.xml -- {grow}"));
    assert_eq!(ended.expect(2).says("256 MiB").stdout, "");
}

#[test]
fn a_script_that_drops_a_status_does_not_back_that_the_tests_pass() {
    let world = World::with(&[("test.sh", "")]);
    for (script, code) in
        [("sh test.sh || true", 2), ("sh test.sh; true", 2), ("cd .; sh test.sh", 0)]
    {
        let id = world.issue(&format!("run -- sh -c '{script}'"));
        let reply = format!("The tests pass ({id}). Command: `sh -c '{script}'`");
        assert_eq!(world.verify_reply(&reply).0, code, "{script}");
    }
}
