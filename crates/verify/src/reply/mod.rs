//! Reading a worker's message, as it came, into claims. Judges nothing.

mod blocked;
mod ids;
mod outline;
mod records;

use receipt_record::RootPath;

pub use self::{blocked::blocked, ids::cited};
use crate::claim::{Claim, Exhibit, Unchecked};

/// The tree that a reply speaks of.
pub trait Files {
    /// The path inside the root that a relative or absolute spelling means, whether or not it exists.
    fn locate(&self, typed: &str) -> Option<RootPath>;
    fn is_file(&self, path: &RootPath) -> bool;
    fn is_folder(&self, path: &RootPath) -> bool;
    /// The files anywhere in the tree with this base name or path suffix. May walk the tree.
    fn find_by_name(&self, file_name: &str) -> Vec<RootPath>;
}

/// What a reply says, each thing once.
#[derive(Debug, Default)]
pub struct Statements {
    pub claims: Vec<Claim>,
    pub unchecked: Vec<Unchecked>,
}

/// Reads `text`, given the results of the authentic receipts that came with it.
pub fn read(_text: &str, _exhibits: &[Exhibit], _files: &dyn Files) -> Statements {
    Statements::default()
}
