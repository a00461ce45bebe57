//! The files of the other contracts that were open in the same root while this one was.

use std::sync::OnceLock;

use receipt_access::Globs;
use receipt_base::RootPath;
use receipt_record::{Authentic, Contract, Keyring, Store};

use crate::{
    history::{History, Overlapping},
    patterns::{self, Ranked},
};

/// Finding them reads the store, so it waits until a change needs explaining.
pub struct Neighbours<'a> {
    store: Store<'a>,
    keyring: &'a Keyring,
    contract: &'a Authentic<Contract>,
    others: OnceLock<Vec<Overlapping>>,
    files: OnceLock<Globs>,
    accepted: OnceLock<Globs>,
    ranked: OnceLock<Ranked>,
}

impl<'a> Neighbours<'a> {
    pub fn new(store: Store<'a>, keyring: &'a Keyring, contract: &'a Authentic<Contract>) -> Self {
        let (others, files, accepted, ranked) = Default::default();
        Self { store, keyring, contract, others, files, accepted, ranked }
    }

    pub fn own(&self, path: &RootPath) -> bool {
        self.files.get_or_init(|| files_of(self.others().iter())).matches(path)
    }

    /// Whether a parent has accepted the work of the contract that `path` belongs to.
    pub fn answered_for(&self, path: &RootPath) -> bool {
        let accepted = || files_of(self.others().iter().filter(|other| other.is_accepted));
        self.accepted.get_or_init(accepted).matches(path)
    }

    /// How closely some other contract names `path`.
    pub fn rank(&self, path: &RootPath) -> Option<usize> {
        if self.others().iter().any(|other| other.contract.terms.except.contains(path)) {
            return Some(usize::MAX);
        }
        self.ranked.get_or_init(|| Ranked::new(self.others().iter().flat_map(patterns_of))).of(path)
    }

    fn others(&self) -> &[Overlapping] {
        self.others.get_or_init(|| {
            let Contract { root, dispatched_at, terms, .. } = &**self.contract;
            // A review answers for the whole change, whoever made it.
            if terms.review {
                return Vec::new();
            }
            let mut others = History::open_since(self.store, self.keyring, root, *dispatched_at);
            others.retain(|other| other.contract.original() != self.contract.original());
            others
        })
    }
}

fn patterns_of(other: &Overlapping) -> impl Iterator<Item = String> {
    let terms = &other.contract.terms;
    let outputs = terms.outputs.iter().map(|output| format!("/{}", output.path));
    outputs.chain(terms.may_change.iter().flatten().cloned())
}

fn files_of<'a>(others: impl Iterator<Item = &'a Overlapping> + Clone) -> Globs {
    let parents: Vec<_> = others.clone().flat_map(|it| it.contract.terms.except.clone()).collect();
    patterns::globs(others.flat_map(patterns_of)).unwrap_or_default().and_exactly(&parents)
}
