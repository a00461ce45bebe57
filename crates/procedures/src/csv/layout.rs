//! Finds the delimiter and the header from the start of a file (spec C5 to C8).

use super::records::{Record, Splitter};

pub(super) const SAMPLE_BYTES: usize = 64 * 1024;
const SAMPLE_RECORDS: usize = 100;
const MAX_TITLES: usize = 10;

/// The rarer in ordinary text, the earlier: on a tie, the commas are more likely decimal ones.
const CANDIDATES: [u8; 4] = [b'\t', b';', b'|', b','];

#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub delimiter: u8,
    /// Another delimiter that fits as well.
    pub rival: Option<u8>,
    /// How many records that are not blank stand above the header.
    pub titles: usize,
}

pub(super) fn can_delimit(byte: u8) -> bool {
    byte != b'"' && (byte.is_ascii_punctuation() || matches!(byte, b'\t' | b' '))
}

/// The delimiter that a first line `sep=X` declares, and the text from that line's end on.
pub(super) fn declaration(text: &[u8]) -> Option<(u8, &[u8])> {
    let (line, rest) = text.split_at(memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
    let line = line.strip_prefix(b"\"").and_then(|line| line.strip_suffix(b"\"")).unwrap_or(line);
    let (&delimiter, key) = line.split_last()?;
    (key.eq_ignore_ascii_case(b"sep=") && can_delimit(delimiter)).then_some((delimiter, rest))
}

impl Layout {
    pub fn with(delimiter: u8, sample: &[u8]) -> Self {
        Self { delimiter, rival: None, titles: Trial::of(delimiter, sample).titles() }
    }

    pub fn detect(sample: &[u8], named_as_tsv: bool) -> Self {
        let mut layout = Self { delimiter: b',', rival: None, titles: 0 };
        if named_as_tsv {
            layout.delimiter = b'\t';
            if sample.contains(&b'\t') {
                return Self::with(b'\t', sample);
            }
        }
        let mut best = None;
        for delimiter in CANDIDATES.into_iter().filter(|candidate| sample.contains(candidate)) {
            let trial = Trial::of(delimiter, sample);
            let titles = trial.titles();
            let fit = trial.fit(titles);
            if fit > best {
                (best, layout) = (fit, Self { delimiter, rival: None, titles });
            } else if fit.is_some() && fit == best {
                layout.rival = Some(delimiter);
            }
        }
        layout
    }
}

/// The sample as one delimiter splits it.
struct Trial {
    delimiter: u8,
    records: Vec<Record>,
    /// The places in `records` that a blank record precedes.
    after_blank: Vec<usize>,
}

impl Trial {
    fn of(delimiter: u8, sample: &[u8]) -> Self {
        let mut trial = Self { delimiter, records: Vec::new(), after_blank: Vec::new() };
        let mut splitter = Splitter::new(delimiter);
        for line in sample.split_inclusive(|&byte| byte == b'\n') {
            let fault = splitter.feed(line, |record| trial.add(record)).is_err();
            if fault || trial.records.len() == SAMPLE_RECORDS {
                break;
            }
        }
        trial.add(splitter.pending());
        trial
    }

    fn add(&mut self, record: Record) {
        let place = self.records.len();
        if record.filled == 0 {
            if self.after_blank.last() != Some(&place) {
                self.after_blank.push(place);
            }
        } else if place < SAMPLE_RECORDS {
            self.records.push(record);
        }
    }

    fn titles(&self) -> usize {
        let titles = self.records.iter().take_while(|record| record.filled == 1).count();
        let table = &self.records[titles..];
        let Some(header) = table.first().filter(|_| (1..=MAX_TITLES).contains(&titles)) else {
            return 0;
        };
        let alike = table.iter().filter(|record| record.fields == header.fields).count();
        // `price`, `1,5`, `2,5` is one column with decimal commas, not a title over two.
        let set_apart = self.delimiter != b','
            || header.fields > 2
            || self.records[0].fields > 1
            || self.after_blank.contains(&titles);
        if set_apart && alike >= 2 && alike * 2 > table.len() { titles } else { 0 }
    }

    /// The most records that share a number of fields: those without a stray quote, then all.
    fn fit(&self, titles: usize) -> Option<(usize, usize)> {
        let mut table = self.records[titles..].to_vec();
        table.first().filter(|header| header.fields > 1)?;
        table.retain(|record| record.fields > 1);
        table.sort_unstable_by_key(|record| record.fields);
        table
            .chunk_by(|one, other| one.fields == other.fields)
            .map(|alike| (alike.iter().filter(|record| !record.stray_quote).count(), alike.len()))
            .max()
    }
}
