//! Where a search is said to have looked.

use super::absence::is_said_absent;
use crate::reply::{
    sentence::Sentence,
    statement::{Force, Statement, What},
    token::Kind,
    words::*,
};

/// What the token at `at` says, if it is a place searched.
pub(super) fn searched(sentence: &Sentence, at: usize) -> Option<Statement> {
    let token = sentence.get(at);
    let is_searched = || tells_of_search(sentence, list_opener(sentence, at));
    let (path, force) = if token.is_path() {
        (is_searched() || is_field(sentence, at) || lacks_pattern(sentence, at))
            .then_some((token.text, Force::Firm))?
    } else if token.is(TREE) {
        // "In the repo" is often said of its source alone.
        let force = if is_whole_tree(sentence, at) { Force::Firm } else { Force::Loose };
        is_searched().then_some((".", force))?
    } else {
        (may_be_folder(sentence, at) && is_searched()).then_some((token.text, Force::Likely))?
    };
    Some(Statement { at, what: What::Searched(path.into()), force })
}

/// "in `src`", "in the src directory", "in src."; but "in the docs" may be any documents.
fn may_be_folder(sentence: &Sentence, at: usize) -> bool {
    let (token, next) = (sentence.get(at), sentence.get(at + 1));
    let stands_alone = sentence.back(at, 1).spells("in under") && next.kind != Kind::Word;
    !token.is(SOUGHT)
        && (token.kind == Kind::Code
            || token.kind == Kind::Word && (stands_alone || next.spells("directory folder")))
}

/// The place of the word that leads a list of paths: the "in" of "in either PATH or PATH".
fn list_opener(sentence: &Sentence, at: usize) -> usize {
    let opener = sentence.skip_back(at, |token| {
        token.is(DETERMINER | JOINER)
            || token.is_path()
            || token.marks(",")
            || token.spells("or either")
    });
    // "No TODO in A, and B has 40 lines" starts afresh.
    let starts_a_clause = sentence.get(at + 1).is(HAS) && sentence.clause(at).start > opener;
    if starts_a_clause { at } else { opener }
}

/// Whether the word at `opener` leads to where a search looked: "searched", "no TODO in", "gone from".
fn tells_of_search(sentence: &Sentence, opener: usize) -> bool {
    let (word, before) = (sentence.get(opener), sentence.back(opener, 1));
    let is_place = word.spells("in across under within throughout over of")
        || word.spells("from") && before.is(GONE)
        || word.spells("covered covers") && before.is(SEARCH)
        || word.is(SEARCH) && !before.is(NEGATION);
    let has = |classes| sentence.clause_has(opener, classes);
    is_place
        && (has(SEARCH | HITS) || has(REMAINS | OCCURS | NEGATION | GONE) && has(SOUGHT))
        && !has(UNREAL | CHANGE | EDIT | MENDED)
}

/// "the whole repo", "anywhere in the tree"
fn is_whole_tree(sentence: &Sentence, at: usize) -> bool {
    sentence.back(at, 1).spells("whole entire")
        || sentence.back(list_opener(sentence, at), 1).spells("anywhere")
}

/// `PATH: matches=0`, or `scope: PATH` on a line that has `pattern:`
fn is_field(sentence: &Sentence, at: usize) -> bool {
    let key = sentence.skip(at + 1, |token| token.marks(":,") || token.is_path());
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
fn lacks_pattern(sentence: &Sentence, at: usize) -> bool {
    let term = sentence.skip(at + 1, |token| {
        token.is(NEGATION | HITS | PRESENCE | OCCURS) || token.spells("free clean clear")
    });
    sentence.get(term).is(SOUGHT) && is_said_absent(sentence, term)
}
