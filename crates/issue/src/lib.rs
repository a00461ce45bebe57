//! The worker's four verbs. Each one observes something and gives [`Evidence`], which is the only
//! thing that can be signed as a receipt.

pub mod signer;

mod citations;
mod evidence;
mod issuer;
mod measure;
mod quote;
mod run;
mod search;

pub use citations::{Cited, citations};
pub use evidence::{Evidence, Issued, contract_digest};
pub use issuer::{Issuer, Receipted};
pub use measure::{Measure, Measured, MeasuredFile, measure, measure_file};
pub use quote::{Quote, Quoted, quote};
pub use receipt_observe::{Fetching, PDF_JOB, Progress, serve_pdf};
pub use run::{Ran, Run, run};
pub use search::{Search, Searched, search};
