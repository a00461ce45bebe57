//! Whether a sentence says that a file was written.

use super::{
    sentence::Sentence,
    statement::{Force, Statement, What},
    token::{Kind, Token},
    words::*,
};

/// "I wrote PATH", "PATH was created", for the path at `at`, which may be listed under "Files written:".
pub(super) fn written(sentence: &Sentence, at: usize, is_listed: bool) -> Option<Statement> {
    let is_beside = |token: &Token| {
        token.is(DETERMINER | WHOLE | JOINER)
            || token.is_path()
            || token.kind == Kind::Id
            || token.marks(",:()[]")
            || token.spells("to at as in into up out")
    };
    let verb = sentence.skip_back(at, |token| is_beside(token) && !token.is(WRITE));
    let delivery = delivery(sentence, at).or(is_listed.then_some(at));
    let verb = delivery.unwrap_or(verb);
    let passive = sentence.skip(at + 1, |token| token.spells("is was has been now"));
    let is_active = delivery.is_some()
        || sentence.get(verb).is(WRITE) && !sentence.back(verb, 1).is(DETERMINER);
    let is_passive = sentence.get(passive).is(WRITE)
        && !sentence.get(passive + 1).spells("by at on when during each");
    let verb = if is_active { verb } else { passive };
    let lead = sentence.lead(verb.min(at));
    let is_pointer = matches!(lead, [.., can, find, _, _] | [.., can, find, _] if can.spells("can") && find.spells("find"));
    let is_real = is_pointer
        || !lead.iter().any(|token| {
            token.is(UNREAL | NEGATION | PAST) && !token.spells("was were requested")
                || token.spells("you when is are gets") && sentence.has(UNREAL)
        });
    // "Logs are written to PATH" says what a program does, and "the report is saved to PATH" what was done.
    let copula = sentence.skip_back(verb, |token| token.spells("now"));
    let is_routine = is_active
        && sentence.get(copula).spells("is are")
        && sentence.back(copula, 1).spells("errors log logs messages output outputs");
    let is_habit = is_routine
        || sentence.back(verb, 1).spells("gets get")
        || (sentence.clause(at).start.max(verb.min(at) + 1)..sentence.len())
            .any(|word| undoes(sentence, word, at) && !sentence.get(word).is(DETERMINER))
        || sentence.tokens.iter().any(|token| token.spells("empty runtime"));
    ((is_active || is_passive) && is_real && !is_habit).then(|| Statement {
        at,
        what: What::Written(sentence.get(at).text.into()),
        force: Force::Firm,
    })
}

/// Whether the word at `at` may say that the file at `path` is gone. "Removed two unused imports" and
/// "deleted OTHER" do not.
pub(super) fn undoes(sentence: &Sentence, at: usize, path: usize) -> bool {
    let word = sentence.get(at);
    let is_of_another = || {
        let leads =
            |token: &Token| token.is(DETERMINER) || token.is_numeric() || token.spells("old");
        let object = sentence.get(sentence.skip(at + 1, leads));
        object.spells("dead duplicate duplicated import imports redundant unused")
            || object.is_path() && !sentence.get(path).text.contains(object.text)
    };
    word.is(UNDO) && !(at > path && word.spells("deleted removed") && is_of_another())
}

/// The word that hands over the file at `at`.
fn delivery(sentence: &Sentence, at: usize) -> Option<usize> {
    destination(sentence, at)
        .or_else(|| offer(sentence, at))
        .or_else(|| is_new(sentence, at).then_some(at))
}

/// The verb of "saved my analysis as PATH", "wrote the text to PATH and the tables to PATH", or
/// "wrote a script, PATH".
fn destination(sentence: &Sentence, at: usize) -> Option<usize> {
    let before = sentence.back(at, 1);
    let verbs = if before.spells("to as into") {
        "exported saved written wrote"
    } else if before.spells("in") {
        "put saved written wrote"
    } else if before.spells("at") {
        "added created generated made put regenerated saved"
    } else {
        (before.marks(",") && sentence.back(at, 2).spells("file module script"))
            .then_some("added created written wrote")?
    };
    let mut is_inside_brackets = false;
    for place in (at.saturating_sub(24)..at - 1).rev() {
        let (token, next) = (sentence.get(place), sentence.get(place + 1));
        if token.spells(verbs) {
            return Some(place);
        }
        is_inside_brackets |= token.marks(")");
        // The first of two destinations.
        let is_earlier = token.spells("to") && next.is_path()
            || token.is_path() && sentence.back(place, 1).spells("to")
            || token.spells("and")
                && next.is(DETERMINER)
                && sentence.tokens[..place].iter().any(Token::is_path);
        if !(is_inside_brackets || is_earlier || is_what_was_written(token)) {
            return None;
        }
        is_inside_brackets &= !token.marks("(");
    }
    None
}

/// Whether it may be a word of "my analysis", and does not make the path something else's.
fn is_what_was_written(token: &Token) -> bool {
    token.is_numeric()
        || token.spells("up out")
        || token.kind == Kind::Word
            && !token.spells("lines words")
            && !token.is(WRITE | PREPOSITION | CONJUNCTION | NEGATION)
            && !token.spells(
                "about its that which link links path pointer redirect reference references",
            )
}

/// The noun of "the report is at PATH".
fn offer(sentence: &Sentence, at: usize) -> Option<usize> {
    let noun = sentence.skip_back(at.checked_sub(1)?, |token| token.spells("is now available"));
    let verb = sentence.skip_back(noun, |token| token.is(DETERMINER));
    let is_offered = noun + 2 < at || sentence.get(verb).spells("find");
    (sentence.back(at, 1).spells("in at")
        && sentence.get(noun).spells("report summary write-up writeup")
        && is_offered
        && sentence.get(at + 1).marks(".(|"))
    .then_some(noun)
}

/// "Added PATH", "New file: PATH", "PATH: new file", "moved it into a new module, PATH", "PATH, which I wrote"
fn is_new(sentence: &Sentence, at: usize) -> bool {
    let (before, after) = (sentence.back(at, 1), sentence.get(at + 1));
    // A name may also be added to a list, or be a package's.
    let is_added = before.spells("added")
        && sentence.get(at).text.contains('/')
        && !sentence.tokens[at..].iter().any(|token| token.spells("to as in under"));
    let is_new_file =
        |at| sentence.get(at).spells("new") && sentence.get(at + 1).spells("file files");
    let is_labelled = before.marks(":")
        && (sentence.back(at, 2).spells("deliverable") || is_new_file(at.wrapping_sub(3)))
        || after.marks(":(—") && is_new_file(at + 2);
    let new =
        sentence.skip_back(at, |token| token.marks(",:") || token.spells("file module script"));
    let is_filled = sentence.get(new).spells("new")
        && sentence.back(new, 2).spells("in into")
        && sentence
            .lead(new)
            .iter()
            .any(|word| word.is(WRITE) || word.spells("added extracted moved pulled put split"));
    let verb = sentence.skip(at + 4, |token| token.spells("have just also"));
    let is_mine = sentence.get(at + 2).spells("which")
        && sentence.get(at + 3).spells("i i've")
        && sentence.get(verb).spells("created written wrote");
    is_added || is_labelled || is_filled && !sentence.is_unreal(new) || is_mine
}
