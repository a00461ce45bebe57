//! Keys, envelopes, statements and the store. Measures nothing.

mod failure;
mod handback;

pub use failure::{Explain, Failure};
pub use handback::{AgentRun, Handback, ModelUsage};
