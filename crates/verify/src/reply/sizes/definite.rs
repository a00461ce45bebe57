//! Wording that names a file's whole, whatever the sentence then does with it.

use super::{Count, after::After};
use crate::reply::{
    grammar::Noun,
    statement::{Force, Subject},
    token::{Kind, Token},
    words::*,
};

impl Count<'_> {
    /// Its force, if it is such: "all 40 lines of PATH", "9 of the 250 rows", "the file's 40 lines", `PATH lines=40`.
    pub(super) fn definite(&self, after: &After) -> Option<Force> {
        let (sentence, quantity, frame) = (self.sentence, self.quantity, self.frame);
        let (at, end) = (quantity.at, quantity.span.end);
        if sentence.is_equation(at) {
            let force = self.setting.inherited.for_outcomes();
            return (sentence.has_id() && !self.is_hedged_equation()).then_some(force);
        }
        let alters = |word: &Token| {
            word.is(CHANGE | MENDED | EDIT) && !word.spells("read reviewed spot-checked")
        };
        if frame.own_mood & !NEGATION != 0
            || sentence.tokens[sentence.clause(at)].iter().any(alters)
        {
            return None;
        }
        let (before, next) = (sentence.back(at, 1), sentence.get(end));
        let of_a_path = next.spells("of in")
            && sentence.get(end + 1).kind == (Kind::Path { placed: false })
            && !sentence.get(end + 2).spells("that which with without where whose")
            && !sentence.get(end + 2).text.ends_with("ing");
        let is_all =
            before.spells("all") || before.spells("the") && sentence.back(at, 2).spells("of");
        let is_owned = before.spells("its")
            || frame.phrase & OWNED != 0
                && before.is(WHOLE)
                && frame.last.is_some_and(Noun::is_file);
        let force = if self.is_adjective()
            && after.force == Force::Firm
            && (matches!(after.owner, Some(Subject::Path(_)))
                || before.spells("the") && sentence.tokens.iter().any(Token::is_path))
            || is_all && of_a_path
        {
            Force::Firm
        } else if is_owned
            || before.spells("the") && (of_a_path || after.owner.is_some() && next.spells("that"))
        {
            Force::Likely
        } else {
            quantity.is_denominator.then_some(Force::Loose)?
        };
        Some(force.weakest(self.setting.inherited.for_outcomes()))
    }

    /// `lines=40` is the tool's own wording, so only a word that bears on it directly makes it another's:
    /// "was lines=40", "the old PATH lines=40", "Before: PATH lines=40".
    fn is_hedged_equation(&self) -> bool {
        let (sentence, start) = (self.sentence, self.quantity.span.start);
        let stop = sentence.skip_back(start, |token| !token.is_path() && !token.is_unknown());
        let (owner, since) = (sentence.get(stop), if stop < start { stop + 1 } else { 0 });
        let moods = PAST | UNREAL | HEARSAY | GUESS;
        let mut opening = sentence
            .tokens
            .iter()
            .take(3)
            .take_while(|word| !word.is(WRITE | EDIT) && !word.is_unknown());
        let is_framed = sentence.frame(start.wrapping_sub(1)).own_mood & moods != 0
            && opening.any(|word| word.is(moods))
            && !sentence.get(0).is(PRONOUN);
        let bears_on_it = |word: &Token| word.is(moods | PART | CHANGE | MENDED | EDIT);
        is_framed
            || sentence.tokens[since..start].iter().any(bears_on_it)
            || owner.is_unknown() && since == start
            || owner.is_path() && sentence.back(stop, 1).is(moods)
    }
}
