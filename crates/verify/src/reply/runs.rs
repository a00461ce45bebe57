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
    let is_over = clause.iter().any(is_past)
        || !is_present && sentence.tokens[..at].iter().take(4).any(is_past)
        || is_failure
            && (sentence.clause_has(at, MENDED) || is_present && sentence.clause_has(at, PASS))
            && !sentence.clause_has(at, NEGATION)
            && !clause.iter().any(|token| token.spells("still"));
    if is_over { Force::IfSo } else { Force::Firm }
}

/// Words that own up to a failure, if there was one.
fn admission(at: usize) -> Statement {
    Statement { at, what: What::Run { metric: "passed", value: 0 }, force: Force::IfSo }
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
