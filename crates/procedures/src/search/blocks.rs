//! Reads a file as blocks of whole lines. Where a block ends depends on the file's bytes alone, so
//! every reader of one file finds the same near misses.

use std::io::{self, BufRead};

use encoding_rs::{Encoding, UTF_8};
use receipt_base::input::Decoding;

const STEP: usize = 64 * 1024;
const MAX_LINE: usize = 256 << 20;
/// How much of the text before a block is kept, for a phrase that is wrapped across its start.
const CONTEXT: usize = 1024;

pub(super) struct Block<'a> {
    /// Some text of the block before, then this one's lines.
    pub text: &'a [u8],
    /// Where this block's lines start in `text`.
    pub start: usize,
    pub is_last: bool,
    /// In a UTF-16 file, the bytes read since the block before.
    pub undecoded: &'a [u8],
}

/// Buffers that serve one file after another.
#[derive(Default)]
pub(super) struct Blocks {
    text: Vec<u8>,
    utf16: Vec<u8>,
}

impl Blocks {
    /// UTF-16 with a BOM comes as UTF-8, and anything else as it is, less a BOM.
    pub fn read(
        &mut self,
        reader: &mut dyn BufRead,
        mut each: impl FnMut(Block),
    ) -> io::Result<()> {
        let Self { text, utf16 } = self;
        text.clear();
        utf16.clear();
        let mut ended = append_step(reader, text)?;
        let mut decoding = None;
        match Encoding::for_bom(text) {
            Some((encoding, len)) if encoding == UTF_8 => drop(text.drain(..len)),
            Some(_) => {
                std::mem::swap(text, utf16);
                text.clear();
                decoding = Some(Decoding::new());
            }
            None => {}
        }
        let (mut start, mut fresh, mut fed) = (0, 0, 0);
        loop {
            if let Some(decoding) = &mut decoding {
                decoding.feed(&utf16[fed..], |piece| text.extend_from_slice(piece.as_bytes()));
            }
            if ended {
                break;
            }
            if let Some(last_lf) = memchr::memrchr(b'\n', &text[fresh..]) {
                let end = fresh + last_lf + 1;
                each(Block { text: &text[..end], start, is_last: false, undecoded: utf16 });
                utf16.clear();
                start = end.min(CONTEXT);
                text.drain(..end - start);
            } else if text.len() - start > MAX_LINE {
                let limit = format!("a line is over {} MiB, too long to search", MAX_LINE >> 20);
                return Err(io::Error::new(io::ErrorKind::FileTooLarge, limit));
            }
            (fresh, fed) = (text.len(), utf16.len());
            ended = append_step(reader, if decoding.is_some() { utf16 } else { text })?;
        }
        if let Some(decoding) = decoding {
            decoding.finish(|piece| text.extend_from_slice(piece.as_bytes()));
        }
        each(Block { text, start, is_last: true, undecoded: utf16 });
        Ok(())
    }
}

/// Appends the next [`STEP`] bytes, and says whether the file ended first.
fn append_step(reader: &mut dyn BufRead, buffer: &mut Vec<u8>) -> io::Result<bool> {
    let mut wanted = STEP;
    while wanted > 0 {
        let available = match reader.fill_buf() {
            Ok([]) => return Ok(true),
            Ok(available) => available,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return Err(error),
        };
        let taken = available.len().min(wanted);
        buffer.extend_from_slice(&available[..taken]);
        reader.consume(taken);
        wanted -= taken;
    }
    Ok(false)
}
