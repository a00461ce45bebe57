//! A place in a file: `src/cart.py:12`, "line 12 of src/cart.py".

use super::Found;
use crate::{Says, sentence::Sentence, shape::Shapes, words::*};

static AFTER_ITS_LINE: Shapes =
    Shapes::new(&["line|lines @_ of|in PATH", "line|lines _ to|through|and @_ of|in PATH"]);
static BEFORE_ITS_LINE: Shapes = Shapes::new(&[
    "PATH ,|(|-? at|on|about|near|starting|from* line|lines _ to|through @_",
    "PATH ,|(|-? at|on|about|near|starting|from* line|lines @_",
    "PATH , !PATH !PATH? !PATH? !PATH? BE at|on line @_ $",
]);
/// A number after one of these is a place or a name.
const LOCATORS: &str = "attempt chapter column figure issue item level line page part phase pr python row run section step table version";

pub fn read(sentence: &Sentence, found: &mut Found) {
    let tokens = &sentence.tokens;
    // A plan may well speak of a line that is there, unless it would add it.
    let would_add =
        sentence.says(sentence.all(), "add create put insert append write go new like become move");
    for (at, token) in tokens.iter().enumerate() {
        let spelled = || {
            let after = AFTER_ITS_LINE.at(tokens, at).map(|found| (found.end - 1, found.at));
            // `a.md lines 1204` gives a count.
            let is_a_place = |number: usize| {
                sentence.among(number.wrapping_sub(1), "line to through")
                    || !sentence.is(number, NUMBER)
            };
            after
                .or(BEFORE_ITS_LINE.at(tokens, at).map(|found| (at, found.at)).filter(
                    |(_, number)| is_a_place(*number) && !sentence.among(number + 1, "of in"),
                ))
        };
        let Some((path, number)) =
            token.is(PATH).then_some((at, at)).filter(|_| token.value.is_some()).or_else(spelled)
        else {
            found.used.extend(token.among(LOCATORS).then_some(at + 1));
            continue;
        };
        found.used.push(number);
        let is_said = match tokens[path].hedge {
            None => !tokens[path].negated || !sentence.says(sentence.phrase(path), "no"),
            Some(hedge) => hedge == Hedge::Plan && !would_add,
        };
        let is_gone = sentence.says(sentence.clause(path), "exist exists stale outdated");
        if let Some(line) = tokens[number].value.filter(|_| is_said && !is_gone) {
            found.say(Says::FileLine { path: tokens[path].text.into(), line }, path, number);
        }
    }
}
