//! Masks a program's output as it comes.

use super::{known, mask, may_hold_one};

/// A piece this long may have been cut off by a full buffer, and not by the program.
const BUFFERED: usize = 512;

/// No more of an unfinished line is held back.
const MOST_HELD: usize = 4096;

#[derive(Default)]
pub struct Masker {
    held: Vec<u8>,
}

impl Masker {
    /// Passes `piece` on, but for the end of a line that may go on in the next. A short piece, such
    /// as a dot that shows progress, is not kept waiting.
    pub fn feed(&mut self, piece: &[u8], mut take: impl FnMut(&[u8])) {
        let mut text = std::mem::take(&mut self.held);
        text.extend_from_slice(piece);
        let lines = memchr::memrchr(b'\n', &text).map_or(0, |last| last + 1);
        let ends_in_part =
            |value: &str| (3..value.len()).any(|end| text.ends_with(&value.as_bytes()[..end]));
        let may_go_on = piece.len() >= BUFFERED || !piece.is_empty() && known::any(ends_in_part);
        if may_go_on && text.len() - lines <= MOST_HELD {
            self.held = text.split_off(lines);
        }
        if !may_hold_one(&text, "\":") {
            return take(&text);
        }
        for chunk in text.utf8_chunks() {
            take(mask(chunk.valid()).as_bytes());
            take(chunk.invalid());
        }
    }

    pub fn finish(mut self, take: impl FnMut(&[u8])) {
        self.feed(&[], take);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_that_a_full_buffer_cuts_in_two_is_masked() {
        let (mut masker, mut shown, start) = (Masker::default(), Vec::new(), "a\n".repeat(2048));
        for piece in [format!("{start}API_TOKEN=ab").as_bytes(), b"cd \xff"] {
            masker.feed(piece, |masked| shown.extend_from_slice(masked));
        }
        assert_eq!(shown, [start.as_bytes(), b"API_TOKEN=*** \xff"].concat());
    }
}
