//! Where a stretch of folded text occurs in a folded source.

use std::ops::Range;

use memchr::memmem::Finder;

use super::compared::{WRAP, comparable, is_parting};
use super::folded::Folded;
use super::rules::Medium;

/// How many places that differ from a quotation only in spaces and dashes are looked at (spec Q24).
const MAX_LOOSE: usize = 1_000;

/// In order of their starts, and perhaps overlapping.
pub(super) fn of(needle: &str, source: &Folded<'_>) -> Vec<Range<usize>> {
    let exact: Vec<u8> = needle.bytes().map(comparable).collect();
    let mut found: Vec<_> =
        starts(&exact, source.compared()).map(|at| at..at + exact.len()).collect();
    let is_pdf = source.rules().medium == Medium::Pdf;
    if is_pdf || source.has_wraps() || needle.contains(WRAP) {
        let tight = source.tight();
        let letters: Vec<u8> = exact.iter().copied().filter(|&byte| !is_parting(byte)).collect();
        let lead = exact.iter().take_while(|&&byte| is_parting(byte)).count();
        found.extend(starts(&letters, &tight.bytes).take(MAX_LOOSE).filter_map(|at| {
            let start = tight.position(at).checked_sub(lead)?;
            Some(start..end_of_match(needle, source.text(), start, is_pdf)?)
        }));
        found.sort_by_key(|span| span.start);
        found.dedup();
    }
    found
}

/// Walks both texts from `at`, passing over what only one of them need have.
fn end_of_match(needle: &str, text: &str, mut at: usize, is_pdf: bool) -> Option<usize> {
    let is_optional = |text: &str, at: usize| {
        let byte = text.as_bytes()[at];
        char::from(byte) == WRAP || is_pdf && byte == b' ' && !space_counts(text, at)
    };
    let mut done = 0;
    while let Some(&byte) = needle.as_bytes().get(done) {
        if comparable(byte) == comparable(*text.as_bytes().get(at)?) {
            (done, at) = (done + 1, at + 1);
        } else if is_optional(text, at) {
            at += 1;
        } else if is_optional(needle, done) {
            done += 1;
        } else {
            return None;
        }
    }
    Some(at)
}

/// A PDF's spaces are inferred, so one counts only where it parts two words or two numbers (spec Q25).
fn space_counts(text: &str, at: usize) -> bool {
    let (mut before, mut after) = (text[..at].chars().rev(), text[at + 1..].chars());
    let [last, earlier] = [before.next(), before.next()].map(|c| c.unwrap_or(' '));
    let [next, later] = [after.next(), after.next()].map(|c| c.unwrap_or(' '));
    let is_letter = |c: char| c.is_alphabetic() || matches!(c, '\u{300}'..='\u{36f}');
    let is_number =
        |near: char, far: char| near.is_numeric() || ".,:/".contains(near) && far.is_numeric();
    is_letter(last) && is_letter(next) || is_number(last, earlier) && is_number(next, later)
}

/// Knuth-Morris-Pratt, which skips ahead by a library search while nothing is matched. That search
/// alone, restarted to find overlapping occurrences, is quadratic.
fn starts<'a>(needle: &'a [u8], text: &'a [u8]) -> impl Iterator<Item = usize> + 'a {
    let advance = move |fallback: &[usize], mut matched: usize, byte: u8| {
        while matched > 0 && needle.get(matched) != Some(&byte) {
            matched = fallback[matched - 1];
        }
        matched + usize::from(needle[matched] == byte)
    };
    let mut fallback = vec![0; needle.len()];
    for at in 1..needle.len() {
        fallback[at] = advance(&fallback, fallback[at - 1], needle[at]);
    }
    let opening = Finder::new(&needle[..needle.len().min(32)]);
    let (mut at, mut matched) = (0, 0);
    std::iter::from_fn(move || {
        while !needle.is_empty() {
            if matched == 0 {
                at += opening.find(&text[at..])?;
            }
            matched = advance(&fallback, matched, *text.get(at)?);
            at += 1;
            if matched == needle.len() {
                return Some(at - matched);
            }
        }
        None
    })
}
