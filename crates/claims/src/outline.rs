//! Cuts a message into lines, table cells and fields, each under the heading or label that it belongs to.

mod blocks;
mod records;
mod tables;

use std::ops::Range;

use blocks::Block;

/// Bytes of the message. Half the size of a `Range`, since a message may have millions of lines.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Span(u32, u32);

impl Span {
    /// Where `part`, a slice of `message`, lies in it.
    fn of(part: &str, message: &str) -> Self {
        let start = part.as_ptr().addr() - message.as_ptr().addr();
        Self(start as u32, (start + part.len()) as u32)
    }

    pub fn range(self) -> Range<usize> {
        self.0 as usize..self.1 as usize
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Voice {
    Own,
    /// A block quote.
    Quoted,
    /// A fence that holds output or data.
    Pasted,
    /// Source code, or the heads of a table's columns.
    Silent,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// Also a line all in bold.
    Heading,
    Prose,
    Item,
    /// A table's row, whose text is its first cell, or an object of JSON or XML.
    Record,
    Field,
}

#[derive(Clone, Copy)]
pub struct Line {
    pub text: Span,
    /// A field's key, or the head of its column.
    pub key: Span,
    /// The line with all that is under it.
    pub extent: Span,
    /// The lines that no blank line parts from it.
    pub paragraph: u32,
    pub parent: Option<u32>,
    pub voice: Voice,
    pub form: Form,
}

/// Lines nest no deeper, which bounds the work for each.
const DEEPEST: usize = 12;
/// Headings rank by their level, above these.
const BOLD: usize = 7;
const LABEL: usize = 8;
const TEXT: usize = 10;
/// In bytes, which bounds the search for a comment's end.
const LONGEST_COMMENT: usize = 2048;
const BULLETS: &str = "-*+•◦▪‣·–—→";

struct Outliner<'a> {
    /// The output of `receipt search` is pasted here, and its hits are the files' words.
    holds_a_search: bool,
    message: &'a str,
    lines: Vec<Line>,
    /// The lines that the next may go under, each with its rank.
    open: Vec<(usize, u32)>,
    paragraph: u32,
    voice: Voice,
    /// The heads of the columns of the table that is open.
    heads: Vec<&'a str>,
}

pub fn lines(message: &str) -> Vec<Line> {
    let message = &message[..message.floor_char_boundary(u32::MAX as usize)];
    let (lines, open, heads) = (Vec::new(), Vec::new(), Vec::new());
    let mut outliner = Outliner {
        holds_a_search: message.contains("files_searched="),
        message,
        lines,
        open,
        paragraph: 0,
        voice: Voice::Own,
        heads,
    };
    let mut blocks = blocks::blocks(message).into_iter().peekable();
    let (mut done, mut previous) = (0, "");
    for raw in message.trim_start_matches('\u{feff}').split(['\n', '\u{2028}']) {
        let at = Span::of(raw, message).range();
        while blocks.next_if(|(range, _)| range.end <= at.start).is_some() {}
        let block = blocks.peek().filter(|(range, _)| range.start < at.end).map(|(_, it)| *it);
        let may_hide = !matches!(block, Some(Block::Output | Block::Source));
        while let Some(hidden) = comment(message, at.start.max(done)..at.end).filter(|_| may_hide) {
            let shown = message[at.start.max(done)..hidden.start].trim_end();
            done = hidden.end;
            if !shown.is_empty() {
                done = done.max(outliner.take(shown, block, previous));
            }
        }
        if at.end > done {
            let raw = &message[at.start.max(done)..at.end];
            done = outliner.take(raw.trim_end(), block, previous);
        } else if raw.is_empty() && at.start >= done {
            outliner.end_paragraph();
        }
        previous = raw;
    }
    let mut lines = outliner.lines;
    for at in (0..lines.len()).rev() {
        if let Line { parent: Some(parent), extent, .. } = lines[at] {
            let end = &mut lines[parent as usize].extent.1;
            *end = extent.1.max(*end);
        }
    }
    lines
}

impl<'a> Outliner<'a> {
    /// Takes one line of the message, and gives the byte up to which it has read.
    fn take(&mut self, raw: &'a str, block: Option<Block>, previous: &str) -> usize {
        self.voice = match block {
            Some(Block::Quote) => Voice::Quoted,
            Some(Block::Output) => Voice::Pasted,
            Some(Block::Source) => Voice::Silent,
            Some(Block::Heading(_)) | None => Voice::Own,
        };
        let raw =
            if self.voice == Voice::Quoted { raw.trim_start_matches(['>', ' ']) } else { raw };
        let text = raw.trim_start();
        if self.holds_a_search && is_a_hit(text) {
            self.voice = Voice::Silent;
        }
        let rank = TEXT + 2 * (raw.len() - text.len());
        if text.is_empty() {
            self.end_paragraph();
        } else if text.starts_with("```") || text.chars().all(|c| "-=_*+|:~─┼ ".contains(c)) {
            // A fence or a rule.
        } else if let Some(Block::Heading(level)) = block {
            self.push(level, text.trim_matches(['#', ' ']), "", Form::Heading);
        } else if let Some(end) = self.record(text, rank + 1) {
            return end;
        } else if !self.row(text, rank + 1) {
            self.prose(text, rank, previous);
        }
        0
    }

    fn prose(&mut self, text: &'a str, rank: usize, previous: &str) {
        let is_bold = |text: &str| {
            let inner = text.strip_prefix("**").and_then(|rest| rest.split_once("**"));
            inner.is_some_and(|(inner, rest)| rest.len() < 2 && !inner.ends_with(['.', '!']))
        };
        let is_marked = text.starts_with(|c: char| c > '\u{2100}');
        if let Some(item) = after_bullet(text) {
            self.push(rank + 1, item, "", Form::Item);
        } else if self.voice == Voice::Pasted && text.starts_with("$ ") {
            self.push(rank + 1, text, "", Form::Heading);
        } else if self.voice == Voice::Pasted {
            self.push(rank + 2, text, "", Form::Item);
        } else if is_marked || self.voice != Voice::Own && !self.wraps(text, previous) {
            self.push(rank + 1, text, "", Form::Item);
        } else if is_bold(text) {
            self.push(BOLD, text, "", Form::Heading);
        } else if self.wraps(text, previous) {
            let end = Span::of(text, self.message).1;
            self.lines.last_mut().into_iter().for_each(|it| (it.text.1, it.extent.1) = (end, end));
        } else {
            let is_label = rank == TEXT && text.trim_end_matches('*').ends_with(':');
            self.push(if is_label { LABEL } else { rank }, text, "", Form::Prose);
        }
    }

    /// Whether `text` goes on with a sentence that was wrapped at a margin.
    fn wraps(&self, text: &str, previous: &str) -> bool {
        let is_a_field = text.split(' ').take(2).any(|word| word.contains([':', '=', '/']));
        let is_open = |line: &Line| {
            line.paragraph == self.paragraph && line.voice == self.voice && line.form != Form::Field
        };
        previous.len() > 50
            && previous.trim_end().ends_with(|c: char| c.is_alphabetic() || ",`".contains(c))
            && text.starts_with(|c: char| c.is_lowercase() || c.is_ascii_digit() || c == '`')
            && !is_a_field
            && self.lines.last().is_some_and(is_open)
    }

    fn end_paragraph(&mut self) {
        self.paragraph += 1;
        self.heads.clear();
        // A label's own lines may follow a blank one; after them, a blank line closes it.
        let last = self.open.last().map(|(_, line)| *line);
        let label = self.open.iter_mut().find(|(rank, line)| *rank == LABEL && Some(*line) != last);
        label.into_iter().for_each(|(rank, _)| *rank = TEXT);
    }

    fn push(&mut self, rank: usize, text: &str, key: &str, form: Form) {
        while self.open.pop_if(|(above, _)| *above >= rank).is_some() {}
        self.open.truncate(DEEPEST);
        let parent = self.open.last().map(|(_, line)| *line);
        self.open.push((rank, self.lines.len() as u32));
        let key = if key.is_empty() { Span::default() } else { Span::of(key, self.message) };
        let (text, paragraph, voice) = (Span::of(text, self.message), self.paragraph, self.voice);
        self.lines.push(Line { text, key, extent: text, paragraph, parent, voice, form });
    }
}

/// The first HTML comment that opens in `line`, unless it is set as code or cites a receipt.
fn comment(message: &str, line: Range<usize>) -> Option<Range<usize>> {
    let (shown, _) = message.get(line.clone())?.split_once("<!--")?;
    let start = line.start + shown.len();
    let most = message.floor_char_boundary(start + LONGEST_COMMENT);
    let (inner, _) = message[start..most].split_once("-->")?;
    let cites = inner.split([' ', '(', '[', '`', '=', ':']).any(|word| word.starts_with("r-"));
    (shown.matches('`').count() % 2 == 0 && !cites).then_some(start..start + inner.len() + 3)
}

fn after_bullet(text: &str) -> Option<&str> {
    let (marker, rest) = text.split_once([' ', '\t', '\u{a0}'])?;
    let is_ordinal = marker.strip_suffix(['.', ')']).is_some_and(|number| {
        number.len() == 1 || number.len() < 4 && number.bytes().all(|byte| byte.is_ascii_digit())
    });
    (is_ordinal || marker.chars().count() == 1 && BULLETS.contains(marker))
        .then(|| rest.trim_start())
}

/// `PATH:LINE: `, where a path with spaces is in quotation marks.
fn is_a_hit(text: &str) -> bool {
    let parts = match text.strip_prefix('"') {
        Some(quoted) => quoted.split_once("\":"),
        None => text.split_once(':').filter(|(path, _)| !path.contains(' ')),
    };
    parts
        .and_then(|(_, rest)| rest.split_once(": "))
        .is_some_and(|(line, _)| line.parse::<u64>().is_ok())
}
