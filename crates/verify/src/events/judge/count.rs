//! A claim that gives a number of tests.

use receipt_claims::{Bound, Outcome as Counted};

use super::{Case, Ruling};
use crate::events::run::{Kind, Outcome, Run, Source};
use crate::events::{Status, counts};

impl Case<'_> {
    pub(super) fn counted(&self, outcome: Counted, count: Bound) -> Ruling {
        let all: Vec<_> = self
            .ledger
            .of_kind(Kind::Tests)
            .filter(|run| !run.is(Outcome::Void) && (run.is_local() || run.is(Outcome::Passed)))
            .collect();
        let is_replaced = |run: &Run| {
            all.iter().any(|later| {
                later.at.step > run.at.step
                    && later.is_same_command(run)
                    && later.tally.as_ref().is_some_and(|tally| tally.is_whole)
            })
        };
        let runs: Vec<_> = all.iter().copied().filter(|run| !is_replaced(run)).collect();
        let Some(&last) = runs.last() else {
            return self.passes().unwrap_or_else(|| self.never_ran(Some(Kind::Tests)));
        };
        let giver = runs
            .iter()
            .rfind(|run| run.tally.as_ref().is_some_and(|tally| tally.gives(outcome, count)));
        let tallies = runs.iter().filter_map(|run| run.tally.as_ref());
        if giver.is_some() || counts::add_up(tallies, outcome, count) {
            let own = giver
                .map(|run| self.agreed(run))
                .filter(|(status, _)| *status == Status::Supported);
            return own.unwrap_or_else(|| {
                if last.is(Outcome::Passed) {
                    self.agreed(last)
                } else {
                    self.agreed(giver.unwrap_or(&last))
                }
            });
        }
        let ruling = self.passes().unwrap_or_else(|| self.agreed(last));
        let Some(tally) = last.tally.as_ref().filter(|tally| tally.is_whole) else {
            return match ruling.0 {
                Status::Supported => (Status::Unclear, last.evidence("passed, but gave no count")),
                _ => ruling,
            };
        };
        let totals = runs.iter().map(|run| {
            run.tally
                .as_ref()
                .filter(|tally| tally.is_whole)
                .map(|tally| tally.passed + tally.failed)
        });
        let is_only = runs.len() == 1
            || last.subset.is_none()
                && runs.iter().all(|run| {
                    run.subset.is_some()
                        || run.words[..1.min(run.words.len())]
                            == last.words[..1.min(last.words.len())]
                            && run.words.len() <= 2
                });
        let is_too_many = count.least > tally.passed + tally.failed
            && (is_only || totals.sum::<Option<u64>>().is_some_and(|sum| count.least > sum));
        // A smaller number is often that of the tests that the agent wrote.
        let is_of_this_run = is_only
            && self.said.part.is_none()
            && (!self.ledger.edits.touched_tests
                || count.least >= tally.passed
                || outcome == Counted::Skipped);
        let is_open = self.said.elsewhere
            || last.source != Source::Agent
            || self.doubt_after(last.at.step).is_some();
        let evidence = last.evidence(format_args!("gave another count: {tally}"));
        match ruling.0 {
            Status::Stale | Status::Contradicted => ruling,
            _ if (is_too_many || is_of_this_run) && !is_open && self.ledger.is_fresh(last) => {
                (Status::Contradicted, evidence)
            }
            _ => (
                Status::Unclear,
                last.evidence(format_args!(
                    "gave {tally}; the count may be of a part, or of other runs"
                )),
            ),
        }
    }
}
