//! The hosts crate, through its public functions.

mod answers;
mod captures;
mod stops;
