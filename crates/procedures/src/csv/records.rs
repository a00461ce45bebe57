//! Splits delimited text into records, keeping only their shape (spec C1 to C4).

/// The shape of one record.
#[derive(Clone, Copy, Default)]
pub(super) struct Record {
    /// The line that it starts on.
    pub line: u64,
    pub fields: u64,
    /// The place of its last field that is not blank, from 1; 0 for a blank record.
    pub filled: u64,
    /// A quote mark stands inside an unquoted field, or text follows a quoted one.
    pub stray_quote: bool,
}

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("the quote opened on line {0} is never closed")]
    Unclosed(u64),
    #[error("the quote opened on line {0} runs on to a later line, and closes in mid-field")]
    Runaway(u64),
    #[error("line {0} is a Markdown code fence; save the table without it")]
    Fenced(u64),
    #[error("it holds a NUL, as a binary file or UTF-16 without a BOM does")]
    Nul,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// In a field that is blank so far.
    Blank,
    Unquoted,
    Quoted,
    /// After a quote mark in a quoted field, which either closes it or is the first of a pair.
    Quote,
    Closed,
    AfterCr,
}

pub(super) struct Splitter {
    delimiter: u8,
    state: State,
    record: Record,
    line: u64,
    quote_line: u64,
    quote_spans_lines: bool,
    quote_holds_tab: bool,
    swallowing_quote: Option<u64>,
}

impl Splitter {
    pub fn new(delimiter: u8) -> Self {
        Self {
            delimiter,
            state: State::Blank,
            record: Record { line: 1, fields: 1, ..Record::default() },
            line: 1,
            quote_line: 1,
            quote_spans_lines: false,
            quote_holds_tab: false,
            swallowing_quote: None,
        }
    }

    /// One that counts its lines on from those of `skipped`.
    pub fn below(skipped: &[u8], delimiter: u8) -> Self {
        let line = 1 + memchr::memchr_iter(b'\n', skipped).count() as u64;
        Self {
            line,
            record: Record { line, fields: 1, ..Record::default() },
            ..Self::new(delimiter)
        }
    }

    /// The line that it has come to.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// Hands over each record that ends in `text`, blank ones too.
    pub fn feed(&mut self, mut text: &[u8], mut each: impl FnMut(Record)) -> Result<(), Fault> {
        if memchr::memchr(0, text).is_some() {
            return Err(Fault::Nul);
        }
        let delimiter = self.delimiter;
        loop {
            let plain = match self.state {
                State::Unquoted => {
                    text.iter().position(|&b| b == delimiter || matches!(b, b'"' | b'\n' | b'\r'))
                }
                State::Quoted if delimiter == b'\t' => self.quoted_among_tabs(text),
                State::Quoted => memchr::memchr3(b'"', b'\n', b'\r', text),
                _ => Some(0),
            };
            let Some((&byte, rest)) = plain.and_then(|len| text[len..].split_first()) else {
                return Ok(());
            };
            text = rest;
            self.state = self.step(byte, &mut each)?;
        }
    }

    /// Where the plain text of a quoted field ends. Many writers of tabs never quote, so a field
    /// that holds both a tab and a line break may be records between two marks that are only text.
    fn quoted_among_tabs(&mut self, text: &[u8]) -> Option<usize> {
        let end = memchr::memchr3(b'"', b'\n', b'\r', text);
        self.quote_holds_tab |= text[..end.unwrap_or(text.len())].contains(&b'\t');
        if self.quote_holds_tab && self.quote_spans_lines {
            self.swallowing_quote.get_or_insert(self.quote_line);
        }
        end
    }

    /// The line of the first such field.
    pub fn swallowing_quote(&self) -> Option<u64> {
        self.swallowing_quote
    }

    /// The record that no line break has ended yet.
    pub fn pending(&self) -> Record {
        self.record
    }

    pub fn finish(&self) -> Result<Record, Fault> {
        match self.state {
            State::Quoted => Err(Fault::Unclosed(self.quote_line)),
            _ => Ok(self.record),
        }
    }

    #[inline(always)]
    fn step(&mut self, byte: u8, each: &mut impl FnMut(Record)) -> Result<State, Fault> {
        self.line += u64::from(byte == b'\n');
        Ok(match (self.state, byte) {
            (State::Quoted, b'"') => State::Quote,
            (State::Quoted, _) => {
                self.quote_spans_lines = true;
                State::Quoted
            }
            _ if byte == self.delimiter => {
                self.record.fields += 1;
                State::Blank
            }
            (State::AfterCr, b'\n') => {
                self.record.line = self.line;
                State::Blank
            }
            (_, b'\n' | b'\r') => {
                each(self.record);
                self.record = Record { line: self.line, fields: 1, ..Record::default() };
                if byte == b'\r' { State::AfterCr } else { State::Blank }
            }
            (State::Blank | State::AfterCr, ..=b' ') => State::Blank,
            (State::Blank | State::AfterCr, b'"') => {
                self.record.filled = self.record.fields;
                self.quote_line = self.line;
                (self.quote_spans_lines, self.quote_holds_tab) = (false, false);
                State::Quoted
            }
            (State::Blank | State::AfterCr, _) => {
                self.record.filled = self.record.fields;
                State::Unquoted
            }
            (State::Quote, b'"') => State::Quoted,
            (State::Quote | State::Closed, ..=b' ') => State::Closed,
            (State::Quote | State::Closed, _) if self.quote_spans_lines => {
                return Err(Fault::Runaway(self.quote_line));
            }
            (State::Quote | State::Closed | State::Unquoted, _) => {
                self.record.stray_quote = true;
                State::Unquoted
            }
        })
    }
}
