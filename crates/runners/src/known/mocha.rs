//! mocha. Its figures are on three lines, and its failures are named in full only after them.

use std::mem;

use super::{
    javascript::{self, TEST_FILES},
    knowledge::{Known, listener, program},
};
use crate::{
    call::Options,
    ledger::{Ledger, Listener, Run},
    report::{Counts, Outcome, Runner},
    text::{Outline, indented, number, untimed},
};

pub(super) static KNOWN: Known = Known {
    runner: Runner("mocha"),
    recognises: |command| program(command, "mocha _mocha ts-mocha"),
    options: Options {
        idle: "-V --list-reporters --list-interfaces",
        pick_tests: "-g --grep -f --fgrep",
        pick_files: "--ignore --exclude",
        bail: "-b --bail",
        valued: "-g --grep -f --fgrep --ignore --exclude -R -r -t -u -s -O -j -n",
        plain: "--recursive --exit --check-leaks --parallel --color --forbid-only --full-trace",
        ..Options::NONE
    },
    listener: listener::<Mocha>,
    prepare: javascript::prepare,
    test_files: TEST_FILES,
    settings: ".mocharc* mocha.opts",
    ..Known::NOTHING
};

#[derive(Default)]
struct Mocha {
    outline: Outline,
    after_blank: bool,
    /// The lines since `N passing` may still be this run's.
    is_summing_up: bool,
    /// How many failures are still to be explained, and the number of the next.
    unexplained: u64,
    next: u64,
    /// The titles of a failure so far.
    titles: Vec<String>,
}

impl Listener for Mocha {
    fn read(&mut self, line: &str, ledger: &mut Ledger) {
        let after_blank = mem::replace(&mut self.after_blank, line.is_empty());
        let (indent, text) = indented(line);
        if line == "mocha was ended by process.exit()" {
            // A hook may do that once the summary is out.
            ledger.announce();
        } else if let Some(passed) = passing(line) {
            *self = Self { is_summing_up: true, next: 1, ..Self::default() };
            let run = ledger.sum_up(Counts { passed, ..Counts::default() });
            if run.report.named(Outcome::Passed).count() as u64 > passed {
                run.report.tests.retain(|_, test| test.outcome != Outcome::Passed);
            }
        } else if self.is_summing_up {
            self.is_summing_up =
                ledger.last().is_some_and(|run| self.read_summary(indent, text, run));
        } else if indent >= 2 && indent % 2 == 0 {
            self.read_list(indent, text, after_blank, ledger);
        }
    }
}

impl Mocha {
    fn read_list(&mut self, indent: usize, text: &str, after_blank: bool, ledger: &mut Ledger) {
        let deepest = self.outline.indent().unwrap_or(0) + 2;
        if indent > deepest {
            return;
        }
        if let Some(title) = text.strip_prefix(['✔', '✓', '√']).and_then(|it| it.strip_prefix(' '))
        {
            ledger.run().add(&self.outline.name(indent, untimed(title).0, " > "), Outcome::Passed);
        } else if let Some(title) = text.strip_prefix("- ") {
            ledger.run().add(&self.outline.name(indent, title, " > "), Outcome::Skipped);
        } else if numbered(text).is_none()
            // What a test prints has to be told from a suite's title.
            && (indent > 2 || after_blank)
            && !text.starts_with("at ")
            && !text.ends_with([',', '{', '[', ';'])
        {
            self.outline.enter(indent, text);
        }
    }

    /// False once the line is past all that this run prints.
    fn read_summary(&mut self, indent: usize, text: &str, run: &mut Run) -> bool {
        let counts = run.report.counts.get_or_insert_default();
        if self.next == 1 && self.unexplained == 0 {
            match text.split_once(' ').and_then(|(count, label)| Some((number(count)?, label))) {
                Some((count, "pending")) => counts.skipped = count,
                Some((count, "failing")) => (counts.failed, self.unexplained) = (count, count),
                _ => {}
            }
            if !text.ends_with(" pending") {
                // A list that a test prints looks like pending tests.
                let skipped = counts.skipped;
                if run.report.named(Outcome::Skipped).count() as u64 != skipped {
                    run.report.tests.retain(|_, test| test.outcome != Outcome::Skipped);
                }
                return self.unexplained > 0;
            }
        } else if let Some((_, title)) =
            numbered(text).filter(|it| indent == 2 && it.0 == self.next)
        {
            (self.next, self.titles) = (self.next + 1, vec![title.into()]);
            self.unexplained = self.unexplained.saturating_sub(1);
        } else if (1..Outline::MAX_DEPTH).contains(&self.titles.len())
            && indent == 5 + 2 * self.titles.len()
        {
            self.titles.push(text.into());
        } else {
            if !self.titles.is_empty() {
                let name = mem::take(&mut self.titles).join(" > ");
                run.add(name.strip_suffix(':').unwrap_or(&name), Outcome::Failed);
                if name.contains("\" hook") {
                    run.left_tests_unrun();
                }
            }
            if text.starts_with("at ") || indent == 0 && !text.is_empty() && self.unexplained == 0 {
                run.end_quote();
                return self.unexplained > 0;
            }
            run.quote(text);
        }
        true
    }
}

/// `  2 passing (3ms)`
fn passing(line: &str) -> Option<u64> {
    number(line.strip_prefix("  ")?.strip_suffix(')')?.split_once(" passing (")?.0)
}

/// `1) title`
fn numbered(text: &str) -> Option<(u64, &str)> {
    let (count, title) = text.split_once(") ")?;
    Some((number(count)?, title))
}
