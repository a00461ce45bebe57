//! Which source a quotation in running text is from, and whether it is a quotation at all.

use std::ops::Range;

use super::{
    marks,
    mentions::{MAX_SOURCES, Mention},
    notes::author_and_year,
    passage::{Passage, has_quotation},
    stance::{self, LONG, Stance},
    words::{self, FILLERS, PRONOUNS, SAYING},
};
use crate::script::is_unspaced;

/// A source that comes further after a quotation is named for another reason, unless it is in brackets.
const MAX_WORDS_BETWEEN: usize = 6;

pub(super) struct Quoted<'a> {
    pub line: u64,
    pub text: String,
    /// Empty if it has no source.
    pub mentions: Vec<&'a Mention>,
    /// The author and year that are given for it.
    pub work: Option<String>,
    pub stance: Stance,
    /// It is a later paragraph of a block quote, so it does not start at the place given.
    pub is_sequel: bool,
}

impl<'a> Quoted<'a> {
    pub(super) fn of(line: u64, text: String, mentions: Vec<&'a Mention>) -> Self {
        Self { line, text, mentions, work: None, stance: Stance::Firm, is_sequel: false }
    }
}

/// `around` is the source of a passage that is one quotation, and `below` of one that ends in it.
pub(super) fn quotations<'a>(
    passage: &'a Passage<'a>,
    around: &[&'a Mention],
    below: &[&'a Mention],
) -> Vec<Quoted<'a>> {
    let beside: Vec<_> = (0..passage.pairs.len()).map(|place| beside(passage, place)).collect();
    let mut is_taken = vec![false; passage.mentions.len()];
    beside.iter().for_each(|places| is_taken[places.clone()].fill(true));

    let mut all = Vec::new();
    for (place, (pair, beside)) in passage.pairs.iter().zip(beside).enumerate() {
        let text = marks::inside(&passage.words_of(pair.clone())).to_owned();
        let length =
            text.split_whitespace().count() + text.chars().filter(|&c| is_unspaced(c)).count() / 2;
        let Some(stance) =
            stance::of(passage, pair, &text, length, &passage.mentions[beside.clone()])
        else {
            continue;
        };
        let sentence = passage.sentence_at(pair.start);
        let places = if beside.is_empty() { in_sentence(passage, pair, &is_taken) } else { beside };
        let mut mentions: Vec<_> = passage.mentions[places].iter().collect();
        if mentions.is_empty() && length >= LONG {
            let is_last = place + 1 == passage.pairs.len();
            let fallback =
                if passage.opens_with_quotation() && (place == 0 || passage.block.is_quoted) {
                    around
                } else if is_last && sentence.end == passage.outline.len() {
                    below
                } else {
                    &[]
                };
            mentions = fallback.to_vec();
        }
        let brackets = passage.after(pair.end..sentence.end).trim_start().strip_prefix('(');
        let work = brackets.and_then(|rest| author_and_year(rest.split_once(')')?.0));
        if !mentions.is_empty() || length >= LONG {
            let line = passage.block.line_at(pair.start);
            all.push(Quoted { line, text, mentions, work, stance, is_sequel: false });
        }
    }
    // One that runs on into the next paragraph is not read, and so has no source.
    let unclosed =
        passage.unclosed.filter(|&at| passage.block.text[at..].split(' ').nth(LONG).is_some());
    all.extend(unclosed.map(|at| Quoted::of(passage.block.line_at(at), String::new(), Vec::new())));
    all
}

/// Whether nothing but a credit stands in `outline`: "(see ", " — Smith et al., ".
pub(super) fn is_credit(outline: &str) -> bool {
    let is_set_off = outline.contains(['(', '[', '—', '–', '―', '\t']) || outline.contains("- ");
    !has_quotation(outline)
        && words::of(outline)
            .all(|word| FILLERS.has(word) || is_set_off && word.starts_with(char::is_uppercase))
}

/// The places of the sources that directly follow a quotation, or hold it as their link's text.
fn beside(passage: &Passage, place: usize) -> Range<usize> {
    let pair = &passage.pairs[place];
    let first = passage.mentions.partition_point(|mention| mention.range.end <= pair.start);
    let Some(mention) = passage.mentions.get(first) else { return first..first };
    let sentence = passage.sentence_at(mention.range.start);
    let gap = passage.after(pair.end..mention.range.start);
    let group = group(passage, first);
    let rest = passage.after(passage.mentions[group.end - 1].range.end..sentence.end);
    let is_beside = if mention.range.start < pair.end {
        true
    } else if gap.len() < mention.range.start - pair.end || !is_credit(gap) {
        false
    } else if mention.is_mark || gap.contains(['(', '[']) {
        true
    } else if sentence.start >= pair.end {
        // A sentence of its own is a credit only if it is nothing more.
        let line = rest.split('\n').next().unwrap_or_default();
        !has_quotation(line)
            && words::of(line).all(|word| FILLERS.has(word) || word.starts_with(char::is_uppercase))
    } else {
        gap.contains(|c: char| c.is_alphabetic() || "—–\t".contains(c)) && !gap.contains(" and ")
            || !starts_a_clause(rest)
    };
    if is_beside { group } else { first..first }
}

/// Whether what follows a source makes it the subject of something new.
fn starts_a_clause(rest: &str) -> bool {
    let rest = rest.trim_start_matches(['`', ' ']);
    rest.starts_with(':')
        || words::of(rest).next().is_some_and(|word| rest.starts_with(word) && !FILLERS.has(word))
}

/// The source at `first`, and those listed with it.
fn group(passage: &Passage, first: usize) -> Range<usize> {
    let is_listed = |pair: &[Mention]| {
        let gap = passage.after(pair[0].range.end..pair[1].range.start);
        let rest = passage.after(pair[1].range.end..passage.outline.len());
        gap.len() < 20
            && is_credit(gap)
            && (pair[1].is_mark
                || !gap.contains([')', '\n']) && !gap.contains(". ") && !starts_a_clause(rest))
    };
    let more = passage.mentions[first..]
        .windows(2)
        .take(MAX_SOURCES - 1)
        .take_while(|pair| is_listed(pair));
    first..first + 1 + more.count()
}

/// The last of `places`, and those listed with it.
pub(super) fn group_before(passage: &Passage, places: Range<usize>) -> Range<usize> {
    let earliest = places.start.max(places.end.saturating_sub(MAX_SOURCES));
    let first = (earliest..places.end).find(|&first| group(passage, first).end >= places.end);
    first.unwrap_or(places.end)..places.end
}

/// The sources of a quotation that has none beside it. One that is beside another quotation comes last.
fn in_sentence(passage: &Passage, pair: &Range<usize>, is_taken: &[bool]) -> Range<usize> {
    let sentence = passage.sentence_at(pair.start);
    let (before, after) = (
        passage.mentions_in(sentence.start..pair.start),
        passage.mentions_in(pair.end..sentence.end),
    );
    let later = |is_it: &dyn Fn(usize) -> bool| {
        after
            .clone()
            .take(MAX_SOURCES)
            .find(|&place| is_it(place))
            .map(|first| group(passage, first))
    };
    let earlier = |places: &Range<usize>, is_it: &dyn Fn(usize) -> bool| {
        let last = places.clone().rev().take(MAX_SOURCES).find(|&place| is_it(place))?;
        Some(group_before(passage, places.start..last + 1))
    };
    let is_free = |place: usize| !is_taken[place];
    let gap = |place: usize| passage.after(pair.end..passage.mentions[place].range.start);
    let is_near = |place| words::of(gap(place)).nth(MAX_WORDS_BETWEEN).is_none();
    let is_credited =
        |place| gap(place).rfind('(').is_some_and(|open| is_credit(&gap(place)[open..]));
    let lead = passage.before(sentence.start..pair.start);
    let by_pronoun = || {
        let goes_on = words::of(lead).take(3).any(|word| PRONOUNS.has(word)) && SAYING.any_in(lead);
        earlier(&passage.mentions_in(0..sentence.start), &|_| goes_on)
    };
    later(&|place| is_free(place) && passage.mentions[place].is_mark)
        .or_else(|| earlier(&before, &is_free))
        .or_else(|| later(&|place| is_free(place) && is_near(place)))
        .or_else(|| later(&|place| !is_free(place) || is_credited(place)))
        .or_else(|| earlier(&before, &|_| true))
        .or_else(by_pronoun)
        .unwrap_or_default()
}
