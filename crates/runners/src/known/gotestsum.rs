//! `gotestsum`, which starts `go test -json`, and lists the failed and the skipped before its total.

use super::{
    go,
    knowledge::{Known, listener, program},
};
use crate::{
    ledger::{Ledger, Listener},
    report::{Counts, Outcome, Runner},
    text::{Figures, untimed},
};

pub(super) static KNOWN: Known = Known {
    runner: Runner("gotestsum"),
    recognises: |command| program(command, "gotestsum"),
    options: go::OPTIONS,
    listener: listener::<Gotestsum>,
    ..Known::NOTHING
};

#[derive(Default)]
struct Gotestsum {
    in_list: bool,
}

impl Listener for Gotestsum {
    fn read(&mut self, line: &str, ledger: &mut Ledger) {
        let listed = [("=== FAIL: ", Outcome::Failed), ("=== SKIP: ", Outcome::Skipped)];
        if let Some((entry, outcome)) =
            listed.iter().find_map(|(mark, it)| Some((line.strip_prefix(mark)?, *it)))
        {
            self.in_list = true;
            ledger.run().note(&untimed(entry).0.trim().replacen(' ', "::", 1), outcome);
        } else if let Some(figures) = summary(line) {
            self.in_list = false;
            let (total, skipped) = (figures.sum(&["tests", "test"]), figures.sum(&["skipped"]));
            let mut counts =
                Counts::of_total(total, figures.sum(&["failure", "failures"]), skipped);
            let has_errors = figures.has(&["error", "errors"]);
            counts.failed += u64::from(has_errors && counts.failed == 0);
            // Some of its formats pass on the lines of `go test`, which are about the same tests.
            ledger.forget_echoes_of(go::KNOWN.runner);
            let run = ledger.sum_up(counts);
            if has_errors {
                run.left_tests_unrun();
            }
        } else if self.in_list && line.starts_with("    ") {
            ledger.run().quote(line);
        }
    }
}

/// `DONE 12 tests, 1 skipped, 2 failures in 1.2s`
fn summary(line: &str) -> Option<Figures<'_>> {
    let (list, _time) = line.strip_prefix("DONE ")?.rsplit_once(" in ")?;
    Figures::before_labels(list.split(',')).filter(|figures| figures.has(&["tests", "test"]))
}
