//! `sections`: headings that a document must have, each with something under it.

use receipt_base::{RootPath, escape};
use receipt_procedures::{Heading, markdown::outline};
use receipt_record::Finding;
use unicode_normalization::UnicodeNormalization;

use super::blank::is_unseen;

pub fn findings(path: &RootPath, text: &str, sections: &[String]) -> Vec<Finding> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let (headings, shown) = (outline(&text), without_comments(&text));
    let lines: Vec<&str> = shown.split('\n').collect();
    let is_filled = |at: usize| {
        let below = &headings[at + 1..];
        let next = below.iter().find(|heading| heading.level <= headings[at].level);
        let mut body = headings[at].line + 1..next.map_or(lines.len() as u64 + 1, |next| next.line);
        let is_heading = |line: u64| below.binary_search_by_key(&line, |it| it.line).is_ok();
        body.any(|line| {
            !is_heading(line) && lines.get(line as usize - 1).is_some_and(|it| says_something(it))
        })
    };
    let finding = |section: &String| {
        let mut named =
            (0..headings.len()).filter(|at| names(&headings[*at].text, section)).peekable();
        let section = escape::quoted(section);
        let (code, message) = match named.peek() {
            None => (
                "lacks-section",
                format!("expected a heading {section} in {path}; it has {}", listed(&headings)),
            ),
            Some(_) => (
                "empty-section",
                format!("expected text under the heading {section} in {path}; it has none"),
            ),
        };
        (!named.any(is_filled)).then(|| Finding::fail(code, Some(path), message))
    };
    sections.iter().filter_map(finding).collect()
}

fn listed(headings: &[Heading]) -> String {
    match headings {
        [] => "none".into(),
        _ => escape::list(headings.iter().map(|heading| escape::quoted(&heading.text))),
    }
}

/// A rule, an underline, a bare bullet or an empty code fence says nothing.
fn says_something(line: &str) -> bool {
    line.replace("&nbsp;", "")
        .replace("<br>", "")
        .chars()
        .any(|c| !is_unseen(c) && !"=-_*+>|`~:".contains(c))
}

/// Keeps each line's number.
fn without_comments(text: &str) -> String {
    let (mut shown, mut rest) = (String::with_capacity(text.len()), text);
    while let Some((before, after)) = rest.split_once("<!--")
        && let Some((comment, after)) = after.split_once("-->")
    {
        shown.extend([before].into_iter().chain(comment.matches('\n')));
        rest = after;
    }
    shown + rest
}

/// `## 2. Courses:` is the section "courses".
fn names(heading: &str, section: &str) -> bool {
    let plain = |text: &str| {
        unwrapped(text.trim_start_matches('#').trim_end_matches([':', '.'])).to_lowercase()
    };
    let (heading, section) = (plain(heading), plain(section));
    heading.strip_suffix(&section).is_some_and(|before| {
        before.is_empty() || before.ends_with(' ') && !before.contains(char::is_alphabetic)
    })
}

/// Text in which line wrapping and Unicode normal form make no difference.
pub fn unwrapped(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect()
}
