//! The one integration-test binary; each module covers one subject.

mod contracts;
mod conventions;
mod counters;
mod envelopes;
mod exporting;
mod first_steps;
mod forge;
mod forgeries;
mod frozen;
mod hooks;
mod keys;
mod mcp;
mod measuring;
mod pages;
mod paths;
mod quoting;
mod replies;
mod running;
mod schemas;
mod searching;
mod set_up;
mod signer;
mod store;
mod vectors;
mod verifying;
mod world;
