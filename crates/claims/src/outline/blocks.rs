//! Where Markdown has its fences, block quotes and headings.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

#[derive(Clone, Copy)]
pub enum Block {
    Heading(usize),
    Quote,
    Output,
    Source,
}

/// The languages of a fence that holds output or data, and no source code.
const NOT_SOURCE: &str = "bash console csv ini json jsonc jsonl log output plain plaintext sh shell \
    shell-session terminal text toml txt xml yaml yml zsh";

/// The parser's tree is many times the size of its text, so it gets a window at a time.
const WINDOW: usize = 64 << 10;

/// In order, and none inside another.
pub fn blocks(message: &str) -> Vec<(Range<usize>, Block)> {
    let mut blocks: Vec<(Range<usize>, Block)> = Vec::new();
    let mut start = message.len() - message.trim_start_matches('\u{feff}').len();
    // The first line of a fence that the last window left open.
    let mut fence = String::new();
    while start < message.len() {
        let mut end = message.floor_char_boundary(start + WINDOW);
        if end < message.len() {
            end = message[start..end].rfind('\n').map_or(end, |at| start + at + 1);
        }
        let carried = fence.len();
        let window = std::mem::take(&mut fence) + &message[start..end];
        for (event, range) in Parser::new(&window).into_offset_iter() {
            let text = &window[range.clone()];
            let block = match event {
                // A line of dashes under a long paragraph was meant as a rule.
                Event::Start(Tag::Heading { level, .. }) if text.lines().count() <= 2 => {
                    Block::Heading(level as usize)
                }
                Event::Start(Tag::BlockQuote(_)) => Block::Quote,
                Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => Block::Output,
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
                    if range.end == window.len() && !rest.trim_end().ends_with(['`', '~']) {
                        fence = format!("{}\n", &first[..first.floor_char_boundary(40)]);
                    }
                    let is_it = |known: &str| known.eq_ignore_ascii_case(&language);
                    let is_output = language.is_empty() || NOT_SOURCE.split(' ').any(is_it);
                    if is_output { Block::Output } else { Block::Source }
                }
                _ => continue,
            };
            let [from, to] = [range.start, range.end].map(|at| start + at.saturating_sub(carried));
            if blocks.last().is_none_or(|(last, _)| last.end <= from) {
                blocks.push((from..to, block));
            }
        }
        start = end;
    }
    blocks
}
