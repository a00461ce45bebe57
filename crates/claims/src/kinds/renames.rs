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
    "@PATH lives|carries|survives|continues on? as|under the? name? PATH",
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
    "@PATH BE PATH under|with|by a|its|another new|different|better? name",
    "@PATH ,|( formerly|previously|originally called|named|known? as? PATH $",
    "@PATH BE the? file? that|which|what initially be PATH",
]);
/// A rename only where the sentence or its label speaks of one.
static ARROW: Shapes = Shapes::new(&[
    "@PATH → PATH",
    "^ it|that|from|BE* @PATH to PATH $",
    "^ git? renamed @PATH PATH $",
]);

static RENAMING: Shapes = Shapes::new(&[
    "MOVE|r100",
    "the|one|a|only @rename",
    "@changed|swapped|switched|updated the name|filename",
    "@under|by a|its|another new|different|better name",
]);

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
            let last = (rename.start..rename.end)
                .rfind(|at| sentence.is(*at, PATH | FOLDER))
                .unwrap_or(rename.at);
            let (from, to) = if is_reversed { (last, rename.at) } else { (rename.at, last) };
            // "Moved `total` from a.py to b.py" moves no file, and "moved a.py to old/" gives no name.
            let is_of_a_part = sentence.among(from.wrapping_sub(1), "from")
                && sentence.is(rename.start, MOVE)
                && from > rename.start + 2
                && !is_reversed
                && !sentence.is(from - 2, FILE)
                || sentence.among(rename.start, "moved relocated shifted")
                    && from == rename.start + 2
                    && sentence.among(from - 1, "from")
                    && !sentence.says(0..rename.start, "file module tests it")
                || rename.start + 1 == from
                    && sentence.among(rename.start, "from")
                    && !sentence.says(sentence.all(), "rename renames renamed");
            let is_a_name = sentence.is(to, PATH)
                || tokens[to].text.rsplit('/').next().is_some_and(|it| it.contains('.'));
            // The old name is of the past in any case.
            let is_told = |from: usize| {
                tokens[from].hedge == Some(Hedge::Earlier)
                    && (sentence.says(rename.start..rename.end, "is has 's")
                        || is_reversed && sentence.asserts(to))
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
    if let Some((from, to)) = by_any_words(sentence).filter(|_| renamed.is_empty()) {
        let [old, new] = [from, to].map(|at| tokens[at].text.to_owned());
        found.say(Says::Renamed { from: old, to: new }, from, to);
        renamed.extend([from, to]);
    }
    renamed
}

/// The old name and the new, where a sentence tells of a rename and has just two paths, each in its role.
fn by_any_words(sentence: &Sentence) -> Option<(usize, usize)> {
    let cue = RENAMING.anywhere(&sentence.tokens).filter(|it| sentence.asserts(it.at))?;
    let paths: Vec<usize> = sentence.all().filter(|at| sentence.is(*at, PATH)).collect();
    let [first, second] = paths[..] else { return None };
    let lead = |at: usize| sentence.before(at, DETERMINER | FILE | ADVERB);
    let is_new = |at: usize| {
        sentence.among(lead(at), "to → as for at")
            || sentence.among(lead(at), "renamed") && sentence.is(lead(at).wrapping_sub(1), BE)
            || sentence.among(at - 1, "now called named")
    };
    let is_old =
        |at: usize| !sentence.is(lead(at), PREPOSITION) || sentence.among(lead(at), "from of");
    let (from, to) = match () {
        _ if sentence.among(lead(second), "from") && sentence.among(lead(first), "to") => {
            (second, first)
        }
        _ if cue.start > second && sentence.is(lead(second), BE) => (second, first),
        _ if is_old(first) && (is_new(second) || cue.at == 0 && second == 2) => (first, second),
        _ => return None,
    };
    // What is moved may be a name in the code, or any other part of the file.
    let is_joined = (first + 1..second).all(|at| {
        sentence.is(at, MOVE | BE | ADVERB | DETERMINER | FILE | PREPOSITION | FOLDER | PAUSE)
            || sentence.among(at, "it so package former")
    });
    let is_of_a_part = !is_joined
        || sentence.has(0..second, LITERAL)
        || sentence.says(first..second, "and") && sentence.has(first..second, MOVE)
        || sentence.among(cue.at, "moved relocated shifted")
            && sentence.among(lead(from), "from of")
            && !sentence.is_listed(cue.at + 1, "INSIDE")
                | !sentence.says(0..cue.at, "file module tests")
            && !(to < from && cue.at + 2 == to && sentence.says(0..cue.at, "file module tests"));
    let is_a_file =
        |at: usize| sentence.tokens[at].text.contains('.') && sentence.tokens[at].value.is_none();
    (!is_of_a_part
        && sentence.asserts(from)
        && sentence.asserts(to)
        && is_a_file(from)
        && is_a_file(to))
    .then_some((from, to))
}
