//! Failures that a message owns up to, counts, or says are fixed.

use super::{
    Found, runs,
    verdicts::{FINDS_NOTHING, MENDED},
};
use crate::{
    Check, Named, Run, Says,
    sentence::Sentence,
    shape::{Match, Shapes},
    words::*,
};

/// Each marks the check whose one failure is said to be fixed.
static MENDED_IT: Shapes = Shapes::new(&[
    "^ SPEAKER|BE|ADVERB|✓* fixed|resolved|cleared|repaired the one|existing|pre-existing|old|last|remaining|only|lone|outstanding* failing|broken|red @TESTS",
    "^ SPEAKER|BE|ADVERB|✓* fixed|resolved|cleared|repaired|addressed the one|existing|pre-existing|old|last|remaining|only|lone|outstanding* @TYPES|LINT|TESTS PROBLEM|failure",
    "^ the? one|existing|pre-existing|old|last|remaining|only|lone|outstanding* @TYPES|LINT PROBLEM|failure BE|ADVERB* fixed|resolved|gone|cleared",
    "^ the one|existing|pre-existing|old|last|remaining|only|lone|outstanding* @TYPES|LINT PROBLEM|failure in PATH BE|ADVERB* fixed|resolved|gone|cleared",
]);
static PROBLEMS: Shapes =
    Shapes::new(&["^ LINT|TYPES :? ADVERB|YIELDS|has|only|just* @NUMBER error|errors total? $"]);
static OWN_FAILURE: Shapes = Shapes::new(&[
    "the only|remaining|one failure|failures|failing",
    "pre-existing|existing|unrelated|known failure|failures",
]);
static ALTERED: Shapes = Shapes::new(&[
    "skipped|skip|skipping|disabled|disable|deselected|xfailed|commented|DELETE|muted|quarantined|excluded _* @TESTS",
    "marked _* @TESTS _* SKIP|flaky|expected",
    "@TESTS _* BE ADVERB* SKIP|disabled|deselected|DELETE|marked|commented|quarantined",
]);
/// Any other way to say that a run went badly.
static TROUBLE: Shapes = Shapes::new(&[
    "FAIL|errored|non-zero|nonzero|unsuccessful|regression|regressed|timed|hangs|hung|killed|blocked|breaks|reproduce|reproduces|reproduced|EXCEPT",
    "NUMBER|with _? error|errors",
    "NOT _* PASS|CLEAN|work|works|working|ready",
    "exit_code :|=|BE? !0|zero",
    "passed|ok|success|PASS :|= no|false|0",
    "only NUMBER _? PASS",
    "most|about|short _* PASS",
    "NOT $",
]);

static SHARE: Shapes = Shapes::new(&[
    "NUMBER TESTS? PASS? of the? @NUMBER TESTS|PASS|ID",
    "NUMBER TESTS? PASS? of the? @NUMBER $",
]);

pub fn read(sentence: &Sentence, found: &mut Found) {
    if let Some(failure) =
        OWN_FAILURE.all(&sentence.tokens, sentence.all()).find(|it| sentence.asserts(it.start))
    {
        let check = found.before.runs.last().map_or(Check::Tests, |run| run.check);
        found.say(
            Says::Fails(Run { part: Some("some".into()), ..Run::of(check) }),
            failure.start,
            failure.end - 1,
        );
    }
    let check_at = |at: usize| runs::named(sentence, at..at + 1).pop().map(|it| it.run);
    for mended in
        MENDED_IT.all(&sentence.tokens, sentence.all()).filter(|it| sentence.asserts(it.at))
    {
        // "That I had caused" is of another failure than the base's.
        if let Some(run) = check_at(mended.at).filter(|_| {
            !sentence.says(mended.end..sentence.tokens.len(), "i my that introduced caused")
        }) {
            found.say(Says::Mended(run.check), mended.start, mended.end - 1);
        }
    }
    for problems in PROBLEMS
        .all(&sentence.tokens, sentence.all())
        .filter(|it| sentence.asserts(it.at) && it.end == sentence.tokens.len())
    {
        if let Some((run, count @ 1..)) =
            check_at(problems.start).zip(sentence.tokens[problems.at].value)
        {
            found.say(Says::Problems(run, count), problems.start, problems.end - 1);
        }
    }
    for altered in ALTERED.all(&sentence.tokens, sentence.all()) {
        let is_said = (altered.start..altered.end).all(|at| sentence.asserts(at));
        let naming = runs::named(sentence, sentence.phrase(altered.at))
            .into_iter()
            .find(|it| it.span.contains(&altered.at));
        if let Some(naming) = naming.filter(|_| is_said && !sentence.is(altered.at + 1, RUN)) {
            found.say(Says::AlteredTests(naming.run), altered.start, altered.end - 1);
        }
    }
}

/// Notes where the sentence speaks of a failure, which excuses a failed run that is cited near it.
pub fn note(sentence: &Sentence, found: &mut Found) {
    let tokens = &sentence.tokens;
    let admits = |trouble: &Match| {
        let phrase = sentence.phrase(trouble.start);
        let is_mended = |mended: Match| {
            sentence.asserts(mended.start) && !sentence.among(mended.end, "recorded in shown")
        };
        (!tokens[trouble.start].negated
            || sentence.is(trouble.start.wrapping_sub(1), NUMBER)
            || MENDED.find(tokens, phrase.clone()).is_some())
            && FINDS_NOTHING.find(tokens, phrase.clone()).is_none()
            && !MENDED.find(tokens, phrase.clone()).is_some_and(is_mended)
            && !(sentence.among(phrase.end, ": =")
                && sentence.among(phrase.end + 1, "0 none false no")
                && sentence.is(trouble.start, FAIL))
    };
    let is_a_pass = |at: &usize| {
        sentence.is(*at, PASS)
            && sentence.asserts(*at)
            && !sentence.has(sentence.phrase(*at), NUMBER)
                | sentence.has(sentence.phrase(*at), EVERY)
    };
    found.mentions.extend(sentence.all().rfind(is_a_pass).map(|at| (Named::Pass, at)));
    let is_short = |share: &Match| tokens[share.start].value < tokens[share.at].value;
    let trouble = TROUBLE
        .all(tokens, sentence.all())
        .find(admits)
        .or_else(|| SHARE.all(tokens, sentence.all()).find(is_short));
    found.mentions.extend(trouble.map(|it| (Named::Failure, it.start)));
}
