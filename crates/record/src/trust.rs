//! The keys trusted here, and the only way from an envelope to a record that is believed.

use std::ops::Deref;

use receipt_base::{Digest, Id, Kind, escape};
use serde::Serialize;

use crate::{Envelope, Key, KeyId, Predicate, Refusal, Statement, Subject, envelope::PAYLOAD_TYPE};

/// What a key is trusted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// Receipts alone.
    Receipts,
    /// Contracts and acceptances too.
    Parent,
}

pub(crate) struct Trusted {
    pub key: Key,
    pub role: Role,
    pub revoked: bool,
}

pub struct Keyring {
    pub(crate) keys: Vec<Trusted>,
    /// Key files of this home that could not be used, which may be why a signer is unknown.
    pub(crate) trouble: Vec<String>,
}

/// A record whose signature a trusted key has confirmed. Only [`Keyring::open`] makes one.
pub struct Authentic<P> {
    statement: Statement<P>,
    digest: Digest,
    signer: KeyId,
}

impl<P: Predicate> Authentic<P> {
    pub fn id(&self) -> Id {
        Id::new(P::KIND, &self.digest)
    }

    pub fn digest(&self) -> Digest {
        self.digest
    }

    pub fn signer(&self) -> &KeyId {
        &self.signer
    }

    pub fn subjects(&self) -> &[Subject] {
        &self.statement.subject
    }

    /// The digest of the manifest that the record binds, if it binds a tree.
    pub fn tree(&self) -> Option<Digest> {
        self.subjects().iter().find_map(Subject::tree_digest)
    }

    pub(crate) fn predicate_mut(&mut self) -> &mut P {
        &mut self.statement.predicate
    }

    pub fn statement(&self) -> &Statement<P> {
        &self.statement
    }
}

impl<P> Deref for Authentic<P> {
    type Target = P;

    fn deref(&self) -> &P {
        &self.statement.predicate
    }
}

impl Keyring {
    /// Confirms the signature, and only then reads the payload. A record asked for by `id` must hash to it.
    pub fn open<P: Predicate>(
        &self,
        envelope: &Envelope,
        id: Option<Id>,
    ) -> Result<Authentic<P>, Refusal> {
        envelope.check_signature_count()?;
        let signer = self.signer_of(envelope, P::KIND)?;
        let digest = envelope.digest();
        if id.is_some_and(|id| !id.names(&digest)) {
            return Err(Refusal::BadSignature);
        }
        let unreadable = |reason: &str| {
            Refusal::Malformed(format!(
                "not {} that this version reads: {}",
                P::KIND.with_article(),
                escape::clip(reason, 200)
            ))
        };
        if envelope.payload_type != PAYLOAD_TYPE {
            return Err(unreadable("its payloadType is not in-toto's"));
        }
        let statement =
            Statement::parse(&envelope.payload).map_err(|reason| unreadable(&reason))?;
        Ok(Authentic { statement, digest, signer })
    }

    fn signer_of(&self, envelope: &Envelope, kind: Kind) -> Result<KeyId, Refusal> {
        let hints: Vec<&str> = envelope
            .signatures
            .iter()
            .map(|sig| sig.keyid.as_deref().unwrap_or_default())
            .collect();
        let is_hinted = |trusted: &Trusted| hints.contains(&trusted.key.id().as_str());
        let may_sign = |trusted: &&Trusted| kind == Kind::Receipt || trusted.role == Role::Parent;

        // `keyid` is not signed, so it only orders the keys and words the failure.
        let mut keys: Vec<&Trusted> = self.keys.iter().filter(may_sign).collect();
        keys.sort_by_key(|trusted| (trusted.revoked, !is_hinted(trusted)));
        let message = envelope.message();
        let signed = |trusted: &&&Trusted| {
            envelope.signatures.iter().any(|sig| trusted.key.confirms(&message.parts(), &sig.sig))
        };
        match keys.iter().find(signed) {
            Some(trusted) if trusted.revoked => {
                Err(Refusal::RevokedKey(trusted.key.id().to_string()))
            }
            Some(trusted) => Ok(trusted.key.id().clone()),
            None if keys.iter().any(|trusted| is_hinted(trusted) || hints.contains(&"")) => {
                Err(Refusal::BadSignature)
            }
            None => {
                let signers = escape::list(
                    hints.iter().map(|hint| escape::name(&escape::clip(hint, 60)).into_owned()),
                );
                let refusal = format!(
                    "signed by {signers}, which is not trusted here for {}",
                    kind.with_article()
                );
                Err(Refusal::UnknownKey([&[refusal], self.trouble.as_slice()].concat().join("; ")))
            }
        }
    }
}
