//! Numbers, in digits or in words.

use super::{Lexer, Token, code};
use crate::words::{HASH, NUMBER};

const SMALL: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen \
    fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";

impl Lexer<'_> {
    /// A count; or, with no class, a version, a date, a change such as `+40`, or a range.
    pub(super) fn number(&mut self, before: char) {
        let rest = self.rest();
        let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        let mut length = digits(rest);
        let may_group = length <= 3;
        while let Some(group) =
            rest[length..].strip_prefix([',', '_', '\u{202f}', '\u{a0}', '\u{2009}'])
            && may_group
            && digits(group) == 3
        {
            length = rest.len() - group.len() + 3;
        }
        // "6 412", but no row of figures.
        let is_spaced = |after: &str| {
            let next = after.get(3..).unwrap_or_default();
            digits(after) == 3
                && digits(next.trim_start_matches([' ', ',', '.', '-', '/'])) == 0
                && !next.starts_with(['-', '%'])
        };
        if length < 3
            && rest[length..].strip_prefix(' ').is_some_and(is_spaced)
            && self.tokens.last().is_none_or(|last| {
                last.value.is_none() && !last.among("= line step section version")
            })
        {
            length += 4;
        }
        let value_of = |text: &str| text.replace(|c: char| !c.is_ascii_digit(), "").parse().ok();
        let after = &rest[length..];
        let is_joined = |at: usize, c: char| {
            c.is_alphanumeric()
                || c == '%'
                || ".:-–/".contains(c)
                    && after[at + c.len_utf8()..].starts_with(|c: char| c.is_ascii_digit())
        };
        let end = after.char_indices().find(|(at, c)| !is_joined(*at, *c));
        let tail = &after[..end.map_or(after.len(), |(at, _)| at)];
        let text = &rest[..length + tail.len()];
        let is_long = length > 6 && length == digits(rest);
        if code::is_hash(text) && (!tail.is_empty() || is_long && self.follows_commit()) {
            self.push(text.len(), text, HASH, None);
        } else if "+-−#$€£".contains(before) {
            self.push(text.len(), text, 0, None);
        } else if text.ends_with('%') && length < 3 && rest[text.len()..].starts_with(" of ") {
            // "86% of the tests" are not all of them.
            self.push_word(text.len(), "most");
        } else if let Some(Ok(thousands)) = text.strip_suffix('k').map(str::parse::<f64>) {
            self.push(text.len(), text, NUMBER, Some((thousands * 1000.0) as u64));
        } else if tail.is_empty() {
            self.push(length, text, NUMBER, Some(value_of(text).unwrap_or(u64::MAX)));
            if let ("0", Some(nil)) = (text, self.tokens.last_mut()) {
                nil.word = "0".into();
            }
            if after.starts_with('-') && after[1..].starts_with(char::is_alphabetic) {
                self.at += 1;
            }
        } else if tail.strip_prefix(['/', 'x']).is_some_and(|next| {
            !next.is_empty() && digits(next) == next.len() && !text.starts_with("0x")
        }) {
            self.push(
                length,
                &rest[..length],
                NUMBER,
                value_of(&rest[..length]).or(Some(u64::MAX)),
            );
            self.push_word(1, if tail.starts_with('/') { "of" } else { "×" });
        } else {
            let last = tail.strip_prefix(['-', '–']).and_then(|last| last.parse().ok());
            self.push(text.len(), text, 0, last);
        }
    }

    fn follows_commit(&self) -> bool {
        self.tokens.iter().rev().take(2).any(|token| token.among("commit committed"))
    }
}

/// The number that starts with the word `first`, and how many of the `next` words are part of it.
pub(super) fn spelled(first: &Token, next: &[Token]) -> Option<(u64, usize)> {
    let is_scaled = first.is(NUMBER) && next.first().is_some_and(|it| it.among("hundred thousand"));
    let mut group = small(&first.word)
        .or((first.word == "dozen").then_some(12))
        .or((first.word == "a" && next.first().is_some_and(|it| it.among("hundred thousand")))
            .then_some(1))
        .or(first.value.filter(|value| is_scaled && *value < 1000))?;
    let (mut thousands, mut taken) = (0, 0);
    for (at, token) in next.iter().enumerate().take(8) {
        match (&*token.word, small(&token.word)) {
            ("hundred", _) if group < 100 => group *= 100,
            ("dozen", _) if group < 10 => group *= 12,
            ("thousand", _) if thousands == 0 => (thousands, group) = (group * 1000, 0),
            ("and", _) if taken > 0 && group % 100 == 0 => continue,
            (_, Some(more)) if taken > 0 && group % 100 == 0 => group += more,
            _ => break,
        }
        taken = at + 1;
    }
    Some((thousands + group, taken))
}

/// Below a hundred.
pub(super) fn small(word: &str) -> Option<u64> {
    word.starts_with(['z', 'o', 't', 'f', 's', 'e', 'n']).then_some(())?;
    let place =
        |list: &str, word: &str| list.split(' ').position(|it| it == word).map(|at| at as u64);
    let (tens, ones) = word.split_once('-').unwrap_or((word, "zero"));
    place(SMALL, word).or_else(|| Some(20 + 10 * place(TENS, tens)? + place(SMALL, ones)?))
}
