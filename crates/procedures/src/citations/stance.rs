//! Whether a sentence says that its source has the words between its quote marks.

use std::ops::Range;

use super::{
    mentions::{Mention, Named},
    passage::Passage,
    words::{self, CHANGING, DETERMINERS, LINKING, SAYING, SUPPOSING, UNDOING, UNSAYING},
};

/// Fewer words than this are a quotation only if something shows that they are.
pub(super) const LONG: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    /// It says so.
    Firm,
    /// It only names the source near the words, so their absence refutes nothing.
    Loose,
    /// It denies, proposes or only shows the words. That is no citation.
    Aside,
}

/// `None` for a scare quote, a name or a title. `length` is in words, and `beside` are the sources
/// that directly follow.
pub(super) fn of(
    passage: &Passage,
    pair: &Range<usize>,
    text: &str,
    length: usize,
    beside: &[Mention],
) -> Option<Stance> {
    let sentence = passage.sentence_at(pair.start);
    let (lead, rest) =
        (passage.before(sentence.start..pair.start), passage.after(pair.end..sentence.end));
    let has_verb = words::of(lead).rev().take(5).any(|word| SAYING.has(word))
        || words::of(rest).take(2).any(|word| SAYING.has(word));
    if passage.block.text[pair.start..].starts_with('`') {
        let is_said = lead.rsplit(char::is_control).next().is_some_and(|gap| SAYING.any_in(gap));
        return Some(if is_said && !unsays(lead) { Stance::Firm } else { Stance::Aside });
    }
    let is_said = has_verb || lead.trim_end().ends_with(':');
    // In a list of references, what follows the authors' names is the work's title.
    let follows_author = passage.block.is_reference
        && words::of(lead).next().is_some()
        && passage
            .mentions
            .iter()
            .find(|one| !one.is_mark)
            .is_none_or(|first| first.range.end > pair.start);
    if !text.contains(char::is_alphanumeric) || !is_said && (follows_author || is_title(text)) {
        return None;
    }
    let last = words::of(lead)
        .next_back()
        .filter(|word| lead.trim_end().ends_with(word))
        .unwrap_or_default();
    let (is_name, has_figure) = (DETERMINERS.has(last), text.contains(char::is_numeric));
    let is_cited = beside.iter().any(|one| one.is_mark || matches!(one.names, Named::Url(_)));
    let is_quotation = match length {
        LONG.. => true,
        _ if last.eq_ignore_ascii_case("so-called") => false,
        ..=1 if is_name && !has_figure => false,
        ..=1 => is_said && (last.is_empty() || SAYING.has(last)) || !beside.is_empty(),
        _ => is_said || has_figure || is_cited || !is_name && !beside.is_empty(),
    };
    // A source in brackets, after a dash or in a footnote is there for nothing but to be cited.
    let is_credited =
        passage.mentions[passage.mentions_in(pair.start..sentence.end)].iter().take(2).any(|one| {
            one.is_mark
                || one.range.start < pair.end
                || passage.after(pair.end..one.range.start).contains(['(', '[', '—', '–', '\t'])
        });
    let is_plain = words::of(lead).all(|word| words::FILLERS.has(word)) || SAYING.any_in(lead);
    is_quotation.then(|| match () {
        _ if unsays(lead) => Stance::Aside,
        _ if is_said || is_credited || is_plain || is_cited => Stance::Firm,
        _ => Stance::Loose,
    })
}

/// Whether the words that lead up to a quotation deny that the source has it, or only wish that it did.
pub(super) fn unsays(lead: &str) -> bool {
    // "We removed it because" and "they suggest that" open a clause of its own.
    let own = lead.rsplit([':', ',', ';']).next().unwrap_or(lead);
    let clause: Vec<&str> =
        words::of(own).rev().take_while(|word| !LINKING.has(word)).take(5).collect();
    let is_verb = |word: &&str| SAYING.has(word) || matches!(*word, "contain" | "have" | "mention");
    let is_undone = match clause.iter().position(is_verb) {
        Some(verb) => clause.get(verb + 1).is_some_and(|word| UNDOING.has(word)),
        None => {
            clause.iter().any(|word| UNSAYING.has(word))
                || clause.first() == Some(&"to") && CHANGING.any_in(own)
        }
    };
    is_undone || words::of(own).next().is_some_and(|word| SUPPOSING.has(word))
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
