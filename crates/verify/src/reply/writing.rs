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
        || sentence.tokens[sentence.clause(at).start..].iter().any(|token| {
            token.is(UNDO)
                && !token.is(DETERMINER)
                && token.start > sentence.get(verb.min(at)).start
        })
        || sentence.tokens.iter().any(|token| token.spells("empty runtime"));
    ((is_active || is_passive) && is_real && !is_habit).then(|| Statement {
        at,
        what: What::Written(sentence.get(at).text.into()),
        force: Force::Firm,
    })
}

/// The word that hands a file over in "saved my analysis as PATH", "the report is at PATH",
/// "Added PATH" or "New file: PATH".
fn delivery(sentence: &Sentence, at: usize) -> Option<usize> {
    let before = sentence.back(at, 1);
    if before.spells("to as into in") {
        let is_object = |token: &Token| {
            token.kind == Kind::Word
                && !token.is(WRITE | PREPOSITION | CONJUNCTION | NEGATION)
                && !token.spells(
                    "about its put that which link links path pointer redirect reference references",
                )
        };
        let verb = sentence.skip_back(at - 1, is_object);
        let verbs = if before.spells("in") {
            "put saved written wrote"
        } else {
            "exported saved written wrote"
        };
        if sentence.get(verb).spells(verbs) && at - verb <= 6 {
            return Some(verb);
        }
    }
    if before.spells("in at") {
        let noun = sentence.skip_back(at - 1, |token| token.spells("is now available"));
        let verb = sentence.skip_back(noun, |token| token.is(DETERMINER));
        let is_offered = noun + 2 < at || sentence.get(verb).spells("find");
        let is_last = sentence.get(at + 1).marks(".(|");
        return (sentence.get(noun).spells("report summary write-up writeup")
            && is_offered
            && is_last)
            .then_some(noun);
    }
    // "into a new PATH", "in a new module, PATH"
    let new =
        sentence.skip_back(at, |token| token.marks(",:") || token.spells("file module script"));
    let is_done = sentence
        .lead(new.min(at))
        .iter()
        .any(|word| word.is(WRITE) || word.spells("added extracted moved put split"));
    if is_done
        && sentence.get(new).spells("new")
        && sentence.back(new, 1).spells("a")
        && sentence.back(new, 2).spells("in into")
    {
        return Some(new - 2);
    }
    // A name may also be added to a list, or be a package's.
    let is_added = before.spells("added")
        && sentence.get(at).text.contains('/')
        && !sentence.tokens[at..].iter().any(|token| token.spells("to as in under"));
    let is_new = before.marks(":")
        && (sentence.back(at, 2).spells("deliverable")
            || sentence.back(at, 2).spells("file files") && sentence.back(at, 3).spells("new"));
    (is_added || is_new).then(|| at - 1)
}
