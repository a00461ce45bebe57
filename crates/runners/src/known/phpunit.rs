//! PHPUnit. Its text names the failed; its JUnit report, which it is told to write, names all.

use super::knowledge::{Known, listener, program};
use crate::{
    call::Options,
    ledger::{Ledger, Listener},
    report::{Counts, Outcome, Runner},
    text::{Figures, literal_pattern, number},
};

pub(super) static KNOWN: Known = Known {
    runner: Runner("phpunit"),
    recognises: |command| program(command, "phpunit simple-phpunit"),
    options: Options {
        idle: "--list-tests --list-groups --list-suites --generate-configuration --migrate-configuration",
        pick_tests: "--filter --exclude-filter --group --exclude-group",
        pick_files: "--testsuite",
        bail: "--stop-on-failure --stop-on-error --stop-on-defect",
        valued: "--filter --exclude-filter --group --exclude-group --testsuite -c -d",
        plain: "--testdox --verbose --debug --colors",
        ..Options::NONE
    },
    listener: listener::<Phpunit>,
    prepare: |preparing, call| {
        let report = preparing.temporary("phpunit.xml");
        let is_free =
            !preparing.around.has_junit && call.is_some_and(|call| !call.has("--log-junit"));
        if is_free && preparing.prepend(&["--log-junit", &report]) {
            preparing.read_reports(report);
        }
    },
    again: |call, tests| {
        let name = |test: &&str| {
            Some(literal_pattern(test.split(' ').next().filter(|it| it.contains("::"))?))
        };
        let pattern =
            format!("/^({})\\b/", tests.iter().map(name).collect::<Option<Vec<_>>>()?.join("|"));
        (!call.has("--filter")).then(|| call.followed_by(["--filter", &pattern]))
    },
    test_files: "*Test.php",
    settings: "phpunit.xml* phpunit.dist.xml",
    usual: |project| {
        let is_set_up = ["phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"]
            .iter()
            .any(|it| project.has(it));
        let program = if project.mentions("composer.json", "phpunit") {
            "vendor/bin/phpunit"
        } else {
            "phpunit"
        };
        is_set_up.then(|| program.into())
    },
    ..Known::NOTHING
};

#[derive(Default)]
struct Phpunit {
    /// How the tests ended that are now being listed.
    listing: Option<Outcome>,
}

impl Listener for Phpunit {
    fn read(&mut self, line: &str, ledger: &mut Ledger) {
        if line.starts_with("PHPUnit ") && line.contains(" by Sebastian Bergmann") {
            ledger.announce();
        } else if let Some(counts) = summary(line) {
            self.listing = None;
            ledger.sum_up(counts);
        } else if let Some(list) =
            line.strip_prefix("There was 1 ").or_else(|| line.strip_prefix("There were "))
        {
            self.listing = match list
                .trim_end_matches(['s', ':'])
                .trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ')
            {
                "failure" | "error" => Some(Outcome::Failed),
                "skipped test" | "incomplete test" => Some(Outcome::Skipped),
                _ => None,
            };
        } else if let Some(outcome) = self.listing {
            match line
                .split_once(") ")
                .filter(|(count, name)| number(count).is_some() && name.contains("::"))
            {
                // A data set's values follow its name.
                Some((_, name)) => {
                    ledger.run().add(name.split(" (").next().unwrap_or(name), outcome)
                }
                None if line.starts_with('/') => ledger.run().end_quote(),
                None => ledger.run().quote(line),
            }
        }
    }
}

/// `OK (3 tests, 2 assertions)`, or `Tests: 3, Assertions: 2, Failures: 1, Skipped: 1.`
fn summary(line: &str) -> Option<Counts> {
    if line == "No tests executed!" {
        return Some(Counts::default());
    }
    if let Some(list) = line.strip_prefix("OK (").and_then(|it| it.strip_suffix(')')) {
        let figures = Figures::before_labels(list.split(','))
            .filter(|it| it.has(&["assertion", "assertions"]))?;
        return Some(Counts::of_total(figures.sum(&["test", "tests"]), 0, 0));
    }
    let figures =
        Figures::after_labels(line.strip_suffix('.').filter(|it| it.starts_with("Tests: "))?, ':');
    let (failed, skipped) =
        (figures.sum(&["Errors", "Failures"]), figures.sum(&["Skipped", "Incomplete"]));
    figures.has(&["Assertions"]).then(|| Counts::of_total(figures.sum(&["Tests"]), failed, skipped))
}
