//! The worker's four verbs. Each one observes something and gives [`Evidence`], which is the only
//! thing that can be signed as a receipt.

pub mod signer;

mod evidence;
mod issuer;
mod measure;
mod quote;
mod run;
mod search;

pub use evidence::{Evidence, Issued, contract_digest};
pub use issuer::{Issuer, Receipted};
pub use measure::{Measure, Measured, MeasuredFile, measure, measure_file};
pub use quote::{Quote, Quoted, quote};
pub use run::{Ran, Run, run};
pub use search::{Search, Searched, search};
