//! jest. A file that did not load is not among its tests, so its line about files is read too.

use super::{
    javascript::{self, TEST_FILES, is_script},
    knowledge::{Known, listener, program, verb},
};
use crate::{
    call::Options,
    ledger::{Ledger, Listener},
    report::{Counts, Outcome, Progress, Runner},
    text::{Figures, Outline, indented, untimed},
};

pub(super) static KNOWN: Known = Known {
    runner: Runner("jest"),
    recognises: |command| {
        program(command, "jest").or_else(|| verb(command, "react-scripts", "test"))
    },
    options: Options {
        idle: "-v --listTests --showConfig --clearCache --init",
        pick_tests: "-t --testNamePattern -o --onlyChanged -f --onlyFailures --changedSince \
            --lastCommit --findRelatedTests --shard",
        pick_files: "--testPathPattern --testPathPatterns --testPathIgnorePatterns --selectProjects",
        bail: "-b --bail",
        valued: "-t --testNamePattern -c -w --changedSince --shard --testPathPattern \
            --testPathPatterns --testPathIgnorePatterns --selectProjects",
        plain: "--ci --coverage --verbose --silent --runInBand --forceExit --passWithNoTests \
            --detectOpenHandles --runTestsByPath --colors --json",
        ..Options::NONE
    },
    listener: listener::<Jest>,
    prepare: javascript::prepare,
    is_chatter: |line| line.starts_with("  ") && line.trim_start().starts_with("✓ "),
    again: javascript::again,
    test_files: TEST_FILES,
    settings: "jest.config.* jest.setup.* jest-setup.* setupTests.*",
    ..Known::NOTHING
};

const MARKS: [(&str, Outcome); 6] = [
    ("✓ ", Outcome::Passed),
    ("√ ", Outcome::Passed),
    ("✕ ", Outcome::Failed),
    ("× ", Outcome::Failed),
    ("○ skipped ", Outcome::Skipped),
    ("✎ todo ", Outcome::Skipped),
];

#[derive(Default)]
struct Jest {
    file: String,
    has_failed: bool,
    /// In the list of a file's tests, which ends at a blank line.
    in_list: bool,
    has_listed: bool,
    outline: Outline,
    files_not_loaded: u64,
    /// From the line before: how many files failed, and whether all were run.
    files: Option<(u64, bool)>,
}

impl Listener for Jest {
    fn read(&mut self, line: &str, ledger: &mut Ledger) {
        let (indent, text) = indented(line);
        if let Some((failed_files, ran_all)) = self.files.take()
            && let Some(figures) = figures(line, "Tests:")
        {
            let failed = (figures.sum(&["failed"]) + self.files_not_loaded).max(failed_files);
            let (passed, skipped) = (figures.sum(&["passed"]), figures.sum(&["skipped", "todo"]));
            let run = ledger.sum_up(Counts { passed, failed, skipped });
            if !ran_all || failed_files > figures.sum(&["failed"]) {
                run.left_tests_unrun();
            }
            *self = Self::default();
        } else if let Some(files) = figures(line, "Test Suites:") {
            let ran_all = !line.contains(" of ") || files.has(&["skipped"]);
            self.files = Some((files.sum(&["failed"]), ran_all));
        } else if let Some((file, has_failed)) = header(text).filter(|_| indent < 2) {
            (self.file, self.has_failed, self.in_list, self.has_listed) =
                (file, has_failed, true, false);
            self.outline.clear();
            ledger.run().end_quote();
        } else if text.starts_with("●  process.exit called with") {
            let run = ledger.run();
            (run.is_certain, run.report.progress) = (true, Progress::BrokenOff);
        } else if let Some(title) = line.strip_prefix("  ● ") {
            self.in_list = false;
            self.read_failure(title, ledger);
        } else if line.starts_with("No tests found, exiting")
            || line.starts_with("No tests found related to")
        {
            ledger.sum_up(Counts::default());
        } else if line.starts_with("Ran all test suites") && line.contains("with tests matching") {
            ledger.last().into_iter().for_each(|run| run.report.filtered = true);
        } else if self.in_list {
            self.read_list(indent, text, ledger);
        } else if self.has_failed {
            let is_code = text.starts_with("at ")
                || text
                    .trim_start_matches(['>', ' '])
                    .trim_start_matches(|c: char| c.is_ascii_digit())
                    .starts_with(" |");
            if is_code { ledger.run().end_quote() } else { ledger.run().quote(text) }
        }
    }
}

impl Jest {
    fn read_list(&mut self, indent: usize, text: &str, ledger: &mut Ledger) {
        match MARKS.iter().find_map(|(mark, it)| Some((text.strip_prefix(mark)?, *it))) {
            Some((title, outcome)) => {
                let name = self.outline.name(indent, untimed(title).0, " > ");
                ledger.run().add(&format!("{}::{name}", self.file), outcome);
                self.has_listed = true;
            }
            None if text.is_empty() => self.in_list = false,
            None if indent > 0 => self.outline.enter(indent, text),
            None => {}
        }
    }

    fn read_failure(&mut self, title: &str, ledger: &mut Ledger) {
        let run = ledger.run();
        let name = format!("{}::{}", self.file, title.replace(" › ", " > "));
        if !self.has_failed || title == "Console" || title.starts_with(' ') {
            return run.end_quote();
        }
        run.is_certain = true;
        if title == "Test suite failed to run" {
            self.files_not_loaded += u64::from(!run.report.tests.contains_key(&self.file));
            run.not_loaded(&self.file);
        } else if self.has_listed || run.report.tests.contains_key(&name) {
            run.explain(&name);
        } else {
            run.add(&name, Outcome::Failed);
        }
    }
}

/// The file of `PASS ./cart.test.js (5.1 s)`, and whether it failed. A project's name may come first.
fn header(text: &str) -> Option<(String, bool)> {
    let rest = text.strip_prefix("PASS ").or_else(|| text.strip_prefix("FAIL "))?;
    let rest = rest.strip_suffix(')').and_then(|it| it.rsplit_once(" (")).map_or(rest, |it| it.0);
    let words: Vec<_> =
        rest.split_whitespace().map(|it| it.strip_prefix("./").unwrap_or(it)).collect();
    (is_script(rest) && !rest.contains(" > ")).then(|| (words.join(" "), text.starts_with('F')))
}

/// `Tests: 1 failed, 2 passed, 3 total`. jest starts it at the margin, and indents what tests print.
fn figures<'a>(line: &'a str, label: &str) -> Option<Figures<'a>> {
    Figures::before_labels(line.strip_prefix(label).filter(|it| it.ends_with(" total"))?.split(','))
}
