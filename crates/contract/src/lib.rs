//! Contracts, acceptance and reports.

pub mod handback;
