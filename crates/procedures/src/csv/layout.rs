//! Finds the delimiter and the header from the start of a file (spec C5 to C8, C10 and C11).

use super::comments;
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
    pub title_may_be_header: bool,
    /// How many bytes of comments open the text.
    pub comments: usize,
    /// The first record looks like a comment too.
    pub starts_with_hash: bool,
    /// The line of a Markdown code fence that opens the table.
    pub fence: Option<u64>,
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
        let (opening, below) = comments::split(sample);
        let width = opening.contains(&b'#').then(|| Trial::of(delimiter, b"", below).width());
        let comments = width.flatten().map_or(0, |width| comments::end(opening, delimiter, width));
        let (skipped, text) = sample.split_at(comments);
        let trial = Trial::of(delimiter, skipped, text);
        let titles = trial.titles();
        Self {
            delimiter,
            rival: None,
            titles,
            title_may_be_header: trial.title_may_be_header(titles),
            comments,
            starts_with_hash: matches!(trial.openings[..], [[b'#', next, ..], ..] if *next != delimiter),
            fence: trial.fence(),
        }
    }

    pub fn detect(sample: &[u8], named_as_tsv: bool) -> Self {
        if named_as_tsv && sample.contains(&b'\t') {
            return Self::with(b'\t', sample);
        }
        let (opening, below) = comments::split(sample);
        let (delimiter, rival) = best_fit(below)
            .or_else(|| opening.contains(&b'#').then(|| best_fit(sample))?)
            .unwrap_or((if named_as_tsv { b'\t' } else { b',' }, None));
        Self { rival, ..Self::with(delimiter, sample) }
    }
}

/// The delimiter that fits best, and another that fits as well.
fn best_fit(sample: &[u8]) -> Option<(u8, Option<u8>)> {
    let (mut best, mut found) = (None, None);
    for delimiter in CANDIDATES.into_iter().filter(|candidate| sample.contains(candidate)) {
        let trial = Trial::of(delimiter, b"", sample);
        let fit = trial.fit(trial.titles());
        if fit > best {
            (best, found) = (fit, Some((delimiter, None)));
        } else if fit == best
            && let Some((_, rival)) = &mut found
        {
            *rival = Some(delimiter);
        }
    }
    found
}

/// The sample as one delimiter splits it.
struct Trial<'a> {
    delimiter: u8,
    records: Vec<Record>,
    /// The first line of each of `records`.
    openings: Vec<&'a [u8]>,
    /// The places in `records` that a blank record precedes.
    after_blank: Vec<usize>,
}

impl<'a> Trial<'a> {
    fn of(delimiter: u8, skipped: &[u8], sample: &'a [u8]) -> Self {
        let mut trial =
            Self { delimiter, records: Vec::new(), openings: Vec::new(), after_blank: Vec::new() };
        let mut splitter = Splitter::below(skipped, delimiter);
        for line in comments::lines(sample) {
            // A blank line is no record, and gives way to the next.
            if splitter.pending().filled == 0 {
                trial.openings.truncate(trial.records.len());
                trial.openings.push(line.trim_ascii_end());
            }
            let fault = splitter.feed(line, |record| trial.add(record)).is_err();
            if fault || trial.records.len() == SAMPLE_RECORDS {
                break;
            }
        }
        trial.add(splitter.pending());
        trial
    }

    fn width(&self) -> Option<u64> {
        self.records.get(self.titles()).map(|header| header.fields)
    }

    fn fence(&self) -> Option<u64> {
        let is_fence = |line: &[u8]| {
            let language = line.iter().skip_while(|byte| b"`~ ".contains(byte));
            (line.starts_with(b"```") || line.starts_with(b"~~~"))
                && language.copied().all(|byte| byte.is_ascii_alphanumeric())
        };
        let mut leading = self.records.iter().zip(&self.openings).take(MAX_TITLES + 1);
        leading.find(|(_, line)| is_fence(line.trim_ascii_start())).map(|(record, _)| record.line)
    }

    /// `id,,` straight above the table has the shape of a title that a spreadsheet has padded.
    fn title_may_be_header(&self, titles: usize) -> bool {
        titles > 0
            && self.records[0].fields == self.records[titles].fields
            && !self.after_blank.iter().any(|place| (1..=titles).contains(place))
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
        // A header seldom starts with a number, and a row of ids does.
        let is_row = self.title_may_be_header(titles)
            && self.openings[titles].first().is_some_and(u8::is_ascii_digit);
        if set_apart && !is_row && alike >= 2 && alike * 2 > table.len() { titles } else { 0 }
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
