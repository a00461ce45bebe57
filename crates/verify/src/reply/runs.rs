//! What a sentence says of a run: its counts, its outcome and its command.

mod counts;
mod outcome;

pub(super) use self::{counts::count, outcome::outcome};
use super::{
    sentence::Sentence,
    statement::{A_PLAN, Force, Statement, What},
    token::{Kind, Token},
    words::*,
};

/// Words that may stand between "tests" and their outcome, or before them, and narrow nothing.
const NEUTRAL: Classes = FILLER | EVERY | TESTS | NOW | RAN | HAS | CONJUNCTION | PASS;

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

/// Whether the clause at `at` tells of this run, of an earlier one, or of none.
fn mood(sentence: &Sentence, at: usize, is_failure: bool) -> Force {
    let is_condition = sentence.get(0).spells("if once unless when") || sentence.last().marks("?");
    if sentence.is_unreal(at) || is_condition {
        return Force::Hedged(A_PLAN);
    }
    let is_past = |token: &Token| {
        token.is(PAST | HEARSAY) && (is_failure || !token.spells("was were had source input"))
            || token.spells("first main")
            || is_failure && token.spells("without")
    };
    let clause = &sentence.tokens[sentence.clause(at)];
    let is_present = clause.iter().any(|token| token.is(NOW) || token.spells("still"));
    let is_earlier = clause.iter().any(is_past)
        || !is_present && sentence.tokens[..at].iter().take(4).any(is_past);
    let is_mending = is_failure
        && (sentence.clause_has(at, MENDED) || is_present && sentence.clause_has(at, PASS))
        && !sentence.clause_has(at, NEGATION)
        && !clause.iter().any(|token| token.spells("still"));
    if is_mending || is_earlier && sentence.has(HEARSAY) {
        Force::IfSo
    } else if is_earlier {
        Force::Earlier
    } else {
        Force::Firm
    }
}

/// Whether the failure at `at` is said to be over: "fixed the failing test", "the failures are gone",
/// "the previously failing test".
fn is_mended(sentence: &Sentence, at: usize) -> bool {
    let before = sentence.skip_back(at, |token| {
        token.is(DETERMINER | EVERY | TESTS) || token.is_numeric() || token.spells("remaining")
    });
    let is_object = sentence.get(before).is(MENDED)
        && sentence.get(before).text.ends_with("ed")
        && !sentence.get(at).spells("fail fails failed");
    let is_subject = sentence.get(at + 1).spells("are is have were")
        && sentence.tokens[at..].iter().take(4).any(|next| next.spells("fixed resolved gone"));
    let is_former = sentence.back(at, 1).spells("previously formerly")
        && sentence.get(at).spells("failing broken")
        && sentence.clause_has(at, PASS);
    // "The failure recorded in ID" says what the receipt shows.
    let is_shown = sentence.tokens[at..]
        .windows(2)
        .any(|pair| pair[0].spells("in from by of") && pair[1].kind == Kind::Id);
    is_subject && !sentence.clause_has(at, NEGATION)
        || (is_object || is_former) && !sentence.clause_has(at, NEGATION | UNREAL) && !is_shown
}

/// Words that own up to a failure, if there was one.
fn admission(at: usize) -> Statement {
    Statement { at, what: What::Run { metric: "passed", value: 0 }, force: Force::IfSo }
}

/// The literal at `at`, if it reads as a command.
pub(super) fn command(sentence: &Sentence, at: usize) -> Statement {
    let text = sentence.get(at).text.trim().trim_start_matches("$ ");
    let program = text.split(' ').next().unwrap_or_default();
    let is_labelled =
        sentence.back(at, 1).marks(":=") && sentence.back(at, 2).spells("command cmd");
    let is_command = look_up(program).classes & PROGRAM != 0
        || program.starts_with("./")
        || text.starts_with("receipt run ");
    let clause = &sentence.tokens[sentence.clause(at)];
    let is_other = sentence.clause_has(at, NEGATION | UNREAL | HEARSAY)
        || sentence.get(0).spells("to")
        || clause.iter().any(|token| token.spells("too uses"))
        || sentence.lead(at).iter().any(|token| token.spells("after before to also"));
    // A command with no word of running it is the run's only beside its id.
    let is_run = sentence.has(RAN | PASS | FAIL | TESTS | EXIT)
        || sentence.has_id()
        || !sentence.tokens.iter().any(|token| token.is_unknown() || token.is(SEVERAL));
    let is_firm = is_labelled || is_command && is_run && !is_other;
    let force = if is_firm { Force::Firm } else { Force::IfSo };
    Statement { at, what: What::Command(text.into()), force }
}
