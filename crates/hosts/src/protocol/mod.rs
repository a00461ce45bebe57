//! What a host tells its hook, and what the hook says back.

mod answer;
mod moment;
mod payload;
mod prompt;

pub use answer::{Answer, Rendered};
pub(crate) use answer::{decision, reason};
pub use moment::{Manner, Moment, Place, Source, Stop};
pub(crate) use payload::Payload;
pub(crate) use prompt::{contract_in, contract_in_prompt};
