//! Python's unittest, and the runners that print as it does, such as Django's.
//!
//! A skipped class or subtest is reported as skipped without being among those of `Ran`, so
//! subtracting can give too few. The passes shown are the floor.

use std::mem;

use super::knowledge::{Known, listener, program};
use crate::{
    call::{Call, Options},
    ledger::{Ledger, Listener},
    project::Project,
    report::{Counts, Outcome, Runner},
    shell::{self, Command},
    text::{Figures, fits, lists, number},
};

pub(super) static KNOWN: Known = Known {
    runner: Runner("unittest"),
    recognises: |command| {
        let discovers = command.arguments().first().is_some_and(|word| word == "discover");
        program(command, "unittest").map(|start| start + usize::from(discovers))
    },
    options: Options {
        pick_tests: "-k",
        bail: "-f --failfast",
        valued: "-k -s --start-directory -p --pattern -t --top-level-directory --durations",
        plain: "*",
        clusters: true,
        // `module.Class` or `module.Class.test`
        is_test_name: |operand| {
            operand.split('.').skip(1).any(|it| it.starts_with(char::is_uppercase))
        },
        ..Options::NONE
    },
    always_speaks: true,
    listener: listener::<Unittest>,
    prepare: |preparing, call| {
        if !call.is_some_and(|call| call.has("-v --verbose")) && preparing.append(&["-v"]) {
            preparing.made_verbose();
        }
    },
    is_chatter: |line| {
        line.ends_with(" ... ok") || started(line).is_some_and(|it| matches!(it.1, "" | " ..."))
    },
    again,
    test_files: "test_*.py tests.py",
    settings: "unittest.py",
    usual: |project| {
        let python = project.python();
        let in_plain_folder = |folder: &&str| {
            !project.has(&format!("{folder}/__init__.py"))
                && project.paths.iter().any(|path| fits(&format!("{folder}/test*.py"), path))
        };
        has_all_tests(project).then(|| match ["tests", "test"].into_iter().find(in_plain_folder) {
            _ if project.has("manage.py") => format!("{python} manage.py test"),
            Some(folder) => format!("{python} -m unittest discover -s {folder}"),
            None => format!("{python} -m unittest"),
        })
    },
    ..Known::NOTHING
};

/// Whether the project's first few Python test files are all written for unittest.
pub(super) fn has_all_tests(project: &Project) -> bool {
    let is_test = |path: &&&str| {
        path.rsplit('/').next().is_some_and(|it| fits("test_*.py", it) || it == "tests.py")
    };
    let texts: Vec<_> =
        project.paths.iter().filter(is_test).take(20).filter_map(|it| (project.read)(it)).collect();
    let needs_pytest = |text: &String| {
        text.contains("pytest") || text.contains("\ndef test") || text.starts_with("def test")
    };
    texts.iter().any(|text| text.contains("TestCase")) && !texts.iter().any(needs_pytest)
}

fn again(call: &Call, tests: &[&str]) -> Option<Vec<String>> {
    let is_method = |test: &&str| test.rsplit('.').next().is_some_and(|it| it.starts_with("test"));
    let is_plain = |test: &&str| test.matches('.').count() > 1 && test.chars().all(is_in_name);
    // `-k` works with discovery too, where a test's name cannot be imported from here.
    (tests.iter().all(|test| is_method(test) && is_plain(test)) && !call.has("-k"))
        .then(|| call.followed_by(tests.iter().flat_map(|test| ["-k".into(), format!("*{test}")])))
}

#[derive(Default)]
struct Unittest {
    /// From the line before, which the verdict has to follow.
    ran: Option<u64>,
    /// A test whose docstring or output stands between its name and its result.
    running: Option<String>,
    /// The results shown by name, and those on the last line of marks.
    named: Counts,
    marks: Counts,
    /// Skips of a class, a module or a subtest, which are not among the tests of `Ran`.
    other_skips: u64,
    /// The line before ended in `ok`, straight after what the running test printed.
    may_have_passed: bool,
    in_failure: bool,
}

impl Listener for Unittest {
    fn read(&mut self, line: &str, ledger: &mut Ledger) {
        if line.is_empty() || line.starts_with("-----") || line.starts_with("=====") {
            return;
        }
        if let Some((ran, (failed, skipped))) =
            self.ran.take().and_then(|ran| Some((ran, verdict(line)?)))
        {
            let failed_tests = ledger.run().report.named(Outcome::Failed).count() as u64;
            let counts = mem::take(self).counts(ran, failed, failed_tests, skipped);
            ledger.close(0, counts);
        } else if is_echoed_command(line) {
            ledger.announce();
        } else if let Some(ran) = ran(line) {
            self.ran = Some(ran);
            self.end_running(ledger);
        } else if let Some((name, _)) = ["FAIL: ", "ERROR: ", "UNEXPECTED SUCCESS: "]
            .iter()
            .find_map(|it| started(line.strip_prefix(it)?))
        {
            self.in_failure = true;
            self.end_running(ledger);
            record(&name, Outcome::Failed, ledger);
        } else if self.in_failure {
            // The traceback is indented, and its message is not.
            if line.starts_with("Traceback ") {
                ledger.run().quote_afresh("");
            } else if !line.starts_with(' ') {
                ledger.run().quote(line);
            }
        } else {
            self.read_progress(line, ledger);
        }
    }
}

impl Unittest {
    fn read_progress(&mut self, line: &str, ledger: &mut Ledger) {
        if let Some((name, _)) = started(line.trim_start()) {
            ledger.run().is_certain |= line.contains(" ...") && name.contains(".test");
            if !line.starts_with(' ') {
                self.end_running(ledger);
            }
            self.running = Some(name);
        }
        if self.running.is_none() {
            let count = |marks: &str| line.matches(|c| marks.contains(c)).count() as u64;
            self.marks = match line.bytes().all(|byte| b".sxuEF".contains(&byte)) {
                true => Counts { passed: count("."), failed: count("uEF"), skipped: count("sx") },
                false => Counts::default(),
            };
            return;
        }
        self.may_have_passed = line.ends_with("ok");
        let outcome = match line.rsplit_once(" ... ").map_or(line, |(_, result)| result) {
            "ok" => Outcome::Passed,
            "FAIL" | "ERROR" | "unexpected success" => Outcome::Failed,
            "expected failure" => Outcome::Skipped,
            result if result.starts_with("skipped ") => Outcome::Skipped,
            _ => return,
        };
        let is_test = !line.starts_with("  ") && !line.starts_with("setUp");
        self.other_skips += u64::from(!is_test && outcome == Outcome::Skipped);
        self.named.count(outcome);
        // A skipped subtest, which is indented, does not make its test a skipped one.
        if let Some(name) =
            self.running.take_if(|_| !line.starts_with("  ") || outcome == Outcome::Failed)
        {
            record(&name, outcome, ledger);
            ledger.run().end_quote();
        }
    }

    fn end_running(&mut self, ledger: &mut Ledger) {
        if let Some(name) = self.running.take().filter(|_| mem::take(&mut self.may_have_passed)) {
            self.named.count(Outcome::Passed);
            record(&name, Outcome::Passed, ledger);
        }
    }

    /// There may be more failures than failed tests: each subtest has its own.
    fn counts(self, ran: u64, failed: u64, failed_tests: u64, skipped: u64) -> Option<Counts> {
        let failed_tests = if failed_tests == 0 { failed } else { failed_tests.min(failed) };
        let shown = self.named.passed.max(self.marks.passed).min(ran);
        let passed =
            ran.saturating_sub(skipped.saturating_sub(self.other_skips) + failed_tests).max(shown);
        // Each skip may have been a class's, and then tests ran after all.
        let is_known = passed + failed > 0
            || ran == 0
            || self.named.skipped.max(self.marks.skipped) >= skipped;
        is_known.then_some(Counts { passed, failed, skipped })
    }
}

fn record(name: &str, outcome: Outcome, ledger: &mut Ledger) {
    let run = ledger.run();
    let is_set_up = name.rsplit('.').next().is_some_and(|it| lists("setUpClass setUpModule", it));
    match name.strip_prefix("unittest.loader._FailedTest.") {
        Some(module) => run.not_loaded(module),
        None if is_set_up && outcome == Outcome::Failed => run.not_loaded(name),
        None => run.note(name, outcome),
    }
}

/// The dotted name in `test_adds (cart.Cart.test_adds)`, and the rest. Before Python 3.11 the
/// brackets hold the class alone. A generated test's own name may hold anything, brackets too.
fn started(line: &str) -> Option<(String, &str)> {
    const MOST_BRACKETS: usize = 8;
    line.match_indices(" (").take(MOST_BRACKETS).find_map(|(at, bracket)| {
        let (method, inside) = (&line[..at], &line[at + bracket.len()..]);
        let (place, rest) = inside.split_at(inside.find(|c| !is_in_name(c))?);
        let is_name = !method.is_empty() && method.chars().all(is_in_name);
        if is_name || method.starts_with("test") {
            let whole = format!(".{method})");
            if let Some(end) = inside.find(&whole).filter(|&start| start < place.len()) {
                let (name, rest) = inside.split_at(end + whole.len());
                return Some((name.strip_suffix(')')?.into(), rest));
            }
        }
        let rest = rest.strip_prefix(')').filter(|_| !place.is_empty())?;
        let is_test = ["test", "setUp", "tearDown"].iter().any(|it| method.starts_with(it))
            || place.starts_with("unittest.");
        match is_name && place == method {
            true => Some((place.into(), rest)),
            false => (is_test && (is_name || !method.contains(' ') && place.contains('.')))
                .then(|| (format!("{place}.{method}"), rest)),
        }
    })
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || "_.".contains(c)
}

/// unittest prints nothing as it starts, but `make` and `npm` show the command.
fn is_echoed_command(line: &str) -> bool {
    let line = line.strip_prefix("> ").unwrap_or(line);
    if !line.starts_with("python") || !line.contains(" -m unittest") {
        return false;
    }
    let is_heard = |it: &Command| {
        it.writes.is_empty() && !it.redirected && !it.piped && !line.contains("/dev/null")
    };
    matches!(&shell::read(line).commands[..], [only] if is_heard(only) && KNOWN.call(only).is_some_and(|it| !it.is_idle()))
}

fn ran(line: &str) -> Option<u64> {
    let (count, rest) = line.strip_prefix("Ran ")?.split_once(' ')?;
    number(count).filter(|_| rest.starts_with("tests in ") || rest.starts_with("test in "))
}

/// How many failed and how many were skipped, from `FAILED (failures=1, skipped=2)`.
fn verdict(line: &str) -> Option<(u64, u64)> {
    let (word, list) = line.split_once(" (").unwrap_or((line, ""));
    let figures = Figures::after_labels(list.trim_end_matches(')'), '=');
    let failed = figures.sum(&["failures", "errors", "unexpected successes"]);
    let skipped = figures.sum(&["skipped", "expected failures"]);
    match word {
        "OK" | "NO TESTS RAN" => Some((failed, skipped)),
        "FAILED" => Some((failed.max(1), skipped)),
        _ => None,
    }
}
