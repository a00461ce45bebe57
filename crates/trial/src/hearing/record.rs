//! What is signed of a trial beside its runs: what went back, and the tests whose outcome differs.

use std::collections::BTreeSet;

use receipt_base::escape;
use receipt_record::{CheckTrial, TestOutcome, TriedTest};

use crate::{edits::Edits, judge::Evidence, results::Results};

const MOST_PATHS: usize = 100;
const MOST_TESTS: usize = 200;
const LONGEST_NAME: usize = 300;

pub(super) fn note_put_back(record: &mut CheckTrial, edits: &Edits) {
    record.put_back = edits.0.keys().take(MOST_PATHS).cloned().collect();
}

pub(super) fn note_tests(record: &mut CheckTrial, evidence: &Evidence) {
    let runs = [Some(&evidence.a), evidence.b.as_ref(), evidence.c.as_ref(), evidence.d.as_ref()];
    let names: BTreeSet<&String> = runs.iter().flatten().flat_map(|run| run.tests.keys()).collect();
    let tried = |name: &String| {
        let outcome = |run: Option<&Results>| Some(run?.outcome(name));
        let [a, b, c, d] = runs.map(outcome);
        let c = c.filter(|_| {
            !evidence.c_is_narrowed || runs[2].is_some_and(|c| c.tests.contains_key(name))
        });
        let differs = [b, c, d].into_iter().flatten().any(|other| Some(other) != a);
        differs.then(|| TriedTest { name: escape::clip(name, LONGEST_NAME).into(), a, b, c, d })
    };
    let mut tests: Vec<TriedTest> = names.into_iter().filter_map(tried).collect();
    // Those that failed somewhere come first, so that the cap falls on tests that are only new.
    tests.sort_by_key(|test| ![test.a, test.b, test.c].contains(&Some(TestOutcome::Failed)));
    record.more_tests =
        tests.len().checked_sub(MOST_TESTS).filter(|more| *more > 0).map(|more| more as u64);
    tests.truncate(MOST_TESTS);
    record.tests = tests;
}
