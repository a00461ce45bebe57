//! The words that keep a run's exit status from speaking for the command that a reply names.
//!
//! `pytest --version` exits 0, and so says nothing of `pytest`.

use super::shortening::{Shortening, readings};
use crate::{
    call::Subset,
    kind::Kind,
    purpose::{Certainty, purpose},
    shell::{self, Command},
    text::lists,
};

/// Words with which any program does something other than its work, or exits 0 regardless.
const IDLE_WORDS: &str = "help version -h -help --help -version --version --dry-run --dryrun \
    --just-print --no-run --co --collect-only --list -list --listTests --show-config --showConfig \
    --print-config --show-files --show-settings --explain --exit-zero --ignore-errors --if-present \
    --ignore-scripts --no-error-on-unmatched-pattern --passWithNoTests";

/// Options that leave a test runner running all the tests that it was given. Runners have too many
/// ways to run none for those to be listed instead.
const HARMLESS_IN_TESTS: &str = "-- -q -qq -v -vv -s -x -j -C -B --quiet --silent --verbose --jobs \
    --color --no-color --tb --all --workspace --all-targets --all-features --features --release \
    --locked --offline --frozen --no-fail-fast --nocapture --ci --run --runInBand --coverage --cov \
    --reporter --format --timeout --parallel --output-on-failure --test-dir --no-daemon --prefix \
    --batch-mode --no-print-directory -race -count -cover -coverprofile -timeout -failfast -json";

/// `--jobs=4` is `--jobs`, and `-j4` is `-j`.
fn option(word: &str) -> &str {
    let name = word.split('=').next().unwrap_or(word);
    name.trim_end_matches(|c: char| c.is_ascii_digit())
}

/// The word with which the command does not do its work, or exits 0 regardless.
fn idle_word(command: &Command, is_left_out: impl Fn(usize) -> bool) -> Option<String> {
    let is_idle = |command: &Command| purpose(command).certainty == Certainty::Idle;
    let makes_idle = |at: usize| {
        let mut without = command.clone();
        without.words.remove(at);
        is_idle(command) && !is_idle(&without)
            || command.program() == "make" && command.words[at] == "-i"
    };
    let is_listed =
        |word: &&String| lists(IDLE_WORDS, if word.starts_with('-') { option(word) } else { word });
    let own = (1..command.words.len()).filter(|at| is_left_out(*at)).find(|at| {
        is_listed(&&command.words[*at]) || command.words[*at].starts_with('-') && makes_idle(*at)
    });
    // An option can come through the environment too, as in `MAKEFLAGS=-n`.
    let variable = command.env.iter().find(|(name, value)| {
        value.starts_with('-') && is_listed(&value)
            || name == "MAKEFLAGS" && lists("-n -i -t", value)
    });
    let word = own.map(|at| &command.words[at]).or(command.wrappers.iter().find(is_listed));
    word.cloned().or(variable.map(|(name, value)| format!("{name}={value}")))
}

impl Shortening {
    /// The first word left out that may be why the command exited 0.
    fn telling_word(&self, of_tests: bool) -> Option<String> {
        let Self { said, ran, kept } = self;
        let of_tests = of_tests || purpose(said).kinds.contains(&Kind::Tests);
        let is_left_out = |at: usize| kept.binary_search(&at).is_err();
        let is_telling = |at: &usize| {
            let word = ran.words[*at].as_str();
            // The "install" of `cargo install test`, but not the "web" of `make -C web test`.
            let is_other_verb =
                kept.get(1).is_some_and(|next| at < next && !ran.words[*next].starts_with('-'))
                    && !(word.starts_with(['-', '+']) || word.contains('=') || word == "run")
                    && !ran.words[at - 1].starts_with('-');
            is_other_verb
                || of_tests && word.starts_with('-') && !lists(HARMLESS_IN_TESTS, option(word))
        };
        let other = (kept[0] + 1..ran.words.len()).filter(|at| is_left_out(*at)).find(is_telling);
        let is_unsaid =
            |word: &String| !said.env.iter().any(|(name, _)| word.starts_with(name.as_str()));
        idle_word(ran, is_left_out).filter(is_unsaid).or(other.map(|at| ran.words[at].clone()))
    }

    /// The word by which the run picked some tests, unless the name or the reply tells of it.
    fn untold_pick(&self, reply: &str) -> Option<String> {
        let subset = purpose(&self.ran)
            .subset
            .filter(|it| Some(it) != purpose(&self.said).subset.as_ref())?;
        let (option, value) = match &subset {
            Subset::Tests(words) => words.split_once([' ', '=']).unzip(),
            // `--ignore node_modules` leaves out no tests.
            Subset::Files(words) => {
                let (option, value) =
                    words.split_once([' ', '=']).filter(|it| it.0.starts_with("--ignore"))?;
                (Some(option), Some(Some(value).filter(|value| value.contains("test"))?))
            }
        };
        // The last part of `tests/test_cart.py::test_total` or `test_cart.Totals.test_tax`.
        let which = value.or(subset.words().rsplit([':', '.']).next())?;
        (!reply.contains(which)).then(|| option.unwrap_or(subset.words()).into())
    }
}

/// What `find` makes of the names in `said`, unless it finds nothing in some reading of one of them.
fn in_every_reading(
    said: &[&str],
    argv: &[String],
    find: impl Fn(&Shortening) -> Option<String>,
) -> Option<String> {
    let in_all = |found: Vec<Option<String>>| {
        found.into_iter().collect::<Option<Vec<_>>>()?.into_iter().next()
    };
    let in_name = |commands: Vec<Vec<Shortening>>| {
        commands.iter().find_map(|ways| in_all(ways.iter().map(&find).collect()))
    };
    in_all(said.iter().filter_map(|said| readings(said, argv)).map(in_name).collect())
}

/// What the names in `said` leave out of `argv` that matters, unless one of them leaves out nothing such.
pub fn telling_omission(said: &[&str], argv: &[String], of_tests: bool) -> Option<String> {
    let commands = shell::of_argv(argv).commands;
    let leaves_early = commands.iter().rev().skip(1).any(|command| command.words == ["exit", "0"]);
    in_every_reading(said, argv, |way| {
        way.telling_word(of_tests).or(leaves_early.then(|| "exit".into()))
    })
}

/// The word by which the run picked some of its tests, if no name in `said` has it, and nothing else in
/// the `reply` says which were picked.
pub fn untold_selection(said: &[&str], argv: &[String], reply: &str) -> Option<String> {
    in_every_reading(said, argv, |way| way.untold_pick(reply))
}

/// A test runner, or a task or script with a name such as `test` or `check`.
pub(super) fn looks_like_tests(command: &Command) -> bool {
    let has_sign = |word: &String| {
        ["test", "spec", "check"].iter().any(|it| word.to_ascii_lowercase().contains(it))
    };
    let purpose = purpose(command);
    purpose.kinds.contains(&Kind::Tests)
        || purpose.certainty == Certainty::Task
            && command.words.iter().chain(&command.folder).any(has_sign)
}

/// Whether the command, even when named in full, tells its runner not to run the tests.
pub fn evades_tests(argv: &[String]) -> bool {
    let commands = shell::of_argv(argv).commands;
    commands
        .iter()
        .filter(|it| looks_like_tests(it))
        .all(|command| idle_word(command, |_| true).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{command::is_shortening, shell::words};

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
            ("ruff check", "ruff check --exit-zero", Some("--exit-zero")),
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
            ("pytest", "pytest --deselect=tests/test_a.py", "", Some("--deselect")),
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
