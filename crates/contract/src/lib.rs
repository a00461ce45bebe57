//! Contracts: what "done" means, said before the work and decided from evidence after it.

pub mod session;
pub mod standing;

mod accept;
mod brief;
mod checkout;
mod confirm;
mod dispatch;
mod draft;
mod history;
mod inspect;
mod neighbours;
mod originals;
mod outcome;
mod paths;
mod patterns;
mod powers;
mod results;
mod review;
mod roles;
mod scan;
mod stages;
mod stop;
mod supervise;
mod survey;
mod usual;
mod workplace;

pub use accept::{Accept, Look, accept, check};
pub use brief::brief;
pub use confirm::verify;
pub use dispatch::{Dispatch, Dispatched, dispatch};
pub use draft::{BadContract, Draft, Typed};
pub use history::History;
pub use outcome::{Checked, Decided, Findings};
pub use powers::{Powers, Progress};
pub use review::{Base, Review, Reviewed, review};
pub use stop::{Binding, StopOutcome, Stopping, record_lapse, stop};
pub use supervise::{Supervise, Supervised, supervise};
