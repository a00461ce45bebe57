//! An authentic record of whichever kind.

use receipt_base::{Digest, Id, Kind, Time};
use serde::Serialize;

use crate::{
    Acceptance, Authentic, Contract, Envelope, Keyring, Predicate, Receipt, Refusal, StoreError,
};
use crate::{KeyId, Store};

pub enum Record {
    Receipt(Box<Authentic<Receipt>>),
    Contract(Box<Authentic<Contract>>),
    Acceptance(Box<Authentic<Acceptance>>),
}

/// Evaluates `$body` with `$record` bound to the record, whatever its kind.
macro_rules! of_any_kind {
    ($self:ident, $record:ident => $body:expr) => {
        match $self {
            Self::Receipt($record) => $body,
            Self::Contract($record) => $body,
            Self::Acceptance($record) => $body,
        }
    };
}

impl Record {
    pub fn id(&self) -> Id {
        of_any_kind!(self, record => record.id())
    }

    pub fn signer(&self) -> &KeyId {
        of_any_kind!(self, record => record.signer())
    }

    pub fn issued_at(&self) -> Time {
        of_any_kind!(self, record => record.issue().issued_at)
    }

    /// The contract that it is filed under.
    pub fn contract(&self) -> Option<Id> {
        of_any_kind!(self, record => Predicate::contract(&***record))
            .map(|digest| Id::new(Kind::Contract, &digest))
    }

    /// The manifests that it names.
    pub fn manifests(&self) -> Vec<Digest> {
        let tree = of_any_kind!(self, record => record.tree());
        match self {
            Self::Contract(contract) => {
                [tree, contract.baseline.commit].into_iter().flatten().collect()
            }
            Self::Receipt(_) | Self::Acceptance(_) => tree.into_iter().collect(),
        }
    }

    /// Those, and the other bytes that it needs the store to keep.
    pub fn stored(&self) -> Vec<Digest> {
        match self {
            Self::Contract(it) => {
                self.manifests().into_iter().chain(it.baseline.private()).collect()
            }
            Self::Receipt(_) | Self::Acceptance(_) => self.manifests(),
        }
    }

    /// The other records that it names, and cannot be understood without.
    pub fn needs(&self) -> Vec<Id> {
        let ids = |kind, digests: &[Digest]| {
            digests.iter().map(|digest| Id::new(kind, digest)).collect::<Vec<_>>()
        };
        match self {
            Self::Receipt(receipt) => ids(Kind::Contract, receipt.contract.as_slice()),
            Self::Contract(contract) => {
                [ids(Kind::Contract, &contract.amends), ids(Kind::Contract, &contract.terms.after)]
                    .concat()
            }
            Self::Acceptance(acceptance) => [
                ids(Kind::Contract, &[acceptance.contract]),
                ids(Kind::Acceptance, acceptance.previous.as_slice()),
                ids(Kind::Receipt, &acceptance.receipts),
            ]
            .concat(),
        }
    }
}

/// As its in-toto Statement.
impl Serialize for Record {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        of_any_kind!(self, record => record.statement().serialize(serializer))
    }
}

impl Keyring {
    pub fn open_any(&self, envelope: &Envelope, id: Id) -> Result<Record, Refusal> {
        Ok(match id.kind() {
            Kind::Receipt => Record::Receipt(Box::new(self.open(envelope, Some(id))?)),
            Kind::Contract => Record::Contract(Box::new(self.open(envelope, Some(id))?)),
            Kind::Acceptance => Record::Acceptance(Box::new(self.open(envelope, Some(id))?)),
        })
    }
}

impl Store<'_> {
    pub fn open_any(&self, id: Id, keyring: &Keyring) -> Result<Record, StoreError> {
        keyring.open_any(&self.get(id)?, id).map_err(|refusal| StoreError::Refused(id, refusal))
    }
}
