use super::*;
use crate::shell;

#[test]
fn a_checker_is_known_by_its_program_and_verb() {
    for (line, expected) in [
        ("npx tsc --noEmit", Some(vec![Types])),
        ("uv run ruff check .", Some(vec![Lint])),
        ("python -m mypy src", Some(vec![Types])),
        ("cargo +nightly clippy -- -D warnings", Some(vec![Lint])),
        ("go build ./...", Some(vec![Build])),
        ("cargo fmt --check", Some(vec![Lint])),
        ("ruff format .", Some(vec![])),
        ("ruff rule E501", Some(vec![])),
        ("eslint --version", Some(vec![])),
        ("cargo run -- build", None),
        ("cat eslint", None),
    ] {
        assert_eq!(kinds(&shell::read(line).commands[0]), expected, "{line}");
    }
}

#[test]
fn a_last_line_tells_a_pass_from_a_failure() {
    for (passed, failed) in [
        ("[lint:go] 0 issues.", "[lint:go] 10 issues:"),
        ("All checks passed!", "Found 1 error."),
        ("✖ 2 problems (0 errors, 2 warnings)", "\u{1b}[31m✖ 12 problems (10 errors, 2 warnings)"),
        (
            "Success: no issues found in 3 source files",
            "Found 2 errors in 1 file (checked 3 source files)",
        ),
        ("0 errors, 1 warning, 0 informations", "1 error, 0 warnings, 0 informations"),
        (
            "    Finished `dev` profile",
            "error: could not compile `a` (lib) due to 1 previous error",
        ),
        ("✓ built in 2s", "src/a.ts(1,2): error TS2352: no"),
    ] {
        let (good, bad) = (read_output(passed), read_output(failed));
        assert!(good.passed.len() == 1 && good.failed.is_empty() && !good.has_trouble, "{passed}");
        assert!(bad.passed.is_empty() && bad.failed.len() == 1, "{failed}");
    }
}

#[test]
fn errors_that_were_all_fixed_are_no_failure() {
    assert!(read_output("Found 3 errors (3 fixed, 0 remaining).").failed.is_empty());
    assert_eq!(read_output("Found 3 errors (2 fixed, 1 remaining).").failed.len(), 1);
}

#[test]
fn a_task_runner_says_what_it_starts_and_whether_it_could() {
    assert_eq!(read_output("> web@1 build\n> tsc -b && vite build\n").started, [Types, Build]);
    assert!(read_output("make: *** [Makefile:2: lint] Error 1").gave_up.is_some());
    assert!(read_output("sh: 1: eslint: not found").not_started.is_some());
}
