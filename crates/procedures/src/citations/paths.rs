//! Which words of a sentence are a file's path, and the lines or pages that are given with it.

use super::words::{EXTENSIONS, PRODUCTS};
use crate::quote::Place;

pub(super) fn path<'a>(word: &'a str, is_file: &dyn Fn(&str) -> bool) -> Option<(&'a str, Place)> {
    // Nearly every word is done with here.
    if word.bytes().all(|byte| byte.is_ascii_lowercase()) && !word.ends_with("file") {
        return None;
    }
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
    let is_product = !is_in_folder
        && extension == "js"
        && (stem.starts_with(char::is_uppercase) || PRODUCTS.has(stem));
    let is_sure = !stem.is_empty()
        && !extension.is_empty()
        && EXTENSIONS.has(extension)
        && !is_at_host
        && !is_product;
    let may_be = is_in_folder
        || extension.len() > 1
        || matches!(place, Place::Lines(..))
        || name.len() > 5
            && (name.ends_with("file") || name.bytes().all(|byte| byte.is_ascii_uppercase()));
    (is_sure || may_be && is_file(path)).then_some((path, place))
}

/// The `12` or `12-15` that `text` starts with.
pub(super) fn lines_at(text: &str) -> Option<(usize, Place)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || "-–".contains(c));
    let lines = text[..text.len() - rest.len()].trim_end_matches(['-', '–']);
    Some((lines.len(), Place::lines(lines)?))
}

/// As in `a.rs, line 12` and `a.rs (lines 3-5)`.
pub(super) fn place_after(text: &str) -> Option<(usize, Place)> {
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
pub(super) fn place_before(text: &str) -> Option<Place> {
    let mut words = text.trim_end_matches('`').strip_suffix(" of ")?.rsplitn(3, [' ', '\n', '(']);
    let (lines, noun) = (words.next()?, words.next()?);
    Place::lines(lines)
        .filter(|_| ["line", "lines"].iter().any(|word| word.eq_ignore_ascii_case(noun)))
}

/// The first and last of the pages in the `p. 9`, `pp. 3-4` or `page 9` of `text`.
pub(super) fn pages_in(text: &str) -> Option<(u64, u64)> {
    let lower = text.to_lowercase();
    let numbers =
        ["p.", "pp.", "page ", "pages "].iter().flat_map(|word| lower.match_indices(word));
    numbers.filter(|(at, _)| !lower[..*at].ends_with(char::is_alphanumeric)).find_map(
        |(at, word)| match lines_at(lower[at + word.len()..].trim_start())? {
            (_, Place::Lines(first, last)) => Some((first, last)),
            _ => None,
        },
    )
}
