//! Failures that a message owns up to, counts, or says are fixed.

use std::ops::Range;

use super::{
    Found, runs,
    verdicts::{FINDS_NOTHING, MENDED},
};
use crate::{
    Check, Named, Run, Says,
    outline::{Form, Voice},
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
/// Each marks a test that is said to be fixed, if that is its name.
static MENDED_TEST: Shapes = Shapes::new(&[
    "^ SPEAKER|BE|ADVERB|✓* fixed|repaired the? failing|broken? test? @LITERAL test? $",
    "^ the? failure|failing? in|of|test? @LITERAL test|failure? BE|ADVERB* fixed|resolved|repaired $",
]);

static PROBLEMS: Shapes = Shapes::new(&[
    "^ LINT|TYPES :? ADVERB|YIELDS|has|only|just* @NUMBER typecheck? error|errors total? $",
    "^ there BE @NUMBER LINT|TYPES errors left|remaining? $",
    "^ @NUMBER LINT|TYPES errors remain|left|remaining",
]);
/// Each marks a check that is said to fail as things stand.
static FAILING: Shapes = Shapes::new(&[
    "^ the? @LINT|TYPES , _* , BE red|failing $",
    "^ both? @LINT|TYPES and LINT|TYPES BE|both|each* fail|failing|red|report|find",
    "^ neither @LINT|TYPES nor LINT|TYPES BE? passes|pass|passing|clean|green",
    "that|which @LINT|TYPES is? reporting|reports|flags|flagging|rejects $",
    "^ the? @LINT|TYPES is yelling|shouting|moaning|grumbling|griping|whining|upset|angry|broken",
    "@LINT|TYPES went from PASS to FAIL",
    "^ the? @LINT|TYPES PROBLEM remaining|left|outstanding|found? : NUMBER $",
    "NUMBER PROBLEM BE reported|flagged|found by @LINT|TYPES",
    "^ unfortunately? the? @tests|suite|pytest :? BE? red|failing|fails|fail|broken $",
    "PASS , @LINT|TYPES does|is not $",
    "^ the? @tests|suite|pytest do|does|is|are not pass|passing|green yet? $",
    "^ the? @tests|suite|pytest do|does not pass on this|the|my branch",
    "^ the? latest|last|final|full? @suite|pytest ends|ended|exit_code|finishes|finished with? a|one|NUMBER failure|failures",
    "^ NUMBER|both of? the|my? NUMBER? new? @tests|test BE? failing|fails|fail $",
]);
/// Each marks a check, and ends with the file that its error is in.
static PLACED: Shapes = Shapes::new(&[
    "^ the one|only|single|lone|sole|remaining* @TYPES|LINT error is in|at PATH $",
    "^ @TYPES|LINT reports|finds|has|shows|gives|: NUMBER|a|an error|errors ,|(? in|at PATH $",
    "^ there BE NUMBER|a|an @TYPES|LINT error ,? in|at PATH $",
    "^ NUMBER @TYPES|LINT error remains|left ,? in|at PATH $",
]);
/// Each tells why a failure may not show elsewhere, or that it is past.
static CAVEATS: Shapes = Shapes::new(&[
    "sandbox|sandboxed|network|offline|environment|env|flaky|flake|flakes|intermittent|intermittently|sometimes|occasionally|machine|installed|install|permission|permissions|timeout|timeouts|docker|container|database|credentials|ci|windows|macos|toolchain|strict|stricter|nightly",
    "CHANGE|addressed|cleared|fixing|silenced|suppressed them|those|these|it|both|all|that|each $",
    "fixed|resolved|addressed|corrected|cleared|fixing|silenced|suppressed !PREPOSITION* PROBLEM|FAIL",
    "PROBLEM|FAIL|all|both|they|it|these|those|this|that|which BE|since* fixed|resolved|addressed|corrected",
    "so SPEAKER CHANGE",
    "nolint|noqa|suppression|suppressions|workaround",
]);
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
    "FAIL|errored|non-zero|nonzero|unsuccessful|regressed|timed|hangs|hung|killed|blocked|breaks|reproduce|reproduces|reproduced|EXCEPT",
    "suppose|missed|misses|unmet",
    "has only|just NUMBER $",
    "regression !TESTS",
    "regression $",
    "NUMBER|with _? error|errors",
    "NOT _* PASS|CLEAN|work|works|working|ready",
    "exit_code :|=|BE? !0|zero",
    "passed|ok|success|PASS :|= no|false|0",
    "only NUMBER _? PASS",
    "most|about|short|at-most _* PASS",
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
    for mended in
        MENDED_TEST.all(&sentence.tokens, sentence.all()).filter(|it| sentence.asserts(it.at))
    {
        let name = &sentence.tokens[mended.at];
        if name.is(TESTS)
            && !name.is(COMMAND | PROGRAM)
            && !sentence.says(sentence.all(), "but still though although")
        {
            let run = Run { part: Some(name.text.into()), ..Run::of(Check::Tests) };
            found.say(Says::Implied(Says::Passes(run).into()), mended.start, mended.end - 1);
        }
    }
    for problems in PROBLEMS.all(&sentence.tokens, sentence.all()).filter(|it| {
        sentence.asserts(it.at)
            && !sentence.says(it.end..sentence.tokens.len(), "and plus (")
            && (sentence.says(it.end..it.end + 2, "both all")
                || !sentence.says(it.end..sentence.tokens.len(), "in"))
            && !sentence.has(0..it.start, PATH | FOLDER)
    }) {
        if let Some((run, count @ 1..)) = (problems.start..problems.end)
            .find_map(check_at)
            .zip(sentence.tokens[problems.at].value)
        {
            found.say(Says::Problems(run, count), problems.start, problems.end - 1);
        }
    }
    for failing in FAILING.all(&sentence.tokens, sentence.all()).filter(|_| !is_told_away(sentence))
    {
        let words = failing.start..failing.end;
        let is_said = words.clone().all(|at| sentence.tokens[at].hedge.is_none())
            && !sentence.tokens[failing.start].negated | sentence.says(words.clone(), "✗")
            && !words.clone().any(|at| {
                sentence.tokens[at].value == Some(0)
                    || sentence.is(at, FAIL) && sentence.tokens[at].negated
            })
            && !(sentence.among(failing.end, ": =")
                && sentence.among(failing.end + 1, "0 none no false"))
            && !runs::is_elsewhere(sentence, failing.at);
        if let Some(run) = check_at(failing.at).filter(|_| is_said) {
            found.say(Says::FailsNow(run), failing.start, failing.end - 1);
        }
    }
    for placed in PLACED
        .all(&sentence.tokens, sentence.all())
        .filter(|it| sentence.asserts(it.at) && !is_told_away(sentence))
    {
        let path = sentence.tokens[placed.end - 1].text;
        let says = check_at(placed.at).map(|run| Says::FailsIn(run, path.into()));
        says.into_iter().for_each(|says| found.say(says, placed.start, placed.end - 1));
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

/// An old failure, or one that was brought about, may be of another run than the checks'.
fn is_told_away(sentence: &Sentence) -> bool {
    sentence.says(sentence.all(), "pre-existing preexisting unrelated was were had without then")
        || sentence.has(sentence.all(), IF | ID | EARLIER)
}

/// Whether the `words` by which a linter or a type checker is said to fail are of how things stand.
/// Much else is said of failing tests, so those have only `FAILING`.
pub fn is_standing(sentence: &Sentence, run: &Run, words: Range<usize>) -> bool {
    let own = if run.check == Check::Lint { LINT } else { TYPES };
    let words =
        sentence.phrase(words.start).start..sentence.phrase(words.end - 1).end.max(words.end);
    let is_denied = |at: usize| sentence.tokens[at].negated;
    let is_a_fault = |at: usize| {
        sentence.is(at, PASS | CLEAN) && is_denied(at)
            || sentence.among(at, "✗ satisfy")
            || !is_denied(at)
                && (sentence.is(at, FAIL | PROBLEM)
                    || sentence.among(at, "flags flagging unhappy rejects non-zero nonzero")
                    || sentence.among(at, "exit_code")
                        && sentence.tokens.get(at + 1).is_some_and(|it| it.value > Some(0)))
    };
    let is_past = sentence
        .says(words.clone(), "broke caught complained failed flagged found raised reported")
        && !sentence.says(sentence.all(), "still now remain remains final")
        && !(words.end..sentence.tokens.len())
            .chain(words.clone())
            .any(|at| sentence.among(at, "fixed") && is_denied(at))
        && sentence.form == Form::Prose
        && sentence.voice == Voice::Own
        && !sentence.says(words.clone(), ":");
    matches!(run.check, Check::Lint | Check::Types)
        && words.clone().any(is_a_fault)
        && !words
            .clone()
            .any(|at| sentence.is(at, CHECK & !CHECKS & !own) && !sentence.tokens[at].borrowed)
        && !words
            .clone()
            .any(|at| sentence.tokens[at].value == Some(0) || sentence.among(at, "fix fixes"))
        && !(words.start..sentence.tokens.len()).any(|at| {
            sentence.is(at, CHANGE)
                && !is_denied(at)
                && !sentence.is(at.wrapping_sub(1), DETERMINER)
        })
        && (sentence.has(words.clone(), BE | YIELDS | NUMBER | NOT | FAIL)
            || !sentence.is(words.end - 1, PROBLEM))
        && !sentence.says(sentence.all(), "someone somebody uncommitted")
        // What a linter does in general is no finding.
        && !sentence.says(words.clone(), "any every each always")
        && !words.clone().any(|at| {
            sentence.among(at, "flags rejects") && sentence.tokens.get(at + 1).is_some_and(|it| it.is_plain() && !it.among("it some") || it.is(FILE))
                || sentence.among(at, "fails") && sentence.is(at + 1, DETERMINER)
        })
        && !is_past
        && !is_told_away(sentence)
        && !run.elsewhere
}

/// Notes where the sentence speaks of a failure, which excuses a failed run that is cited near it.
pub fn note(sentence: &Sentence, found: &mut Found) {
    let tokens = &sentence.tokens;
    if let Some(caveat) =
        CAVEATS.anywhere(tokens).filter(|it| !tokens[it.start].negated || it.end == it.start + 1)
    {
        found.say(Says::Caveat, caveat.start, caveat.end - 1);
    }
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
