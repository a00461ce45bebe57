//! `prune`: removes old records, but none that another still needs.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use receipt_base::{Digest, Failure, Id, Kind};
use serde::Serialize;

use crate::{Home, Listed, StoreError, log};

#[derive(Default, Serialize)]
pub struct Pruned {
    pub removed: usize,
    pub kept: usize,
    pub manifests_removed: usize,
    /// The records that stay because they cannot be opened, each with the reason.
    pub notes: Vec<String>,
}

/// Removes the records older than `age`, but for what a record that stays still needs.
/// A contract stays or goes with all of its attempts, so that no report is skewed and none opens again.
pub fn prune(home: &Home, age: Duration) -> Result<Pruned, Failure> {
    let store = home.store();
    // The hook keeps its notes in a home that may never have signed anything.
    if !store.exists() && !home.path().join("sessions").is_dir() {
        return Ok(Pruned::default());
    }
    let pruning = store.start_pruning()?;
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

    let (staying, mut going): (Vec<&Listed>, Vec<&Listed>) =
        records.iter().partition(|record| kept.contains(&record.id));
    // Contracts go first: if this is cut short, none is left looking undecided.
    going.sort_by_key(|record| record.kind != Kind::Contract);
    going.iter().try_for_each(|record| pruning.remove(record.id, record.contract))?;
    pruning.tidy(&kept, age)?;

    let mut manifests: HashSet<Digest> =
        staying.iter().flat_map(|record| &record.links.manifests).copied().collect();
    let (mut notes, mut knows_all) = (Vec::new(), true);
    for record in staying.iter().filter(|record| record.issued_at.is_none()) {
        notes.push(format!("kept, since its age is unknown: {}", record.summary));
        match store.get(record.id) {
            // Its key may be trusted later.
            Ok(envelope) => manifests.extend(digests_in(&envelope.payload)),
            Err(StoreError::Refused(..)) => {}
            Err(_) => knows_all = false,
        }
    }
    if !knows_all {
        notes
            .push("every manifest was kept, since a record that cannot be read may need it".into());
    }
    let manifests_removed = if knows_all { pruning.sweep_manifests(&manifests)? } else { 0 };
    Ok(Pruned { removed: going.len(), kept: staying.len(), manifests_removed, notes })
}

fn digests_in(payload: &[u8]) -> impl Iterator<Item = Digest> {
    payload.split(|byte| *byte == b'"').filter_map(|text| str::from_utf8(text).ok()?.parse().ok())
}
