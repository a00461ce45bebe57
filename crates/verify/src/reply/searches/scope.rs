//! Where a search is said to have looked.

use super::Patterns;
use crate::reply::{
    sentence::Sentence,
    statement::{Force, Statement, What},
    words::*,
};

/// What the token at `at` says, if it is a place searched.
pub(super) fn mention(
    sentence: &Sentence,
    at: usize,
    patterns: Patterns,
    out: &mut Vec<Statement>,
) {
    let token = sentence.get(at);
    let mut searched = |path: &str| {
        out.push(Statement { at, what: What::Searched(path.into()), force: Force::Firm });
    };
    if tells_of_search(sentence, at, patterns) && is_place(sentence, at) {
        if token.is_path() {
            searched(token.text);
        } else if is_whole_tree(sentence, at) {
            searched(".");
        }
    }
    if token.is_path() && (is_field(sentence, at) || lacks_pattern(sentence, at, patterns)) {
        searched(token.text);
    }
}

/// "I searched", "no TODO remains", but not "I will search"
fn tells_of_search(sentence: &Sentence, at: usize, patterns: Patterns) -> bool {
    let is_search = sentence.clause_has(at, SEARCH | HITS)
        || sentence.clause_has(at, REMAINS | OCCURS | NEGATION | GONE)
            && sentence.lead(at).iter().any(|token| patterns(token.text).is_some());
    is_search && !sentence.clause_has(at, UNREAL | CHANGE | EDIT | MENDED)
}

/// The place of the word that leads a list of paths: the "in" of "in either PATH or PATH".
fn list_opener(sentence: &Sentence, at: usize) -> usize {
    sentence.skip_back(at, |token| {
        token.is(DETERMINER | JOINER)
            || token.is_path()
            || token.marks(",")
            || token.spells("or either")
    })
}

/// "in PATH", "gone from PATH", "searched PATH"
fn is_place(sentence: &Sentence, at: usize) -> bool {
    let opener = list_opener(sentence, at);
    let (word, before) = (sentence.get(opener), sentence.back(opener, 1));
    word.spells("in across under within throughout over of")
        || word.spells("from") && before.is(GONE)
        || word.is(SEARCH) && !before.is(NEGATION)
}

/// "the whole repo", "anywhere in the tree"
fn is_whole_tree(sentence: &Sentence, at: usize) -> bool {
    sentence.get(at).is(TREE)
        && (sentence.back(at, 1).spells("whole entire")
            || sentence.back(list_opener(sentence, at), 1).spells("anywhere"))
}

/// `PATH: matches=0`, or `scope: PATH` on a line that has `pattern:`
fn is_field(sentence: &Sentence, at: usize) -> bool {
    let key = sentence.skip(at + 1, |token| token.marks(":"));
    let leads_fields =
        sentence.get(key).spells("pattern matches") && sentence.get(key + 1).marks("=");
    let is_value = sentence.back(at, 1).marks(":=")
        && sentence.back(at, 2).spells("file path scope")
        && ["pattern:", "Pattern:", "pattern="]
            .iter()
            .any(|key| sentence.line_start().contains(key));
    leads_fields || is_value
}

/// "PATH no longer contains TODO", "PATH is free of TODOs"
fn lacks_pattern(sentence: &Sentence, at: usize, patterns: Patterns) -> bool {
    let object = sentence.skip(at + 1, |token| {
        token.is(NEGATION | HITS)
            || token.spells("is now does longer contain contains has have mention mentions")
            || token.spells("any for free of")
    });
    sentence.tokens[at..object].iter().any(|token| token.is(NEGATION) || token.spells("free"))
        && patterns(sentence.get(object).text).is_some()
}
