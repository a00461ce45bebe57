//! Test figures, from the output of real runners. Expected values come from the suites that were run.

use std::collections::BTreeSet;
use std::fs;
use std::path::PathBuf;

use receipt_runners::{BadJunit, Counts, Outcome, Reader, junit, read_output};

/// Run, failed, skipped.
type Figures = (u64, u64, u64);

const OUTPUTS: &[(&str, Option<Figures>)] = &[
    ("cargo-pass cargo-pass-quiet", Some((3, 0, 1))),
    ("cargo-fail cargo-fail-colour", Some((3, 1, 1))),
    ("nextest-pass", Some((3, 0, 2))),
    ("nextest-fail nextest-fail-colour nextest-fail-final nextest-fail-nocapture", Some((4, 1, 1))),
    ("nextest-fail-fast", Some((1, 1, 1))),
    ("nextest-zero nextest-skipped", Some((0, 0, 5))),
    ("pytest-pass pytest-pass-quiet unittest-pass", Some((2, 0, 1))),
    ("pytest-fail pytest-fail-colour pytest-fail-quiet", Some((5, 2, 2))),
    ("pytest-broken", Some((1, 1, 0))),
    ("pytest-subtests", Some((3, 2, 0))),
    ("pytest-pass-qq", Some((2, 0, 1))),
    ("unittest-fail", Some((4, 2, 2))),
    ("unittest-subtests", Some((2, 2, 0))),
    ("unittest-class-skipped", Some((1, 0, 1))),
    ("jest-pass vitest-pass node20-tap-pass node20-spec-pass", Some((2, 0, 2))),
    ("jest-fail jest-fail-colour jest-broken", Some((3, 1, 2))),
    ("vitest-fail vitest-fail-colour vitest-broken", Some((3, 1, 2))),
    ("node20-tap-fail node20-spec-fail node20-spec-fail-colour", Some((3, 1, 2))),
    ("node24-spec-fail node24-spec-fail-colour", Some((3, 1, 2))),
    ("node20-tap-nested node20-spec-nested node24-tap-nested node24-spec-nested", Some((6, 1, 1))),
    ("node20-tap-thrown node20-spec-thrown", Some((2, 1, 1))),
    ("node20-tap-todo node20-spec-todo", Some((1, 0, 1))),
    ("node20-spec-filtered", Some((0, 0, 4))),
    ("cargo-skipped pytest-skipped unittest-skipped jest-skipped vitest-skipped", Some((0, 0, 1))),
    ("node20-tap-skipped node20-spec-skipped", Some((0, 0, 1))),
    ("cargo-zero pytest-zero pytest-none pytest-collect unittest-zero", Some((0, 0, 0))),
    ("jest-zero vitest-zero vitest-idle node24-spec-filtered", Some((0, 0, 0))),
    ("node20-tap-zero node20-spec-zero node24-tap-zero node24-spec-zero", Some((0, 0, 0))),
];

const REPORTS: &[(&str, Figures)] = &[
    ("nextest-pass", (3, 0, 0)),
    ("nextest-fail", (4, 1, 0)),
    ("pytest-pass", (2, 0, 1)),
    ("pytest-fail", (5, 2, 2)),
    ("pytest-subtests", (1, 1, 0)),
    // jest-junit leaves out the file that could not be loaded: only the exit code shows it.
    ("jest-pass jest-broken vitest-pass node20-pass", (2, 0, 2)),
    ("jest-fail vitest-fail vitest-broken node20-fail", (3, 1, 2)),
    ("node20-nested node24-nested", (6, 1, 1)),
    ("pytest-skipped jest-skipped vitest-skipped node20-skipped", (0, 0, 1)),
    ("nextest-zero nextest-skipped pytest-zero jest-zero vitest-zero vitest-idle", (0, 0, 0)),
    ("node20-zero node24-zero", (0, 0, 0)),
];

fn samples() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/samples")
}

fn sample(name: &str) -> String {
    fs::read_to_string(samples().join(name)).unwrap_or_default()
}

fn figures(counts: Counts) -> Figures {
    (counts.run(), counts.failed, counts.skipped)
}

fn read(text: &str) -> Option<Figures> {
    read_output(text).counts.map(figures)
}

fn report(xml: &str) -> Figures {
    figures(junit(xml.as_bytes()).unwrap().counts.unwrap())
}

#[test]
fn real_output_gives_its_tally_however_it_arrives() {
    for &(names, expected) in OUTPUTS {
        for name in names.split(' ') {
            let (out, err) = (sample(&format!("{name}.out")), sample(&format!("{name}.err")));
            for piece in [1, 7, usize::MAX] {
                let mut reader = Reader::default();
                for (stream, text) in [&out, &err].into_iter().enumerate() {
                    text.as_bytes().chunks(piece).for_each(|piece| reader.feed(stream, piece));
                }
                assert_eq!(
                    reader.finish().counts.map(figures),
                    expected,
                    "{name} in pieces of {piece}"
                );
            }
            let joined = format!("{out}{err}").replace('\n', "\r\n");
            assert_eq!(read(joined.trim_end()), expected, "{name} as one stream with CRLF");
        }
    }
}

#[test]
fn real_reports_give_their_tally() {
    for &(names, expected) in REPORTS {
        for name in names.split(' ') {
            assert_eq!(report(&sample(&format!("{name}.xml"))), expected, "{name}");
        }
    }
}

#[test]
fn every_sample_is_tested() {
    let (mut outputs, mut reports) = (BTreeSet::new(), BTreeSet::new());
    for entry in fs::read_dir(samples()).unwrap() {
        match entry.unwrap().file_name().to_str().unwrap().rsplit_once('.') {
            Some((name, "out" | "err")) => outputs.insert(name.to_owned()),
            Some((name, "xml")) => reports.insert(name.to_owned()),
            _ => continue,
        };
    }
    let names = |list: &'static str| list.split(' ').map(String::from);
    assert_eq!(outputs, OUTPUTS.iter().flat_map(|row| names(row.0)).collect());
    assert_eq!(reports, REPORTS.iter().flat_map(|row| names(row.0)).collect());
}

#[test]
fn runs_one_after_another_add_up() {
    let runs = ["pytest-fail-quiet.out", "pytest-fail.out", "nextest-fail.err", "cargo-pass.out"];
    assert_eq!(read(&runs.map(sample).concat()), Some((17, 5, 6)));
    let runs =
        ["node20-tap-zero.out", "node20-spec-pass.out", "unittest-pass.err", "jest-pass.err"];
    assert_eq!(read(&runs.map(sample).concat()), Some((6, 0, 5)));
}

#[test]
fn failing_run_inside_a_passing_one_is_an_echo() {
    let inner = sample("pytest-fail.out") + &sample("cargo-fail.out");
    let pytest = format!("== test session starts ==\n{inner}== 1 passed in 61.20s (0:01:01) ==\n");
    assert_eq!(read(&pytest), Some((1, 0, 0)));
    let cargo = format!("running 2 tests\n{inner}test result: ok. 2 passed; 0 failed; 0 ignored\n");
    assert_eq!(read(&cargo), Some((2, 0, 0)));
}

#[test]
fn run_that_crashed_hides_no_later_summary() {
    let crashed_then_passed = format!("running 9 tests\n{}", sample("cargo-pass.out"));
    assert_eq!(read(&crashed_then_passed.repeat(100)), Some((300, 0, 100)));
}

#[test]
fn nextest_counts_whatever_did_not_pass_as_failed() {
    let line = "Summary [ 1.0s] 5 tests run: 3 passed (1 slow, 1 flaky), 1 exec failed, 1 timed out, 2 skipped";
    assert_eq!(read(line), Some((5, 2, 2)));
}

#[test]
fn node_suite_named_after_a_script_is_no_idle_file() {
    for name in ["node20-tap-nested.out", "node20-spec-nested.out"] {
        assert_eq!(read(&sample(name).replace("cart", "cart.js")), Some((6, 1, 1)), "{name}");
    }
}

#[test]
fn cut_text_gives_a_verdict_or_none_and_never_a_wrong_count() {
    for (text, succeeded) in [
        ("ok  \tshop/cart\t0.004s\n?   \tshop/tax\t[no test files]\n", Some(true)),
        (
            "--- PASS: TestB (0.00s)\n=== RUN   TestC\n--- PASS: TestC (0.00s)\nPASS\nok  \tshop\t0.004s\n",
            Some(true),
        ),
        ("=== RUN   TestA\n--- PASS: TestA (0.00s)\n", None),
        ("--- FAIL: TestA (0.00s)\n", Some(false)),
        ("FAILED tests/test_a.py::test_a - assert 0\n", Some(false)),
        ("........ [ 90%]\n.. [100%]\n", Some(true)),
    ] {
        let report = read_output(text);
        assert_eq!((report.counts, report.succeeded()), (None, succeeded), "{text}");
    }
}

#[test]
fn doctests_keep_their_names_whatever_their_lines_and_order() {
    let text = "\nrunning 2 tests\ntest a.rs - f (line 10) ... FAILED\ntest a.rs - f (line 9) ... ok\n\
        test result: FAILED. 1 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out\n";
    let report = read_output(text);
    assert_eq!(report.named(Outcome::Failed).map(|it| it.0).collect::<Vec<_>>(), ["a.rs - f #2"]);
    assert!(report.names_all() && report.finished());
}

#[test]
fn past_the_room_for_names_the_counts_and_the_failures_are_still_right() {
    let long = "x".repeat(2000);
    let pass = |n| format!("=== RUN   Test{n}{long}\n--- PASS: Test{n}{long} (0.00s)\n");
    let text = (0..11_000).map(pass).collect::<String>()
        + "=== RUN   TestZ\n--- FAIL: TestZ (0.00s)\nFAIL\nFAIL\tshop\t0.1s\n";
    let report = read_output(&text);
    assert_eq!(report.counts.map(figures), Some((11_001, 1, 0)));
    assert!(report.tests.contains_key("shop::TestZ") && !report.names_all());
}

#[test]
fn what_a_passing_test_prints_is_not_pytests_own() {
    let text = "== test session starts ==\na.py::test_a PASSED [100%]\n== PASSES ==\n\
        x.py::ghost FAILED [ 1%]\n== 9 passed in 0.10s ==\n== 1 passed in 0.01s ==\n";
    let report = read_output(text);
    assert_eq!((report.counts.map(figures), report.succeeded()), (Some((1, 0, 0)), Some(true)));
}

#[test]
fn failing_subtests_take_no_pass_from_another_test() {
    let text = sample("unittest-subtests.err").replace("Ran 1 test ", "Ran 2 tests ");
    assert_eq!(read(&text), Some((3, 2, 0)));
}

#[test]
fn a_script_that_drops_its_runners_status_needs_a_summary() {
    assert!(!read_output("> node --test --test-reporter=dot || true\n.X\n").finished());
    assert!(read_output("> mocha || true\n  1 passing (2ms)\n").finished());
}

#[test]
fn other_programs_report_nothing() {
    let text = "2 failed\n3 files in 0.25s\nFound 2 errors in 1 file\nOK\nRan 3 tests in a row\nTests: 4\n\
                # pass 3\nrunning 3 tests\nok then\n";
    assert_eq!(read(text), None);
}

#[test]
fn overlong_line_is_passed_over_whole() {
    let text = format!("{}9 passed in 0.01s\n2 passed in 0.01s\n", "0".repeat(100_000));
    assert_eq!(read(&text), Some((2, 0, 0)));
}

#[test]
fn header_figures_add_no_test() {
    let teardown = r#"<testsuite tests="2" errors="1" failures="0"><testcase name="save"><error message="teardown"/></testcase></testsuite>"#;
    assert_eq!(report(teardown), (1, 1, 0));
    assert_eq!(report(r#"<testsuites tests="9"></testsuites>"#), (0, 0, 0));
    let green = r#"<testsuites tests="1" failures="0"><testsuite><testcase name="ok"/></testsuite></testsuites>"#;
    assert_eq!(report(green), (1, 0, 0));
}

#[test]
fn failures_that_only_a_header_shows_are_counted() {
    let cases = r#"<testcase name="a"/><testcase name="b"/><testcase name="c"/>"#;
    assert_eq!(report(&format!(r#"<testsuite failures="2">{cases}</testsuite>"#)), (3, 2, 0));
    let suites = r#"<testsuite errors="1"/><testsuite failures="1"/>"#;
    for root in ["", r#"failures="1" errors="1""#] {
        assert_eq!(report(&format!("<testsuites {root}>{suites}</testsuites>")), (2, 2, 0));
    }
    for (inside, expected) in
        [("<flakyFailure/>", (1, 0, 0)), (r#"<skipped type="todo"/><failure/>"#, (0, 0, 1))]
    {
        let xml = format!(
            r#"<testsuite failures="1"><testcase name="a">{inside}</testcase></testsuite>"#
        );
        assert_eq!(report(&xml), expected, "{inside}");
    }
}

#[test]
fn case_is_judged_by_its_status_and_its_worst_child() {
    for (inside, expected) in [
        (r#"<testcase name="a" status="notrun"/>"#, (0, 0, 1)),
        (r#"<testcase name="a" status="fail"/>"#, (1, 1, 0)),
        (r#"<testcase name="a"><failure/><skipped/></testcase>"#, (1, 1, 0)),
        (r#"<testcase name="a"><flakyFailure/><![CDATA[<failure/>]]></testcase>"#, (1, 0, 0)),
        (r#"<testcase name="a"/><error message="in a hook"/>"#, (2, 1, 0)),
        (r#"<testcase time="0.000"/>"#, (0, 0, 0)),
        (r#"<testcase name="empty suite" classname="test"/><!-- pass 0 -->"#, (0, 0, 0)),
    ] {
        assert_eq!(report(&format!("<testsuites>{inside}</testsuites>")), expected, "{inside}");
    }
}

#[test]
fn report_in_utf16_is_the_same_report() {
    let text = format!("\u{feff}{}", sample("pytest-fail.xml"));
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(figures(junit(&bytes[..]).unwrap().counts.unwrap()), (5, 2, 2));
}

#[test]
fn report_cut_short_anywhere_is_an_error() {
    let whole = sample("pytest-pass.xml");
    for len in 0..whole.trim_end().len() {
        assert!(junit(&whole.as_bytes()[..len]).is_err(), "cut at {len}");
    }
}

#[test]
fn other_files_are_no_report() {
    for text in ["{}", "<html><testcase name='a'/></html>", "<testsuite/><testsuite/>"] {
        assert!(matches!(junit(text.as_bytes()), Err(BadJunit::NotJunit)), "{text}");
    }
    assert!(matches!(junit(&b"<testsuite>\n</other>"[..]), Err(BadJunit::IllFormed(2))));
}
