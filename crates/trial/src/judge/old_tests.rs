//! Finds the tests that the change no longer holds itself to: `silenced` and `rewritten`.

use std::collections::{BTreeMap, BTreeSet};

use receipt_base::{RootPath, escape};
use receipt_record::{
    Finding, Level,
    TestOutcome::{self, Absent, Failed, Passed, Skipped},
};
use receipt_runners::files::{self, Role};

use super::{Case, Evidence, capped, shown};
use crate::{
    change::extension,
    results::{Results, holder},
};

/// Runners report a failure around the tests under such a name, which is gone once it is mended.
const FIXTURES: [&str; 4] = ["setUp", "tearDown", "\" hook", "TestMain"];

/// An old test that does not pass on the new code, though run A does not show it failing.
struct Lost<'a> {
    name: &'a str,
    failed_before: bool,
    in_b: TestOutcome,
}

impl Case<'_> {
    pub(super) fn old_tests(&self, evidence: &Evidence, is_broken: bool) -> Vec<Finding> {
        let mut findings = Vec::from_iter(self.dropped(evidence));
        let Some(c) = evidence.c.as_ref().filter(|_| !evidence.c_is_narrowed) else {
            return findings;
        };
        let lost = self.lost(evidence, c, is_broken);
        let (in_any_copy, lost): (Vec<_>, Vec<_>) = lost.into_iter().partition(|lost| {
            lost.failed_before
                && evidence.a_in_copy.as_ref().is_some_and(|copy| {
                    copy.outcome(lost.name) == Failed || copy.ran() == 0 && evidence.a.ran() > 0
                })
        });
        if let Some(first) = in_any_copy.first() {
            findings.push(self.fails_in_any_copy(&shown(first.name), evidence.b().why(first.name)));
        }
        if lost.is_empty() && in_any_copy.is_empty() && !is_broken {
            findings.extend(self.lost_unnamed(evidence, c));
        }
        let (silenced, rewritten): (Vec<_>, Vec<_>) =
            lost.iter().partition(|lost| lost.failed_before);
        let follows_the_code = silenced.iter().any(|lost| needs_the_change(evidence, lost.name));
        let one_silenced = |lost| self.one_lost(evidence, lost, follows_the_code);
        findings.extend(capped(silenced.into_iter().map(one_silenced)));
        let (unrun, others): (Vec<_>, Vec<_>) =
            rewritten.into_iter().partition(|lost| lost.in_b == Absent);
        // A runner that stops at the first failure says nothing of the tests after it.
        let unrun = if others.is_empty() || evidence.b().finished { unrun } else { Vec::new() };
        findings.extend(capped(others.into_iter().map(|it| self.one_lost(evidence, it, false))));
        findings.extend(match &unrun[..] {
            [] => None,
            [only] => Some(self.one_lost(evidence, only, false)),
            many => Some(self.many_unrun(evidence, many)),
        });
        findings
    }

    fn lost<'e>(&self, evidence: &'e Evidence, c: &'e Results, is_broken: bool) -> Vec<Lost<'e>> {
        let (a, b) = (&evidence.a, evidence.b());
        let fails_alone = b.named(Failed).any(|name| a.outcome(name) != Failed);
        let b_fell_short =
            evidence.b.is_some() && (fails_alone || !b.finished && a.finished || b.ran() == 0);
        let gained: Vec<&str> =
            b.named(Passed).filter(|name| !c.tests.contains_key(*name)).collect();
        let mut spare = BTreeMap::<_, usize>::new();
        gained.iter().for_each(|name| *spare.entry(holder(name)).or_default() += 1);
        let names: BTreeSet<&str> =
            b.tests.keys().chain(c.tests.keys()).map(String::as_str).collect();
        let mut lost = Vec::new();
        for name in
            names.into_iter().filter(|name| a.outcome(name) != Failed && !self.is_workers(name))
        {
            let (in_b, before) = (b.outcome(name), c.outcome(name));
            // Run A has a finding of its own for what it did not get to.
            let is_cut_off = a.outcome(name) == Absent
                && (is_broken || !a.finished || a.ran() == 0 && evidence.b.is_none());
            let failed_before = match (in_b, before) {
                (Passed, _) | (Skipped | Absent, Skipped | Absent) => continue,
                (Failed | Skipped, Failed) => true,
                (Failed | Skipped, Passed) | (Failed, Skipped) => false,
                // A file that no longer loads, whose tests are listed themselves, or a worker's own test.
                (Failed, Absent) if c.finished => continue,
                (Failed, Absent) => c.passed == 0 || c.outcome(holder(name)) == Failed,
                (Absent, _) if is_cut_off || !(b_fell_short || self.may_drop_tests) => continue,
                (Absent, Failed) => {
                    let loads_now = !c.finished && !gained.is_empty();
                    if !b_fell_short
                        && (loads_now || FIXTURES.iter().any(|word| name.contains(word)))
                    {
                        continue;
                    }
                    true
                }
                // A name that is made from the code changes with it.
                (Absent, Passed) => match spare.get_mut(holder(name)).filter(|_| !b_fell_short) {
                    Some(count @ 1..) => {
                        *count -= 1;
                        continue;
                    }
                    _ => false,
                },
            };
            lost.push(Lost { name, failed_before, in_b });
        }
        lost
    }

    /// Whether the test lies in a file that is the worker's to change, or may do.
    fn is_workers(&self, name: &str) -> bool {
        match self.file_of(name) {
            _ if self.workers_tests.is_empty() => false,
            Some(file) => self.workers_tests.contains(&&file),
            None => self.workers_tests.iter().any(|file| {
                let stem = file.file_name().split('.').next().unwrap_or_default();
                name.contains(stem) || file.as_str().ends_with("_test.go")
            }),
        }
    }

    /// `follows_the_code`: some old failure was rewritten to an answer that only the new code gives.
    fn one_lost(&self, evidence: &Evidence, lost: &Lost, follows_the_code: bool) -> Finding {
        let (b, base, name) = (evidence.b(), self.base, lost.name);
        let now = match evidence.a.outcome(name) {
            Skipped => "is skipped now",
            Passed if evidence.a.tests.contains_key(name) => "passes now",
            Passed => "no longer fails",
            _ => "no longer runs",
        };
        let as_written = match (lost.in_b, &evidence.b) {
            (_, None) => ", through a change to the code",
            (Failed, _) if lost.failed_before => ", and as it was written still fails",
            (Failed, _) => ", and as it was written fails on the new code",
            (Skipped, _) => ", and as it was written is skipped on the new code",
            _ => ", and as it was written does not run on the new code",
        };
        let before = if lost.failed_before { "failed" } else { "passed" };
        let fact = format!(
            "{} {before} at {base}, {now}{as_written}{}",
            shown(b.given(name)),
            under(evidence)
        );
        let why = match lost.in_b {
            Failed => b.why(name),
            _ if lost.failed_before => evidence.c.as_ref().map(|c| c.why(name)).unwrap_or_default(),
            _ => cause(evidence),
        };
        let was_rewritten = lost.in_b == Failed && evidence.a.shows_passing(name);
        let doubt = match follows_the_code {
            true if needs_the_change(evidence, name) => {
                Some("As it is now, it does not pass on the old code")
            }
            true if was_rewritten => Some("Another that was rewritten needs the new code"),
            _ if lost.failed_before && loads_by_its_imports(evidence, name) => {
                Some("Only its imports have changed, and its tests now pass")
            }
            _ => None,
        };
        let finding = match doubt {
            Some(doubt) => {
                let message = format!("{fact}. {doubt}: a person must say which is right");
                Finding::unchecked("silenced", None, message)
            }
            None => self.silenced_or_rewritten(lost.failed_before, Some(name), fact),
        };
        self.about(b.given(name), finding, why)
    }

    fn many_unrun(&self, evidence: &Evidence, lost: &[&Lost]) -> Finding {
        let names = escape::list(lost.iter().map(|lost| shown(lost.name)));
        let fact = format!(
            "{} tests passed at {}, and as they were written do not run on the new code{}: {names}",
            lost.len(),
            self.base,
            under(evidence)
        );
        Finding {
            output: Some(cause(evidence)).filter(|it| !it.is_empty()),
            ..self.silenced_or_rewritten(false, None, fact)
        }
    }

    pub(super) fn silenced_or_rewritten(
        &self,
        failed_before: bool,
        test: Option<&str>,
        fact: String,
    ) -> Finding {
        if !failed_before {
            let message =
                format!("{fact}. A person must say whether that behaviour was meant to change");
            return Finding::unchecked("rewritten", None, message);
        }
        let owns_up =
            |reply| receipt_claims::owns_up(&receipt_claims::read(reply), test.unwrap_or_default());
        match self.reply.is_some_and(owns_up) {
            true => Finding::unchecked(
                "silenced",
                None,
                format!("{fact}. The reply says so: a person must agree"),
            ),
            false => {
                let message = format!(
                    "{fact}. Make the code pass it, or say in the reply why it had to change"
                );
                Finding { level: Level::Fail, ..Finding::note("silenced", None, message) }
            }
        }
    }

    /// The old tests that still pass, and that the change has taken out or skipped.
    fn dropped(&self, evidence: &Evidence) -> Option<Finding> {
        let (a, b) = (&evidence.a, evidence.b.as_ref()?);
        let is_dropped = |name: &&str| matches!(a.outcome(name), Skipped | Absent);
        let dropped: Vec<&str> = b.named(Passed).filter(is_dropped).collect();
        let message = format!(
            "{} renamed, removed or skipped, and would still pass: {}",
            escape::counted(dropped.len(), "old test")
                + if dropped.len() == 1 { " is" } else { " are" },
            escape::list(dropped.iter().map(|name| shown(name)))
        );
        (a.finished && a.ran() > 0 && !dropped.is_empty())
            .then(|| Finding::note("tests-changed", None, message))
    }
}

/// Whether a test that passes as it was rewritten would not on the old code.
fn needs_the_change(evidence: &Evidence, name: &str) -> bool {
    let (Some(c), Some(d)) = (&evidence.c, &evidence.d) else { return false };
    match d.outcome(name) {
        Failed => evidence.a.outcome(name) == Passed,
        // A test beside it may be all that needs the new code to load. So the old test must show
        // that the code's answer has changed.
        Absent if !d.finished && evidence.a.shows_passing(name) => {
            evidence.b().complaint(name).zip(c.complaint(name)).is_some_and(|(b, c)| b != c)
        }
        _ => false,
    }
}

/// Whether `file` did not load, and all its tests pass now that it imports other things.
fn loads_by_its_imports(evidence: &Evidence, file: &str) -> bool {
    let mut tests = evidence.a.tests.iter().filter(|(name, _)| holder(name) == file).peekable();
    evidence.only_imports_differ
        && evidence.put_back.iter().any(|path| path.as_str() == file)
        && tests.peek().is_some()
        && tests.all(|(name, seen)| name != file && seen.outcome == Passed)
}

/// Names the settings that run B had back, since no test need have changed.
fn under(evidence: &Evidence) -> String {
    let is_setting = |path: &&RootPath| {
        !matches!(files::role(path.as_str()), Role::Test | Role::Support) && extension(path) != "rs"
    };
    match escape::list(evidence.put_back.iter().filter(is_setting)) {
        settings if settings.is_empty() => settings,
        settings => format!(", without the change to {settings}"),
    }
}

/// Why old tests did not run: the failure that only run B has, or the end of its output.
fn cause(evidence: &Evidence) -> String {
    let Some(b) = evidence.b.as_ref().filter(|b| !b.is_green()) else { return String::new() };
    b.why(b.named(Failed).find(|name| evidence.a.outcome(name) != Failed).unwrap_or_default())
}
