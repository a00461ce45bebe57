//! Adds up the contracts of one group: what counts as accepted, failed and missing.

use std::collections::BTreeMap;

use super::rate::Share;
use super::{Attempt, FailedAttempts, Gaps, Rate, Summary, Task};

#[derive(Default)]
struct Shares {
    first: Share,
    last: Share,
    coverage: Share,
    discrepancy: Share,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Cluster<'a> {
    Named(&'a str),
    /// A contract without the label stands alone.
    Single(u64),
}

#[derive(Default)]
pub(super) struct Tally<'a> {
    clusters: BTreeMap<Cluster<'a>, Shares>,
    contracts: u64,
    open: u64,
    attempts: u64,
    failed: u64,
    failed_without_cost: u64,
    failed_cost: u64,
    gaps: Gaps,
}

impl<'a> Tally<'a> {
    pub fn add(&mut self, task: &Task, cluster: Option<&'a str>) {
        let mut attempts: Vec<&Attempt> = task.attempts.iter().collect();
        attempts.sort_by_key(|attempt| attempt.number);
        let decision = attempts.iter().rfind(|attempt| attempt.decides);

        self.contracts += 1;
        self.open += u64::from(decision.is_none());
        let missing = missing(&attempts);
        self.gaps.contracts += u64::from(missing > 0);
        self.gaps.missing_attempts = self.gaps.missing_attempts.saturating_add(missing);

        let cluster = cluster.map_or(Cluster::Single(self.contracts), Cluster::Named);
        let shares = self.clusters.entry(cluster).or_default();
        shares.first.add(accepted_at_once(&attempts).into(), 1);
        shares.last.add(decision.is_some_and(|attempt| attempt.accepted).into(), 1);
        // Every attempt counts, or a retry would wipe out the false claim that caused it.
        for attempt in attempts {
            shares.coverage.add(attempt.outputs_claimed, attempt.outputs);
            shares.discrepancy.add(attempt.discrepancies, attempt.claims);
            self.attempts += 1;
            if !attempt.accepted {
                self.failed += 1;
                match attempt.cost_micro_usd {
                    Some(cost) => self.failed_cost = self.failed_cost.saturating_add(cost),
                    None => self.failed_without_cost += 1,
                }
            }
        }
    }

    pub fn into_summary(self, clustered: bool) -> Summary {
        let rate =
            |pick: fn(&Shares) -> Share| Rate::of(self.clusters.values().map(pick), clustered);
        let cost_is_known = self.failed == 0 || self.failed_without_cost < self.failed;
        Summary {
            contracts: self.contracts,
            open: self.open,
            attempts: self.attempts,
            first_attempt_acceptance: rate(|shares| shares.first),
            final_acceptance: rate(|shares| shares.last),
            claim_coverage: rate(|shares| shares.coverage),
            discrepancy_rate: rate(|shares| shares.discrepancy),
            failed_attempts: FailedAttempts {
                count: self.failed,
                cost_micro_usd: cost_is_known.then_some(self.failed_cost),
                without_cost: self.failed_without_cost,
            },
            gaps: self.gaps,
        }
    }
}

/// Whether the parent's first decision accepted, with no failure before it. A gap there may hide
/// one, so deleting a record never improves the rate.
fn accepted_at_once(sorted: &[&Attempt]) -> bool {
    sorted.iter().position(|attempt| attempt.decides).is_some_and(|first| {
        let so_far = &sorted[..=first];
        so_far.iter().all(|attempt| attempt.accepted) && missing(so_far) == 0
    })
}

fn missing(sorted: &[&Attempt]) -> u64 {
    let distinct = sorted.chunk_by(|left, right| left.number == right.number).count();
    sorted.last().map_or(0, |last| last.number.saturating_sub(distinct as u64))
}
