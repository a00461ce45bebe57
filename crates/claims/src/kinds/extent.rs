//! How far a change went: "5 files changed", "I added two tests", "the only file I changed is a.py".

use std::ops::Range;

use super::Found;
use crate::{Bound, Files, Says, sentence::Sentence, shape::Shapes, words::*};

/// Each marks a number, or the word that says that there are none.
static COUNTED: [(Shapes, Files); 3] = [
    (
        Shapes::new(&[
            "^ @no new? files|modules BE* added|created|needed $",
            "^ SPEAKER? did|have? @not add|added|create|created any new? files|modules $",
            "^ SPEAKER? BE? added|created|introduced @no new? files|modules $",
            "^ there? BE? @no new files|modules $",
            "^ SPEAKER? BE|ADVERB* added|created|introduced @NUMBER new files|modules",
            "^ there? BE? @NUMBER new files|modules $",
        ]),
        Files::Added,
    ),
    (
        Shapes::new(&[
            "^ @no files|modules BE* DELETE $",
            "^ @no files BE* DELETE in this change",
            "^ SPEAKER? did|have? @not delete|remove|DELETE any files|modules $",
            "^ SPEAKER? BE? DELETE @no files $",
            "^ @nothing BE* deleted $",
            "^ SPEAKER did|have @not delete|deleted anything $",
        ]),
        Files::Removed,
    ),
    (
        Shapes::new(&[
            "^ only|just|total? @NUMBER files|file BE* changed|modified|touched|edited total? $",
            "^ SPEAKER? BE|ADVERB|only* changed|modified|touched|edited only|just? @NUMBER files|file total? $",
            "^ the|this|my change|diff|patch only|ADVERB? touches|spans|covers|changes|modifies only|just? @NUMBER files|file total? $",
            "^ files changed|modified|touched :|=|( @NUMBER $",
            "^ @no|none of? DETERMINER? existing files BE* changed|modified|touched|edited $",
            "{ @NIL|NOT TOUCH|EDITS existing|pre-existing files|file } made|make|need|needed|to",
            "^ SPEAKER? did|have? @not delete|remove|move|rename|,|or* TOUCH TOUCH|delete|remove|move|rename|DELETE|MOVE|,|or* any existing file|files $",
        ]),
        Files::Touched,
    ),
];
static NEW_TESTS: Shapes = Shapes::new(&[
    "added|adds|brings|wrote|written|gains|gained DETERMINER|only|just? @NUMBER !PREPOSITION|UNIT? !PREPOSITION|UNIT? tests|test",
    "@NUMBER new !PREPOSITION|UNIT? tests|test",
    "@NUMBER !PREPOSITION|UNIT? tests|test BE|ADVERB* added|written",
    "^ SPEAKER|BE|ADVERB* @added|wrote a|some|new|several* !PREPOSITION|UNIT|NUMBER|DETERMINER|NONE? tests|test",
    "^ ✓|new? tests BE? @added",
]);
static UNSKIPPED: Shapes = Shapes::new(&[
    "the EARLIER|one|once* skipped|disabled _? test now|BE* @runs|passes|running|passing|enabled|active|re-enabled|unskipped",
    "the _? test that|which EARLIER|was|be|being* skipped before? BE* @runs|passes|running|passing",
    "^ SPEAKER? BE? @unskipped|un-skipped|re-enabled|enabled the EARLIER|one? skipped? _? test $",
    "^ SPEAKER? BE? @DELETE the skip marker|decorator? $",
    "^ SPEAKER? BE? @DELETE the skip marker|decorator? from|on",
    "the _? test BE @no-longer skipped",
]);
static ONLY: Shapes = Shapes::new(&[
    "^ the only file|files|thing that? SPEAKER? BE? TOUCH BE DETERMINER* @PATH",
    "^ the|my only change|changes|edit|edits BE in|to DETERMINER* @PATH",
    "^ SPEAKER? BE? only TOUCH DETERMINER* @PATH|FOLDER",
    "^ SPEAKER? BE? TOUCH only|just DETERMINER* @PATH",
    "^ only DETERMINER* @PATH BE* TOUCH $",
    "^ DETERMINER* @PATH BE the only file|thing that? SPEAKER? BE? TOUCH $",
    "^ only DETERMINER* @PATH and DETERMINER* PATH BE* TOUCH $",
    "^ the|my|this|all DETERMINER? change|changes|diff|edits BE|ADVERB* confined|limited|restricted to DETERMINER* @PATH|FOLDER",
    "^ nothing|no file|files? EXCEPT of? DETERMINER* @PATH|FOLDER BE* TOUCH $",
    "^ SPEAKER TOUCH|made nothing|no|zero file|files|changes|edits? EXCEPT of? DETERMINER* @PATH|FOLDER",
    "^ SPEAKER did|have not TOUCH anything|any file|files? EXCEPT of? DETERMINER* @PATH|FOLDER",
]);
static KEPT: Shapes = Shapes::new(&[
    "^ SPEAKER? BE|ADVERB* kept|retained DETERMINER|FILE* @PATH in|for|about|as",
    "^ SPEAKER? BE|ADVERB* kept|retained DETERMINER|FILE* @PATH $",
    "^ SPEAKER? BE|ADVERB* left DETERMINER|FILE* @PATH exactly|right? where|in it|place",
    "^ SPEAKER? did|have? not delete|remove|rename|move|DELETE|MOVE DETERMINER|FILE* @PATH yet|either? $",
    "^ DETERMINER|FILE* @PATH still exists",
    "^ DETERMINER|FILE* @PATH BE ADVERB* there|here|where|present|kept|retained",
    "^ DETERMINER|FILE* @PATH BE ADVERB* in place|the TREE? $",
    "^ DETERMINER|FILE* @PATH BE not BE? DELETE|MOVE $",
    "^ DETERMINER|FILE* @PATH keeps|kept|has its old|original? name",
]);

/// Beside a commit, or under the name of another change, it may be of just one step of the work.
fn is_of_a_step(sentence: &Sentence, own: Range<usize>) -> bool {
    sentence.all().any(|at| sentence.is(at, HASH | EXCEPT | REMOTE) && !own.contains(&at))
        || sentence.says(sentence.all(), "commit since pr merge merged rebase insertions insertion")
        || sentence.says(sentence.clause(0), "other else")
}

pub fn read_counts(sentence: &Sentence, found: &mut Found) {
    let tokens = &sentence.tokens;
    for phrase in sentence.phrases().filter(|it| sentence.asserts(it.start)) {
        let counted = COUNTED
            .iter()
            .find_map(|(shapes, files)| Some((shapes.at(tokens, phrase.start)?, *files)));
        if let Some((counted, files)) = counted.filter(|_| !is_of_a_step(sentence, 0..0)) {
            let (value, is_all) =
                (tokens[counted.at].value.unwrap_or(0), sentence.says(phrase, "only just total"));
            let most = if is_all || value == 0 { value } else { u64::MAX };
            found.say(
                Says::FileCount(files, Bound { least: value, most }),
                counted.start,
                counted.end - 1,
            );
            found.used.push(counted.at);
        }
    }
    if let Some(runs) = UNSKIPPED.all(tokens, sentence.all()).find(|it| {
        !tokens[it.at].negated
            && tokens[it.at].hedge.is_none_or(|hedge| hedge == Hedge::Earlier)
            && !sentence.has(sentence.all(), IF | PLAN)
            && !sentence.has(0..it.start, NOT)
    }) {
        found.say(Says::Unskipped, runs.start, runs.end - 1);
    }
    for new in NEW_TESTS.all(tokens, sentence.all()) {
        let (count, noun) = (tokens[new.at].value, &tokens[new.end - 1]);
        // "Two test helpers" are no tests, and "cases" may be the rows of one.
        let is_other = noun.text.eq_ignore_ascii_case("test")
            && !sentence.among(new.end, "functions methods")
            && (count > Some(1)
                || tokens.get(new.end).is_some_and(|it| it.is_plain() || it.is(FILE | RUN)));
        let is_a_bound = super::bounds::bound(sentence, new.at).exact().is_none();
        if (new.start..new.end).all(|at| sentence.asserts(at)) && !is_other && !is_a_bound {
            found.say(Says::NewTests(count), new.start, new.end - 1);
        }
    }
}

pub fn read(sentence: &Sentence, found: &mut Found) {
    let tokens = &sentence.tokens;
    for phrase in sentence
        .phrases()
        .filter(|it| sentence.asserts(it.start) && sentence.has(it.clone(), PATH | FOLDER))
    {
        if let Some(kept) = KEPT
            .at(tokens, phrase.start)
            .filter(|it| crate::Group::of(tokens[it.at].text).is_none())
            // "It was not deleted, just renamed."
            .filter(|it| {
                !(it.end..tokens.len()).any(|at| sentence.is(at, MOVE) && sentence.asserts(at))
            })
        {
            found.say(Says::Kept(tokens[kept.at].text.into()), kept.start, kept.end - 1);
        } else if let Some(only) = ONLY.at(tokens, phrase.start).filter(|it| {
            !is_of_a_step(sentence, it.start..it.end)
                && sentence.says(
                    it.start..it.end,
                    "only just confined limited restricted outside except besides",
                )
        }) {
            let rest = &tokens[only.at..sentence.clause(only.at).end];
            let is_all_named = rest.iter().all(|it| {
                it.is(PATH | FOLDER | DETERMINER | BE | ADVERB)
                    || it.among(", and only file thing i")
                    || it.is_listed("TOUCH")
            });
            let paths = rest.iter().filter(|token| token.is(PATH | FOLDER)).take(64);
            if is_all_named && (phrase.start == 0 || sentence.is(phrase.start - 1, STOP)) {
                found.say(
                    Says::Only(paths.map(|it| it.text.into()).collect()),
                    only.start,
                    only.at,
                );
            }
        }
    }
}
