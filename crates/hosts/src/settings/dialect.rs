//! How far a host's JSON may stray from the standard. Past that, it passes over the whole file.

use jsonc_parser::{ParseOptions, parse_to_value};

use super::json::SYNTAX;
use crate::file::Text;

#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    pub comments: bool,
    pub trailing_commas: bool,
    pub bom: bool,
}

impl Dialect {
    /// What `text`, which is otherwise well formed, has that the host refuses.
    pub fn fault(self, text: &Text) -> Option<&'static str> {
        let parses = |allow_comments, allow_trailing_commas| {
            let syntax = ParseOptions { allow_comments, allow_trailing_commas, ..SYNTAX };
            parse_to_value(&text.content, &syntax).is_ok()
        };
        if !self.bom && !text.bom.is_empty() {
            Some("a byte order mark")
        } else if !self.comments && !parses(false, true) {
            Some("a comment")
        } else if !self.trailing_commas && !parses(true, false) {
            Some("a trailing comma")
        } else {
            None
        }
    }
}
