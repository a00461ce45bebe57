//! `log`: every record in the store, in a line.

use std::{collections::HashSet, path::Path};

use rayon::prelude::*;
use receipt_base::{Digest, Explain, Id, Kind, Time, escape};
use serde::Serialize;

use crate::{Contract, Decision, Home, Judge, Record};

/// A list holds this many characters of a task. `show` has all of it.
const TASK_CHARS: usize = 1000;
const LINE_CHARS: usize = 120;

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
    pub assignment: Option<Box<Assignment>>,
    #[serde(skip)]
    pub(crate) links: Links,
}

/// What a list says of a contract: what was asked for, and where.
#[derive(Clone, Debug, Default)]
pub struct Assignment {
    /// One line that tells it from other contracts.
    pub title: String,
    pub task: String,
    pub root: String,
    /// The commit that the work started from.
    pub base: Option<String>,
    /// Its label of that name.
    pub project: Option<String>,
}

impl Assignment {
    pub fn of(contract: &Contract) -> Self {
        let terms = &contract.terms;
        // Every review has much the same task, so the folder that it looked at stands for its name.
        let folder = || Path::new(&contract.root).file_name()?.to_str().filter(|_| terms.review);
        let line = terms.task.lines().map(str::trim).find(|line| !line.is_empty());
        let parts = Vec::from_iter(terms.name.as_deref().or_else(folder).into_iter().chain(line));
        Self {
            title: escape::clip(&parts.join(": "), LINE_CHARS).into(),
            task: escape::clip(&terms.task, TASK_CHARS).into(),
            root: contract.root.clone(),
            base: contract.baseline.head.clone(),
            project: terms.labels.get("project").cloned(),
        }
    }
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
pub fn log(home: &Home, without_receipts: bool) -> Vec<Listed> {
    let (store, keyring) = (home.store(), home.keyring());
    let mut ids = store.ids();
    ids.retain(|id| !without_receipts || id.kind() != Kind::Receipt);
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
                    assignment: None,
                    links: Links::default(),
                }
            }
        })
        .collect();
    let closed: HashSet<Id> =
        records.iter().flat_map(|record| &record.links.closes).copied().collect();
    records.iter_mut().for_each(|record| record.open &= !closed.contains(&record.id));
    records.sort_unstable_by_key(|record| (record.issued_at, record.id));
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
        summary: escape::clip(&summary, LINE_CHARS).into(),
        open: matches!(record, Record::Contract(contract) if !contract.terms.review),
        assignment: match record {
            Record::Contract(contract) => Some(Box::new(Assignment::of(contract))),
            Record::Receipt(_) | Record::Acceptance(_) => None,
        },
        links: Links { needs: record.needs(), manifests: record.stored(), closes },
    }
}
