//! The runs that come before an accusation: is the failure chance, a rename's doing, or the copy's?

use receipt_base::escape;
use receipt_record::{Finding, Run, TestOutcome};

use super::Hearing;
use crate::{
    edits::Edits,
    judge::Evidence,
    put_back::Parts,
    results::Results,
    runs::{Stage, Stop},
};

impl Hearing<'_> {
    pub(super) fn confirm(
        &mut self,
        parts: Parts,
        evidence: &mut Evidence,
        handed_in: &Stage,
        old_tests: Option<&Stage>,
    ) -> Result<(), Stop> {
        let Evidence { a, b, c: Some(c), flaky, .. } = evidence else { return Ok(()) };
        if parts.tests {
            let is_new = |name: &str| c.outcome(name) != TestOutcome::Failed;
            flaky.extend(self.once_more(
                (handed_in, &Edits::default()),
                a,
                &is_new,
                c.is_green(),
            )?);
        }
        let (Some(b), Some(stage)) = (b, old_tests) else { return Ok(()) };
        if parts.tests {
            let is_own =
                |name: &str| ![&*a, &*c].iter().any(|run| run.outcome(name) == TestOutcome::Failed);
            flaky.extend(self.once_more((stage, &self.sorted.old(parts)), b, &is_own, false)?);
            b.follow_moves(a);
        }

        // No old test failed, so it may be a step such as coverage, which the old tests cannot meet.
        let has_other_failure = !b.exit_zero && b.failed == 0 && (b.finished || !b.has_runner);
        if a.exit_zero && a.has_runner && has_other_failure {
            let edits = self.sorted.old(Parts { tests: false, settings: true });
            evidence.old_settings = match edits {
                edits if edits.is_empty() => Some(a.clone()),
                edits if edits == self.sorted.old(parts) => Some(b.clone()),
                edits => {
                    Some(self.run(&self.runs.stage(Run::B, &edits)?, &self.check.argv, true)?)
                }
            };
        }
        // What fails in both copies and passes in the root may fail in any copy.
        let fails_only_in_copies = |name: &str| {
            c.outcome(name) == TestOutcome::Failed && a.outcome(name) != TestOutcome::Failed
        };
        let is_suspect = b.named(TestOutcome::Failed).any(fails_only_in_copies)
            || a.is_green() && !b.is_green() && !c.is_green() && b.failed == 0;
        if is_suspect && !handed_in.is_copy() {
            let stage = self.runs.stage(Run::A, &Edits::default())?;
            evidence.a_in_copy = Some(self.run(&stage, &self.check.argv, true)?);
        }
        Ok(())
    }

    /// Run D, if an old failure passes only as it was rewritten: was it bent to the old code's answer?
    pub(super) fn on_the_old_code(&mut self, evidence: &mut Evidence) -> Result<(), Stop> {
        let Evidence { a, b: Some(b), c: Some(c), d, .. } = evidence else { return Ok(()) };
        let is_rewritten = |name: &str| {
            c.outcome(name) == TestOutcome::Failed && a.outcome(name) == TestOutcome::Passed
        };
        if self.sorted.old_code().is_empty() || !b.named(TestOutcome::Failed).any(is_rewritten) {
            return Ok(());
        }
        match self.runs.stage(Run::D, self.sorted.old_code()) {
            Err(Stop::NoCopy(_)) => {}
            stage => *d = Some(self.run(&stage?, &self.check.argv, false)?),
        }
        Ok(())
    }

    /// Run B once more, if the old tests fall short and use names that the change has renamed.
    pub(super) fn with_new_names(
        &mut self,
        parts: Parts,
        b: &Results,
        a: &Results,
    ) -> Result<Option<(Stage, Results)>, Stop> {
        let falls_short = !b.is_green() && !b.timed_out && (a.is_green() || b.passed < a.passed);
        let renamed = falls_short.then(|| self.sorted.renamed(self.change)).flatten();
        let Some((sorted, renames)) = renamed else { return Ok(None) };
        let stage = self.runs.stage(Run::B, &sorted.old(parts))?;
        let second = self.run(&stage, &self.check.argv, true)?;
        if second.passed <= b.passed && !second.is_green() {
            return Ok(None);
        }
        self.sorted = sorted;
        let message =
            format!("the old tests were run with the change's renames: {}", escape::list(renames));
        self.heard.findings.push(Finding::note("tests-changed", None, message));
        Ok(Some((stage, second)))
    }

    /// Runs a check again if it has `suspect` failures, and gives those that then pass, each with why it
    /// had failed. Only a whole run in a fresh copy clears a test: one that another test breaks passes
    /// alone, and one that fails in every clean checkout may pass on what the first run left.
    fn once_more(
        &mut self,
        (stage, edits): (&Stage, &Edits),
        first: &mut Results,
        suspect: &dyn Fn(&str) -> bool,
        may_be_unnamed: bool,
    ) -> Result<Vec<(String, String)>, Stop> {
        let failed: Vec<&str> =
            first.named(TestOutcome::Failed).filter(|name| suspect(name)).collect();
        let is_unnamed =
            may_be_unnamed && !first.is_green() && !first.exit_zero && failed.is_empty();
        if first.timed_out
            || failed.is_empty() && !is_unnamed
            || first.passed == 0 && !first.finished
        {
            return Ok(Vec::new());
        }
        if let Some(argv) = self.narrowed(first, &failed) {
            let mut alone = self.run(stage, &argv, true)?;
            alone.follow_moves(first);
            if failed.iter().all(|name| alone.outcome(name) == TestOutcome::Failed) {
                return Ok(Vec::new());
            }
        }
        let fresh = match self.runs.stage(stage.run, edits) {
            Err(Stop::NoCopy(_)) => return Ok(Vec::new()),
            fresh => fresh?,
        };
        let made = self.runs.run(&fresh, self.check, &self.check.argv, true)?;
        let (mut second, is_a) = (made.results, made.signed.run == Run::A);
        self.heard.record.runs.push(made.signed);
        second.follow_moves(first);
        let passes = |name: &&str| second.outcome(name) == TestOutcome::Passed;
        let mut flaky: Vec<_> = failed
            .into_iter()
            .filter(passes)
            .map(|name| (name.to_owned(), first.why(name)))
            .collect();
        if is_unnamed && second.is_green() {
            flaky.push((self.case.command(), first.tail.clone()));
        }
        if flaky.is_empty() {
            return Ok(flaky);
        }
        // The second run counts, except that a test which passed in the first has passed.
        for (name, seen) in &mut second.tests {
            if seen.outcome == TestOutcome::Failed && first.outcome(name) == TestOutcome::Passed {
                flaky.push((name.clone(), std::mem::take(&mut seen.excerpt)));
                seen.outcome = TestOutcome::Passed;
                (second.passed, second.failed) =
                    (second.passed + 1, second.failed.saturating_sub(1));
                second.exit_zero |= second.failed == 0;
            }
        }
        // A test that is gone from it has not passed.
        for (name, seen) in
            first.tests.iter().filter(|(_, seen)| seen.outcome == TestOutcome::Failed)
        {
            if second.outcome(name) != TestOutcome::Passed {
                second.failed += u64::from(second.outcome(name) != TestOutcome::Failed);
                second.tests.insert(name.clone(), seen.clone());
            }
        }
        if is_a {
            self.heard.handed_in = Some(made.ran);
        }
        *first = second;
        Ok(flaky)
    }
}
