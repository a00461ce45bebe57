//! Checking receipts, claims and replies.
