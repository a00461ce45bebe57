//! Each place where a block names a source: a link, a URL, a path or a footnote's mark.

use std::ops::Range;

use super::{blocks::Block, words::EXTENSIONS};
use crate::quote::Place;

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
}

impl Mention {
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
    let text = &block.text;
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
            (
                shown.len(),
                Vec::from_iter(linked(shown, target)),
                !shown.contains(char::is_alphabetic),
            )
        } else if let Some(span) = span.filter(|span| span.start == at && span.end <= limit)
            && let names @ [_, ..] = &spaced_path(&text[at..span.end], is_file)[..]
        {
            (span.len(), names.to_vec(), false)
        } else if let Some((length, labels)) =
            notes(&text[at..limit], has_numbers).filter(|_| span.is_none())
        {
            (length, labels, true)
        } else {
            let (length, names) = word(&text[..at], &text[at..limit], is_file);
            (length, names, false)
        };
        all.extend(names.into_iter().map(|names| Mention {
            range: at..at + length,
            names,
            is_mark,
        }));
        at += length;
    }
    all
}

/// The text of `[a.rs:12](src/a.rs)` gives the line.
fn linked(shown: &str, target: &str) -> Option<Named> {
    let mut named = Named::of_link(target)?;
    if let Named::File { path, place: place @ Place::Anywhere, .. } = &mut named
        && let Some((name, lines @ Place::Lines(..))) = Place::split(shown.trim_matches('`')).next()
        && (path.ends_with(name) || name.ends_with(path.trim_start_matches(['.', '/'])))
    {
        *place = lines;
    }
    Some(named)
}

/// Between backticks a name may hold a space. So may a command, so the file must be there.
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

fn path<'a>(word: &'a str, is_file: &dyn Fn(&str) -> bool) -> Option<(&'a str, Place)> {
    let word = word.split("::").next()?;
    let (path, place) = Place::split(word).next().unwrap_or((word, Place::Anywhere));
    let name = path.rsplit(['/', '\\']).next()?;
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let is_in_folder = name.len() < path.len();
    if path.contains(':') || !path.contains(char::is_alphabetic) {
        return None;
    }
    let is_at_host = path
        .split('/')
        .next()
        .is_some_and(|first| is_in_folder && first.trim_start_matches('.').contains('.'));
    let is_product = !is_in_folder && extension == "js" && stem.starts_with(char::is_uppercase);
    let is_sure = !stem.is_empty() && EXTENSIONS.has(extension) && !is_at_host && !is_product;
    let may_be = is_in_folder
        || extension.len() > 1
        || matches!(place, Place::Lines(..))
        || name.len() > 5
            && (name.ends_with("file") || name.bytes().all(|byte| byte.is_ascii_uppercase()));
    (is_sure || may_be && is_file(path)).then_some((path, place))
}

/// The `12` or `12-15` that `text` starts with.
fn lines_at(text: &str) -> Option<(usize, Place)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || "-–".contains(c));
    let lines = text[..text.len() - rest.len()].trim_end_matches(['-', '–']);
    Some((lines.len(), Place::lines(lines)?))
}

/// As in `a.rs, line 12` and `a.rs (lines 3-5)`.
fn place_after(text: &str) -> Option<(usize, Place)> {
    let rest = text.trim_start_matches('`').trim_start_matches(',').strip_prefix([' ', '\n'])?;
    let rest = rest.strip_prefix('(').unwrap_or(rest);
    let rest = ["line ", "lines ", "at line ", "on line "]
        .iter()
        .find_map(|word| rest.strip_prefix(word))?;
    let (length, lines) = lines_at(rest)?;
    // "…, line 3 of b.rs" is another file's, and "line 1,204" is no list.
    let after = &rest[length..];
    let is_ours = !after.starts_with(" of ")
        && !after.strip_prefix(',').is_some_and(|more| more.starts_with(char::is_numeric));
    is_ours.then_some((text.len() - after.len(), lines))
}

/// As in `line 12 of a.rs`.
fn place_before(text: &str) -> Option<Place> {
    let mut words = text.trim_end_matches('`').strip_suffix(" of ")?.rsplitn(3, [' ', '\n', '(']);
    let (lines, noun) = (words.next()?, words.next()?);
    Place::lines(lines)
        .filter(|_| ["line", "lines"].iter().any(|word| word.eq_ignore_ascii_case(noun)))
}
