//! A contract's acceptances so far, and the recording of one more.

use std::{fs::File, time::Duration};

use receipt_access::parallel;
use receipt_base::{Failure, Id, Kind, Time};
use receipt_record::{
    Acceptance, Authentic, Contract, Decision, Home, Judge, Keyring, Signer, Store, StoreError,
    Subject,
};

/// An open contract with no sign of work for this long is taken to be abandoned.
const ABANDONED_AFTER: Duration = Duration::from_secs(6 * 3600);

/// A contract whose worker may have been at work beside another's.
pub struct Overlapping {
    pub contract: Authentic<Contract>,
    pub is_accepted: bool,
}

/// In order. A record that no parent's key signed is no part of it.
pub struct History(Vec<Authentic<Acceptance>>);

impl History {
    pub fn of(store: Store, keyring: &Keyring, contract: Id) -> Self {
        let opened = store
            .filed_under(contract, Kind::Acceptance)
            .into_iter()
            .filter_map(|id| store.open(id, keyring).ok());
        let mut acceptances: Vec<Authentic<Acceptance>> =
            opened.filter(|one: &Authentic<Acceptance>| contract.names(&one.contract)).collect();
        acceptances.sort_by_key(|one| (one.sequence, one.issue.issued_at));
        Self(acceptances)
    }

    pub fn all(&self) -> &[Authentic<Acceptance>] {
        &self.0
    }

    pub fn last(&self) -> Option<&Authentic<Acceptance>> {
        self.0.last()
    }

    pub fn attempts(&self) -> u64 {
        self.last().map_or(0, |last| last.attempt)
    }

    /// The attempts that were rejected, by a hook or by the parent.
    pub fn rejections(&self) -> usize {
        self.0
            .chunk_by(|a, b| a.attempt == b.attempt)
            .filter(|records| records.iter().any(|one| one.decision == Decision::Rejected))
            .count()
    }

    /// The parent's last yes or no.
    pub fn decided(&self) -> Option<&Authentic<Acceptance>> {
        self.0.iter().rfind(|one| one.by == Judge::Parent && one.decision != Decision::Undecided)
    }

    pub fn accepted(&self) -> Option<&Authentic<Acceptance>> {
        self.decided().filter(|decided| decided.decision == Decision::Accepted)
    }

    /// When the parent accepted, or rejected by its own word or with no retry left. Until then a worker may be at work.
    fn ended(&self, retries: u32) -> Option<Time> {
        let is_final = |one: &&Authentic<Acceptance>| {
            one.decision == Decision::Accepted
                || one.judged == Some(false)
                || self.rejections() > retries as usize
        };
        self.decided().filter(is_final).map(|decided| decided.issue.issued_at)
    }

    /// The contracts in `root` whose worker may have been at work after `since`.
    pub fn open_since(
        store: Store,
        keyring: &Keyring,
        root: &str,
        since: Time,
    ) -> Vec<Overlapping> {
        let open = |id: &Id| {
            if store.was_accepted_before(*id, since) {
                return None;
            }
            let contract = store
                .open::<Contract>(*id, keyring)
                .ok()
                .filter(|contract| contract.root == root && !contract.terms.review)?;
            let latest = latest_version(store, keyring, &contract).unwrap_or(*id);
            let history = Self::of(store, keyring, latest);
            let is_recent = |at: Time| {
                at.age().unwrap_or_default() <= since.age().unwrap_or_default() + ABANDONED_AFTER
            };
            let filed =
                || [*id, latest].into_iter().flat_map(|it| store.filed_under(it, Kind::Receipt));
            let shows_life = |record: Id| {
                store.open_any(record, keyring).is_ok_and(|it| is_recent(it.issued_at()))
            };
            let overlaps = match history.ended(contract.terms.retries) {
                Some(ended) => ended > since,
                None => {
                    is_recent(contract.issue.issued_at)
                        || history.last().is_some_and(|last| is_recent(last.issue.issued_at))
                        || [latest].into_iter().chain(filed()).any(shows_life)
                }
            };
            overlaps.then(|| Overlapping { is_accepted: history.accepted().is_some(), contract })
        };
        parallel::map(&store.contracts(), open).into_iter().flatten().collect()
    }
}

/// The last amendment of `contract`, if it has one.
pub fn latest_version(
    store: Store,
    keyring: &Keyring,
    contract: &Authentic<Contract>,
) -> Option<Id> {
    let versions = store
        .filed_under(contract.original(), Kind::Contract)
        .into_iter()
        .filter_map(|id| store.open::<Contract>(id, keyring).ok());
    versions
        .filter(|version| version.amends.contains(&contract.digest()))
        .max_by_key(|version| version.issue.issued_at)
        .map(|version| version.id())
}

/// A contract's history, held against other writers so that attempts are numbered once each.
pub struct Ledger<'a> {
    pub history: History,
    home: &'a Home,
    _lock: File,
}

impl<'a> Ledger<'a> {
    pub fn lock(home: &'a Home, contract: Id) -> Result<Self, StoreError> {
        let lock = home.store().lock(contract)?;
        Ok(Self {
            history: History::of(home.store(), &home.keyring(), contract),
            home,
            _lock: lock,
        })
    }

    /// Gives `acceptance` its place in the history, signs it and stores it.
    pub fn record(self, signer: &Signer, acceptance: &mut Acceptance) -> Result<Id, Failure> {
        let last = self.history.last();
        acceptance.sequence = last.map_or(0, |last| last.sequence) + 1;
        acceptance.previous = last.map(Authentic::digest);
        acceptance.attempt = self.history.attempts()
            + u64::from(!last.is_some_and(|last| is_second_look(last, acceptance)));
        let contract = Id::new(Kind::Contract, &acceptance.contract);
        let sealed = signer
            .seal(vec![Subject::bytes(contract.to_string(), acceptance.contract)], acceptance)?;
        let store = self.home.store();
        store.reopen(contract)?;
        store.put(&sealed)?;
        if acceptance.by == Judge::Parent
            && acceptance.decision == Decision::Accepted
            && self.is_last_version(contract)
        {
            store.note_accepted(contract);
        }
        Ok(sealed.id)
    }

    fn is_last_version(&self, contract: Id) -> bool {
        let (store, keyring) = (self.home.store(), self.home.keyring());
        store
            .open(contract, &keyring)
            .is_ok_and(|opened| latest_version(store, &keyring, &opened).is_none())
    }
}

/// Whether `next` judges the very work that `last` did, so that the two are one attempt.
fn is_second_look(last: &Acceptance, next: &Acceptance) -> bool {
    let same_outputs = || {
        last.outputs
            .iter()
            .map(|output| output.sha256)
            .eq(next.outputs.iter().map(|output| output.sha256))
    };
    match (last.by, next.by) {
        (_, Judge::Hook) => false,
        // The hook let the agent stop there.
        (Judge::Hook, Judge::Parent) => last.gave_up || last.decision != Decision::Rejected,
        (Judge::Parent, Judge::Parent) => {
            (last.decision == Decision::Undecided || next.waiver.is_some())
                && last.reply == next.reply
                && same_outputs()
                && (last.tree == next.tree || last.tree.is_none() || !last.outputs.is_empty())
        }
    }
}
