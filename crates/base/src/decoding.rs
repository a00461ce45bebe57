//! Raw bytes to text, a piece at a time: UTF-8, or UTF-16 if a BOM says so. The BOM is dropped, and
//! whatever is not well formed becomes U+FFFD.

use encoding_rs::{CoderResult, Decoder, UTF_8};

const PIECE: usize = 64 * 1024;

#[derive(Default)]
pub struct Decoding {
    /// Made when the bytes first turn out not to be text as they are.
    decoder: Option<Decoder>,
    is_past_start: bool,
    piece: String,
}

impl Decoding {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn feed(&mut self, bytes: &[u8], mut sink: impl FnMut(&str)) {
        if self.decoder.is_none()
            && let Ok(text) = simdutf8::basic::from_utf8(bytes)
            && !text.starts_with('\u{feff}')
        {
            self.is_past_start |= !text.is_empty();
            return sink(text);
        }
        self.decode(bytes, false, sink);
    }

    pub fn finish(mut self, sink: impl FnMut(&str)) {
        if self.decoder.is_some() {
            self.decode(&[], true, sink);
        }
    }

    fn decode(&mut self, mut bytes: &[u8], last: bool, mut sink: impl FnMut(&str)) {
        let decoder = self.decoder.get_or_insert_with(|| match self.is_past_start {
            true => UTF_8.new_decoder_without_bom_handling(),
            false => UTF_8.new_decoder(),
        });
        loop {
            self.piece.clear();
            // The margin leaves room for a character that the call before left unfinished.
            self.piece.reserve(bytes.len().min(PIECE) + 16);
            let (result, read, _) = decoder.decode_to_string(bytes, &mut self.piece, last);
            sink(&self.piece);
            bytes = &bytes[read..];
            if result == CoderResult::InputEmpty {
                return;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn where_the_bytes_are_cut_makes_no_difference() {
        let cases: [(&[u8], &str); 6] = [
            (b"a\xC3\xA9b", "aéb"),
            (b"\xEF\xBB\xBF\xEF\xBB\xBFa", "\u{feff}a"),
            (b"a\xEF\xBB\xBFb", "a\u{feff}b"),
            (b"\xFF\xFEa\0b\0", "ab"),
            (b"a\xFF\xFEb", "a\u{fffd}\u{fffd}b"),
            (b"ab\xE2\x82", "ab\u{fffd}"),
        ];
        for (bytes, expected) in cases {
            for (one, two) in (0..=bytes.len()).flat_map(|two| (0..=two).map(move |one| (one, two)))
            {
                let (mut decoding, mut text) = (Decoding::new(), String::new());
                for piece in [&bytes[..one], &bytes[one..two], &bytes[two..]] {
                    decoding.feed(piece, |piece| text.push_str(piece));
                }
                decoding.finish(|piece| text.push_str(piece));
                assert_eq!(text, expected, "cut at {one} and {two}");
            }
        }
    }
}
