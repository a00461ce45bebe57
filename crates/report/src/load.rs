//! From the records in a store to tasks. A contract and its amendments are one task.
//!
//! Each record is opened once, and only the little that is needed of it is kept.

use std::collections::{BTreeMap, HashMap, HashSet};

use receipt_access::parallel;
use receipt_base::{Code, Explain, Id, Kind};
use receipt_record::{Assignment, Authentic, Contract, Home, Record, Store, StoreError};
use serde::Serialize;

use crate::{Attempt, Task, calendar::timestamp};

#[derive(Debug, Serialize)]
pub struct Unreadable {
    pub id: Id,
    pub code: Code,
    /// It is not merely signed by a key that is not trusted here, and so none of ours.
    #[serde(skip)]
    pub is_damaged: bool,
}

impl Unreadable {
    /// `None` for a record that is not there: it has just been pruned.
    fn of(id: Id, error: &StoreError) -> Option<Self> {
        let code = error.code();
        let is_damaged = !matches!(code, Code::UnknownKey | Code::RevokedKey);
        (!matches!(code, Code::UnknownId | Code::Pruned)).then_some(Self { id, code, is_damaged })
    }
}

enum Opened {
    /// One version of a task, and the id of the first.
    Contract(Id, Task),
    /// With its contract, and its place among that contract's acceptances.
    Acceptance((Id, u64), Attempt),
    Unreadable(Unreadable),
}

pub fn tasks(home: &Home) -> (Vec<Task>, Vec<Unreadable>) {
    let (store, keyring) = (home.store(), home.keyring());
    let mut ids = store.ids();
    ids.retain(|id| id.kind() != Kind::Receipt);
    let open = |&id: &Id| match store.open_any(id, &keyring) {
        Ok(Record::Contract(one)) => Some(Opened::Contract(one.original(), version(&one))),
        Ok(Record::Acceptance(one)) => {
            let place = (Id::new(Kind::Contract, &one.contract), one.sequence);
            Some(Opened::Acceptance(place, Attempt::of(&one)))
        }
        Ok(Record::Receipt(_)) => None,
        Err(error) => Unreadable::of(id, &error).map(Opened::Unreadable),
    };
    let (mut versions, mut unreadable) = (Vec::new(), Vec::new());
    let mut judged = HashMap::<Id, Vec<(u64, Attempt)>>::new();
    for opened in parallel::map(&ids, open).into_iter().flatten() {
        match opened {
            Opened::Contract(original, version) => versions.push((original, version)),
            Opened::Acceptance((contract, sequence), attempt) => {
                let one_or_more = judged.entry(contract).or_insert_with(|| Vec::with_capacity(1));
                one_or_more.push((sequence, attempt))
            }
            Opened::Unreadable(one) => unreadable.push(one),
        }
    }
    unreadable.extend(missing(store, &ids, &judged));
    let damaged = trace(store, &mut unreadable);
    unreadable.sort_by_key(|one| one.id);

    versions.sort_unstable_by_key(|(original, version)| (*original, version.at, version.id));
    let mut tasks = BTreeMap::<Id, Task>::new();
    for (original, mut version) in versions {
        version.attempts = attempts(judged.remove(&version.id).unwrap_or_default());
        version.is_damaged = damaged.contains(&version.id);
        if let Some(earlier) = tasks.remove(&original) {
            version.follow(earlier);
        }
        tasks.insert(original, version);
    }
    // Nothing shows that a damaged contract was accepted, and leaving it out would flatter the rates.
    for one in unreadable.iter().filter(|one| one.is_damaged && one.id.kind() == Kind::Contract) {
        tasks.entry(one.id).or_insert_with(|| Task::new(one.id)).is_damaged = true;
    }
    (tasks.into_values().collect(), unreadable)
}

fn version(contract: &Authentic<Contract>) -> Task {
    Task {
        assignment: Some(Assignment::of(contract)),
        is_review: contract.terms.review,
        at: timestamp(contract.issue.issued_at),
        labels: contract.terms.labels.clone().into_iter().collect(),
        ..Task::new(contract.id())
    }
}

/// The contracts that were judged, and are now neither here nor pruned.
fn missing<T>(store: Store, recorded: &[Id], judged: &HashMap<Id, T>) -> Vec<Unreadable> {
    let mut absent: HashSet<Id> = judged.keys().copied().chain(store.contracts()).collect();
    for id in recorded {
        absent.remove(id);
    }
    let is_missing = |id: &Id| {
        (judged.contains_key(id) || !store.filed_under(*id, Kind::Acceptance).is_empty())
            && matches!(store.get(*id), Err(StoreError::Unknown(..)))
    };
    let named = |id| Unreadable { id, code: Code::Missing, is_damaged: true };
    absent.into_iter().filter(is_missing).map(named).collect()
}

/// The contracts that have a damaged acceptance. Only the filing says whose such a record is, so
/// that is read only if there is one. A contract that is unreadable itself stands for its acceptances.
fn trace(store: Store, unreadable: &mut Vec<Unreadable>) -> HashSet<Id> {
    if unreadable.iter().all(|one| one.id.kind() == Kind::Contract) {
        return HashSet::new();
    }
    let filed = |&contract: &Id| {
        Vec::from_iter(
            store.filed_under(contract, Kind::Acceptance).iter().map(|id| (*id, contract)),
        )
    };
    let owners: HashMap<Id, Id> =
        parallel::map(&store.contracts(), filed).into_iter().flatten().collect();
    let unopened: HashSet<Id> = unreadable.iter().map(|one| one.id).collect();
    unreadable.retain(|one| owners.get(&one.id).is_none_or(|owner| !unopened.contains(owner)));
    let damaged = unreadable.iter().filter(|one| one.is_damaged);
    damaged.filter_map(|one| owners.get(&one.id).copied()).collect()
}

/// Several records may judge one attempt. The last has the say, and any may know the model and the cost.
fn attempts(mut records: Vec<(u64, Attempt)>) -> Vec<Attempt> {
    records.sort_by_key(|(sequence, attempt)| (*sequence, attempt.at));
    let mut attempts = Vec::<Attempt>::with_capacity(records.len());
    for (_, mut attempt) in records {
        if let Some(earlier) = attempts.pop_if(|last| last.number == attempt.number) {
            attempt.model = attempt.model.or(earlier.model);
            attempt.cost_micro_usd = attempt.cost_micro_usd.or(earlier.cost_micro_usd);
        }
        attempts.push(attempt);
    }
    attempts
}
