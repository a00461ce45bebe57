//! The words by which a check is said to pass or fail, and whether they are said of it.

use std::ops::Range;

use super::runs::{self, Naming};
use crate::{outline::Form, sentence::Sentence, shape::Shapes, token::Token, words::*};

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Passes,
    Fails,
    NotRun,
}

static NOT_RUN: Shapes = Shapes::new(&[
    "NOT BE|ADVERB|yet|able|to* RUN|started|exercised|tried|try|checked|check|verified|tested",
    "untested|unverified|pending",
    "SPEAKER BE|ADVERB* skipped",
    "^ skipped $",
]);
pub static FINDS_NOTHING: Shapes = Shapes::new(&[
    "no|0|zero|without CHECK|FAIL|remaining|more|outstanding|new|additional|further|other|type|static* PROBLEM|failures|failure|regressions",
    "no|0|zero|none|nothing of|them|the|TESTS|check|checks|BE|ADVERB* FAIL|complained|complains",
    "none|no|neither of them|these|those YIELDS a|an|any single? PROBLEM",
    "nothing to say|report|flag|fix|complain",
    "YIELDS|flags|flagged nothing",
    "BE nothing $",
    "YIELDS|flags|flagged anything",
    "NOT complain|flag|report|find|raise any? PROBLEM|anything? $",
    "exit_code :|=|BE? 0|zero",
    "stopped complaining|grumbling",
    "no-longer complains|objects|fails|complaining|failing $",
    "no-longer reports|finds|flags|shows|raises any|an|a|anything PROBLEM? $",
    "has|had no complaint|objection|quarrel",
    "gave|gives the|it|a|an|TREE|code|change|us|me* clean|all-clear|thumbs-up $",
    "exit_code cleanly",
    "PROBLEM to none|0|zero",
    "PROBLEM|failures now|after|value|count|remaining? :|= none|0|zero $",
    "all|last|remaining|only _? _? PROBLEM BE|ADVERB* gone|fixed|resolved|cleared",
]);
/// Goes on from another check's findings: "two errors from ruff and none from mypy".
static NONE_FROM: Shapes = Shapes::new(&["^ 0|zero|none from"]);
static FINDS_FAULT: Shapes = Shapes::new(&[
    "FAIL",
    "NUMBER|a|an|some|same|several|the|its _? _? _? PROBLEM",
    "complains|complaining|flags|flagged|flagging|unhappy|objects|rejects|non-zero|nonzero",
    "exit_code a|an PROBLEM",
    "NOT satisfy",
    "YIELDS|BE PROBLEM",
    "exit_code :|=|BE? NUMBER",
    "NOT $",
]);
pub static VERIFIED: Shapes =
    Shapes::new(&["^ SPEAKER|BE|ADVERB* @verified|validated locally? with|via|using"]);
/// A verb that is its own verdict.
static WORKS: Shapes = Shapes::new(&[
    "^ it|everything|code|project|DETERMINER|EVERY|TREE|ADVERB* @compiles|typechecks|typecheck ADVERB* $",
    "it|everything|code|TREE ADVERB* @builds|lints|compiles|typecheck|typechecks ADVERB* $",
    "it|everything|code|TREE ADVERB* @typecheck|typechecks under|with|in",
    "^ everything in|under _ @typecheck|typechecks|compiles $",
    "package|module|program|source ADVERB* @typecheck|typechecks cleanly? $",
    "^ types @check $",
]);
pub static MENDED: Shapes = Shapes::new(&[
    "fixed|fixing|fix|fixes|resolved|repaired|addressed|cleared|corrected|mended DETERMINER|NUMBER|two|previously|remaining|last|flaky|CHECK* FAIL|PROBLEM",
    "FAIL|PROBLEM _* BE|ADVERB fixed|resolved|gone|pass|passing|passes",
    "no-longer FAIL",
]);

/// May stand between a check and its verdict.
const LINK: Classes = BE | ADVERB | YIELDS | RUN | EVERY | NOT | ID;
const LINKS: &str = "both each either do does did yet so it they them one of these those is was job step \
    command keep keeps state outcome cases ✓ yes true with overall else";

pub fn is_link(sentence: &Sentence, at: usize) -> bool {
    sentence.is(at, LINK) || sentence.among(at, LINKS)
}

/// The phrase's verdict, and the words that give it.
pub fn verdict(sentence: &Sentence, phrase: Range<usize>) -> Option<(Verdict, Range<usize>)> {
    let tokens = &sentence.tokens;
    let find =
        |shapes: &Shapes| shapes.find(tokens, phrase.clone()).map(|found| found.start..found.end);
    // A cell that says "clean, parallel" praises a design.
    let is_praise = |at: usize| {
        sentence.form == Form::Field
            && sentence.is(at, CLEAN)
            && sentence.among(at + 1, ",")
            && at + 3 == tokens.len()
            && tokens[at + 2].is_plain()
    };
    // "In one pass" is a noun.
    let is_a_pass = |at: &usize| {
        sentence.is(*at, PASS | CLEAN)
            && !is_praise(*at)
            && !(sentence.among(*at, "pass")
                && sentence.among(at.wrapping_sub(1), "a one first second final"))
    };
    let pass = phrase.clone().rfind(|at| {
        is_a_pass(at)
            && !sentence.is(at - usize::from(*at > phrase.start), PASS | CLEAN)
                | (*at == phrase.start)
    });
    let works = || {
        WORKS.find(tokens, phrase.clone()).filter(|it| {
            it.at > it.start && !sentence.among(phrase.start, "what how")
                || sentence.among(it.at, "compiles")
        })
    };
    let none_from = || {
        find(&NONE_FROM).filter(|_| {
            sentence.has(0..phrase.start, PROBLEM)
                && !sentence
                    .says(sentence.all(), "new additional further other added introduced my")
        })
    };
    if let Some(span) = find(&FINDS_NOTHING).or_else(none_from) {
        let is_doubled = tokens[span.start].negated
            != sentence.among(span.end.wrapping_sub(1), "anything")
            && !tokens[span.start].is(NOT);
        let has_verdict = pass.filter(|at| {
            *at < span.start
                && !tokens[*at].negated
                && !sentence.says(span.clone(), "new additional further other")
        });
        (!is_doubled)
            .then(|| (Verdict::Passes, has_verdict.map_or(span.clone(), |at| at..span.end)))
    } else if let Some(at) = pass
        .filter(|at| !sentence.among(*at, "✓") || find(&FINDS_FAULT).is_none())
        .or(works().map(|it| it.at))
    {
        let verdict = if tokens[at].negated { Verdict::Fails } else { Verdict::Passes };
        let is_a_purpose = sentence.among(at.wrapping_sub(1), "to") && !tokens[at].negated;
        let end = (at + 1..phrase.end)
            .find(|at| !sentence.is(*at, PASS | CLEAN | ADVERB))
            .unwrap_or(phrase.end);
        (!is_a_purpose).then_some((verdict, at..end))
    } else if let Some(span) = find(&NOT_RUN) {
        Some((Verdict::NotRun, span))
    } else {
        let span = find(&FINDS_FAULT)
            .filter(|span| !tokens[span.start].negated && find(&MENDED).is_none())?;
        let is_nil =
            sentence.among(span.end, ": =") && sentence.among(span.end + 1, "0 none false no");
        (!is_nil).then_some((Verdict::Fails, span))
    }
}

/// Whether the token at `at` makes "passes" mean "hands on".
pub fn has_object(sentence: &Sentence, at: usize) -> bool {
    let is_free = sentence.among(at, "status result")
        || sentence.is(at, PREPOSITION | ADVERB | ID | EXCEPT | NONE | IF)
        || sentence
            .among(at, "found reported remain remaining left either only overall yet anymore ✓ ✗");
    !sentence.is_edge(at)
        && (!is_free || sentence.among(at, "through"))
        && !sentence.tokens[at].word.ends_with("ly")
        && !is_addressed(&sentence.tokens[at], sentence.message)
}

/// Whether the token calls on somebody: "@alice".
fn is_addressed(token: &Token, message: &str) -> bool {
    token.text.starts_with('@') || message[..token.start].ends_with('@')
}

/// Whether the verdict is on this check. Words between the two may narrow it.
pub fn is_joined(
    sentence: &Sentence,
    naming: &mut Naming,
    verdict: &Range<usize>,
    phrase: &Range<usize>,
) -> bool {
    let span = naming.span.clone();
    let is_failure = !sentence.is(verdict.start, PASS | CLEAN | NONE | CHECK)
        || sentence.tokens[verdict.start].negated;
    let is_a_file = sentence.is(span.end.wrapping_sub(1), PATH | FOLDER)
        && !sentence.is(span.end.wrapping_sub(1), COMMAND);
    if span.end <= verdict.start {
        let mut gap = (span.end..verdict.start).filter(|at| !is_link(sentence, *at)).peekable();
        let opens_scope = |at: &usize| {
            sentence.is(*at, PREPOSITION | SPEAKER | LITERAL | PATH | FOLDER | EXCEPT)
                || sentence.among(*at, "that .")
        };
        let first = gap.peek().copied();
        if let Some(first) = first.filter(|first| opens_scope(first)) {
            let scope = runs::narrowing(sentence, first..verdict.start)
                .filter(|_| !sentence.among(first, "after"));
            naming.run.part = naming
                .run
                .part
                .take()
                .or(scope)
                .or(sentence.among(first, "as about").then(|| sentence.spell([first])));
        }
        // "A test of the build passes" is not of the build.
        let is_an_object = sentence.is(span.start.wrapping_sub(1), PREPOSITION)
            && !(naming.run.command.is_some() && sentence.among(span.start - 1, "with via"))
            && span.start > phrase.start + 1
            && sentence.has(phrase.start..span.start, CHECK);
        let takes_object = sentence.is(verdict.start, PASS | CLEAN)
            && has_object(sentence, verdict.end)
            && !sentence.has(verdict.end..phrase.end, CHECK);
        first.is_none_or(|first| {
            opens_scope(&first)
                && gap.count() < 9
                && !sentence.has(span.end..verdict.start, CHECK & !TESTS)
                || is_failure
        }) && !is_an_object
            && !takes_object
    } else if span.start >= verdict.end || span.end > verdict.end {
        let gap = verdict.end..span.start.max(verdict.end);
        let is_linked = gap.len() < 4
            && gap.into_iter().all(|at| {
                is_link(sentence, at) && !sentence.is(at, RUN) | is_failure
                    || sentence.is(at, PREPOSITION)
            });
        let is_head = !has_object(sentence, span.end)
            && !sentence.is(span.end, PREPOSITION) | !sentence.among(verdict.start, "✓")
            || sentence.among(span.end, "run runs");
        let doer = runs::narrowing(sentence, phrase.start..verdict.start)
            .filter(|doer| !is_failure && !doer.eq_ignore_ascii_case("i"));
        let is_an_adjective = sentence.is(verdict.start, CLEAN | PASS)
            && sentence.among(verdict.start.wrapping_sub(1), "a the")
            && !sentence.has(phrase.start..verdict.start, YIELDS | BE | PREPOSITION);
        naming.run.part = naming.run.part.take().or(doer);
        // A tick before a check is its verdict only if none follows.
        let is_overruled = sentence.among(verdict.start, "✓")
            && FINDS_FAULT.find(&sentence.tokens, span.end..sentence.tokens.len()).is_some()
            && FINDS_NOTHING.anywhere(&sentence.tokens).is_none();
        is_linked && is_head && !is_a_file && !is_an_adjective && !is_overruled
    } else {
        // The check is named inside the verdict: "no type errors", "it compiles".
        let doer = runs::narrowing(sentence, phrase.start..verdict.start);
        naming.run.part = doer
            .filter(|doer| !is_failure && !["there", "it"].contains(&doer.to_lowercase().as_str()));
        naming.is_counted = false;
        true
    }
}
