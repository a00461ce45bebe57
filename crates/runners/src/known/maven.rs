//! Maven's Surefire and Failsafe. The text has the totals and the failed; the reports name all.

use super::knowledge::{Known, listener, program};
use crate::{
    call::Options,
    ledger::{Ledger, Listener},
    report::{Counts, Outcome, Runner},
    text::{Figures, lists},
};

const TESTING: &str = "test integration-test surefire:test";
const BUILDING: &str = "package verify install deploy";

pub(super) static KNOWN: Known = Known {
    runner: Runner("maven"),
    recognises: |command| {
        let has = |test: &dyn Fn(&str) -> bool| command.arguments().iter().any(|word| test(word));
        let skips =
            has(&|word| lists("-DskipTests -Dmaven.test.skip", word.trim_end_matches("=true")));
        let tests = has(&|word| lists(TESTING, word) || lists(BUILDING, word));
        program(command, "mvn mvnw mvnd").filter(|_| tests && !skips)
    },
    options: Options {
        idle: "-v",
        pick_tests: "-Dtest -Dit.test -Dgroups -DexcludedGroups",
        pick_files: "-pl --projects",
        valued: "-pl --projects -f --file -P -s --settings -T",
        plain: "*",
        has_goals: true,
        ..Options::NONE
    },
    also_builds: |call| !call.operands().any(|goal| lists(TESTING, goal)),
    listener: listener::<Surefire>,
    prepare: |preparing, call| {
        if preparing.around.exhaustive
            && call.is_some_and(|call| !call.has("-ff -fn --fail-fast --fail-never"))
        {
            preparing.prepend(&["--fail-at-end"]);
        }
        if call.is_some() || preparing.has_file(&["pom.xml"]) {
            preparing.read_reports("**/target/{surefire,failsafe}-reports/TEST-*.xml");
        }
    },
    test_files: "*Test.java *Tests.java *IT.java *Test.kt *Tests.kt",
    settings: "maven.config junit-platform.properties testng.xml",
    usual: |project| {
        project
            .has("pom.xml")
            .then(|| if project.has("mvnw") { "./mvnw test" } else { "mvn test" }.into())
    },
    ..Known::NOTHING
};

#[derive(Default)]
struct Surefire {
    in_failure: bool,
}

impl Listener for Surefire {
    fn read(&mut self, line: &str, ledger: &mut Ledger) {
        let levelled =
            ["[INFO]", "[ERROR]", "[WARNING]"].iter().find_map(|it| line.strip_prefix(it));
        let text = levelled.unwrap_or(line).trim_ascii_start();
        if text == "T E S T S" {
            ledger.open(0);
        } else if text.starts_with("Tests run: ") {
            // Each class has such a line too, with its time.
            let figures = Figures::after_labels(text, ':');
            if figures.has(&["Skipped"]) && !text.contains("Time elapsed") {
                let (failed, skipped) =
                    (figures.sum(&["Failures", "Errors"]), figures.sum(&["Skipped"]));
                ledger.sum_up(Counts::of_total(figures.sum(&["Tests run"]), failed, skipped));
            }
        } else if levelled.is_some() && matches!(text, "Tests are skipped." | "No tests to run.") {
            ledger.sum_up(Counts::default());
        } else if levelled.is_some()
            && (text.ends_with(".. SKIPPED") || text.contains("forked VM terminated"))
        {
            ledger.last().into_iter().for_each(|run| run.left_tests_unrun());
        } else if let Some(name) = failure(text) {
            self.in_failure = true;
            ledger.run().note(&name, Outcome::Failed);
        } else if self.in_failure {
            self.in_failure = levelled.is_none() && !text.starts_with("at ");
            if self.in_failure {
                ledger.run().quote(text);
            }
        }
    }
}

/// `rounds(shop.CartTest)  Time elapsed: 0.01 s  <<< FAILURE!`, or `shop.CartTest.rounds -- Time …`.
fn failure(text: &str) -> Option<String> {
    let timed = text.strip_suffix("<<< FAILURE!").or_else(|| text.strip_suffix("<<< ERROR!"))?;
    let test = timed.split_once(" Time elapsed")?.0.trim_end_matches([' ', '-']);
    let (start, brackets) = test.split_at(test.find(['(', '[']).unwrap_or(test.len()));
    Some(
        match (start.rsplit_once('.'), test.strip_suffix(')').and_then(|it| it.rsplit_once('('))) {
            (Some((class, method)), _) => format!("{class}::{method}{brackets}"),
            (None, Some((method, class))) => format!("{class}::{method}"),
            (None, None) => test.into(),
        },
    )
}
