//! How far a worker is kept from signing.

use serde::Serialize;

/// What the user's and the project's settings put in force. A flag given to the host, or an
/// administrator's settings, are not seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    /// A worker can read the key.
    Shared,
    /// The host's sandbox keeps a worker from the key.
    Guarded,
    /// Another user holds the key, and a worker cannot change which keys are trusted.
    Isolated,
}
