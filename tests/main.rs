//! The one integration-test binary; each module covers one subject.

mod counters;
mod first_steps;
mod vectors;
mod world;
