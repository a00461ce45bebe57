//! What a sentence says of a search: what was looked for, where, and how often it is there.

mod counts;
mod pattern;
mod scope;

pub(super) use self::counts::count;
use super::{
    sentence::Sentence,
    statement::Statement,
    token::{Kind, Token},
};

/// Gives the pattern of a search at hand that a word spells, in any case or in the plural.
pub(super) type Patterns<'a> = &'a dyn Fn(&str) -> Option<&'a str>;

/// What the token at `at` says, if it is "no hits", a place searched, or a thing searched for.
pub(super) fn mention(
    sentence: &Sentence,
    at: usize,
    patterns: Patterns,
    out: &mut Vec<Statement>,
) {
    counts::no_hits(sentence, at, out);
    scope::mention(sentence, at, patterns, out);
    pattern::mention(sentence, at, patterns, out);
}

/// The place of the word that governs `at`: the "no" of "no more stray TODOs".
fn governor(sentence: &Sentence, at: usize) -> usize {
    sentence.skip_back(at, |token| {
        token.spells("any more remaining further leftover stray a the single word string literal")
    })
}

/// `TODO`, `FIXMEs`
fn is_marker(token: &Token) -> bool {
    let stem = token.text.strip_suffix('s').unwrap_or(token.text);
    token.kind == Kind::Word
        && stem.len() >= 3
        && token.classes == 0
        && stem.bytes().all(|byte| byte.is_ascii_uppercase())
}
