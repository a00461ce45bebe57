//! Contracts: what "done" means, said before the work and decided from evidence after it.

mod accept;
mod brief;
mod dispatch;
mod draft;
mod history;
mod inspect;
mod outcome;
mod patterns;
mod powers;
mod roles;
mod stages;
mod stop;
mod supervise;
mod survey;
mod workplace;

pub use accept::{Accept, Look, accept, check};
pub use brief::brief;
pub use dispatch::{Dispatch, Dispatched, dispatch};
pub use draft::{BadContract, Draft, Typed};
pub use history::History;
pub use outcome::{Checked, Decided, Findings};
pub use powers::Powers;
pub use stop::{Binding, StopOutcome, Stopping, record_lapse, stop};
pub use supervise::{Supervise, Supervised, supervise};
