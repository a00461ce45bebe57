//! `log` and `prune`: the store as a whole.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use receipt_access::parallel;
use receipt_record::{Decision, Explain, Failure, Home, Id, Judge, Kind, Record, Time, escape};
use serde::Serialize;

#[derive(Serialize)]
pub struct Listed {
    pub id: Id,
    pub kind: Kind,
    /// `None` if the record is not authentic here; `summary` then says why.
    pub issued_at: Option<Time>,
    pub contract: Option<Id>,
    pub summary: String,
    /// A contract that no parent has decided, and that has not been amended.
    pub open: bool,
    #[serde(skip)]
    links: Links,
}

/// What is kept of a record, so that a large store need not be held in memory.
#[derive(Default)]
struct Links {
    needs: Vec<Id>,
    manifests: Vec<receipt_record::Digest>,
    /// The contracts that this record decides or replaces.
    closes: Vec<Id>,
}

#[derive(Serialize)]
pub struct Pruned {
    pub removed: usize,
    pub kept: usize,
    pub manifests_removed: usize,
}

/// Every record, oldest first.
pub fn log(home: &Home, only_open: bool) -> Vec<Listed> {
    let (store, keyring) = (home.store(), home.keyring());
    let mut ids = store.ids();
    ids.retain(|id| !only_open || id.kind() != Kind::Receipt);
    let mut records = parallel::map(&ids, |&id| match store.open_any(id, &keyring) {
        Ok(record) => listed(&record),
        Err(error) => {
            let summary = format!("{}: {error}", error.code());
            Listed {
                id,
                kind: id.kind(),
                issued_at: None,
                contract: None,
                summary,
                open: false,
                links: Links::default(),
            }
        }
    });
    let closed: HashSet<Id> =
        records.iter().flat_map(|record| &record.links.closes).copied().collect();
    records.iter_mut().for_each(|record| record.open &= !closed.contains(&record.id));
    records.retain(|record| record.open || !only_open);
    records.sort_by_key(|record| (record.issued_at, record.id));
    records
}

fn listed(record: &Record) -> Listed {
    let (summary, closes) = match record {
        Record::Receipt(receipt) => (receipt.request.to_string(), Vec::new()),
        Record::Contract(contract) => {
            let title = contract
                .terms
                .name
                .as_deref()
                .or(contract.terms.task.lines().next())
                .unwrap_or_default();
            (
                title.into(),
                contract.amends.iter().map(|digest| Id::new(Kind::Contract, digest)).collect(),
            )
        }
        Record::Acceptance(one) => {
            let by = match (one.by, one.gave_up) {
                (Judge::Parent, _) => "",
                (Judge::Hook, false) => " by a hook",
                (Judge::Hook, true) => " by a hook, which gave up: unmet",
            };
            let decides = one.by == Judge::Parent && one.decision != Decision::Undecided;
            (
                format!("attempt {} {}{by}", one.attempt, one.decision.name()),
                record.contract().filter(|_| decides).into_iter().collect(),
            )
        }
    };
    Listed {
        id: record.id(),
        kind: record.id().kind(),
        issued_at: Some(record.issued_at()),
        contract: record.contract(),
        summary: escape::clip(&summary, 120).into(),
        open: matches!(record, Record::Contract(_)),
        links: Links { needs: record.needs(), manifests: record.manifests(), closes },
    }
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
