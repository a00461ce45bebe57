//! The kinds of word around a number, as a row of letters: "The report's summary has 90 words" is `FPV`.

use super::{Candidate, cue};
use crate::{token::Token, words::*};

impl Candidate<'_> {
    /// The kinds of word around the number, in their order: whose figure it is, and what narrows it.
    pub(super) fn outlines(&self, own_start: usize, take: &mut dyn FnMut(&'static str, &str)) {
        let (sentence, number, tokens) = (self.sentence, self.number, &self.sentence.tokens);
        let (last, end) = (self.last(), sentence.phrase(number).end);
        let of = |start: usize, end: usize| {
            squeezed(tokens.get(start..end).unwrap_or_default().iter().filter_map(letter))
        };
        let (left, right) = (of(own_start, number), of(last + 1, end));
        let earlier =
            of(sentence.clause(own_start).start.max(own_start.saturating_sub(24)), own_start);
        let later = of(end, tokens.len().min(end + 10));
        let names_one = |words: &&str| words.contains(['F', 'P', 'x', 'L', 'S', 'D', 'I', 'W']);
        let owner = match names_one(&&*left) {
            true => left.clone(),
            false => format!("<{}", earlier.rsplit([',', ':']).find(names_one).unwrap_or_default()),
        };
        let nouns = squeezed(owner.chars().filter(|it| !"aVNUp".contains(*it)));
        let narrows = squeezed(right.replace("NU", "").chars().filter(|it| !"aVp".contains(*it)));
        let first = |text: &str, count: usize| format!("^{}", &text[..text.len().min(count)]);
        let end =
            |text: &str, count: usize| format!("{}$", &text[text.len().saturating_sub(count)..]);
        let outlines = [
            ("left-end5", end(&left, 5)),
            ("left-end3", end(&left, 3)),
            ("left-end2", end(&left, 2)),
            ("left-start", first(&left, 2)),
            ("right4", first(&right, 4)),
            ("right2", first(&right, 2)),
            ("right1", first(&right, 1)),
            ("between", first(&of(number + 1, last), 3)),
            ("owner", end(&owner, 5)),
            ("nouns", end(&nouns, 4)),
            ("nouns-start", first(&nouns, 2)),
            ("nouns-end", end(&nouns, 2)),
            ("narrows", first(&narrows, 3)),
            ("nouns-narrows", first(&nouns, 2) + &end(&nouns, 1) + &first(&narrows, 2)),
            ("earlier", if left.len() < 3 { end(&earlier, 4) } else { "-".into() }),
            ("later", first(&later, 3)),
            ("both", end(&left, 2) + &first(&right, 2)),
        ];
        outlines.iter().for_each(|(slot, outline)| take(slot, outline));
        let far = ["P", "D", "L", "S", "E", "F"]
            .into_iter()
            .filter(|it| earlier.contains(it) || later.contains(it));
        far.for_each(|letter| take("far", letter));
    }
}

/// A letter for what a word does in a sentence, unless it does nothing. `x` is any other word.
pub(super) fn letter(token: &Token) -> Option<char> {
    Some(match cue(token) {
        _ if token.is(ID) => return None,
        _ if token.is(PATH | FOLDER) => 'F',
        _ if token.is(NUMBER) => 'N',
        _ if token.is(BE) && token.word != "'s" => 'V',
        Some("WHOLE") => 'F',
        Some(cue @ ("PART" | "DELTA" | "LIMIT" | "RESIZE" | "SOURCE")) => cue.chars().next()?,
        _ if token.is(UNIT) => 'U',
        _ if token.among("each every per") => 'E',
        _ if token.among("a an") => 'a',
        _ if token.is(DETERMINER | ADVERB | EVERY)
            || token.among("'s about at-least at-most only") =>
        {
            return None;
        }
        cue if token.is(YIELDS) || cue == Some("HAS") => 'V',
        _ if token.is(PREPOSITION) => 'p',
        Some(_) => return None,
        _ if token.is(SPEAKER) => 'I',
        _ if token.is(WRITE | CREATE) && token.word != "added" => 'W',
        _ if token.is(CHANGE) => 'D',
        _ if token.among(": ( - = →") => ':',
        _ if token.is(BREAK) => ',',
        _ if token.is(HITS | SEARCH) => 'H',
        _ if token.is(TESTS | RUN | PASS | FAIL) => 'T',
        _ => 'x',
    })
}

fn squeezed(letters: impl Iterator<Item = char>) -> String {
    let mut letters: Vec<char> = letters.collect();
    letters.dedup();
    letters.into_iter().collect()
}
