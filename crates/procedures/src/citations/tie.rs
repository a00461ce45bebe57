//! Which source a quotation in running text is from, and whether it is a quotation at all.

use std::ops::Range;

use super::{
    marks,
    mentions::{Mention, Named},
    passage::{Passage, ends_with_colon, has_quotation},
    words::{self, CREDITS, DETERMINERS, FILLERS, PRONOUNS, SAYING, SUPPOSING, UNDOING, UNSAYING},
};
use crate::script::is_unspaced;

/// The most sources that one quotation is given.
pub(super) const MAX_SOURCES: usize = 8;
/// A source that comes further after a quotation is named for another reason, unless it is in brackets.
const MAX_WORDS_BETWEEN: usize = 6;
/// Fewer words than this are a quotation only if something shows that they are.
const LONG: usize = 4;

pub(super) struct Quoted<'a> {
    pub line: u64,
    pub text: String,
    /// Empty if it has no source.
    pub mentions: Vec<&'a Mention>,
    /// It follows an omission of whole paragraphs, so it does not start at the place given.
    pub is_sequel: bool,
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
        if !is_quotation(passage, pair, &text, length, &passage.mentions[beside.clone()]) {
            continue;
        }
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
        if unsays(passage.before(sentence.start..pair.start)) {
            mentions.clear();
        }
        if !mentions.is_empty() || length >= LONG {
            all.push(Quoted {
                line: passage.block.line_at(pair.start),
                text,
                mentions,
                is_sequel: false,
            });
        }
    }
    all
}

/// Whether the words that lead up to a quotation deny that the source has it, or only wish that it did.
fn unsays(lead: &str) -> bool {
    let last: Vec<&str> = words::of(lead).rev().take(6).collect();
    let is_undone =
        |pair: &[&str]| (SAYING.has(pair[0]) || pair[0] == "contain") && UNDOING.has(pair[1]);
    let mut since_saying = last.iter().take_while(|word| !SAYING.has(word));
    words::of(lead).next().is_some_and(|word| SUPPOSING.has(word))
        || since_saying.any(|word| UNSAYING.has(word))
        || last.windows(2).any(is_undone)
}

/// Not a scare quote, a name or a title.
fn is_quotation(
    passage: &Passage,
    pair: &Range<usize>,
    text: &str,
    length: usize,
    beside: &[Mention],
) -> bool {
    let sentence = passage.sentence_at(pair.start);
    let lead = passage.before(sentence.start..pair.start);
    let is_said = lead.trim_end().ends_with(':')
        || words::of(lead).rev().take(5).any(|word| SAYING.has(word))
        || words::of(passage.after(pair.end..sentence.end))
            .next()
            .is_some_and(|word| SAYING.has(word));
    // In a list of references, what follows the authors' names is the work's title.
    let follows_author = passage.block.is_reference
        && words::of(lead).next().is_some()
        && !passage
            .mentions
            .iter()
            .take(MAX_SOURCES)
            .any(|one| !one.is_mark && one.range.end <= pair.start);
    if !text.contains(char::is_alphanumeric) || !is_said && (follows_author || is_title(text)) {
        return false;
    }
    let last = words::of(lead)
        .next_back()
        .filter(|word| lead.trim_end().ends_with(word))
        .unwrap_or_default();
    let is_name = DETERMINERS.has(last);
    let has_figure = text.contains(char::is_numeric);
    let is_cited = beside.iter().any(|one| one.is_mark || matches!(one.names, Named::Url(_)));
    match length {
        LONG.. => true,
        _ if last.eq_ignore_ascii_case("so-called") => false,
        ..=1 if is_name && !has_figure => false,
        ..=1 => is_said && (last.is_empty() || SAYING.has(last)) || !beside.is_empty(),
        _ => is_said || has_figure || is_cited || !is_name && !beside.is_empty(),
    }
}

fn is_title(text: &str) -> bool {
    let long = || {
        words::of(text)
            .filter(|word| word.chars().count() > 3 && !matches!(*word, "with" | "from" | "into"))
    };
    long().nth(1).is_some()
        && long().all(|word| word.starts_with(char::is_uppercase))
        && long().any(|word| word.contains(char::is_lowercase))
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

/// The sources of a passage that is nothing but a credit, and whether it says that it is one.
pub(super) fn attribution<'a>(passage: &'a Passage<'a>) -> (Vec<&'a Mention>, bool) {
    let outline = passage.outline.trim();
    let is_explicit = outline.starts_with(['—', '–', '―', '-', '('])
        || words::of(outline)
            .next()
            .is_some_and(|word| CREDITS.has(word) && outline.starts_with(word));
    let is_credit = match is_explicit {
        true => words::of(outline)
            .filter(|word| !FILLERS.has(word) && word.starts_with(char::is_lowercase))
            .nth(3)
            .is_none(),
        false => is_credit(outline),
    };
    let block = passage.block;
    if !is_credit
        || outline.ends_with(':')
        || block.is_heading
        || block.is_quoted
        || block.defines.is_some()
    {
        return (Vec::new(), false);
    }
    let mentions: Vec<_> = passage.mentions.iter().take(MAX_SOURCES).collect();
    let is_explicit = is_explicit && !mentions.is_empty();
    (mentions, is_explicit)
}

/// The sources that a passage gives for the quotations below it.
pub(super) fn introduction<'a>(passage: &'a Passage<'a>) -> Vec<&'a Mention> {
    let end = passage.outline.trim_end().len();
    let sentence = passage.sentence_at(end.saturating_sub(1));
    let lead = passage.before(sentence.start..end);
    let has_colon = ends_with_colon(lead);
    let places = match passage.mentions_in(sentence) {
        own if own.is_empty() && has_colon && SAYING.any_in(lead) => passage.mentions_in(0..end),
        own => own,
    };
    let introduces = has_colon
        || !has_quotation(lead)
            && (words::of(lead).next_back().is_some_and(|word| {
                SAYING.has(word) && lead.trim_end_matches([',', '.']).ends_with(word)
            }) || lead.starts_with("According to"))
        || passage.block.is_heading && words::of(lead).all(|word| FILLERS.has(word));
    if !introduces || unsays(lead) || passage.block.defines.is_some() {
        return Vec::new();
    }
    passage.mentions[group_before(passage, places)].iter().collect()
}
