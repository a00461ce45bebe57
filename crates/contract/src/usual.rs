//! The checks that a project's own files point to.

use receipt_access::{Root, worktree};
use receipt_base::{RootPath, input};
use receipt_record::{Check, CheckKind};

use crate::draft::check_of;

pub const MAX_FILE_MIB: u64 = 4;

const ENVIRONMENTS: [&str; 2] = [".venv", "venv"];

/// A Python checker: its command, its own settings files, and its table in `pyproject.toml`.
const PYTHON: [(CheckKind, &str, &[&str], &str); 3] = [
    (CheckKind::Lint, "ruff check .", &["ruff.toml", ".ruff.toml"], "[tool.ruff"),
    (CheckKind::Types, "mypy .", &["mypy.ini", ".mypy.ini"], "[tool.mypy]"),
    (CheckKind::Types, "pyright", &["pyrightconfig.json"], "[tool.pyright]"),
];

const SCRIPTS: [(CheckKind, &str); 4] = [
    (CheckKind::Lint, "lint"),
    (CheckKind::Types, "typecheck"),
    (CheckKind::Types, "type-check"),
    (CheckKind::Types, "check-types"),
];

const MANAGERS: [(&str, &str); 4] =
    [("pnpm-lock.yaml", "pnpm"), ("yarn.lock", "yarn"), ("bun.lock", "bun"), ("bun.lockb", "bun")];

/// Gives one of the project's files.
pub type Read<'a> = &'a dyn Fn(&RootPath) -> Option<Vec<u8>>;

pub fn tests<'a>(root: &Root, paths: impl Iterator<Item = &'a RootPath>, read: Read) -> Vec<Check> {
    let python = in_environment(root, "python");
    let paths: Vec<&str> = paths.map(RootPath::as_str).collect();
    let paths = [&paths[..], python.as_deref().as_slice()].concat();
    let commands = receipt_runners::usual_commands(&|path| text(read, path), &paths);
    commands.into_iter().filter_map(|argv| check_of(argv).ok()).collect()
}

/// The linters and type checkers that are plainly set up, and installed.
pub fn checkers(root: &Root, read: Read) -> Vec<(CheckKind, String)> {
    let has = |file: &str| root.is_file(&RootPath::recorded(file));
    let says = |file, words| text(read, file).is_some_and(|text| text.contains(words));
    let mut found = Vec::new();
    for (kind, command, files, table) in PYTHON {
        let (program, arguments) = command.split_at(command.find(' ').unwrap_or(command.len()));
        let installed =
            || in_environment(root, program).or(which::which(program).ok().map(|_| program.into()));
        if files.iter().any(|file| has(file)) || says("pyproject.toml", table) {
            found.extend(installed().map(|program| (kind, program + arguments)));
        }
    }
    let package = text(read, "package.json").and_then(|text| serde_json::from_str(&text).ok());
    let package: serde_json::Value = package.unwrap_or_default();
    let manager = MANAGERS.iter().find(|(lockfile, _)| has(lockfile)).map_or("npm", |it| it.1);
    for (kind, name) in SCRIPTS {
        // A check must leave the user's files as they are.
        let only_reads = |script: &str| !script.contains("--fix") && !script.contains("--write");
        if package["scripts"][name].as_str().is_some_and(only_reads) {
            found.push((kind, format!("{manager} run {name}")));
        }
    }
    if has("clippy.toml") || has(".clippy.toml") || says("Cargo.toml", "lints.clippy]") {
        found.push((CheckKind::Lint, "cargo clippy --all-targets".into()));
    }
    found
}

fn text(read: Read, path: &str) -> Option<String> {
    Some(input::text(&read(&RootPath::recorded(path))?).into())
}

/// A worktree is lent the environment of the main checkout, so that one counts too.
fn in_environment(root: &Root, program: &str) -> Option<String> {
    let lenders = worktree::others(root.path()).into_iter().filter(|it| !worktree::is_linked(it));
    let checkouts: Vec<_> = [root.path().to_owned()].into_iter().chain(lenders).collect();
    let mut places = ENVIRONMENTS.iter().map(|folder| format!("{folder}/bin/{program}"));
    places.find(|place| checkouts.iter().any(|checkout| checkout.join(place).exists()))
}
