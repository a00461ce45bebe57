//! Contracts, acceptance and reports.

pub mod handback;
pub mod report;
