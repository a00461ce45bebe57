//! vitest. It lists tests on standard output, and explains failures on standard error.

use super::{
    javascript::{self, TEST_FILES},
    knowledge::{Known, listener, program, verb},
};
use crate::{
    call::Options,
    ledger::{Ledger, Listener},
    report::{Counts, Outcome, Runner},
    text::{Figures, untimed},
};

pub(super) static KNOWN: Known = Known {
    runner: Runner("vitest"),
    recognises: |command| {
        let start = verb(command, "vitest", "run watch dev").or_else(|| program(command, "vitest"));
        start.filter(|_| verb(command, "vitest", "list bench init").is_none())
    },
    options: Options {
        idle: "-v",
        pick_tests: "-t --testNamePattern --changed --shard",
        pick_files: "--project --exclude --dir",
        bail: "--bail",
        valued: "-t --testNamePattern -c -r --shard --project --exclude --dir --bail",
        plain: "--run --coverage --globals --silent --passWithNoTests --typecheck",
        ..Options::NONE
    },
    listener: listener::<Vitest>,
    prepare: javascript::prepare,
    is_chatter: |line| line.starts_with(" ✓ ") && line.contains(" > "),
    again: javascript::again,
    test_files: TEST_FILES,
    settings: "vitest.config.* vitest.*.config.* vitest.workspace.* vitest.setup.* vitest-setup.*",
    ..Known::NOTHING
};

const MARKS: [(&str, Outcome); 4] = [
    (" ✓ ", Outcome::Passed),
    (" × ", Outcome::Failed),
    (" ↓ ", Outcome::Skipped),
    (" □ ", Outcome::Skipped),
];

#[derive(Default)]
struct Vitest {
    /// From the line before.
    failed_files: Option<u64>,
    /// Under the heading `Failed Suites`.
    lists_suites: bool,
    in_failure: bool,
}

impl Listener for Vitest {
    fn read(&mut self, line: &str, ledger: &mut Ledger) {
        let text = line.trim_ascii_start();
        if let Some(failed_files) = self.failed_files.take()
            && let Some(figures) = figures(text, "Tests  ")
        {
            let failed = figures.sum(&["failed"]);
            let skipped = figures.sum(&["skipped", "todo", "expected fail"]);
            let counts = Counts {
                passed: figures.sum(&["passed"]),
                failed: failed.max(failed_files),
                skipped,
            };
            let run = ledger.sum_up(counts);
            if failed_files > failed {
                run.left_tests_unrun();
            }
            *self = Self::default();
        } else if let Some(files) = figures(text, "Test Files  ") {
            self.failed_files = Some(files.sum(&["failed"]));
        } else if line.starts_with(" RUN  v") {
            ledger.announce();
        } else if text.starts_with("No test files found, exiting with code") {
            ledger.sum_up(Counts::default());
        } else if let Some(heading) = line.strip_prefix("⎯⎯") {
            self.in_failure = false;
            if heading.contains(" Failed ") {
                self.lists_suites = heading.contains(" Failed Suites ");
            }
        } else if let Some(entry) =
            line.strip_prefix(" FAIL  ").filter(|it| it.contains(" > ") || it.contains(" [ "))
        {
            self.in_failure = true;
            let (run, name) = (ledger.run(), name(entry.split(" [ ").next().unwrap_or(entry)));
            run.is_certain = true;
            if self.lists_suites { run.not_loaded(&name) } else { run.note(&name, Outcome::Failed) }
        } else if let Some((entry, outcome)) =
            MARKS.iter().find_map(|(mark, it)| Some((line.strip_prefix(mark)?, *it)))
        {
            if entry.contains(" > ") {
                let entry = entry.split(" (retry x").next().unwrap_or(entry);
                ledger.run().add(&name(untimed(entry).0), outcome);
            }
        } else if self.in_failure {
            self.in_failure = !text.starts_with('❯');
            ledger.run().quote(text.trim_start_matches('❯'));
        }
    }
}

/// `|web| cart.test.js > cart > adds` is `web cart.test.js::cart > adds`, as it is with colour.
fn name(entry: &str) -> String {
    let (place, titles) = entry.split_once(" > ").unzip();
    let place = place.unwrap_or(entry).split([' ', '|']).filter(|word| !word.is_empty());
    let place = place.collect::<Vec<_>>().join(" ");
    titles.map_or_else(|| place.clone(), |titles| format!("{place}::{titles}"))
}

/// `Tests  1 failed | 2 passed (3)`
fn figures<'a>(text: &'a str, label: &str) -> Option<Figures<'a>> {
    let list = text.strip_prefix(label)?.split('(').next()?.trim();
    Figures::before_labels(list.split('|').filter(|item| !matches!(*item, "" | "no tests")))
}
