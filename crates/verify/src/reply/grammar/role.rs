//! The part that a word plays in its sentence. Most words are unknown, so their place has to tell.

use crate::reply::{
    token::{Kind, Token},
    words::*,
};

const VERB: Classes = HAS | WRITE | RESIZE | EDIT | CHANGE | TELLS | PASS | FAIL | OCCURS;

/// What a noun names.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::reply) enum Noun<'a> {
    Path(&'a str),
    /// "The report"
    File(&'a str),
    /// "The pricing report", which may be a file that is not at hand.
    Vague(&'a str),
    /// "The table": a file, if rows or columns are counted.
    Grid(&'a str),
    /// "Both files", "PATH and PATH"
    Files,
    It,
    /// "I", "you", or the "there" of "there are".
    Speaker,
    /// "The introduction", "PATH:12"
    Part,
    Other,
}

impl Noun<'_> {
    pub fn is_file(self) -> bool {
        !matches!(self, Self::Speaker | Self::Part | Self::Other)
    }

    /// What two nouns in a row name: the second, narrowed by the first.
    pub fn before(self, head: Self) -> Self {
        match (self, head) {
            (Self::Path(_), Self::File(_) | Self::Grid(_)) => self,
            (Self::Other | Self::Part, Self::File(word)) => Self::Vague(word),
            (Self::Other | Self::Part, Self::Grid(_)) | (Self::Part, Self::Other) => self,
            _ => head,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role<'a> {
    /// Ends a phrase: a comma, a dash, a bracket, a conjunction.
    Boundary,
    Determiner,
    Preposition,
    Number,
    Noun(Noun<'a>),
    /// "Which", "whose"
    Relative,
    Verb(Classes),
    /// Leaves everything as it was: an adverb, a unit, an id.
    Filler,
}

impl<'a> Role<'a> {
    /// `previous` is the role of the last token that was no filler.
    pub fn of(before: &Token, token: &Token<'a>, next: &Token, previous: Self) -> Self {
        match token.kind {
            // "Rows 30 to 45", "section 3 has"
            Kind::Number(_) | Kind::Figure
                if before.is(LOCATOR)
                    && (!before.metrics.is_empty() || next.is(HAS))
                    && previous != Self::Number =>
            {
                Self::Noun(Noun::Part)
            }
            Kind::Path { placed: false } => Self::Noun(Noun::Path(token.text)),
            Kind::Path { placed: true } => Self::Noun(Noun::Part),
            Kind::Code | Kind::Quoted | Kind::Url => Self::Noun(Noun::Other),
            Kind::Number(_) | Kind::Figure => Self::Number,
            // "a 40-line, 300-word report"
            Kind::Mark(',') if before.glued && !before.metrics.is_empty() && next.is_numeric() => {
                Self::Filler
            }
            Kind::Mark(mark) if ",;:()[]—–→".contains(mark) || mark == '-' && !token.glued => {
                Self::Boundary
            }
            // "a splendid 500 rows"
            Kind::Word if before.spells("a an") && token.is_unknown() && next.is_numeric() => {
                Self::Filler
            }
            Kind::Word if token.text.starts_with(char::is_alphabetic) => {
                Self::of_word(token, previous, next)
            }
            Kind::Word | Kind::Mark(_) | Kind::Id => Self::Filler,
        }
    }

    fn of_word(word: &Token<'a>, previous: Self, next: &Token) -> Self {
        let is_in_a_name =
            matches!(previous, Self::Determiner | Self::Number) && !word.spells("is has");
        let follows_a_speaker = previous == Self::Noun(Noun::Speaker);
        let acts = |token: &Token| token.is(VERB | NOW | UNREAL | PAST) && !token.is(DETERMINER);
        if word.is(CONJUNCTION) || word.spells("plus") {
            Self::Boundary
        } else if word.is(SPEAKER) {
            Self::Noun(Noun::Speaker)
        } else if word.spells("which whose")
            || word.spells("that") && matches!(previous, Self::Noun(_) | Self::Number) && acts(next)
        {
            Self::Relative
        } else if word.is(PRONOUN) && (!word.is(DETERMINER) || acts(next) || next.is_mark()) {
            Self::Noun(if word.is(SEVERAL) { Noun::Files } else { Noun::It })
        } else if word.is(PREPOSITION) {
            Self::Preposition
        } else if word.spells("add adds") && next.spells("up") {
            Self::Verb(HAS)
        } else if opens_a_deed(word, previous, next)
            || word.is(VERB) && !is_in_a_name && (follows_a_speaker || !word.is(WHOLE))
        {
            Self::Verb(word.classes)
        } else if word.is(DETERMINER) {
            Self::Determiner
        } else if previous == Self::Number && !word.metrics.is_empty() {
            Self::Filler
        } else if let Some(noun) = known_noun(word) {
            Self::Noun(noun)
        } else if word.is(FILLER | NOW | TOTAL | SEVERAL | ESTIMATE | JOINER | NEGATION | HAS)
            || !word.metrics.is_empty()
            || word.text.ends_with("ly")
        {
            Self::Filler
        } else if is_verb_place(word, previous) {
            Self::Verb(word.classes)
        } else {
            Self::Noun(Noun::Other)
        }
    }
}

fn known_noun<'a>(word: &Token<'a>) -> Option<Noun<'a>> {
    if word.is(WHOLE) {
        Some(if word.is(SEVERAL) { Noun::Files } else { Noun::File(word.text) })
    } else if word.is(GRID) {
        Some(Noun::Grid(word.text))
    } else {
        word.is(PART).then_some(Noun::Part)
    }
}

/// "Finished the", "I updated PATH", "Using 40"
fn opens_a_deed(word: &Token, previous: Role, next: &Token) -> bool {
    matches!(previous, Role::Boundary | Role::Noun(Noun::Speaker))
        && (word.text.ends_with("ed") || word.text.ends_with("ing"))
        && (next.is(DETERMINER | PREPOSITION) || next.is_path() || next.is_numeric())
}

/// "PATH packs", "the report landed", "it is live"
fn is_verb_place(word: &Token, previous: Role) -> bool {
    match previous {
        Role::Noun(Noun::Path(_) | Noun::It | Noun::Files | Noun::Speaker) | Role::Relative => true,
        Role::Noun(noun) => word.text.ends_with("ed") || noun.is_file() && word.text.ends_with('s'),
        Role::Verb(classes) => classes & (HAS | UNREAL) != 0,
        _ => false,
    }
}
