//! The socket signer: it measures and signs for workers that cannot read its key.

mod listener;
mod service;

pub use listener::Listener;
pub use service::Service;
