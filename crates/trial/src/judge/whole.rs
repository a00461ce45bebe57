//! Judges a run as a whole, where no test by name accounts for how it ended.

use std::collections::HashMap;

use receipt_base::escape;
use receipt_record::{Finding, TestOutcome};

use super::{Case, Evidence};
use crate::results::{Results, holder};

const MOST_COMPLAINTS: usize = 10;

impl Case<'_> {
    /// Of run A.
    pub(super) fn whole(&self, evidence: &Evidence) -> Option<Finding> {
        let (a, command, base) = (&evidence.a, self.command(), self.base);
        let Some(c) = evidence.c.as_ref().filter(|_| !evidence.c_is_narrowed) else {
            let is_unexplained = !a.is_green() && a.named(TestOutcome::Failed).next().is_none();
            return is_unexplained.then(|| self.nothing_checked(a, "failed"));
        };
        let before = match c.ran() {
            0 if c.is_green() => "it passed".into(),
            ran => format!(
                "it ran {}, of which {} failed",
                escape::counted(ran as usize, "test"),
                c.failed
            ),
        };
        let broken = |what: &str| {
            let message =
                format!("`{command}` {what}: it gave {}. At {base} {before}", a.summary());
            Some(with_output(Finding::fail("broken", None, message), &a.tail))
        };
        let unnamed_failures = |run: &Results| {
            run.failed - run.failed.min(run.named(TestOutcome::Failed).count() as u64)
        };
        match () {
            () if a.ran() == 0 && c.ran() > 0 && (a.has_runner || c.has_runner) => {
                broken("no longer runs any test")
            }
            () if evidence.is_for_tests && does_nothing(evidence) => {
                Some(self.nothing_checked(a, "showed no test"))
            }
            () if evidence.is_for_tests && !a.has_runner && a.is_green() => {
                let message = format!(
                    "`{command}` counted no tests, so it is judged by its exit status alone"
                );
                Some(Finding::note("no-tests-counted", None, message))
            }
            () if a.is_green() => None,
            () if !a.finished && c.finished && (c.ran() > 0 || c.is_green()) => {
                broken("no longer finishes")
            }
            // Subtests are counted, and not named.
            () if unnamed_failures(a) > unnamed_failures(c) => broken("has more failing tests"),
            () if a.has_runner && a.passed == 0 => Some(self.nothing_checked(a, "passed no test")),
            () if !a.finished && !only_files_failed(a) || evidence.stops_early && a.failed > 0 => {
                Some(self.nothing_checked(a, "did not get to its end"))
            }
            () if a.named(TestOutcome::Failed).next().is_some() => None,
            () if c.is_green() => broken("no longer passes"),
            () if evidence.is_for_tests && !a.has_runner => Some(self.nothing_checked(a, "failed")),
            () => Some(self.fails_as_before(a, c)),
        }
    }

    /// A check with no tests, or a step beside the tests, fails now and failed at the base.
    fn fails_as_before(&self, a: &Results, c: &Results) -> Finding {
        let (command, base) = (self.command(), self.base);
        if !self.old_failures_are_notes {
            return self.failed(a);
        }
        let is_comparable = match a.complaints.is_empty() {
            true => a.passed > 0 && a.failed == 0 && c.failed == 0 && c.complaints.is_empty(),
            false => {
                c.failed == 0 && !c.complaints.is_empty() && !a.tail.contains("Traceback (most")
            }
        };
        if !is_comparable {
            return self.nothing_checked(a, "failed");
        }
        let new = new_complaints(a, c);
        let shown = new.iter().take(MOST_COMPLAINTS).copied().collect::<Vec<_>>().join("\n");
        let count = escape::counted(new.len(), "new complaint");
        let finding = match new.len() {
            0 => Finding::note(
                "already-failing",
                None,
                format!("`{command}` fails, as it did at {base}"),
            ),
            _ if a.complaints.len() > c.complaints.len() => Finding::fail(
                "broken",
                None,
                format!("`{command}` failed at {base} too, but has {count}. Mend what is new"),
            ),
            _ => Finding::note(
                "already-failing",
                None,
                format!(
                    "`{command}` fails, as it did at {base}, with {count} in the place of old ones"
                ),
            ),
        };
        with_output(finding, &shown)
    }

    fn nothing_checked(&self, a: &Results, what: &str) -> Finding {
        if !self.old_failures_are_notes {
            return self.failed(a);
        }
        let message = format!(
            "`{}` {what}, here and at {} alike, so it cannot vouch for the change: it gave {}. Get it to run, or name another check",
            self.command(),
            self.base,
            a.summary()
        );
        with_output(Finding::unchecked("nothing-checked", None, message), &a.tail)
    }

    /// Of run B, when it names no test that was lost.
    pub(super) fn lost_unnamed(&self, evidence: &Evidence, c: &Results) -> Option<Finding> {
        let (a, b, command, base) = (&evidence.a, evidence.b(), self.command(), self.base);
        let has_fewer = b.skipped > c.skipped || self.may_drop_tests && b.ran() < c.ran();
        if !(b.names_all && c.names_all)
            && a.finished
            && b.finished
            && c.finished
            && b.ran() > 0
            && has_fewer
            && self.workers_tests.is_empty()
        {
            let fact = format!(
                "`{command}` gave {} at {base}, and the same tests now give {}",
                c.metrics, b.metrics
            );
            return Some(self.silenced_or_rewritten(c.failed > b.failed, None, fact));
        }
        let b = evidence.b.as_ref()?;
        let shows_more = match &evidence.old_settings {
            // Only the old tests fall short of a step beside them. If they ran, they have passed.
            Some(run) if run.exit_zero => b.ran() == 0 && c.ran() > 0,
            Some(_) => true,
            None => {
                a.is_green()
                    && !b.is_green()
                    && (b.failed == 0 || b.named(TestOutcome::Failed).next().is_none())
                    || a.finished && !b.finished && c.finished && !c.names_all
            }
        };
        // The base had nothing for this check to run.
        let is_new = !c.is_green()
            && c.ran() == 0
            && b.ran() == 0
            && b.complaints.is_empty()
            && (!evidence.restores || a.has_runner && !evidence.had_tests);
        if !shows_more || is_new {
            return None;
        }
        if a.is_green() && evidence.a_in_copy.as_ref().is_some_and(|copy| !copy.is_green()) {
            return Some(self.fails_in_any_copy(&format!("`{command}`"), b.tail.clone()));
        }
        // Where tests failed at the base, the steps after them never ran.
        let failed_before = !c.is_green() && (c.failed == 0 || b.failed > 0);
        // An unknown check may be a linter, whose complaint about an old test was rightly mended.
        let is_in_a_test =
            |line: &String| evidence.put_back.iter().any(|path| line.contains(path.as_str()));
        let failed_before =
            failed_before && (evidence.is_for_tests || !b.complaints.iter().any(is_in_a_test));
        let fact = format!(
            "`{command}` {} at {base}, passes now, and fails with {} as at {base}",
            if c.is_green() { "passed" } else { "failed" },
            escape::list(&evidence.put_back)
        );
        Some(with_output(self.silenced_or_rewritten(failed_before, None, fact), &b.tail))
    }
}

/// Whether run A passed because its task is an empty one, or its runner never started.
fn does_nothing(evidence: &Evidence) -> bool {
    let a = &evidence.a;
    let is_no_task = |line: &str| {
        line.starts_with("make")
            && (line.contains("Nothing to be done") || line.ends_with("is up to date."))
    };
    let is_as_before = evidence.b.as_ref().is_none_or(|b| b.tail == a.tail);
    !a.has_runner
        && a.is_green()
        && (evidence.must_show_tests && is_as_before
            || !a.tail.is_empty() && a.tail.lines().all(is_no_task))
}

/// Whether all that a run left out is in files that did not load, while the others ran.
fn only_files_failed(run: &Results) -> bool {
    let mut failed = run.named(TestOutcome::Failed).peekable();
    let is_file =
        |name: &str| holder(name) == name && name.contains(['/', '.']) && !name.contains(' ');
    !run.timed_out && !run.broke_off && failed.peek().is_some() && failed.any(is_file)
}

/// Those that `old` lacks. Lines move, so numbers do not count.
fn new_complaints<'a>(new: &'a Results, old: &Results) -> Vec<&'a str> {
    let gist = |line: &str| line.replace(|c: char| c.is_ascii_digit() || c.is_whitespace(), "");
    let mut known = HashMap::<_, usize>::new();
    old.complaints.iter().for_each(|line| *known.entry(gist(line)).or_default() += 1);
    let is_new = |line: &&str| match known.get_mut(&gist(line)) {
        Some(count @ 1..) => {
            *count -= 1;
            false
        }
        _ => true,
    };
    new.complaints.iter().map(String::as_str).filter(is_new).collect()
}

pub(super) fn with_output(finding: Finding, output: &str) -> Finding {
    Finding { output: (!output.is_empty()).then(|| output.into()), ..finding }
}
