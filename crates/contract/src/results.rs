//! A check's run, held to the check's own bounds, and as evidence for what a reply says.

use receipt_base::escape;
use receipt_claims::Outcome;
use receipt_record::{Bound, Check, CheckKind, Finding, Metrics, Reading, Tests};
use receipt_runners as runners;
use receipt_trial::Ran;
use receipt_verify::work::{Checked, TestResults};

pub fn checked(check: &Check, ran: &Ran) -> Checked {
    let kind = |kind| match kind {
        CheckKind::Tests => receipt_claims::Check::Tests,
        CheckKind::Lint => receipt_claims::Check::Lint,
        CheckKind::Types => receipt_claims::Check::Types,
        CheckKind::Build => receipt_claims::Check::Build,
    };
    let outcome = |outcome| match outcome {
        runners::Outcome::Passed => Outcome::Passed,
        runners::Outcome::Failed => Outcome::Failed,
        runners::Outcome::Skipped => Outcome::Skipped,
    };
    let names = ran.report.tests.iter().map(|(name, test)| (name.clone(), outcome(test.outcome)));
    let tests = ran.report.counts.map(|counts| TestResults {
        passed: counts.passed,
        failed: counts.failed,
        skipped: counts.skipped,
        subset: ran.tests.as_ref().is_some_and(|tests| tests.unfinished || tests.subset.is_some()),
        names: names.collect(),
    });
    let passed = ran.metrics.get("passed") == Some(1);
    let (problems, faulted) = (Checked::problems_in(&ran.tail), Checked::faulted_in(&ran.tail));
    Checked {
        check: check.kind.map(kind),
        argv: check.argv.clone(),
        passed,
        tests,
        problems,
        faulted,
    }
}

/// A program that takes a glob for a file's name prints it back in its complaint.
pub fn unexpanded<'a>(check: &'a Check, output: &str) -> Option<&'a String> {
    let is_glob = |word: &&String| word.contains(['*', '?']) && !word.contains(' ');
    check.argv.iter().filter(is_glob).find(|word| output.contains(word.as_str()))
}

pub fn expected(check: &Check) -> String {
    format!("expected `{}` to pass", escape::line(&escape::command(&check.argv)))
}

/// For a run that has had no trial.
pub fn unmet(check: &Check, run: &Reading) -> Option<Finding> {
    let (metrics, notes) = (&run.metrics, &run.notes);
    let message = format!("{}; it gave {}", expected(check), figures(metrics, notes));
    let failed = must_pass(check) && metrics.get("passed") != Some(1);
    failed
        .then(|| Finding::fail("check-failed", None, message))
        .or_else(|| out_of_bounds(check, metrics, run.tests.as_ref(), notes))
}

pub fn out_of_bounds(
    check: &Check,
    metrics: &Metrics,
    tests: Option<&Tests>,
    notes: &[String],
) -> Option<Finding> {
    let is_out = |(metric, bound): &(&String, &Bound)| {
        !metrics.get(metric).is_some_and(|value| bound.admits(value))
    };
    // A run that stops early has not shown all of its failures.
    let most = check.metrics.get("tests_failed").filter(|bound| bound.max.is_some());
    let most = most.filter(|_| tests.is_some_and(|tests| tests.unfinished));
    let wanted = match check.metrics.iter().find(is_out) {
        Some((metric, bound)) => format!("{metric} {bound}"),
        None if most.is_some() => "a run that finishes, for the bound on tests_failed,".into(),
        None if !must_pass(check) && metrics.get("exit_code").is_none() => "an exit code".into(),
        None => return None,
    };
    let command = escape::command(&check.argv);
    let message = format!(
        "expected {wanted} from `{}`; it gave {}",
        escape::line(&command),
        figures(metrics, notes)
    );
    Some(Finding::fail("check-failed", None, message))
}

/// A contract may ask for a failure, as for a test that shows a bug.
fn must_pass(check: &Check) -> bool {
    let allows_failure = |(metric, passing): (&str, u64)| {
        check.metrics.get(metric).is_some_and(|bound| {
            !bound.admits(passing) || metric != "passed" && bound.max > Some(0)
        })
    };
    ![("passed", 1), ("exit_code", 0), ("tests_failed", 0)].into_iter().any(allows_failure)
}

fn figures(metrics: &Metrics, notes: &[String]) -> String {
    format!("{metrics}{}", notes.iter().map(|note| format!(" ({note})")).collect::<String>())
}
