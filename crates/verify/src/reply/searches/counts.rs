//! The figures of a search: how many matches, and in how many files.

use super::{Patterns, governor, is_marker};
use crate::reply::{
    quantity::Quantity,
    sentence::Sentence,
    statement::{A_CHANGE, A_PLAN, Force, Statement, What},
    token::{Kind, Token},
    words::*,
};

/// The figure of a search that a quantity gives, if it gives one: "3 hits", "2 files searched".
pub(in crate::reply) fn count(
    sentence: &Sentence,
    quantity: &Quantity,
    patterns: Patterns,
) -> Option<Statement> {
    let count = Count::new(sentence, quantity, patterns);
    let unit = quantity.words(sentence).iter().find_map(|word| word.metrics.first().copied());
    let (metric, is_unsure) = match unit {
        Some("files") if count.is_of_files_matched() => ("files_matched", false),
        Some("files") if count.is_of_files_searched() => ("files_searched", false),
        Some("files") if count.is_of_files_in_a_search() => {
            // "3 hits in 2 files" may count those read or those that have a hit.
            let metric = if count.finds_nothing() { "files_searched" } else { "files" };
            (metric, count.may_be_other_files())
        }
        Some("lines") if count.is_of_matching_lines() => ("matches", false),
        None if count.is_of_hits() => ("matches", count.may_be_several_a_line()),
        _ => return None,
    };
    let mut force = quantity.force;
    if is_unsure {
        force = force.weakest(Force::IfSo);
    }
    if count.is_qualified() {
        force = force.weakest(Force::AtMost);
    }
    Some(figure(sentence, quantity.at, metric, quantity.value, force))
}

/// A quantity that may be a search's, and the words around it.
struct Count<'s, 'p> {
    sentence: &'s Sentence<'s>,
    quantity: &'s Quantity,
    patterns: Patterns<'p>,
    /// The "across" of "across the 2 files".
    lead: &'s Token<'s>,
    /// The word right after the quantity.
    next: &'s Token<'s>,
    /// The "searched" of "2 files were searched".
    verb: &'s Token<'s>,
}

impl<'s, 'p> Count<'s, 'p> {
    fn new(sentence: &'s Sentence<'s>, quantity: &'s Quantity, patterns: Patterns<'p>) -> Self {
        let span = &quantity.span;
        let lead =
            sentence.skip_back(span.start, |token| token.is(DETERMINER) || token.spells("of any"));
        let verb = sentence.skip(span.end, |token| token.spells("were was"));
        let (lead, next, verb) = (sentence.get(lead), sentence.get(span.end), sentence.get(verb));
        Self { sentence, quantity, patterns, lead, next, verb }
    }

    fn is_named(&self, classes: Classes) -> bool {
        self.quantity.classes(self.sentence) & classes != 0
    }

    fn is_called(&self, words: &str) -> bool {
        self.quantity.words(self.sentence).iter().any(|word| word.spells(words))
    }

    fn is_pattern(&self, token: &Token) -> bool {
        (self.patterns)(token.text).is_some()
    }

    /// "grep", "hits", or the "appears" of "`alpha` appears"
    fn is_searching(&self, token: &Token) -> bool {
        let is_sought = |token: &Token| token.is_literal() || self.is_pattern(token);
        token.is(SEARCH | HITS) || token.is(OCCURS) && self.sentence.tokens.iter().any(is_sought)
    }

    /// Whether the sentence speaks of searching, or names a pattern.
    fn tells_of_search(&self) -> bool {
        self.sentence.tokens.iter().any(|token| self.is_searching(token) || self.is_pattern(token))
    }

    /// "2 matching files", "2 files matched"
    fn is_of_files_matched(&self) -> bool {
        self.is_named(OCCURS | HITS) || self.verb.is(OCCURS)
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
            || self.lead.spells("over through checked covered covers covering");
        let rest = &sentence.tokens[at..sentence.clause(at).end];
        !is_place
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
            || next.is(HAS) && self.is_pattern(sentence.get(self.quantity.span.end + 1));
        let holds_hits = self.lead.spells("on in found matched matches")
            || self.verb.is(OCCURS)
            || next.is(HAS)
            || next.spells("with that");
        self.is_named(OCCURS) || is_in_search && holds_hits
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
        self.quantity.words(self.sentence).iter().any(|word| {
            word.is_unknown() && !self.is_pattern(word) && !is_marker(word) && !word.spells("times")
        })
    }
}

/// What the word at `at` says, if it says that a search found nothing.
pub(super) fn no_hits(sentence: &Sentence, at: usize, out: &mut Vec<Statement>) {
    let before = sentence.get(governor(sentence, at));
    if denies_hits(sentence, at, before) || came_up_empty(sentence, at, before) {
        let force = if sentence.get(at).is(HITS) { Force::Firm } else { Force::Loose };
        out.push(figure(sentence, at, "matches", 0, force));
    }
    if nothing_matched(sentence, at) {
        out.push(figure(sentence, at, "matches", 0, Force::Loose));
    }
}

/// "no hits", "the search gave no results"
fn denies_hits(sentence: &Sentence, at: usize, before: &Token) -> bool {
    let token = sentence.get(at);
    (token.is(HITS) || token.spells("results matching") && sentence.has(SEARCH))
        && before.spells("no without")
}

/// "the search came back empty", "grep found nothing"
fn came_up_empty(sentence: &Sentence, at: usize, before: &Token) -> bool {
    let next = sentence.get(at + 1);
    sentence.get(at).spells("nothing empty clean none")
        && (sentence.clause_has(at, SEARCH) || before.spells("found") && sentence.has(SEARCH))
        && !sentence.clause_has(at, HITS)
        && before.kind == Kind::Word
        && !before.is(NEGATION)
        && (next.is_mark() || next.is(PREPOSITION | CONJUNCTION) || next.kind == Kind::Id)
}

/// "nothing matched", "none are left"
fn nothing_matched(sentence: &Sentence, at: usize) -> bool {
    let (token, next) = (sentence.get(at), sentence.get(at + 1));
    token.spells("nothing") && next.spells("matched matches")
        || token.spells("none")
            && (next.spells("found left remain") || sentence.get(at + 2).spells("left"))
}

/// A figure at `at`, weakened as far as its clause calls for.
pub(super) fn figure(
    sentence: &Sentence,
    at: usize,
    metric: &'static str,
    value: u64,
    mut force: Force,
) -> Statement {
    if sentence.is_unreal(at) {
        force = Force::Hedged(A_PLAN);
    } else if value > 0 && sentence.clause_has(at, MENDED | CHANGE | EDIT) {
        force = force.weakest(Force::Hedged(A_CHANGE));
    } else if is_of_another_search(sentence, at, value) {
        force = force.weakest(Force::IfSo);
    } else if metric == "matches" && value > 0 && is_of_a_part(sentence, at) {
        force = force.weakest(Force::AtMost);
    }
    Statement { at, what: What::Search { metric, value }, force }
}

/// "there were 3 hits", "no hits elsewhere"
fn is_of_another_search(sentence: &Sentence, at: usize, value: u64) -> bool {
    let clause = &sentence.tokens[sentence.clause(at)];
    let is_earlier = |token: &Token| token.is(PAST) && !token.spells("was were had source");
    sentence.clause_has(at, PAST | HEARSAY) && (value > 0 || clause.iter().any(is_earlier))
        || clause.iter().any(|token| token.spells("first other outside except else elsewhere new"))
}

/// "2 hits in PATH", "2 hits in the intro", "2 of 3 hits"
fn is_of_a_part(sentence: &Sentence, at: usize) -> bool {
    sentence.tokens[sentence.clause(at)].iter().any(Token::is_path)
        || sentence.clause_has(at, PART)
        || sentence.get(at + 1).spells("of")
}
