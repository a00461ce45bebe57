//! Linters, type checkers and builders.

use crate::{kind::Kind, shell::Command};

/// What a known checker checks. `None` for any other program.
pub fn kinds(command: &Command) -> Option<Vec<Kind>> {
    let verb = command.arguments().first().map_or("", String::as_str);
    Some(vec![match (command.program(), verb) {
        ("ruff" | "eslint" | "shellcheck", _) | ("cargo", "clippy") | ("go", "vet") => Kind::Lint,
        ("mypy" | "pyright" | "tsc", _) | ("cargo", "check") => Kind::Types,
        ("cargo" | "go", "build") => Kind::Build,
        _ => return None,
    }])
}
