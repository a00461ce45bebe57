//! Checking receipts, claims and replies.

pub mod recount;
