//! From what a record says to its signed envelope.

use receipt_base::{Failure, Id, Kind, input, secrets};

use crate::{
    Acceptance, Contract, Envelope, Key, KeyError, Predicate, Statement, Subject,
    envelope::Signature,
};

/// A little more than a measured file adds to a payload.
const BYTES_PER_SUBJECT: usize = 400;

/// A payload this long is worth a second core.
const LARGE: usize = 1 << 20;

/// What may be signed. A [`Receipt`](crate::Receipt) may not, since anyone can make one up or read
/// one from a file: the crate `issue` has the one type that stands for a fresh observation.
pub trait Signable {
    type Predicate: Predicate;

    fn predicate(&self) -> &Self::Predicate;
}

impl Signable for Contract {
    type Predicate = Self;

    fn predicate(&self) -> &Self {
        self
    }
}

impl Signable for Acceptance {
    type Predicate = Self;

    fn predicate(&self) -> &Self {
        self
    }
}

/// A signed record, ready to be kept.
pub struct Sealed {
    pub id: Id,
    /// The envelope as it is stored: one line.
    pub line: String,
    /// The contract to file it under.
    pub contract: Option<Id>,
}

/// A key that may sign here: secret, and not revoked.
pub struct Signer(Key);

impl Signer {
    pub(crate) fn new(key: Key) -> Self {
        Self(key)
    }

    pub fn key(&self) -> &Key {
        &self.0
    }

    /// Signs the record, with its secrets masked.
    pub fn seal<S: Signable>(&self, subjects: Vec<Subject>, record: &S) -> Result<Sealed, Failure> {
        let (predicate, kind) = (record.predicate(), S::Predicate::KIND);
        let mut payload = Vec::with_capacity(subjects.len() * BYTES_PER_SUBJECT);
        serde_json::to_writer(&mut payload, &Statement::new(subjects, predicate))
            .expect("records have only string keys");
        let screened = secrets::screen(&payload);
        if let Some(secret) = screened.unmaskable {
            return Err(secret.into());
        }
        let mut envelope = Envelope::unsigned(screened.masked.unwrap_or(payload));
        let (encode, hash) =
            (|| envelope.start_line(), || (self.signature(&envelope), envelope.digest()));
        let (start, (signature, digest)) = match envelope.payload.len() {
            ..LARGE => (encode(), hash()),
            _ => rayon::join(encode, hash),
        };
        envelope.signatures.push(signature?);
        let line = envelope.end_line(start);
        // Better no record than one that every verifier refuses.
        input::ENVELOPE.admit(&format!("the {}", kind.name()), line.len() as u64)?;
        let contract = predicate.contract().map(|digest| Id::new(Kind::Contract, &digest));
        Ok(Sealed { id: Id::new(kind, &digest), line, contract })
    }

    /// Adds this key's signature, in place of any that it made before.
    pub(crate) fn countersign(&self, envelope: &mut Envelope) -> Result<(), KeyError> {
        let signature = self.signature(envelope)?;
        envelope.signatures.retain(|old| old.keyid != signature.keyid);
        envelope.signatures.push(signature);
        Ok(())
    }

    fn signature(&self, envelope: &Envelope) -> Result<Signature, KeyError> {
        let sig = self.0.sign(&envelope.message().parts())?;
        Ok(Signature { keyid: Some(self.0.id().to_string()), sig })
    }
}
