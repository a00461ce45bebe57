//! The summary of Python's unittest (spec X13).
//!
//! A skipped class or subtest is reported as skipped without being among those of `Ran`, so
//! subtracting can give too few. The passes shown are the floor.

use super::{Tally, number};

#[derive(Default)]
pub(super) struct Reader {
    /// From the line before, which the verdict has to follow.
    ran: Option<u64>,
    dots: u64,
    oks: u64,
}

impl Reader {
    pub fn read(&mut self, line: &str) -> Option<Tally> {
        if let Some(ran) = self.ran.take() {
            let shown = std::mem::take(&mut self.dots).max(std::mem::take(&mut self.oks));
            if let Some((failed, skipped)) = verdict(line) {
                let run = ran.saturating_sub(skipped).max(shown.min(ran)).max(failed);
                return Some(Tally { run, failed, skipped });
            }
        }
        self.ran = ran(line);
        if line.bytes().all(|byte| b".sxuEF".contains(&byte)) {
            self.dots = line.matches('.').count() as u64;
        } else if self.ran.is_none() && !line.starts_with("-----") {
            self.dots = 0;
            // libtest ends its lines the same way.
            self.oks += u64::from(line.ends_with(" ... ok") && !line.starts_with("test "));
        }
        None
    }
}

fn ran(line: &str) -> Option<u64> {
    let (count, rest) = line.strip_prefix("Ran ")?.split_once(' ')?;
    number(count).filter(|_| rest.starts_with("tests in ") || rest.starts_with("test in "))
}

/// How many failed and how many were skipped, from `FAILED (failures=1, skipped=2)`.
fn verdict(line: &str) -> Option<(u64, u64)> {
    let (word, list) = line.split_once(" (").unwrap_or((line, ""));
    let (mut failed, mut skipped) = (0, 0);
    for (label, count) in list.split([',', ')']).filter_map(|item| item.trim().split_once('=')) {
        match label {
            "failures" | "errors" | "unexpected successes" => failed += number(count)?,
            "skipped" | "expected failures" => skipped += number(count)?,
            _ => {}
        }
    }
    match word {
        "OK" | "NO TESTS RAN" => Some((failed, skipped)),
        "FAILED" => Some((failed.max(1), skipped)),
        _ => None,
    }
}
