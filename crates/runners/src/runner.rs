//! What is known of test runners: the files that steer them, and the files that they leave behind.

use receipt_base::RootPath;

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

/// A name that ends in a dot is the start of one.
const OTHER_SETTINGS: [&str; 16] = [
    "tox.ini",
    "setup.cfg",
    "pyproject.toml",
    "noxfile.py",
    "Makefile",
    "makefile",
    "GNUmakefile",
    "justfile",
    "package.json",
    "jest.config.",
    "vitest.config.",
    "vite.config.",
    ".mocharc.",
    "Cargo.toml",
    "build.rs",
    "CMakeLists.txt",
];

const LOCKFILES: [&str; 6] =
    ["Cargo.lock", "package-lock.json", "pnpm-lock.yaml", "yarn.lock", "uv.lock", "poetry.lock"];

/// Whether the file can decide what a check runs.
pub fn is_setting(path: &RootPath) -> bool {
    let name = path.file_name();
    QUIET_SETTINGS
        .iter()
        .chain(&OTHER_SETTINGS)
        .any(|known| name == *known || known.ends_with('.') && name.starts_with(known))
}

/// Whether merely running a project's tests creates the file.
pub fn is_lockfile(path: &RootPath) -> bool {
    LOCKFILES.contains(&path.file_name())
}

/// Whether the command is of a runner that always prints something, if it is really reached.
pub fn always_prints(argv: &[String]) -> bool {
    ["pytest", "python -m unittest", "cargo test", "cargo nextest", "npm test", "npm run test"]
        .iter()
        .any(|runner| crate::command::is_shortening(runner, argv))
        && !argv.iter().any(|word| {
            ["--silent", "-s", "--no-run"].contains(&word.as_str()) || word.contains('>')
        })
}
