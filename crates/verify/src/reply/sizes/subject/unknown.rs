//! What is left of a count when a word that the reader does not know stands before it.

use super::Walk;
use crate::reply::{
    quantity::Quantity,
    sizes::HEDGE,
    statement::{Force, Subject, UNTIED},
    token::{Kind, Token},
    words::*,
};

impl Walk<'_, '_> {
    /// The walk has met a word that it does not know, at `at`.
    pub(super) fn past_unknown(
        &self,
        subject: Subject,
        at: usize,
        quantity: &Quantity,
    ) -> (Subject, Force) {
        let sentence = self.sentence;
        let has_subject = subject != Subject::Unsaid;
        if !has_subject && let Some(shared) = self.shared_subject(at) {
            return shared;
        }
        if let Some(hedge) = Force::hedged_by(classes(sentence.lead(at)) & HEDGE & !NEGATION)
            .filter(|_| self.seen & NOW == 0 || !self.is_set_apart())
        {
            return (subject, hedge);
        }
        let follows_a_file = self.whole(sentence.back(at, 1)).is_some();
        // In "the notes on PATH are 3 lines", the path is not the subject.
        let is_relative =
            sentence.tokens[at..quantity.at].iter().any(|token| token.spells("which that"));
        if self.seen & HAS != 0 && !is_relative {
            return (subject, if follows_a_file { Force::AtMost } else { Force::IfSo });
        }
        let force = if classes(&sentence.tokens[..=at]) & UNREAL != 0 && !has_subject {
            Force::Hedged(UNTIED)
        } else if self.is_insisted(at, quantity, has_subject)
            || self.is_handed_over(at, quantity, has_subject)
        {
            Force::Firm
        } else if follows_a_file || self.stands_alone(at, quantity) || has_subject {
            Force::Loose
        } else {
            Force::IfSo
        };
        (subject, self.force.weakest(force).weakest(self.setting.inherited))
    }

    /// "PATH covers pricing and has 3 lines"
    fn shared_subject(&self, at: usize) -> Option<(Subject, Force)> {
        let (sentence, next) = (self.sentence, self.sentence.get(at + 1));
        let shares_subject = self.seen & HAS != 0 && (next.is(CONJUNCTION) || next.marks(","));
        let opener =
            sentence.skip(0, |token| token.is(DETERMINER) && !token.is(PRONOUN) || token.is_mark());
        let whole = self.whole(sentence.get(opener)).filter(|_| shares_subject && opener < at)?;
        let has_rival = sentence.tokens[opener + 1..=at]
            .iter()
            .any(|token| token.is_path() || token.is(PRONOUN | UNREAL));
        let (subject, force) = self.settle(whole, opener, &Token::EDGE);
        Some((subject, force.weakest(if has_rival { Force::Loose } else { Force::Firm })))
    }

    /// "Tidied the prose: 40 lines"
    fn is_set_apart(&self) -> bool {
        self.apart.is_some() && self.seen & HAS == 0
    }

    /// "Tidied the prose, now 40 lines", "PATH covers pricing, 40 lines in all"
    fn is_insisted(&self, at: usize, quantity: &Quantity, has_subject: bool) -> bool {
        let (sentence, earlier) = (self.sentence, &self.sentence.tokens[..=at]);
        let is_summed = sentence.get(quantity.span.end).spells("in")
            && sentence.get(quantity.span.end + 1).spells("all total");
        (self.seen & (NOW | TOTAL) != 0 || is_summed && earlier.iter().any(Token::is_path))
            && (self.is_set_apart() || has_subject)
            && classes(earlier) & PART == 0
    }

    /// "Tidied the prose: 40 lines (ID)", where the figure is the receipt's measurement.
    fn is_handed_over(&self, at: usize, quantity: &Quantity, has_subject: bool) -> bool {
        let is_label = at == 0 || at == 1 && !has_subject;
        self.is_set_apart()
            && self.is_cited(quantity)
            && !is_label
            && classes(&self.sentence.tokens[..=at]) & (HEDGE | EDIT | MENDED) == 0
            && quantity.value > 9
    }

    /// "40 lines, 300 words, receipt ID"
    fn is_cited(&self, quantity: &Quantity) -> bool {
        let cited = self.sentence.tokens[quantity.span.end..].iter().take(8).take_while(|token| {
            token.is_mark()
                || token.is_numeric()
                || !token.metrics.is_empty()
                || token.is(FILLER | JOINER)
                || token.kind == Kind::Id
                || token.is_path()
        });
        cited.clone().any(|token| token.kind == Kind::Id)
            && (self.apart != Some('(')
                || cited.take_while(|token| !token.marks(")")).any(|token| token.kind == Kind::Id))
    }

    /// "Tidied the prose, 40 lines."
    fn stands_alone(&self, at: usize, quantity: &Quantity) -> bool {
        let sentence = self.sentence;
        self.is_set_apart()
            && !sentence.get(at + 1).marks("(")
            && sentence.get(quantity.span.end).kind != Kind::Word
            && !sentence.back(quantity.span.start, 1).spells("at")
    }
}

fn classes(tokens: &[Token]) -> Classes {
    tokens.iter().fold(0, |classes, token| classes | token.classes)
}
