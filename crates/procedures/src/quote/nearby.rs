//! Guesses where in a long source a quotation is, so that the rest need not be folded. A wrong guess
//! costs only time: the whole source is then looked at.

use std::{ops::Range, sync::OnceLock};

use memchr::memmem;

/// A source shorter than this is folded whole, and so is one whose window would be longer.
const SMALL: usize = 2 << 10;
const MAX_WINDOW: usize = 32 << 10;
const MAX_GUESSES: usize = 4;
/// The way back from a letter to its place in the source is known to within this many bytes.
const BLOCK: usize = 64;
/// How many of a quotation's first letters are looked for.
const PROBE: Range<usize> = 6..48;
/// More letters than a negation and the words that it reaches over.
const LEAD: usize = 80;

/// A stretch of a source that reads the same alone as it does in its place.
pub(super) struct Window {
    pub text: Range<usize>,
    /// Where a match may start, from the start of `text`.
    pub starts: Vec<Range<usize>>,
    pub is_last: bool,
}

/// A source's ASCII letters and digits alone, which no wrapping or typography changes.
pub(super) struct Letters<'a> {
    source: &'a str,
    /// The letters, and how many of them come before each block of the source.
    kept: OnceLock<(Vec<u8>, Vec<usize>)>,
    has_strike_tag: OnceLock<bool>,
}

/// Each letter in lower case, each digit, and 0 for any other byte.
static KEPT: [u8; 256] = {
    let (mut table, mut byte) = ([0; 256], 0_u8);
    while byte < 128 {
        if byte.is_ascii_alphanumeric() {
            table[byte as usize] = byte.to_ascii_lowercase();
        }
        byte += 1;
    }
    table
};

fn letters(text: &str) -> (Vec<u8>, Vec<usize>) {
    let mut kept = Vec::with_capacity(text.len());
    let mut before = Vec::with_capacity(text.len() / BLOCK + 1);
    for block in text.as_bytes().chunks(BLOCK) {
        before.push(kept.len());
        // Without a branch, which would be mispredicted at every word.
        let (mut packed, mut count) = ([0; BLOCK], 0);
        for &byte in block {
            let letter = KEPT[usize::from(byte)];
            packed[count % BLOCK] = letter;
            count += usize::from(letter != 0);
        }
        kept.extend_from_slice(&packed[..count]);
    }
    (kept, before)
}

impl<'a> Letters<'a> {
    pub(super) fn of(source: &'a str) -> Self {
        Self { source, kept: OnceLock::new(), has_strike_tag: OnceLock::new() }
    }

    pub(super) fn windows(&self, quotation: &str, ranges: &[Range<usize>]) -> Vec<Window> {
        // Such a tag bears on text any distance after it.
        let has_strike_tag = || {
            let has = |tag| memmem::find(self.source.as_bytes(), tag).is_some();
            has(b"</del>".as_slice()) || has(b"</s>") || has(b"</strike>")
        };
        if self.source.len() < SMALL || *self.has_strike_tag.get_or_init(has_strike_tag) {
            return Vec::new();
        }
        let guesses = ranges.iter().flat_map(|range| self.guesses(quotation, range));
        guesses.take(MAX_GUESSES).filter_map(|starts| self.round(starts, quotation.len())).collect()
    }

    /// The parts of `range` in which the quotation may start.
    fn guesses(&self, quotation: &str, range: &Range<usize>) -> Vec<Range<usize>> {
        if range.len() < SMALL {
            return Vec::from_iter((!range.is_empty()).then(|| range.clone()));
        }
        let opening = quotation.trim_start_matches(|c: char| !c.is_alphanumeric());
        let opening = opening.split(['…', '<', '&']).next().unwrap_or_default();
        let (mut probe, _) = letters(opening.split("..").next().unwrap_or_default());
        probe.truncate(PROBE.end);
        if probe.len() < PROBE.start {
            return Vec::new();
        }
        let (kept, before) = self.kept.get_or_init(|| letters(self.source));
        let from = before[range.start / BLOCK];
        let to = before.get(range.end / BLOCK + 1).copied().unwrap_or(kept.len());
        let haystack = &kept[from..kept.len().min(to + probe.len())];
        // One guess is nearly always enough, and a second means reading on to the end.
        let wanted = if probe.len() < PROBE.end / 2 { MAX_GUESSES } else { 1 };
        let block_of = |at| {
            let start = (before.partition_point(|&count| count <= from + at) - 1) * BLOCK;
            // Marks and other letters may come before the first that was looked for.
            start.saturating_sub(BLOCK / 4).max(range.start)..(start + BLOCK).min(range.end)
        };
        let blocks = memmem::find_iter(haystack, &probe).take(wanted).map(block_of);
        blocks.filter(|block| !block.is_empty()).collect()
    }

    /// Whole lines round `starts`; and whole paragraphs, if they hold marks that pair up.
    fn round(&self, starts: Range<usize>, length: usize) -> Option<Window> {
        let bytes = self.source.as_bytes();
        let reach =
            starts.start.saturating_sub(MAX_WINDOW)..bytes.len().min(starts.end + MAX_WINDOW);
        let mut earlier = (reach.start..starts.start).rev();
        let lead = earlier.by_ref().filter(|&at| KEPT[usize::from(bytes[at])] != 0).nth(LEAD);
        let start_of_line = |at: usize| match memchr::memrchr(b'\n', &bytes[reach.start..at]) {
            Some(found) => Some(reach.start + found + 1),
            None => (reach.start == 0).then_some(0),
        };
        let end_of_line = |at: usize| match memchr::memchr(b'\n', bytes.get(at..reach.end)?) {
            Some(found) => Some(at + found + 1),
            None => (reach.end == bytes.len()).then_some(reach.end),
        };
        let far = bytes.len().min(starts.end + length + length / 2 + BLOCK);
        let mut text = start_of_line(lead.unwrap_or(reach.start))?..end_of_line(far)?;
        if self.source[text.clone()].contains(['*', '_', '[', ']', '~']) {
            let is_blank = |line: Range<usize>| bytes[line].trim_ascii().is_empty();
            while text.start > 0 {
                let above = start_of_line(text.start - 1)?;
                if is_blank(above..std::mem::replace(&mut text.start, above)) {
                    break;
                }
            }
            while text.end < bytes.len() {
                let below = end_of_line(text.end)?;
                if is_blank(std::mem::replace(&mut text.end, below)..below) {
                    break;
                }
            }
            // The next line shows that the paragraph's last word has ended.
            text.end = end_of_line(text.end)?;
        }
        let starts = std::iter::once(starts.start - text.start..starts.end - text.start).collect();
        Some(Window { is_last: text.end == bytes.len(), text, starts })
    }
}
