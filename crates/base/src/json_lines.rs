//! JSON Lines, read a line at a time in bounded memory: transcripts, MCP and the signer's socket.

use std::io::{self, BufRead, Read};

use serde::de::DeserializeOwned;

use crate::{input, json};

pub struct JsonLines<R> {
    reader: R,
    limit: u64,
    position: Position,
    line: Vec<u8>,
}

/// How much has been read. A later reader of the same file can start from it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Position {
    pub lines: u64,
    pub bytes: u64,
}

pub struct Line<'a> {
    /// From 1.
    pub number: u64,
    /// With its line ending. Empty if it is too long.
    pub bytes: &'a [u8],
    /// It has its line feed. A writer may be half-way through one that has none.
    pub is_ended: bool,
    pub is_too_long: bool,
}

impl<R: BufRead> JsonLines<R> {
    /// `limit` is that of one line.
    pub fn new(reader: R, limit: input::Limit) -> Self {
        Self::resume(reader, limit, Position::default())
    }

    /// `reader` must stand at `position`.
    pub fn resume(reader: R, limit: input::Limit, position: Position) -> Self {
        Self { reader, limit: limit.bytes(), position, line: Vec::new() }
    }

    /// Just past the last line that was ended.
    pub fn position(&self) -> Position {
        self.position
    }

    /// The next line that is not blank. The rest of one that is too long is skipped only when
    /// another is asked for, so that an endless one can be refused at once.
    pub fn next_line(&mut self) -> io::Result<Option<Line<'_>>> {
        loop {
            if self.is_too_long() {
                let rest = self.reader.skip_until(b'\n')?;
                self.advance(self.line.len() + rest);
            }
            self.line.clear();
            let read = (&mut self.reader).take(self.limit + 1).read_until(b'\n', &mut self.line)?;
            if read == 0 {
                return Ok(None);
            }
            let (number, is_ended) = (self.position.lines + 1, self.line.ends_with(b"\n"));
            if is_ended {
                self.advance(read);
            }
            let is_too_long = self.is_too_long();
            if is_too_long || !self.line.trim_ascii().is_empty() {
                let bytes = if is_too_long { &[] } else { self.line.as_slice() };
                return Ok(Some(Line { number, bytes, is_ended, is_too_long }));
            }
        }
    }

    fn is_too_long(&self) -> bool {
        self.line.len() as u64 > self.limit && !self.line.ends_with(b"\n")
    }

    fn advance(&mut self, bytes: usize) {
        self.position.lines += 1;
        self.position.bytes += bytes as u64;
    }
}

impl Line<'_> {
    pub fn parse<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        json::parse(&input::text(self.bytes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_keep_their_numbers_past_blank_and_overlong_ones() {
        let text = format!("\u{feff}1\r\n\n{}\n4\n5", "3".repeat(2 << 20));
        let (mut lines, mut seen) = (JsonLines::new(text.as_bytes(), input::KEY), Vec::new());
        while let Some(line) = lines.next_line().unwrap() {
            seen.push((line.number, line.parse::<u8>().ok(), line.is_ended, line.is_too_long));
        }
        let expected = [
            (1, Some(1), true, false),
            (3, None, false, true),
            (4, Some(4), true, false),
            (5, Some(5), false, false),
        ];
        assert_eq!(seen, expected);
        assert_eq!(lines.position(), Position { lines: 4, bytes: text.len() as u64 - 1 });
    }
}
