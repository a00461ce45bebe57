//! Gradle. Its text has figures only where a test failed, so the reports that it writes are read.

use super::knowledge::{Known, listener, program};
use crate::{
    call::Options,
    ledger::{Ledger, Listener},
    report::{Counts, Outcome, Runner},
    text::{Figures, lists},
};

/// Has each test task run, where Gradle would call it up to date or take it from its cache.
const NO_REPLAY: &str = "allprojects { tasks.withType(Test) { outputs.upToDateWhen { false } } }\n";

pub(super) static KNOWN: Known = Known {
    runner: Runner("gradle"),
    recognises: |command| {
        let words = command.arguments();
        let is_excluded =
            words.windows(2).any(|it| lists("-x --exclude-task", &it[0]) && it[1] == "test");
        let tests =
            words.iter().any(|task| is_test_task(task) || lists("check build", last_part(task)));
        program(command, "gradle gradlew").filter(|_| tests && !is_excluded)
    },
    options: Options {
        idle: "-v -m",
        pick_tests: "--tests",
        bail: "--fail-fast",
        valued: "--tests -x --exclude-task -p --project-dir -I --console",
        plain: "*",
        has_goals: true,
        ..Options::NONE
    },
    also_builds: |call| !call.operands().any(is_test_task),
    listener: listener::<Gradle>,
    prepare: |preparing, call| {
        if preparing.arguments_at.is_some() {
            let script = preparing.file("no-replay.gradle", NO_REPLAY);
            preparing.prepend(&["--init-script", &script]);
        }
        if preparing.around.exhaustive && call.is_some_and(|call| !call.has("--continue")) {
            preparing.prepend(&["--continue"]);
        }
        if call.is_some() || preparing.has_file(&BUILD_FILES) {
            preparing.read_reports("**/build/test-results/**/TEST-*.xml");
        }
    },
    test_files: "*Test.java *Tests.java *Test.kt *Tests.kt *Spec.groovy",
    usual: |project| {
        let command = if project.has("gradlew") { "./gradlew test" } else { "gradle test" };
        BUILD_FILES.iter().any(|file| project.has(file)).then(|| command.into())
    },
    ..Known::NOTHING
};

const BUILD_FILES: [&str; 4] =
    ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];

fn last_part(task: &str) -> &str {
    task.rsplit(':').next().unwrap_or(task)
}

fn is_test_task(task: &str) -> bool {
    let name = last_part(task);
    name == "test"
        || name.ends_with("Test")
            && !["clean", "compile", "assemble"].iter().any(|it| name.starts_with(it))
}

#[derive(Default)]
struct Gradle {
    /// A test task has been shown since the last summary: whether it had anything to run.
    had_tests: Option<bool>,
    in_failure: bool,
}

impl Listener for Gradle {
    fn read(&mut self, line: &str, ledger: &mut Ledger) {
        self.in_failure &= line.starts_with("    ");
        if let Some(task) = line.strip_prefix("> Task :").or_else(|| line.strip_prefix(':')) {
            let (name, state) = task.split_once(' ').unwrap_or((task, ""));
            if is_test_task(name) && state != "FAILED" {
                self.had_tests = self.had_tests.max(Some(!lists("NO-SOURCE SKIPPED", state)));
            }
        } else if let Some(counts) = summary(line) {
            self.had_tests = None;
            ledger.sum_up(counts);
        } else if line.starts_with("BUILD SUCCESSFUL") {
            if let Some(had_tests) = self.had_tests.take() {
                ledger.close(0, (!had_tests).then(Counts::default));
            }
        } else if let Some((name, outcome)) = result(line) {
            self.in_failure = outcome == Outcome::Failed;
            ledger.run().add(&name, outcome);
        } else if self.in_failure {
            ledger.run().quote(line);
        }
    }
}

/// `CartTest > rounds FAILED`
fn result(line: &str) -> Option<(String, Outcome)> {
    let outcomes = [
        (" PASSED", Outcome::Passed),
        (" FAILED", Outcome::Failed),
        (" SKIPPED", Outcome::Skipped),
    ];
    let (test, outcome) =
        outcomes.iter().find_map(|(word, it)| Some((line.strip_suffix(word)?, *it)))?;
    test.contains(" > ").then(|| (test.replacen(" > ", "::", 1), outcome))
}

/// `3 tests completed, 1 failed, 1 skipped`
fn summary(line: &str) -> Option<Counts> {
    const TOTAL: &[&str] = &["tests completed", "test completed"];
    let figures = Figures::before_labels(line.split(','))
        .filter(|it| it.has(TOTAL) && it.has(&["failed"]))?;
    Some(Counts::of_total(figures.sum(TOTAL), figures.sum(&["failed"]), figures.sum(&["skipped"])))
}
