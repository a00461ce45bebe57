//! The hosts crate, through its public functions.

mod answers;
mod captures;
mod doctor;
mod grants;
mod init;
mod project;
mod stops;
