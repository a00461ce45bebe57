//! From the records in a store to trials. A contract and its amendments are one trial.

use std::collections::BTreeMap;

use receipt_access::parallel;
use receipt_contract::History;
use receipt_record::{Acceptance, Authentic, Contract, Decision, Handback, Home, Judge};

use super::{Attempt, Trial};

pub fn trials(home: &Home) -> Vec<Trial> {
    let (store, keyring) = (home.store(), home.keyring());
    let versions = parallel::map(&store.contracts(), |&id| {
        let contract: Authentic<Contract> = store.open(id, &keyring).ok()?;
        let history = History::of(store, &keyring, id);
        let attempts =
            history.all().chunk_by(|a, b| a.attempt == b.attempt).filter_map(attempt).collect();
        Some((
            (contract.original(), contract.issue.issued_at),
            Trial { labels: contract.terms.labels.clone(), attempts },
        ))
    });
    let mut trials = BTreeMap::<_, Trial>::new();
    for ((original, _), version) in versions.into_iter().flatten().collect::<BTreeMap<_, _>>() {
        let trial = trials.entry(original).or_default();
        let before = trial.attempts.last().map_or(0, |last| last.number);
        trial.attempts.extend(
            version
                .attempts
                .into_iter()
                .map(|attempt| Attempt { number: attempt.number + before, ..attempt }),
        );
        trial.labels = version.labels;
    }
    trials.into_values().collect()
}

/// Several records may judge one attempt. The last has the say, and any may know the model and the cost.
fn attempt(records: &[Authentic<Acceptance>]) -> Option<Attempt> {
    let last = records.last()?;
    let handbacks = || records.iter().rev().filter_map(|record| record.handback.as_ref());
    Some(Attempt {
        number: last.attempt,
        accepted: last.decision == Decision::Accepted,
        decides: last.by == Judge::Parent && last.decision != Decision::Undecided,
        model: handbacks()
            .map(|handback| handback.response_model.clone())
            .find(|model| model != Handback::UNKNOWN_MODEL),
        cost_micro_usd: handbacks().find_map(|handback| handback.cost_micro_usd),
        outputs: last.coverage.outputs,
        outputs_claimed: last.coverage.outputs_claimed,
        claims: last.coverage.claims,
        discrepancies: (last.discrepancies.len() as u64).min(last.coverage.claims),
    })
}
