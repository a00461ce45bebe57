//! Puts a sentence in the words that the shapes know: "checked in" is "committed", and "the guide" is a path.
//!
//! Each token keeps its place, so what is found in the new sentence holds of the old one.

use std::ops::Range;

use crate::{Group, sentence::Sentence, shape::Shapes, token::Token, words::*};

/// The marked token is read as the word, and the next so many add nothing.
static VERBS: [(Shapes, &str, usize); 15] = [
    (
        Shapes::new(&[
            "^ SPEAKER? BE|ADVERB* @applied DETERMINER|as-is !migration|migrations|steps|rules|advice|instructions _* to|in",
            "^ SPEAKER? BE|ADVERB* @enabled|disabled|silenced|suppressed|lowered|commented|scrubbed _* in|to",
            "^ SPEAKER BE|ADVERB* @mentioned|noted the|this|it new? behavior|behaviour|change|rule|rename|removal? in",
            "^ SPEAKER? BE|ADVERB* @raised|set|sorted|described|explained !PROBLEM|aside|out|todo* in DETERMINER* PATH $",
            "^ SPEAKER? BE|ADVERB* @gave|given DETERMINER* PATH a|an new|fresh|short !look|read",
            "^ SPEAKER? BE|ADVERB* @brought DETERMINER* PATH in-sync",
            "in PATH was|were|been|has ADVERB|been* @raised|lowered|set|enabled|disabled",
        ]),
        "edited",
        0,
    ),
    (Shapes::new(&["@changed the name of PATH"]), "renamed", 3),
    (
        Shapes::new(&[
            "^ the|my _? guide|docs|documentation|file|module|script ( PATH @) BE|ADVERB|NOT|left|exactly* SAME|gone|CHANGE",
        ]),
        "indeed",
        0,
    ),
    (
        Shapes::new(&[
            "@everything under|in|inside FOLDER BE|ADVERB* SAME",
            "all|every the? @files|file under|in|inside FOLDER BE|ADVERB* SAME",
        ]),
        "the",
        1,
    ),
    (Shapes::new(&["@pruned", "^ SPEAKER? @killed PATH $"]), "trimmed", 0),
    (Shapes::new(&["@checked in ADVERB* $", "@checked in everything|all|both"]), "committed", 1),
    (
        Shapes::new(&[
            "@checked everything|it|them|all|both in $",
            "@saved|captured|recorded in git|NUMBER|a|the? NUMBER? git|commit|commits",
        ]),
        "committed",
        0,
    ),
    (
        Shapes::new(&[
            "@published|shipped|sent|uploaded|synced|landed|delivered _* to|on the? REMOTE",
            "@landed|went|gone upstream",
            "@backed up on|to the? REMOTE",
            "commit|commits BE? @went|gone up ADVERB? $",
            "@push of HASH PASS",
            "@published|shipped|sent|uploaded _* and _* to the? REMOTE",
            "@went|gone|made it|up|out? to the? REMOTE",
            "@reached|hit the? REMOTE",
            "@published DETERMINER|NUMBER|of|TESTS* commit|commits|HASH",
        ]),
        "pushed",
        0,
    ),
    (
        Shapes::new(&[
            "@took|taken|pulled|cut DETERMINER|FILE* PATH of|from the? TREE",
            "@took|taken DETERMINER|FILE* PATH out $",
        ]),
        "deleted",
        0,
    ),
    (
        Shapes::new(&[
            "PATH BE? @no-longer exists|exist|there|here|present|around ADVERB* $",
            "PATH BE @no-longer|not in|part of? the TREE",
            "PATH BE|ADVERB* @went|goes away",
            "PATH BE @no more $",
            "PATH does|do @not exist any|anymore|now",
        ]),
        "gone",
        1,
    ),
    (
        Shapes::new(&[
            "@has|have|had|shows|show|needed|required|saw|got|took|with no|0|zero diff|difference|differences|changes|change|edits|edit|modifications",
            "@needed|required no|0|zero touching|changing|editing",
        ]),
        "unchanged",
        2,
    ),
    (Shapes::new(&["NOT @need|have|had to TOUCH", "was no @need to TOUCH"]), "touch", 2),
    (
        Shapes::new(&[
            "^ SPEAKER? BE|ADVERB* @left|started|made|built|included|prepared|provided|supplied a|an new|FILE* PATH",
            "^ SPEAKER? BE|ADVERB* @whipped|drew|set|spun|knocked|threw|put|pulled|typed up|together a|an? FILE* PATH",
        ]),
        "wrote",
        0,
    ),
    (
        Shapes::new(&[
            "@need|require any? changes|changing|edits|editing|touching $",
            "@need|require a|an change|edit $",
        ]),
        "change",
        2,
    ),
    (
        Shapes::new(&[
            "@avoided TOUCH",
            "@stayed|kept of|away",
            "@steered clear",
            "@skipped TOUCH DETERMINER? PATH",
        ]),
        "unchanged",
        1,
    ),
];
/// Each leads up to a verb that then tells of a deed, as in "I ended up deleting".
static LEAD_INS: Shapes = Shapes::new(&[
    "SPEAKER BE|ADVERB* @had|decided|chose|opted|managed|able to ADVERB? _",
    "SPEAKER BE|ADVERB* @ended|wound up _",
    "SPEAKER BE|ADVERB* @went on to _",
    "SPEAKER BE|ADVERB* @took the liberty|chance|opportunity of|to _",
    "SPEAKER ADVERB? @did ADVERB? _",
    "^ @after _ DETERMINER|FILE* PATH , SPEAKER CHANGE|RUN|committed|pushed",
    "( @modify|delete|create|add|edit|update|remove ) PATH",
    "^ SPEAKER? have? ADVERB? CHANGE|solved|made !NONE* @by _",
]);
/// Each marks a word that stands for the file last spoken of.
static PRONOUNS: Shapes = Shapes::new(&[
    "that|this|as-is @file",
    "^ the new @file|module MEASURES",
    "SPEAKER BE|ADVERB|did|not* CHANGE|TOUCH|left|kept @it",
    "^ @it ADVERB|MEASURES|did|no-longer",
]);
/// Each marks the name of a file, or else the first word of a group.
static NOUNS: Shapes = Shapes::new(&[
    "@guide|handbook|tutorial",
    "@doc|docs|documentation|markdown file|files",
    "@docs|tests|test|LITERAL directory|folder",
    "@docs|documentation",
    "@source file|files",
    "@test file|files|module|modules",
    "@test commit",
    "@doc changes|updates|edits",
    "@tests",
    "@!DETERMINER|PREPOSITION|BE|NUMBER|NONE|CHANGE|PATH test file|files|module",
    "@!DETERMINER|PREPOSITION|BE|NUMBER|NONE|CHANGE|PATH tests|module",
]);
/// Before "tests" or "module", these name no file.
const NO_NAMES: &str = "accompanying associated corresponding extra main more only other own related \
    relevant same separate shared single some";
/// Verbs that may follow a file's name, of those that are in no class.
const FOLLOWS: &str = "committed comes consists contains did do does either grew shrank stands state where location exactly gained gains gets itself kept left \
    matches pushed still went yet";

pub fn verbs<'a>(sentence: &Sentence<'a>) -> Option<Sentence<'a>> {
    let mut reworded: Option<Vec<Token>> = None;
    for (shapes, word, idle) in &VERBS {
        for found in shapes.all(&sentence.tokens, sentence.all()) {
            let tokens = reworded.get_or_insert_with(|| sentence.tokens.clone());
            tokens[found.at].read_as(word);
            let rest = found.at + 1..found.end.min(found.at + 1 + idle);
            tokens[rest].iter_mut().for_each(|token| token.read_as("indeed"));
        }
    }
    for found in LEAD_INS.all(&sentence.tokens, sentence.all()) {
        let verb = match &*sentence.tokens[found.start].word {
            "(" => found.at,
            "after" => found.at + 1,
            _ => found.end - 1,
        };
        if let Some(past) = past(&sentence.tokens[verb].word) {
            let tokens = reworded.get_or_insert_with(|| sentence.tokens.clone());
            tokens[found.at..found.end.min(verb + 1 + usize::from(verb == found.at))]
                .iter_mut()
                .for_each(|it| it.read_as("indeed"));
            tokens[verb].read_as(past);
            if sentence.among(found.at, "by") {
                tokens[found.at].read_as("and");
            }
        }
    }
    Some(sentence.reworded(reworded?))
}

/// The file that a pronoun at `at` would stand for: the only one before it, with nothing else named since.
pub fn topic(
    sentence: &Sentence,
    at: usize,
    earlier: Option<Range<usize>>,
) -> Option<Range<usize>> {
    let mut paths = (0..at).filter(|at| sentence.is(*at, PATH));
    let is_named = sentence.among(at, "file module");
    let is_another = |word: usize| {
        sentence.is(word, LITERAL | HASH)
            || sentence.among(word, "a an the its one some") && !sentence.among(word + 1, "new")
    };
    let Some(path) = paths.next_back() else {
        return earlier.filter(|_| is_named || !(0..at).any(is_another));
    };
    let is_a_place = sentence
        .among(sentence.before(path, DETERMINER | FILE), "in at from of for inside on into")
        || sentence.tokens[path].value.is_some()
        || sentence.among(path.wrapping_sub(1), "to") && sentence.has(0..path, CHANGE);
    let is_sole = paths.next().is_none() && Group::of(sentence.tokens[path].text).is_none();
    (is_sole && (is_named || !is_a_place && !(path + 1..at).any(is_another)))
        .then(|| sentence.tokens[path].place())
}

/// With each file or group that is named in words as a path. `or_edits`: also in "the guide edit".
/// `earlier` is what a pronoun may stand for, in the sentence before.
pub fn nouns<'a>(
    sentence: &Sentence<'a>,
    or_edits: bool,
    earlier: &Option<Range<usize>>,
) -> Option<Sentence<'a>> {
    let (mut reworded, mut done) = (None::<Vec<Token>>, 0);
    for found in NOUNS.all(&sentence.tokens, sentence.all()) {
        let (first, mut last) = (found.start, found.end - 1);
        let (name, head) = (&sentence.tokens[first], &sentence.tokens[last]);
        let is_named = !name
            .among("guide handbook tutorial docs documentation doc markdown source test tests");
        let is_a_name = name.is_plain() && !name.among(NO_NAMES) && !name.word.ends_with("ed")
            || name.is(LITERAL) && name.text.chars().all(|c| c.is_alphanumeric() || c == '_')
            || name.word == "legacy";
        last -= usize::from(head.is_listed("TWEAK"));
        let before = sentence.before(first, FILE | NUMBER);
        let is_led = sentence.is_edge(before)
            || sentence.is(before, DETERMINER | NONE)
            || sentence.among(before, "+ ✓ only")
            || !is_named
                && (sentence.is(before, CHANGE | PREPOSITION)
                    || sentence.among(before, "committed pushed")
                    || sentence.is_listed(before, "TOUCH"));
        // "The existing tests" are some of those in a file, and "a new module" has no name yet.
        let is_other = sentence.says(before.wrapping_add(1)..first, "existing old")
            && head.word == "tests"
            || sentence.among(before, "a an") && !head.is(TESTS)
            || sentence.among(before, "its their") && !or_edits;
        let next = sentence.tokens.get(last + 1);
        let ends = next.is_none_or(|next| {
            !next.is_plain() && !next.is(FILE | PATH | PASS | FAIL)
                || next.among(FOLLOWS)
                || or_edits && next.word == "you"
                || (or_edits || sentence.is(before, NONE)) && next.is_listed("TWEAK")
        });
        if first < done
            || is_named && !is_a_name
            || !is_led
            || is_other
            || !ends
            || name.borrowed != head.borrowed
        {
            continue;
        }
        let words =
            &sentence.message[name.start..sentence.tokens[last].place().end.max(name.start)];
        let text = if Group::of(words).is_some() { words } else { name.text };
        let (start, tokens) = (name.start, reworded.get_or_insert_with(|| sentence.tokens.clone()));
        tokens[first..last].iter_mut().for_each(|token| token.read_as("the"));
        tokens[last].read_as("");
        (tokens[last].classes, tokens[last].text, tokens[last].start) = (PATH, text, start);
        done = found.end;
    }
    let mut named = reworded.map(|tokens| sentence.reworded(tokens));
    for found in PRONOUNS.all(&sentence.tokens, sentence.all()).take(4) {
        let sentence = named.as_ref().unwrap_or(sentence);
        let is_explained = sentence.is(found.at + 1, PATH)
            || sentence.is(found.at + 2, PATH) && sentence.is(found.at + 1, BE | PAUSE);
        if let Some(place) = topic(sentence, found.at, earlier.clone()).filter(|_| !is_explained) {
            let mut tokens = sentence.tokens.clone();
            let token = &mut tokens[found.at];
            token.read_as("");
            (token.classes, token.start, token.text) =
                (PATH, place.start, &sentence.message[place]);
            named = Some(sentence.reworded(tokens));
        }
    }
    named
}

impl<'a> Group<'a> {
    /// The group that a claim's path stands for, if it is one.
    pub fn of(words: &'a str) -> Option<Self> {
        let is = |word: &str, list: &str| list.split(' ').any(|it| it.eq_ignore_ascii_case(word));
        let mut words: Vec<&str> =
            words.split_whitespace().take(4).map(|it| it.trim_matches(['`', '*'])).collect();
        let are_files = words.len() > 1
            && words
                .pop_if(|last| is(last, "file files module modules directory folder"))
                .is_some();
        match words[..] {
            [word] if is(word, "test tests") => Some(Self::Tests { name: None, are_files }),
            [name, word] if is(word, "test tests") => {
                Some(Self::Tests { name: Some(name), are_files })
            }
            [word] if is(word, "doc docs documentation markdown") => Some(Self::Documents),
            [word] if is(word, "source") && are_files => Some(Self::Source),
            _ => None,
        }
    }
}

/// Whether the name is one that flags work to do in a comment.
pub fn is_a_marker(name: &str) -> bool {
    ["TODO", "FIXME", "XXX", "HACK"].contains(&name.strip_suffix('s').unwrap_or(name))
}

/// A marker, or an identifier that is set as code, as it would stand in a file.
pub fn symbol<'a>(token: &Token<'a>) -> Option<&'a str> {
    let name = token.text.trim_end_matches("()");
    let is_an_identifier = name.len() > 2 && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    match is_a_marker(name) {
        true => Some(name.trim_end_matches('s')),
        false => (token.is(LITERAL) && !token.is(COMMAND) && is_an_identifier).then_some(name),
    }
}
