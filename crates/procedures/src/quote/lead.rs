//! Whether a match starts just after a negation that bears on it (spec Q23).

use std::ops::Range;

use super::folded::Folded;
use super::negation::is_negation;
use super::script::is_word;

/// A negation reaches over these, as in "no longer supported" and "not to be used".
const BRIDGES: [&str; 25] = [
    "a",
    "an",
    "the",
    "any",
    "to",
    "be",
    "been",
    "ever",
    "even",
    "yet",
    "longer",
    "always",
    "currently",
    "really",
    "actually",
    "necessarily",
    "要",
    "能",
    "得",
    "可",
    "以",
    "会",
    "是",
    "有",
    "应",
];
const MAX_BRIDGES: usize = 3;

/// From the negation to the last word before `at`.
pub(super) fn negation_before(source: &Folded<'_>, at: usize) -> Option<Range<usize>> {
    let text = source.text();
    if text[..at].ends_with(is_word) && text[at..].starts_with(|c: char| c.is_ascii_punctuation()) {
        return None;
    }
    let (mut next, mut end) = (at, None);
    for _ in 0..=MAX_BRIDGES {
        let word = last_word(&text[..next])?;
        let spelled = &text[word.clone()];
        let negates = is_negation(spelled) && source.is_edge(word.start);
        let bridges = BRIDGES.iter().any(|bridge| bridge.eq_ignore_ascii_case(spelled));
        if !(negates || bridges) || !runs_on(source, &word, next) {
            return None;
        }
        let end = *end.get_or_insert(word.end);
        if negates {
            return Some(word.start..end);
        }
        next = word.start;
    }
    None
}

/// In a script without spaces, the last character.
fn last_word(text: &str) -> Option<Range<usize>> {
    let text = text.trim_end_matches([' ', '"', '\'', ',', ':', '.', '[', ']']);
    let run = &text[text.trim_end_matches(|c| is_word(c) || c == '\'').len()..];
    let start = text.len() - run.trim_start_matches('\'').len();
    Some(start.min(text.char_indices().next_back()?.0)..text.len())
}

/// Whether the clause that holds `word` goes on at `next`.
fn runs_on(source: &Folded<'_>, word: &Range<usize>, next: usize) -> bool {
    let text = source.text();
    let (before, spelled, after) = (&text[..word.start], &text[word.clone()], &text[next..]);
    let marks = &text[word.end..next];
    let (above, below) = source.split_at(next);
    let (_, layout) = source.split_at(word.end);
    let layout = &layout[..layout.len().saturating_sub(below.len())];
    if layout.contains('\n') {
        let first = above[..above.len() - layout.len()].rsplit('\n').next().unwrap_or_default();
        let second = layout.rsplit('\n').next().unwrap_or_default();
        let is_heading = |line: &str| line.starts_with('#');
        let is_value = spelled == "None"
            || before.ends_with(" or ")
            || (before.trim_end().ends_with([':', '=']) && matches!(spelled, "no" | "none"));
        if is_value {
            return false;
        }
        if is_item(second) {
            // "Do not:" bears on the list below it. One item does not bear on the next.
            return marks.trim() == ":" || (marks.trim().is_empty() && !is_item(first));
        }
        if is_heading(first) != is_heading(second) || source.breaks_paragraph(&(word.end..next)) {
            return false;
        }
    } else if layout.contains('\t') {
        // The next cell of a table.
        return false;
    }
    match marks {
        "" | " " | " \"" | " '" | " [" => true,
        ", " => spelled == "ever" || after.starts_with("ever "),
        _ => marks.contains("...") && !after.starts_with(char::is_uppercase),
    }
}

/// An indented `*` is more often the margin of a block comment.
fn is_item(line: &str) -> bool {
    line.starts_with("* ") || ["- ", "• "].iter().any(|mark| line.trim_start().starts_with(mark))
}
