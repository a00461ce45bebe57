//! Words that say that a search found nothing: a denial, with only words of presence between it and
//! what it denies. "No trace of TODO" is such, and "did not remove TODO" is not.

use super::{figure, is_term};
use crate::reply::{
    sentence::Sentence,
    statement::{Force, Statement},
    token::{Kind, Token},
    words::*,
};

/// "no hits", "the search came back empty", "none are left"
pub(super) fn no_hits(sentence: &Sentence, at: usize) -> Option<Statement> {
    let token = sentence.get(at);
    // "The figures do not match"
    let is_verb = sentence.back(at, 1).is(NEGATION) && !sentence.back(at, 1).spells("no without");
    let force = if token.is(HITS) && !is_verb && follows_a_denial(sentence, at) {
        Force::Firm
    } else if token.spells("results matching") && sentence.has(SEARCH) {
        follows_a_denial(sentence, at).then_some(Force::Loose)?
    } else {
        (came_up_empty(sentence, at) || none_is_left(sentence, at)).then_some(Force::Loose)?
    };
    Some(figure(sentence, at, "matches", 0, force))
}

/// Whether the term at `at` is said not to be there.
pub(super) fn is_said_absent(sentence: &Sentence, at: usize) -> bool {
    let next = sentence.get(at + 1);
    // "No TODO policy" speaks of a policy.
    let is_head = !next.is_unknown() || is_term(next);
    follows_a_denial(sentence, at) && is_head
        || leads_to_a_denial(sentence, at)
        || next.marks("-") && sentence.get(at + 2).spells("free")
}

fn is_presence(token: &Token) -> bool {
    token.is(PRESENCE | HITS | OCCURS | REMAINS) || token.is_path() || token.number() == Some(1)
}

/// "no longer contains TODO", "not a trace of TODO", "no TODO or FIXME", "free of TODO"
fn follows_a_denial(sentence: &Sentence, at: usize) -> bool {
    let denial = sentence.skip_back(at, |token| is_presence(token) || is_term(token));
    let word = sentence.get(denial);
    // "TODO, not FIXME" only tells one from the other.
    let is_doubled =
        sentence.frame(denial.wrapping_sub(1)).own_mood & NEGATION != 0 && !word.spells("nor");
    word.is(NEGATION) && !(is_doubled || word.spells("not") && denial + 1 == at)
        || word.spells("free clean clear") && sentence.get(denial + 1).spells("of")
}

/// "TODO does not appear", "TODO appears nowhere", "the TODO markers are gone"
fn leads_to_a_denial(sentence: &Sentence, at: usize) -> bool {
    let end = sentence.skip(at + 1, |token| is_presence(token) || token.is(NEGATION | GONE));
    let said = sentence.tokens[at + 1..end].iter().fold(0, |all, token| all | token.classes);
    if said & NEGATION == 0 { said & GONE != 0 } else { said & GONE == 0 && said & OCCURS != 0 }
}

/// "the search came back empty", "grep found nothing", "I looked, and nothing came up"
fn came_up_empty(sentence: &Sentence, at: usize) -> bool {
    let (before, next) = (sentence.back(at, 1), sentence.get(at + 1));
    sentence.get(at).spells("nothing empty clean none blank")
        && (sentence.clause_has(at, SEARCH) || before.is(OCCURS) && sentence.has(SEARCH | SOUGHT))
        && !sentence.clause_has(at, HITS)
        && before.kind == Kind::Word
        && !before.is(NEGATION)
        && (next.is_mark() || next.is(PREPOSITION | CONJUNCTION) || next.kind == Kind::Id)
}

/// "nothing matched", "none are left"
fn none_is_left(sentence: &Sentence, at: usize) -> bool {
    let verb = sentence.get(sentence.skip(at + 1, |token| token.spells("is are was were")));
    let (word, tells_of_search) = (sentence.get(at), sentence.has(SEARCH | SOUGHT));
    word.spells("none") && verb.is(OCCURS | REMAINS)
        || word.spells("nothing") && (verb.is(OCCURS) || verb.spells("came") && tells_of_search)
}
