//! Contracts, acceptance and reports.
