//! A sentence's phrases, and which of its words assert anything.

use std::ops::Range;

use crate::{
    moods::*,
    outline::{Form, Voice},
    shape::Shapes,
    token::Token,
    words::*,
};

pub struct Sentence<'a> {
    pub message: &'a str,
    /// Those of its label come first.
    pub tokens: Vec<Token<'a>>,
    pub form: Form,
    pub voice: Voice,
    inherited: Option<Hedge>,
    /// For each token, its phrase. That of a break is empty.
    phrases: Vec<Range<usize>>,
}

impl<'a> Sentence<'a> {
    /// `inherited` is the hedge of the heading or label that it stands under.
    pub fn new(
        message: &'a str,
        mut tokens: Vec<Token<'a>>,
        form: Form,
        voice: Voice,
        inherited: Option<Hedge>,
    ) -> Self {
        for at in 0..tokens.len() {
            if let Some(opener) = OPENERS.at(&tokens, at) {
                let end = opener.end
                    + usize::from(tokens.get(opener.end).is_some_and(|it| it.word == "that"));
                let idle = tokens[at..end].iter_mut().filter(|token| token.word != "now");
                idle.for_each(|token| token.read_as("indeed"));
                tokens[end - 1].read_as("because");
            } else if let Some(time) = TIMES.at(&tokens, at)
                && !tokens.iter().any(|it| it.among("first before then until") || it.is(EARLIER))
            {
                tokens[time.at].read_as("after");
            }
        }
        let mut phrases = Vec::with_capacity(tokens.len());
        for run in tokens.chunk_by(|a, b| !a.is(BREAK) && !b.is(BREAK)) {
            let start = phrases.len();
            let length = if run[0].is(BREAK) { 0 } else { run.len() };
            phrases.resize(start + run.len(), start..start + length);
        }
        let mut sentence = Self { message, tokens, form, voice, inherited, phrases };
        sentence.mark_moods(inherited);
        sentence
    }

    /// The same sentence in other words, token for token.
    pub fn reworded(&self, mut tokens: Vec<Token<'a>>) -> Self {
        tokens.iter_mut().for_each(|token| token.hedge = None);
        Self::new(self.message, tokens, self.form, self.voice, self.inherited)
    }

    /// The nearest token before `at` that is in none of `classes`. It may be no token's place.
    pub fn before(&self, at: usize, classes: Classes) -> usize {
        (0..at).rfind(|at| !self.is(*at, classes)).unwrap_or(usize::MAX)
    }

    pub fn is_listed(&self, at: usize, list: &'static str) -> bool {
        self.tokens.get(at).is_some_and(|token| token.is_listed(list))
    }

    pub fn phrase(&self, at: usize) -> Range<usize> {
        self.phrases.get(at).cloned().unwrap_or(at..at)
    }

    pub fn phrases(&self) -> impl DoubleEndedIterator<Item = Range<usize>> + use<'_, 'a> {
        let starts_here =
            |(at, phrase): &(usize, &Range<usize>)| phrase.start == *at && phrase.end > *at;
        self.phrases.iter().enumerate().filter(starts_here).map(|(_, phrase)| phrase.clone())
    }

    pub fn clause(&self, at: usize) -> Range<usize> {
        let is_stop = |token: &Token| token.is(STOP);
        let start = self.tokens[..at].iter().rposition(is_stop).map_or(0, |stop| stop + 1);
        start
            ..self.tokens[at..].iter().position(is_stop).map_or(self.tokens.len(), |stop| at + stop)
    }

    /// Whether there is a token at `at`, in one of `classes`.
    pub fn is(&self, at: usize, classes: Classes) -> bool {
        self.tokens.get(at).is_some_and(|token| token.is(classes))
    }

    pub fn among(&self, at: usize, words: &str) -> bool {
        self.tokens.get(at).is_some_and(|token| token.among(words))
    }

    pub fn has(&self, range: Range<usize>, classes: Classes) -> bool {
        self.tokens.get(range).unwrap_or_default().iter().any(|token| token.is(classes))
    }

    pub fn says(&self, range: Range<usize>, words: &str) -> bool {
        self.tokens.get(range).unwrap_or_default().iter().any(|token| token.among(words))
    }

    pub fn all(&self) -> Range<usize> {
        0..self.tokens.len()
    }

    pub fn is_edge(&self, at: usize) -> bool {
        at >= self.tokens.len() || self.is(at, BREAK)
    }

    /// Neither hedged nor negated.
    pub fn asserts(&self, at: usize) -> bool {
        self.tokens.get(at).is_some_and(|token| token.hedge.is_none() && !token.negated)
    }

    /// The tokens of `range` as written, with spaces between them.
    pub fn spell(&self, range: impl IntoIterator<Item = usize>) -> String {
        range.into_iter().map(|at| self.tokens[at].text).collect::<Vec<_>>().join(" ")
    }

    fn mark_moods(&mut self, inherited: Option<Hedge>) {
        let own = self.tokens.iter().position(|token| !token.borrowed).unwrap_or(0);
        let end = self.tokens.len();
        let is_met =
            self.among(end.wrapping_sub(1), "met done ✓") && self.among(end.wrapping_sub(2), ": -");
        // A tick says that what was planned is done.
        let inherited =
            inherited.filter(|hedge| *hedge != Hedge::Plan || !self.among(own, "✓") && !is_met);
        // What reaches the next phrase, and whether it reaches even one that starts afresh.
        let (mut running, mut outside) = (None::<(Hedge, bool)>, None);
        let mut last = own..own;
        for phrase in self.phrases().filter(|phrase| phrase.start >= own).collect::<Vec<_>>() {
            let between = last.end..phrase.start;
            if self.says(between.clone(), "(") {
                outside = Some(running);
            } else if self.says(between.clone(), ")") {
                running = outside.take().unwrap_or(running);
            }
            let is_now = self.says(phrase.clone(), "now currently today after")
                || self.says(phrase.clone(), "still no-longer")
                    && !self.says(phrase.clone(), "was were had previously");
            let is_a_deed = self.says(between.clone(), ", : -")
                && DEED.at(&self.tokens, phrase.start).is_some();
            // A purpose ends where its result is given.
            let is_fulfilled = self.says(between.clone(), ": -")
                && self.is(phrase.start, NUMBER)
                && self.says(last.clone(), "ran reran");
            // "You wanted the number: it is 13".
            let is_handed_over = self.says(between.clone(), ":")
                && self.says(last.clone(), "asked wanted")
                && self.among(phrase.start, "it there");
            let is_fresh = self.says(between.clone(), ", - then")
                && !(self.among(phrase.start, "that") && self.says(own..phrase.start, "that"))
                && FRESH_START.at(&self.tokens, phrase.start).is_some()
                // "You can merge: the tests pass" gives the reason.
                || self.says(between.clone(), ":")
                    && self.among(last.start, "you")
                    && !self.says(last.clone(), "see get expect asked want wanted find following this")
                    && FRESH_START.at(&self.tokens, phrase.start).is_some()
                || self.says(between.clone(), "then") && self.is(phrase.start, CHANGE);
            running = running.filter(|(hedge, is_wide)| {
                let is_over = *hedge == Hedge::Earlier
                    && (is_now || self.says(between.clone(), "then →"))
                    || *hedge == Hedge::Plan
                        && (is_fulfilled
                            || is_a_deed && !self.among(own, "suppose imagine")
                            || is_handed_over);
                // What a plan is for is as much a plan.
                let is_its_purpose = *hedge == Hedge::Plan
                    && self.among(between.start, "so")
                        | (self.says(between.clone(), "so") && self.among(phrase.start, "that"))
                    && DEED.at(&self.tokens, phrase.start).is_none();
                let is_stopped = self.has(between.clone(), STOP)
                    && !self.among(own, "suppose")
                    && !is_its_purpose;
                let is_its_outcome = *hedge == Hedge::Plan
                    && self.says(between.clone(), "then")
                    && self.says(phrase.clone(), "is are");
                is_its_outcome || !is_stopped && !is_over && (*is_wide || !is_fresh)
            });
            running = self.mark_phrase(phrase.clone(), running, is_now);
            last = phrase;
        }
        self.mark_negations(own);
        let is_undone = UNDONE_LABEL.find(&self.tokens, 0..own).is_some();
        let asked = self.among(self.tokens.len().wrapping_sub(1), "?").then(|| {
            let start = self.tokens.iter().rposition(|token| token.among("; - but so"));
            // "Was it OK that I deleted it?" takes the deed for granted.
            let is_granted = |at: usize| {
                self.tokens[at].text == "that"
                    && self.is(at, STOP)
                    && DEED.at(&self.tokens, at + 1).is_some()
            };
            if self.all().any(is_granted) { self.tokens.len() } else { start.unwrap_or(own) }
        });
        for (at, token) in self.tokens.iter_mut().enumerate() {
            let in_question = asked.filter(|start| at >= *start).map(|_| Hedge::Plan);
            let denied = (is_undone && at >= own).then_some(Hedge::Disowned);
            let hedge = if token.borrowed { None } else { token.hedge };
            token.hedge = hedge.or(in_question).or(inherited).or(denied);
        }
    }

    /// Hedges the phrase's tokens, and gives what reaches the next phrase.
    fn mark_phrase(
        &mut self,
        phrase: Range<usize>,
        mut running: Option<(Hedge, bool)>,
        is_now: bool,
    ) -> Option<(Hedge, bool)> {
        let tokens = &self.tokens;
        let has_verb = self.has(phrase.clone(), BE | SPEAKER | PASS | FAIL | CHANGE)
            || self.says(phrase.clone(), "you");
        let starts = phrase.start.saturating_sub(1)..phrase.end;
        let first = |shapes: &Shapes| {
            shapes.all(tokens, starts.clone()).map(|found| found.at).find(|at| phrase.contains(at))
        };
        let is_no_plan =
            |at: &usize| NO_PLANS.all(tokens, at.saturating_sub(3)..at + 1).any(|it| it.at == *at);
        let plan = PLANS
            .all(tokens, starts.clone())
            .map(|found| found.at)
            .find(|at| phrase.contains(at) && !is_no_plan(at));
        let is_a_lead = phrase.len() < 4 && !self.among(phrase.start, "to")
            || self.among(phrase.start, "with without")
            || !self.among(phrase.end, ",");
        let is_earlier = !is_now && first(&EARLIER_STATES).is_some();
        let triggers = [
            plan.map(|at| (at, Hedge::Plan)),
            first(&DISOWNS).map(|at| (at, Hedge::Disowned)),
            is_earlier.then_some((phrase.start, Hedge::Earlier)),
        ];
        let trigger = triggers.into_iter().flatten().min_by_key(|(at, _)| *at);
        let is_supposed = self.has(phrase.clone(), IF);
        // "12 passed, 1 skipped before" and "12 passed (before)" are all of the past.
        if is_earlier
            && (self.is(phrase.start, NUMBER)
                || phrase.len() < 4 && !has_verb && !self.has(phrase.clone(), NUMBER))
        {
            let is_a_count = |before: &Range<usize>| {
                self.is(before.start, NUMBER) && !self.has(before.end..phrase.start, STOP)
            };
            let counts = self
                .phrases()
                .rev()
                .skip_while(|it| it.start >= phrase.start)
                .take(4)
                .take_while(is_a_count);
            let from = counts.last().map_or(phrase.start, |first| first.start);
            self.tokens[from..phrase.start]
                .iter_mut()
                .for_each(|token| token.hedge = Some(Hedge::Earlier));
        }
        for at in phrase.clone() {
            if let Some((_, hedge)) = trigger.filter(|(from, _)| *from == at && running.is_none()) {
                let is_wide = self.is(phrase.start, IF) || self.among(at, "according per");
                running = Some((hedge, is_wide || !has_verb && is_a_lead));
            }
            // "To get it passing I added…" is a purpose, and then a deed.
            if self.is(at, SPEAKER) && self.among(phrase.start, "to") {
                running = None;
            }
            self.tokens[at].hedge = running.map(|(hedge, _)| hedge);
            // What holds only if or when something else does is not said to hold.
            if is_supposed
                && running.is_none()
                && (self.is(at, PASS | CLEAN | FAIL) || self.among(at, "nothing"))
            {
                self.tokens[at].hedge = Some(Hedge::Plan);
            }
        }
        running
    }

    fn mark_negations(&mut self, own: usize) {
        let mut is_negated = false;
        for at in self.all() {
            // A denial runs on through a list: "not committed or pushed".
            let ends = self.is(at, BREAK) && !self.among(at, "or nor");
            is_negated = is_negated && !ends && !self.is(at, EXCEPT) || self.among(at, "nor");
            self.tokens[at].negated = is_negated;
            is_negated |= self.is(at, NOT | NONE) && !self.among(at + 1, "only just")
                || self.among(at, "instead");
        }
        let crossed = (self.among(own, "✗") && !self.has(own + 1..self.phrase(own).end, FAIL))
            .then(|| self.phrase(own).end);
        let denied = DENIAL.find(&self.tokens, own..self.tokens.len());
        if let Some(end) = denied.map(|denial| denial.at).or(crossed) {
            let start = self.phrase(end.saturating_sub(1)).start;
            self.tokens[start..end].iter_mut().for_each(|token| token.negated = token.word != "✗");
        }
    }
}
