//! Whose size a count is, by the words before it, and how firmly they say so.

use super::{Count, is_text};
use crate::reply::{
    grammar::{Frame, Noun},
    statement::{A_CHANGE, A_PART, Force, Subject},
    token::{Kind, Token},
    words::*,
};

impl<'s> Count<'s> {
    pub(super) fn subject(&self) -> (Subject, Force) {
        let frame = self.frame;
        let (noun, force) = match (frame.apart, frame.object) {
            (None, None) => (frame.subject, self.after_verb()),
            // "Sent PATH in batches of 40 lines"
            (None, Some(_))
                if self.is_linked_by("of") && !frame.last.is_some_and(Noun::is_file) =>
            {
                (frame.last, self.after_object())
            }
            // "PATH is a thorough piece of 40 lines"
            (None, Some(Noun::File(_) | Noun::Vague(_)))
                if self.verb_is(HAS) && matches!(frame.subject, Some(Noun::Path(_))) =>
            {
                (frame.subject, Force::Likely)
            }
            (None, object) => (object, self.after_object()),
            (Some(_), _) => self.set_apart(),
        };
        // "It is summed up in two words"
        // "The report covers PATH in 900 words"
        let in_so_many = if frame.object.is_some() && frame.subject.is_some_and(Noun::is_file) {
            Force::IfSo
        } else {
            Force::Likely
        };
        let force = if self.is_linked_by("in") { force.weakest(in_so_many) } else { force };
        let (subject, certainty) = self.identify(noun);
        let tense = if frame.phrase & NOW == 0 { 0 } else { PAST };
        let mood = Force::hedged_by(frame.mood & !tense).unwrap_or(Force::Firm);
        (subject, mood.weakest(force).weakest(certainty).weakest(self.inherited(noun)))
    }

    fn verb_is(&self, classes: Classes) -> bool {
        self.frame.verb.is_some_and(|verb| verb & classes != 0)
    }

    fn is_linked_by(&self, words: &str) -> bool {
        self.frame.link.is_some_and(|link| is_among(link, words))
    }

    /// "now 40 lines", "for a total of 40 lines"
    fn is_insisted(&self) -> bool {
        self.frame.phrase & (NOW | TOTAL) != 0 && !self.verb_is(CHANGE)
    }

    fn is_moved_on(&self) -> bool {
        self.frame.phrase & (NOW | TOTAL) != 0 && self.frame.apart.is_some()
    }

    /// "PATH has 40 lines", "I added 40 lines", "PATH landed on 40 lines"
    fn after_verb(&self) -> Force {
        let is_of_a_file = self.frame.subject.is_some_and(Noun::is_file);
        if self.frame.verb.is_none() {
            Force::Firm
        } else if self.verb_is(RESIZE) {
            self.resized()
        } else if self.verb_is(CHANGE | EDIT) && !self.is_insisted() {
            Force::Hedged(A_CHANGE)
        } else if self.verb_is(WRITE) {
            // Lines may be written into a file that has others. Rows are written all at once.
            let is_whole = !is_text(self.metrics) || self.is_adjective() || is_of_a_file;
            if is_whole { Force::Firm } else { Force::Likely }
        } else if self.frame.subject == Some(Noun::Speaker)
            && self.sentence.back(self.quantity.span.start, 1).spells("is")
            && self.verb_is(TELLS)
        {
            // "their sheet, which I hear is 40 rows"
            Force::IfSo
        } else if self.verb_is(HAS | TELLS) || self.is_insisted() {
            Force::Firm
        } else if is_of_a_file {
            if self.frame.link.is_some() { Force::Likely } else { Force::AtMost }
        } else {
            Force::IfSo
        }
    }

    /// "It grew to 40 lines", but not "it grew 40 lines"
    fn resized(&self) -> Force {
        if self.is_linked_by("to at with") { Force::Firm } else { Force::Hedged(A_CHANGE) }
    }

    /// "a report of 40 lines", "trimmed PATH to 40 lines", "updated PATH with 40 lines"
    fn after_object(&self) -> Force {
        if self.frame.subject == Some(Noun::Other)
            && !matches!(self.frame.object, Some(Noun::Path(_)))
        {
            Force::IfSo
        } else if self.frame.verb.is_none()
            || self.verb_is(WRITE | HAS | TELLS)
            || self.is_insisted()
        {
            Force::Firm
        } else if self.verb_is(RESIZE) {
            self.resized()
        } else if self.is_linked_by("with") && self.is_of_a_new_file() {
            Force::Firm
        } else if self.verb_is(CHANGE | EDIT) && !self.is_linked_by("to") {
            Force::AtMost
        } else {
            Force::Likely
        }
    }

    /// "Added PATH with 40 lines"
    fn is_of_a_new_file(&self) -> bool {
        let at = self.quantity.span.start;
        self.sentence.back(at, 2).is_path() && self.sentence.back(at, 3).spells("added")
    }

    /// A count in a phrase of its own: "PATH: 40 lines", "wrote my notes to PATH (40 lines)".
    fn set_apart(&self) -> (Option<Noun<'s>>, Force) {
        let Frame { subject, object, last, verb, apart, .. } = self.frame;
        // Brackets speak of what is right before them.
        let object =
            if apart == Some("(") && (last == Some(Noun::Other) || object == Some(Noun::Files)) {
                object.and(last)
            } else {
                object
            };
        let is_changed = self.verb_is(CHANGE | EDIT) && !self.is_moved_on();
        let file = last.filter(|noun| noun.is_file()).or(subject.filter(|noun| noun.is_file()));
        match object.or(subject).filter(|noun| *noun != Noun::Speaker) {
            None if is_changed => (None, Force::Hedged(A_CHANGE)),
            Some(noun) if noun.is_file() && is_changed => (Some(noun), Force::AtMost),
            noun if noun.is_none_or(Noun::is_file) => {
                let is_plain = verb.is_none() || self.verb_is(WRITE | HAS | TELLS | RESIZE);
                (noun, if is_plain || self.is_moved_on() { Force::Firm } else { Force::Likely })
            }
            // The nearest thing is no file, but the count may be of one all the same.
            Some(Noun::Part) if self.is_moved_on() => (file, Force::AtMost),
            Some(Noun::Other) if self.is_moved_on() => (file, Force::Likely),
            Some(Noun::Other) if object.is_some() && verb.is_some() && !is_changed => {
                let is_beside = last == file || file.is_some() && apart != Some("(");
                (file, if is_beside || self.is_cited() { Force::Likely } else { Force::IfSo })
            }
            _ if last == file => (file, Force::AtMost),
            noun => (noun, Force::Firm),
        }
    }

    /// "40 lines, 300 words, receipt ID", where the figures are the receipt's.
    fn is_cited(&self) -> bool {
        let rest = self.sentence.tokens[self.quantity.span.end..].iter().take(8);
        let is_in_brackets = self.frame.apart == Some("(");
        rest.take_while(|token| !(token.is_unknown() || is_in_brackets && token.marks(")")))
            .any(|token| token.kind == Kind::Id)
    }

    /// The file that a noun stands for, and how surely.
    fn identify(&self, noun: Option<Noun>) -> (Subject, Force) {
        match noun {
            Some(Noun::Path(path)) => (Subject::Path(path.into()), Force::Firm),
            Some(Noun::Grid(_)) if is_text(self.metrics) => (Subject::Unsaid, Force::IfSo),
            Some(Noun::File(word) | Noun::Grid(word)) => (Subject::Noun(word.into()), Force::Firm),
            Some(Noun::Vague(word)) => (Subject::Noun(word.into()), Force::Loose),
            Some(Noun::Files) => (Subject::Several, Force::Firm),
            Some(Noun::It) => (self.only_path().unwrap_or(Subject::Unsaid), self.antecedent()),
            Some(Noun::Part) => (Subject::Unsaid, Force::Hedged(A_PART)),
            Some(Noun::Other) => (Subject::Unsaid, Force::IfSo),
            None if self.setting.earlier.part && self.frame.phrase & (NOW | TOTAL) == 0 => {
                (Subject::Unsaid, Force::AtMost)
            }
            None if self.sentence.tokens.iter().any(Token::is_unknown)
                && !self.quantity.is_labelled() =>
            {
                (Subject::Unsaid, Force::Likely)
            }
            None | Some(Noun::Speaker) => (Subject::Unsaid, Force::Firm),
        }
    }

    /// The path before the count, if its sentence has but one.
    fn only_path(&self) -> Option<Subject> {
        let mut paths =
            self.sentence.tokens.iter().enumerate().filter(|(_, token)| token.is_path());
        let (at, path) = paths.next()?;
        (at < self.quantity.at && paths.next().is_none()).then(|| Subject::Path(path.text.into()))
    }

    /// How surely "it" is a file, given what else this sentence and the last have named.
    fn antecedent(&self) -> Force {
        let named = self.setting.earlier.and(self.sentence, self.quantity.at);
        if !named.part && !named.other {
            Force::Firm
        } else if named.file || self.frame.phrase & NOW != 0 {
            Force::Likely
        } else if named.part {
            Force::AtMost
        } else {
            Force::IfSo
        }
    }

    /// What a heading such as "Changes:" makes of a count of `noun`.
    fn inherited(&self, noun: Option<Noun>) -> Force {
        match self.setting.inherited {
            _ if self.frame.phrase & NOW != 0 => Force::Firm,
            Force::Likely if noun.is_some() => Force::Firm,
            Force::Hedged(A_CHANGE | A_PART) if self.verb_is(HAS) && noun.is_some() => Force::Firm,
            Force::Hedged(A_CHANGE | A_PART) if matches!(noun, Some(Noun::Path(_))) => {
                Force::AtMost
            }
            inherited => inherited,
        }
    }
}
