//! Which rules hold for a text: that depends on the procedure's version, and on what the text came from.

use crate::definitions::Version;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    Text,
    Markdown,
    Json,
    /// What a reader sees of it.
    Html,
    Pdf,
}

#[derive(Clone, Copy)]
pub(super) struct Rules {
    pub version: Version,
    pub medium: Medium,
}

impl Rules {
    /// Whether the rules that version 2 added hold (spec Q24 to Q30).
    pub(super) fn since_2(self) -> bool {
        self.version >= Version::Two
    }
}
