//! Where records are looked up: in a bundle, if there is one, and then in the store.

use std::borrow::Cow;

use receipt_base::{Digest, Id, Kind};

use crate::{
    Authentic, Bundle, Home, Keyring, Predicate, Store, StoreError, TypedId, typed_id::Unresolved,
};

#[derive(Clone, Copy)]
pub struct Records<'a> {
    store: Store<'a>,
    bundle: Option<&'a Bundle>,
}

impl Home {
    pub fn records<'a>(&'a self, bundle: Option<&'a Bundle>) -> Records<'a> {
        Records { store: self.store(), bundle }
    }
}

impl<'a> Records<'a> {
    /// The record that a person means. A pruned one counts, or its prefix would pass to another.
    pub fn resolve(self, typed: &TypedId, wanted: Option<Kind>) -> Result<Id, Unresolved> {
        let stored = || self.store.ids().into_iter().chain(self.store.pruned());
        typed.among(wanted, || self.bundled().chain(stored()))
    }

    /// The record with this id, once `keyring` has confirmed it.
    pub fn open<P: Predicate>(self, id: Id, keyring: &Keyring) -> Result<Authentic<P>, StoreError> {
        match self.bundle.and_then(|bundle| bundle.get(id)).filter(|_| id.kind() == P::KIND) {
            Some(envelope) => {
                keyring.open(envelope, Some(id)).map_err(|refusal| StoreError::Refused(id, refusal))
            }
            None => self.store.open(id, keyring).map_err(|error| match error {
                StoreError::NoStore(..) if self.bundle.is_some() => StoreError::Unknown(id, None),
                error => error,
            }),
        }
    }

    pub fn manifest(self, digest: &Digest) -> Option<Cow<'a, [u8]>> {
        let bundled = self.bundle.and_then(|bundle| bundle.manifest(digest));
        bundled
            .map(|text| text.as_bytes().into())
            .or_else(|| Some(self.store.manifest(digest)?.into()))
    }

    /// What the bundle's records say that their ids are.
    pub fn bundled(self) -> impl Iterator<Item = Id> {
        self.bundle.into_iter().flat_map(Bundle::envelopes).map(|(id, _)| id)
    }
}
