//! What an estimate or a bound allows: "about 900", "at least 12".

use crate::{Bound, sentence::Sentence, words::*};

/// An estimate is false only if it is out by more than one part in this many.
const LEEWAY: u64 = 4;

/// The number at `at`, or the range that the words around it allow.
pub fn bound(sentence: &Sentence, at: usize) -> Bound {
    let value = sentence.tokens[at].value.unwrap_or(0);
    let before = at.wrapping_sub(
        1 + usize::from(
            sentence.among(at.wrapping_sub(1), "a") || sentence.among(at + 2, "mark limit"),
        ),
    );
    let phrase = sentence.phrase(at);
    let is_loose = sentence.among(phrase.end, "or")
        && sentence.among(phrase.end + 1, "so thereabouts")
        || sentence.among(at + 1, "odd ish")
        || sentence.is(at + 1, UNIT) && sentence.among(at + 2, "odd");
    // "6,412 words under 12 headings" is no bound.
    let is_arranged = sentence.among(before, "under")
        && sentence.among(at + 1, "headings")
        && sentence.tokens.get(before.wrapping_sub(1)).is_some_and(|it| {
            !it.is(BE | ADVERB | PREPOSITION | BREAK) && !it.among("it keep keeps kept well")
        });
    let is_a_range = sentence.among(at.wrapping_sub(3), "between") && sentence.among(before, "and");
    if let Some(least) =
        sentence.tokens.get(at.wrapping_sub(2)).and_then(|it| it.value).filter(|_| is_a_range)
    {
        Bound { least, most: value }
    } else if sentence.among(
        before,
        "between at-least over above beyond clears passes exceeding exceeds past tops",
    ) || sentence.among(at + 1, "+ plus")
        || sentence.among(phrase.end, "or") && sentence.among(phrase.end + 1, "more")
    {
        Bound { least: value, most: u64::MAX }
    } else if sentence.among(before, "at-most under below within") && !is_arranged {
        Bound { least: 0, most: value }
    } else if is_loose
        || sentence.among(before, "about some near")
        || sentence.is(before.wrapping_sub(1), UNIT)
            && sentence.among(before.wrapping_sub(2), "about")
        || sentence.tokens[at].text.ends_with('k')
        || sentence.says(0..phrase.end, "ballpark nearest rough rounded")
        || sentence.among(0, "in") && sentence.among(1, "round")
    {
        let leeway = value / LEEWAY + 1;
        Bound { least: value.saturating_sub(leeway), most: value.saturating_add(leeway) }
    } else {
        Bound::exactly(value)
    }
}
