//! A count whose unit is left out.

use super::{Setting, size_in};
use crate::reply::{
    grammar::Noun,
    quantity::Quantity,
    sentence::Sentence,
    statement::{Force, Statement},
    token::{Kind, Token},
    words::*,
};

/// The size that a bare number gives, if its sentence, or else the one before, has but one unit: "You
/// asked for 10 headings, and PATH has 16."
pub(in crate::reply) fn of_elided_unit(
    sentence: &Sentence,
    at: usize,
    setting: &Setting,
) -> Option<Statement> {
    let has_units = sentence.tokens.iter().any(|token| !token.metrics.is_empty());
    let unit = if has_units { sole_unit(sentence) } else { setting.unit }?;
    let frame = sentence.frame(at.checked_sub(1)?);
    let (next, then) = (sentence.get(at + 1), sentence.get(at + 2));
    let is_bare = next.is_mark()
        || next.kind == Kind::Id
        || next.spells("and now")
        || next.spells("of") && then.spells("them");
    let is_predicate = frame.verb.is_some_and(|verb| verb & HAS != 0)
        && frame.object.is_none()
        && frame.link.is_none();
    // "bringing it to 280", "from 900 words to 700"
    let is_result = sentence.back(at, 1).spells("to")
        && (frame.verb.is_some_and(|verb| verb & RESIZE != 0)
            || sentence.back(at, 4).spells("from"));
    let owner = if is_result { frame.object.or(frame.subject) } else { frame.subject };
    let is_sure = (is_predicate || is_result) && owner.is_some_and(Noun::is_file);
    if !is_bare || !is_sure && unit.metrics == ["files"] {
        return None;
    }
    let size = size_in(&unit, sentence, &Quantity::bare(sentence, at)?, setting);
    Some(Statement {
        force: size.force.weakest(if is_sure { Force::Likely } else { Force::IfSo }),
        ..size
    })
}

/// The unit of all the counts in a sentence, if they have the same.
pub(in crate::reply) fn sole_unit<'a>(sentence: &Sentence<'a>) -> Option<Token<'a>> {
    let mut units = sentence.tokens.iter().filter(|token| !token.metrics.is_empty());
    let unit = units.next()?;
    units.all(|other| other.metrics == unit.metrics).then_some(*unit)
}
