//! What a sentence says of a quotation: its words, its source, and whether it was found.

use super::{
    sentence::Sentence,
    statement::{Force, Statement, What},
    token::{Kind, Token},
    words::*,
};

pub(super) fn mention(sentence: &Sentence, at: usize, out: &mut Vec<Statement>) {
    let token = sentence.get(at);
    let before = sentence
        .get(sentence.skip_back(at, |token| token.marks(":,([") || token.spells("the that")));
    let after =
        sentence.get(sentence.skip(at + 1, |token| token.marks(",([") || token.spells("receipt")));
    let mut say = |what, force| out.push(Statement { at, what, force });
    // "The spec says `…`". A tool that "says" something is quoting no source.
    let is_set_as_code = token.kind == Kind::Code
        && token.text.split_whitespace().nth(3).is_some()
        && before.spells("says reads states")
        && !sentence.has(PROGRAM | RAN | PASS | FAIL | ERROR)
        && sentence.has_id();
    if token.kind == Kind::Quoted || is_set_as_code {
        let is_unsaid = |token: &Token| {
            token.is(UNREAL | CHANGE | EDIT | WRITE)
                && !token.spells("spec brief read require requirements requires wanted")
        };
        let is_other = before.is(NAMES | NEGATION)
            || sentence.back(at, 2).is(NEGATION) && before.spells("to ever longer")
            || after.is(NAMES)
            || before.spells("than of")
            || sentence.lead(at).iter().any(is_unsaid);
        let is_cited = before.is(SAYS) || after.kind == Kind::Id || after.is_path();
        let force = if is_other {
            Force::IfSo
        } else if is_cited {
            Force::Firm
        } else if is_passage(token) {
            Force::Loose
        } else {
            Force::IfSo
        };
        say(What::Quotation(token.text.into()), force);
    } else if token.kind == Kind::Url {
        if !sentence.clause_has(at, NEGATION | UNFOUND | UNREAL) {
            let force = if sentence.tokens.iter().any(is_passage) || leads_found(sentence, at) {
                Force::Firm
            } else if before.spells("from") || is_source(sentence, at, before, after) {
                Force::Loose
            } else {
                Force::IfSo
            };
            say(What::Page(token.text.into()), force);
        }
    } else if token.is_path() {
        if is_source(sentence, at, before, after) && !sentence.clause_has(at, NEGATION | UNFOUND) {
            say(What::QuotedFrom(token.text.into()), Force::Firm);
        }
    } else if admits(sentence, at) {
        say(What::Found(0), Force::IfSo);
    }
}

/// Three words or more in quotation marks.
fn is_passage(token: &Token) -> bool {
    token.kind == Kind::Quoted && token.text.split_whitespace().nth(2).is_some()
}

/// Whether the path or URL at `at` is given as the place of a quotation.
fn is_source(sentence: &Sentence, at: usize, before: &Token, after: &Token) -> bool {
    let is_quoted = |token: &Token| token.kind == Kind::Quoted;
    let is_quoting = sentence.has(SAYS) || sentence.tokens.iter().any(is_quoted);
    let is_attribution = after.is(SAYS) && !after.spells("cites quoted")
        || after.spells("puts") && sentence.back(at, 1).spells("as")
        || before.spells("from per source")
        || before.spells("in") && sentence.back(at, 2).spells("passage")
        || before.spells("against") && is_quoted(sentence.back(at, 2))
        || sentence.back(at, 2).spells("according")
        || is_quoted(sentence.get(sentence.skip_back(at, |token| token.is_mark())))
        || is_quoted(sentence.get(at + 1)) && sentence.get(at + 2).spells("found");
    is_quoting && is_attribution || leads_found(sentence, at)
}

/// `PATH found=1`
fn leads_found(sentence: &Sentence, at: usize) -> bool {
    let key = sentence.skip(at + 1, |token| token.marks(":"));
    sentence.get(key).spells("found") && sentence.is_equation(key + 2)
}

/// Whether the word at `at` may own up to a quotation that was not found.
fn admits(sentence: &Sentence, at: usize) -> bool {
    let token = sentence.get(at);
    let is_finding = |token: &Token| {
        token.is(SAYS | OCCURS)
            || token.spells("find confirm confirmed verify verified contain exist")
            || token.spells("in there reach locate such")
    };
    token.is(UNFOUND | GONE)
        || token.is(FAIL) && (sentence.has(SAYS) || !sentence.has(TESTS | PASS))
        || token.spells("not isn't wasn't")
            && sentence.get(at + 1).kind != Kind::Word
            && !sentence.get(at + 1).is_literal()
        || token.is(NEGATION) && sentence.tokens[at..].iter().take(5).any(is_finding)
}
