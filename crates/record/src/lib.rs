//! Keys, envelopes, statements and the store. Measures nothing.

mod failure;

pub use failure::{Explain, Failure};
