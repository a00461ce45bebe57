//! Words: contractions, compounds and keys.

use std::borrow::Cow;

use super::{Lexer, code, number};
use crate::words::{self, LITERAL, UNIT};

const CONTRACTIONS: [(&str, &str); 7] = [
    ("n't", "not"),
    ("'ll", "will"),
    ("'ve", "have"),
    ("'re", "are"),
    ("'m", "am"),
    ("'d", "'d"),
    ("'s", "'s"),
];

impl<'a> Lexer<'a> {
    pub(super) fn word(&mut self) {
        let rest = self.rest();
        let joins = |at: usize, c: char| {
            "-_'’./".contains(c) && rest[at + c.len_utf8()..].starts_with(char::is_alphanumeric)
        };
        let end = rest.char_indices().find(|(at, c)| !c.is_alphanumeric() && !joins(*at, *c));
        let text = &rest[..end.map_or(rest.len(), |(at, _)| at)];
        let after = &rest[text.len()..];
        let is_camel = text
            .as_bytes()
            .windows(2)
            .any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
        let is_camel = is_camel && !["PowerShell", "GitHub", "ESLint"].contains(&text);
        let is_key = self.is_key || after.starts_with(['=', ':']) || after.starts_with(" =");
        if (is_camel || text.contains('_'))
            && is_key
            && code::class(text) == LITERAL
            && text.len() < 40
        {
            return self.key(text);
        } else if is_camel || text.contains(['_', '.']) && text.len() > 4 || code::is_hash(text) {
            return self.push(text.len(), text, code::class(text), None);
        }
        if let Some(lacking) = text.strip_suffix("-free") {
            self.push_word(0, "no");
            self.push_word(lacking.len(), lacking.to_lowercase());
            return self.at += "-free".len();
        } else if let Some(check) = text.strip_suffix("-clean") {
            self.push_word(check.len(), check.to_lowercase());
            return self.at += 1;
        } else if ["type-correct", "type-safe", "well-typed"].contains(&text) {
            self.push_word(0, "typecheck");
            return self.push_word(text.len(), "clean");
        } else if text == "once"
            && self.tokens.last().is_some_and(|it| it.among("exactly only just"))
        {
            self.push_word(text.len(), "one");
            return self.push_word(0, "times");
        } else if text
            .strip_prefix('L')
            .is_some_and(|line| line.len() > 1 && line.parse::<u16>().is_ok())
        {
            return self.push_word(1, "line");
        } else if text == "twice" {
            self.push_word(text.len(), "two");
            return self.push_word(0, "times");
        } else if let Some((number, unit)) = text.split_once('-')
            && words::look_up(unit).classes & UNIT != 0
            && number::small(&number.to_lowercase()).is_some()
        {
            self.push_word(number.len(), number.to_lowercase());
            return self.at += 1;
        }
        let word: Cow<str> = match text.bytes().all(|byte| byte.is_ascii_lowercase()) {
            true => text.into(),
            false => text.to_lowercase().replace('’', "'").into(),
        };
        let split = |(ending, full): &(&str, &'a str)| Some((word.strip_suffix(ending)?, *full));
        match CONTRACTIONS.iter().find_map(split) {
            Some((stem, full)) => {
                // What cannot or will not be done is just not done.
                if !["ca", "wo", "could"].contains(&stem) {
                    self.push_word(0, stem.to_owned());
                }
                self.push_word(text.len(), full);
            }
            None => self.push_word(text.len(), word),
        }
    }

    /// `lineCount` and `line_count` are "line count".
    fn key(&mut self, mut text: &'a str) {
        while !text.is_empty() {
            let is_end = |pair: &[u8]| {
                pair[1] == b'_' || pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase()
            };
            let length =
                text.as_bytes().windows(2).position(is_end).map_or(text.len(), |at| at + 1);
            self.push_word(length, text[..length].trim_start_matches('_').to_lowercase());
            text = &text[length..];
        }
    }
}
