//! Contracts: what "done" means, said before the work and decided from evidence after it.

mod accept;
mod dispatch;
mod draft;
mod history;
mod inspect;
mod outcome;
mod patterns;
mod roles;
mod stages;
mod stop;
mod supervise;
mod survey;

pub use accept::{Accept, Look, accept, check};
pub use dispatch::{Dispatch, Dispatched, brief, dispatch};
pub use draft::Draft;
pub use history::History;
pub use outcome::{Checked, Decided, Findings};
pub use stop::{Binding, Powers, StopOutcome, Stopping, record_lapse, stop};
pub use supervise::{Supervise, Supervised, supervise};
