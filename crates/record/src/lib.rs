//! Keys, envelopes, statements and the store. Measures nothing.

mod acceptance;
mod approval;
mod bundle;
mod contract;
mod durable;
mod envelope;
mod handback;
mod home;
mod key;
mod keyring;
mod keys;
mod log;
mod metrics;
mod prune;
mod receipt;
mod record;
mod statement;
mod store;
mod trial;
mod unix;

pub use acceptance::{
    Acceptance, Coverage, Decision, Delivered, Discrepancy, Finding, Judge, Level,
};
pub use bundle::Bundle;
pub use contract::{Absent, Baseline, Bound, Check, CheckKind, Contract, Output, Prior, Terms};
pub use durable::write_file;
pub use envelope::Envelope;
pub use handback::{AgentRun, Handback, ModelUsage};
pub use home::Home;
pub use key::{Algorithm, Key, KeyId};
pub use keyring::{Authentic, Keyring, Refusal, Role};
pub use keys::{KeyError, KeyListing, Signer};
pub use log::{Listed, log};
pub use metrics::{MAX_NUMBER, Metrics};
pub use prune::{Pruned, prune};
pub use receipt::{
    Heading, MeasureRequest, Outcome, Place, ProcedureUsed, QuoteRequest, Reading, Receipt,
    Request, RunRequest, Scope, SearchRequest, Source,
};
pub use record::Record;
pub use statement::{Issue, Predicate, Sealed, Statement, Subject};
pub use store::{Store, StoreError};
pub use trial::{CheckTrial, Confined, Means, Run, TestOutcome, TrialRun, TriedTest};
