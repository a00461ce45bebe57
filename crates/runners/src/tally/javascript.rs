//! The summaries of jest and vitest (spec X14).
//!
//! Neither lists a file that failed to load among its tests, so the line about files is read too.

use super::{Counts, Tally};

const NOTHING_FOUND: [&str; 3] = [
    "No tests found, exiting with code",
    "No tests found related to files changed",
    "No test files found, exiting with code",
];

#[derive(Default)]
pub(super) struct Reader {
    /// From the line before.
    failed_files: Option<u64>,
}

impl Reader {
    pub fn read(&mut self, line: &str) -> Option<Tally> {
        if let Some(failed_files) = self.failed_files.take()
            && let Some(list) = after(line, "Tests:", "Tests  ")
        {
            let counts = counts(list)?;
            let failed = counts.sum(&["failed"]).max(failed_files);
            let skipped = counts.sum(&["skipped", "todo", "expected fail"]);
            return Some(Tally::of(counts.sum(&["passed"]), failed, skipped));
        }
        let files = after(line, "Test Suites:", "Test Files  ").and_then(counts);
        self.failed_files = files.map(|files| files.sum(&["failed"]));
        NOTHING_FOUND.iter().any(|message| line.starts_with(message)).then(Tally::default)
    }
}

/// jest starts its lines at the margin, and indents what tests print. vitest aligns its labels right.
fn after<'a>(line: &'a str, jest: &str, vitest: &str) -> Option<&'a str> {
    line.strip_prefix(jest).or_else(|| line.trim_ascii_start().strip_prefix(vitest))
}

/// `1 failed, 2 passed, 3 total` or `1 failed | 2 passed (3)`.
fn counts(list: &str) -> Option<Counts<'_>> {
    let list = list.split('(').next()?.trim();
    Counts::parse(list.split([',', '|']).filter(|item| !matches!(*item, "" | "no tests")))
}
