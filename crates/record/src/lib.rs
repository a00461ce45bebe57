//! Keys, envelopes, statements and the store. Measures nothing.

pub mod private;

mod acceptance;
mod approval;
mod bundle;
mod commands;
mod contract;
mod durable;
mod envelope;
mod export;
mod handback;
mod home;
mod key;
mod key_error;
mod key_store;
mod log;
mod metrics;
mod output;
mod prune;
mod receipt;
mod record;
mod records;
mod refusal;
mod signer;
mod statement;
mod store;
mod trial;
mod trust;
mod typed_id;

pub use acceptance::{
    Acceptance, ClaimStatus, Coverage, Decision, Delivered, Discrepancy, Files, Finding, InGit,
    Judge, Level, WeighedClaim,
};
pub use bundle::Bundle;
pub use contract::{Absent, Baseline, Bound, Check, CheckKind, Contract, Output, Prior, Terms};
pub use envelope::Envelope;
pub use export::{Exported, Selection, export};
pub use handback::{AgentRun, Handback, ModelUsage};
pub use home::Home;
pub use key::{Algorithm, Key, KeyId};
pub use key_error::KeyError;
pub use key_store::KeyListing;
pub use log::{Assignment, Listed, log};
pub use metrics::{MAX_NUMBER, Metrics};
pub use output::{OutputError, OutputKind};
pub use prune::{Pruned, prune};
pub use receipt::{
    Citation, CitationsRequest, Heading, MeasureRequest, Outcome, Place, ProcedureUsed,
    QuoteRequest, Reading, Receipt, Request, RunRequest, Scope, SearchRequest, Source, Tests,
};
pub use record::Record;
pub use records::Records;
pub use refusal::Refusal;
pub use signer::{Sealed, Signable, Signer};
pub use statement::{Issue, Predicate, Statement, Subject};
pub use store::{Hold, Store, StoreError};
pub use trial::{CheckTrial, Confined, Means, Run, TestOutcome, TrialRun, TriedTest};
pub use trust::{Authentic, Keyring, Role};
pub use typed_id::{TypedId, Unresolved};
