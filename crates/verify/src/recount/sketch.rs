//! The definitions of lines, words and headings, applied to a sketch of the text.

use memchr::memchr;

use super::runs::count_runs;

const LF: u8 = b'\n';
const CR: u8 = b'\r';
/// Bytes kept from one piece to the next: all but one of the longest pattern, `LF # # CR LF`.
const CONTEXT: usize = 4;
/// Lines shorter than this on average are quicker to read through than to skip.
const SHORT_LINE: u64 = 24;

#[derive(Debug, Default)]
pub(super) struct Found {
    pub lines: u64,
    pub empty_lines: u64,
    pub nonblank_lines: u64,
    pub newlines: u64,
    pub words: u64,
    pub h2_lexical: u64,
}

#[derive(Debug)]
pub(super) struct Sketch {
    /// The last [`CONTEXT`] bytes already counted, and then the piece being counted.
    text: Vec<u8>,
    /// Whether the current line is already among the non-blank ones.
    line_counted: bool,
    found: Found,
}

impl Sketch {
    pub(super) fn new() -> Self {
        // With an LF before the text, every line starts after one.
        Self { text: vec![LF; CONTEXT], line_counted: false, found: Found::default() }
    }

    /// Counts the piece that `append` adds to the end of the buffer.
    pub(super) fn extend(&mut self, append: impl FnOnce(&mut Vec<u8>)) {
        append(&mut self.text);
        let newlines = self.count(|[a]| a == LF);
        self.found.newlines += newlines;
        self.found.words += self.count(|[a, b]| is_white(a) & !is_white(b));
        self.found.empty_lines +=
            self.count(|[a, b, c]| ((b == LF) | ((a == LF) & (b == CR))) & (c == LF));
        self.found.h2_lexical += self.count_headings();

        let piece = &self.text[CONTEXT..];
        self.found.nonblank_lines += if newlines * SHORT_LINE > piece.len() as u64 {
            nonblank_by_reading(piece, &mut self.line_counted)
        } else {
            nonblank_by_skipping(piece, &mut self.line_counted)
        };
        self.text.drain(..piece.len());
    }

    pub(super) fn finish(self) -> Found {
        let mut found = self.found;
        found.lines = found.newlines + u64::from(!self.text.ends_with(b"\n"));
        found.h2_lexical += u64::from(self.text.ends_with(b"\n##"));
        found
    }

    fn count_headings(&self) -> u64 {
        if memchr(b'#', &self.text).is_none() {
            return 0;
        }
        let opens = |a, b, c| (a == LF) & (b == b'#') & (c == b'#');
        self.count(|[a, b, c, d]| opens(a, b, c) & ((d == b' ') | (d == b'\t') | (d == LF)))
            + self.count(|[a, b, c, d, e]| opens(a, b, c) & (d == CR) & (e == LF))
    }

    /// How many runs of `N` bytes end in the current piece and pass `test`.
    fn count<const N: usize>(&self, test: impl Fn([u8; N]) -> bool) -> u64 {
        count_runs(&self.text[CONTEXT + 1 - N..], test)
    }
}

/// The six code points of `White_Space` in ASCII.
fn is_white(byte: u8) -> bool {
    matches!(byte, b'\t'..=b'\r') | (byte == b' ')
}

/// Counts each line at its first byte that is not white space, looking at every byte.
fn nonblank_by_reading(piece: &[u8], line_counted: &mut bool) -> u64 {
    let mut lines = 0;
    for &byte in piece {
        lines += u64::from(!is_white(byte) & !*line_counted);
        *line_counted = (*line_counted & (byte != LF)) | !is_white(byte);
    }
    lines
}

/// The same count, jumping from that byte to the end of its line.
fn nonblank_by_skipping(mut piece: &[u8], line_counted: &mut bool) -> u64 {
    let mut lines = 0;
    loop {
        let next = if *line_counted {
            memchr(LF, piece)
        } else {
            piece.iter().position(|&byte| !is_white(byte))
        };
        let Some(at) = next else { return lines };
        *line_counted = !*line_counted;
        lines += u64::from(*line_counted);
        piece = &piece[at + 1..];
    }
}
