//! The kinds of check.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Tests,
    Lint,
    Types,
    Build,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Tests, Self::Lint, Self::Types, Self::Build];

    pub fn name(self) -> &'static str {
        match self {
            Self::Tests => "tests",
            Self::Lint => "lint",
            Self::Types => "types",
            Self::Build => "build",
        }
    }

    /// Whether the name of a task or a script says that it is of this kind.
    pub(crate) fn is_in(self, name: &str) -> bool {
        let signs: &[&str] = match self {
            Self::Tests => &["test", "spec", "unit", "e2e", "cov", "runtests", "pytest"],
            Self::Lint => &["lint", "clippy", "vet", "eslint", "ruff", "flake"],
            Self::Types => &["type", "tsc", "mypy", "pyright"],
            Self::Build => &["build", "compile"],
        };
        let name = name.to_ascii_lowercase();
        let mut words = name.split(|c: char| !c.is_ascii_alphanumeric());
        self == Self::Tests && name == "t"
            || words.any(|it| signs.iter().any(|sign| it.starts_with(sign)))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
