//! minitest, also under Rails.

use super::knowledge::{Known, listener, program, verb};
use crate::{
    call::Options,
    ledger::{Ledger, Listener},
    report::{Counts, Outcome, Runner},
    text::{Figures, fits, literal_pattern},
};

const TEST_FILES: &str = "*_test.rb test_*.rb";

pub(super) static KNOWN: Known = Known {
    runner: Runner("minitest"),
    recognises: |command| {
        let is_test = |word: &String| {
            TEST_FILES.split(' ').any(|it| fits(it, word.rsplit('/').next().unwrap_or(word)))
        };
        let by_ruby = || Some(1 + command.words.iter().position(is_test)?);
        let checks_syntax = command.arguments().first().is_some_and(|word| word == "-c");
        verb(command, "rails", "test t")
            .or_else(|| program(command, "ruby").filter(|_| !checks_syntax).and_then(|_| by_ruby()))
    },
    options: Options {
        pick_tests: "-n --name -i --include -e --exclude",
        bail: "-f --fail-fast",
        valued: "-n --name -i --include -e --exclude -s --seed",
        plain: "*",
        is_test_name: |operand| operand.contains(':'),
        ..Options::NONE
    },
    listener: listener::<Minitest>,
    prepare: |preparing, call| {
        if call.is_some_and(|call| call.has("-v --verbose")) {
            return;
        }
        if preparing.append(&["-v"]) {
            preparing.made_verbose();
        } else if preparing.has_file(&["Rakefile"]) {
            preparing.add_to_variable("TESTOPTS", "-v");
            preparing.made_verbose();
        }
    },
    is_chatter: |line| line.contains('#') && line.ends_with(" s = ."),
    again: |call, tests| {
        let names: Vec<_> = tests.iter().map(|test| literal_pattern(test)).collect();
        (!call.has("-n --name"))
            .then(|| call.followed_by(["-n".into(), format!("/^({})$/", names.join("|"))]))
    },
    test_files: TEST_FILES,
    settings: "test_helper.rb",
    usual: |project| match project.has("bin/rails") {
        _ if !project.has_named(TEST_FILES) => None,
        true => Some("bin/rails test".into()),
        false => project.has("Rakefile").then(|| project.bundled("rake test")),
    },
    ..Known::NOTHING
};

#[derive(Default)]
struct Minitest {
    /// A test whose own output stands between its name and its result.
    running: Option<String>,
    /// From a heading such as `1) Failure:`, which the test's name follows.
    heading: Option<Outcome>,
    in_failure: bool,
}

impl Listener for Minitest {
    fn read(&mut self, line: &str, ledger: &mut Ledger) {
        if line == "# Running:" {
            ledger.open(0);
        } else if let Some(counts) = summary(line) {
            *self = Self::default();
            ledger.sum_up(counts);
        } else if let Some(outcome) = heading(line) {
            self.heading = Some(outcome);
        } else if let Some(outcome) = self.heading.take().filter(|_| line.contains('#')) {
            let name =
                line.rsplit_once(" [").filter(|_| line.ends_with("]:")).map(|(name, _)| name);
            ledger.run().note(name.unwrap_or(line.trim_end_matches(':')), outcome);
            self.in_failure = true;
        } else if self.in_failure && !line.is_empty() {
            ledger.run().quote(line);
        } else if ledger.is_open() {
            self.in_failure = false;
            self.read_result(line, ledger);
        }
    }
}

impl Minitest {
    /// `CartTest#test_adds = 0.00 s = .`
    fn read_result(&mut self, line: &str, ledger: &mut Ledger) {
        let (start, mark) = line.rsplit_once(" s = ").unzip();
        let name = start.unwrap_or(line).rsplit_once(" =").map(|(name, _)| name);
        if let Some(name) = name.filter(|name| name.contains("#test_")) {
            self.running = Some(name.into());
        }
        let outcome = match mark {
            Some(".") => Outcome::Passed,
            Some("F" | "E") => Outcome::Failed,
            Some("S") => Outcome::Skipped,
            _ => return,
        };
        self.running.take().inspect(|name| ledger.run().note(name, outcome));
    }
}

fn heading(line: &str) -> Option<Outcome> {
    match line
        .strip_suffix(':')?
        .trim_start_matches(|c: char| c.is_ascii_digit() || " )".contains(c))
    {
        "Failure" | "Error" => Some(Outcome::Failed),
        "Skipped" => Some(Outcome::Skipped),
        _ => None,
    }
}

/// `3 runs, 2 assertions, 1 failures, 0 errors, 1 skips`. minitest-reporters says `tests`.
fn summary(line: &str) -> Option<Counts> {
    let figures = Figures::before_labels(line.strip_suffix(" skips").map(|_| line)?.split(','))?;
    let (total, failed) = (figures.sum(&["runs", "tests"]), figures.sum(&["failures", "errors"]));
    figures.has(&["assertions"]).then(|| Counts::of_total(total, failed, figures.sum(&["skips"])))
}
