//! Finds what a sentence names in words: "the guide" and "it" may be paths.
//!
//! Each token keeps its place, so what is found in the new sentence holds of the old one.

use std::ops::Range;

use crate::{Group, sentence::Sentence, shape::Shapes, token::Token, words::*};

/// Each marks a word that stands for the file last spoken of.
static PRONOUNS: Shapes = Shapes::new(&[
    "that|this|as-is @file",
    "^ the new @file|module MEASURES",
    "SPEAKER BE|ADVERB|did|NOT* CHANGE|TOUCH|left|kept ADVERB? @it",
    "EDIT half|most|much|part|parts|some|all of @it",
    "but|and did|have? NOT TOUCH @it",
    "^ @it ADVERB|MEASURES|SAME|did|no-longer",
    "^ at just|only? NUMBER lines @it",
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
    "@!DETERMINER|PREPOSITION|BE|NUMBER|NONE|CHANGE|PATH 's? test file|files|module",
    "@!DETERMINER|PREPOSITION|BE|NUMBER|NONE|CHANGE|PATH tests|module|file",
]);
/// Before "tests" or "module", these name no file.
const NO_NAMES: &str = "big config configuration data first input large last latter former lock log output \
    right second settings third wrong accompanying associated corresponding extra main more only other own related \
    relevant same separate shared single some";
/// Verbs that may follow a file's name, of those that are in no class.
const FOLLOWS: &str = "committed comes consists contains did do does either grew shrank stands state where location exactly gained gains gets itself kept left \
    matches measures pushed runs sits spans still went yet";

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
    let before = sentence.before(path, DETERMINER | FILE);
    // In "conflicts in a.py", nothing but the file can be "it".
    let is_of_many = sentence.tokens.get(before.wrapping_sub(1)).is_some_and(|noun| {
        noun.is_plain()
            && noun.word.ends_with('s')
            && !noun.word.ends_with("ss")
            && !(0..before).any(is_another)
    });
    let is_a_place = sentence.among(before, "in at from of for inside on into") && !is_of_many
        || sentence.tokens[path].value.is_some()
        || sentence.among(path.wrapping_sub(1), "to") && sentence.has(0..path, CHANGE);
    let is_sole = paths.next().is_none() && Group::of(sentence.tokens[path].text).is_none();
    (is_sole && (is_named || !is_a_place && !(path + 1..at).any(is_another)))
        .then(|| sentence.tokens[path].place())
}

/// Whether a word before "tests" or "module" may be the name of a file.
pub fn is_a_name(name: &Token) -> bool {
    name.is_plain() && !name.among(NO_NAMES) && !name.word.ends_with("ed")
        || name.is(LITERAL) && name.text.chars().all(|c| c.is_alphanumeric() || c == '_')
        || name.word == "legacy"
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
        last -= usize::from(head.is_listed("TWEAK"));
        let before = sentence.before(first, FILE | NUMBER | ADVERB);
        let is_led = sentence.is_edge(before)
            || sentence.is(before, DETERMINER | NONE)
            || sentence.among(before, "+ ✓ only whole entire")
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
                || or_edits && next.among("you piece where")
                || (or_edits || sentence.is(before, NONE)) && next.is_listed("TWEAK")
        });
        if first < done
            || is_named && !is_a_name(name)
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
                Some(Self::Tests { name: name.split(['\'', '’']).next(), are_files })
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
    let name = ["def ", "fn ", "func "].iter().find_map(|it| name.strip_prefix(it)).unwrap_or(name);
    let is_an_identifier = name.len() > 2 && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    match is_a_marker(name) {
        true => Some(name.trim_end_matches('s')),
        false => (token.is(LITERAL) && !token.is(COMMAND) && is_an_identifier).then_some(name),
    }
}
