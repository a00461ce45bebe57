//! That a file has another name: "moved a.py to b.py", "b.py (formerly a.py)".

use super::Found;
use crate::{Says, sentence::Sentence, shape::Shapes, words::*};

/// Each marks the old name, and ends with the new one.
static OLD_FIRST: Shapes = Shapes::new(&[
    "MOVE|renames|moves|rename|r :? DETERMINER|FILE|ADVERB* @PATH FILE|over? to|→|into|as DETERMINER|FILE* PATH|FOLDER",
    "MOVE _* from @PATH to PATH $",
    "rename|move from|of @PATH to PATH",
    "rename in HASH , from @PATH to PATH",
    "rename BE|ADVERB|done|complete|finished|made|in|place* ,|:|-|(? from @PATH to PATH $",
    "@PATH BE called|named PATH now? $",
    "@PATH FILE? :|-|(|,|which? BE|ADVERB|since* MOVE|rename :? to|→|as PATH|FOLDER",
    "@PATH _? : MOVE : PATH $",
    "@PATH BE BE? renamed PATH $",
    "gave @PATH a _ name ,|: PATH",
    "@PATH has|got a new name ,|: PATH $",
    "@PATH BE? now called|named|lives|at|known|as* PATH $",
    "@PATH BE? ADVERB? became|become|becomes PATH",
    "@PATH now? goes by the? name? PATH",
    "gave|edited @PATH the new? name PATH",
    "@PATH 's new name BE PATH",
    "CHANGE , @PATH → PATH $",
    "old|from|before name|path? : @PATH new|to|after name|path? : PATH $",
]);
/// Each marks the new name, and ends with the old one.
static NEW_FIRST: Shapes = Shapes::new(&[
    "@PATH _? :|-|(|,|which? BE* MOVE from PATH",
    "@PATH BE the renamed PATH $",
    "@PATH BE ADVERB? the old|former PATH $",
    "@PATH BE the new name of|for PATH",
    "@PATH BE the? file? that|which|what initially be PATH",
]);
/// A rename only where the sentence or its label speaks of one.
static ARROW: Shapes = Shapes::new(&["@PATH → PATH"]);

/// Gives the places of the paths that it has read.
pub fn read(sentence: &Sentence, found: &mut Found) -> Vec<usize> {
    let (tokens, mut renamed) = (&sentence.tokens, Vec::new());
    let arrows = sentence
        .all()
        .any(|at| {
            sentence.is(at, MOVE)
                || sentence.among(at, "rename renames renaming naming moves")
                    && !sentence.among(at.wrapping_sub(1), "to")
        })
        .then_some((&ARROW, false));
    for (shapes, is_reversed) in [(&NEW_FIRST, true), (&OLD_FIRST, false)].into_iter().chain(arrows)
    {
        for rename in shapes.all(tokens, sentence.all()) {
            let (from, to) =
                if is_reversed { (rename.end - 1, rename.at) } else { (rename.at, rename.end - 1) };
            // "Moved `total` from a.py to b.py" moves no file, and "moved a.py to old/" gives no name.
            let is_of_a_part = sentence.among(from.wrapping_sub(1), "from")
                && sentence.is(rename.start, MOVE)
                && from > rename.start + 2
                && !is_reversed
                && !sentence.is(from - 2, FILE);
            let is_a_name = sentence.is(to, PATH)
                || tokens[to].text.rsplit('/').next().is_some_and(|it| it.contains('.'));
            // The old name is of the past in any case.
            let is_told = |from: usize| {
                tokens[from].hedge == Some(Hedge::Earlier)
                    && sentence.says(rename.start..rename.end, "is has 's")
            };
            if is_of_a_part || !is_a_name {
                continue;
            } else if !renamed.contains(&from)
                && (sentence.asserts(from) && sentence.asserts(to) || is_told(from))
            {
                let [from, to] = [from, to].map(|at| tokens[at].text.to_owned());
                found.say(Says::Renamed { from, to }, rename.start, rename.end - 1);
            }
            renamed.extend([from, to]);
        }
    }
    renamed
}
