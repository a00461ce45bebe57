//! `cargo nextest run`, which starts a libtest program for each test.

use super::{
    cargo::{TARGETS, explain, whole_count},
    knowledge::{Known, listener, verb},
};
use crate::{
    call::{Call, Options},
    ledger::{Ledger, Listener},
    report::{Counts, Outcome, Runner},
    text::number,
};

pub(super) static KNOWN: Known = Known {
    runner: Runner("nextest"),
    recognises: |command| {
        let at = verb(command, "cargo cargo-nextest", "nextest")?;
        matches!(command.words.get(at)?.as_str(), "run" | "r").then_some(at + 1)
    },
    options: Options {
        idle: "--no-run",
        pick_tests: "-E --filterset --filter-expr --partition --skip",
        pick_files: TARGETS,
        valued: "-p --package --exclude --bin --test --example -F --features -j --test-threads \
            --target --target-dir --manifest-path -P --profile --cargo-profile --color --config \
            --config-file -E --filterset --filter-expr --partition --skip --retries --max-fail \
            --run-ignored --no-tests --status-level --final-status-level --failure-output \
            --success-output --message-format --archive-file --build-jobs",
        plain: "*",
        clusters: true,
        is_test_name: |_| true,
        ..Options::NONE
    },
    listener: listener::<Nextest>,
    prepare: |preparing, call| {
        if preparing.variable("NEXTEST_STATUS_LEVEL").is_empty() {
            preparing.add_to_variable("NEXTEST_STATUS_LEVEL", "skip");
        }
        let has_limit = |call: &Call| call.has("--fail-fast --ff --no-fail-fast --nff --max-fail");
        if preparing.around.exhaustive && !call.is_some_and(has_limit) {
            preparing.prepend(&["--no-fail-fast"]);
        }
    },
    again: |call, tests| {
        // nextest reports the tests that a filter leaves out as skipped.
        let filter = |test: &&str| {
            let (binary, name) =
                test.split_once(' ').filter(|(_, name)| !name.contains([' ', ')']))?;
            Some(format!("(binary_id(={binary}) & test(={name}))"))
        };
        let filters = tests.iter().map(filter).collect::<Option<Vec<_>>>()?;
        (!call.has("-- -E --filterset")).then(|| call.followed_by(["-E", &filters.join(" | ")]))
    },
    settings: "nextest.toml",
    ..Known::NOTHING
};

#[derive(Default)]
struct Nextest {
    in_output: bool,
}

impl Listener for Nextest {
    fn read(&mut self, line: &str, ledger: &mut Ledger) {
        let text = line.trim_ascii_start();
        let announced = text.strip_prefix("Starting ").and_then(|it| it.split_once(" across "));
        if announced.is_some_and(|(tests, _)| whole_count(tests).is_some()) {
            ledger.open(0);
        } else if let Some((counts, is_whole)) = summary(text) {
            self.in_output = false;
            let run = ledger.sum_up(counts);
            if !is_whole {
                run.left_tests_unrun();
            }
        } else if text.starts_with("START [") && ledger.is_open() {
            ledger.expect_echoes_of_single_tests();
        } else if let Some((name, outcome)) =
            result(text).filter(|_| text.len() < line.len() || text.starts_with("TRY"))
        {
            self.in_output = false;
            match ledger.is_open() || ledger.last().is_none() {
                true => ledger.run().note(name, outcome),
                false => ledger.last().into_iter().for_each(|run| run.note(name, outcome)),
            }
        } else if ["── stdout ──", "──── STDOUT:", "--- STDOUT:"]
            .iter()
            .any(|it| line.starts_with(it))
        {
            // Not indented, and after the summary, a test's output could be taken for a run of its own.
            if !ledger.is_open() {
                ledger.expect_echoes_of_single_tests();
            }
        } else if ledger.is_open() {
            self.in_output |= text.contains(" panicked at ");
            if self.in_output {
                explain(text, ledger);
            }
        }
    }
}

/// `PASS [ 0.011s] (1/4) shop good_one`. An attempt that fails may not be the last.
fn result(text: &str) -> Option<(&str, Outcome)> {
    if !text.starts_with(|c: char| c.is_ascii_uppercase()) {
        return None;
    }
    let (status, rest) = text.split_once(" [")?;
    let (_time, name) = rest.split_once("] ").filter(|(time, _)| time.len() == 9)?;
    let name = name.strip_prefix('(').and_then(|it| it.split_once(") ")).map_or(name, |it| it.1);
    let last = status.rsplit(' ').next()?;
    let outcome = match last {
        "PASS" | "LEAK" => Outcome::Passed,
        "SKIP" => Outcome::Skipped,
        _ if name.is_empty() || status.starts_with("TRY") && rest.contains("(─") => return None,
        "FAIL" | "TIMEOUT" | "ABORT" | "XFAIL" | "LEAK-FAIL" => Outcome::Failed,
        _ if last.starts_with("SIG") => Outcome::Failed,
        _ => return None,
    };
    Some((name, outcome))
}

/// `Summary [ 0.1s] 3/4 tests run: 2 passed (1 slow), 1 timed out, 1 skipped`, and whether all ran.
fn summary(text: &str) -> Option<(Counts, bool)> {
    let (_time, rest) = text.strip_prefix("Summary [")?.split_once("] ")?;
    let (tests, list) = rest.split_once(" run: ")?;
    let run = number(tests.split(['/', ' ']).next()?)?;
    let passed = number(list.split_once(" passed")?.0)?;
    let skipped = list.strip_suffix(" skipped").and_then(|list| number(list.rsplit(' ').next()?));
    let counts =
        Counts { passed, failed: run.saturating_sub(passed), skipped: skipped.unwrap_or(0) };
    Some((counts, !tests.contains('/')))
}
