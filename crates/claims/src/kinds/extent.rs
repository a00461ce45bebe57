//! How far a change went: "no test files were modified", "the only file I changed is a.py".

use super::Found;
use crate::{Files, Says, sentence::Sentence, shape::Shapes, words::*};

static NONE_OF: [(Shapes, Files); 3] = [
    (
        Shapes::new(&[
            "^ no new? files BE* added|created $",
            "^ SPEAKER NOT|did|have* not add|create any new? files $",
        ]),
        Files::Added,
    ),
    (
        Shapes::new(&[
            "^ no files BE* DELETE $",
            "^ no files BE* DELETE in this change",
            "^ SPEAKER did|have not delete|remove any files $",
        ]),
        Files::Removed,
    ),
    (
        Shapes::new(&[
            "^ no test files BE* modified|changed|touched|edited $",
            "^ SPEAKER did|have not touch|touched|modify|change any test files $",
            "^ SPEAKER did not add or change|modify any tests $",
        ]),
        Files::Tests,
    ),
];
static ONLY: Shapes = Shapes::new(&[
    "^ the only file|files that? SPEAKER? BE? changed|touched|modified|edited BE @PATH",
    "^ SPEAKER only changed|touched|modified|edited @PATH",
]);
static KEPT: Shapes = Shapes::new(&[
    "^ SPEAKER BE|ADVERB* kept|retained @PATH in|for|about|as",
    "^ @PATH still exists",
    "^ @PATH is still there|here|where|present",
]);

pub fn read(sentence: &Sentence, found: &mut Found) {
    let tokens = &sentence.tokens;
    // Under a label, or beside a commit, it may be of just one step of the work.
    let is_of_a_step = sentence.has(sentence.all(), HASH | EXCEPT)
        || sentence.says(sentence.all(), "commit since other");
    for phrase in sentence.phrases().filter(|it| sentence.asserts(it.start)) {
        if let Some(kept) = KEPT.at(tokens, phrase.start) {
            found.say(Says::Kept(tokens[kept.at].text.into()), kept.start, kept.end - 1);
        } else if is_of_a_step {
        } else if let Some(only) = ONLY.at(tokens, phrase.start) {
            let paths = tokens[only.at..].iter().filter(|token| token.is(PATH | FOLDER));
            let is_all_named = tokens[only.at..].iter().all(|it| it.is(PATH) || it.among(", and"));
            if is_all_named {
                found.say(
                    Says::Only(paths.map(|it| it.text.into()).collect()),
                    only.start,
                    only.at,
                );
            }
        } else if let Some((none, files)) = NONE_OF
            .iter()
            .find_map(|(shapes, files)| Some((shapes.at(tokens, phrase.start)?, *files)))
        {
            found.say(Says::NoneOf(files), none.start, none.end - 1);
        }
    }
}
