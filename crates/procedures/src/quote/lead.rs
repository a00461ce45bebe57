//! Whether a match starts just after a negation that bears on it (spec Q23).

use std::ops::Range;

use super::compared::{WRAP, spelling};
use super::folded::Folded;
use super::vocabulary::{is_denial, is_negation};
use crate::script::is_word;

/// A negation reaches over these, as in "no longer supported" and "not to be used".
const BRIDGES: &str = "a an the any to be been ever even yet longer always currently really \
    actually necessarily 要 能 得 可 以 会 是 有 应";
/// Those that version 2 added.
const MORE_BRIDGES: &str = "have being very quite fully entirely completely generally usually \
    normally typically automatically directly significantly able allowed permitted supposed \
    intended meant expected required from than true that";
const MAX_BRIDGES: usize = 3;

/// After one of these, a "not" reaches over an aside: "must not, in any case, delete".
const AUXILIARIES: &str =
    "is are was were do does did has have had can could may might must shall should will would";

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// From the negation to the last word before `at`.
pub(super) fn negation_before(source: &Folded<'_>, at: usize) -> Option<Range<usize>> {
    let (text, since_2) = (source.text(), source.rules().since_2());
    if text[..at].ends_with(is_word) && text[at..].starts_with(|c: char| c.is_ascii_punctuation()) {
        return None;
    }
    let (mut next, mut end) = (at, None);
    for _ in 0..=MAX_BRIDGES {
        if since_2 && let Some(negation) = negation_before_aside(source, next) {
            return Some(negation.start..end.unwrap_or(negation.end));
        }
        let word = last_word(source, next)?;
        let spelled = spelling(&text[word.clone()]);
        // "It failed" denies nothing, and "it failed to start" does.
        let denies = since_2
            && is_denial(&spelled)
            && ["to ", "from ", "than "].iter().any(|link| text[next..].starts_with(link));
        let negates = (is_negation(&spelled) || denies) && source.is_edge(word.start);
        let bridges = is_among(BRIDGES, &spelled) || since_2 && is_among(MORE_BRIDGES, &spelled);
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

/// From the negation to the end of a few words between commas, which `at` follows.
fn negation_before_aside(source: &Folded<'_>, at: usize) -> Option<Range<usize>> {
    const LONGEST: usize = 40;
    let text = source.text();
    let end = text[..at].strip_suffix(", ")?.len();
    let reach = text.ceil_char_boundary(end.saturating_sub(LONGEST));
    let comma = reach + text[reach..end].rfind(|c| !is_word(c) && c != ' ')?;
    let word = last_word(source, comma).filter(|_| text[comma..].starts_with(", "))?;
    let follows_auxiliary = || {
        last_word(source, word.start)
            .is_some_and(|verb| is_among(AUXILIARIES, &spelling(&text[verb])))
    };
    let spelled = spelling(&text[word.clone()]);
    let negates = spelled == "cannot"
        || spelled.ends_with("n't")
        || matches!(&*spelled, "not" | "never") && follows_auxiliary();
    // "If it is not, however, stop" ends its clause there.
    let opening = text[text.ceil_char_boundary(word.start.saturating_sub(LONGEST))..word.start]
        .rsplit(['.', ',', ';'])
        .next()?;
    let is_condition = opening.split(' ').any(|word| is_among("if when", &word.to_lowercase()));
    (negates && !is_condition).then_some(word.start..end)
}

/// The last word before `at`; in a script without spaces, the last character.
fn last_word(source: &Folded<'_>, at: usize) -> Option<Range<usize>> {
    let is_mark = |c| " \"',:.[]".contains(c) || c == '~' && source.rules().since_2();
    let text = source.text()[..at].trim_end_matches(is_mark);
    let run = &text[text.trim_end_matches(|c| is_word(c) || c == '\'' || c == WRAP).len()..];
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
        "~~ " | " ~~" => source.rules().since_2(),
        ", " => spelled == "ever" || after.starts_with("ever "),
        _ => marks.contains("...") && !after.starts_with(char::is_uppercase),
    }
}

/// An indented `*` is more often the margin of a block comment.
fn is_item(line: &str) -> bool {
    line.starts_with("* ") || ["- ", "• "].iter().any(|mark| line.trim_start().starts_with(mark))
}
