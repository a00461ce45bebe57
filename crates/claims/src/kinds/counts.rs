//! How many tests passed, failed or were skipped: "14/15 pass", "none skipped", "Failures: 0".

use std::ops::Range;

use super::{Found, bounds, runs};
use crate::{
    Bound, Check, Outcome, Run, Says,
    sentence::Sentence,
    shape::{Match, Shapes},
    token::Token,
    words::*,
};

/// From a number to the outcome, which is marked.
static COUNTED: Shapes = Shapes::new(&[
    "_ of? DETERMINER|them|other|remaining* NUMBER? BE|ADVERB|NOT|do|did|does|all|get|gets|having* @PASS|FAIL|SKIP",
    "_ of? DETERMINER* NUMBER? !PREPOSITION|BE|NUMBER? !PREPOSITION|BE|NUMBER? TESTS|examples|cases TESTS|cases|total? BE|ADVERB|NOT|RUN|do|did|does|all|get|gets* @PASS|FAIL|SKIP",
    "_ TESTS BE? RUN and @PASS",
    "_ TESTS in|from PATH BE? RUN and @PASS",
    "_ in|from PATH BE|all* @PASS",
    "_ TESTS of DETERMINER? NUMBER BE|ADVERB|NOT|do|did* @PASS|FAIL|SKIP",
    "_ of? DETERMINER* NUMBER? _? TESTS in|from|under|for|that|SPEAKER _* @PASS|FAIL|SKIP",
    "_ new|existing|old|other|more|pre-existing|previously ones? BE|ADVERB* @PASS|FAIL|SKIP",
]);
/// From an outcome to its number, which is marked.
static LABELLED: Shapes = Shapes::new(&[
    "passed|passing|pass|passes|failed|failing|failures|fail|SKIP TESTS|count|total|number|result|value|actual|now|after|current* :|= @NUMBER|none",
    "^ passed|failed|failures|skipped @NUMBER $",
    "^ passed|passing|failed|failing|skipped TESTS @NUMBER $",
    "passed|passes all? @NUMBER of|TESTS",
    "ran|run|executed count|total|number|value* :|= @NUMBER",
    "passed|passing|pass|failed|failure|SKIP count|total BE|stands|drops|dropped|fell|rose|went down|up? to|at? @NUMBER",
    "passing tests to @NUMBER $",
    "passing tests|test? count? went|rose|grew|climbed|increased|BE up? from NUMBER to @NUMBER",
    "collected @NUMBER tests|items",
    "pass|passes|passed , @NUMBER of NUMBER $",
    "passed|pass|passing , all @NUMBER of them",
]);
static NOTHING_SKIPPED: Shapes = Shapes::new(&[
    "NOT skip any|a TESTS|single",
    "without skipping any|anything",
    "none left out $",
    "for skipped|skips tests? ,? and|: there BE not|none any? $",
]);
static NEW_TESTS: Shapes = Shapes::new(&[
    "added|wrote|written DETERMINER? @NUMBER _? _? tests|cases",
    "@NUMBER new _? tests|cases",
]);

pub fn read(sentence: &Sentence, found: &mut Found) {
    let tokens = &sentence.tokens;
    let new_tests = NEW_TESTS.anywhere(tokens).and_then(|new| tokens[new.at].value);
    found.new_tests = new_tests.or(found.new_tests);
    // Without the noun, "2 failed" is of tests unless the sentence counts something else.
    let mut is_of_tests = found.before.runs.last().is_none_or(|run| run.check == Check::Tests);
    for at in sentence.all() {
        let token = &tokens[at];
        if token.is(CHECK & !CHECKS) || runs::is_a_test_file(token) {
            is_of_tests = token.is(TESTS | PATH);
        }
        if found.used.contains(&at) {
            continue;
        }
        // In `tests=14 failed=0`, the 14 is not of what follows it.
        let is_its_own = |it: &Match| {
            !(sentence.among(it.end, "= :")
                && sentence.is(it.end + 1, NUMBER)
                && sentence.among(at.wrapping_sub(1), "= :"))
        };
        let counted =
            token.is(NUMBER | NONE).then(|| COUNTED.at(tokens, at)).flatten().filter(is_its_own);
        if let Some(counted) = counted.filter(|it| {
            is_of_tests
                || sentence.has(at..it.end + 1 - usize::from(sentence.is_edge(it.end)), TESTS)
        }) {
            read_count(sentence, counted, found);
        } else if let Some(label) = LABELLED.at(tokens, at).filter(|_| is_of_tests) {
            let is_whole = sentence.is_edge(label.end)
                || sentence.among(label.end, "of")
                || sentence.is(label.end, ID | TESTS | ADVERB)
                || sentence.says(at..label.at, "from collected")
                || sentence.among(label.end + 1, "= :");
            let is_a_run = !token.is(RUN)
                || token.word == "collected"
                || sentence.has(0..at, TESTS)
                    && sentence.is(at.wrapping_sub(1), TESTS) | sentence.among(at, "ran executed");
            if is_whole
                && is_a_run
                && (!sentence.is(at.wrapping_sub(1), NUMBER)
                    || sentence.among(at + 2, "to")
                    || sentence.among(at.wrapping_sub(2), "= :") && sentence.among(at + 1, "="))
                && sentence.asserts(label.at)
            {
                let count = Bound::exactly(tokens[label.at].value.unwrap_or(0));
                let mut of = run_of(sentence, at, at..at, found);
                of.all |= token.word == "collected";
                found.say(Says::Tests { of, outcome: outcome(sentence, at), count }, at, label.at);
                found.used.push(label.at);
            }
        } else if NOTHING_SKIPPED.at(tokens, at).is_some()
            && token.hedge.is_none()
            && (token.word == "for" || !sentence.has(0..at, SPEAKER))
            && (!sentence.among(at + 1, "left") || sentence.has(0..at, TESTS))
        {
            let (of, count) = (Run::of(Check::Tests), Bound::exactly(0));
            found.say(Says::Tests { of, outcome: Outcome::Skipped, count }, at, at);
        } else if token.is(NUMBER) && !sentence.has(sentence.phrase(at), TESTS) {
            let is_a_plural = |noun: &Token| {
                noun.word.ends_with('s')
                    && !noun.is(BE | YIELDS | PREPOSITION)
                    && !noun.among("examples cases")
                    || noun.word == "criteria"
            };
            is_of_tests &= !tokens[at + 1..sentence.phrase(at).end].iter().take(2).any(is_a_plural);
        }
    }
}

fn outcome(sentence: &Sentence, at: usize) -> Outcome {
    let kinds = [(PASS, Outcome::Passed), (FAIL, Outcome::Failed), (SKIP, Outcome::Skipped)];
    kinds.into_iter().find(|(class, _)| sentence.is(at, *class)).map_or(Outcome::Ran, |(_, it)| it)
}

fn read_count(sentence: &Sentence, counted: Match, found: &mut Found) {
    let (tokens, first, verb) = (&sentence.tokens, counted.start, counted.at);
    let phrase = sentence.phrase(first);
    let whole = (first + 1..verb).find(|at| sentence.is(*at, NUMBER));
    found.used.extend(whole);
    let before = first.wrapping_sub(1);
    let is_nil = tokens[first].is(NONE);
    let is_denied = !is_nil && tokens[verb].negated;
    // "Fixed 2 failing tests" and "added 3 passing tests" count a change, and "the one skipped test" is a name.
    let is_of_a_change = sentence.has(phrase.start..first, CHANGE)
        || sentence.among(before, "adds")
        || sentence.among(before, "from by than fixing except for after");
    let was = sentence.among(before, "still") && sentence.among(before.wrapping_sub(1), "was were");
    let is_a_name = (whole.is_some()
        || sentence.among(before, "the those these")
        || sentence.among(verb - 1, "the"))
        && (sentence.is(verb + 1, TESTS) || sentence.among(verb + 1, "one ones"));
    let has_object = tokens.get(verb + 1).is_some_and(|next| {
        next.is(DETERMINER) && !next.is(EVERY) && !sentence.among(verb + 2, "more longer")
            || next.is_plain()
                && !next.word.ends_with("ly")
                && !next.among("out test cases ones anymore overall either")
    });
    let is_mended = sentence.is(verb, FAIL)
        && (sentence.says(verb..phrase.end, "fixed resolved gone")
            || sentence.has(verb..phrase.end, PASS));
    // "Three passes" and "one passing run" count no tests.
    let is_a_noun = sentence.among(verb, "passes")
        && !sentence.has(phrase.start..verb, TESTS)
        && !sentence.has(verb..sentence.clause(verb).end, SKIP | FAIL)
        || whole.is_some()
            && sentence.among(before, ":")
            && sentence.among(before.wrapping_sub(1), "checks")
            && !sentence.has(first..verb, TESTS)
        || sentence.is(verb + 1, RUN)
        || sentence.among(verb, "pass")
            && !sentence.has(first..verb, TESTS)
            && (sentence.among(before, "made make making did do took")
                || sentence.among(verb + 1, "over through"));
    let is_in_passing = is_a_noun
        || sentence.among(before, "every each")
        || sentence.among(first, "neither nothing") && sentence.is(verb, PASS);
    // An earlier run's figures are held to its receipt, if that is cited right after them.
    let is_of_the_run = |at: &usize| {
        sentence.is(*at, NUMBER | PASS | FAIL | SKIP | TESTS | PAUSE)
            && !sentence.among(*at, "then")
            || sentence.among(*at, "of exit_code")
    };
    let is_cited = (verb..)
        .find(|at| !is_of_the_run(at))
        .is_some_and(|at| sentence.is(at, ID) && !sentence.is(at + 1, BE));
    let is_hedged =
        |at: usize| tokens[at].hedge.is_some_and(|hedge| hedge != Hedge::Earlier || !is_cited);
    if tokens[first].negated
        || is_hedged(first)
        || is_hedged(verb)
        || is_of_a_change
        || is_a_name
        || has_object
        || is_mended
        || is_in_passing
        || was
    {
        return;
    }
    let outcome = match outcome(sentence, verb) {
        Outcome::Passed if is_denied => Outcome::Failed,
        _ if is_denied => return,
        outcome => outcome,
    };
    let mut of = run_of(sentence, first, first + 1..verb, found);
    let scope = sentence
        .among(verb + 1, "in on under for")
        .then(|| runs::narrowing(sentence, verb + 1..phrase.end))
        .flatten();
    let is_known = sentence.among(before, "the my these those other remaining both another")
        && !sentence.has(phrase.start..first, EVERY);
    let is_new = tokens[first].value == found.new_tests && outcome == Outcome::Passed && !is_nil;
    let by_me = is_nil && sentence.has(phrase.clone(), SPEAKER | EXCEPT);
    of.part = of.part.or(scope).or((is_known || is_new || by_me).then(|| "new".into()));
    of.all |= sentence.has(phrase.start..first, EVERY);
    of.is_firm |= of.part.is_none() && sentence.says(phrase.clone(), "total overall suite");
    let count = if is_nil { Bound::exactly(0) } else { bounds::bound(sentence, first) };
    found.used.push(first);
    if let Some(whole) = whole {
        let count = bounds::bound(sentence, whole);
        found.say(
            Says::Tests { of: Run { all: true, ..of.clone() }, outcome: Outcome::Ran, count },
            first,
            verb,
        );
    }
    found.say(Says::Tests { of, outcome, count }, first, verb);
}

/// The run that the count at `at` is of: as the words `inside` it say, or else as was last named.
pub fn run_of(sentence: &Sentence, at: usize, inside: Range<usize>, found: &Found) -> Run {
    let is_of_tests = |run: &Run| run.check == Check::Tests;
    let earlier = runs::named(sentence, 0..sentence.phrase(at).start.max(at.min(inside.start)));
    // "Added 2 tests" names no run, but "the integration tests" and a test's file may.
    let names_a_run = |naming: &runs::Naming| {
        is_of_tests(&naming.run)
            && !sentence.has(sentence.phrase(naming.span.start).start..naming.span.start, CHANGE)
            && !naming.is_counted | naming.run.part.is_some()
    };
    let near = earlier
        .into_iter()
        .rfind(names_a_run)
        .filter(|it| !sentence.has(it.span.end..at, STOP) | !sentence.has(inside.clone(), TESTS));
    let remembered =
        found.before.runs.iter().rfind(|run| is_of_tests(run) && run.command.is_some());
    let mut run = near.map(|it| it.run).or(remembered.cloned()).unwrap_or(Run::of(Check::Tests));
    let noun = inside.clone().find(|at| sentence.is(*at, TESTS));
    let own = runs::narrowing(
        sentence,
        inside
            .clone()
            .filter(|at| !sentence.among(*at, "examples cases them do did does get gets having"))
            .fold(inside.start..inside.start, |all, at| all.start..at + 1),
    );
    let own = own.filter(|part| {
        !["examples", "cases", "them", "not", "do", "does", "did", "get", "gets", "having"]
            .iter()
            .any(|it| part.split(' ').all(|word| word == *it || word == "not"))
    });
    if own.is_some()
        || noun.is_some()
            && sentence.has(sentence.phrase(at), EVERY)
            && !sentence.among(sentence.phrase(at).start.wrapping_sub(1), ": ( -")
    {
        run.is_firm = own.as_ref().is_some_and(|part| {
            part.contains(['.', '/']) && sentence.says(inside.clone(), "in from")
        });
        run.part = own;
    }
    run.elsewhere = runs::is_elsewhere(sentence, at);
    run
}
