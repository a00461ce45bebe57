//! The summaries of cargo test (libtest) and nextest (spec X10 and X11).

use super::summaries::{Ledger, Run};
use super::{Counts, Tally, number};

pub(super) fn read(line: &str, ledger: &mut Ledger) {
    let indented = line.trim_ascii_start();
    if let Some(tests) = line.strip_prefix("running ").and_then(whole_count_of_tests) {
        ledger.open(Run::Libtest { tests });
    } else if let Some((tally, tests)) = libtest_summary(line) {
        ledger.close(Run::Libtest { tests });
        if tests == 1 { ledger.count_single_test(tally) } else { ledger.count(tally) }
    } else if opens_nextest(indented) {
        ledger.open(Run::Nextest);
    } else if let Some(tally) = nextest_summary(indented) {
        ledger.close(Run::Nextest);
        ledger.count(tally);
    } else if indented.starts_with("START [") {
        ledger.nextest_echoes |= ledger.is_open(Run::Nextest);
    } else if is_nextest_output_banner(line) {
        ledger.nextest_echoes |= !ledger.is_open(Run::Nextest);
    }
}

/// `1 test` or `4 tests`.
fn whole_count_of_tests(text: &str) -> Option<u64> {
    number(text.strip_suffix(" tests").or_else(|| text.strip_suffix(" test"))?)
}

/// The tally, and how many tests the run must have announced.
fn libtest_summary(line: &str) -> Option<(Tally, u64)> {
    let (_verdict, list) = line.strip_prefix("test result: ")?.split_once(". ")?;
    let counts = Counts::parse(list.split(';').take(4)).filter(|it| it.has(&["passed"]))?;
    let tally =
        Tally::of(counts.sum(&["passed"]), counts.sum(&["failed"]), counts.sum(&["ignored"]));
    Some((tally, tally.run + tally.skipped + counts.sum(&["measured"])))
}

fn opens_nextest(line: &str) -> bool {
    let announced = line.strip_prefix("Starting ").and_then(|rest| rest.split_once(" across "));
    announced.is_some_and(|(tests, _)| whole_count_of_tests(tests).is_some())
}

/// `Summary [ 0.1s] 3/4 tests run: 2 passed (1 slow, 1 flaky), 1 timed out, 1 skipped`
fn nextest_summary(line: &str) -> Option<Tally> {
    let (_time, rest) = line.strip_prefix("Summary [")?.split_once("] ")?;
    let (tests, list) = rest.split_once(" run: ")?;
    let run = number(tests.split(['/', ' ']).next()?)?;
    let passed = number(list.split_once(" passed")?.0)?;
    let skipped = list.strip_suffix(" skipped").and_then(|list| number(list.rsplit(' ').next()?));
    Some(Tally::of(passed, run.saturating_sub(passed), skipped.unwrap_or(0)))
}

/// What heads a test's output when nextest does not indent it, in its successive spellings.
fn is_nextest_output_banner(line: &str) -> bool {
    ["── stdout ──", "──── STDOUT:", "--- STDOUT:"].iter().any(|banner| line.starts_with(banner))
}
