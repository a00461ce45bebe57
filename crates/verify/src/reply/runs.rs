//! What a sentence says of a run: its counts, its outcome and its command.

use super::{
    quantity::Quantity,
    sentence::Sentence,
    statement::{A_CHANGE, A_PLAN, Force, Statement, What},
    token::{Kind, Token},
    words::*,
};

/// Words that may stand between "tests" and their outcome, or before them, and narrow nothing.
const NEUTRAL: Classes = FILLER | EVERY | TESTS | NOW | RAN | HAS | CONJUNCTION | PASS;

pub(super) fn count(sentence: &Sentence, quantity: &Quantity, out: &mut Vec<Statement>) -> bool {
    let (at, words) = (quantity.at, quantity.words(sentence));
    let mut classes = quantity.classes(sentence);
    let is_exit = classes & EXIT != 0 || words.iter().any(|word| word.spells("return"));
    if words.iter().any(|word| !word.metrics.is_empty())
        || !is_exit && classes & (TESTS | PASS | FAIL | ERROR | SKIP | RAN) == 0
    {
        return false;
    }
    // The outcome may follow the noun ("14 tests now pass") or lead the number ("passes 14 tests").
    let verb = sentence.skip(quantity.span.end, |token| {
        token.is(EVERY | NOW)
            || token.spells("are were is was have has still did do not don't didn't")
    });
    let is_denied = (quantity.span.end..verb).any(|at| sentence.get(at).is(NEGATION));
    let lead = sentence.get(
        sentence.skip_back(quantity.span.start, |token| token.is(EVERY) || token.spells("the")),
    );
    if classes & (PASS | FAIL | ERROR | SKIP) == 0 && !quantity.is_labelled() {
        classes |= (sentence.get(verb).classes
            | if lead.kind == Kind::Word { lead.classes } else { 0 })
            & (PASS | FAIL | SKIP);
    }
    let is_flag = quantity.is_labelled()
        && words.len() == 1
        && words[0].spells("passed")
        && quantity.value <= 1;
    let metric = match () {
        () if is_exit => "exit_code",
        () if quantity.is_denominator => "tests_run",
        () if is_flag => "passed",
        () if classes & SKIP != 0 => "tests_skipped",
        () if classes & (FAIL | ERROR) != 0 || is_denied => "tests_failed",
        () if classes & PASS != 0 => "tests_passed",
        () if quantity.out_of.is_some() && !sentence.has(FAIL) => "tests_passed",
        () => "tests_run",
    };

    let known = NEUTRAL | FAIL | ERROR | SKIP | EXIT | PREPOSITION;
    let narrows =
        |token: &Token| token.kind == Kind::Word && !token.is(known) && !token.spells("code");
    let is_narrowed = words.iter().any(narrows)
        || is_narrowing(sentence, quantity.span.end)
        || is_narrowing(sentence, verb + 1) && sentence.get(verb).is(PASS | FAIL)
        || has_own_label(sentence, quantity.span.start);
    let is_bare = metric == "tests_run"
        && classes & RAN == 0
        && !quantity.is_labelled()
        && !quantity.is_denominator;
    // Cargo prints a summary for each test binary.
    let is_one_of_cargos = sentence.line.starts_with("test result:");
    let mut force = quantity.force.weakest(mood(
        sentence,
        at,
        metric == "tests_failed" || is_exit && quantity.value > 0,
    ));
    if is_narrowed && !is_exit || lead.spells("running") || is_one_of_cargos {
        force = force.weakest(Force::AtMost);
    }
    if is_bare && lead.is(CHANGE | WRITE | EDIT | MENDED) || lead.spells("updated") {
        force = Force::Hedged(A_CHANGE);
    } else if lead.is(SKIP) && lead.kind == Kind::Word
        || metric == "tests_run" && sentence.lead(at).iter().any(|token| token.is(NEGATION))
    {
        force = force.weakest(Force::IfSo);
    } else if is_bare
        && (lead.kind == Kind::Word && !lead.is(NEUTRAL | PREPOSITION)
            || sentence.get(verb).kind == Kind::Word
                && !sentence.get(verb).is(PASS | FAIL | RAN | PREPOSITION | CONJUNCTION)
            || quantity.value == 1)
    {
        force = force.weakest(Force::AtMost);
    }
    // "2 failed" is of tests only where nothing else is spoken of; errors and failures are summed.
    let is_of_tests = sentence.has(TESTS)
        || is_exit
        || !sentence.tokens[..at]
            .iter()
            .any(|token| token.is_unknown() || !token.metrics.is_empty())
            && !words.iter().any(narrows);
    let is_half = metric == "tests_failed" && sentence.has(ERROR)
        || words.iter().any(|word| word.spells("suites"))
        || quantity.is_labelled() && classes & (TESTS | PASS | FAIL | SKIP | EXIT) == 0;
    if !is_of_tests
        || is_half
        || classes & !FILLER & !TOTAL & !HAS & !AFTERWORD == RAN
            && !sentence.has(TESTS | PASS | FAIL)
    {
        force = force.weakest(Force::IfSo);
    }
    out.push(Statement { at, what: What::Run { metric, value: quantity.value }, force });
    let falls_short =
        metric == "tests_passed" && quantity.out_of.is_some_and(|all| all > quantity.value);
    if falls_short || metric == "tests_failed" && quantity.value > 0 {
        out.push(admission(at));
    }
    true
}

/// "in test_parser.py", "for the parser", "that cover it"
fn is_narrowing(sentence: &Sentence, at: usize) -> bool {
    let at = sentence.skip(at, |token| token.kind == Kind::Word && token.text.ends_with("ly"));
    let object = sentence.get(sentence.skip(at + 1, |token| token.is(DETERMINER)));
    sentence.get(at).spells("i that which covering for")
        || sentence.get(at).spells("in from of")
            && !object.is_numeric()
            && !object.is(TOTAL | TESTS | RAN | PART)
            && object.kind != Kind::Id
}

/// "Parser: 5 passed", "Test Suites: 2 passed"
fn has_own_label(sentence: &Sentence, at: usize) -> bool {
    let label = sentence.lead(at);
    label.iter().any(|token| token.is_path() || token.spells("suites files new"))
        || label.len() <= 5
            && label.iter().any(Token::is_unknown)
            && label.iter().any(|token| token.marks(":"))
}

/// Whether the clause at `at` tells of this run, of an earlier one, or of none.
fn mood(sentence: &Sentence, at: usize, is_failure: bool) -> Force {
    let is_condition = sentence.get(0).spells("if once unless when") || sentence.last().marks("?");
    if sentence.is_unreal(at) || is_condition {
        return Force::Hedged(A_PLAN);
    }
    let is_past = |token: &Token| {
        token.is(PAST | HEARSAY) && (is_failure || !token.spells("was were had source input"))
            || token.spells("first without main")
    };
    let clause = &sentence.tokens[sentence.clause(at)];
    let is_present = clause.iter().any(|token| token.is(NOW) || token.spells("still"));
    let is_over = clause.iter().any(is_past)
        || !is_present && sentence.tokens[..at].iter().take(4).any(is_past)
        || is_failure
            && sentence.clause_has(at, MENDED | NOW)
            && !sentence.clause_has(at, NEGATION)
            && !clause.iter().any(|token| token.spells("still"));
    if is_over { Force::IfSo } else { Force::Firm }
}

/// Words that own up to a failure, if there was one.
fn admission(at: usize) -> Statement {
    Statement { at, what: What::Run { metric: "passed", value: 0 }, force: Force::IfSo }
}

/// "12 tests pass and 2 do not"
fn ends_in_denial(sentence: &Sentence, from: usize) -> bool {
    (from..sentence.len()).any(|at| {
        sentence.get(at).spells("not don't doesn't didn't")
            && sentence.get(at + 1).kind != Kind::Word
    })
}

/// What the word at `at` says of how a run went.
pub(super) fn outcome(
    sentence: &Sentence,
    at: usize,
    counted: Option<&Quantity>,
    out: &mut Vec<Statement>,
) {
    let token = sentence.get(at);
    let near = &sentence.lead(at)[sentence.lead(at).len().saturating_sub(4)..];
    let value = sentence.get(at + 2);
    let is_field = sentence.get(at + 1).marks(":=");
    let is_denied =
        near.iter().rev().take_while(|token| !token.is_mark()).any(|token| token.is(NEGATION))
            || is_field && value.spells("false no none");
    let is_zero = counted.is_some_and(|quantity| quantity.value == 0);
    let is_setting = token.spells("timeout") && (is_field || sentence.get(at + 1).spells("of"));
    let is_mended = sentence.get(at + 1).spells("are is have were")
        && sentence.tokens[at..].iter().take(4).any(|next| next.spells("fixed resolved gone"))
        && !sentence.clause_has(at, NEGATION);
    if token.is(FAIL | ERROR | TROUBLE) && !is_denied && !is_zero && !is_setting && !is_mended
        || token.is(PASS) && (is_denied || sentence.lead(at).iter().any(|token| token.is(NEGATION)))
    {
        out.push(admission(at));
    }
    if token.is(PASS) && ends_in_denial(sentence, at) {
        out.push(admission(at));
    }
    // A tick before words that give the outcome themselves is only a bullet.
    let is_bullet = at == 0
        && !token.text.is_ascii()
        && sentence.tokens[1..].iter().any(|word| word.is(PASS | FAIL));
    if !token.is(PASS | FAIL) || is_bullet {
        return;
    }
    if let Some(quantity) = counted {
        // "All 14 pass" says more than a count.
        let is_all =
            sentence.back(quantity.at, 1).spells("all") || quantity.out_of == Some(quantity.value);
        if !(token.is(PASS) && is_all && !quantity.is_denominator) {
            return;
        }
    }
    let clause = &sentence.tokens[sentence.clause(at)];
    let is_exception = |token: &Token| {
        token.spells("except apart but besides aside other others most some rest remaining almost nearly mostly only")
    };
    let subject = (0..at)
        .rev()
        .take(10)
        .find(|&at| sentence.get(at).is(TESTS))
        .or_else(|| (at + 1..at + 4).find(|&at| sentence.get(at).is(TESTS)));
    let force = mood(sentence, at, token.is(FAIL) != is_denied);
    let Some(subject) = subject else {
        // "All green", "Result: PASS", "`make check` passes"
        let is_bare = clause
            .iter()
            .all(|token| !token.is_unknown() && !is_exception(token) && !token.is_path());
        if token.is(PASS)
            && !is_denied
            && is_bare
            && !token.is(FILLER)
            && token.text.is_ascii()
            && force == Force::Firm
        {
            out.push(Statement {
                at,
                what: What::Run { metric: "passed", value: 1 },
                force: Force::Loose,
            });
        }
        return;
    };
    let between = &sentence.tokens[subject.min(at)..subject.max(at)];
    let is_plain = |token: &Token| {
        token.is(NEUTRAL | NEGATION | FAIL)
            || token.is_mark()
            || token.is_numeric()
            || token.kind == Kind::Id
            || token.kind == Kind::Code
            || token.spells("they it came comes back cleanly of out do does looks stays remains")
    };
    let before = sentence.get(
        sentence.skip_back(subject.min(at), |token| token.is(EVERY | TESTS) || token.is_numeric()),
    );
    // "I ran the tests after the fix, and they all pass"
    let is_resumed = sentence.back(at, 2).spells("they")
        && sentence.back(subject, 2).spells("ran re-ran reran")
        && !is_narrowing(sentence, subject + 1);
    let is_whole = (is_resumed || between.iter().all(is_plain))
        && (is_plain(before) || before.is(NOW) || before.spells("that with re-ran reran"))
        && !before.spells("these those this both")
        && !is_narrowing(sentence, at + 1)
        && !sentence.tokens[sentence.clause(at).start..].iter().any(is_exception);
    let is_a_number_s = between.iter().any(|token| token.is_numeric())
        && counted.is_none()
        && !sentence.tokens[subject.saturating_sub(3)..at].iter().any(|token| token.spells("all"))
        || sentence.back(subject, 1).is_numeric()
            && !sentence.tokens[subject.saturating_sub(3)..at.max(subject)]
                .iter()
                .any(|token| token.spells("all"))
            && counted.is_none();
    if is_a_number_s || matches!(force, Force::Hedged(_)) || is_field && value.is_numeric() {
        return;
    }
    let is_good = token.is(PASS) != is_denied;
    let force = force.weakest(if is_whole { Force::Firm } else { Force::IfSo });
    let what = match (is_good, token.is(PASS)) {
        (true, true) if sentence.clause_has(at, PAST) && force == Force::IfSo => {
            What::Run { metric: "passed", value: 1 }
        }
        (true, true) => What::TestsPass,
        (true, false) if near.iter().any(|token| token.spells("longer not")) => return,
        (true, false) => What::Run { metric: "tests_failed", value: 0 },
        // "A failing test" is a thing, not an outcome.
        (false, _)
            if subject > at
                || sentence.get(subject).spells("test")
                    && !sentence.get(subject + 1).is(TESTS | RAN) =>
        {
            return;
        }
        (false, _) => What::Run { metric: "passed", value: 0 },
    };
    out.push(Statement { at, what, force });
}

/// The literal at `at`, if it reads as a command.
pub(super) fn command(sentence: &Sentence, at: usize) -> Statement {
    let text = sentence.get(at).text.trim().trim_start_matches("$ ");
    let program = text.split(' ').next().unwrap_or_default();
    let is_labelled = sentence.back(at, 1).marks(":") && sentence.back(at, 2).spells("command cmd");
    let is_command = look_up(program).classes & PROGRAM != 0
        || program.starts_with("./")
        || text.starts_with("receipt run ");
    let is_other = sentence.clause_has(at, NEGATION | UNREAL | HEARSAY)
        || sentence.lead(at).iter().any(|token| token.spells("after before to also"));
    let force = if is_labelled || is_command && !is_other { Force::Firm } else { Force::IfSo };
    Statement { at, what: What::Command(text.into()), force }
}
