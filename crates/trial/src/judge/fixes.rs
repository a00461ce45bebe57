//! `fixes`: the tests that must pass afterwards, as they were written at the base.

use std::collections::BTreeSet;

use receipt_base::escape;
use receipt_record::{Finding, TestOutcome};
use receipt_runners::is_named;

use super::{Case, Evidence, capped, shown};
use crate::results::Results;

/// How many near names are offered for one that no test has, and how alike they must be.
const MOST_NEAR: usize = 3;
const LEAST_LIKENESS: f64 = 0.6;

pub(crate) struct Fixes<'a> {
    given: &'a [String],
    /// Those that no check has run so far.
    unseen: Vec<&'a String>,
    /// The tests that the checks did run.
    seen: BTreeSet<String>,
}

impl<'a> Fixes<'a> {
    pub fn new(given: &'a [String]) -> Self {
        Self { given, unseen: given.iter().collect(), seen: BTreeSet::new() }
    }

    pub fn judge(&mut self, case: &Case, evidence: &Evidence, findings: &mut Vec<Finding>) {
        let (a, b) = (&evidence.a, evidence.b());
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
        if !self.unseen.is_empty() {
            self.seen.extend(b.tests.keys().map(|name| b.given(name).to_owned()));
        }
        findings.retain(|it| {
            it.code != "already-failing" || !unfixed.iter().any(|unfixed| unfixed.test == it.test)
        });
        findings.splice(..0, capped(unfixed));
    }

    /// The fault may be the dispatcher's, so it rejects no work.
    pub fn never_seen(&self) -> impl Iterator<Item = Finding> {
        self.unseen.iter().map(|given| {
            let advice = match escape::list(self.near(given).map(shown)) {
                near if near.is_empty() => "Check its spelling".into(),
                near => format!("The nearest: {near}"),
            };
            let message = format!(
                "{} was to be fixed, and no check ran an old test of that name. {advice}",
                shown(given)
            );
            Finding {
                test: Some((*given).clone()),
                ..Finding::unchecked("not-fixed", None, message)
            }
        })
    }

    fn near(&self, given: &str) -> impl Iterator<Item = &str> {
        // A name may be given without its file, class or module.
        let likeness = |name: &str| {
            let starts = name.match_indices([':', '.', '/', ' ']).map(|(at, _)| at + 1);
            let tails = [0].into_iter().chain(starts).map(|at| &name[at..]);
            tails.map(|tail| strsim::normalized_damerau_levenshtein(given, tail)).fold(0., f64::max)
        };
        let mut near: Vec<_> = self.seen.iter().map(|name| (likeness(name), &**name)).collect();
        near.retain(|(likeness, _)| *likeness >= LEAST_LIKENESS);
        near.sort_by(|a, b| b.0.total_cmp(&a.0));
        near.into_iter().take(MOST_NEAR).map(|(_, name)| name)
    }
}

fn matching<'r>(run: &'r Results, given: &'r str) -> impl Iterator<Item = &'r str> {
    run.tests
        .keys()
        .map(String::as_str)
        .filter(move |name| is_named(given, name) || is_named(given, run.given(name)))
}
