//! `node --test`, with its TAP or spec reporter.
//!
//! Node reports a file in which no test ran as one passing test, named by the file's path. A suite that
//! throws before or after its tests is in none of its figures.

use std::mem;

use super::{
    javascript::{TEST_FILES, names_a_test_file},
    knowledge::{Known, listener, program},
};
use crate::{
    call::Options,
    ledger::{Ledger, Listener},
    report::{Counts, Outcome, Runner},
    text::{Outline, indented, number, untimed},
};

pub(super) static KNOWN: Known = Known {
    runner: Runner("node --test"),
    recognises: |command| {
        // A file of tests also runs them when it is started by itself.
        let is_sign =
            |word: &String| word == "--test" || word.contains(".test.") && names_a_test_file(word);
        program(command, "node tsx").filter(|_| command.arguments().iter().any(is_sign))
    },
    options: Options {
        pick_tests: "--test-name-pattern --test-skip-pattern --test-only --test-shard",
        valued: "--test-name-pattern --test-skip-pattern --test-shard --test-reporter -r --require \
            --test-reporter-destination --test-concurrency --test-timeout --import --loader",
        plain: "*",
        ..Options::NONE
    },
    listener: listener::<Node>,
    prepare: |preparing, _| {
        // Its dots come with no summary.
        let start = preparing.arguments_at.unwrap_or(usize::MAX);
        let mut own = preparing.setup.argv.iter_mut().skip(start);
        if let Some(word) = own.find(|word| *word == "--test-reporter=dot") {
            *word = "--test-reporter=spec".into();
        }
    },
    test_files: TEST_FILES,
    ..Known::NOTHING
};

#[derive(Default)]
struct Node {
    outline: Outline,
    /// The indentation of the entry before, and whether one that deep or deeper has failed since.
    last_indent: usize,
    failed_indent: Option<usize>,
    idle_files: u64,
    /// After the summary, the spec reporter explains the failures again.
    repeats: bool,
    /// The indentation of the lines that explain a failure.
    quoting: Option<usize>,
    is_tap: bool,
    summary: Option<Counts>,
}

impl Listener for Node {
    fn read(&mut self, line: &str, ledger: &mut Ledger) {
        let (indent, text) = indented(line);
        if let Some(title) = text.strip_prefix("# Subtest: ").or_else(|| text.strip_prefix("▶ "))
        {
            (self.repeats, self.is_tap) = (false, text.starts_with('#'));
            // Before Node 20.12, a group ends as it starts, with its time.
            if !untimed(title).1 {
                self.outline.enter(indent, title);
            }
        } else if let Some((title, outcome)) =
            tap_entry(text).filter(|_| self.is_tap).or_else(|| spec_entry(text))
        {
            self.read_entry(indent, title, outcome, ledger);
        } else if line == "✖ failing tests:" {
            self.repeats = true;
        } else if let Some(figure) = line.strip_prefix("# ").or_else(|| line.strip_prefix("ℹ ")) {
            self.read_figure(figure, ledger);
        } else if self.quoting.is_some_and(|least| indent >= least) {
            self.explain(text, ledger);
        }
    }
}

impl Node {
    fn read_entry(&mut self, indent: usize, title: &str, outcome: Outcome, ledger: &mut Ledger) {
        self.quoting = (outcome == Outcome::Failed).then_some(indent + 2);
        self.repeats &= outcome != Outcome::Passed;
        if self.repeats {
            if let Some(run) = ledger.last() {
                let mut failed = run.report.named(Outcome::Failed).take(100);
                let name = failed.find(|(it, test)| it.ends_with(title) && test.excerpt.is_empty());
                let name = name.map(|(name, _)| name.to_owned()).unwrap_or_default();
                drop(failed);
                run.explain(&name);
            }
            return;
        }
        let name = self.outline.name(indent, title, " > ");
        let is_group = mem::replace(&mut self.last_indent, indent) > indent;
        let has_failed_part = is_group && self.failed_indent.is_some_and(|deeper| deeper > indent);
        if outcome == Outcome::Failed {
            self.failed_indent = Some(indent);
        }
        let is_file = indent == 0 && !is_group && names_a_test_file(title);
        let run = ledger.run();
        match outcome {
            Outcome::Failed if has_failed_part => run.end_quote(),
            Outcome::Failed if is_file || is_group => run.not_loaded(&name),
            Outcome::Passed if is_file => self.idle_files += 1,
            _ if is_group => run.report.groups += 1,
            _ => run.add(&name, outcome),
        }
    }

    fn explain(&mut self, text: &str, ledger: &mut Ledger) {
        let noise = ["---", "duration_ms:", "location:", "failureType:", "type:", "error: |"];
        if ["at ", "code:", "stack:", "..."].iter().any(|end| text.starts_with(end)) {
            self.quoting = None;
        } else if !noise.iter().any(|start| text.starts_with(start)) {
            let run = if self.repeats { ledger.last() } else { Some(ledger.run()) };
            run.into_iter().for_each(|run| run.quote(text));
        }
    }

    fn read_figure(&mut self, figure: &str, ledger: &mut Ledger) -> Option<()> {
        let (label, count) = figure.split_once(' ')?;
        if label == "duration_ms" {
            let mut counts = mem::take(self).summary?;
            let has_thrown = counts.failed == 0 && ledger.run().has_failure();
            counts.failed += u64::from(has_thrown);
            let run = ledger.sum_up(counts);
            return has_thrown.then(|| run.left_tests_unrun());
        }
        let count = number(count)?;
        match label {
            "tests" => self.summary = Some(Counts::default()),
            "pass" => self.summary.as_mut()?.passed = count.saturating_sub(self.idle_files),
            "fail" | "cancelled" => self.summary.as_mut()?.failed += count,
            "skipped" | "todo" => self.summary.as_mut()?.skipped += count,
            _ => {}
        }
        Some(())
    }
}

/// `not ok 2 - rounds`, or `ok 3 - ships # SKIP`. A `#` in a title is escaped.
fn tap_entry(text: &str) -> Option<(&str, Outcome)> {
    let (_number, title) =
        text.trim_start_matches("not ").strip_prefix("ok ")?.split_once(" - ")?;
    Some(match title.split_once(" # ") {
        Some((title, _)) => (title, Outcome::Skipped),
        None => (title, if text.starts_with("not") { Outcome::Failed } else { Outcome::Passed }),
    })
}

/// `✖ rounds (0.5ms)`, or `﹣ ships (0.1ms) # SKIP`.
fn spec_entry(text: &str) -> Option<(&str, Outcome)> {
    let entry = text.strip_prefix(['✔', '✖', '﹣', '⚠'])?.strip_prefix(' ')?;
    let (entry, outcome) = match entry.rfind("ms) # ") {
        Some(at) => (&entry[..at + 3], Outcome::Skipped),
        None if text.starts_with('✔') => (entry, Outcome::Passed),
        None => (entry, if text.starts_with('✖') { Outcome::Failed } else { Outcome::Skipped }),
    };
    let (title, is_timed) = untimed(entry);
    is_timed.then_some((title, outcome))
}
