//! `cargo test`, whose test programs all report as libtest does.

use super::knowledge::{Known, listener, verb};
use crate::{
    call::{Call, Options},
    ledger::{Ledger, Listener},
    report::{Counts, Outcome, Report, Runner, Test},
    text::{Figures, number},
};

/// Cargo's options that pick packages or targets.
pub(super) const TARGETS: &str = "-p --package --exclude --lib --bin --bins --test --example --doc";

pub(super) static KNOWN: Known = Known {
    runner: Runner("cargo test"),
    recognises: |command| verb(command, "cargo cross", "test t"),
    options: Options {
        idle: "--no-run --list",
        pick_tests: "--skip --ignored",
        pick_files: TARGETS,
        valued: "-p --package --exclude --bin --test --example --bench -F --features -j --jobs \
            --target --target-dir --manifest-path --profile --color --message-format --config -Z \
            --skip --test-threads --format --logfile",
        plain: "*",
        clusters: true,
        is_test_name: |_| true,
        ..Options::NONE
    },
    listener: listener::<Libtest>,
    prepare: |preparing, call| {
        if preparing.around.exhaustive && call.is_some_and(|call| !call.has("--no-fail-fast")) {
            preparing.prepend(&["--no-fail-fast"]);
        }
        // Quiet, libtest prints a dot for each pass.
        let is_quiet = call.is_some_and(|call| call.has("-q --quiet") && !call.has("--format"));
        if is_quiet && let Some(start) = preparing.arguments_at {
            let argv = &mut preparing.setup.argv;
            let arguments = argv.split_off(start);
            argv.extend(arguments.into_iter().filter(|word| word != "-q" && word != "--quiet"));
            preparing.made_verbose();
        }
    },
    is_chatter: |line| {
        line.starts_with("test ") && (line.ends_with(" ... ok") || line.ends_with(" ..."))
    },
    again,
    test_files: "tests.rs *_test.rs *_tests.rs",
    usual: |project| {
        let is_workspace = project.mentions("Cargo.toml", "[workspace]");
        let command = if is_workspace { "cargo test --workspace" } else { "cargo test" };
        project.has("Cargo.toml").then(|| command.into())
    },
    ..Known::NOTHING
};

fn again(call: &Call, tests: &[&str]) -> Option<Vec<String>> {
    // A doctest's name has spaces, at which rustdoc splits it.
    if call.operands().next().is_some() || tests.iter().any(|test| test.contains(' ')) {
        return None;
    }
    let options = [("--", call.has("--")), ("--exact", call.has("--exact"))];
    let options = options.into_iter().filter(|(_, has)| !has).map(|(option, _)| option);
    Some(call.followed_by(options.chain(tests.iter().copied())))
}

#[derive(Default)]
struct Libtest {
    /// A test whose own output stands between its name and its result.
    running: Option<String>,
    after_blank: bool,
    /// Between `---- name stdout ----` and the list of failures.
    in_output: bool,
    lists_successes: bool,
    has_doctests: bool,
}

impl Listener for Libtest {
    fn read(&mut self, line: &str, ledger: &mut Ledger) {
        let after_blank = std::mem::replace(&mut self.after_blank, line.is_empty());
        if let Some(tests) = line.strip_prefix("running ").and_then(whole_count) {
            ledger.open(tests).is_certain = after_blank;
            (self.in_output, self.has_doctests) = (false, false);
        } else if let Some((counts, figures)) = summary(line) {
            let tests = counts.run() + counts.skipped + figures.sum(&["measured"]);
            self.in_output &= ledger.key() != Some(tests);
            let run = ledger.close(tests, Some(counts));
            run.report.filtered = figures.sum(&["filtered out"]) > 0;
            if self.has_doctests {
                rename_doctests(&mut run.report);
            }
            run.is_single_test = tests == 1 && !self.has_doctests;
        } else if let Some(error) = line.strip_prefix("error: ").filter(|_| !ledger.is_open()) {
            self.read_error(error, ledger);
        } else if let Some(name) =
            line.strip_prefix("---- ").and_then(|it| it.strip_suffix(" stdout ----"))
        {
            self.in_output = true;
            let run = ledger.run();
            // With `--show-output`, passes have such a heading too.
            match run.report.tests.contains_key(stable(name)) {
                true => run.explain(stable(name)),
                false if self.lists_successes => run.end_quote(),
                false => run.add(stable(name), Outcome::Failed),
            }
        } else if line == "failures:" || line == "successes:" {
            (self.in_output, self.lists_successes) = (false, line == "successes:");
            ledger.run().end_quote();
        } else if self.in_output {
            explain(line, ledger);
        } else {
            self.read_result(line, ledger);
        }
    }
}

impl Libtest {
    fn read_error(&self, error: &str, ledger: &mut Ledger) {
        if error.starts_with("test failed, to rerun")
            || error.starts_with("doctest failed, to rerun")
        {
            // Cargo starts no further test program, unless it goes on to list the failed ones.
            let run = ledger.run();
            run.is_certain = true;
            run.left_tests_unrun();
        } else if error.ends_with(" target failed:") || error.ends_with(" targets failed:") {
            ledger.forget();
        }
    }

    fn read_result(&mut self, line: &str, ledger: &mut Ledger) {
        let started = line.strip_prefix("test ").and_then(|rest| rest.split_once(" ..."));
        let result = match started {
            Some((name, result)) => {
                self.has_doctests |= name.contains(" (line ");
                self.running = Some(stable(name).into());
                result.trim_start()
            }
            None if line.ends_with(" --- FAILED") => {
                self.running = line.strip_suffix(" --- FAILED").map(|name| stable(name).into());
                "FAILED"
            }
            None if self.running.is_some() => line,
            None => return,
        };
        let outcome = match result.split([',', ' ']).next() {
            Some("ok") => Outcome::Passed,
            Some("FAILED") => Outcome::Failed,
            Some("ignored") => Outcome::Skipped,
            // What another thread prints can follow a result directly.
            _ if started.is_some() && result.starts_with("FAILED") => Outcome::Failed,
            _ => return,
        };
        if let Some(name) = self.running.take() {
            let run = ledger.run();
            run.is_certain |= !name.contains(' ');
            run.add(&name, outcome);
        }
    }
}

/// Quotes a test's output from its panic on, in place of what it printed before.
pub(super) fn explain(line: &str, ledger: &mut Ledger) {
    let line = line.trim_start();
    if line.starts_with("note: run with `RUST_BACKTRACE") || line == "stack backtrace:" {
        ledger.run().end_quote();
    } else if let Some((_thread, place)) = line.split_once(" panicked at ") {
        ledger.run().quote_afresh(&format!("panicked at {place}"));
    } else {
        ledger.run().quote(line);
    }
}

/// A test's name less its mode, which the heading of its output leaves out too.
fn stable(name: &str) -> &str {
    let modes = [" - should panic", " - compile fail", " - compile"];
    modes.iter().find_map(|mode| name.strip_suffix(mode)).unwrap_or(name)
}

/// Takes the line out of each doctest's name, as an edit above it moves that. One item's doctests
/// end in any order, so they are numbered by their lines.
fn rename_doctests(report: &mut Report) {
    let split = |(name, test): (String, Test)| match name.rsplit_once(" (line ") {
        Some((item, line)) => {
            (item.trim_end_matches(" -").into(), number(line.trim_end_matches(')')), test)
        }
        None => (name, None, test),
    };
    let mut tests: Vec<_> = std::mem::take(&mut report.tests).into_iter().map(split).collect();
    tests.sort_by_key(|(_, line, _)| *line);
    for (name, _, test) in tests {
        report.insert(name, test);
    }
}

/// `1 test` or `4 tests`.
pub(super) fn whole_count(text: &str) -> Option<u64> {
    number(text.strip_suffix(" tests").or_else(|| text.strip_suffix(" test"))?)
}

fn summary(line: &str) -> Option<(Counts, Figures<'_>)> {
    let (_verdict, list) = line.strip_prefix("test result: ")?.split_once(". ")?;
    let figures =
        Figures::before_labels(list.split(';').take(5)).filter(|it| it.has(&["passed"]))?;
    let [passed, failed, skipped] = ["passed", "failed", "ignored"].map(|it| figures.sum(&[it]));
    Some((Counts { passed, failed, skipped }, figures))
}
