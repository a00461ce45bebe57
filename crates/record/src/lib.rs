//! Keys, envelopes, statements and the store. Measures nothing.

pub mod escape;
pub mod input;
pub mod json;

mod acceptance;
mod bundle;
mod contract;
mod digest;
mod durable;
mod envelope;
mod exit;
mod failure;
mod handback;
mod home;
mod id;
mod key;
mod keyring;
mod keys;
mod metrics;
mod path;
mod receipt;
mod record;
mod statement;
mod store;
mod time;
mod unix;

pub use acceptance::{
    Acceptance, Coverage, Decision, Delivered, Discrepancy, Finding, Judge, Level,
};
pub use bundle::Bundle;
pub use contract::{Absent, Baseline, Bound, Check, Contract, Output, Prior, Terms};
pub use digest::Digest;
pub use durable::write_file;
pub use envelope::Envelope;
pub use exit::Exit;
pub use failure::{Explain, Failure};
pub use handback::{AgentRun, Handback, ModelUsage};
pub use home::Home;
pub use id::{BadId, Id, Kind};
pub use key::{Algorithm, Key, KeyId};
pub use keyring::{Authentic, Keyring, Refusal, Role};
pub use keys::{KeyError, KeyListing, Signer};
pub use metrics::{MAX_NUMBER, Metrics};
pub use path::RootPath;
pub use receipt::{
    Heading, MeasureRequest, Outcome, Place, ProcedureUsed, QuoteRequest, Reading, Receipt,
    Request, RunRequest, Scope, SearchRequest, Source,
};
pub use record::Record;
pub use statement::{Issue, Predicate, Sealed, Statement, Subject};
pub use store::{Store, StoreError};
pub use time::{Time, parse_duration};
