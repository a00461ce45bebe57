//! What a heading or a lead-in makes of the lines below it.

use super::{
    outline::Voice,
    sentence::Sentence,
    statement::{A_CHANGE, A_PART, Force},
    token::{Kind, Token},
    words::*,
};

/// A line of up to this many words is a label even with no colon.
const SHORT: usize = 3;

#[derive(Clone, Copy)]
pub(super) struct Label {
    /// The most that a figure below it commits to.
    pub force: Force,
    /// It is "Files created:", so each path that starts a line below it is said to be written.
    pub lists_writing: bool,
}

impl Label {
    pub const NONE: Self = Self { force: Force::Firm, lists_writing: false };

    /// The label of a line below this one, which ends in `sentence`.
    pub fn and(self, sentence: &Sentence, voice: Voice, is_first: bool) -> Self {
        let is_short = sentence.tokens.iter().filter(|token| !token.is_mark()).count() <= SHORT;
        // "Changelog compiled", at the top of a reply, names the task and labels no figure.
        let is_title =
            is_first && voice == Voice::Heading && sentence.tokens.iter().any(Token::is_unknown);
        let labels =
            !is_title && (voice == Voice::Heading || is_short || sentence.last().marks(":"));
        let words = &sentence.tokens[sentence.clause(sentence.len() - 1)];
        let force = if let Some(hedge) = hedge(sentence, words).filter(|_| labels) {
            hedge
        } else if words.iter().any(|word| word.is_path() || word.kind == Kind::Id || word.is(NOW)) {
            // A path below "Before:" does not bring its figures back to the present.
            self.force.for_outcomes()
        } else if is_short && voice != Voice::Heading && is_other_key(sentence) {
            Force::Hedged(A_PART)
        } else if is_short && sentence.classes == 0 && sentence.get(0).is_unknown() {
            // "Discussion" may be a part of the file above it.
            self.force.weakest(Force::Likely)
        } else {
            self.force
        };
        let is_of_files =
            |word: &Token| word.is_mark() || word.is(WRITE | FILLER | SEVERAL | DETERMINER);
        let lists_writing = labels && sentence.has(WRITE) && words.iter().all(is_of_files);
        Self { force, lists_writing }
    }
}

/// "Next steps", "Changes:", "What the old version had:"
fn hedge(sentence: &Sentence, words: &[Token]) -> Option<Force> {
    let is_idiom = |at: usize| {
        words[at].spells("summary overview brief was were") && words.len() <= SHORT + 1
            || at > 0 && words[at - 1].spells("as against the to") && words[at].is(UNREAL | HEARSAY)
    };
    let classes = (0..words.len())
        .filter(|&at| !is_idiom(at))
        .fold(0, |classes, at| classes | words[at].classes);
    let edit = (classes & EDIT != 0).then_some(Force::Hedged(A_CHANGE));
    Force::hedged_by(classes & (UNREAL | PAST | HEARSAY | GUESS | CHANGE | PART))
        .or(edit)
        .filter(|_| !sentence.clause_has(sentence.len() - 1, NOW))
}

/// What is nested below a key such as `sampled:` is of that.
fn is_other_key(sentence: &Sentence) -> bool {
    sentence.last().marks(":")
        && sentence.line.starts_with(char::is_lowercase)
        && sentence.tokens.iter().any(|word| word.is_unknown() && !word.text.ends_with('s'))
}
