//! A reply's structure, reduced to an outline: lines, each of which owns the deeper ones below it.
//!
//! Headings, lists, tables, JSON and indentation all come out in this one form, so that no later
//! step knows of Markdown.

use std::{borrow::Cow, mem, ops::Range};

use pulldown_cmark::{CodeBlockKind, Event, OffsetIter, Options, Parser, Tag, TagEnd};

use super::{columns, ids, records, token::is_path};

/// Headings take the depths above this.
const BODY: usize = 7;
/// A Markdown parser looks at every open list on every line, so deeper nesting is read as plain.
const LONGEST_INDENT: usize = 128;
/// A line of prose this long that stops in mid-sentence was wrapped.
const WRAPPED: usize = 50;
/// Fences that hold a report or a transcript. Any other language is source code.
const TRANSCRIPTS: &str = "bash console csv json json5 jsonc jsonl log none output plain plaintext \
    powershell sh shell shell-session sh-session stdout terminal text toml tsv txt yaml yml zsh";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Voice {
    Own,
    Heading,
    /// In a block quotation.
    Quoted,
    /// Console output or data.
    Pasted,
    /// Source code, which claims nothing.
    Source,
}

pub(super) struct Line<'a> {
    /// Empty for a line that only groups those below it.
    pub text: Cow<'a, str>,
    pub depth: usize,
    pub voice: Voice,
}

/// Hands each line of `text` to `sink`, in order.
pub(super) fn walk(text: &str, sink: &mut dyn FnMut(Line<'_>)) {
    let text = text.trim_start_matches('\u{feff}');
    if records::json(text, BODY, sink) {
        return;
    }
    let mut walker = Walker { text, sink, depths: Vec::new(), quotes: 0, led: None, inline: None };
    if text.split(['\n', '\r']).any(nests_too_deep) {
        return walker.lines(text, BODY, Voice::Own);
    }
    let mut events = Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter();
    while let Some((event, range)) = events.next() {
        walker.take(event, range, &mut events);
    }
    walker.flush();
}

fn nests_too_deep(line: &str) -> bool {
    let prefix = line.bytes().take_while(|byte| b" \t>-*+.)0123456789".contains(byte));
    prefix.filter(|byte| b" \t>".contains(byte)).count() > LONGEST_INDENT
}

struct Walker<'a, 's> {
    text: &'a str,
    sink: &'s mut dyn FnMut(Line<'_>),
    /// The depth of the contents of each open list and item.
    depths: Vec<usize>,
    quotes: usize,
    /// The depth below the last line, if that introduces what follows.
    led: Option<usize>,
    /// The source of the running text so far. It is read raw, since emphasis would eat the
    /// underscores of a path.
    inline: Option<Range<usize>>,
}

impl<'a> Walker<'a, '_> {
    fn take(&mut self, event: Event<'a>, range: Range<usize>, events: &mut OffsetIter<'a>) {
        match event {
            Event::Start(Tag::Heading { level, .. }) => {
                self.flush();
                events.find(|(event, _)| matches!(event, Event::End(TagEnd::Heading(_))));
                let source = self.text[range].trim();
                if source.starts_with('#') {
                    let text = source.trim_matches(['#', ' ']).into();
                    let depth = self.depths.last().copied().unwrap_or(level as usize);
                    (self.sink)(Line { text, depth, voice: Voice::Heading });
                    self.led = None;
                } else {
                    // A rule below a paragraph is far more common than an underlined heading.
                    self.block(source, Voice::Own);
                }
            }
            Event::Start(Tag::CodeBlock(kind)) => {
                self.flush();
                let mut code = String::new();
                while let Some((Event::Text(text), _)) = events.next() {
                    code.push_str(&text);
                }
                self.block(&code, if is_transcript(&kind) { Voice::Pasted } else { Voice::Source });
            }
            Event::Start(Tag::HtmlBlock) => {
                self.flush();
                events.find(|(event, _)| matches!(event, Event::End(TagEnd::HtmlBlock)));
                let depth = self.open();
                if !records::html_table(&self.text[range.clone()], depth, self.sink) {
                    self.lines(&self.text[range], depth, Voice::Own);
                }
            }
            Event::Start(Tag::Table(_)) => {
                self.flush();
                self.table(events);
            }
            Event::Start(Tag::List(_)) => {
                self.flush();
                let depth = self.open();
                self.depths.push(depth);
            }
            Event::Start(Tag::Item) => {
                let depth = self.open();
                self.depths.push(depth);
            }
            Event::End(TagEnd::List(_) | TagEnd::Item) => {
                self.flush();
                self.depths.pop();
                self.led = None;
            }
            Event::Start(Tag::BlockQuote(_)) => {
                self.flush();
                self.quotes += 1;
            }
            Event::End(TagEnd::BlockQuote(_)) => self.quotes = self.quotes.saturating_sub(1),
            Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) | Event::Rule => {
                self.flush();
            }
            _ => {
                let so_far = self.inline.take().unwrap_or(range.clone());
                self.inline = Some(so_far.start..so_far.end.max(range.end));
            }
        }
    }

    fn flush(&mut self) {
        if let Some(range) = self.inline.take() {
            let voice = if self.quotes > 0 { Voice::Quoted } else { Voice::Own };
            self.block(&self.text[range], voice);
        }
    }

    /// Starts a group, and gives the depth of its members.
    fn open(&mut self) -> usize {
        let depth = self.led.take().or(self.depths.last().copied()).unwrap_or(BODY);
        (self.sink)(Line { text: "".into(), depth, voice: Voice::Own });
        depth + 1
    }

    fn block(&mut self, text: &str, voice: Voice) {
        if voice == Voice::Own {
            // A line introduces a list, a table or a quotation, but not the next paragraph.
            self.led = None;
        }
        let depth = self.open();
        let is_read = voice != Voice::Source
            && (records::json(text, depth, self.sink) || columns::table(text, depth, self.sink));
        if !is_read {
            self.lines(text, depth, voice);
        }
    }

    fn lines(&mut self, text: &str, base: usize, voice: Voice) {
        let prose = matches!(voice, Voice::Own | Voice::Quoted);
        let mut lines = text.lines().map(|line| unquote(line, voice)).peekable();
        // The indentation of each line that owns the present one.
        let mut owners: Vec<usize> = Vec::new();
        while let Some(mut last) = lines.next() {
            let mut text = Cow::from(last.trim());
            if text.is_empty() {
                continue;
            }
            // Markdown does not know these bullets.
            let is_item = text.starts_with('•') || matches!(text.as_bytes(), [b'(', _, b')', ..]);
            let indent = last.len() - last.trim_start().len() + usize::from(is_item);
            while let Some(next) = lines.next_if(|next| prose && wraps(last, next, voice)) {
                text.to_mut().extend([" ", next.trim()]);
                last = next;
            }
            while owners.pop_if(|owner| *owner >= indent).is_some() {}
            let depth = base + owners.len();
            let bare = text.trim_end_matches(['*', '_']);
            let introduces = bare.ends_with(':') || !bare.ends_with(['.', '!', '?']);
            if !prose || bare.ends_with(':') {
                owners.push(indent);
            }
            self.led = (voice == Voice::Own && (introduces || !self.depths.is_empty()))
                .then_some(depth + 1);
            if voice == Voice::Source || !records::json(&text, depth, self.sink) {
                (self.sink)(Line { text, depth, voice });
            }
        }
    }

    fn table(&mut self, events: &mut OffsetIter<'a>) {
        let mut table = records::Table::new(self.open());
        let mut cells = Vec::new();
        for (event, range) in events {
            match event {
                Event::Start(Tag::TableCell) => cells.push(&self.text[range]),
                Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                    table.row(mem::take(&mut cells), self.sink);
                }
                Event::End(TagEnd::Table) => break,
                _ => {}
            }
        }
    }
}

fn is_transcript(kind: &CodeBlockKind) -> bool {
    let CodeBlockKind::Fenced(info) = kind else { return true };
    info.split_whitespace().next().is_none_or(|language| {
        TRANSCRIPTS.split_whitespace().any(|known| known.eq_ignore_ascii_case(language))
    })
}

fn unquote(line: &str, voice: Voice) -> &str {
    if voice == Voice::Quoted { line.trim_start_matches(['>', ' ']) } else { line }
}

/// Whether `next` goes on with the sentence that `line` leaves unfinished.
fn wraps(line: &str, next: &str, voice: Voice) -> bool {
    let next = next.trim_start();
    let is_field = next.split(' ').take(3).any(|word| word.contains(": ") || word.ends_with(':'))
        || next.starts_with("matches=")
        || next.starts_with(['*', '$', '<', '{', '|', '•', '—'])
        || matches!(next.as_bytes(), [b'a'..=b'z', b')' | b'.', b' ', ..]);
    // An id or a path may end in a letter, or start with a small one, and be no word of a sentence.
    let is_name = |word: &str| {
        let word = word.rsplit('=').next().unwrap_or(word).trim_end_matches(':');
        ids::leading(word).is_some() || is_path(word) || word.contains("://")
    };
    let unfinished = line.trim_end().ends_with(|last: char| last.is_alphabetic() || last == ',')
        && !line.split_whitespace().next_back().is_some_and(is_name);
    let runs_on = next.starts_with(char::is_lowercase)
        && !line.contains('=')
        && !next.split(' ').next().is_some_and(is_name);
    // "Target line count", and "2000 lines" below it.
    let is_brief = |text: &str| text.split_whitespace().nth(3).is_none();
    let is_its_value = is_brief(line)
        && line.chars().all(|c| c.is_alphabetic() || " :*".contains(c))
        && is_brief(next)
        && next.starts_with(|first: char| first.is_ascii_digit());
    // A quoted tool's output is no running text.
    let ends_in_a_figure =
        line.trim_end().trim_end_matches(|c: char| c.is_ascii_digit()).ends_with('=');
    !is_field
        && (voice == Voice::Quoted && !ends_in_a_figure
            || is_its_value
            || line.len() >= WRAPPED && (unfinished || runs_on))
}
