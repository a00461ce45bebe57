//! Reading a worker's message, as it came, into claims. Judges nothing.
//!
//! 1. Structure: `outline` reduces the message to nested lines, and `token` and `sentence` cut those up.
//! 2. Grammar: `grammar` finds subjects, verbs and moods, with the vocabulary in `words`.
//! 3. Statements: `sizes`, `writing`, `runs`, `searches` and `quotes` each read one kind, and `survey`
//!    gathers them.
//! 4. Claims: `tie` finds the evidence that each statement is about.

mod blocked;
mod columns;
mod echo;
mod evidence;
mod grammar;
mod ids;
mod label;
mod outline;
mod quantity;
mod quotes;
mod records;
mod runs;
mod scope;
mod searches;
mod sentence;
mod sizes;
mod statement;
mod survey;
#[cfg(test)]
mod tests;
mod tie;
mod token;
mod words;
mod writing;

use receipt_base::RootPath;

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
    /// Whether `folder` holds a file that git does not ignore, and that is not known, or cannot be listed.
    fn holds_other(&self, _folder: &RootPath, _is_known: &dyn Fn(&RootPath) -> bool) -> bool {
        false
    }
    /// A figure of the file as it is now, if it can be had.
    fn figure(&self, _: &RootPath, _metric: &str) -> Option<u64> {
        None
    }
}

/// What a reply says, each thing once.
#[derive(Debug, Default)]
pub struct Statements {
    pub claims: Vec<Claim>,
    pub unchecked: Vec<Unchecked>,
}

/// Reads `text`, given the results of the authentic receipts that came with it.
pub fn read(text: &str, exhibits: &[Exhibit], files: &dyn Files) -> Statements {
    let evidence = evidence::Evidence::new(exhibits, files);
    tie::tie(&survey::Survey::of(text, &evidence), &evidence, files)
}
