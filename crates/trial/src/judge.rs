//! Says what the runs of one check show. It runs nothing and reads no file.

mod fixes;
mod old_tests;
mod proof;
mod whole;
mod wording;

use receipt_access::Manifest;
use receipt_base::{RootPath, escape};
use receipt_record::{Finding, Level, TestOutcome};

pub(crate) use fixes::Fixes;
pub(crate) use proof::Unseen;

use crate::results::Results;
use wording::{capped, shown};

/// What a program says when strict confinement stands in its way.
const REFUSALS: [&str; 9] = [
    "Read-only file system",
    "read-only file system",
    "Network is unreachable",
    "network is unreachable",
    "ENETUNREACH",
    "EAI_AGAIN",
    "in name resolution",
    "Permission denied",
    "Operation not permitted",
];

/// What is known of a check before it runs.
pub(crate) struct Case<'a> {
    pub argv: &'a [String],
    pub base: &'a str,
    pub reply: Option<&'a str>,
    pub now: &'a Manifest,
    pub old_failures_are_notes: bool,
    /// The changed code could keep tests from being found.
    pub may_drop_tests: bool,
    /// The changed tests that are the worker's to change.
    pub workers_tests: Vec<&'a RootPath>,
    pub is_strict: bool,
}

#[derive(Default)]
pub(crate) struct Evidence {
    /// The check is declared, named or seen to run tests.
    pub is_for_tests: bool,
    /// A pass that shows no test is empty.
    pub must_show_tests: bool,
    /// After a failure, its tests go unrun.
    pub stops_early: bool,
    pub a: Results,
    /// `None` where it would be A.
    pub b: Option<Results>,
    pub c: Option<Results>,
    /// C ran only the tests that B skipped.
    pub c_is_narrowed: bool,
    pub d: Option<Results>,
    /// The new tests under the old settings.
    pub old_settings: Option<Results>,
    pub a_in_copy: Option<Results>,
    /// What B had as it was at the base.
    pub put_back: Vec<RootPath>,
    /// B had something of the base back, and did not only lack new files.
    pub restores: bool,
    /// The base had a file of tests, or B had inline tests back.
    pub had_tests: bool,
    /// Tests that fail in A, and that a change to tests alone has edited.
    pub edited_in_vain: Vec<String>,
    /// Some file did not load in B, and the tests that are left differ only in what they import.
    pub only_imports_differ: bool,
    /// Tests that failed and then passed, each with why it had failed.
    pub flaky: Vec<(String, String)>,
}

impl Evidence {
    fn b(&self) -> &Results {
        self.b.as_ref().unwrap_or(&self.a)
    }
}

impl Case<'_> {
    pub fn judge(&self, evidence: &Evidence) -> Vec<Finding> {
        let mut findings = self.failures(evidence);
        let is_broken = findings.iter().any(|finding| finding.code == "broken");
        findings.extend(self.old_tests(evidence, is_broken));
        let is_explained =
            findings.iter().any(|it| it.level == Level::Fail && it.code != "already-failing");
        if !is_explained && !is_broken {
            let is_rejected = findings.iter().any(|finding| finding.level == Level::Fail);
            let whole = self.whole(evidence).filter(|it| !is_rejected || it.code == "broken");
            findings.extend(whole);
        }
        findings.extend(capped(evidence.flaky.iter().map(|(name, why)| {
            let message = format!("{} failed, and passed when it was run again", shown(name));
            self.about(name, Finding::note("flaky", None, message), why.clone())
        })));
        findings.extend(self.counted(&evidence.a));
        findings.into_iter().map(|finding| self.unless_confined(finding)).collect()
    }

    /// The tests that fail as the work was handed in.
    fn failures(&self, evidence: &Evidence) -> Vec<Finding> {
        let (a, base) = (&evidence.a, self.base);
        let passes_as_written =
            |name: &str| evidence.b.as_ref().is_some_and(|b| b.shows_passing(name));
        let finding = |name: &str| {
            let test = shown(name);
            let before = match evidence.c.as_ref().map(|c| (c.outcome(name), c)) {
                Some((TestOutcome::Failed, _)) if passes_as_written(name) => {
                    format!("passes on the new code as it was written at {base}")
                }
                Some((TestOutcome::Failed, _))
                    if self.old_failures_are_notes
                        && evidence.edited_in_vain.iter().any(|it| it == name) =>
                {
                    format!("is not the test that failed at {base}: it was rewritten")
                }
                Some((TestOutcome::Failed, _)) if self.old_failures_are_notes => {
                    let message = format!("{test} fails, as it did at {base}");
                    return self.about(
                        name,
                        Finding::note("already-failing", None, message),
                        String::new(),
                    );
                }
                Some((TestOutcome::Failed, _)) => {
                    let message = format!(
                        "{test} fails, as it did at {base}, and `{}` must pass",
                        self.command()
                    );
                    return self.about(
                        name,
                        Finding::fail("already-failing", None, message),
                        a.why(name),
                    );
                }
                Some((TestOutcome::Passed, c)) if c.tests.contains_key(name) => {
                    format!("passed at {base}")
                }
                Some((TestOutcome::Skipped, _)) => format!("was skipped at {base}"),
                Some((TestOutcome::Absent, c)) if !c.finished => format!("did not run at {base}"),
                Some(_) => format!("did not fail at {base}"),
                None if self.old_failures_are_notes => {
                    let message =
                        format!("{test} fails, and it is not known whether it did at {base}");
                    return self.about(
                        name,
                        Finding::unchecked("broken", None, message),
                        a.why(name),
                    );
                }
                None => "must pass".into(),
            };
            let message = format!("{test} {before}, and fails now. Make it pass");
            self.about(name, Finding::fail("broken", None, message), a.why(name))
        };
        let (old, new): (Vec<_>, Vec<_>) =
            a.named(TestOutcome::Failed).map(finding).partition(|it| it.code == "already-failing");
        [capped(new), capped(old)].concat()
    }

    /// What a check that was met shows of its tests, to stand beside whatever the reply says of them.
    fn counted(&self, a: &Results) -> Option<Finding> {
        let message = format!("`{}` gave {}", self.command(), a.metrics);
        (a.has_runner && a.is_green()).then(|| Finding::note("tests-counted", None, message))
    }

    /// A test that needs the network or the user's files fails under strict confinement, whatever the code.
    fn unless_confined(&self, finding: Finding) -> Finding {
        let was_refused =
            finding.output.as_ref().is_some_and(|said| REFUSALS.iter().any(|it| said.contains(it)));
        if !(self.is_strict && was_refused && finding.level == Level::Fail) {
            return finding;
        }
        let message = format!(
            "{}. It may only lack the network or a folder that a confined check cannot write: run `receipt review` to tell",
            finding.message
        );
        Finding { level: Level::Unchecked, code: "confined".into(), message, ..finding }
    }

    pub fn command(&self) -> String {
        escape::line(&escape::command(self.argv)).into()
    }
}
