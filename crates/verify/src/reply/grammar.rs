//! A shallow parse. One pass from left to right notes, for each token, what has been said up to it:
//! of what, with which verb, and in which mood.

mod mood;
mod role;

pub(super) use self::role::Noun;
use self::role::Role;
use super::{token::Token, words::*};

/// How far a sentence has got, at one of its tokens.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame<'a> {
    pub subject: Option<Noun<'a>>,
    /// The classes of the subject's verbs, which are none for a verb that is not known.
    pub verb: Option<Classes>,
    /// The main noun since then: the "glossary" of "added a glossary to PATH".
    pub object: Option<Noun<'a>>,
    /// The last noun, main or not.
    pub last: Option<Noun<'a>>,
    /// The preposition since the last noun or verb.
    pub link: Option<&'a str>,
    /// The boundary since the last noun or verb, such as the colon of "PATH: 3 lines".
    pub apart: Option<&'a str>,
    /// The classes of the words of this phrase.
    pub phrase: Classes,
    /// The moods of the clause, which may span phrases: "would be 40 lines and 300 words".
    pub mood: Classes,
    /// The moods of this phrase alone, and of a condition or a label that opens the sentence.
    pub own_mood: Classes,
}

pub(super) fn parse<'a>(tokens: &[Token<'a>]) -> Vec<Frame<'a>> {
    let mut parser = Parser::default();
    let (mut outer, mut previous) = (Vec::new(), Role::Boundary);
    let neighbour = |at: usize| tokens.get(at).unwrap_or(&Token::EDGE);
    let step = |(at, token): (usize, &Token<'a>)| {
        let (before, after) = (neighbour(at.wrapping_sub(1)), neighbour(at + 1));
        let role = Role::of(before, token, after, previous);
        if token.marks("([") {
            outer.push((parser, previous));
        }
        if token.marks(")]")
            && let Some((resumed, role)) = outer.pop()
        {
            (parser, previous) = (resumed.after_brackets(&parser), role);
            return parser.frame;
        }
        // "It should be brief and have 40 lines"
        let is_infinitive = before.spells("and") && token.spells("be contain have");
        let carried = if is_infinitive { parser.frame.mood & UNREAL } else { 0 };
        parser.take(token, role, previous);
        parser.set_mood(carried | mood::of(before, token, after));
        parser.frame.phrase |= token.classes;
        if role != Role::Filler {
            previous = role;
        }
        parser.frame
    };
    tokens.iter().enumerate().map(step).collect()
}

#[derive(Clone, Copy, Default)]
struct Parser<'a> {
    frame: Frame<'a>,
    /// The noun that is the subject if a verb comes next.
    candidate: Option<Noun<'a>>,
    /// The last noun is the main one.
    last_is_main: bool,
    /// This phrase has a verb.
    has_verb: bool,
    /// The object before this phrase's first number. What is counted is no object.
    counted: Option<Option<Noun<'a>>>,
    /// The sentence's first phrase is over.
    has_opened: bool,
    /// The moods that hold for the rest of the sentence.
    opening: Classes,
}

impl<'a> Parser<'a> {
    fn take(&mut self, token: &Token<'a>, role: Role<'a>, previous: Role) {
        match role {
            Role::Boundary => self.boundary(token),
            Role::Preposition => self.frame.link = Some(token.text),
            Role::Number => {
                self.counted = self.counted.or(Some(self.frame.object));
                self.candidate = None;
            }
            Role::Noun(noun) => {
                self.noun(token, noun, matches!(previous, Role::Noun(_)));
                if token.spells("it's") {
                    self.verb(HAS);
                }
            }
            Role::Relative => self.relative(),
            Role::Verb(classes) => self.verb(classes),
            Role::Determiner | Role::Filler => {}
        }
    }

    fn set_mood(&mut self, moods: Classes) {
        self.frame.mood |= moods;
        self.frame.own_mood |= moods;
    }

    fn boundary(&mut self, token: &Token<'a>) {
        let frame = &mut self.frame;
        // "If you like, …", "Yesterday, …", "Target: …"
        let is_opening = frame.subject.is_none() && self.counted.is_none() && !token.spells("and");
        if is_opening && !self.has_opened || frame.phrase & CONDITION != 0 {
            self.opening = frame.own_mood & !NEGATION;
        }
        // "It does not have 40 lines and 300 words" denies both.
        if !(self.counted.is_some() && token.spells("and")) {
            frame.mood &= !NEGATION;
        }
        if let Some(object) = self.counted.take().filter(|_| !token.marks("(")) {
            frame.object = object;
        } else if token.spells("and") && frame.verb.is_some_and(|verb| verb & HAS != 0) {
            // "It has a glossary and 40 lines"
            frame.object = None;
        }
        let is_its_result = token.spells("so") && self.opening & UNREAL != 0;
        if token.is(CONJUNCTION) && !token.spells("and") && !is_its_result {
            (self.opening, frame.mood) = (0, 0);
        }
        if self.has_verb {
            self.candidate = None;
        }
        (frame.own_mood, frame.phrase, frame.link) = (self.opening, 0, None);
        frame.apart = frame.apart.filter(|apart| *apart == "(").or(Some(token.text));
        (self.has_verb, self.has_opened) = (false, true);
    }

    fn noun(&mut self, token: &Token, noun: Noun<'a>, is_compound: bool) {
        let frame = &mut self.frame;
        let noun = match (frame.last.filter(|_| is_compound), noun) {
            // "The vendor's catalogue"
            (Some(Noun::Other), Noun::File(_)) if frame.phrase & OWNED != 0 => Noun::Other,
            (first, _) => first.map_or(noun, |first| first.before(noun)),
        };
        let is_path = matches!(noun, Noun::Path(_));
        // "The report is in PATH" and "the report in PATH" name the file. "The summary in PATH" does not.
        if is_path
            && frame.object.is_none()
            && is_unnamed_file(frame.subject)
            && frame.link.is_some_and(|link| is_among(link, "at in to"))
        {
            frame.subject = Some(noun);
        }
        if !is_compound {
            self.last_is_main = frame.link.is_none()
                || frame.object.is_none()
                || frame.apart.is_some()
                || is_path && is_unnamed_file(frame.object);
        }
        if self.last_is_main {
            let main = match self.candidate {
                Some(Noun::Path(_) | Noun::Files) if is_path && frame.apart == Some("and") => {
                    Noun::Files
                }
                // "PATH, my version, has", "their attachment, a sheet of"
                Some(first @ (Noun::Path(_) | Noun::Other))
                    if frame.apart == Some(",")
                        && is_unnamed_file(Some(noun))
                        && (first != Noun::Other || frame.phrase & INDEFINITE != 0) =>
                {
                    first
                }
                _ => noun,
            };
            let may_be_subject = frame.link.is_none() || !self.has_verb || self.candidate.is_some();
            self.candidate = may_be_subject.then_some(main);
            frame.object = Some(main);
        }
        if token.text.ends_with("'s") || token.text.ends_with("’s") {
            frame.phrase |= OWNED;
        }
        (frame.last, frame.link, frame.apart) = (Some(noun), None, None);
    }

    /// In "a glossary in PATH, which has", either may be meant.
    fn relative(&mut self) {
        let frame = &mut self.frame;
        let is_plain = frame.last == frame.object || !frame.last.is_some_and(Noun::is_file);
        self.candidate = if is_plain { frame.last } else { Some(Noun::It) };
        // "The 40 lines that hold 8 words"
        if self.counted == Some(frame.object) && frame.apart.is_none() && frame.link.is_none() {
            self.candidate = Some(Noun::Part);
        }
        (frame.object, frame.link, frame.apart) = (self.candidate, None, None);
        frame.own_mood |= frame.mood & UNREAL;
    }

    fn verb(&mut self, classes: Classes) {
        let frame = &mut self.frame;
        let earlier = frame.verb.unwrap_or(0);
        if !self.has_verb {
            let is_present = classes & HAS != 0 && classes & PAST == 0;
            if self.candidate.is_some() || is_present {
                frame.mood = frame.own_mood;
            }
        } else if self.candidate.is_some() && earlier & TELLS != 0 {
            // "I can confirm that PATH has"
            frame.mood &= !UNREAL;
        }
        let goes_on = self.has_verb && self.candidate.is_none();
        frame.verb = Some(if goes_on { earlier | classes } else { classes });
        // "Joining PATH to it gives"
        let is_of_a_deed = self.has_verb
            && frame.subject.is_none()
            && earlier & (TELLS | WRITE | RESIZE) == 0
            && frame.link.is_none()
            && classes & HAS == 0;
        frame.subject = self
            .candidate
            .take()
            .map(|noun| if is_of_a_deed { Noun::Other } else { noun })
            .or(frame.subject);
        (frame.object, frame.link, frame.apart) = (None, None, None);
        (self.has_verb, self.counted) = (true, None);
    }

    /// Brackets change nothing, but for giving the path of what comes before: "the memo (PATH)".
    fn after_brackets(mut self, inside: &Self) -> Self {
        if let Some(Noun::Path(_)) = inside.frame.object
            && self.frame.last.is_some_and(|last| !matches!(last, Noun::Part | Noun::Path(_)))
            && self.last_is_main
        {
            (self.frame.object, self.frame.last) = (inside.frame.object, inside.frame.object);
            self.candidate = self.candidate.and(inside.frame.object);
        }
        self
    }
}

fn is_unnamed_file(noun: Option<Noun>) -> bool {
    matches!(noun, Some(Noun::File(_) | Noun::Vague(_) | Noun::Grid(_)))
}
