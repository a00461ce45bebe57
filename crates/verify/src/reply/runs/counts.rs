//! The figures of a run: how many tests passed, failed or were skipped, and the exit code.

use super::{NEUTRAL, admission, is_mended, is_narrowing, mood};
use crate::reply::{
    quantity::Quantity,
    sentence::Sentence,
    statement::{A_CHANGE, EARLIER, Force, Statement, What},
    token::{Kind, Token},
    words::*,
};

/// Notes what a quantity says of a run, and tells whether it is a run's: "14 tests pass", "exit 0".
pub(in crate::reply) fn count(
    sentence: &Sentence,
    quantity: &Quantity,
    out: &mut Vec<Statement>,
) -> bool {
    let Some(count) = Count::read(sentence, quantity) else { return false };
    let (at, value, metric) = (quantity.at, quantity.value, count.metric());
    let is_over = metric == "tests_failed" && is_mended(sentence, quantity.span.end - 1);
    let force = if is_over { Force::Hedged(EARLIER) } else { count.force(metric) };
    out.push(Statement { at, what: What::Run { metric, value }, force });
    let falls_short = metric == "tests_passed" && count.out_of().is_some_and(|all| all > value);
    if falls_short || metric == "tests_failed" && value > 0 && !is_over {
        out.push(admission(at));
    }
    true
}

/// A quantity that is a run's, and the words around it.
struct Count<'s> {
    sentence: &'s Sentence<'s>,
    quantity: &'s Quantity,
    /// The words that name what is counted.
    words: &'s [Token<'s>],
    /// Their classes, with the outcome that a neighbour gives.
    classes: Classes,
    is_exit: bool,
    /// The "passes" of "passes all 14 tests".
    lead: &'s Token<'s>,
    /// The place of the "pass" of "14 tests now pass".
    verb: usize,
}

impl<'s> Count<'s> {
    fn read(sentence: &'s Sentence<'s>, quantity: &'s Quantity) -> Option<Self> {
        let (words, mut classes) = (quantity.words(sentence), quantity.classes(sentence));
        let is_exit = classes & EXIT != 0 || words.iter().any(|word| word.spells("return"));
        if words.iter().any(|word| !word.metrics.is_empty())
            || !is_exit && classes & (TESTS | PASS | FAIL | ERROR | SKIP | RAN) == 0
        {
            return None;
        }
        let verb = sentence.skip(quantity.span.end, |token| {
            token.is(EVERY | NOW)
                || token.is_numeric() && sentence.get(quantity.span.end).spells("out of")
                || token.spells("out of")
                || token.spells("are were is was have has still did do not don't didn't")
        });
        let lead =
            sentence
                .get(sentence.skip_back(quantity.span.start, |token| {
                    token.is(EVERY) || token.spells("the")
                }));
        if classes & (PASS | FAIL | ERROR | SKIP) == 0 && !quantity.is_labelled() {
            let leading = if lead.kind == Kind::Word { lead.classes } else { 0 };
            classes |= (sentence.get(verb).classes | leading) & (PASS | FAIL | SKIP);
        }
        Some(Self { sentence, quantity, words, classes, is_exit, lead, verb })
    }

    fn is(&self, classes: Classes) -> bool {
        self.classes & classes != 0
    }

    fn metric(&self) -> &'static str {
        if self.is_exit {
            "exit_code"
        } else if self.quantity.is_denominator {
            "tests_run"
        } else if self.is_flag() {
            "passed"
        } else if self.is(SKIP) {
            "tests_skipped"
        } else if self.is(FAIL | ERROR) || self.is_denied() {
            "tests_failed"
        } else if self.is(PASS) || self.quantity.out_of.is_some() && !self.sentence.has(FAIL) {
            "tests_passed"
        } else {
            "tests_run"
        }
    }

    /// The 14 of "12 of 14 pass" or "12 pass out of 14".
    fn out_of(&self) -> Option<u64> {
        let after = self.sentence.skip(self.quantity.span.end, |token| token.is(PASS));
        let all = self.sentence.skip(after, |token| token.spells("out of the"));
        self.quantity.out_of.or(self.sentence.get(all).number().filter(|_| all > after))
    }

    /// `passed=1`
    fn is_flag(&self) -> bool {
        // In `tests passed=1` the key is `passed` alone, unlike in `tests_passed=1`.
        let is_key = |word: &Token| {
            self.sentence.is_equation(self.quantity.at)
                && self.sentence.line[..word.start].ends_with(' ')
        };
        self.quantity.is_labelled()
            && matches!(self.words, [before @ .., word]
                if word.spells("passed") && (before.is_empty() || is_key(word)))
            && self.quantity.value <= 1
    }

    /// "2 tests did not pass"
    fn is_denied(&self) -> bool {
        (self.quantity.span.end..self.verb).any(|at| self.sentence.get(at).is(NEGATION))
    }

    fn force(&self, metric: &str) -> Force {
        let (quantity, lead) = (self.quantity, self.lead);
        let is_failure = metric == "tests_failed" || self.is_exit && quantity.value > 0;
        let mut force = quantity.force.weakest(mood(self.sentence, quantity.at, is_failure));
        if self.is_narrowed() && !self.is_exit || self.is_of_one_binary() {
            force = force.weakest(Force::AtMost);
        }
        // "14 tests", with no word of running them.
        let is_bare = metric == "tests_run"
            && !self.is(RAN)
            && !quantity.is_labelled()
            && !quantity.is_denominator;
        if is_bare && lead.is(CHANGE | WRITE | EDIT | MENDED) || lead.spells("updated") {
            force = Force::Hedged(A_CHANGE);
        } else if lead.is(SKIP) {
            // "I skipped 3 tests"
            force = force.weakest(Force::IfSo);
        } else if is_bare && self.may_be_a_few() {
            force = force.weakest(Force::AtMost);
        }
        if quantity.is_in_doubt(self.sentence)
            || self.is_one_of_them()
            || !self.is_of_tests()
            || self.is_another_tally(metric)
            || self.is_mere_total()
        {
            force = force.weakest(Force::IfSo);
        }
        force
    }

    /// "5 parser tests"
    fn is_qualified(&self) -> bool {
        let known = NEUTRAL | FAIL | ERROR | SKIP | PREPOSITION;
        self.words
            .iter()
            .any(|word| word.kind == Kind::Word && !word.is(known) && !word.spells("code"))
    }

    /// "5 tests for the parser", "5 tests now pass in PATH"
    fn is_narrowed(&self) -> bool {
        let (sentence, span) = (self.sentence, &self.quantity.span);
        self.is_qualified()
            || is_narrowing(sentence, span.end)
            || is_narrowing(sentence, self.verb + 1) && sentence.get(self.verb).is(PASS | FAIL)
            || self.has_own_label()
    }

    /// "Parser: 5 passed", "Test Suites: 2 passed"
    fn has_own_label(&self) -> bool {
        let label = self.sentence.lead(self.quantity.span.start);
        label.iter().any(|token| token.is_path() || token.spells("suites files new"))
            || label.len() <= 5
                && label.iter().any(Token::is_unknown)
                && label.iter().any(|token| token.marks(":"))
    }

    /// "running 5 tests", "test result: ok. 5 passed": cargo prints these for each test binary.
    fn is_of_one_binary(&self) -> bool {
        self.lead.spells("running") || self.sentence.line.starts_with("test result:")
    }

    /// "I inspected 3 tests", "3 tests cover it", "1 test"
    fn may_be_a_few(&self) -> bool {
        let (lead, verb) = (self.lead, self.sentence.get(self.verb));
        lead.kind == Kind::Word && !lead.is(NEUTRAL | PREPOSITION | YIELDS)
            || verb.kind == Kind::Word && !verb.is(RAN | PREPOSITION | CONJUNCTION | NEGATION)
            || self.quantity.value == 1
    }

    /// "2 failed" is of tests only where nothing else is spoken of.
    fn is_of_tests(&self) -> bool {
        let is_other = |token: &Token| token.is_unknown() || !token.metrics.is_empty();
        // "3 passes", "one green run"
        let next = self.sentence.get(self.quantity.span.end);
        if !self.is(TESTS)
            && !self.sentence.has(FAIL)
            && !self.quantity.is_labelled()
            && self.words.iter().any(|word| word.spells("passes"))
            || self.is(PASS | FAIL) && !self.is(TESTS) && next.spells("run runs build builds")
        {
            return false;
        }
        let so_far = &self.sentence.tokens[..self.sentence.clause(self.quantity.at).end];
        so_far.iter().any(|token| token.is(TESTS))
            || self.is_exit
            || !self.sentence.tokens[..self.quantity.at].iter().any(is_other)
                && !self.is_qualified()
    }

    /// "1 failure and 1 error", which a receipt sums; "2 suites"; "over two runs"; `errors: 3`
    fn is_another_tally(&self, metric: &str) -> bool {
        let counts_runs = |pair: &[Token]| {
            pair[1].spells("runs") && (pair[0].is_numeric() || pair[0].is(DETERMINER))
        };
        let counts_errors = |pair: &[Token]| {
            pair[0].is_numeric() && pair[1].is(ERROR) || pair[0].is(ERROR) && pair[1].marks(":=")
        };
        metric == "tests_failed" && self.sentence.tokens.windows(2).any(counts_errors)
            || self.words.iter().any(|word| word.spells("suites"))
            || self.sentence.lead(self.quantity.at).windows(2).any(counts_runs)
            || self.quantity.is_labelled() && !self.is(TESTS | PASS | FAIL | SKIP | EXIT)
    }

    /// Either number of "one of the 14 passing tests".
    fn is_one_of_them(&self) -> bool {
        let (sentence, at) = (self.sentence, self.quantity.at);
        matches!(self.words, [.., outcome, tests] if outcome.is(PASS | FAIL) && tests.is(TESTS))
            && (self.quantity.out_of.is_some() && sentence.get(at + 2).spells("the")
                || self.quantity.is_denominator && sentence.back(at, 1).spells("the"))
    }

    /// "total: 14", with no word of tests
    fn is_mere_total(&self) -> bool {
        self.classes & !(FILLER | TOTAL | HAS | AFTERWORD) == RAN
            && !self.sentence.has(TESTS | PASS | FAIL)
    }
}
