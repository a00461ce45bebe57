//! What a checker's plain output says of how it ended. A pipe hides the status, and leaves this.

use crate::Kind::{self, Build, Lint, Types};
use crate::{plain, shell, unprefixed};

/// Checkers sum up last, and task runners say first what they start.
const FIRST_LINES: usize = 24;
const LAST_LINES: usize = 48;
const LINE_BYTES: usize = 240;

/// Shapes of lines, from their start. `#` is a number above 0, `*` any text, and `$` the end.
const PASSED: &[(&str, Kind)] = &[
    ("0 issues.", Lint),                         // golangci-lint
    ("All checks passed!", Lint),                // ruff
    ("Checked # file*No fixes applied.$", Lint), // biome, which then lists any errors
    ("✖ # problem*(0 errors", Lint),             // eslint, with warnings alone
    ("✔ No ESLint warnings or errors", Lint),
    ("Found * and 0 errors", Lint),        // oxlint
    ("# file*no offenses detected", Lint), // rubocop
    ("Success: no issues found", Types),   // mypy
    ("0 errors, * warning", Types),        // pyright
    ("Found 0 errors", Types),
    ("[OK] No errors", Types),          // phpstan
    ("✓ built in ", Build),             // vite
    ("✓ Compiled successfully", Build), // next
    ("webpack*compiled successfully", Build),
    ("Finished `", Build),           // cargo
    ("Build succeeded.", Build),     // dotnet
    ("Build complete!", Build),      // swift
    ("BUILD SUCCESSFUL", Build),     // Gradle
    ("[INFO] BUILD SUCCESS", Build), // Maven
];

/// No kind: several tools word it so.
const FAILED: &[(&str, Option<Kind>)] = &[
    ("# issues:", Some(Lint)),
    ("✖ # problem*(# error", Some(Lint)),
    ("ESLint found too many warnings", Some(Lint)),
    ("Found # error*, # remaining)", Some(Lint)),
    ("Found * and # error", Some(Lint)),
    ("# file*, # offense*detected$", Some(Lint)),
    ("Would reformat", Some(Lint)),
    ("[warn] Code style issues found", Some(Lint)),
    ("Found # error*(checked ", Some(Types)),
    ("# error*, * warning*, * information", Some(Types)),
    ("Found # diagnostic", Some(Types)),
    ("*error TS#:", Some(Types)),
    ("[ERROR] Found # error", Some(Types)),
    ("error during build", Some(Build)),
    ("Failed to compile", Some(Build)),
    ("Build FAILED.", Some(Build)),
    ("[ERROR] COMPILATION ERROR", Some(Build)),
    ("Found # error.$", None), // ruff, biome and tsc
    ("Found # errors.$", None),
    ("error: could not compile", None),
    ("*.go:#:#: ", None),
    ("*:#:#: error: ", None),
    ("*:#: error: ", None),
];

/// A task runner's word that its task failed.
const GAVE_UP: &[&str] = &[
    "*ERROR task failed", // mise
    "make*: * Error #",
    "error: Recipe * failed", // just
    "task: Failed to run task",
    "ELIFECYCLE",
    "ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL",
    "npm error Lifecycle script",
    "npm ERR! Lifecycle script",
    "error Command failed with exit code", // yarn
    "error: script * exited with code",    // bun
    "ERROR  run failed: command",          // turbo
];

/// The program or its task was not there, or was called wrongly.
const NOT_STARTED: &[&str] = &[
    "*command not found",
    "*sh: *: not found$",
    "*cd:*o such file or directory",
    "*: No module named ",
    "error: Failed to spawn",
    "*Missing script: ",
    "ERR_PNPM_RECURSIVE_RUN_NO_SCRIPT",
    "ERR_PNPM_NO_SCRIPT",
    "No projects matched the filters",
    "error: Script not found",
    "make*No rule to make target",
    "mise ERROR no task",
    "error: no such command",
    "error: could not find `Cargo.toml`",
    "*: error: unrecognized arguments",
    "No tests found",
    "No test files found",
    "Error: parallel golangci-lint is running",
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Signs {
    /// The checks that a task runner or a hook says that it starts.
    pub started: Vec<Kind>,
    pub passed: Vec<Kind>,
    /// Each line that tells of a failure, with the kind of check if the line shows it.
    pub failed: Vec<(Option<Kind>, String)>,
    pub gave_up: Option<String>,
    pub not_started: Option<String>,
    /// Some other line speaks of an error, so silence on the rest shows nothing.
    pub has_trouble: bool,
}

/// Reads a whole output, or as much of one as a pipe or a transcript kept.
pub fn read_output(text: &str) -> Signs {
    let head = text.match_indices('\n').nth(FIRST_LINES).map_or(text.len(), |(at, _)| at);
    let tail = text.rmatch_indices('\n').nth(LAST_LINES).map_or(0, |(at, _)| at).max(head);
    let mut signs = Signs::default();
    for part in [&text[..head], &text[tail..]] {
        for line in plain(part).lines() {
            let line = unprefixed(line).trim();
            signs.read(&line[..line.floor_char_boundary(LINE_BYTES)]);
        }
    }
    signs
}

impl Signs {
    fn read(&mut self, line: &str) {
        let first = |shapes: &[&str]| shapes.iter().any(|shape| fits(shape, line));
        if let Some(echoed) =
            ["$ ", "> ", "+ ", "[STARTED] "].iter().find_map(|lead| line.strip_prefix(lead))
        {
            for command in shell::read(echoed).commands {
                self.started.extend(super::kinds(&command).unwrap_or_default());
            }
        } else if let Some((_, kind)) = PASSED.iter().find(|(shape, _)| fits(shape, line)) {
            self.passed.push(*kind);
        } else if let Some((_, kind)) = FAILED.iter().find(|(shape, _)| fits(shape, line)) {
            self.failed.push((*kind, line.into()));
        } else if first(NOT_STARTED) {
            self.not_started.get_or_insert_with(|| line.into());
        } else if first(GAVE_UP) {
            self.gave_up.get_or_insert_with(|| line.into());
        } else {
            self.has_trouble = self.has_trouble || is_trouble(line);
        }
    }
}

/// An error or a finding, as opposed to a warning, a count of none, or source code under a warning.
fn is_trouble(line: &str) -> bool {
    let is_bad = |word: &str| {
        let word = word.trim_matches([':', '!', '.', ',', '[', ']']);
        ["error", "errors", "failed", "failure", "fatal", "panic"]
            .iter()
            .any(|bad| word.eq_ignore_ascii_case(bad))
    };
    let is_harmless = ["warning", "0 error", "| "].iter().any(|words| line.contains(words));
    !is_harmless && (line.split(' ').any(is_bad) || fits("*.*:#:", line))
}

fn is_mark(byte: u8) -> bool {
    matches!(byte, b'*' | b'#' | b'$')
}

fn fits(shape: &str, line: &str) -> bool {
    let (shape_bytes, line_bytes) = (shape.as_bytes(), line.as_bytes());
    let same = shape_bytes.iter().zip(line_bytes).take_while(|(a, b)| a == b && !is_mark(**a));
    let same = same.count();
    let Some(mark) = shape_bytes.get(same) else { return true };
    if !is_mark(*mark) {
        return false;
    }
    let (shape, line) = (&shape[same + 1..], &line[same..]);
    match mark {
        b'$' => line.is_empty(),
        b'#' => {
            let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
            rest.len() < line.len() && !line.starts_with('0') && fits(shape, rest)
        }
        _ => {
            let literal = &shape[..shape.bytes().position(is_mark).unwrap_or(shape.len())];
            let starts_it = |at: &usize| line.as_bytes()[*at..].starts_with(literal.as_bytes());
            let mut places = (0..=line.len()).filter(starts_it);
            line.contains(literal)
                && places.any(|at| line.get(at..).is_some_and(|rest| fits(shape, rest)))
        }
    }
}
