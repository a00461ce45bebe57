//! A document as blocks of plain text: each paragraph, heading, item, table row and block quote.

use std::{collections::HashMap, ops::Range};

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::{
    tidy::tidied,
    words::{self, QUOTING, REFERENCES},
};
use crate::{markdown::nests_too_deeply, page::without_tags};

#[derive(Default)]
pub(super) struct Block {
    /// Code keeps its backticks, a footnote's mark its brackets, and cells are parted by a tab.
    pub text: String,
    /// The document's line at each offset where that changes.
    lines: Vec<(usize, u64)>,
    /// The text and target of each link.
    pub links: Vec<(Range<usize>, String)>,
    /// What lies between backticks.
    pub code: Vec<Range<usize>>,
    pub is_quoted: bool,
    pub is_heading: bool,
    pub is_code: bool,
    /// How many lists it is in, and its number if it is an item that has one.
    pub depth: usize,
    number: Option<u64>,
    /// It stands under a heading such as "References".
    pub is_reference: bool,
    /// The footnote (`^1`) or numbered reference (`1`) whose text it is.
    pub defines: Option<String>,
}

impl Block {
    pub(super) fn line_at(&self, offset: usize) -> u64 {
        let before = &self.lines[..self.lines.partition_point(|&(at, _)| at <= offset)];
        before.last().map_or(1, |&(_, line)| line)
    }
}

#[derive(Default)]
struct Builder<'a> {
    source: &'a str,
    line_breaks: Vec<usize>,
    blocks: Vec<Block>,
    block: Block,
    quote_depth: usize,
    /// The number of the next item of each open list.
    lists: Vec<Option<u64>>,
    /// Where the text of the open link starts, and its target.
    link: Option<(usize, String)>,
    footnote: Option<String>,
    is_in_references: bool,
    /// Of each column of the open table, whether it holds quotations; and where the open cell starts.
    columns: Vec<bool>,
    cell: (usize, usize),
    /// Events that start before this have been dealt with.
    done_to: usize,
}

/// The blocks, and the target of each `[1]: target`. `None` if the document nests too deeply.
pub(super) fn of(text: &str, is_markdown: bool) -> Option<(Vec<Block>, HashMap<String, String>)> {
    let source = tidied(text, is_markdown);
    if nests_too_deeply(&source) {
        return None;
    }
    let options = Options::ENABLE_FOOTNOTES | Options::ENABLE_TABLES;
    let parser = Parser::new_ext(&source, options);
    let definitions = parser.reference_definitions().iter();
    let numbered = definitions
        .filter(|(label, _)| is_number(label))
        .map(|(label, definition)| (label.into(), definition.dest.to_string()))
        .collect();
    let line_breaks = memchr::memchr_iter(b'\n', source.as_bytes()).collect();
    let mut builder = Builder { source: &source, line_breaks, ..Builder::default() };
    parser.into_offset_iter().for_each(|(event, range)| builder.take(event, range));
    builder.end_block();
    // A numbered list that ends the document needs no heading to be its references.
    if builder.blocks.iter().all(|block| block.defines.is_none()) {
        let last = builder.blocks.iter_mut().rev().take_while(|block| block.number.is_some());
        last.for_each(|block| block.defines = block.number.map(|number| number.to_string()));
    }
    Some((builder.blocks, numbered))
}

fn is_number(text: &str) -> bool {
    (1..=4).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn names_references(text: &str) -> bool {
    text.len() < 40 && words::of(text).nth(3).is_none() && REFERENCES.any_in(text)
}

impl Builder<'_> {
    fn take(&mut self, event: Event, range: Range<usize>) {
        let (raw, at) = (&self.source[range.clone()], range.start);
        if at < self.done_to {
            return;
        }
        match event {
            Event::Start(tag) => self.start(tag, range),
            Event::End(tag) => self.end(tag, range),
            Event::Text(text) => {
                self.start_reference(at);
                self.push(&text, at);
            }
            Event::Code(code) => {
                let start = self.block.text.len() + 1;
                self.push(&format!("`{code}`"), at);
                self.block.code.push(start..start + code.len());
            }
            Event::FootnoteReference(_) => self.push(raw, at),
            Event::InlineHtml(html) if html.starts_with("<br") => self.push(" ", at),
            Event::InlineHtml(html) if !html.starts_with("<!--") => self.push(&html, at),
            Event::Html(html) => self.push(&without_tags(&html), at),
            Event::SoftBreak | Event::HardBreak => self.block.text.push('\n'),
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag, range: Range<usize>) {
        let (raw, at) = (&self.source[range.clone()], range.start);
        match tag {
            Tag::BlockQuote(_) => {
                self.part();
                self.quote_depth += 1;
            }
            Tag::CodeBlock(_) if self.quote_depth == 0 => {
                self.end_block();
                self.block.is_code = true;
            }
            Tag::HtmlBlock if raw.starts_with("<blockquote") => {
                self.part();
                self.block.is_quoted = true;
            }
            Tag::Table(_) => self.columns.clear(),
            Tag::TableHead | Tag::TableRow => self.cell.0 = 0,
            Tag::TableCell => self.cell.1 = self.block.text.len(),
            Tag::HtmlBlock
                if ["<!--", "<pre", "<script", "<style"]
                    .iter()
                    .any(|start| raw.starts_with(start)) =>
            {
                self.pass_over(range);
            }
            Tag::Image { .. } => self.done_to = range.end,
            Tag::List(first) => self.lists.push(first),
            Tag::Item => self.start_item(raw, at),
            Tag::FootnoteDefinition(label) => {
                self.end_block();
                self.footnote = Some(format!("^{}", label.to_lowercase()));
            }
            // `[1][2]` is two marks, and not a link to the second.
            Tag::Link { link_type: LinkType::Shortcut | LinkType::Reference, .. }
                if raw.split(['[', ']']).all(|part| part.is_empty() || is_number(part)) =>
            {
                self.push(raw, at);
                self.done_to = range.end;
            }
            Tag::Link { dest_url, .. } => {
                self.link = Some((self.block.text.len(), dest_url.into_string()))
            }
            // These may be the underscores of `__init__`.
            Tag::Strong if raw.starts_with("__") && !raw.contains(' ') => self.push("__", at),
            Tag::Paragraph | Tag::Heading { .. } | Tag::HtmlBlock | Tag::CodeBlock(_) => {
                self.part()
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd, range: Range<usize>) {
        let raw = &self.source[range.clone()];
        match tag {
            TagEnd::BlockQuote(_) => {
                if self.quote_depth == 1 {
                    self.end_block();
                }
                self.quote_depth -= 1;
            }
            TagEnd::Heading(_) if self.quote_depth == 0 => {
                self.is_in_references = names_references(&self.block.text);
                self.block.is_heading = true;
                self.end_block();
            }
            TagEnd::Paragraph if self.quote_depth == 0 => {
                self.is_in_references |= names_references(&self.block.text)
                    && words::of(&self.block.text).all(|word| REFERENCES.has(word));
                self.end_block();
            }
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::FootnoteDefinition => {
                self.end_block();
                self.footnote = None;
            }
            TagEnd::Link => {
                let link =
                    self.link.take().map(|(start, target)| (start..self.block.text.len(), target));
                self.block.links.extend(link);
            }
            TagEnd::Strong if raw.starts_with("__") && !raw.contains(' ') => {
                self.push("__", range.end - 1)
            }
            TagEnd::TableCell => self.end_cell(),
            TagEnd::Item
            | TagEnd::TableHead
            | TagEnd::TableRow
            | TagEnd::HtmlBlock
            | TagEnd::CodeBlock => self.part(),
            _ => {}
        }
    }

    fn end_cell(&mut self) {
        let ((column, start), text) = (self.cell, &mut self.block.text);
        let own = text.get(start..).unwrap_or_default();
        let is_bare = own.starts_with(char::is_alphanumeric)
            && self.block.code.last().is_none_or(|span| span.end <= start)
            && self.block.links.last().is_none_or(|(link, _)| link.end <= start);
        match self.columns.get(column) {
            None => self.columns.push(QUOTING.any_in(own)),
            Some(true) if is_bare && own.contains(' ') => {
                text.insert(start, '“');
                text.push('”');
            }
            Some(_) => {}
        }
        text.push('\t');
        self.cell.0 += 1;
    }

    fn pass_over(&mut self, range: Range<usize>) {
        self.part();
        self.done_to = range.end;
    }

    fn start_item(&mut self, raw: &str, at: usize) {
        self.part();
        let number = self.lists.last_mut().and_then(Option::as_mut).map(|next| {
            *next += 1;
            *next - 1
        });
        if self.quote_depth > 0 {
            let marker = raw.split_whitespace().next().unwrap_or("-");
            self.push(&format!("{marker} "), at);
        } else {
            self.block.number = number;
            self.block.defines =
                number.filter(|_| self.is_in_references).map(|number| number.to_string());
        }
    }

    /// A line such as `[1] Title, URL` starts a block of its own.
    fn start_reference(&mut self, at: usize) {
        let Some(rest) = self.source[at..].strip_prefix('[') else { return };
        let (label, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let text = &self.block.text;
        let is_in_list = self.block.defines.is_some() || names_references(text);
        if is_number(label)
            && (rest.starts_with("] ") || rest.starts_with("]:"))
            && self.quote_depth == 0
            && self.link.is_none()
            && !self.block.is_code
            && (text.is_empty() || text.ends_with('\n') && is_in_list)
        {
            self.end_block();
            self.block.defines = Some(label.into());
        }
    }

    fn push(&mut self, text: &str, from: usize) {
        let line = self.line_breaks.partition_point(|&at| at < from) as u64 + 1;
        if self.block.lines.last().is_none_or(|&(_, last)| last != line) {
            self.block.lines.push((self.block.text.len(), line));
        }
        self.block.depth = self.lists.len();
        self.block.text.push_str(text);
    }

    /// A block quote is one block, however many paragraphs it has.
    fn part(&mut self) {
        let text = &mut self.block.text;
        if self.quote_depth == 0 {
            self.end_block();
        } else if !text.is_empty() && !text.ends_with("\n\n") && !text.ends_with(' ') {
            text.push_str("\n\n");
        }
    }

    fn end_block(&mut self) {
        if self.block.text.is_empty() {
            self.block = Block {
                defines: self.block.defines.take(),
                number: self.block.number,
                ..Block::default()
            };
            return;
        }
        let mut block = std::mem::take(&mut self.block);
        block.is_quoted |= self.quote_depth > 0;
        block.defines = block.defines.or_else(|| self.footnote.clone());
        block.is_reference = self.is_in_references || block.defines.is_some();
        self.blocks.push(block);
    }
}
