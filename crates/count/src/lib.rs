//! The tuned text counter.
