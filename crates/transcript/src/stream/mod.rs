//! What every format of a worker's output is read with: its objects, its run and its faults.

mod error;
mod objects;
pub(crate) mod run;

pub use error::{Fault, HandbackError};
pub(crate) use objects::{Object, Splitter};
pub(crate) use run::Run;

/// One format. The first object that a host recognises gives it that object and all later ones.
pub(crate) trait Format: Send {
    fn read(&mut self, object: &Object, run: &mut Run) -> Result<(), Fault>;
}

pub(crate) type Recognise = fn(&Object) -> Option<Box<dyn Format>>;
