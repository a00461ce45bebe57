//! The sources that a passage gives for the quotations above or below it.

use super::{
    mentions::{MAX_SOURCES, Mention},
    passage::{Passage, ends_with_colon, has_quotation},
    stance::unsays,
    tie::{group_before, is_credit},
    words::{self, CREDITS, FILLERS, SAYING},
};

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
        || block.is_code
        || block.defines.is_some()
    {
        return (Vec::new(), false);
    }
    let mentions: Vec<_> = passage.mentions.iter().take(MAX_SOURCES).collect();
    let is_explicit = is_explicit && !mentions.is_empty();
    (mentions, is_explicit)
}

/// The sources that a passage gives for the quotations below it.
pub(super) fn introduction<'a>(passage: &'a Passage<'a>, has_children: bool) -> Vec<&'a Mention> {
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
        || (passage.block.is_heading || has_children)
            && words::of(lead).all(|word| FILLERS.has(word));
    if !introduces || unsays(lead.trim_end_matches(':')) || passage.block.defines.is_some() {
        return Vec::new();
    }
    passage.mentions[group_before(passage, places)].iter().collect()
}
