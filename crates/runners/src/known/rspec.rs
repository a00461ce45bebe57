//! RSpec. Its text names the failed and the pending; a file that it is given to load names the rest.

use super::knowledge::{Known, listener, program};
use crate::{
    call::Options,
    ledger::{Ledger, Listener},
    report::{Counts, Outcome, Progress, Runner},
    text::{Figures, number},
};

pub(super) static KNOWN: Known = Known {
    runner: Runner("rspec"),
    recognises: |command| program(command, "rspec"),
    options: Options {
        idle: "-v --init",
        pick_tests: "-e --example -E --example-matches -t --tag --only-failures -n --next-failure",
        pick_files: "-P --pattern --exclude-pattern",
        bail: "--fail-fast",
        valued: "-e --example -E --example-matches -t --tag -P --pattern --exclude-pattern -f -o -r -I -O",
        plain: "--color --backtrace --force-color --tty --warnings",
        clusters: true,
        // `spec/cart_spec.rb:4` or `spec/cart_spec.rb[1:2]`
        is_test_name: |operand| operand.contains(':'),
        ..Options::NONE
    },
    listener: listener::<Rspec>,
    prepare: |preparing, call| {
        if call.is_some() || preparing.has_file(&[".rspec", "Gemfile", "Rakefile", "Makefile"]) {
            let path = preparing.file("examples.rb", include_str!("examples.rb"));
            preparing.add_to_variable(
                "SPEC_OPTS",
                &format!("--require '{}'", path.replace('\'', "'\\''")),
            );
            preparing.read_reports(preparing.temporary("rspec-*.xml"));
        }
    },
    again: |call, tests| {
        let is_example = |test: &&str| !test.ends_with(".rb") && !test.contains(" #");
        (tests.iter().all(is_example) && !call.has("-e --example"))
            .then(|| call.followed_by(tests.iter().flat_map(|test| ["-e", test])))
    },
    test_files: "*_spec.rb",
    settings: ".rspec .rspec-local spec_helper.rb rails_helper.rb",
    usual: |project| project.has_named("*_spec.rb").then(|| project.bundled("rspec")),
    ..Known::NOTHING
};

#[derive(Default)]
struct Rspec {
    /// How the examples ended that are now being listed.
    listing: Option<Outcome>,
    has_finished: bool,
}

impl Listener for Rspec {
    fn read(&mut self, line: &str, ledger: &mut Ledger) {
        if line == "Failures:" {
            self.listing = Some(Outcome::Failed);
        } else if line.starts_with("Pending: (") {
            self.listing = Some(Outcome::Skipped);
        } else if line.starts_with("Finished in ") {
            (self.listing, self.has_finished) = (None, true);
        } else if line == "rspec was ended by exit" {
            let run = ledger.run();
            (run.is_certain, run.report.progress) = (true, Progress::BrokenOff);
        } else if line.starts_with("Run options: include ") && !line.contains("focus") {
            ledger.run().report.filtered = true;
        } else if let Some(file) = line.strip_prefix("An error occurred while loading ") {
            self.listing = Some(Outcome::Failed);
            let file = file.trim_end_matches(" - Did you mean?");
            ledger.run().not_loaded(file.trim_start_matches("./").trim_end_matches('.'));
        } else if let Some(figures) = summary(line) {
            let outside = figures.sum(&[
                "error occurred outside of examples",
                "errors occurred outside of examples",
            ]);
            let (total, failed) =
                (figures.sum(&["example", "examples"]), figures.sum(&["failure", "failures"]));
            let counts = Counts::of_total(total, failed, figures.sum(&["pending"]));
            // parallel_tests adds up its processes' summaries in one more, with no time before it.
            if std::mem::take(&mut self.has_finished) || ledger.last().is_none() {
                let run = ledger.sum_up(Counts { failed: failed + outside, ..counts });
                if outside > 0 {
                    run.left_tests_unrun();
                }
            }
        } else if let Some((_place, name)) =
            line.strip_prefix("rspec ").and_then(|it| it.split_once(" # "))
        {
            ledger.last().into_iter().for_each(|run| run.note(name, Outcome::Failed));
        } else if let Some(outcome) = self.listing {
            let entry = line.strip_prefix("  ").and_then(|it| it.split_once(") "));
            match entry.filter(|(count, _)| number(count).is_some()) {
                Some((_, name)) => ledger.run().add(name.trim_end_matches(" FIXED"), outcome),
                None if line.trim_start().starts_with("# ") => ledger.run().end_quote(),
                None => ledger.run().quote(line),
            }
        }
    }
}

/// `3 examples, 1 failure, 1 pending`
fn summary(line: &str) -> Option<Figures<'_>> {
    let figures =
        Figures::before_labels(line.split(',')).filter(|it| it.has(&["example", "examples"]))?;
    figures.has(&["failure", "failures"]).then_some(figures)
}
