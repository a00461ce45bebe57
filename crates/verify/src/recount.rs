//! The verifier's own count for procedure `text`, version 1.
//!
//! It shares neither code nor method with the counter that issues receipts, so that a fault in
//! either shows as a mismatch. `decode` reduces the text to a sketch in which only ASCII matters,
//! and `sketch` applies the definitions to that, one plain loop for each.

mod decode;
mod runs;
mod sketch;

use decode::Encoding;
use sketch::Sketch;

/// A NUL among this many first bytes makes a file binary.
const HEAD: usize = 8000;
/// Bytes taken at a time: few enough that every loop after the first reads from the nearest cache.
const PIECE: usize = 16 * 1024;

/// What counting a file again gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recount {
    /// `utf-8`, `utf-8-bom`, `utf-16le`, `utf-16be` or `binary`, decided by the bytes alone.
    pub encoding: &'static str,
    /// Every metric by name; `bytes` alone for a binary file that was not counted as text.
    pub metrics: Vec<(&'static str, u64)>,
}

/// Counts a file that arrives in pieces of any size, in constant memory.
#[derive(Debug)]
pub struct Recounter {
    as_text: bool,
    bytes: u64,
    /// Known once the head of the file is in.
    kind: Option<Kind>,
    /// Bytes not yet decoded: the head, and later the start of a character that a piece cut.
    pending: Vec<u8>,
    chars: u64,
    sketch: Sketch,
}

#[derive(Clone, Copy, Debug)]
struct Kind {
    name: &'static str,
    /// `None` if the file is not to be read as text.
    encoding: Option<Encoding>,
}

impl Recounter {
    /// With `as_text`, a binary file gets the text metrics too.
    pub fn new(as_text: bool) -> Self {
        Self { as_text, bytes: 0, kind: None, pending: Vec::new(), chars: 0, sketch: Sketch::new() }
    }

    /// Takes the next bytes of the file.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.bytes += bytes.len() as u64;
        for piece in bytes.chunks(PIECE) {
            if let Some(Kind { encoding: None, .. }) = self.kind {
                return;
            }
            self.pending.extend_from_slice(piece);
            if self.kind.is_none() && self.pending.len() < HEAD {
                continue;
            }
            if let Some(encoding) = self.kind().encoding {
                self.count(encoding, encoding.settled_len(&self.pending));
            }
        }
    }

    /// Ends the file.
    pub fn finish(mut self) -> Recount {
        let kind = self.kind();
        let mut metrics = Vec::new();
        if let Some(encoding) = kind.encoding {
            self.count(encoding, self.pending.len());
            let found = self.sketch.finish();
            metrics.extend([
                ("lines", found.lines),
                ("nonempty_lines", found.lines - found.empty_lines),
                ("nonblank_lines", found.lines - found.empty_lines - found.white_lines),
                ("newlines", found.newlines),
                ("words", found.words),
                ("chars", self.chars),
                ("h2_lexical", found.h2_lexical),
            ]);
        }
        metrics.push(("bytes", self.bytes));
        Recount { encoding: kind.name, metrics }
    }

    /// The kind of file. The first call decides it from the pending head, and drops any BOM.
    fn kind(&mut self) -> Kind {
        *self.kind.get_or_insert_with(|| {
            let head = &self.pending[..self.pending.len().min(HEAD)];
            let (name, encoding, bom) = match head {
                [0xFF, 0xFE, ..] => ("utf-16le", Encoding::Utf16Le, 2),
                [0xFE, 0xFF, ..] => ("utf-16be", Encoding::Utf16Be, 2),
                [0xEF, 0xBB, 0xBF, ..] => ("utf-8-bom", Encoding::Utf8, 3),
                _ => ("utf-8", Encoding::Utf8, 0),
            };
            let binary = encoding == Encoding::Utf8 && memchr::memchr(0, head).is_some();
            self.pending.drain(..bom);
            if binary {
                Kind { name: "binary", encoding: self.as_text.then_some(encoding) }
            } else {
                Kind { name, encoding: Some(encoding) }
            }
        })
    }

    /// Counts the first `len` pending bytes.
    fn count(&mut self, encoding: Encoding, len: usize) {
        self.sketch.extend(|sketch| self.chars += encoding.decode(&self.pending[..len], sketch));
        self.pending.drain(..len);
    }
}
