//! What a file is to a project's checks, by its path from the root with `/` between its parts.

use crate::{
    known::RUNNERS,
    shell,
    text::{fits, lists},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Test,
    /// A fixture, a snapshot or a helper of tests.
    Support,
    /// It decides which checks run, or how they are scored.
    Setting,
    /// Some of its keys are settings: see [`setting_keys`].
    Shared,
    /// Prose or a picture, which no check is expected to read.
    Document,
    Code,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Toml,
    Json,
    Ini,
}

/// Paths of keys. A part that ends in `*` is the start of one. In an INI file the first is a section.
pub type Keys = &'static [&'static [&'static str]];

/// Settings that a runner obeys although git ignores them, and that no build writes. They are always watched.
pub const QUIET_SETTINGS: [&str; 7] = [
    "conftest.py",
    "pytest.ini",
    "sitecustomize.py",
    "pytest.py",
    "unittest.py",
    ".npmrc",
    "nextest.toml",
];

/// The recipes that a check goes through.
const RECIPES: &str = "Makefile makefile GNUmakefile justfile Justfile .justfile Taskfile.y*ml \
    Rakefile mise.toml .mise.toml mise.*.toml turbo.json nx.json .npmrc .yarnrc .yarnrc.yml \
    tox.toml";

const CHECKER_SETTINGS: &str = "ruff.toml .ruff.toml mypy.ini .mypy.ini pyrightconfig.json .flake8 \
    .pylintrc pylintrc .coveragerc eslint.config.* .eslintrc* .eslintignore biome.json* .oxlintrc.json \
    .prettierignore tsconfig*.json clippy.toml .clippy.toml .golangci.* staticcheck.conf \
    .rubocop*.yml .shellcheckrc phpstan*.neon*";

/// Settings that are known by their folder.
const SETTING_PATHS: &str = "*.cargo/config *.cargo/config.toml *-info/entry_points.txt *conda-meta/history \
    mise-tasks/* .mise/tasks/* pytest/__*__.py unittest/__*__.py";

const SHARED: [(&str, Syntax, Keys); 7] = [
    (
        "pyproject.toml",
        Syntax::Toml,
        &[
            &["tool", "pytest"],
            &["tool", "coverage"],
            &["tool", "tox"],
            &["tool", "ruff"],
            &["tool", "mypy"],
            &["tool", "pyright"],
            &["tool", "pylint"],
            &["tool", "poe"],
            &["tool", "pdm", "scripts"],
            &["project", "entry-points", "pytest11"],
        ],
    ),
    (
        "package.json",
        Syntax::Json,
        &[
            &["scripts", "test*"],
            &["scripts", "pretest*"],
            &["scripts", "posttest*"],
            &["scripts", "lint*"],
            &["scripts", "type*"],
            &["scripts", "check*"],
            &["scripts", "ci*"],
            &["scripts", "cover*"],
            &["jest"],
            &["mocha"],
            &["eslintConfig"],
            &["eslintIgnore"],
        ],
    ),
    (
        "Cargo.toml",
        Syntax::Toml,
        &[
            &["test"],
            &["lib", "test"],
            &["lib", "doctest"],
            &["lib", "harness"],
            &["package", "autotests"],
            &["workspace", "default-members"],
            &["workspace", "lints"],
            &["profile", "test"],
            &["profile", "dev", "debug-assertions"],
            &["profile", "dev", "overflow-checks"],
            &["lints"],
        ],
    ),
    ("setup.cfg", Syntax::Ini, &[&["tool:pytest"], &["coverage:*"], &["flake8"], &["mypy*"]]),
    ("tox.ini", Syntax::Ini, &[&["pytest"], &["tox"], &["testenv*"], &["coverage:*"], &["flake8"]]),
    ("bunfig.toml", Syntax::Toml, &[&["test"]]),
    ("composer.json", Syntax::Json, &[&["scripts", "test*"], &["scripts", "lint*"]]),
];

const TEST_FOLDERS: &str = "test tests __tests__ e2e";
const SUPPORT_FOLDERS: &str = "testdata __snapshots__ __mocks__ __fixtures__";
/// The names of folders and modules that hold helpers of tests, wherever they lie.
const HELPERS: &str = "testutil testutils test-utils test_utils testhelper testhelpers test-helpers \
    test_helpers testsupport test-support test_support";

const DOCUMENT_ENDINGS: &str = "md markdown rst adoc asciidoc";
/// In a folder of documents, these are documents too.
const ILLUSTRATIONS: &str = "txt png jpg jpeg gif svg webp pdf";
const NOTICES: &str =
    "README LICENSE LICENCE COPYING NOTICE AUTHORS CHANGELOG CHANGES CONTRIBUTING NEWS";

const SOURCE_ENDINGS: &str = "py pyi rs go js mjs cjs jsx ts mts cts tsx vue svelte rb php java kt \
    scala groovy c h cc cpp hpp cs swift sh bash bats lua pl ex exs zig sql";

const LOCKFILES: &str = "Cargo.lock package-lock.json pnpm-lock.yaml yarn.lock bun.lock uv.lock \
    poetry.lock Gemfile.lock go.sum go.work.sum";

pub fn role(path: &str) -> Role {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let is = |patterns: &str| patterns.split_ascii_whitespace().any(|pattern| fits(pattern, name));
    let is_in = |list| folders.split('/').any(|folder| lists(list, folder));
    let (stem, ending) = name.rsplit_once('.').unwrap_or((name, ""));
    let ending = ending.to_ascii_lowercase();
    // Outside Ruby and JavaScript, `spec` is a folder of documents.
    let among_tests = is_in(TEST_FOLDERS) || is_in("spec") && lists("rb js ts yml", &ending);
    let is_notice = lists(NOTICES, stem.split('-').next().unwrap_or(stem))
        && (ending.is_empty() || ending == "txt");
    if is_in(SUPPORT_FOLDERS) || among_tests && is_in("fixtures") || ending == "snap" {
        Role::Support
    } else if setting_keys(path).is_some() {
        Role::Shared
    } else if RUNNERS.iter().any(|known| is(known.settings))
        || is(RECIPES)
        || is(CHECKER_SETTINGS)
        || SETTING_PATHS.split_ascii_whitespace().any(|pattern| fits(pattern, path))
    {
        // A module of the project's own that is named like a runner shadows none.
        if lists("pytest.py unittest.py", name) && !among_tests && folders.contains('/') {
            Role::Code
        } else {
            Role::Setting
        }
    } else if RUNNERS.iter().any(|known| is(known.test_files)) && !folders.contains("src/main/")
        || is_in("__tests__") && lists("js jsx ts tsx", &ending)
        || ending == "rs" && folders.rsplit('/').next() == Some("tests")
    {
        Role::Test
    } else if (among_tests || is_in(HELPERS) || lists(HELPERS, stem)) && stem != "README" {
        Role::Support
    } else if lists(DOCUMENT_ENDINGS, &ending)
        || is_notice
        || is_in("docs doc") && lists(ILLUSTRATIONS, &ending)
    {
        Role::Document
    } else {
        Role::Code
    }
}

/// Whether the file is a program's text or a setting, and so nothing that a run of tests should write.
pub fn is_source(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    let ending = name.trim_start_matches('.').rsplit_once('.').map(|(_, ending)| ending);
    // Finding a role costs too much to do it for each file of a large tree.
    let may_be_setting = ending.is_none_or(|it| lists("toml ini cfg json yml yaml xml dist", it));
    ending.is_some_and(|ending| lists(SOURCE_ENDINGS, ending))
        || may_be_setting && matches!(role(path), Role::Setting | Role::Shared)
}

/// The keys that are settings, in a file that has other duties too.
pub fn setting_keys(path: &str) -> Option<(Syntax, Keys)> {
    let name = path.rsplit('/').next()?;
    SHARED.iter().find(|(file, ..)| *file == name).map(|&(_, syntax, keys)| (syntax, keys))
}

/// Whether merely running a project's tests creates the file.
pub fn is_lockfile(path: &str) -> bool {
    path.rsplit('/').next().is_some_and(|name| lists(LOCKFILES, name))
}

/// The scripts that a check starts, by their paths from where it starts. Its arguments are not among them.
pub fn started_by(argv: &[String]) -> Vec<String> {
    let started = |command: &shell::Command| {
        let mut operands = command.arguments().iter().filter(|word| !word.starts_with('-'));
        let is_inline = command.arguments().iter().any(|word| lists("-c -e --test", word));
        let script = match command.program() {
            "sh" | "bash" | "zsh" | "dash" | "source" | "." => operands.next()?,
            "python" | "node" | "ruby" | "perl" | "php" if !is_inline => operands.next()?,
            "make" | "just" => &command.arguments().windows(2).find(|it| it[0] == "-f")?[1],
            _ => command.words.first().filter(|word| word.contains('/'))?,
        };
        let path = command.folder.as_ref().map_or(script.clone(), |it| format!("{it}/{script}"));
        let parts: Vec<_> = path.split('/').filter(|part| *part != ".").collect();
        let is_own = !parts
            .iter()
            .any(|part| part.is_empty() || lists(".. node_modules .venv venv vendor", part));
        is_own.then(|| parts.join("/"))
    };
    shell::of_argv(argv).commands.iter().filter_map(started).collect()
}
