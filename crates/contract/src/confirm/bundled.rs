//! The decisions that a bundle holds, and which of them stand.

use std::collections::HashMap;

use receipt_base::{Digest, Id, Kind};
use receipt_record::{Acceptance, Authentic, Contract, Judge, Keyring, Records};

pub(super) struct Bundled {
    pub acceptance: Authentic<Acceptance>,
    /// A later decision on the same work.
    pub followed_by: Option<Id>,
}

/// What a decision is about. Each review has a contract of its own, so reviews go by their root.
#[derive(PartialEq, Eq, Hash)]
enum Work {
    Contract(Id),
    ReviewsOf(String),
    Unknown(Digest),
}

/// The authentic ones, oldest first. A hook's look never follows a parent's decision.
pub(super) fn decisions(records: Records, keyring: &Keyring) -> Vec<Bundled> {
    let ids = records.bundled().filter(|id| id.kind() == Kind::Acceptance);
    let mut all: Vec<Authentic<Acceptance>> =
        ids.filter_map(|id| records.open(id, keyring).ok()).collect();
    all.sort_by_key(|one| (one.issue.issued_at, one.sequence));
    let work = |one: &Authentic<Acceptance>| match records
        .open::<Contract>(Id::new(Kind::Contract, &one.contract), keyring)
    {
        Ok(contract) if contract.terms.review => Work::ReviewsOf(contract.root.clone()),
        Ok(contract) => Work::Contract(contract.original()),
        Err(_) => Work::Unknown(one.contract),
    };
    let works: Vec<Work> = all.iter().map(work).collect();
    let mut standing = HashMap::<&Work, (Id, Judge)>::new();
    for (one, work) in all.iter().zip(&works) {
        if one.by == Judge::Parent || standing.get(work).is_none_or(|(_, by)| *by == Judge::Hook) {
            standing.insert(work, (one.id(), one.by));
        }
    }
    let bundled = |(acceptance, work): (Authentic<Acceptance>, &Work)| Bundled {
        followed_by: standing.get(work).map(|(id, _)| *id).filter(|id| *id != acceptance.id()),
        acceptance,
    };
    all.into_iter().zip(&works).map(bundled).collect()
}
