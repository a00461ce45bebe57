//! `log`: every record in the store, in a line.

use std::collections::HashSet;

use rayon::prelude::*;
use receipt_base::{Digest, Explain, Id, Kind, Time, escape};
use serde::Serialize;

use crate::{Decision, Home, Judge, Record};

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
    pub(crate) links: Links,
}

/// What is kept of a record, so that a large store need not be held in memory.
#[derive(Default)]
pub(crate) struct Links {
    pub needs: Vec<Id>,
    pub manifests: Vec<Digest>,
    /// The contracts that this record decides or replaces.
    closes: Vec<Id>,
}

/// Every record, oldest first.
pub fn log(home: &Home, only_open: bool) -> Vec<Listed> {
    let (store, keyring) = (home.store(), home.keyring());
    let mut ids = store.ids();
    ids.retain(|id| !only_open || id.kind() != Kind::Receipt);
    let mut records: Vec<_> = ids
        .par_iter()
        .map(|&id| match store.open_any(id, &keyring) {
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
        })
        .collect();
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
        open: matches!(record, Record::Contract(contract) if !contract.terms.review),
        links: Links { needs: record.needs(), manifests: record.stored(), closes },
    }
}
