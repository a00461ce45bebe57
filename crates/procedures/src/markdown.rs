//! Procedure `markdown`, version 1: the headings of a document (`spec/procedures/markdown.md`).
//!
//! The limit on a marker's column (M6) bounds nesting, and so keeps time linear.

use std::borrow::Cow;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::{Figures, Heading, MARKDOWN};

pub(crate) const MAX_BYTES: u64 = 64 << 20;
const MAX_OUTLINE: usize = 100_000;
const MAX_MARKER_COLUMN: usize = 1_024;
const MAX_HEADING_CHARS: usize = 1_000;

/// Every heading of a document, in order. One that nests too deeply to read has none.
pub fn outline(text: &str) -> Vec<Heading> {
    let mut headings = Vec::new();
    if !nests_too_deeply(text) {
        each_heading(text, |heading| headings.push(heading));
    }
    headings
}

/// Holds the whole text, since a link definition at its end can change a heading at its start.
#[derive(Default)]
pub(crate) struct Counter {
    text: String,
}

impl Counter {
    pub(crate) fn feed(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub(crate) fn finish(self) -> Figures {
        if nests_too_deeply(&self.text) {
            return Figures::unreadable(format!(
                "headings are not counted: lists or quotes nest past column {MAX_MARKER_COLUMN}"
            ));
        }
        // The total, then each level: the order of the definitions.
        let mut counts = [0; 7];
        let mut outline = Vec::new();
        each_heading(&self.text, |heading| {
            counts[0] += 1;
            counts[usize::from(heading.level)] += 1;
            if outline.len() <= MAX_OUTLINE {
                outline.push(heading);
            }
        });
        let names = MARKDOWN.definitions.iter().map(|definition| definition.metric);
        let mut figures = Figures { metrics: names.zip(counts).collect(), ..Figures::default() };
        if outline.len() <= MAX_OUTLINE {
            figures.outline = Some(outline);
        } else {
            figures.notes.push(format!("no outline is kept of over {MAX_OUTLINE} headings"));
        }
        figures
    }
}

/// The parser walks every open list and quote for each line that continues a paragraph.
pub(crate) fn nests_too_deeply(text: &str) -> bool {
    let text = text.trim_start_matches('\u{feff}').as_bytes();
    let line_starts = memchr::memchr2_iter(b'\n', b'\r', text).map(|end| end + 1);
    std::iter::once(0).chain(line_starts).any(|start| has_far_marker(&text[start..]))
}

fn has_far_marker(mut line: &[u8]) -> bool {
    let mut column = 1;
    loop {
        let digits = line.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let ends_marker = |rest: &[u8]| matches!(rest, [] | [b' ' | b'\t' | b'\n' | b'\r', ..]);
        let (width, is_marker) = match (digits, &line[digits..]) {
            (0, [b' ', ..]) => (1, false),
            (0, [b'\t', ..]) => (4, false),
            (0, [b'>', ..]) => (1, true),
            (0, [b'-' | b'+' | b'*', rest @ ..]) if ends_marker(rest) => (1, true),
            (1.., [b'.' | b')', rest @ ..]) if ends_marker(rest) => (digits + 1, true),
            _ => return false,
        };
        if is_marker && column > MAX_MARKER_COLUMN {
            return true;
        }
        column += width;
        line = &line[digits + 1..];
    }
}

fn each_heading(text: &str, mut found: impl FnMut(Heading)) {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let source = without_lone_cr(text);
    let body = front_matter_len(&source).unwrap_or(0);
    let (mut line, mut counted_to) = (1, 0);
    let mut events = Parser::new(&source[body..]).into_offset_iter();
    while let Some((event, range)) = events.next() {
        if let Event::Start(Tag::Heading { level, .. }) = event {
            let start = body + range.start;
            line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted_to..start]).count() as u64;
            counted_to = start;
            let text = heading_text(events.by_ref().map(|(event, _)| event));
            found(Heading { level: level as u8, line, text });
        }
    }
}

fn heading_text<'a>(events: impl Iterator<Item = Event<'a>>) -> String {
    let mut text = String::new();
    for event in events {
        match event {
            Event::Text(part) | Event::Code(part) => text.push_str(&part),
            Event::SoftBreak | Event::HardBreak => text.push(' '),
            Event::End(TagEnd::Heading(_)) => break,
            _ => {}
        }
    }
    text.trim().chars().take(MAX_HEADING_CHARS).collect()
}

/// The parser misses a lone CR in places, such as a code fence. An LF there keeps every offset.
fn without_lone_cr(text: &str) -> Cow<'_, str> {
    let bytes = text.as_bytes();
    let mut mended = String::new();
    for at in memchr::memchr_iter(b'\r', bytes).filter(|at| bytes.get(at + 1) != Some(&b'\n')) {
        mended.push_str(&text[mended.len()..at]);
        mended.push('\n');
    }
    if mended.is_empty() {
        return Cow::Borrowed(text);
    }
    mended.push_str(&text[mended.len()..]);
    Cow::Owned(mended)
}

pub(crate) fn front_matter_len(text: &str) -> Option<usize> {
    let mut lines = text.split_inclusive('\n');
    let opening = lines.next()?;
    // A document may as well open with a thematic break, so YAML has to show a key.
    let (closers, mut needs_key): (&[&str], bool) = match opening.trim_end() {
        "---" => (&["---", "..."], true),
        "+++" => (&["+++"], false),
        _ => return None,
    };
    let mut len = opening.len();
    for line in lines {
        len += line.len();
        let content = line.trim();
        if needs_key && !content.is_empty() && !content.starts_with('#') {
            if !content.contains(':') {
                return None;
            }
            needs_key = false;
        } else if closers.contains(&line.trim_end()) {
            return Some(len);
        }
    }
    None
}
