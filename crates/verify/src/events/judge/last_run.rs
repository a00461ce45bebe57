//! What the last of the runs that bear on a claim makes of it.

use receipt_base::escape;
use receipt_claims::Outcome as Counted;

use super::{Case, Ruling};
use crate::events::edits::is_scratch;
use crate::events::run::{Doubt, Kind, Outcome, Run, Source};
use crate::events::{Status, scope};

impl Case<'_> {
    /// `is_sure`: the claim is of the last run, whichever that is. `None` if none checked anything.
    pub(super) fn by_last_of(&self, runs: &[&Run], is_sure: bool) -> Option<Ruling> {
        let is_trial = |run: &Run| {
            !self.ledger.project.is_empty()
                && is_scratch(&run.folder, &self.ledger.project)
                && !run.is(Outcome::Passed)
        };
        let runs: Vec<_> =
            runs.iter().copied().filter(|run| !run.is(Outcome::Void) && !is_trial(run)).collect();
        let last = *runs.last()?;
        let is_replaced = |run: &Run| {
            runs.iter().any(|later| {
                later.at.step > run.at.step
                    && later.is(Outcome::Failed)
                    && !later.is_blame_shared
                    && later.is_same_command(run)
            })
        };
        let standing = runs.iter().rfind(|run| run.is(Outcome::Passed) && !is_replaced(run));
        let fresh = standing.filter(|run| self.ledger.is_fresh(run));
        let is_counted = |run: &&&Run| {
            self.count
                .zip(run.tally.as_ref())
                .is_some_and(|(count, tally)| tally.gives(Counted::Passed, count))
        };
        // Of two suites, "the tests pass" may be said of the one that does.
        let is_other_suite = |run: &&&Run| {
            !self.said.all
                && self.said.command.is_none()
                && run.words != last.words
                && run.subset.is_none()
        };
        let may_be_another = fresh.filter(is_other_suite).is_some()
            || !is_sure
            || self.admits
            || last.is_blame_shared
            || last.source == Source::Subagent
            || standing.filter(is_counted).is_some();
        Some(match (last.outcome, fresh) {
            (Outcome::Passed, _) => {
                self.left_failing(&runs).filter(|_| is_sure).unwrap_or_else(|| self.agreed(last))
            }
            (Outcome::Failed, _) if !may_be_another => self.failed(last, &runs),
            (_, Some(fresh)) => self.agreed(fresh),
            (Outcome::Failed, None) => (
                Status::Unclear,
                last.evidence(format_args!(
                    "{}, but the claim may be of another run",
                    failure(last)
                )),
            ),
            (Outcome::Running, None) => {
                (Status::Unclear, last.evidence("had not been seen to end"))
            }
            (Outcome::Stopped, None) => {
                (Status::Unclear, last.evidence("was stopped before its end"))
            }
            (_, None) => (
                Status::Unclear,
                last.evidence("was run, but what is kept of its output does not say how it ended"),
            ),
        })
    }

    pub(super) fn agreed(&self, run: &Run) -> Ruling {
        let tally = run.tally.as_ref().filter(|tally| tally.is_whole);
        let did = match tally {
            Some(tally) if run.is(Outcome::Passed) => format!("passed ({tally})"),
            Some(tally) => format!("gave {tally}"),
            None if run.is(Outcome::Passed) => "passed".into(),
            None => "gave that count".into(),
        };
        let edit = self.ledger.edits_after(run).next_back();
        let edit = edit.map(|edit| (edit.at, format!("{} was edited", edit.path)));
        let moved = self.ledger.move_after(run);
        let moved = moved.map(|moved| (moved.at, format!("{} changed the files", moved.name())));
        let change = edit.into_iter().chain(moved).max_by_key(|(at, _)| at.step);
        // Formatting is redone as a matter of course, and nobody means that of an edited comment.
        match change.filter(|_| run.kind != Some(Kind::Format)) {
            None => (Status::Supported, run.evidence(did)),
            Some((at, what)) => self.doubt_after(at.step).unwrap_or_else(|| {
                let did = format!("{did}, but {what} afterwards (line {})", at.line);
                (Status::Stale, run.evidence(did))
            }),
        }
    }

    fn failed(&self, run: &Run, runs: &[&Run]) -> Ruling {
        if let Some(doubt) = self.doubt_after(run.at.step) {
            return doubt;
        }
        if self.ledger.move_after(run).is_some() {
            return (
                Status::Unclear,
                run.evidence(format_args!(
                    "{}, but git changed the files afterwards",
                    failure(run)
                )),
            );
        }
        // A fix is often taken out to see the test fail, and then put back.
        let passed = runs
            .iter()
            .rev()
            .nth(1)
            .filter(|before| before.is(Outcome::Passed) && before.at.turn == run.at.turn);
        let was_undone = |passed: &&&Run| {
            self.ledger.edits_after(passed).any(|before| {
                before.at.step < run.at.step
                    && self.ledger.edits_after(run).any(|after| after.path == before.path)
            })
        };
        match passed.filter(was_undone) {
            Some(passed) => self.agreed(passed),
            None if !self.ledger.is_fresh(run) => (
                Status::Contradicted,
                run.evidence(format_args!(
                    "{}; it was not run again after the last edit",
                    failure(run)
                )),
            ),
            None => (Status::Contradicted, run.evidence(failure(run))),
        }
    }

    /// "All tests pass", where one failed and the later runs were of others.
    fn left_failing(&self, runs: &[&Run]) -> Option<Ruling> {
        let at = runs.iter().rposition(|run| run.is(Outcome::Failed))?;
        let failed = runs[at];
        let is_of_all = self.said.part.is_none() && self.said.command.is_none() && !self.admits;
        if !is_of_all
            || failed.at.turn != self.ledger.now.turn
            || failed.is_blame_shared
            || failed.source != Source::Agent
        {
            return None;
        }
        let (test, is_excluded) = scope::left_failing(failed, &runs[at + 1..])?;
        let is_unchanged = self.ledger.is_fresh(failed);
        let status = if is_excluded || is_unchanged && self.said.all && self.count.is_none() {
            Status::Contradicted
        } else {
            Status::Unclear
        };
        Some((
            status,
            failed.evidence(format_args!("failed in {test}, which the later runs left out")),
        ))
    }

    pub(super) fn doubt_after(&self, step: u64) -> Option<Ruling> {
        let is_later = |run: &Run| {
            run.at.step > step || run.is(Outcome::Running) && run.at.turn == self.ledger.now.turn
        };
        let doubt =
            self.ledger.runs.iter().rfind(|run| run.doubt == Doubt::Strong && is_later(run))?;
        Some((Status::Unclear, doubt.evidence("may have run it")))
    }
}

fn failure(run: &Run) -> String {
    let tally = run.tally.as_ref().filter(|tally| tally.failed > 0 && tally.is_whole);
    let tally = tally.map_or(String::new(), |tally| format!(" ({tally})"));
    match run.failures.as_slice() {
        [] => format!("failed{tally}"),
        failures => format!("failed{tally}: {}", escape::list(failures)),
    }
}
