//! Splits a quotation at its gaps (spec Q8 and Q12), and finds the parts in order, in one pass each.

use std::ops::Range;

use super::compared::comparable;
use super::folded::Folded;
use super::occurrences;

/// A stretch of a quotation with no gap in it.
#[derive(Clone, Debug)]
pub(super) struct Part {
    /// Its folded text: with the first letter in lower case, then in upper case if that differs.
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
}

/// Where each part of a quotation lies in one match. Never empty.
pub(super) type Spans = Vec<Range<usize>>;

/// Every match of a quotation in a source.
pub(super) struct Matches<'a> {
    source: &'a Folded<'a>,
    /// For each part, in order: its occurrences from which all the parts after it match too.
    parts: Vec<Vec<Range<usize>>>,
}

impl<'a> Matches<'a> {
    /// Works from the last part back, so that no choice ever has to be undone.
    pub(super) fn of(
        parts: &[Part],
        source: &'a Folded<'a>,
        is_edge: impl Fn(usize) -> bool,
        allows_gap: impl Fn(&Range<usize>) -> bool,
    ) -> Self {
        let mut found: Vec<Vec<Range<usize>>> = Vec::new();
        for part in parts.iter().rev() {
            let goes_on = |end| {
                found.last().is_none_or(|rest| {
                    first_from(rest, end).is_some_and(|next| allows_gap(&(end..next.start)))
                })
            };
            let mut own: Vec<_> = part
                .spellings
                .iter()
                .flat_map(|spelling| occurrences::of(spelling, source))
                .filter(|span| is_edge(span.start) && is_edge(span.end) && goes_on(span.end))
                .collect();
            own.sort_by_key(|span| span.start);
            found.push(own);
        }
        found.reverse();
        Self { source, parts: found }
    }

    pub(super) fn first(&self) -> Option<Spans> {
        self.spans_from(0)
    }

    /// The first match that starts in one of `ranges`, which are of the unfolded source, at an offset
    /// that `allows_start`.
    pub(super) fn first_within(
        &self,
        ranges: &[Range<usize>],
        allows_start: impl Fn(usize) -> bool,
    ) -> Option<Spans> {
        let all = self.parts.first()?;
        let start = ranges.iter().find_map(|range| {
            let (from, to) = (self.source.position(range.start), self.source.position(range.end));
            let later = all[all.partition_point(|span| span.start < from)..].iter();
            later.map(|span| span.start).take_while(|&at| at < to).find(|&at| allows_start(at))
        })?;
        self.spans_from(start)
    }

    fn spans_from(&self, mut at: usize) -> Option<Spans> {
        let next = |all: &Vec<_>| first_from(all, at).inspect(|span| at = span.end).cloned();
        self.parts.iter().map(next).collect()
    }
}

fn first_from(spans: &[Range<usize>], at: usize) -> Option<&Range<usize>> {
    spans.get(spans.partition_point(|span| span.start < at))
}
