//! How a run is said to have gone: "the tests pass", "all green", "it timed out".

use super::{NEUTRAL, admission, is_mended, is_narrowing, mood};
use crate::reply::{
    quantity::Quantity,
    sentence::Sentence,
    statement::{Force, Statement, What},
    token::{Kind, Token},
    words::*,
};

/// What the word at `at` says of how a run went. `counted` is the quantity that it is part of.
pub(in crate::reply) fn outcome(
    sentence: &Sentence,
    at: usize,
    counted: Option<&Quantity>,
    out: &mut Vec<Statement>,
) {
    let word = Outcome { sentence, at, token: sentence.get(at), counted };
    if word.admits_trouble() || word.token.is(PASS) && word.falls_short() {
        out.push(admission(at));
    }
    if !word.token.is(PASS | FAIL) || word.is_bullet() || word.is_only_a_count() {
        return;
    }
    let force = mood(sentence, at, word.token.is(FAIL) != word.is_denied());
    out.extend(match word.subject() {
        Some(subject) => word.of_tests(subject, force),
        None => word.of_anything(force),
    });
}

/// A word that may tell how a run went, in its sentence.
struct Outcome<'s> {
    sentence: &'s Sentence<'s>,
    at: usize,
    token: &'s Token<'s>,
    counted: Option<&'s Quantity>,
}

impl Outcome<'_> {
    /// The last few tokens of its clause before it, the nearest first.
    fn near(&self) -> impl Iterator<Item = &Token<'_>> {
        self.sentence.lead(self.at).iter().rev().filter(|token| !token.spells("of the")).take(4)
    }

    /// The "false" of `passed: false`.
    fn value(&self) -> Option<&Token<'_>> {
        self.sentence.get(self.at + 1).marks(":=").then(|| self.sentence.get(self.at + 2))
    }

    /// "did not pass", "no failures", `passed: false`
    fn is_denied(&self) -> bool {
        // "Not fixed the failure" denies the fixing.
        let mut near = self.near().take_while(|token| !token.is_mark() && !token.is(MENDED));
        near.any(|token| token.is(NEGATION))
            || self.value().is_some_and(|value| value.spells("false no none"))
    }

    /// "it crashed", but not "0 errors"
    fn admits_trouble(&self) -> bool {
        let is_zero = self.counted.is_some_and(|quantity| quantity.value == 0);
        self.token.is(FAIL | ERROR | TROUBLE)
            && !self.is_denied()
            && !is_zero
            && !self.is_setting()
            && !is_mended(self.sentence, self.at)
    }

    /// `timeout=30`, "a timeout of 30 seconds"
    fn is_setting(&self) -> bool {
        self.token.spells("timeout")
            && (self.value().is_some() || self.sentence.get(self.at + 1).spells("of"))
    }

    /// Whether a word of passing is denied, or holds of only some tests.
    fn falls_short(&self) -> bool {
        // "I could not get the last of the tests to pass"
        let is_denied = self.sentence.lead(self.at).iter().any(|token| token.is(NEGATION));
        is_denied || self.is_denied() || self.ends_in_denial() || self.is_of_some()
    }

    /// "12 tests pass and 2 do not", "I wish it were green, but it isn't"
    fn ends_in_denial(&self) -> bool {
        let sentence = self.sentence;
        (self.at..sentence.len()).any(|at| {
            sentence.get(at).spells("not don't doesn't didn't isn't aren't wasn't weren't")
                && sentence.get(at + 1).kind != Kind::Word
        })
    }

    /// "most of the tests pass", "all but two pass", "only 12 pass", "they pass apart from two"
    fn is_of_some(&self) -> bool {
        let sentence = self.sentence;
        let at = sentence.skip_back(self.at, |token| {
            token.is(TESTS | NOW) || token.is_numeric() || token.spells("of the are is all")
        });
        let limit = sentence.get(at);
        limit.spells("most some almost nearly mostly short")
            || limit.spells("only") && sentence.get(at + 1).is_numeric()
            || limit.spells("but") && sentence.back(at, 1).spells("all")
            || sentence.get(self.at + 1).spells("apart aside besides")
    }

    /// The tick of "✅ 2 tests fail", whose words give the outcome themselves.
    fn is_bullet(&self) -> bool {
        self.at == 0
            && !self.token.text.is_ascii()
            && self.sentence.tokens[1..].iter().any(|word| word.is(PASS | FAIL))
    }

    /// "14 pass", where "all 14 pass" says more.
    fn is_only_a_count(&self) -> bool {
        self.counted.is_some_and(|quantity| {
            let is_all = self.sentence.back(quantity.at, 1).spells("all")
                || quantity.out_of == Some(quantity.value);
            !(self.token.is(PASS) && is_all && !quantity.is_denominator)
        })
    }

    /// The place of the "tests" of "the tests pass" or "passes the tests".
    fn subject(&self) -> Option<usize> {
        let (before, after) = ((0..self.at).rev().take(10), self.at + 1..self.at + 4);
        before.chain(after).find(|&at| self.sentence.get(at).is(TESTS))
    }

    /// "All green", "Result: PASS", "`make check` passes"
    fn of_anything(&self, force: Force) -> Option<Statement> {
        let (at, token) = (self.at, self.token);
        let is_bare = self.sentence.tokens[self.sentence.clause(at)]
            .iter()
            .all(|token| !token.is_unknown() && !is_exception(token) && !token.is_path());
        let says_passed =
            token.is(PASS) && !token.is(FILLER) && token.text.is_ascii() && !self.is_denied();
        let what = What::Run { metric: "passed", value: 1 };
        (says_passed && is_bare && force == Force::Firm).then_some(Statement {
            at,
            what,
            force: Force::Loose,
        })
    }

    /// "The tests pass", "no tests fail", "the suite is red"
    fn of_tests(&self, subject: usize, force: Force) -> Option<Statement> {
        if self.is_of_a_number(subject)
            || matches!(force, Force::Hedged(_))
            || self.value().is_some_and(Token::is_numeric)
        {
            return None;
        }
        let force = force.weakest(if self.is_of_all(subject) { Force::Firm } else { Force::IfSo });
        let what = match (self.token.is(PASS), self.is_denied()) {
            (true, false) if self.sentence.clause_has(self.at, PAST) && force != Force::Firm => {
                What::Run { metric: "passed", value: 1 }
            }
            (true, false) => What::TestsPass,
            (false, true) if self.near().any(|token| token.spells("longer not")) => return None,
            (false, true) => What::Run { metric: "tests_failed", value: 0 },
            _ if self.is_of_one_test(subject) => return None,
            _ => What::Run { metric: "passed", value: 0 },
        };
        Some(Statement { at: self.at, what, force })
    }

    /// The tokens from the earlier of the word and its subject up to the later.
    fn between(&self, subject: usize) -> &[Token<'_>] {
        &self.sentence.tokens[subject.min(self.at)..subject.max(self.at)]
    }

    /// "12 tests are passing", where the count says it all.
    fn is_of_a_number(&self, subject: usize) -> bool {
        let sentence = self.sentence;
        let says_all = |end: usize| {
            sentence.tokens[subject.saturating_sub(3)..end].iter().any(|token| token.spells("all"))
        };
        self.counted.is_none()
            && (self.between(subject).iter().any(Token::is_numeric) && !says_all(self.at)
                || sentence
                    .get(sentence.skip_back(subject, |token| token.spells("of the")))
                    .is_numeric()
                    && !says_all(self.at.max(subject)))
    }

    /// "The tests all pass", but not "the parser tests pass" or "these tests pass"
    fn is_of_all(&self, subject: usize) -> bool {
        let (sentence, at) = (self.sentence, self.at);
        let before = sentence.get(
            sentence
                .skip_back(subject.min(at), |token| token.is(EVERY | TESTS) || token.is_numeric()),
        );
        (self.is_resumed(subject) || self.between(subject).iter().all(is_plain))
            && (is_plain(before) || before.spells("that with re-ran reran"))
            && !before.spells("these those this both")
            && !is_narrowing(sentence, at + 1)
            && !sentence.tokens[sentence.clause(at).start..]
                .iter()
                .skip_while(|token| token.spells("but"))
                .any(is_exception)
    }

    /// "I ran the tests after the fix, and they all pass"
    fn is_resumed(&self, subject: usize) -> bool {
        self.sentence.back(self.at, 2).spells("they")
            && self.sentence.back(subject, 2).spells("ran re-ran reran")
            && !is_narrowing(self.sentence, subject + 1)
    }

    /// "A failing test" is a thing, and "the test fails" is not the suite's outcome.
    fn is_of_one_test(&self, subject: usize) -> bool {
        subject > self.at
            || self.sentence.get(subject).spells("test")
                && !self.sentence.get(subject + 1).is(TESTS | RAN)
                && !self.sentence.get(subject + 1).spells("status result outcome")
    }
}

/// "except", "most", "the rest"
fn is_exception(token: &Token) -> bool {
    token.spells("except apart but besides aside other others rest remaining")
        || token.spells("most some almost nearly mostly only")
}

/// Whether it leaves "tests" meaning all of them, as each word of "the suite comes back green" does.
fn is_plain(token: &Token) -> bool {
    token.is(NEUTRAL | NEGATION | FAIL)
        || token.is_mark()
        || token.is_numeric()
        || matches!(token.kind, Kind::Id | Kind::Code)
        || token.spells("they it came comes back cleanly of out do does looks stays remains")
}
