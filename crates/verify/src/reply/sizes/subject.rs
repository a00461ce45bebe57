//! The words before a count, which say whose size it is.

mod unknown;

use super::{HEDGE, Setting, is_adjective, is_text};
use crate::reply::{
    quantity::Quantity,
    sentence::Sentence,
    statement::{A_CHANGE, A_PART, Force, Subject},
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
                if self.ends_a_sum(governor, at) {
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
            } else if self.is_resized_by(token) {
                return (subject, Force::Hedged(A_CHANGE));
            } else if self.may_be_an_addition(token, quantity) {
                self.force = self.force.weakest(Force::AtMost);
            } else if self.starts_the_clause(token, &subject) {
                break;
            } else if is_strange(token) {
                return self.past_unknown(subject, at, quantity);
            }
            self.seen |= token.classes;
        }
        self.at_the_start(subject, quantity)
    }

    /// "PATH and PATH total 40 lines"
    fn ends_a_sum(&self, governor: usize, at: usize) -> bool {
        let sentence = self.sentence;
        let word = sentence.get(governor);
        word.spells("and")
            && sentence
                .get(
                    sentence.skip_back(governor, |token| token.is_mark() || token.kind == Kind::Id),
                )
                .is_path()
            && !sentence.get(at + 1).marks("(:")
            && self.seen & (HAS | TOTAL) == HAS | TOTAL
    }

    /// "I wrote 40 lines", but not "I wrote 40 lines to PATH"
    fn may_be_an_addition(&self, token: &Token, quantity: &Quantity) -> bool {
        let sentence = self.sentence;
        token.is(WRITE)
            && self.apart.is_none()
            && is_text(self.metrics)
            && !is_adjective(sentence, quantity)
            && self.seen & TOTAL == 0
            && !sentence.get(quantity.span.end).spells("to")
    }

    /// "It grew 40 lines", but not "it grew to 40 lines"
    fn is_resized_by(&self, token: &Token) -> bool {
        token.is(RESIZE) && self.seen & PREPOSITION == 0 && !token.spells("leaves leaving")
    }

    /// The "but" of "the intro is short but has 40 lines".
    fn starts_the_clause(&self, token: &Token, subject: &Subject) -> bool {
        token.is(CONJUNCTION)
            && (*subject != Subject::Unsaid
                || self.seen & (HAS | WRITE) != 0 && !token.spells("and"))
    }

    /// The walk has reached the start of the sentence, or of its clause.
    fn at_the_start(&mut self, subject: Subject, quantity: &Quantity) -> (Subject, Force) {
        let sentence = self.sentence;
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
        let force = self
            .force
            .weakest(self.mood(at, governor))
            .weakest(self.vagueness(at, governor))
            .weakest(self.inherited(self.sentence.get(at)));
        (subject, force)
    }

    /// "PATH has", "PATH, now"
    fn is_predicated(&self) -> bool {
        self.seen & (HAS | NOW) != 0
    }

    /// What the words before the subject make of the count: "I expect PATH has", "the old PATH".
    fn mood(&self, at: usize, governor: &Token) -> Force {
        let (sentence, is_predicated) = (self.sentence, self.is_predicated());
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
        let hedges = mood & (UNREAL | HEARSAY)
            | governor.classes & (tense | object)
            | mood & tense & !FILLER;
        // "Added PATH (3 lines)" may give the file's size or the change's.
        let may_be_whole =
            sentence.get(at).is_path() && mood & (UNREAL | HEARSAY | PAST | NEGATION) == 0;
        match Force::hedged_by(hedges) {
            Some(_) if may_be_whole => Force::AtMost,
            hedge => hedge.unwrap_or(Force::Firm),
        }
    }

    /// How far the subject may be another thing: "the vendor's file", "edited PATH (3 lines)".
    fn vagueness(&self, at: usize, governor: &Token) -> Force {
        let token = self.sentence.get(at);
        let is_qualified =
            !token.is_path() && (governor.is_unknown() && !token.is(PRONOUN) || governor.is(PART));
        let is_another = is_qualified && (governor.text.contains(['\'', '’']) || token.is(GRID));
        let is_edited = governor.is(EDIT) && !self.is_predicated() && !governor.spells("rewrote");
        if self.is_of_nothing(token) || is_another {
            Force::IfSo
        } else if is_qualified {
            Force::Loose
        } else if self.may_mean_a_part(at)
            || is_edited
            || token.kind == (Kind::Path { placed: true })
        {
            Force::AtMost
        } else {
            Force::Firm
        }
    }

    /// The "it" of "I added a glossary. It has 40 lines."
    fn may_mean_a_part(&self, at: usize) -> bool {
        let earlier = &self.sentence.tokens[..at];
        self.sentence.get(at).is(PRONOUN)
            && self.seen & TOTAL == 0
            && (earlier.iter().any(|token| token.is(PART)) || self.setting.after_part)
            && !(self.seen & NOW != 0 && earlier.iter().any(Token::is_path))
    }

    /// The "it" of "I sent the team a message. It has 40 words."
    fn is_of_nothing(&self, token: &Token) -> bool {
        token.is(PRONOUN)
            && self.setting.after_no_file
            && !self.sentence.tokens.iter().any(|token| token.is_path() || token.kind == Kind::Id)
    }

    /// What a heading such as "Changes:" makes of a count with this subject.
    fn inherited(&self, subject: &Token) -> Force {
        match self.setting.inherited {
            _ if self.seen & NOW != 0 => Force::Firm,
            Force::Hedged(A_CHANGE | A_PART) if self.is_predicated() => Force::Firm,
            Force::Hedged(A_CHANGE | A_PART) if subject.is_path() => Force::AtMost,
            inherited => inherited,
        }
    }
}

/// A literal, or a word that may stand for something other than the file: "the glossary".
fn is_strange(token: &Token) -> bool {
    const LINKS: Classes = FILLER | DETERMINER | PREPOSITION | JOINER | CONJUNCTION;
    const VERBS: Classes = HAS | WRITE | RESIZE | EDIT;
    token.is_literal()
        || token.kind == Kind::Word
            && !token.is(LINKS | VERBS | NOW | TOTAL | SEVERAL)
            && token.metrics.is_empty()
}
