//! Each place where a block names a source: a link, a URL, a path or a footnote's mark.

use std::ops::Range;

use super::{
    blocks::Block,
    paths::{lines_at, pages_in, path, place_after, place_before},
};
use crate::quote::Place;

/// The most sources that one quotation is given.
pub(super) const MAX_SOURCES: usize = 8;
const LONGEST_PATH: usize = 1024;

#[derive(Clone, Debug, PartialEq)]
pub enum Named {
    /// A link's path starts at the document's folder; any other most often starts at the root.
    File {
        path: String,
        place: Place,
        is_link: bool,
    },
    Url(String),
    /// The label of a footnote or numbered reference that the document does not define.
    Note(String),
    /// The label of one that names no file or URL: a book, say.
    Offline(String),
}

impl Named {
    pub(super) fn of_link(target: &str) -> Option<Self> {
        if is_url(target) {
            return Some(Self::Url(target.into()));
        }
        let target = percent_decoded(target.strip_prefix("file://").unwrap_or(target));
        let (path, place) = Place::split(&target).next().unwrap_or((&target, Place::Anywhere));
        let path = path.split('?').next().unwrap_or(path);
        // An anchor in this document, another scheme, or a folder.
        let is_no_file =
            path.is_empty() || path.starts_with('#') || path.contains(':') || path.ends_with('/');
        (!is_no_file).then(|| Self::File { path: path.into(), place, is_link: true })
    }
}

pub(super) struct Mention {
    pub range: Range<usize>,
    pub names: Named,
    /// A footnote's mark, or a link that looks like one.
    pub is_mark: bool,
    /// The first and last page that the words round it give.
    pub pages: Option<(u64, u64)>,
}

impl Mention {
    pub(super) fn has_lines(&self) -> bool {
        matches!(self.names, Named::File { place: Place::Lines(..), .. })
    }

    pub(super) fn is_note(&self) -> bool {
        matches!(self.names, Named::Note(_))
    }
}

fn is_url(text: &str) -> bool {
    let opens_with =
        |scheme: &str| text.get(..scheme.len()).is_some_and(|own| own.eq_ignore_ascii_case(scheme));
    opens_with("http://") || opens_with("https://")
}

fn percent_decoded(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
    for piece in pieces {
        match piece
            .split_at_checked(2)
            .and_then(|(hex, rest)| Some((u8::from_str_radix(hex, 16).ok()?, rest)))
        {
            Some((byte, rest)) => bytes.extend([byte].iter().chain(rest.as_bytes())),
            None => bytes.extend(b"%".iter().chain(piece.as_bytes())),
        }
    }
    String::from_utf8(bytes).unwrap_or_else(|_| text.into())
}

/// In order. Only the marks of one `[1, 2]`, and the lines of one `a.rs:1,2`, share a range.
pub(super) fn of(block: &Block, has_numbers: bool, is_file: &dyn Fn(&str) -> bool) -> Vec<Mention> {
    let text = if block.is_code { "" } else { &block.text };
    let (mut links, mut code) = (block.links.iter().peekable(), block.code.iter().peekable());
    let (mut all, mut at) = (Vec::new(), 0);
    while at < text.len() || links.peek().is_some() {
        while code.next_if(|span| span.end <= at).is_some() {}
        let span = code.peek().filter(|span| span.start <= at);
        let limit = links.peek().map_or(text.len(), |(range, _)| range.start);
        let (length, names, is_mark) = if let Some((range, target)) = links.next_if(|_| limit <= at)
        {
            let shown = &text[range.clone()];
            at = range.start;
            (shown.len(), linked(shown, target), !shown.contains(char::is_alphabetic))
        } else if let Some(span) = span.filter(|span| span.start == at && span.end <= limit)
            && let names @ [_, ..] = &spaced_path(&text[at..span.end], is_file)[..]
        {
            (span.len(), names.to_vec(), false)
        } else if let Some(inside) = bracketed(&text[..at], &text[at..limit])
            && let names @ [_, ..] = &spaced_path(inside, is_file)[..]
        {
            (inside.len(), names.to_vec(), false)
        } else if let Some((length, labels)) =
            notes(&text[at..limit], has_numbers).filter(|_| span.is_none())
        {
            (length, labels, true)
        } else {
            let (length, names) = word(&text[..at], &text[at..limit], is_file);
            (length, names, false)
        };
        let pages =
            (!names.is_empty()).then(|| pages_in(credit_round(text, at..at + length))).flatten();
        all.extend(names.into_iter().map(|names| Mention {
            range: at..at + length,
            names,
            is_mark,
            pages,
        }));
        at += length;
    }
    all
}

/// A source's own text, with the ", p. 9" after it and what is before it in the same brackets.
fn credit_round(text: &str, own: Range<usize>) -> &str {
    const REACH: usize = 40;
    let reach = text.ceil_char_boundary(own.start.saturating_sub(REACH));
    let mark = text[reach..own.start].rfind(['(', ')', ';', '"', '”']).map(|at| reach + at);
    let start = mark.filter(|&at| text[at..].starts_with('(')).unwrap_or(own.start);
    let rest = text[own.end..].trim_start_matches(['`', ',', ' ', '(']);
    let page = if rest.starts_with(['p', 'P']) { rest.floor_char_boundary(15) } else { 0 };
    &text[start..text.len() - rest.len() + page]
}

/// What `text` starts with, up to the bracket that closes the one that `before` ends in.
fn bracketed<'a>(before: &str, text: &'a str) -> Option<&'a str> {
    let text = before.ends_with('(').then(|| &text[..text.floor_char_boundary(200)])?;
    Some(text.split_once(')')?.0).filter(|inside| inside.contains('.'))
}

/// The text of `[a.rs:12](src/a.rs)` gives lines too, and a reader goes by those.
fn linked(shown: &str, target: &str) -> Vec<Named> {
    let mut all = Vec::from_iter(Named::of_link(target));
    if let Some(Named::File { path, place, .. }) = all.first().cloned()
        && let Some((name, lines @ Place::Lines(first, _))) =
            Place::split(shown.trim_matches('`')).next()
        && (path.ends_with(name) || name.ends_with(path.trim_start_matches(['.', '/'])))
    {
        all.retain(|_| matches!(place, Place::Lines(own, _) if own != first));
        all.push(Named::File { path, place: lines, is_link: true });
    }
    all
}

/// Between backticks or brackets a name may hold a space. So may a command, so the file must be there.
fn spaced_path(code: &str, is_file: &dyn Fn(&str) -> bool) -> Vec<Named> {
    let (path, place) = Place::split(code).next().unwrap_or((code, Place::Anywhere));
    let is_named =
        code.contains(|c| ends_word(c) && c != ',') && !path.contains('\n') && is_file(path);
    Vec::from_iter(is_named.then(|| Named::File { path: path.into(), place, is_link: false }))
}

/// The length and labels of the `[^name]`, `[1]` or `[1, 2]` that `text` starts with.
fn notes(text: &str, has_numbers: bool) -> Option<(usize, Vec<Named>)> {
    let close = text.strip_prefix('[')?.bytes().take(80).position(|byte| byte == b']')? + 1;
    let inside = &text[1..close];
    let labels = if inside.len() > 1 && inside.starts_with('^') && !inside.contains(' ') {
        vec![Named::Note(inside.to_lowercase())]
    } else {
        let numbers =
            inside.split([',', ';']).map_while(|number| number.trim().parse::<u16>().ok());
        numbers.filter(|_| has_numbers).map(|number| Named::Note(number.to_string())).collect()
    };
    (!labels.is_empty()).then_some((close + 1, labels))
}

fn ends_word(c: char) -> bool {
    c.is_whitespace() || "()[]{}<>\"“”„«»'‘’`,;|*—（）「」，。：；".contains(c)
}

/// The length of the word, or else the one character, that `text` starts with; and what it names.
fn word(before: &str, text: &str, is_file: &dyn Fn(&str) -> bool) -> (usize, Vec<Named>) {
    if is_url(text) {
        let url = url(text);
        return (url.len(), vec![Named::Url(url.into())]);
    }
    let whole =
        text[..text.floor_char_boundary(LONGEST_PATH)].split(ends_word).next().unwrap_or_default();
    // "Source:https://…"
    let whole = whole.find(":http").map_or(whole, |colon| &whole[..=colon]);
    // "path=a.rs", and not "a.pdf#page=2".
    let whole = whole
        .find(['=', '#'])
        .filter(|&at| whole[at..].starts_with('='))
        .map_or(whole, |at| &whole[..=at]);
    let word = whole.trim_end_matches(['.', ':', '!', '?']);
    let Some((path, place)) = path(word, is_file) else {
        return (whole.len().max(text.chars().next().map_or(0, char::len_utf8)), Vec::new());
    };
    let (mut length, mut places) = (word.len(), vec![place]);
    if places[0] == Place::Anywhere {
        if let Some((more, place)) = place_after(&text[length..]) {
            (length, places[0]) = (length + more, place);
        } else if let Some(place) = place_before(before) {
            places[0] = place;
        }
    }
    while matches!(places[0], Place::Lines(..))
        && let Some((more, lines)) = text[length..].strip_prefix(',').and_then(lines_at)
    {
        length += 1 + more;
        places.push(lines);
    }
    let named = |place| Named::File { path: path.into(), place, is_link: false };
    (length, places.into_iter().map(named).collect())
}

fn url(text: &str) -> &str {
    let mut depth = 0_usize;
    let end = text.find(|c: char| {
        depth += usize::from(c == '(');
        let is_unopened = c == ')' && depth == 0;
        depth -= usize::from(c == ')' && depth > 0);
        is_unopened || c.is_whitespace() || "<>\"“”«»`[]|—（）「」，。；".contains(c)
    });
    text[..end.unwrap_or(text.len())]
        .trim_end_matches(['.', ',', ';', ':', '!', '?', '\'', '’', '*'])
}
