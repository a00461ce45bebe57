//! From the records in a store to tasks. A contract and its amendments are one task.

use std::collections::{BTreeMap, BTreeSet};

use receipt_access::parallel;
use receipt_base::{Code, Explain, Id, Kind};
use receipt_contract::History;
use receipt_record::{
    Acceptance, Authentic, Contract, Decision, Handback, Home, Judge, StoreError,
};
use serde::Serialize;

use super::{Attempt, Task};

#[derive(Debug, Serialize)]
pub struct Unreadable {
    pub id: Id,
    pub code: Code,
    /// It is not merely signed by a key that is not trusted here, and so none of ours.
    #[serde(skip)]
    pub is_damaged: bool,
}

impl Unreadable {
    /// `None` for a record that is not there: a writer may be about to store it.
    fn of(id: Id, error: &StoreError) -> Option<Self> {
        let code = error.code();
        let is_damaged = !matches!(code, Code::UnknownKey | Code::RevokedKey);
        (!matches!(code, Code::UnknownId | Code::Pruned)).then_some(Self { id, code, is_damaged })
    }
}

pub fn tasks(home: &Home) -> (Vec<Task>, Vec<Unreadable>) {
    let (store, keyring) = (home.store(), home.keyring());
    let version = |&id: &Id| {
        let contract: Authentic<Contract> = match store.open(id, &keyring) {
            Ok(contract) => contract,
            Err(StoreError::Unknown(..)) if !store.filed_under(id, Kind::Acceptance).is_empty() => {
                return (None, vec![Unreadable { id, code: Code::Missing, is_damaged: true }]);
            }
            Err(error) => return (None, Vec::from_iter(Unreadable::of(id, &error))),
        };
        let history = History::of(store, &keyring, id);
        let unopened = store.filed_under(id, Kind::Acceptance).into_iter();
        let unreadable = unopened
            .filter(|id| history.all().iter().all(|opened| opened.id() != *id))
            .filter_map(|id| Unreadable::of(id, &store.open::<Acceptance>(id, &keyring).err()?));
        let attempts =
            history.all().chunk_by(|a, b| a.attempt == b.attempt).filter_map(attempt).collect();
        let task = Task { labels: contract.terms.labels.clone(), attempts };
        (Some(((contract.original(), contract.issue.issued_at), task)), unreadable.collect())
    };
    let recorded = store.ids().into_iter().filter(|id| id.kind() == Kind::Contract);
    let contracts: BTreeSet<Id> = recorded.chain(store.contracts()).collect();
    let (versions, unreadable): (Vec<_>, Vec<Vec<_>>) =
        parallel::map(&Vec::from_iter(contracts), version).into_iter().unzip();
    let mut unreadable: Vec<Unreadable> = unreadable.into_iter().flatten().collect();
    unreadable.sort_by_key(|one| one.id);

    let mut tasks = BTreeMap::<_, Task>::new();
    for ((original, _), version) in versions.into_iter().flatten().collect::<BTreeMap<_, _>>() {
        let task = tasks.entry(original).or_default();
        let before = task.attempts.last().map_or(0, |last| last.number);
        task.attempts.extend(
            version
                .attempts
                .into_iter()
                .map(|attempt| Attempt { number: attempt.number + before, ..attempt }),
        );
        task.labels = version.labels;
    }
    // Nothing shows that a damaged contract was accepted, and leaving it out would flatter the rates.
    for one in unreadable.iter().filter(|one| one.is_damaged && one.id.kind() == Kind::Contract) {
        tasks.entry(one.id).or_default();
    }
    (tasks.into_values().collect(), unreadable)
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
