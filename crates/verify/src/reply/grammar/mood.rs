//! Which words put what follows them in doubt: a plan, the past, hearsay, a denial.

use crate::reply::{token::Token, words::*};

pub(super) const MOODS: Classes = UNREAL | PAST | HEARSAY | GUESS | NEGATION;

/// The moods that `word` sets, between the tokens `before` and `after` it.
pub(super) fn of(before: &Token, word: &Token, after: &Token) -> Classes {
    // "As requested", "the requested report"
    let is_aside = before.spells("as per")
        || before.spells("the") && word.spells("requested required") && !after.is_numeric();
    // "You'll find", "I can confirm"
    let is_courtesy = word.spells("can you'll will") && after.is(TELLS)
        || word.spells("can could") && after.spells("not");
    // "It was saved with" and "there were no hits" tell of the work, not of a time before it.
    let is_narration = word.spells("was were had")
        && (after.is(WRITE | RESIZE | RAN | SEARCH | OCCURS | NEGATION)
            || after.number() == Some(0));
    let is_idiom = word.spells("rather") && !after.spells("than")
        || word.spells("claims") && before.is_mark()
        || word.spells("once") && before.spells("at")
        || word.spells("told") && before.spells("all");
    if before.spells("last")
        && word.spells("month month's night quarter sprint time week week's year year's")
    {
        PAST
    } else if is_aside || is_courtesy || is_narration || is_idiom {
        0
    } else {
        word.classes & MOODS
    }
}
