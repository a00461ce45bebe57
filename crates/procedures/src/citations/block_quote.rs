//! Parts a block quote into the words that it quotes and the credit that ends it.

use super::{
    mentions::{MAX_SOURCES, Mention},
    passage::Passage,
    tie::{self, Quoted},
    words::{self, CALLOUTS, CREDITS},
};

/// `around` is the source that the text above or below it gives.
pub(super) fn quotations<'a>(passage: &'a Passage<'a>, around: &[&'a Mention]) -> Vec<Quoted<'a>> {
    let text = passage.block.text.trim_end();
    let end =
        credit_line(passage, text).or_else(|| trailing_credit(passage, text)).unwrap_or(text.len());
    let own = &passage.mentions[passage.mentions_in(end..text.len())];
    let label = text.split_once(':').map(|(label, _)| label).filter(|label| label.len() < 20);
    if own.is_empty() && label.is_some_and(|label| CALLOUTS.any_in(label)) {
        return tie::quotations(passage, &[], &[]);
    }
    let mentions =
        if own.is_empty() { around.to_vec() } else { own.iter().take(MAX_SOURCES).collect() };

    // Each paragraph may be an excerpt of its own. A list belongs to what introduces it.
    let is_item = |text: &str| {
        text.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(['-', '*', '+', '.', ')'])
            && !text.starts_with("..")
    };
    let cuts = text[..end].match_indices("\n\n").map(|(at, _)| at + 2);
    let cuts: Vec<_> =
        cuts.filter(|&at| !text[..at - 2].ends_with(':') && !is_item(&text[at..])).collect();
    let (starts, ends) = ([0].into_iter().chain(cuts.clone()), cuts.into_iter().chain([end]));
    let part = |(start, end)| {
        let words = passage.words_of(start..end).trim().into();
        Quoted {
            is_sequel: start > 0,
            ..Quoted::of(passage.block.line_at(start), words, mentions.clone())
        }
    };
    starts
        .zip(ends)
        .map(part)
        .filter(|quoted| quoted.text.contains(char::is_alphanumeric))
        .collect()
}

/// The start of a last line such as "— Smith, 2020" or "Source: a.md".
fn credit_line(passage: &Passage, text: &str) -> Option<usize> {
    const MAX_LINES: usize = 3;
    let starts = text.rmatch_indices('\n').map(|(at, _)| at + 1).take(MAX_LINES);
    starts.take_while(|&start| !text[start..].contains("\n\n")).find(|&start| {
        let (line, outline) = (&text[start..], &passage.outline[start..text.len()]);
        let has_source = !passage.mentions_in(start..text.len()).is_empty();
        let is_only_item =
            line.starts_with("- ") && !text[..start].contains("\n- ") && !text.starts_with("- ");
        let is_dashed =
            line.starts_with(['—', '–', '―']) || line.starts_with("-- ") || is_only_item;
        let is_name = line
            .trim_start_matches(|c: char| !c.is_alphabetic())
            .starts_with(char::is_uppercase)
            && words::of(line).filter(|word| word.starts_with(char::is_lowercase)).nth(2).is_none();
        let is_labelled = line.split_once(':').is_some_and(|(label, _)| CREDITS.has(label));
        is_dashed && (has_source || is_name && !is_only_item)
            || has_source && (is_labelled || is_whole_credit(text, start, outline))
    })
}

/// Whether a line that follows the end of a sentence is nothing but sources.
fn is_whole_credit(text: &str, start: usize, outline: &str) -> bool {
    let is_after_end =
        text[..start].ends_with("\n\n") || text[..start].trim_end().ends_with(['.', '!', '?']);
    is_after_end && words::of(outline).next().is_none()
}

/// The start of the footnote's mark, or the source in brackets or after a dash, that ends the text.
fn trailing_credit(passage: &Passage, text: &str) -> Option<usize> {
    let group = &passage.mentions[tie::group_before(passage, 0..passage.mentions.len())];
    let (first, last) = (group.first()?, group.last()?);
    if !tie::is_credit(passage.after(last.range.end..text.len()))
        || text.len() > last.range.end + 40
    {
        return None;
    }
    let lead = passage.before(0..first.range.start);
    let start = first.range.start - lead.len();
    let opening = lead.rfind(['(', '[', '—', '–']).max(lead.rfind(" -- ")).max(lead.rfind(" - "));
    let set_off =
        opening.filter(|&at| tie::is_credit(&lead[at..]) && !lead[at..].contains([')', ']']));
    let is_after_end = lead.trim_end_matches([' ', '`']).ends_with(['.', '!', '?']);
    let bare = lead.trim_end_matches('`').len();
    set_off
        .or((first.is_mark || is_after_end).then_some(bare))
        .map(|at| start + at)
        .filter(|&at| at > 0)
}
