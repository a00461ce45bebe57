//! Raw bytes to text, a piece at a time: UTF-8, or UTF-16 if a BOM says so. The BOM is dropped, and
//! whatever is not well formed becomes U+FFFD.

use encoding_rs::{CoderResult, Decoder, UTF_8};

const PIECE: usize = 64 * 1024;

pub(crate) struct Decoding {
    decoder: Decoder,
    piece: String,
}

impl Decoding {
    pub(crate) fn new() -> Self {
        Self { decoder: UTF_8.new_decoder(), piece: String::new() }
    }

    pub(crate) fn feed(&mut self, bytes: &[u8], sink: impl FnMut(&str)) {
        self.decode(bytes, false, sink);
    }

    pub(crate) fn finish(mut self, sink: impl FnMut(&str)) {
        self.decode(&[], true, sink);
    }

    fn decode(&mut self, mut bytes: &[u8], last: bool, mut sink: impl FnMut(&str)) {
        loop {
            self.piece.clear();
            // The margin leaves room for a character that the call before left unfinished.
            self.piece.reserve(bytes.len().min(PIECE) + 16);
            let (result, read, _) = self.decoder.decode_to_string(bytes, &mut self.piece, last);
            sink(&self.piece);
            bytes = &bytes[read..];
            if result == CoderResult::InputEmpty {
                return;
            }
        }
    }
}
