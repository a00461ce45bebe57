//! Linters, type checkers, builders and formatters: which commands they are, and what their plain
//! output says.

mod signs;
#[cfg(test)]
mod tests;

pub use signs::{Signs, read_output};

use crate::Kind::{self, Build, Lint, Types};
use crate::shell::Command;
use crate::text::lists;

/// With these, any checker checks nothing.
const IDLE: &str = "-h --help help --version version -V --init --print-config --show-config \
    --showConfig --explain --list-rules";
/// With one of these a formatter only says what it would change.
const CHECK_ONLY: &str =
    "--check --check-only --diff --dry-run --list-different --verify-no-changes";

/// Programs, the verbs after which they check (any, if none is listed), and what they then check.
const CHECKERS: &[(&str, &str, &[Kind])] = &[
    ("eslint oxlint stylelint standard xo markdownlint markdownlint-cli2 knip", "", &[Lint]),
    ("flake8 pylint pyflakes pycodestyle pydocstyle bandit yamllint codespell", "", &[Lint]),
    ("staticcheck revive golint rubocop standardrb phpcs ktlint detekt swiftlint", "", &[Lint]),
    ("shellcheck hadolint actionlint tflint clang-tidy cppcheck luacheck", "", &[Lint]),
    ("ruff", "check", &[Lint]),
    ("biome", "check lint ci", &[Lint]),
    ("golangci-lint", "run", &[Lint]),
    ("deno next ng buf sqlfluff", "lint", &[Lint]),
    ("dart flutter", "analyze", &[Lint, Types]),
    ("cargo", "clippy", &[Lint]),
    ("go", "vet", &[Lint]),
    ("mix", "credo", &[Lint]),
    ("tsc vue-tsc tsgo svelte-check mypy dmypy pyright basedpyright pytype", "", &[Types]),
    ("phpstan psalm", "", &[Types]),
    ("ty pyrefly pyre deno astro flow steep", "check", &[Types]),
    ("srb", "tc", &[Types]),
    ("cargo", "check c", &[Types, Build]),
    ("cargo", "build b", &[Build]),
    ("go vite next nuxt nest astro ng docker swift dotnet zig bun uv poetry", "build", &[Build]),
    ("mkdocs docusaurus jekyll flutter tauri wasm-pack", "build", &[Build]),
    ("tsup tsdown webpack rollup esbuild sphinx-build ninja msbuild", "", &[Build]),
    ("gcc g++ cc c++ clang clang++ rustc javac py_compile compileall", "", &[Build]),
    ("cmake", "--build", &[Build]),
    ("mix meson", "compile", &[Build]),
];

const FORMATTERS: &[(&str, &str)] = &[
    ("prettier black isort yapf gofmt gofumpt goimports rustfmt clang-format shfmt", ""),
    ("ruff biome dart mix dotnet", "format"),
    ("cargo go deno golangci-lint dprint terraform zig", "fmt"),
];

/// Their other verbs check nothing.
const ONLY_CHECKERS: &str = "ruff biome golangci-lint ty pyrefly pyre";

/// Compilers check types on the way, and a build that passes shows them to be right.
const TYPED: &str =
    "cargo go tsc vue-tsc tsgo swift dotnet zig rustc javac mvn mvnw gradle gradlew";

fn is_one_of(words: &[String], programs: &str, verbs: &str) -> bool {
    let Some((program, arguments)) = words.split_first() else { return false };
    // `cargo +nightly -q clippy`
    let verb = arguments.iter().find(|word| lists(verbs, word) || !word.starts_with(['-', '+']));
    lists(programs, crate::shell::program(program))
        && (verbs.is_empty() || verb.is_some_and(|verb| lists(verbs, verb)))
}

fn kinds_of(words: &[String]) -> Option<&'static [Kind]> {
    let known = CHECKERS.iter().find(|(programs, verbs, _)| is_one_of(words, programs, verbs));
    known.map(|(.., kinds)| *kinds)
}

/// What a known checker checks: nothing, if it is told to do nothing or only formats.
pub fn kinds(command: &Command) -> Option<Vec<Kind>> {
    let has = |list| command.arguments().iter().any(|word| lists(list, word));
    let kinds = match kinds_of(&command.words) {
        _ if is_formatter(command) && has(CHECK_ONLY) => &[Lint],
        Some(kinds) => kinds,
        None if is_formatter(command) || lists(ONLY_CHECKERS, command.program()) => &[],
        None => return None,
    };
    Some(if has(IDLE) { Vec::new() } else { kinds.to_vec() })
}

pub fn is_formatter(command: &Command) -> bool {
    FORMATTERS.iter().any(|(programs, verbs)| is_one_of(&command.words, programs, verbs))
}

/// Whether the program compiles the code, types and all, before it does anything else with it.
pub fn compiles(command: &Command) -> bool {
    lists(TYPED, command.program())
}
