//! The summary of pytest (spec X12). `xpassed` and `xfailed` count as in pytest's JUnit report.

use super::summaries::{Ledger, Run};
use super::{Counts, Tally, number};

const PASSED: &[&str] = &["passed", "xpassed"];
const FAILED: &[&str] = &["failed", "error", "errors", "subtests failed"];
const SKIPPED: &[&str] = &["skipped", "xfailed"];
const UNCOUNTED: &[&str] = &["deselected", "warning", "warnings"];

pub(super) fn read(line: &str, ledger: &mut Ledger) {
    let is_ruled = line.starts_with('=') && line.ends_with('=');
    let text = if is_ruled { line.trim_matches('=').trim_ascii() } else { line };
    match text {
        "test session starts" if is_ruled => ledger.open(Run::Pytest),
        "FAILURES" | "ERRORS" if is_ruled => {
            if ledger.innermost() != Some(Run::PytestFailures) {
                ledger.open(Run::PytestFailures);
            }
        }
        _ => {
            let Some(tally) = summary(text) else { return };
            if ledger.innermost() == Some(Run::PytestFailures) && tally.failed > 0 {
                ledger.close(Run::PytestFailures);
            }
            if is_ruled && ledger.innermost() == Some(Run::Pytest) {
                ledger.close(Run::Pytest);
            }
            ledger.count(tally);
        }
    }
}

fn summary(text: &str) -> Option<Tally> {
    if !text.starts_with(|c: char| c.is_ascii_digit() || c == 'n') || !text.ends_with(['s', ')']) {
        return None;
    }
    let (list, _) = text.rsplit_once(" in ").filter(|(_, time)| is_duration(time))?;
    if list == "no tests ran"
        || list.contains(" tests collected")
        || list.contains(" test collected")
    {
        return Some(Tally::default());
    }
    let counts = Counts::parse(list.split(','))?;
    let is_pytest = [PASSED, FAILED, SKIPPED, UNCOUNTED].iter().any(|labels| counts.has(labels));
    is_pytest.then(|| Tally::of(counts.sum(PASSED), counts.sum(FAILED), counts.sum(SKIPPED)))
}

/// `0.03s`, `61.20s (0:01:01)`, or `0.03 seconds` from old versions.
fn is_duration(text: &str) -> bool {
    let seconds = text.split([' ', 's']).next().and_then(|seconds| seconds.split_once('.'));
    seconds
        .is_some_and(|(whole, part)| part.len() == 2 && number(whole).and(number(part)).is_some())
}
