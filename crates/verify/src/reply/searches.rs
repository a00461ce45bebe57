//! What a sentence says of a search: what was looked for, where, and how often it is there.

mod absence;
mod counts;
mod pattern;
mod scope;

pub(super) use self::counts::count;
use super::{
    sentence::Sentence,
    statement::{A_CHANGE, A_PLAN, Force, Statement, What},
    token::{Kind, Token},
    words::*,
};

/// What the token at `at` says, if it is "no hits", a place searched, or a thing searched for.
/// `pattern` is that of a search at hand, if the token is a plain word that spells it.
pub(super) fn mention(
    sentence: &Sentence,
    at: usize,
    pattern: Option<&str>,
    out: &mut Vec<Statement>,
) {
    out.extend(absence::no_hits(sentence, at));
    out.extend(scope::searched(sentence, at));
    pattern::mention(sentence, at, pattern, out);
}

/// `TODO`, `FIXMEs`
fn is_marker(token: &Token) -> bool {
    let stem = token.text.strip_suffix('s').unwrap_or(token.text);
    token.kind == Kind::Word
        && stem.len() >= 3
        && token.classes & !SOUGHT == 0
        && stem.bytes().all(|byte| byte.is_ascii_uppercase())
}

/// Whether it may be a thing searched for, by its look or because a search at hand was for it.
fn is_term(token: &Token) -> bool {
    token.is_literal() || token.is(SOUGHT) || is_marker(token)
}

/// A figure at `at`, weakened as far as its clause calls for.
fn figure(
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
    // "Mailbox search, 0 hits" may be no search of files.
    if sentence.tokens.iter().any(Token::is_unknown) && !sentence.tokens.iter().any(is_term) {
        force = force.weakest(Force::Likely);
    }
    let within =
        sentence.field_owner(at).or_else(|| (value == 0).then(|| sole_place(sentence, at))?);
    Statement { at, what: What::Search { metric, value, within: within.map(String::from) }, force }
}

/// The PATH of "no TODO in PATH", if the sentence has no other.
fn sole_place<'a>(sentence: &Sentence<'a>, at: usize) -> Option<&'a str> {
    let mut paths = (0..sentence.len()).filter(|at| sentence.get(*at).is_path());
    let path = paths.next().filter(|path| sentence.clause(at).contains(path))?;
    scope::searched(sentence, path)?;
    paths.next().is_none().then(|| sentence.get(path).text)
}

/// "there were 3 hits", "no hits elsewhere"
fn is_of_another_search(sentence: &Sentence, at: usize, value: u64) -> bool {
    let clause = &sentence.tokens[sentence.clause(at)];
    let is_earlier = |token: &Token| token.is(PAST) && !token.spells("was were had source used");
    value > 0 && sentence.frame(at).mood & (PAST | HEARSAY) != 0
        || clause.iter().any(is_earlier)
        || clause.iter().any(|token| token.spells("first other outside except else elsewhere new"))
}

/// "2 hits in PATH", "2 hits in the intro", "2 hits in the report", "2 of 3 hits"
fn is_of_a_part(sentence: &Sentence, at: usize) -> bool {
    sentence.tokens[sentence.clause(at)].iter().any(Token::is_path)
        || sentence.clause_has(at, PART)
        || sentence.tokens[at..sentence.clause(at).end]
            .windows(3)
            .any(|words| words[0].spells("in") && words[2].is(WHOLE) && !words[2].is(SEVERAL))
        || sentence.get(at + 1).spells("of")
}
