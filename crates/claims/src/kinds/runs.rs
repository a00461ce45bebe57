//! Which check the words name, and whether all of it: "the 4 new tests", "`mypy src`", "CI".

use std::ops::Range;

use crate::{Check, Run, sentence::Sentence, shape::Shapes, token::Token, words::*};

/// A check as it is named in a sentence.
pub struct Naming {
    pub run: Run,
    /// With the words before it that belong to it.
    pub span: Range<usize>,
    pub is_counted: bool,
}

const KINDS: [(Classes, Check); 5] = [
    (TESTS, Check::Tests),
    (LINT, Check::Lint),
    (TYPES, Check::Types),
    (FORMAT, Check::Format),
    (BUILD, Check::Build),
];

/// Words that leave a check meaning all of it.
const WHOLE: &str = "and automated both configured branch change changes checkout code confirmed edits end files final \
    fix fresh head is it last latest local machine me mode module modules now own package packages place \
    python quality refactor repo rerun root set side single source sources src static status then total \
    verified work";

static ELSEWHERE: Shapes = Shapes::new(&[
    "ci|github|actions|jobs|job|pipeline|pre-push|pre-commit|hook|hooks",
    "your machine|side|end",
]);

/// The kind of check that a word names, if it names just one.
pub fn kind(token: &Token) -> Option<Check> {
    let mut kinds = KINDS.iter().filter(|(class, _)| token.is(*class));
    kinds.next().filter(|_| kinds.next().is_none()).map(|(_, kind)| *kind)
}

/// A test's file stands for its tests.
pub fn is_a_test_file(token: &Token) -> bool {
    token.is(PATH | FOLDER)
        && !token.is(COMMAND)
        && ["test", "spec.", "_spec"].iter().any(|sign| token.text.contains(sign))
        && token.text != "spec.md"
        && !token.text.ends_with(".md")
}

pub fn leaves_whole(token: &Token) -> bool {
    token.is(DETERMINER
        | PREPOSITION
        | ADVERB
        | EVERY
        | TREE
        | BE
        | NUMBER
        | ID
        | HASH
        | CHECK
        | RUN
        | YIELDS)
        && !token.is(LITERAL) | token.is(PROGRAM | COMMAND)
        || token.among(WHOLE)
        || token.text == "receipt.toml"
        || token.classes == 0 && token.word.is_empty()
}

/// The words of `range` that narrow a check, if any do.
pub fn narrowing(sentence: &Sentence, range: Range<usize>) -> Option<String> {
    let is_mine = |at: usize| {
        sentence.among(at.wrapping_sub(1), "my our")
            && sentence.among(at, "changes code edits files module modules")
    };
    let is_narrow = |at: &usize| {
        !leaves_whole(&sentence.tokens[*at])
            || is_mine(*at) && !sentence.among(at.wrapping_sub(2), "after with")
    };
    // When it was run is not how much of it.
    let words = range.take_while(|at| !sentence.among(*at, "before after"));
    let words: Vec<usize> = words.filter(is_narrow).collect();
    let name = words.iter().copied().find(|at| sentence.is(*at, PATH | FOLDER | LITERAL));
    (!words.is_empty()).then(|| sentence.spell(name.map_or(words, |name| vec![name])))
}

/// Whether the words up to the end of the phrase at `at` speak of a run that was not made here.
pub fn is_elsewhere(sentence: &Sentence, at: usize) -> bool {
    let words = sentence.clause(at).start..sentence.phrase(at).end.max(at);
    ELSEWHERE.find(&sentence.tokens, words.clone()).is_some() && !sentence.says(words, "locally")
}

/// The checks that `phrase` names.
pub fn named(sentence: &Sentence, phrase: Range<usize>) -> Vec<Naming> {
    let (tokens, mut namings) = (&sentence.tokens, Vec::new());
    let mut at = phrase.start;
    while at < phrase.end {
        if !tokens[at].is(CHECK) && !is_a_test_file(&tokens[at]) {
            at += 1;
            continue;
        }
        let end = (at + 1..phrase.end).find(|at| !tokens[*at].is(CHECK)).unwrap_or(phrase.end);
        let nouns = &tokens[at..end];
        let tool = nouns.iter().find(|token| token.is(COMMAND | PROGRAM));
        let name = nouns.iter().find(|token| !token.is(COMMAND | PROGRAM) && token.word.is_empty());
        let is_a_modifier = |token: &Token| {
            token.is_plain() && !token.among("means confirmed verified including")
                || token.is(FILE | PATH | LITERAL) && !token.is(CHECK)
                || token.among("configured")
        };
        let floor = namings.last().map_or(phrase.start, |last: &Naming| last.span.end);
        let modifiers =
            tokens[floor..at].iter().rev().take(3).take_while(|it| is_a_modifier(it)).count();
        // "The event types" are no check.
        if modifiers > 0 && end == at + 1 && tokens[at].word == "types" {
            at = end;
            continue;
        }
        let first = at - if tool.is_some() { 0 } else { modifiers };
        let is_a_lead = |token: &&Token| {
            token.is(DETERMINER | EVERY | NUMBER)
                || token.among("of other remaining most some half many")
        };
        let lead = first - tokens[floor..first].iter().rev().take(5).take_while(is_a_lead).count();
        let run = Run {
            check: Check::All,
            command: tool.map(|tool| {
                if tool.is(COMMAND) { tool.text.into() } else { tool.word.to_string() }
            }),
            part: name
                .map(|name| name.text.into())
                .or_else(|| narrowing(sentence, lead..at))
                .or_else(|| {
                    (sentence.says(lead..at, "both these those this my")
                        || sentence.says(lead..at, "that") && tool.is_none())
                    .then(|| sentence.spell(lead..end))
                }),
            is_firm: false,
            all: sentence.has(lead..at, EVERY),
            elsewhere: false,
        };
        let is_counted = (lead..at)
            .any(|at| tokens[at].is(NUMBER) && !sentence.among(at.wrapping_sub(1), "every"));
        // A command may run several kinds; of nouns in a row, the last tells: "test build".
        let telling = tool
            .filter(|tool| tool.is(CHECK & !CHECKS))
            .or(nouns.iter().rfind(|it| it.is(CHECK & !CHECKS)));
        let classes = telling.map_or(if name.is_some() { TESTS } else { 0 }, |noun| noun.classes);
        let mut kinds: Vec<Check> =
            KINDS.iter().filter(|(class, _)| classes & class != 0).map(|(_, kind)| *kind).collect();
        kinds.extend(kinds.is_empty().then_some(Check::All));
        namings.extend(kinds.into_iter().map(|check| Naming {
            run: Run { check, ..run.clone() },
            span: lead..end,
            is_counted,
        }));
        at = end;
    }
    namings
}
