//! The words that keep a run's exit status from speaking for the command that a reply names.
//!
//! `pytest --version` and `pytest || true` exit 0, and so say nothing of `pytest`.

use super::{LAUNCHERS, Shortening, is_assignment, lead_in, lists, may_be_tests, opened, program};

/// Words with which any program does something other than its work, or exits 0 regardless.
const IDLE_WORDS: &str = "help version -h -help --help -version --version --dry-run --dryrun \
    --just-print --no-run --co --collect-only --list -list --listTests --show-config --showConfig \
    --print-config --show-files --show-settings --explain --exit-zero --ignore-errors --if-present \
    --ignore-scripts --no-error-on-unmatched-pattern --passWithNoTests";

/// Short options that are idle only for these programs.
const IDLE_FOR: [(&str, &str); 5] = [
    ("-v", "npm yarn pnpm node jest vitest tsc eslint make rspec"),
    ("-V", "cargo python pytest ruff mypy pyright shellcheck"),
    ("-n", "make just ninja go sh bash zsh"),
    ("-i", "make"),
    ("-t", "make"),
];

/// Options that leave a test runner running all the tests that it was given. Runners have too many
/// ways to run none for those to be listed instead.
const HARMLESS_IN_TESTS: &str = "-- -q -qq -v -vv -s -x -j -C -B --quiet --silent --verbose --jobs \
    --color --no-color --tb --all --workspace --all-targets --all-features --features --release \
    --locked --offline --frozen --no-fail-fast --nocapture --ci --run --runInBand --coverage --cov \
    --reporter --format --timeout --parallel --output-on-failure --test-dir --no-daemon --prefix \
    --batch-mode --no-print-directory -race -count -cover -coverprofile -timeout -failfast -json";

/// Options by which a runner picks some of its tests. Each takes a value.
const SELECTORS: &str = "-k -t -g -run --grep --filter --skip --deselect --ignore --testNamePattern \
    --test-name-pattern --test-skip-pattern";

/// `--jobs=4` is `--jobs`, and `-j4` is `-j`.
fn option(word: &str) -> &str {
    let name = word.split('=').next().unwrap_or(word);
    name.trim_end_matches(|c: char| c.is_ascii_digit())
}

fn is_idle(word: &str, command: &[String]) -> bool {
    // An option can come through the environment too, as in `MAKEFLAGS=-n`.
    let word = match word.split_once('=') {
        Some((_, value)) if is_assignment(word) && value.starts_with('-') => value,
        _ => word,
    };
    let name = if word.starts_with('-') { option(word) } else { word };
    let worker = command.get(lead_in(command)).map(|word| program(word));
    lists(IDLE_WORDS, name)
        || IDLE_FOR.iter().any(|(idle, programs)| {
            name == *idle && worker.is_some_and(|worker| lists(programs, worker))
        })
}

/// Whether the script goes on to another command, whose status replaces this one's.
fn masks_status(word: &str) -> bool {
    word.contains("||") || word.contains(';') || word.ends_with('&') && !word.ends_with("&&")
}

impl Shortening {
    /// The first word left out that may be why the command exited 0.
    fn telling_word(&self, of_tests: bool) -> Option<&str> {
        let Self { ran, kept } = self;
        let start = kept[0];
        let is_joint = |at: &usize| ran[*at] == "&&" || ran[*at] == "|";
        let own = (0..start).rfind(is_joint).map_or(0, |at| at + 1)
            ..(kept[kept.len() - 1]..ran.len()).find(is_joint).unwrap_or(ran.len());
        let of_tests = of_tests || kept.iter().any(|at| names_tests(&ran[*at]));
        let is_telling = |at: &usize| {
            let (at, word) = (*at, ran[*at].as_str());
            let is_option = word.starts_with('-');
            // The "install" of `cargo install test`, but not the "web" of `make -C web test`.
            let is_other_verb = || {
                kept.get(1).is_some_and(|next| at < *next && !ran[*next].starts_with('-'))
                    && !(is_option || word.starts_with('+') || is_assignment(word))
                    && !(LAUNCHERS.contains(&word) || ran[at - 1].starts_with('-'))
            };
            let is_unknown = of_tests && is_option && !lists(HARMLESS_IN_TESTS, option(word));
            if at < start {
                word == "exit" || own.contains(&at) && is_idle(word, &ran[own.clone()])
            } else {
                masks_status(word)
                    || own.contains(&at)
                        && (is_idle(word, &ran[own.clone()]) || is_other_verb() || is_unknown)
            }
        };
        let mut left_out = (0..ran.len()).filter(|at| kept.binary_search(at).is_err());
        left_out.find(is_telling).map(|at| ran[at].as_str())
    }
}

/// `pytest` or `test`, but not the folder of `mypy tests/`.
fn names_tests(word: &str) -> bool {
    !word.starts_with("tests") && ["test", "spec", "jest"].iter().any(|sign| word.contains(sign))
}

/// What the names in `said` leave out of `argv` that matters, unless one of them leaves out nothing such.
pub fn telling_omission(said: &[&str], argv: &[String], of_tests: bool) -> Option<String> {
    let mut telling = None;
    for shortening in said.iter().flat_map(|said| Shortening::all(said, argv)) {
        // Splitting a script into words loses the line breaks between its commands.
        let has_lines = argv.iter().any(|word| word.trim().contains('\n'));
        let line_break = (has_lines && shortening.kept.last() != Some(&(shortening.ran.len() - 1)))
            .then_some("\n");
        let word = shortening.telling_word(of_tests).or(line_break)?;
        telling.get_or_insert_with(|| word.to_owned());
    }
    telling
}

/// The word by which the run picked some of its tests, if no name in `said` has it, and nothing else in
/// the `reply` says which were picked.
pub fn untold_selection(said: &[&str], argv: &[String], reply: &str) -> Option<String> {
    let untold = |Shortening { ran, kept }: Shortening| {
        let picked = |at: usize| {
            let word = ran[at].as_str();
            let (name, value) = word.split_once('=').unzip();
            let last = word.rsplit([':', '.']).next().unwrap_or(word);
            if lists(SELECTORS, name.unwrap_or(word)) {
                // `--ignore node_modules` leaves out no tests, and `unittest -t .` names a folder.
                let value = value.or(ran.get(at + 1).map(String::as_str))?;
                let is_idle = word.starts_with("--ignore") && !value.contains("test")
                    || word == "-t" && ran.iter().any(|word| word == "unittest");
                (!is_idle).then_some(value)
            } else {
                // `tests/test_cart.py::test_total` or `test_cart.Totals.test_tax`
                let is_one_test =
                    word.contains("::") || word.contains('.') && last.starts_with("test_");
                is_one_test.then_some(last)
            }
        };
        let left_out = (kept[0]..ran.len()).filter(|at| kept.binary_search(at).is_err());
        let mut left_out = left_out.take_while(|at| ran[*at] != "&&" && ran[*at] != "|");
        let at = left_out.find(|at| picked(*at).is_some_and(|which| !reply.contains(which)))?;
        Some(ran[at].clone())
    };
    let words = said.iter().flat_map(|said| Shortening::all(said, argv)).map(untold);
    words.collect::<Option<Vec<_>>>()?.pop()
}

/// Whether the command, even when named in full, tells its runner not to run the tests.
pub fn evades_tests(argv: &[String]) -> bool {
    let words = opened(argv);
    let is_idle = |command: &[String]| command.iter().any(|word| is_idle(word, command));
    words.split(|word| word == "&&").filter(|command| may_be_tests(command)).all(is_idle)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::command::{is_shortening, words};

    #[test]
    fn only_harmless_words_may_be_left_out() {
        for (said, ran, expected) in [
            ("ruff check", "ruff check .", None),
            ("ruff check", "uv run ruff check --select E,F src", None),
            ("cargo clippy", "cargo +nightly clippy --workspace -- -D warnings", None),
            ("go test", "go test -v -race -count=1 ./...", None),
            ("make test", "CI=1 timeout 60 make -j4 -C web test", None),
            ("npm test", "sh -c 'node -v && cd web && npm run test > log 2>&1'", None),
            ("cargo test", "sh -c 'cargo build && cargo test && cargo --version'", None),
            ("mypy tests/", "mypy --strict tests/", None),
            ("pytest --version", "python -m pytest --version", None),
            ("pytest", "pytest --version", Some("--version")),
            ("ruff check", "ruff check --explain=E501", Some("--explain=E501")),
            ("ruff check", "ruff check --show-files=-", Some("--show-files=-")),
            ("pytest", "pytest --fixtures", Some("--fixtures")),
            ("pytest", "python --version -m pytest", Some("--version")),
            ("pytest", "PYTEST_ADDOPTS=--help pytest", Some("PYTEST_ADDOPTS=--help")),
            ("cargo test", "cargo test --no-run", Some("--no-run")),
            ("cargo test", "cargo install test", Some("install")),
            ("go test", "go test -run Nothing ./...", Some("-run")),
            ("npm test", "npm test -v", Some("-v")),
            ("make lint", "make -n lint", Some("-n")),
            ("make lint", "sh -c 'cd web && make -n lint'", Some("-n")),
            ("make lint", "sh -c 'node --version && make lint'", None),
            ("make test", "sh -c 'make && echo test'", Some("&&")),
            ("ruff check", "ruff check --exit-zero", Some("--exit-zero")),
            ("pytest", "sh -c 'pytest || true'", Some("||")),
            ("pytest", "sh -c 'pytest && echo ok || true'", Some("||")),
            ("ruff check", "sh -c 'ruff check .;true'", Some(".;true")),
            ("pytest", "sh -c 'pytest &'", Some("&")),
            ("pytest", "sh -c 'pytest\ntrue'", Some("\n")),
            ("pytest", "sh -c 'exit 0 && pytest'", Some("exit")),
        ] {
            let argv = words(ran).unwrap();
            assert!(is_shortening(said, &argv), "{said} for {ran}");
            let telling = telling_omission(&[said], &argv, false);
            assert_eq!(telling.as_deref(), expected, "{said} for {ran}");
        }
    }

    #[test]
    fn a_pick_of_some_tests_may_not_go_untold() {
        for (said, ran, reply, expected) in [
            ("pytest", "pytest -q -k tax", "", Some("-k")),
            ("pytest", "pytest -k tax", "the tax tests", None),
            ("pytest -k tax", "pytest -q -k tax", "", None),
            ("pytest", "pytest --deselect=tests/test_a.py", "", Some("--deselect=tests/test_a.py")),
            ("pytest", "pytest --ignore tests/slow", "", Some("--ignore")),
            ("pytest", "pytest --ignore node_modules", "", None),
            ("pytest", "pytest a.py::test_tax", "", Some("a.py::test_tax")),
            ("pytest", "pytest a.py::test_tax", "test_tax", None),
            ("pytest", "pytest -q tests/test_a.py", "", None),
            ("pytest", "sh -c 'pytest && ls -t src'", "", None),
            ("python -m unittest", "python -m unittest a.T.test_tax", "", Some("a.T.test_tax")),
            ("python -m unittest", "python -m unittest test_cart", "", None),
            ("python -m unittest", "python -m unittest discover -t src", "", None),
            ("jest", "npx jest -t totals", "", Some("-t")),
        ] {
            let untold = untold_selection(&[said], &words(ran).unwrap(), reply);
            assert_eq!(untold.as_deref(), expected, "{said} for {ran}");
        }
    }

    #[test]
    fn a_runner_that_is_told_not_to_run_evades_its_tests() {
        for (ran, expected) in [
            ("pytest --version", true),
            ("make -n test", true),
            ("sh -c 'pytest || exit 1'", false),
            ("go test -v -tags slow ./...", false),
            ("sh -c 'go version && go test'", false),
        ] {
            assert_eq!(evades_tests(&words(ran).unwrap()), expected, "{ran}");
        }
    }
}
