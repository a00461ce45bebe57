//! What passes over the socket: one line of JSON each way, and then the connection ends.

use std::path::PathBuf;

use receipt_base::{Code, Digest, RootPath, input};

use crate::{Measure, Quote, Search};
use serde::{Deserialize, Serialize};

use super::SignerError;

pub const MAX_CLIENTS: usize = 256;
pub const SCHEMA: u32 = 1;
pub const REQUEST: input::Limit = input::Limit { what: "a request to a signer", mib: 4 };
pub const ANSWER: input::Limit = input::Limit { what: "a signer's answer", mib: 1024 };

/// A question. There is no place in it for a figure, a file's digest or a payload.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    pub schema: u32,
    /// The real path of the client's root. Every other path is in its recorded form, from there.
    pub root: PathBuf,
    #[serde(default)]
    pub contract: Option<Digest>,
    /// Files that the client is writing. A receipt of their folder says that it leaves them out.
    #[serde(default)]
    pub except: Vec<RootPath>,
    pub ask: Ask,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ask {
    Measure(Measure),
    Search(Search),
    Quote(Quote),
    Citations(RootPath),
    /// Where the signer keeps its keys, so that `doctor` can try to read them.
    Keys,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer<R> {
    Issued { envelope: String, manifest: Option<String>, report: R },
    Keys(PathBuf),
    Error { code: Code, message: String, hint: String },
}

/// Reads a request. It looks at nothing but `line`.
pub fn parse_request(line: &[u8]) -> Result<Request, SignerError> {
    let bad = SignerError::BadRequest;
    REQUEST.admit("it", line.len() as u64).map_err(|error| bad(error.to_string()))?;
    let request: Request = serde_json::from_slice(line).map_err(|error| bad(error.to_string()))?;
    match request.schema {
        SCHEMA => Ok(request),
        other => Err(bad(format!("its schema is {other}, not {SCHEMA}"))),
    }
}
