//! `bun test`. It announces itself on standard output, and reports on standard error.

use std::mem;

use super::{
    javascript::{self, TEST_FILES, is_script},
    knowledge::{Known, listener, verb},
};
use crate::{
    call::Options,
    ledger::{Ledger, Listener, extend_excerpt},
    report::{Counts, Outcome, Runner},
    text::{number, untimed},
};

pub(super) static KNOWN: Known = Known {
    runner: Runner("bun test"),
    recognises: |command| verb(command, "bun", "test"),
    options: Options {
        pick_tests: "-t --test-name-pattern --grep --only --changed --shard",
        bail: "--bail",
        valued: "-t --test-name-pattern --grep --shard",
        plain: "--coverage --todo --concurrent --randomize --only-failures --dots",
        ..Options::NONE
    },
    listener: listener::<Bun>,
    prepare: |preparing, call| {
        // Where it finds one of these, bun prints failures only, unless `AGENT` is 0.
        let is_quiet =
            ["CLAUDECODE", "REPL_ID", "AGENT"].iter().any(|it| !preparing.variable(it).is_empty());
        if is_quiet && (call.is_some() || preparing.has_file(&["package.json", "bunfig.toml"])) {
            preparing.setup.env.insert("AGENT", "0".into());
            preparing.made_verbose();
        }
    },
    is_chatter: |line| line.starts_with("(pass) "),
    again: javascript::again,
    test_files: TEST_FILES,
    ..Known::NOTHING
};

const MARKS: [(&str, Outcome); 8] = [
    ("(pass) ", Outcome::Passed),
    ("(fail) ", Outcome::Failed),
    ("(skip) ", Outcome::Skipped),
    ("(todo) ", Outcome::Skipped),
    ("✓ ", Outcome::Passed),
    ("✗ ", Outcome::Failed),
    ("» ", Outcome::Skipped),
    ("✎ ", Outcome::Skipped),
];

#[derive(Default)]
struct Bun {
    /// Empty once it lists the failed and the skipped again.
    file: String,
    /// What was thrown, which comes before the line of its test.
    error: String,
    in_error: bool,
    counts: Counts,
    filtered: bool,
    has_unhandled: bool,
}

impl Listener for Bun {
    fn read(&mut self, line: &str, ledger: &mut Ledger) {
        if line.starts_with("bun test v") {
            ledger.announce();
        } else if let Some(file) =
            line.strip_suffix(':').filter(|it| is_script(it) && !it.starts_with(' '))
        {
            file.trim_start_matches("::group::").clone_into(&mut self.file);
        } else if let Some((count, label)) = figure(line) {
            self.read_figure(count, label);
        } else if line.starts_with("Ran ") && line.contains(" across ") && line.ends_with("s]") {
            let Self { counts, filtered, .. } = mem::take(self);
            ledger.sum_up(counts).report.filtered = filtered;
        } else if line.starts_with("The following filters did not match any test files")
            || line == "No tests found!"
        {
            ledger.sum_up(Counts::default());
        } else if !self.file.is_empty() {
            self.read_file(line, ledger);
        }
    }
}

impl Bun {
    fn read_figure(&mut self, count: u64, label: &str) {
        match label {
            "pass" => self.counts = Counts { passed: count, ..Counts::default() },
            "fail" => self.counts.failed = count,
            // All that `tail` leaves of the errors between tests, which fail the run.
            "error" | "errors" if !self.has_unhandled && self.counts.failed == 0 => {
                self.counts.failed = count;
            }
            "skip" | "todo" => self.counts.skipped += count,
            "filtered out" => self.filtered = true,
            _ if label.starts_with("test") && label.ends_with(':') => self.file.clear(),
            _ => {}
        }
    }

    fn read_file(&mut self, line: &str, ledger: &mut Ledger) {
        if let Some((title, outcome)) =
            MARKS.iter().find_map(|(mark, it)| Some((line.strip_prefix(mark)?, *it)))
        {
            let run = ledger.run();
            run.is_certain |= line.starts_with("(fail)");
            run.add(&format!("{}::{}", self.file, untimed(title).0), outcome);
            mem::take(&mut self.error).lines().for_each(|line| run.quote(line));
            self.in_error = false;
        } else if line == "# Unhandled error between tests" {
            self.has_unhandled = true;
            ledger.run().not_loaded(&self.file);
        } else if line.trim_start().starts_with("at ") {
            self.in_error = false;
        } else if self.in_error
            || line.split_once(": ").is_some_and(|(it, _)| it == "error" || it.ends_with("Error"))
        {
            self.in_error = true;
            extend_excerpt(&mut self.error, line);
        }
    }
}

/// ` 3 pass`, or `2 tests failed:`.
fn figure(line: &str) -> Option<(u64, &str)> {
    let (count, label) = line.trim_ascii_start().split_once(' ')?;
    Some((number(count)?, label))
}
