//! What every other crate is written in: ids, digests, paths, time, errors, and text.

pub mod escape;
pub mod input;
pub mod json;
pub mod json_lines;
pub mod secrets;

mod code;
mod decoding;
mod digest;
mod exit;
mod failure;
mod id;
mod path;
mod surrogates;
mod time;
mod unix;

pub use code::Code;
pub use digest::Digest;
pub use exit::Exit;
pub use failure::{Explain, Failure};
pub use id::{BadId, Id, Kind};
pub use path::RootPath;
pub use time::{Time, parse_duration};
