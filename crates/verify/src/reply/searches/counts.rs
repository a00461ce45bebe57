//! The figures of a search: how many matches, and in how many files.

use super::{figure, is_marker};
use crate::reply::{
    quantity::Quantity,
    sentence::Sentence,
    statement::{Force, Statement},
    token::Token,
    words::*,
};

/// The figure of a search that a quantity gives, if it gives one: "3 hits", "2 files searched".
pub(in crate::reply) fn count(sentence: &Sentence, quantity: &Quantity) -> Option<Statement> {
    let count = Count::new(sentence, quantity);
    let unit = quantity.words(sentence).iter().find_map(|word| word.metrics.first().copied());
    let (metric, is_unsure) = match unit {
        Some("files") if count.is_of_files_matched() => ("files_matched", false),
        Some("files") if count.is_of_files_searched() => ("files_searched", false),
        Some("files") if count.is_of_files_in_a_search() => {
            // "3 hits in 2 files" may count those read or those that have a hit.
            let is_all_read = count.finds_nothing() && quantity.value > 0;
            let metric = if is_all_read { "files_searched" } else { "files" };
            (metric, count.may_be_other_files())
        }
        Some("lines") if count.is_of_matching_lines() || count.is_where_it_stands() => {
            ("matches", false)
        }
        None if count.is_of_hits() => ("matches", count.may_be_several_a_line()),
        _ => return None,
    };
    let mut force = quantity.force;
    if is_unsure || quantity.is_in_doubt(sentence) {
        force = force.weakest(Force::IfSo);
    }
    if count.is_qualified() || count.is_where_it_stands() && !count.is_of_matching_lines() {
        force = force.weakest(Force::AtMost);
    }
    Some(figure(sentence, quantity.at, metric, quantity.value, force))
}

/// A quantity that may be a search's, and the words around it.
struct Count<'s> {
    sentence: &'s Sentence<'s>,
    quantity: &'s Quantity,

    /// The "across" of "across the 2 files".
    lead: &'s Token<'s>,
    /// The word right after the quantity.
    next: &'s Token<'s>,
    /// The "searched" of "2 files were searched".
    verb: &'s Token<'s>,
}

impl<'s> Count<'s> {
    fn new(sentence: &'s Sentence<'s>, quantity: &'s Quantity) -> Self {
        let span = &quantity.span;
        let lead =
            sentence.skip_back(span.start, |token| token.is(DETERMINER) || token.spells("of any"));
        let verb = sentence.skip(span.end, |token| token.spells("were was i we"));
        // In `files=2 matches=0`, the next word is another field's name.
        let is_key = quantity.is_labelled() && sentence.get(verb + 1).marks("=:");
        let verb = if is_key { sentence.len() } else { verb };
        let (lead, next, verb) = (sentence.get(lead), sentence.get(span.end), sentence.get(verb));
        Self { sentence, quantity, lead, next, verb }
    }

    fn is_named(&self, classes: Classes) -> bool {
        self.quantity.classes(self.sentence) & classes != 0
    }

    fn is_called(&self, words: &str) -> bool {
        self.quantity.words(self.sentence).iter().any(|word| word.spells(words))
    }

    /// "grep", "hits", or the "appears" of "`alpha` appears"
    fn is_searching(&self, token: &Token) -> bool {
        let is_sought = |token: &Token| token.is_literal() || token.is(SOUGHT);
        token.is(SEARCH | HITS) || token.is(OCCURS) && self.sentence.tokens.iter().any(is_sought)
    }

    /// Whether the sentence speaks of searching, or names a pattern.
    fn tells_of_search(&self) -> bool {
        self.sentence.tokens.iter().any(|token| self.is_searching(token) || token.is(SOUGHT))
    }

    /// "2 matching files", "2 files matched", but not "a search of 2 files found nothing"
    fn is_of_files_matched(&self) -> bool {
        self.is_named(OCCURS | HITS) || self.verb.is(OCCURS) && !self.lead.is(PREPOSITION)
    }

    /// "2 files were searched", "scanned 2 files"
    fn is_of_files_searched(&self) -> bool {
        self.is_named(SEARCH) || self.verb.is(SEARCH) || self.lead.is(SEARCH)
    }

    /// "No TODO in 2 files", but not "edited 2 files"
    fn is_of_files_in_a_search(&self) -> bool {
        self.tells_of_search()
            && !self.verb.is(CHANGE | EDIT)
            && !self.lead.is(CHANGE | EDIT | WRITE)
    }

    /// "opened 2 files", "2 files of the docs", "2 files weren't readable"
    fn may_be_other_files(&self) -> bool {
        let (sentence, at) = (self.sentence, self.quantity.at);
        let is_place = self.lead.is(PREPOSITION)
            || self.lead.is_mark()
            || self.lead.spells("through checked combed covered covers covering");
        let rest = &sentence.tokens[at..sentence.clause(at).end];
        !is_place
            || self.quantity.is_labelled() && self.lead.is(PREPOSITION)
            || self.next.spells("of")
            || rest.iter().any(|token| token.spells("not weren't aren't"))
    }

    /// "no hits", "0 matches", "TODO is gone"
    fn finds_nothing(&self) -> bool {
        self.sentence.has(NEGATION | GONE)
            || self.sentence.tokens.iter().any(|token| token.number() == Some(0))
    }

    /// "3 matching lines", "alpha appears on 3 lines", "3 lines contain alpha"
    fn is_of_matching_lines(&self) -> bool {
        let (sentence, next) = (self.sentence, self.next);
        let clause = &sentence.tokens[sentence.clause(self.quantity.at)];
        let is_in_search = clause.iter().any(|token| self.is_searching(token))
            || next.is(HAS) && sentence.get(self.quantity.span.end + 1).is(SOUGHT);
        let holds_hits = self.lead.spells("on in found matched matches")
            || self.verb.is(OCCURS)
            || next.is(HAS)
            || next.spells("with that");
        let is_labelled = sentence.back(self.quantity.name.start, 1).spells("matching matched");
        // "A search of A and B finds 3 lines"
        let is_found = self.lead.spells("finds returned returns up") && sentence.has(SEARCH);
        self.is_named(OCCURS) || is_labelled || is_found || is_in_search && holds_hits
    }

    /// "It still has alpha on 3 lines", which may be of one file among those searched.
    fn is_where_it_stands(&self) -> bool {
        self.lead.spells("on") && self.sentence.clause_has(self.quantity.at, SOUGHT)
    }

    /// "3 hits", "alpha appears 3 times"
    fn is_of_hits(&self) -> bool {
        self.is_named(HITS) || self.tells_of_search() && self.is_called("times results")
    }

    /// "17 occurrences on 3 lines": the receipt counts lines, and a line may hold several.
    fn may_be_several_a_line(&self) -> bool {
        self.sentence.tokens.iter().any(|token| token.spells("lines line"))
            && !self.is_called("matches")
    }

    /// "3 relevant hits"
    fn is_qualified(&self) -> bool {
        self.quantity
            .words(self.sentence)
            .iter()
            .any(|word| word.is_unknown() && !is_marker(word) && !word.spells("times"))
    }
}
