//! The one integration-test binary; each module covers one subject.

mod counters;
