//! Playwright's test runner. Its summary has a line for each figure, and lists the failed tests.

use super::{
    javascript::TEST_FILES,
    knowledge::{Known, listener, verb},
};
use crate::{
    call::Options,
    ledger::{Ledger, Listener},
    report::{Counts, Outcome, Runner},
    text::{indented, number, untimed},
};

pub(super) static KNOWN: Known = Known {
    runner: Runner("playwright"),
    recognises: |command| verb(command, "playwright", "test"),
    options: Options {
        idle: "--list",
        pick_tests: "-g --grep --grep-invert --last-failed --only-changed --shard",
        valued: "-g --grep --grep-invert --shard -c -j",
        plain: "--headed --quiet --fully-parallel --forbid-only",
        // `cart.spec.js:4`
        is_test_name: |operand| operand.contains(':'),
        ..Options::NONE
    },
    listener: listener::<Playwright>,
    test_files: TEST_FILES,
    settings: "playwright.config.*",
    ..Known::NOTHING
};

#[derive(Default)]
struct Playwright {
    counts: Counts,
    /// The next lines name the tests that failed in every attempt.
    lists_failed: bool,
    in_failure: bool,
}

impl Listener for Playwright {
    fn read(&mut self, line: &str, ledger: &mut Ledger) {
        let (indent, text) = indented(line);
        if line.starts_with("Running ") && line.contains(" using ") && line.contains(" worker") {
            *self = Self::default();
            // With a reporter that only writes a file, no summary follows.
            ledger.open(0).is_certain = false;
        } else if let Some((count, label)) = figure(text).filter(|_| indent == 2) {
            self.read_figure(count, label, ledger);
        } else if !text.contains(" › ") {
            self.in_failure &= !text.contains(" | ") && !text.starts_with("at ");
            if self.in_failure {
                ledger.run().quote(text);
            }
        } else if self.lists_failed && indent == 4 {
            ledger.run().note(&name(text), Outcome::Failed);
        } else if let Some((mark, entry)) = text.split_once(' ').filter(|_| indent == 2) {
            let listed =
                || name(entry.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit()));
            let run = ledger.run();
            self.in_failure = mark.strip_suffix(')').and_then(number).is_some();
            match mark {
                "✓" | "ok" => run.note(&listed(), Outcome::Passed),
                "-" => run.note(&listed(), Outcome::Skipped),
                // An attempt that failed is explained even if the next one passed.
                _ if self.in_failure && !run.report.tests.contains_key(&name(entry)) => {
                    run.add(&name(entry), Outcome::Failed);
                }
                _ => run.end_quote(),
            }
        }
    }
}

impl Playwright {
    fn read_figure(&mut self, count: u64, label: &str, ledger: &mut Ledger) {
        (self.lists_failed, self.in_failure) = (label == "failed", false);
        match label {
            "failed" | "interrupted" => self.counts.failed += count,
            "skipped" => self.counts.skipped += count,
            "did not run" => ledger.run().left_tests_unrun(),
            _ => self.counts.passed += count,
        }
        if label == "passed" {
            let counts = std::mem::take(self).counts;
            let tests = &mut ledger.sum_up(counts).report.tests;
            tests.retain(|_, test| test.outcome != Outcome::Failed || counts.failed > 0);
        } else if ledger.is_open() {
            ledger.run().without_summary = Some(Some(self.counts));
        }
    }
}

/// `2 failed`, or `24 passed (33.7s)`, which comes last.
fn figure(text: &str) -> Option<(u64, &str)> {
    let (count, label) = text.split_once(' ')?;
    let label = match label.strip_prefix("passed (") {
        Some(time) => time.ends_with(')').then_some("passed")?,
        None => ["failed", "interrupted", "flaky", "skipped", "did not run"]
            .into_iter()
            .find(|it| *it == label)?,
    };
    Some((number(count)?, label))
}

/// `[chromium] › cart.spec.js:3:3 › cart › adds (10ms)` is `[chromium] cart.spec.js::cart > adds`.
fn name(entry: &str) -> String {
    let entry = untimed(entry.trim_end_matches(['─', ' '])).0;
    let parts: Vec<_> = entry.split(" (retry #").next().unwrap_or(entry).split(" › ").collect();
    let (place, titles) =
        parts.split_at((1 + usize::from(entry.starts_with('['))).min(parts.len()));
    let place = place.join(" ");
    format!(
        "{}::{}",
        place.trim_end_matches(|c: char| c == ':' || c.is_ascii_digit()),
        titles.join(" > ")
    )
}
