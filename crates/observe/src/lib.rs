//! Carries out a request on the files under a root, and signs nothing.
//!
//! The worker's verbs and the verifier both come here, so a search or a quote is done again by the
//! same code. Text is the exception: each side brings a counter of its own.

mod citations;
mod file;
mod quote;
mod run;
mod search;
mod source;

pub use citations::{Checked, Citations, Fetching, Progress, citations};
pub use file::{Counted, TextCounter, format_of, not_given, read_file};
pub use quote::{Quoted, quotation, quote, recorded};
pub use run::{Launch, Ran, passed, run, run_with};
pub use search::{Hit, Searched, pattern, search, search_again, search_under};
pub use source::{PDF_JOB, serve_pdf};
