//! bats: its TAP, whose plan comes first, and the pretty form that it prints to a terminal.

use std::mem;

use super::knowledge::{Known, listener, program};
use crate::{
    call::Options,
    ledger::{Ledger, Listener},
    report::{Counts, Outcome, Runner},
    text::{Figures, literal_pattern, number},
};

pub(super) static KNOWN: Known = Known {
    runner: Runner("bats"),
    recognises: |command| program(command, "bats"),
    options: Options {
        idle: "-v -c --count",
        pick_tests: "-f --filter --filter-tags --filter-status",
        bail: "--abort",
        valued: "-f --filter --filter-tags --filter-status -F --formatter -j --jobs -o --output \
            --report-formatter",
        plain: "*",
        clusters: true,
        ..Options::NONE
    },
    listener: listener::<Bats>,
    again: |call, tests| {
        let names: Vec<_> = tests.iter().map(|test| literal_pattern(test)).collect();
        (!tests.iter().any(|test| test.contains(" #")) && !call.has("-f --filter"))
            .then(|| call.followed_by(["-f".into(), format!("^({})$", names.join("|"))]))
    },
    test_files: "*.bats",
    usual: |project| {
        let file = project.paths.iter().find(|path| path.ends_with(".bats"))?;
        let folder = file.split_once('/').map_or(".", |(folder, _)| folder);
        matches!(folder, "test" | "tests" | ".").then(|| format!("bats {folder}"))
    },
    ..Known::NOTHING
};

#[derive(Default)]
struct Bats {
    /// How many tests the plan has promised and not yet shown.
    planned: u64,
    counts: Counts,
    /// TAP has been seen with no plan before it, so the next plan is another runner's last word.
    is_unplanned: bool,
    /// The last test is in, and may still be explained.
    is_ending: bool,
    is_pretty: bool,
}

impl Listener for Bats {
    fn read(&mut self, line: &str, ledger: &mut Ledger) {
        if let Some(planned) = line.strip_prefix("1..").and_then(number) {
            if !mem::take(self).is_unplanned {
                self.planned = planned;
                // Alone, a plan could be any program's range.
                ledger.open(0).is_certain = false;
                self.end_if_complete(ledger);
            }
        } else if let Some((title, outcome)) = entry(line) {
            self.is_unplanned = self.planned == 0;
            if !self.is_unplanned {
                let run = ledger.run();
                run.is_certain = true;
                run.add(title, outcome);
                self.counts.count(outcome);
                self.planned -= 1;
                self.end_if_complete(ledger);
            }
        } else if line.starts_with("TAP version ") {
            self.is_unplanned = true;
        } else if line.starts_with("# bats warning: Executed ") && self.planned > 0 {
            ledger.sum_up(mem::take(self).counts).left_tests_unrun();
        } else if let Some(comment) = line.strip_prefix("# ") {
            let run =
                if self.is_ending { ledger.last() } else { ledger.is_open().then(|| ledger.run()) };
            run.into_iter().for_each(|run| run.quote(comment));
        } else {
            self.read_pretty(line, ledger);
        }
    }
}

impl Bats {
    fn end_if_complete(&mut self, ledger: &mut Ledger) {
        if self.planned == 0 {
            let failed = ledger.run().explained();
            let run = ledger.sum_up(mem::take(self).counts);
            failed.inspect(|name| run.explain(name));
            self.is_ending = true;
        }
    }

    fn read_pretty(&mut self, line: &str, ledger: &mut Ledger) {
        self.is_pretty |= line.ends_with(".bats");
        if let Some(counts) = summary(line) {
            self.is_pretty = false;
            let run = ledger.sum_up(counts);
            if line.contains(" not run") {
                run.left_tests_unrun();
            }
        } else if !self.is_pretty {
        } else if let Some(title) = line.strip_prefix(" ✓ ") {
            ledger.run().add(title, Outcome::Passed);
        } else if let Some(title) = line.strip_prefix(" ✗ ") {
            ledger.run().add(title, Outcome::Failed);
        } else if let Some((title, _)) =
            line.strip_prefix(" - ").and_then(|it| it.rsplit_once(" (skipped"))
        {
            ledger.run().add(title, Outcome::Skipped);
        } else if line.starts_with("   ") {
            ledger.run().quote(line);
        }
    }
}

/// `not ok 2 rounds`, `ok 1 adds in 3ms` or `ok 3 ships # skip later`.
fn entry(line: &str) -> Option<(&str, Outcome)> {
    let rest = line.trim_start_matches("not ").strip_prefix("ok ")?;
    let (count, title) = rest.split_once(' ').unwrap_or((rest, ""));
    number(count)?;
    let directive = [" # skip", " # SKIP", " # TODO"].iter().find_map(|it| title.split_once(it));
    let outcome = if line.starts_with("not") { Outcome::Failed } else { Outcome::Passed };
    let (title, outcome) =
        directive.map_or((title, outcome), |(title, _)| (title, Outcome::Skipped));
    let timed = title
        .rsplit_once(" in ")
        .filter(|(_, it)| it.strip_suffix("ms").and_then(number).is_some());
    Some((timed.map_or(title, |(title, _)| title), outcome))
}

/// `3 tests, 1 failure, 1 skipped`
fn summary(line: &str) -> Option<Counts> {
    const LABELS: [&str; 7] =
        ["test", "tests", "failure", "failures", "skipped", "not run", "timed out"];
    if !line.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let figures = Figures::before_labels(line.split(" in ").next()?.split(','))?;
    let is_bats =
        figures.has(&LABELS[..2]) && figures.has(&LABELS[2..4]) && figures.has_only(&LABELS);
    let total = figures.sum(&LABELS[..2]).saturating_sub(figures.sum(&["not run"]));
    let failed = figures.sum(&["failure", "failures", "timed out"]);
    is_bats.then(|| Counts::of_total(total, failed, figures.sum(&["skipped"])))
}
