//! `prune`: removes old records, but none that another still needs.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use receipt_base::{Failure, Id, Kind};
use serde::Serialize;

use crate::{Home, Listed, log};

#[derive(Serialize)]
pub struct Pruned {
    pub removed: usize,
    pub kept: usize,
    pub manifests_removed: usize,
}

/// Removes the records older than `age`, but for what a record that stays still needs.
/// A contract stays or goes with all of its attempts, so that no report is skewed and none opens again.
pub fn prune(home: &Home, age: Duration) -> Result<Pruned, Failure> {
    let records = log(home, false);
    let by_id: HashMap<Id, &Listed> = records.iter().map(|record| (record.id, record)).collect();
    let mut filed = HashMap::<Id, Vec<Id>>::new();
    records
        .iter()
        .filter_map(|record| Some((record.contract?, record.id)))
        .for_each(|(contract, id)| filed.entry(contract).or_default().push(id));

    // A worker may cite any receipt issued since its contract was, whether or not it names the contract.
    let first_open = records
        .iter()
        .filter(|record| record.open)
        .flat_map(|open| [Some(open), open.contract.and_then(|id| by_id.get(&id).copied())]);
    let first_open = first_open.filter_map(|record| record?.issued_at).min();
    let may_be_cited = |record: &Listed| {
        record.kind == Kind::Receipt
            && first_open.is_some_and(|since| record.issued_at >= Some(since))
    };
    // The age of a record that is not authentic here is unknown.
    let is_old =
        |record: &Listed| record.issued_at.is_some_and(|at| at.age().is_ok_and(|old| old >= age));
    let mut wanted: Vec<Id> = records
        .iter()
        .filter(|record| record.open || !is_old(record) || may_be_cited(record))
        .map(|record| record.id)
        .collect();
    let mut kept = HashSet::new();
    while let Some(id) = wanted.pop() {
        if let Some(record) = by_id.get(&id).filter(|_| kept.insert(id)) {
            wanted.extend(record.links.needs.iter().chain(filed.get(&id).into_iter().flatten()));
        }
    }

    let store = home.store();
    let (staying, mut going): (Vec<&Listed>, Vec<&Listed>) =
        records.iter().partition(|record| kept.contains(&record.id));
    // Contracts go first: if this is cut short, none is left looking undecided.
    going.sort_by_key(|record| record.kind != Kind::Contract);
    going.iter().try_for_each(|record| store.prune(record.id, record.contract))?;
    let manifests = staying.iter().flat_map(|record| &record.links.manifests).copied().collect();
    let knows_all = staying.iter().all(|record| record.issued_at.is_some());
    let manifests_removed = if knows_all { store.sweep(&manifests, age)? } else { 0 };
    Ok(Pruned { removed: going.len(), kept: staying.len(), manifests_removed })
}
