//! The tuned counter for procedure `text`, version 1.
//!
//! Text is cut into blocks of 64 code units. `classify` turns a block into bit masks with SIMD,
//! and `tally` turns the masks into counts with shifts and popcounts, so the cost does not depend
//! on how long the lines or words are.

mod classify;
mod level;
mod planes;
mod scan;
mod tally;

pub use level::SimdLevel;

use scan::{Form, Scanner};

/// A NUL within this many bytes of the start makes a file binary.
const NUL_WINDOW: u64 = 8000;

const LONE_CR_NOTE: &str = "has a CR with no LF after it, which ends no line";
const UNSPACED_NOTE: &str = "mostly in a script without spaces between words, so `chars` gives its length better than `words`";

/// What procedure `text` finds in one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counts {
    /// `utf-8`, `utf-8-bom`, `utf-16le`, `utf-16be` or `binary`, decided by the bytes alone.
    pub encoding: &'static str,
    /// Every metric by name; `bytes` alone for a binary file that was not counted as text.
    pub metrics: Vec<(&'static str, u64)>,
    /// Reasons why a count may surprise. A binary file has none.
    pub notes: Vec<&'static str>,
}

/// Counts a file that arrives in pieces of any size. It allocates nothing until it finishes.
#[derive(Debug)]
pub struct Counter {
    as_text: bool,
    bytes: u64,
    early_nul: bool,
    scanner: Scanner,
}

impl Counter {
    /// A counter on the best SIMD that this machine has. With `as_text`, a binary file gets the
    /// text metrics too.
    pub fn new(as_text: bool) -> Self {
        Self::with_level(as_text, SimdLevel::best())
    }

    /// A counter held to one SIMD level, so that each can be tested.
    pub fn with_level(as_text: bool, level: SimdLevel) -> Self {
        Self { as_text, bytes: 0, early_nul: false, scanner: Scanner::new(level) }
    }

    /// Takes the next bytes of the file.
    pub fn feed(&mut self, bytes: &[u8]) {
        let watched = NUL_WINDOW.saturating_sub(self.bytes).min(bytes.len() as u64);
        self.early_nul |= memchr::memchr(0, &bytes[..watched as usize]).is_some();
        self.bytes += bytes.len() as u64;

        let text = self.scanner.read_bom(bytes);
        if self.as_text || !self.is_binary() {
            self.scanner.feed(text);
        }
    }

    /// Ends the file.
    pub fn finish(self) -> Counts {
        let binary = self.is_binary();
        let encoding = if binary { "binary" } else { self.scanner.form().name() };
        let bytes = ("bytes", self.bytes);
        if binary && !self.as_text {
            return Counts { encoding, metrics: vec![bytes], notes: Vec::new() };
        }

        let totals = self.scanner.finish();
        let metrics = vec![
            ("lines", totals.lines),
            ("nonempty_lines", totals.lines - totals.empty_lines),
            ("nonblank_lines", totals.nonblank_lines),
            ("newlines", totals.newlines),
            ("words", totals.words),
            ("chars", totals.chars),
            ("h2_lexical", totals.h2_lexical),
            bytes,
        ];
        let mut notes = Vec::new();
        if !binary && totals.after_lone_cr != 0 {
            notes.push(LONE_CR_NOTE);
        }
        if !binary && totals.unspaced_chars > totals.ink_chars / 2 {
            notes.push(UNSPACED_NOTE);
        }
        Counts { encoding, metrics, notes }
    }

    fn is_binary(&self) -> bool {
        self.early_nul && matches!(self.scanner.form(), Form::Utf8 | Form::Utf8Bom)
    }
}
