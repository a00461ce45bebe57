//! Commands as people write them, held against the arguments that a run was signed with.

mod omission;

pub use self::omission::{evades_tests, telling_omission, untold_selection};

/// Programs and words that only start another program.
const LAUNCHERS: [&str; 22] = [
    "env", "sh", "bash", "zsh", "python", "py", "npx", "pnpm", "yarn", "bunx", "uv", "uvx",
    "poetry", "pipenv", "hatch", "pdm", "bundle", "run", "exec", "timeout", "nice", "node",
];

/// Programs that run no tests, whatever their arguments say.
const IDLE: &str = "true : echo printf cat ls sleep exit test wc grep rg find head tail touch stat \
    py_compile compileall ruff mypy pyright flake8 pylint black eslint prettier tsc shellcheck";

/// What `cargo` and `go` do to tests short of running them.
const IDLE_VERBS: &str = "build check clippy fmt vet";

fn lists(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

/// Splits a command as a shell would. A leading `VAR=value` means `env VAR=value`.
pub fn words(command: &str) -> Option<Vec<String>> {
    shlex::split(command).filter(|words| !words.is_empty()).map(with_env)
}

pub fn with_env(mut words: Vec<String>) -> Vec<String> {
    if words.first().is_some_and(|word| is_assignment(word)) {
        words.insert(0, "env".into());
    }
    words
}

fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    })
}

/// `/usr/bin/python3.12` is `python`.
fn program(word: &str) -> &str {
    let name = word.rsplit('/').next().unwrap_or(word);
    if name.starts_with("python") { "python" } else { name }
}

/// The words of `argv`, with the script of an `sh -c` opened out.
fn opened(argv: &[String]) -> Vec<String> {
    let is_script = |at: usize| {
        at > 0
            && argv[at - 1] == "-c"
            && argv[..at].iter().any(|word| program(word).ends_with("sh"))
    };
    let open = |(at, word): (usize, &String)| {
        is_script(at).then(|| shlex::split(word)).flatten().unwrap_or_else(|| vec![word.clone()])
    };
    argv.iter().enumerate().flat_map(open).collect()
}

/// How many of the first words only lead up to the program that does the work.
fn lead_in(words: &[String]) -> usize {
    let leads = |word: &&String| {
        LAUNCHERS.contains(&program(word))
            || word.starts_with(|c: char| c == '-' || c.is_ascii_digit())
            || is_assignment(word)
    };
    words.iter().take_while(leads).count()
}

/// Whether `said` is the command, or the command with words left out: `pytest` for `python3 -m pytest -q`.
pub fn is_shortening(said: &str, argv: &[String]) -> bool {
    !Shortening::all(said, argv).is_empty()
}

/// One way to read a name as a command with words left out.
struct Shortening {
    ran: Vec<String>,
    /// The places in `ran` of the name's words, in order. Never empty.
    kept: Vec<usize>,
}

impl Shortening {
    fn all(said: &str, argv: &[String]) -> Vec<Self> {
        let said = said.trim().trim_start_matches("$ ");
        let inner = said.strip_prefix("receipt run").and_then(|rest| rest.split_once(" -- "));
        // `receipt run` usually only wraps the command, but can be the command too.
        let names = inner.map(|(_, command)| command).into_iter().chain([said]);
        names.flat_map(|name| Self::of(name, argv)).collect()
    }

    fn of(said: &str, argv: &[String]) -> Vec<Self> {
        let ran = opened(argv);
        if said == argv.join(" ") && !ran.is_empty() {
            return vec![Self { kept: (0..ran.len()).collect(), ran }];
        }
        let said = shlex::split(said).map(|words| opened(&words)).unwrap_or_default();
        let Some((first, rest)) = said.split_first() else { return Vec::new() };
        let may_start = |at: usize| at <= lead_in(&ran) || ran[at - 1] == "&&";
        let from = |start: usize| {
            let mut later = start + 1..ran.len();
            let rest = rest.iter().map(|word| later.find(|at| ran[*at] == *word));
            let kept = [Some(start)].into_iter().chain(rest).collect::<Option<_>>()?;
            Some(Self { ran: ran.clone(), kept })
        };
        (0..ran.len())
            .filter(|&at| program(&ran[at]) == program(first) && may_start(at))
            .filter_map(from)
            .collect()
    }
}

/// Whether a command that reported no tests still looks like a test suite, as `make test` does.
pub fn may_be_tests(argv: &[String]) -> bool {
    let is_idle = |command: &[String]| match &command[lead_in(command)..] {
        [tool, verb, ..] if lists("cargo go", program(tool)) => lists(IDLE_VERBS, verb),
        [worker, ..] => lists(IDLE, program(worker)),
        [] => true,
    };
    let is_sign = |word: &String| {
        ["test", "spec", "check"].iter().any(|sign| word.to_ascii_lowercase().contains(sign))
    };
    opened(argv)
        .split(|word| word == "&&")
        .any(|command| command.iter().any(is_sign) && !is_idle(command))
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
