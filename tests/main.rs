//! The one integration-test binary; each module covers one subject.

mod contracts;
mod counters;
mod first_steps;
mod mcp;
mod schemas;
mod set_up;
mod signer;
mod vectors;
mod world;
