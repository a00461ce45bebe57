//! The definitions of lines, words and headings, applied to a sketch of the text.

use super::runs::{count_runs, find_runs};

const LF: u8 = b'\n';
const CR: u8 = b'\r';
/// Bytes kept from one piece to the next: all but one of the longest pattern, `LF # # CR LF`.
const CONTEXT: usize = 4;

#[derive(Debug, Default)]
pub(super) struct Found {
    pub lines: u64,
    pub empty_lines: u64,
    /// Lines whose content is white space alone, and not empty.
    pub white_lines: u64,
    pub newlines: u64,
    pub words: u64,
    pub h2_lexical: u64,
}

#[derive(Debug)]
pub(super) struct Sketch {
    /// The last [`CONTEXT`] bytes already counted, and then the piece being counted.
    text: Vec<u8>,
    /// Whether the line that runs into this piece has had only white space so far.
    white_so_far: bool,
    found: Found,
}

impl Sketch {
    pub(super) fn new() -> Self {
        // With an LF before the text, every line starts after one.
        Self { text: vec![LF; CONTEXT], white_so_far: true, found: Found::default() }
    }

    /// Counts the piece that `append` adds to the end of the buffer.
    pub(super) fn extend(&mut self, append: impl FnOnce(&mut Vec<u8>)) {
        append(&mut self.text);
        self.found.newlines += self.count(|&[a]| a == LF);
        self.found.words += self.count(|&[a, b]| is_white(a) & !is_white(b));
        self.found.empty_lines +=
            self.count(|&[a, b, c]| (c == LF) & (last_of_content(a, b) == LF));
        self.found.white_lines += self.count_white_lines();
        self.found.h2_lexical += self.count(is_h2);

        let len = self.text.len() - CONTEXT;
        self.white_so_far = self.is_white_up_to(len);
        self.text.drain(..len);
    }

    /// Adds the last line, if no LF ends it.
    pub(super) fn finish(self) -> Found {
        let mut found = self.found;
        let unended = !self.text.ends_with(b"\n");
        found.lines = found.newlines + u64::from(unended);
        found.white_lines += u64::from(unended && self.white_so_far);
        found.h2_lexical += u64::from(self.text.ends_with(b"\n##"));
        found
    }

    fn count_white_lines(&self) -> u64 {
        // Only a line that ends in white space can be one, and few do.
        let ends = find_runs(self.ending_in_piece(3), |&[a, b, c]| {
            let last = last_of_content(a, b);
            (c == LF) & (last != LF) & is_white(last)
        });
        ends.filter(|&end| self.is_white_up_to(end)).count() as u64
    }

    /// Whether a line has only white space from its start up to this place in the piece.
    fn is_white_up_to(&self, end: usize) -> bool {
        let before = &self.text[CONTEXT..][..end];
        let stop = before.iter().rfind(|&&byte| byte == LF || !is_white(byte));
        stop.map_or(self.white_so_far, |&byte| byte == LF)
    }

    fn count<const N: usize>(&self, test: impl Fn(&[u8; N]) -> bool) -> u64 {
        count_runs(self.ending_in_piece(N), test)
    }

    /// The bytes of every run of `len` that ends in this piece, so that none is seen twice.
    fn ending_in_piece(&self, len: usize) -> &[u8] {
        &self.text[CONTEXT + 1 - len..]
    }
}

/// The six code points of `White_Space` in ASCII.
fn is_white(byte: u8) -> bool {
    matches!(byte, b'\t'..=b'\r') | (byte == b' ')
}

/// Of the two bytes before an LF, the one that ends the line's content; an LF if it has none.
fn last_of_content(a: u8, b: u8) -> u8 {
    if b == CR { a } else { b }
}

/// Whether the last of these bytes is the one that shows its line to be a heading.
#[inline(always)]
fn is_h2(&[a, b, c, d, e]: &[u8; 5]) -> bool {
    let opens = |lf, first, second| (lf == LF) & (first == b'#') & (second == b'#');
    (opens(b, c, d) & ((e == b' ') | (e == b'\t') | (e == LF)))
        | (opens(a, b, c) & (d == CR) & (e == LF))
}
