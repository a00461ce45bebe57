//! Procedure `csv`, version 1: `records`, `rows` and `columns`, in constant memory
//! (`spec/procedures/csv.md`).
//!
//! Broken quoting gives no figures, because the text that it swallows may be lost records.

mod comments;
mod layout;
mod records;
mod unlike;

use crate::Figures;
use layout::{Layout, SAMPLE_BYTES};
use records::{Fault, Record, Splitter};
use unlike::TAIL_BYTES;

pub(crate) struct Counter {
    recorded: Option<char>,
    named_as_tsv: bool,
    /// The start of the text, held until there is enough of it to find the layout.
    sample: Vec<u8>,
    /// The end of what came after the sample, and how much came.
    tail: Vec<u8>,
    past_sample: u64,
    reading: Option<Reading>,
}

impl Counter {
    pub(crate) fn new(recorded: Option<char>, named_as_tsv: bool) -> Self {
        Self {
            recorded,
            named_as_tsv,
            sample: Vec::new(),
            tail: Vec::new(),
            past_sample: 0,
            reading: None,
        }
    }

    pub(crate) fn feed(&mut self, mut text: &[u8]) {
        if self.reading.is_none() {
            let (head, rest) = text.split_at(text.len().min(SAMPLE_BYTES - self.sample.len()));
            self.sample.extend_from_slice(head);
            self.reading = (self.sample.len() == SAMPLE_BYTES).then(|| self.begin());
            text = rest;
        }
        if let Some(reading) = &mut self.reading {
            reading.feed(text);
            self.past_sample += text.len() as u64;
            self.tail.extend_from_slice(&text[text.len().saturating_sub(TAIL_BYTES)..]);
            self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
        }
    }

    pub(crate) fn finish(mut self) -> Figures {
        if self.recorded.is_some() && self.recorded_byte().is_none() {
            return Figures::unreadable("not read as CSV: no such delimiter is allowed".into());
        }
        let reading = self.reading.take().unwrap_or_else(|| self.begin());
        let unlike = self.unlike_rows(&reading);
        match reading.finish() {
            Ok(figures) => Figures { notes: [figures.notes, unlike].concat(), ..figures },
            Err(fault) => Figures::unreadable(format!("not read as CSV: {fault}")),
        }
    }

    /// Notes on the rows near either end that may be no data.
    fn unlike_rows(&mut self, reading: &Reading) -> Vec<String> {
        let (delimiter, is_whole) =
            (reading.layout.delimiter, self.past_sample <= TAIL_BYTES as u64);
        if is_whole {
            self.sample.append(&mut self.tail);
        }
        let mut table = unlike::rows(&self.sample, 1, delimiter);
        table.retain(|row| row.line >= reading.table.header.line);
        if let Some(cut) = memchr::memchr(b'\n', &self.tail) {
            let lines = &self.tail[cut + 1..];
            let first = reading
                .splitter
                .line()
                .saturating_sub(memchr::memchr_iter(b'\n', lines).count() as u64);
            table.extend(unlike::rows(lines, first, delimiter));
        }
        unlike::notes(&table, is_whole)
    }

    fn recorded_byte(&self) -> Option<u8> {
        u8::try_from(self.recorded?).ok().filter(|&byte| layout::can_delimit(byte))
    }

    fn begin(&self) -> Reading {
        let (declared, text) = layout::declaration(&self.sample).unzip();
        let text = text.unwrap_or(&self.sample);
        let layout = match self.recorded_byte().or(declared) {
            Some(delimiter) => Layout::with(delimiter, text),
            None => Layout::detect(text, self.named_as_tsv),
        };
        let (comments, text) = text.split_at(layout.comments);
        let mut reading = Reading {
            layout,
            splitter: Splitter::below(comments, layout.delimiter),
            table: Table { titles_left: layout.titles, ..Table::default() },
            fault: layout.fence.map(Fault::Fenced),
        };
        reading.feed(text);
        reading
    }
}

struct Reading {
    layout: Layout,
    splitter: Splitter,
    table: Table,
    fault: Option<Fault>,
}

impl Reading {
    fn feed(&mut self, text: &[u8]) {
        if self.fault.is_none() {
            self.fault = self.splitter.feed(text, |record| self.table.add(record)).err();
        }
    }

    fn finish(self) -> Result<Figures, Fault> {
        let Self { layout, splitter, mut table, fault } = self;
        table.add(fault.map_or_else(|| splitter.finish(), Err)?);
        let mut notes = Vec::from_iter(splitter.swallowing_quote().map(|line| {
            format!(
                "the quote opened on line {line} takes in tabs and line breaks; \
                 if it is plain text, such as an inch or ditto mark, the counts are off"
            )
        }));
        notes.extend(table.notes(layout));
        Ok(Figures {
            metrics: vec![
                ("records", table.records),
                ("rows", table.records.saturating_sub(1)),
                ("columns", table.columns()),
            ],
            outline: None,
            delimiter: Some(char::from(layout.delimiter)),
            notes,
        })
    }
}

#[derive(Default)]
struct Table {
    titles_left: usize,
    header: Record,
    records: u64,
    /// The furthest field that is not blank, in any record.
    filled: u64,
    only_delimiters: u64,
    ragged: u64,
    first_ragged: Option<Record>,
}

impl Table {
    fn add(&mut self, record: Record) {
        if record.filled == 0 {
            self.only_delimiters += u64::from(record.fields > 1);
            return;
        }
        if self.titles_left > 0 {
            self.titles_left -= 1;
            return;
        }
        if self.records == 0 {
            self.header = record;
        } else if record.fields != self.header.fields {
            self.ragged += 1;
            self.first_ragged.get_or_insert(record);
        }
        self.records += 1;
        self.filled = self.filled.max(record.filled);
    }

    fn columns(&self) -> u64 {
        self.header.fields.min(self.filled)
    }

    fn notes(&self, layout: Layout) -> Vec<String> {
        let Record { line, fields, .. } = self.header;
        let mut notes = Vec::new();
        if let Some(rival) = layout.rival {
            let (used, rival) = (char::from(layout.delimiter), char::from(rival));
            notes.push(format!("split at {used:?}, though {rival:?} fits as well"));
        }
        if layout.titles > 0 {
            let mut note =
                format!("the header is on line {line}; the title above it is not counted");
            if layout.title_may_be_header {
                note += "; if that is a header with unnamed columns, the counts are off";
            }
            notes.push(note);
        } else if layout.starts_with_hash {
            notes.push(format!(
                "line {line} is taken as the header; if it is a comment, the counts are off"
            ));
        }
        if layout.comments > 0 {
            notes.push(format!("the # comments above line {line} are not counted"));
        }
        if let Some(first) = self.first_ragged {
            let mut note = format!(
                "ragged rows: {}; line {} has {} fields where the header has {fields}",
                self.ragged, first.line, first.fields
            );
            if self.ragged == self.records - 1 {
                note += &format!("; if line {line} is a title, the counts are off");
            }
            notes.push(note);
        }
        if self.only_delimiters > 0 {
            notes.push(format!("rows of only delimiters, not counted: {}", self.only_delimiters));
        }
        if self.columns() < fields {
            notes.push(format!("blank last columns, not counted: {}", fields - self.columns()));
        }
        // Shape alone cannot tell such a header from a title.
        if self.header.filled == 1 && self.records > 1 && self.ragged < self.records - 1 {
            notes.push(format!(
                "the header on line {line} names one column; if it is a title, the counts are off"
            ));
        }
        notes
    }
}
