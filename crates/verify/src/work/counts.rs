//! Counts of tests, against the checks that were run.

use receipt_base::escape;
use receipt_claims::{Bound, Outcome, Run};

use super::{
    Found, TestResults, backed,
    checks::{Bearing, Judge, is_within_any_suite, of_part, tally},
    refuted, texts, unchecked,
};

impl Judge<'_> {
    pub(super) fn count(
        &mut self,
        run: &Run,
        bearing: &Bearing,
        outcome: Outcome,
        count: Bound,
    ) -> Found {
        let counted: Vec<_> =
            bearing.checks.iter().filter_map(|it| Some((*it, it.tests.as_ref()?))).collect();
        let Some(&(first, whole)) = counted.first() else {
            return unchecked("no tests were counted");
        };
        let part = bearing
            .part
            .as_ref()
            .and_then(|part| of_part(whole, part).or_else(|| called(whole, part, outcome, count)))
            .filter(|_| names_all(whole));
        let mut sum = TestResults::default();
        for (_, tests) in &counted {
            (sum.passed, sum.failed, sum.skipped) =
                (sum.passed + tests.passed, sum.failed + tests.failed, sum.skipped + tests.skipped);
        }
        let figures = |tests: &TestResults| match outcome {
            Outcome::Passed => [tests.passed; 2],
            Outcome::Failed => [tests.failed; 2],
            Outcome::Skipped => [tests.skipped; 2],
            Outcome::Ran => {
                [tests.passed + tests.failed, tests.passed + tests.failed + tests.skipped]
            }
        };
        let wholes = counted.iter().copied().chain([(first, &sum)]);
        let wholes = wholes.filter(|_| !run.is_firm || part.is_none());
        let mut readings = part.iter().map(|part| (first, part)).chain(wholes);
        if let Some((checked, tests)) =
            readings.find(|(_, tests)| figures(tests).into_iter().any(|it| count.holds(it)))
        {
            self.counted_later.extend(bearing.part.is_none().then_some(outcome));
            return backed(tally(tests, checked));
        }
        let fact = match &part {
            Some(part) => tally(part, first),
            None => escape::list(counted.iter().map(|(checked, tests)| tally(tests, checked))),
        };
        let is_too_many = count.least > figures(&sum)[1];
        let doubt = match &bearing.part {
            _ if counted.len() < bearing.checks.len()
                || counted.iter().any(|(_, tests)| tests.subset) =>
            {
                "not all of the tests were counted"
            }
            // Where as many passed, it is of this run.
            _ if outcome == Outcome::Failed
                && is_too_many
                && (self.is_in_doubt(run) || !self.passing.contains(&sum.passed)) =>
            {
                "they may have failed where the reply was written"
            }
            _ if outcome == Outcome::Ran && !run.all => "it may count only some of the tests",
            Some(words) if part.is_none() && !(is_too_many && is_within_any_suite(words)) => {
                "it counts only some of the tests"
            }
            None if run.command.is_none()
                && !run.is_firm
                && is_one_files(whole, outcome, count) =>
            {
                "it may count the tests of one file"
            }
            None if self.counted_later.contains(&outcome) => {
                "the reply goes on to give the right count"
            }
            _ => return refuted(fact),
        };
        unchecked(format!("{doubt}: {fact}"))
    }
}

fn names_all(tests: &TestResults) -> bool {
    tests.names.len() as u64 == tests.passed + tests.failed + tests.skipped
}

fn file_of(test: &str) -> &str {
    test.split("::").next().unwrap_or(test)
}

/// "The tax tests" are those of `test_tax.py`, or some of them. So they are taken for the part only
/// where the count is that of the file, or more than all the tests that have the word.
fn called(all: &TestResults, word: &str, outcome: Outcome, count: Bound) -> Option<TestResults> {
    let with_it: Vec<_> =
        all.names.iter().filter(|(name, _)| texts::is_called(name, word)).collect();
    let file = file_of(&with_it.first()?.0);
    let tests =
        of_part(all, file).filter(|it| it.names.len() == with_it.len() && it.names.len() > 1)?;
    (outcome == Outcome::Passed && count.least >= tests.passed).then_some(tests)
}

/// Whether so many passed in one file, of which the words before the count may speak.
fn is_one_files(all: &TestResults, outcome: Outcome, count: Bound) -> bool {
    let passed =
        |file: &[(String, Outcome)]| file.iter().filter(|(_, it)| *it == Outcome::Passed).count();
    let mut files = all.names.chunk_by(|a, b| file_of(&a.0) == file_of(&b.0));
    outcome == Outcome::Passed
        && files.any(|file| file.len() > 1 && count.exact() == Some(passed(file) as u64))
}
