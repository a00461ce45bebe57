//! The in-toto Statement inside every envelope, and the fields that all records share.

use receipt_base::{Digest, Kind, Time, input};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::KeyError;

const STATEMENT_TYPE: &str = "https://in-toto.io/Statement/v1";

/// What a record of one kind says.
pub trait Predicate: Serialize + DeserializeOwned {
    const KIND: Kind;

    fn issue(&self) -> &Issue;

    /// The contract that it is filed under, if any.
    fn contract(&self) -> Option<Digest>;

    /// Refuses a record whose parts do not fit together.
    fn validate(&self, subjects: &[Subject]) -> Result<(), String>;
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Statement<P> {
    #[serde(rename = "_type")]
    statement_type: String,
    pub(crate) subject: Vec<Subject>,
    predicate_type: String,
    pub(crate) predicate: P,
}

impl<'a, P: Predicate> Statement<&'a P> {
    pub(crate) fn new(subject: Vec<Subject>, predicate: &'a P) -> Self {
        let predicate_type = P::KIND.predicate_type().into();
        Self { statement_type: STATEMENT_TYPE.into(), subject, predicate_type, predicate }
    }
}

impl<P: Predicate> Statement<P> {
    pub(crate) fn parse(payload: &[u8]) -> Result<Self, String> {
        input::check_nesting(payload)?;
        let statement: Self = serde_json::from_slice(payload).map_err(|error| error.to_string())?;
        if statement.statement_type != STATEMENT_TYPE {
            return Err(format!("its _type is {}", statement.statement_type));
        }
        if statement.predicate_type != P::KIND.predicate_type() {
            return Err(format!("its predicateType is {}", statement.predicate_type));
        }
        if statement.subject.is_empty() {
            return Err("it has no subject".into());
        }
        statement.predicate.validate(&statement.subject)?;
        Ok(statement)
    }
}

/// What a record is about.
#[derive(Clone, Serialize, Deserialize)]
pub struct Subject {
    pub name: String,
    digest: Digests,
}

#[derive(Clone, Serialize, Deserialize)]
struct Digests {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    sha256: Option<Digest>,
    #[serde(default, rename = "receiptTreeV1", skip_serializing_if = "Option::is_none")]
    tree: Option<Digest>,
}

impl Subject {
    /// The name of the subject that stands for the request, where nothing could be read.
    pub const REQUEST: &str = "urn:receipt:request";

    pub fn bytes(name: impl Into<String>, sha256: Digest) -> Self {
        Self { name: name.into(), digest: Digests { sha256: Some(sha256), tree: None } }
    }

    pub fn tree(manifest: Digest) -> Self {
        Self { name: ".".into(), digest: Digests { sha256: None, tree: Some(manifest) } }
    }

    pub fn sha256(&self) -> Option<Digest> {
        self.digest.sha256
    }

    pub fn tree_digest(&self) -> Option<Digest> {
        self.digest.tree
    }
}

/// When, and by what, a record was issued.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Issue {
    pub issued_at: Time,
    nonce: String,
    tool: Tool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Tool {
    name: String,
    version: String,
}

impl Issue {
    pub fn now() -> Result<Self, KeyError> {
        let mut nonce = [0; 16];
        getrandom::fill(&mut nonce).map_err(KeyError::NoRandomness)?;
        let tool = Tool { name: "receipt".into(), version: env!("CARGO_PKG_VERSION").into() };
        Ok(Self { issued_at: Time::now(), nonce: faster_hex::hex_string(&nonce), tool })
    }
}
