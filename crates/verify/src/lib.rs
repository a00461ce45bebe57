//! Checking receipts, claims and replies.

pub mod claim;
pub mod recount;
