//! Whether a file holds nothing that a reader would see.

use std::io::{self, BufRead};

use encoding_rs::UTF_8;
use unicode_width::UnicodeWidthChar;

/// Stops at the first visible character. A byte order mark selects UTF-16.
pub fn is_blank(bytes: &mut dyn BufRead) -> io::Result<bool> {
    let (mut decoder, mut text) = (UTF_8.new_decoder(), String::with_capacity(4096));
    loop {
        let chunk = bytes.fill_buf()?;
        let is_last = chunk.is_empty();
        text.clear();
        let (_, taken, _) = decoder.decode_to_string(chunk, &mut text, is_last);
        bytes.consume(taken);
        let is_blank = text.chars().all(is_unseen);
        if is_last || !is_blank {
            return Ok(is_blank);
        }
    }
}

pub fn is_unseen(c: char) -> bool {
    c.is_whitespace() || c == '\0' || c.width() == Some(0)
}
