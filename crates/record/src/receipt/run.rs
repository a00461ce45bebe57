//! What the receipt of a run says of its tests, beside their counts.

use std::ops::Not;

use receipt_base::RootPath;
use receipt_base::secrets;
use serde::{Deserialize, Serialize};

use super::RunRequest;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tests {
    pub runners: Vec<String>,
    /// The first [`Tests::MAX_NAMES`] in order, as is `skipped`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub failed: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skipped: Vec<String>,
    /// A runner broke off, or left tests unrun. No bound on failures holds of such a run.
    #[serde(default, skip_serializing_if = "Not::not")]
    pub unfinished: bool,
    /// The words by which the command left out tests. Such a run backs no "all tests pass".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subset: Option<String>,
}

impl Tests {
    pub const MAX_NAMES: usize = 50;
}

impl RunRequest {
    /// Whether this is a run of `argv`, whose secrets were masked when it was signed.
    pub fn is_of(&self, argv: &[String]) -> bool {
        self.argv == argv || self.argv == secrets::mask_command(argv)
    }

    /// Whether the receipt is bound to all the files under the root, and perhaps to ignored ones too.
    pub fn covers_root(&self) -> bool {
        self.inputs.is_empty() || self.inputs.iter().any(RootPath::is_root)
    }
}
