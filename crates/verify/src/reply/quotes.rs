//! What a sentence says of a quotation: its words, its source, and whether it was found.

use super::{
    sentence::Sentence,
    statement::{Force, Statement, What},
    token::Kind,
    words::*,
};

pub(super) fn mention(sentence: &Sentence, at: usize, out: &mut Vec<Statement>) {
    let token = sentence.get(at);
    let before = sentence
        .get(sentence.skip_back(at, |token| token.marks(":,([") || token.spells("the that")));
    let after =
        sentence.get(sentence.skip(at + 1, |token| token.marks(",([") || token.spells("receipt")));
    let mut say = |what, force| out.push(Statement { at, what, force });
    if token.kind == Kind::Quoted {
        let is_other = before.is(NAMES | NEGATION) || after.is(NAMES) || before.spells("than of") || sentence.lead(at).iter().any(|token| token.is(UNREAL | CHANGE | EDIT | WRITE) && !token.spells("spec brief requirements"));
        let is_cited = before.is(SAYS) || after.kind == Kind::Id || after.is_path();
        let force = match () {
            () if is_other => Force::IfSo,
            () if is_cited => Force::Firm,
            () if token.text.split_whitespace().nth(2).is_some() => Force::Loose,
            () => Force::IfSo,
        };
        say(What::Quotation(token.text.into()), force);
    } else if token.is_path() {
        let is_quoting = sentence.has(SAYS) || sentence.tokens.iter().any(|token| token.kind == Kind::Quoted);
        let follows_quotation = sentence.get(sentence.skip_back(at, |token| token.is_mark())).kind == Kind::Quoted;
        let is_source = after.is(SAYS) && !after.spells("cites quoted") || before.spells("from per source") || sentence.back(at, 2).spells("according") || follows_quotation;
        if is_quoting && is_source && !sentence.clause_has(at, NEGATION | UNFOUND) {
            say(What::QuotedFrom(token.text.into()), Force::Firm);
        }
    } else if token.is(UNFOUND | FAIL) || token.is(NEGATION) && sentence.tokens[at..].iter().take(5).any(|token| token.is(SAYS | OCCURS) || token.spells("find confirm confirmed verify verified contain exist in there reach locate such")) {
        say(What::Found(0), Force::IfSo);
    }
}
