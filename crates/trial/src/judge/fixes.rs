//! `fixes`: the tests that must pass afterwards, as they were written at the base.

use receipt_record::{Finding, TestOutcome};
use receipt_runners::is_named;

use super::{Case, Evidence, capped, shown};
use crate::results::Results;

pub(crate) struct Fixes<'a> {
    given: &'a [String],
    /// Those that no check has run so far.
    unseen: Vec<&'a String>,
    /// Some check could not say which tests it ran.
    is_unsure: bool,
}

impl<'a> Fixes<'a> {
    pub fn new(given: &'a [String]) -> Self {
        Self { given, unseen: given.iter().collect(), is_unsure: false }
    }

    pub fn give_up(&mut self) {
        self.is_unsure = true;
    }

    pub fn judge(&mut self, case: &Case, evidence: &Evidence, findings: &mut Vec<Finding>) {
        let (a, b) = (&evidence.a, evidence.b());
        self.is_unsure |= b.passed > 0 && !b.names_all;
        let mut unfixed = Vec::new();
        for given in self.given {
            let mut names: Vec<&str> = matching(b, given).collect();
            // A file that did not load at the base is mended if its tests run now.
            let is_test = |name: &&str| names.is_empty() || name.contains("::");
            let before: Vec<&str> =
                evidence.c.iter().flat_map(|c| matching(c, given)).filter(is_test).collect();
            names.extend(before.into_iter().filter(|name| !b.tests.contains_key(*name)));
            if !names.is_empty() {
                self.unseen.retain(|unseen| *unseen != given);
            }
            let any_passes = names.iter().any(|name| b.outcome(name) == TestOutcome::Passed);
            for name in names {
                let was_skipped =
                    evidence.c.as_ref().is_some_and(|c| c.outcome(name) == TestOutcome::Skipped);
                let (state, why) = match b.outcome(name) {
                    TestOutcome::Passed if a.outcome(name) == TestOutcome::Failed => {
                        ("fails", a.why(name))
                    }
                    TestOutcome::Passed => continue,
                    TestOutcome::Skipped if any_passes && was_skipped => continue,
                    TestOutcome::Skipped => ("is skipped", String::new()),
                    TestOutcome::Failed => ("fails", b.why(name)),
                    TestOutcome::Absent => ("does not run", b.tail.clone()),
                };
                let as_written = if evidence.b.is_some() {
                    format!(", as it was written at {},", case.base)
                } else {
                    String::new()
                };
                let message = format!(
                    "{} was to be fixed, and{as_written} it {state}. Make the code pass it",
                    shown(b.given(name))
                );
                unfixed.push(case.about(
                    b.given(name),
                    Finding::fail("not-fixed", None, message),
                    why,
                ));
            }
        }
        findings.retain(|it| {
            it.code != "already-failing" || !unfixed.iter().any(|unfixed| unfixed.test == it.test)
        });
        findings.splice(..0, capped(unfixed));
    }

    pub fn never_seen(&self) -> impl Iterator<Item = Finding> {
        self.unseen.iter().map(|given| {
            let message = format!(
                "{} was to be fixed, and no check ran an old test of that name",
                shown(given)
            );
            let finding = if self.is_unsure { Finding::unchecked } else { Finding::fail };
            Finding {
                test: Some((*given).clone()),
                ..finding("not-fixed", None, message + ". Check its spelling")
            }
        })
    }
}

fn matching<'r>(run: &'r Results, given: &'r str) -> impl Iterator<Item = &'r str> {
    run.tests
        .keys()
        .map(String::as_str)
        .filter(move |name| is_named(given, name) || is_named(given, run.given(name)))
}
