//! The words before a count, which say whose size it is.

use super::{HEDGE, Setting, is_text};
use crate::reply::{
    quantity::Quantity,
    sentence::Sentence,
    statement::{A_CHANGE, A_PART, Force, Subject, UNTIED},
    token::{Kind, Token},
    words::*,
};

/// A walk back from a count to whatever it is the size of.
pub(super) struct Walk<'s, 'a> {
    sentence: &'s Sentence<'a>,
    setting: &'s Setting<'s>,
    metrics: &'static [&'static str],
    /// The classes of the words passed.
    pub seen: Classes,
    /// The first mark passed, such as the colon of `PATH: 3 lines`.
    apart: Option<char>,
    force: Force,
}

impl<'s, 'a> Walk<'s, 'a> {
    pub fn new(
        sentence: &'s Sentence<'a>,
        setting: &'s Setting<'s>,
        metrics: &'static [&'static str],
    ) -> Self {
        Self { sentence, setting, metrics, seen: 0, apart: None, force: Force::Firm }
    }

    /// Whose size the count is, and how firmly the words before it say so.
    pub fn subject(&mut self, quantity: &Quantity) -> (Subject, Force) {
        let sentence = self.sentence;
        let mut at = quantity.span.start;
        let mut subject = Subject::Unsaid;
        let is_adjective = sentence.get(quantity.at + 1).marks("-") && !quantity.is_labelled();
        while let Some(previous) = self.step(at) {
            at = previous;
            let token = sentence.get(at);
            if let Some(named) = self.whole(token) {
                if subject == Subject::Unsaid
                    || token.is_path() && !matches!(subject, Subject::Path(_))
                {
                    subject = named;
                }
                self.seen |= token.classes & SEVERAL;
                let governor =
                    sentence.skip_back(at, |token| token.is(DETERMINER) && !token.is(PRONOUN));
                let word = sentence.get(governor);
                if word.spells("and")
                    && sentence
                        .get(
                            sentence.skip_back(governor, |token| {
                                token.is_mark() || token.kind == Kind::Id
                            }),
                        )
                        .is_path()
                    && !sentence.get(at + 1).marks("(:")
                    && self.seen & (HAS | TOTAL) == HAS | TOTAL
                {
                    self.seen |= SEVERAL;
                }
                if token.is_path() && self.is_where_it_is(governor, at) {
                    return self.settle(subject, at, &Token::EDGE);
                }
                if word.is(PREPOSITION) || word.marks("(") || token.spells("which that") {
                    // "The summary in PATH" is not the file, so read on.
                    continue;
                }
                return self.settle(subject, at, word);
            }

            if token.spells("left") && sentence.get(at + 1).spells("with")
                || token.spells("add adds") && sentence.get(at + 1).spells("up")
            {
                self.seen |= HAS | if token.spells("left") { 0 } else { TOTAL | SEVERAL };
                continue;
            }
            if let Some(hedge) = self.hedge(at) {
                return (subject, hedge);
            }
            if token.is(EDIT) && self.seen & (NOW | TOTAL) == 0 {
                self.force = self.force.weakest(if self.apart.is_none() && self.seen & HAS == 0 {
                    Force::Hedged(A_CHANGE)
                } else {
                    Force::AtMost
                });
            } else if token.is(RESIZE)
                && self.seen & PREPOSITION == 0
                && !token.spells("leaves leaving")
            {
                return (subject, Force::Hedged(A_CHANGE));
            } else if token.is(WRITE)
                && self.apart.is_none()
                && is_text(self.metrics)
                && !is_adjective
                && self.seen & TOTAL == 0
                && !sentence.get(quantity.span.end).spells("to")
            {
                self.force = self.force.weakest(Force::AtMost);
            } else if token.is(CONJUNCTION)
                && (subject != Subject::Unsaid
                    || self.seen & (HAS | WRITE) != 0 && !token.spells("and"))
            {
                break;
            } else if token.is_literal()
                || token.kind == Kind::Word
                    && !token.is(FILLER
                        | DETERMINER
                        | HAS
                        | PREPOSITION
                        | JOINER
                        | NOW
                        | TOTAL
                        | WRITE
                        | RESIZE
                        | EDIT
                        | SEVERAL
                        | CONJUNCTION)
                    && token.metrics.is_empty()
            {
                return self.past_unknown(subject, at, quantity);
            }
            self.seen |= token.classes;
        }
        let is_insisted = self.seen & NOW != 0;
        // "Rows 30 to 45 of PATH, 16 rows" counts the range.
        if sentence.get(0).is(LOCATOR)
            && sentence.get(1).is_numeric()
            && quantity.at > 1
            && self.seen & HAS == 0
        {
            self.force = self.force.weakest(Force::AtMost);
        }
        if subject == Subject::Unsaid && self.setting.after_part && self.seen & (NOW | TOTAL) == 0 {
            self.force = self.force.weakest(Force::AtMost);
        }
        (subject, if is_insisted { self.force } else { self.force.weakest(self.setting.inherited) })
    }

    /// The place before `at` that matters, past marks, ids, closed brackets and other counts.
    fn step(&mut self, mut at: usize) -> Option<usize> {
        let sentence = self.sentence;
        loop {
            at = at.checked_sub(1)?;
            let token = sentence.get(at);
            match token.kind {
                Kind::Mark(')' | ']') => {
                    let open = sentence.skip_back(at, |token| !token.marks("(["));
                    let holds_path = sentence
                        .tokens
                        .get(open..at)
                        .is_some_and(|inside| inside.iter().any(Token::is_path));
                    if open < at && !holds_path {
                        at = open;
                    }
                }
                Kind::Mark(mark) => self.apart = self.apart.or(Some(mark)),
                Kind::Number(_) | Kind::Figure => {
                    // The hedge of another count, as in "from about 900 lines", is its own.
                    let own = |token: &Token| token.is(ESTIMATE) || token.spells("from was not");
                    while own(sentence.back(at, 1))
                        && (self.seen & (NOW | PREPOSITION) != 0
                            || !sentence.back(at, 1).spells("from was"))
                    {
                        at -= 1;
                    }
                }
                Kind::Id => {}
                _ => return Some(at),
            }
        }
    }

    /// Whether the path at `at` is the subject although a preposition governs it:
    /// "The guide lives at PATH and has 3 lines", "line 7 of PATH, which has 3 lines".
    fn is_where_it_is(&self, governor: usize, at: usize) -> bool {
        let sentence = self.sentence;
        let verb = sentence.back(governor, 1);
        let is_located = sentence.get(governor).spells("at in")
            && (verb.spells("is lives sits saved") || verb.text.ends_with("'s"))
            && !sentence.tokens[..governor].iter().any(|token| token.is(PART | CHANGE));
        let is_described = sentence.get(at + 1).marks(",")
            && sentence.get(at + 2).spells("which")
            && (!sentence.lead(at).iter().any(|token| token.is(PART) || token.is_unknown())
                && self.metrics[0] != "chars"
                && self.metrics[0] != "words");
        self.seen & HAS != 0 && (is_located || is_described)
    }

    fn whole(&self, token: &Token) -> Option<Subject> {
        let is_noun = token.is(WHOLE)
            || token.is(GRID) && !is_text(self.metrics)
            || token.kind == Kind::Word
                && token.metrics.is_empty()
                && (self.setting.names_a_file)(token.text);
        if token.is_path() {
            Some(Subject::Path(token.text.into()))
        } else if token.is(PRONOUN) || is_noun && token.is(SEVERAL) {
            Some(Subject::Unsaid)
        } else {
            is_noun.then(|| Subject::Noun(token.text.into()))
        }
    }

    /// What the word at `at` makes of the count, if it rules out a total.
    fn hedge(&mut self, at: usize) -> Option<Force> {
        let token = self.sentence.get(at);
        let is_aside = self.sentence.back(at, 1).spells("as")
            || token.spells("summary") && at == 0 && self.apart.is_some();
        // "Added a glossary, now 1,204 lines" has moved on from the change.
        let has_moved_on = self.apart.is_some_and(|mark| mark != '(') && self.seen & NOW != 0;
        if token.is(HEDGE) && (is_aside || has_moved_on) {
            self.force = self.force.weakest(Force::AtMost);
            return None;
        }
        Force::hedged_by(token.classes & HEDGE)
    }

    /// The subject stands at `at`, after `governor`. What is left to heed is the mood of its clause.
    fn settle(&self, subject: Subject, at: usize, governor: &Token) -> (Subject, Force) {
        let (sentence, token) = (self.sentence, self.sentence.get(at));
        let is_predicated = self.seen & (HAS | NOW) != 0;
        let lead = sentence.lead(at);
        let lead = lead
            .rsplit(|token| token.marks(":") && is_predicated || token.spells("confirm"))
            .next()
            .unwrap_or(lead);
        let mood = lead
            .iter()
            .enumerate()
            .filter(|(at, _)| *at == 0 || !lead[at - 1].spells("as"))
            .fold(0, |classes, (_, token)| classes | token.classes);
        let tense = if self.seen & NOW == 0 { PAST } else { 0 };
        let object = if is_predicated { 0 } else { CHANGE | NEGATION };
        let mut force = self.force;
        if let Some(hedge) = Force::hedged_by(
            mood & (UNREAL | HEARSAY)
                | governor.classes & (tense | object)
                | mood & tense & !FILLER,
        ) {
            // "Added PATH (3 lines)" may give the file's size or the change's.
            let may_be_whole = token.is_path() && mood & (UNREAL | HEARSAY | PAST | NEGATION) == 0;
            force = force.weakest(if may_be_whole { Force::AtMost } else { hedge });
        }
        let is_qualified =
            !token.is_path() && (governor.is_unknown() && !token.is(PRONOUN) || governor.is(PART));
        let follows_part =
            sentence.tokens[..at].iter().any(|token| token.is(PART)) || self.setting.after_part;
        let is_vague = token.is(PRONOUN)
            && self.seen & TOTAL == 0
            && follows_part
            && !sentence.tokens[..at].iter().any(|token| token.is_path() && self.seen & NOW != 0);
        let is_of_nothing = token.is(PRONOUN)
            && self.setting.after_no_file
            && !sentence.tokens.iter().any(|token| token.is_path() || token.kind == Kind::Id);
        if is_of_nothing || is_qualified && (governor.text.contains(['\'', '’']) || token.is(GRID))
        {
            force = force.weakest(Force::IfSo);
        } else if is_qualified {
            force = force.weakest(Force::Loose);
        } else if is_vague
            || governor.is(EDIT) && !is_predicated && !governor.spells("rewrote")
            || token.kind == (Kind::Path { placed: true })
        {
            force = force.weakest(Force::AtMost);
        }
        match self.setting.inherited {
            _ if self.seen & NOW != 0 => {}
            Force::Hedged(A_CHANGE | A_PART) if is_predicated => {}
            Force::Hedged(A_CHANGE | A_PART) if token.is_path() => {
                force = force.weakest(Force::AtMost)
            }
            inherited => force = force.weakest(inherited),
        }
        (subject, force)
    }

    /// The walk has met a word that it does not know, at `at`.
    fn past_unknown(
        &mut self,
        subject: Subject,
        at: usize,
        quantity: &Quantity,
    ) -> (Subject, Force) {
        let sentence = self.sentence;
        let earlier = &sentence.tokens[..=at];
        let classes = earlier.iter().fold(0, |classes, token| classes | token.classes);
        let clause = sentence.lead(at).iter().fold(0, |classes, token| classes | token.classes);
        let next = sentence.get(at + 1);
        // "PATH covers pricing and has 3 lines"
        let shares_subject = self.seen & HAS != 0 && (next.is(CONJUNCTION) || next.marks(","));
        let opener =
            sentence.skip(0, |token| token.is(DETERMINER) && !token.is(PRONOUN) || token.is_mark());
        if shares_subject
            && subject == Subject::Unsaid
            && let Some(whole) = self.whole(sentence.get(opener)).filter(|_| opener < at)
        {
            let has_rival = earlier[opener + 1..]
                .iter()
                .any(|token| token.is_path() || token.is(PRONOUN | UNREAL));
            let (subject, force) = self.settle(whole, opener, &Token::EDGE);
            return (subject, force.weakest(if has_rival { Force::Loose } else { Force::Firm }));
        }
        let is_set_apart = self.apart.is_some() && self.seen & HAS == 0;
        if let Some(hedge) = Force::hedged_by(clause & (HEDGE & !NEGATION))
            .filter(|_| self.seen & NOW == 0 || !is_set_apart)
        {
            return (subject, hedge);
        }
        // In "the notes on PATH are 3 lines", the path is not the subject.
        let is_relative =
            sentence.tokens[at..quantity.at].iter().any(|token| token.spells("which that"));
        if self.seen & HAS != 0 && !is_relative {
            let is_verb_phrase = self.whole(sentence.back(at, 1)).is_some();
            return (subject, if is_verb_phrase { Force::AtMost } else { Force::IfSo });
        }
        // A figure that is set apart and handed over with its receipt is the measurement.
        let cited = sentence.tokens[quantity.span.end..].iter().take(8).take_while(|token| {
            token.is_mark()
                || token.is_numeric()
                || !token.metrics.is_empty()
                || token.is(FILLER | JOINER)
                || token.kind == Kind::Id
                || token.is_path()
        });
        let is_cited = cited.clone().any(|token| token.kind == Kind::Id)
            && (self.apart != Some('(')
                || cited.take_while(|token| !token.marks(")")).any(|token| token.kind == Kind::Id));
        let is_summed = sentence.get(quantity.span.end).spells("in")
            && sentence.get(quantity.span.end + 1).spells("all total");
        let is_insisted = (self.seen & (NOW | TOTAL) != 0
            || is_summed && earlier.iter().any(Token::is_path))
            && (is_set_apart || subject != Subject::Unsaid)
            && classes & PART == 0;
        let is_label = at == 0 || at == 1 && subject == Subject::Unsaid;
        let force = if is_insisted
            || is_set_apart
                && is_cited
                && !is_label
                && classes & (HEDGE | EDIT | MENDED) == 0
                && !matches!(quantity.value, 0..=9)
        {
            Force::Firm
        } else if self.whole(sentence.back(at, 1)).is_some()
            || is_set_apart
                && !next.marks("(")
                && sentence.get(quantity.span.end).kind != Kind::Word
                && !self.sentence.back(quantity.span.start, 1).spells("at")
            || subject != Subject::Unsaid
        {
            Force::Loose
        } else {
            Force::IfSo
        };
        let force = if classes & UNREAL != 0 && subject == Subject::Unsaid {
            Force::Hedged(UNTIED)
        } else {
            force
        };
        (subject, self.force.weakest(force).weakest(self.setting.inherited))
    }
}
