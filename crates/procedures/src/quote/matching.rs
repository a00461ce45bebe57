//! Splits a quotation at its gaps (spec Q8 and Q12), and finds the parts in order, in one pass each.

use std::ops::Range;

use super::folded::{Folded, comparable};

/// A stretch of a quotation with no gap in it.
#[derive(Clone, Debug)]
pub(super) struct Part {
    /// Its folded text: with the first letter in lower case, then in upper case if that differs.
    /// Both have the same length.
    spellings: Vec<String>,
}

/// The parts of a folded quotation.
pub(super) fn parts(text: &str) -> Vec<Part> {
    let mut parts = Vec::new();
    let (mut start, mut at) = (0, 0);
    while let Some(offset) = text[at..].find('.') {
        let mut gap = at + offset..at + offset + dots_length(&text[at + offset..]);
        at = gap.end;
        if text[gap.clone()].matches('.').count() < 3 {
            continue;
        }
        if text[start..gap.start].ends_with('[') && text[gap.end..].starts_with(']') {
            gap = gap.start - 1..gap.end + 1;
        }
        parts.push(&text[start..gap.start]);
        start = gap.end;
    }
    parts.push(&text[start..]);

    // Punctuation alone at either end is what is left of the quoter's own: `"... five ...".`
    let has_words = |part: &&str| part.contains(char::is_alphanumeric);
    let first = parts.iter().position(has_words).unwrap_or(0);
    let last = parts.iter().rposition(has_words).unwrap_or(0);
    parts[first] = trim_opening(parts[first]);
    parts[last] = trim_closing(parts[last]);
    let parts = parts[first..=last].iter().map(|part| part.trim_matches(' '));
    parts.filter(|part| !part.is_empty()).map(Part::new).collect()
}

/// The length of the `...` or `. . .` that `text` starts with. The point of ` .5` is not in it.
fn dots_length(text: &str) -> usize {
    let mut rest = text.trim_start_matches('.');
    while let Some(more) =
        rest.strip_prefix(" .").filter(|more| !more.starts_with(char::is_alphanumeric))
    {
        rest = more.trim_start_matches('.');
    }
    text.len() - rest.len()
}

fn trim_opening(text: &str) -> &str {
    text.trim_start_matches([' ', '\'', '"'])
}

fn trim_closing(text: &str) -> &str {
    text.trim_end_matches([' ', '\'', '"', '.', ',', '。'])
}

impl Part {
    pub(super) fn whole(text: &str) -> Self {
        Self::new(trim_closing(trim_opening(text)))
    }

    fn new(text: &str) -> Self {
        let Some((at, first)) = text.char_indices().find(|(_, c)| c.is_alphanumeric()) else {
            return Self { spellings: vec![text.into()] };
        };
        let (before, after) = (&text[..at], &text[at + first.len_utf8()..]);
        let mut spellings = vec![
            format!("{before}{}{after}", first.to_lowercase()),
            format!("{before}{}{after}", first.to_uppercase()),
        ];
        spellings.dedup();
        // Letters such as ß have no partner of their own in the other case.
        if spellings.iter().any(|one| one.len() != text.len())
            || !spellings.iter().any(|one| one == text)
            || first == 'ß'
        {
            spellings = vec![text.into()];
        }
        Self { spellings }
    }

    pub(super) fn key(&self) -> String {
        let bytes: Vec<u8> = self.spellings[0].bytes().map(comparable).collect();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    fn len(&self) -> usize {
        self.spellings[0].len()
    }
}

/// Every match of a quotation in a source.
pub(super) struct Matches<'a> {
    parts: &'a [Part],
    source: &'a Folded<'a>,
    /// For each part and offset: whether that part, and all after it, match from there.
    starts: Vec<Vec<bool>>,
}

impl<'a> Matches<'a> {
    /// Works from the last part back, so that no choice ever has to be undone.
    pub(super) fn of(
        parts: &'a [Part],
        source: &'a Folded<'a>,
        is_edge: impl Fn(usize) -> bool,
        allows_gap: impl Fn(&Range<usize>) -> bool,
    ) -> Self {
        let text = source.text();
        let mut starts: Vec<Vec<bool>> = Vec::new();
        for part in parts.iter().rev() {
            let mut own = vec![false; text.len()];
            for spelling in &part.spellings {
                let mut resumes = 0;
                each_occurrence(spelling, text, |start| {
                    let end = start + part.len();
                    own[start] |= is_edge(start)
                        && is_edge(end)
                        && starts.last().is_none_or(|rest| {
                            resumes = next_start(rest, resumes.max(end)).unwrap_or(text.len());
                            resumes < text.len() && allows_gap(&(end..resumes))
                        });
                });
            }
            starts.push(own);
        }
        starts.reverse();
        Self { parts, source, starts }
    }

    /// Where each part lies in the first match.
    pub(super) fn first(&self) -> Option<Vec<Range<usize>>> {
        self.spans_from(0)
    }

    /// The same for the first match that starts in one of `ranges`, which are of the unfolded
    /// source, at an offset that `allows_start`.
    pub(super) fn first_within(
        &self,
        ranges: &[Range<usize>],
        allows_start: impl Fn(usize) -> bool,
    ) -> Option<Vec<Range<usize>>> {
        let starts = self.starts.first()?;
        let start = ranges.iter().find_map(|range| {
            (self.source.position(range.start)..self.source.position(range.end))
                .find(|&at| starts[at] && allows_start(at))
        })?;
        self.spans_from(start)
    }

    fn spans_from(&self, mut at: usize) -> Option<Vec<Range<usize>>> {
        let span = |(part, starts): (&Part, &Vec<bool>)| {
            let start = next_start(starts, at)?;
            at = start + part.len();
            Some(start..at)
        };
        self.parts.iter().zip(&self.starts).map(span).collect()
    }
}

fn next_start(starts: &[bool], from: usize) -> Option<usize> {
    Some(from + starts.get(from..)?.iter().position(|&starts| starts)?)
}

/// Knuth-Morris-Pratt. A library search, restarted to find overlapping occurrences, is quadratic.
fn each_occurrence(needle: &str, text: &str, mut found: impl FnMut(usize)) {
    let needle: Vec<u8> = needle.bytes().map(comparable).collect();
    if needle.is_empty() {
        return;
    }
    let advance = |fallback: &[usize], mut matched: usize, byte: u8| {
        while matched > 0 && needle.get(matched) != Some(&byte) {
            matched = fallback[matched - 1];
        }
        matched + usize::from(needle[matched] == byte)
    };
    let mut fallback = vec![0; needle.len()];
    for at in 1..needle.len() {
        fallback[at] = advance(&fallback, fallback[at - 1], needle[at]);
    }
    let mut matched = 0;
    for (at, byte) in text.bytes().enumerate() {
        matched = advance(&fallback, matched, comparable(byte));
        if matched == needle.len() {
            found(at + 1 - matched);
        }
    }
}
