//! Commands as people write them, held against the arguments that a run was signed with.

mod omission;
mod shortening;

use receipt_base::escape;

pub use self::omission::{evades_tests, telling_omission, untold_selection};
use crate::{shell, text::lists};

/// Whether `said` is the command, or the command with words left out: `pytest` for `python3 -m pytest -q`.
pub fn is_shortening(said: &str, argv: &[String]) -> bool {
    said == argv.join(" ")
        || said == escape::command(argv)
        || shortening::readings(said, argv).is_some()
}

/// Whether a command that reported no tests still looks like a test suite, as `make test` does.
pub fn may_be_tests(argv: &[String]) -> bool {
    shell::of_argv(argv).commands.iter().any(omission::looks_like_tests)
}

/// A test runner's command without the options that only say how much it prints, or how soon it gives up.
pub fn essence(argv: &[String]) -> Vec<&str> {
    let is_suite = may_be_tests(argv) && !evades_tests(argv);
    let is_manner = |word: &str| {
        lists("-q -qq -v -vv -vvv -s -x --quiet --verbose --no-fail-fast", word)
            || word.starts_with("--tb=")
    };
    argv.iter().map(String::as_str).filter(|word| !(is_suite && is_manner(word))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shell::words;

    #[test]
    fn a_command_may_be_shortened_but_not_swapped() {
        for (said, ran, expected) in [
            ("pytest", "python3 -m pytest -q", true),
            ("python -m unittest", "/usr/bin/python3 -m unittest", true),
            ("receipt run --timeout 9s -- make test", "make test", true),
            ("receipt run -- make test", "receipt run -- make test", true),
            ("receipt run -- make test", "make lint", false),
            ("npm test", "sh -c 'cd web && npm test'", true),
            ("cargo test", "CI=1 cargo test --workspace", true),
            ("pytest", "echo pytest", false),
            ("pytest", "./skip=1 pytest", false),
            ("pytest", "sh note.sh 'x && pytest'", false),
            ("pytest", "grep -c 'x && pytest'", false),
            ("env 'd=a~b'", "d=a~b", true),
            ("make make", "make", false),
            ("cargo test --workspace", "cargo test", false),
            ("cargo test", "cargo build", false),
            ("", "true", false),
        ] {
            assert_eq!(is_shortening(said, &words(ran).unwrap()), expected, "{said} for {ran}");
        }
    }

    #[test]
    fn only_a_test_runner_is_the_same_command_without_its_manner() {
        for (ran, expected) in [
            ("pytest -q -x --tb=short unit", "pytest unit"),
            ("grep -v TODO a.txt", "grep -v TODO a.txt"),
        ] {
            assert_eq!(essence(&words(ran).unwrap()).join(" "), expected);
        }
    }

    #[test]
    fn an_idle_program_is_no_test_suite() {
        for (ran, expected) in [
            ("make test", true),
            ("go test ./...", true),
            ("true", false),
            ("sh -c 'echo tests'", false),
            ("make", false),
            ("wc -l test_it.py", false),
            ("python3 -m py_compile test_it.py", false),
            ("cargo check --tests", false),
            ("ruff check", false),
            ("cargo +nightly test", true),
            ("sh -c 'ruff check && make test'", true),
            ("sh -c 'cd tests && make'", true),
            ("sh -c 'make && echo tests'", false),
        ] {
            assert_eq!(may_be_tests(&words(ran).unwrap()), expected, "{ran}");
        }
    }
}
