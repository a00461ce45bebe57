//! Whether a gap drops a negation from what it leaves standing (spec Q14).
//!
//! This goes by lists of words, so it cannot see every way to twist a sentence. That is why what a
//! gap leaves out is always shown.

use std::ops::Range;

use super::compared::spelling;
use super::folded::Folded;
use super::vocabulary::{is_denial, is_negation};

/// Japanese negates with an ending, which is several of its one-character words.
const NEGATIVE_ENDINGS: [&str; 3] = ["ない", "なかっ", "ません"];

/// After a comma these open an aside, which runs to the next comma. So does `(`, to its `)`.
const ASIDE_OPENERS: [&str; 7] = ["which", "who", "whom", "whose", "where", "although", "though"];

struct Negation {
    at: usize,
    /// The sentence or aside that it bears on.
    scope: Range<usize>,
}

pub(super) struct Negations {
    sentence_starts: Vec<usize>,
    in_sentences: Vec<Negation>,
    in_asides: Vec<Negation>,
}

impl Negations {
    pub(super) fn of(source: &Folded<'_>) -> Self {
        let text = source.text();
        let sentence_starts = sentence_starts(source);
        let asides = asides(text);
        let (mut in_sentences, mut in_asides) = (Vec::new(), Vec::new());
        for word in source.words() {
            let at = word.start;
            let spelled = spelling(&text[word]);
            let negates = is_negation(&spelled)
                || source.rules().since_2() && is_denial(&spelled)
                || NEGATIVE_ENDINGS.iter().any(|ending| text[at..].starts_with(ending));
            if !negates {
                continue;
            }
            let next = sentence_starts.partition_point(|&start| start <= at);
            let sentence =
                sentence_starts[next - 1]..*sentence_starts.get(next).unwrap_or(&text.len());
            // An aside that opens with the negation, as in "is (not) safe", bears on its sentence.
            match asides.get(asides.partition_point(|aside| aside.end <= at)) {
                Some(aside) if aside.start < at => {
                    in_asides.push(Negation { at, scope: aside.clone() })
                }
                _ => in_sentences.push(Negation { at, scope: sentence }),
            }
        }
        Self { sentence_starts, in_sentences, in_asides }
    }

    pub(super) fn lost_in(&self, gap: &Range<usize>) -> bool {
        let is_cut = |one: &Negation| one.scope.start < gap.start || one.scope.end > gap.end;
        // Scopes of one kind do not overlap, so only the outermost two can reach out of the gap.
        let loses = |all: &[Negation]| {
            let index = |offset| all.partition_point(|negation| negation.at < offset);
            let inside = &all[index(gap.start)..index(gap.end)];
            inside.first().is_some_and(is_cut) || inside.last().is_some_and(is_cut)
        };
        (loses(&self.in_sentences) || loses(&self.in_asides))
            && self.sentence_starts.binary_search(&gap.end).is_err()
    }
}

/// A sentence starts a paragraph, or follows `;` and a space, or a CJK full stop, or `.`, `!` or
/// `?` and a space if it does not start in lower case.
fn sentence_starts(source: &Folded<'_>) -> Vec<usize> {
    let text = source.text();
    let mut starts = vec![0];
    starts.extend(source.paragraphs());
    for (at, stop) in text.match_indices(['.', '!', '?', ';', '。', '！', '？', '；']) {
        let rest = text[at + stop.len()..].trim_start_matches(['\'', '"', ')']);
        match rest.strip_prefix(' ') {
            Some(next) if stop == ";" || !next.starts_with(char::is_lowercase) => {
                starts.push(text.len() - next.len());
            }
            None if !stop.is_ascii() => starts.push(text.len() - rest.len()),
            _ => {}
        }
    }
    starts.sort();
    starts
}

/// The inside of each aside that holds no other punctuation.
fn asides(text: &str) -> Vec<Range<usize>> {
    let marks = || text.match_indices(['(', ')', ',', '.', ';', '!', '?']);
    let aside = |((open, opener), (close, closer)): ((usize, &str), (usize, &str))| {
        let inside = text[open + 1..close].trim_start();
        let first_word = inside.split(' ').next()?;
        let is_aside = (opener, closer) == ("(", ")")
            || ((opener, closer) == (",", ",") && ASIDE_OPENERS.contains(&first_word));
        is_aside.then(|| close - inside.len()..close)
    };
    marks().zip(marks().skip(1)).filter_map(aside).collect()
}
