//! A pull request's description without its HTML comments, which are a template's words and not shown.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

pub fn without_comments(text: &str) -> String {
    let mut comments = Vec::new();
    for (event, place) in Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter() {
        if matches!(event, Event::InlineHtml(_) | Event::Start(Tag::HtmlBlock)) {
            comments.extend(comments_in(&text[..place.end], place.start));
        }
    }
    let (mut shown, mut at) = (String::new(), 0);
    for comment in comments {
        shown += text.get(at..comment.start).unwrap_or_default();
        at = comment.end;
        // What follows a comment is text, and must not turn into the start of a block of code.
        if shown.trim_end_matches(' ').bytes().last().is_none_or(|last| last == b'\n') {
            let rest = text[at..].trim_start_matches([' ', '\t']);
            at = text.len() - rest.len();
            if rest.starts_with("```") || rest.starts_with("~~~") {
                shown.push('\\');
            }
        }
    }
    shown + &text[at..]
}

/// From `at` on, `html` is raw HTML. A comment that is never closed takes all the rest.
fn comments_in(html: &str, mut at: usize) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    while let Some(start) = html[at..].find('<').map(|more| at + more) {
        let rest = &html[start + 1..];
        at = start + 1;
        if rest.starts_with("!--") {
            at = rest.find("-->").map_or(html.len(), |end| at + end + 3);
            found.push(start..at);
        } else if rest.starts_with(|c: char| c.is_ascii_alphabetic()) {
            at += tag_length(rest);
        }
    }
    found
}

/// No comment starts within a tag.
fn tag_length(tag: &str) -> usize {
    let mut quote = None;
    for (at, c) in tag.char_indices() {
        match (quote, c) {
            (None, '>') => return at,
            (None, '"' | '\'') => quote = Some(c),
            (Some(open), _) if open == c => quote = None,
            _ => {}
        }
    }
    tag.len()
}
