//! Cutting a line into words, numbers, paths, ids and literals.

mod markup;
pub(super) mod names;
mod number;
mod path;

use std::{collections::VecDeque, ops::Range};

pub(super) use self::path::is_path;
use self::path::{in_path, is_url};
use super::{
    ids,
    words::{self, Classes, Entry, WHOLE},
};

/// How far to look for the mark that closes a literal or a tag.
const LONGEST_LITERAL: usize = 2000;
/// YAML keys whose quoted value is the worker's own words.
const MESSAGES: &str =
    "claim description details message outcome reply report result status summary";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Word,
    Number(u64),
    /// A number that is no exact count: `1.2k`, `10-20`, `80%`, a date, a version.
    Figure,
    Id,
    /// `placed` if a line or a heading follows it, as in `a.md:12`.
    Path {
        placed: bool,
    },
    Url,
    Code,
    Quoted,
    Mark(char),
}

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    /// Without the marks around a literal.
    pub text: &'a str,
    /// Where the text starts in its line.
    pub start: usize,
    /// No space comes before it.
    pub glued: bool,
    pub classes: Classes,
    /// What it counts, if it is a unit.
    pub metrics: &'static [&'static str],
}

impl Token<'_> {
    pub const EDGE: Self =
        Self { kind: Kind::Mark('|'), text: "", start: 0, glued: false, classes: 0, metrics: &[] };

    pub fn is(&self, classes: Classes) -> bool {
        self.classes & classes != 0
    }

    /// Whether it is one of these words, which have spaces between them.
    pub fn spells(&self, words: &str) -> bool {
        self.kind == Kind::Word && words::is_among(self.text, words)
    }

    pub fn marks(&self, marks: &str) -> bool {
        matches!(self.kind, Kind::Mark(mark) if marks.contains(mark))
    }

    pub fn is_mark(&self) -> bool {
        matches!(self.kind, Kind::Mark(_))
    }

    pub fn is_path(&self) -> bool {
        matches!(self.kind, Kind::Path { .. })
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.kind, Kind::Code | Kind::Quoted)
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self.kind, Kind::Number(_) | Kind::Figure)
    }

    pub fn number(&self) -> Option<u64> {
        if let Kind::Number(value) = self.kind { Some(value) } else { None }
    }

    /// A word that is in no class.
    pub fn is_unknown(&self) -> bool {
        self.kind == Kind::Word && self.classes == 0 && self.metrics.is_empty()
    }
}

pub(super) struct Tokens<'a> {
    line: &'a str,
    at: usize,
    /// Where the last token ended.
    ended: usize,
    /// Up to here the text is known to be no path.
    pathless: usize,
    /// The mark that closes a literal which is being read as ordinary text.
    closer: Option<usize>,
    /// What is known to be a path, whatever it looks like.
    names: VecDeque<Range<usize>>,
    ready: VecDeque<Token<'a>>,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        while self.ready.is_empty() {
            let rest = &self.line[self.at..];
            self.at += self.scan(rest, rest.chars().next()?);
        }
        self.ready.pop_front()
    }
}

impl<'a> Tokens<'a> {
    pub fn new(line: &'a str) -> Self {
        Self::with_names(line, VecDeque::new())
    }

    pub fn with_names(line: &'a str, names: VecDeque<Range<usize>>) -> Self {
        let ready = VecDeque::new();
        Self { line, at: 0, ended: usize::MAX, pathless: 0, closer: None, names, ready }
    }

    /// Reads what `rest` starts with, and gives its length.
    fn scan(&mut self, rest: &'a str, first: char) -> usize {
        if first.is_whitespace() {
            return first.len_utf8();
        }
        while self.names.pop_front_if(|name| name.start < self.at).is_some() {}
        if let Some(name) = self.names.pop_front_if(|name| name.start == self.at) {
            return self.named(rest, name.len());
        }
        if self.closer.take_if(|closer| *closer <= self.at).is_some()
            || "*\\\u{fe0f}".contains(first)
        {
            return self.pass_over(first.len_utf8());
        }
        if let Some(id) = ids::leading(rest) {
            return self.push(Kind::Id, 0, id.len());
        }
        self.literal(rest, first)
            .or_else(|| self.bare_value(rest))
            .or_else(|| self.markup(rest))
            .or_else(|| self.path(rest))
            .or_else(|| number::in_words(rest).map(|(kind, length)| self.push(kind, 0, length)))
            .unwrap_or_else(|| match first {
                '0'..='9' => {
                    let (kind, length) = number::in_digits(rest);
                    self.push(kind, 0, length)
                }
                '_' | '`' => self.pass_over(1),
                _ if first.is_alphabetic() => self.word(rest),
                _ => self.mark(rest, first),
            })
    }

    /// Decoration, which leaves what is around it glued.
    fn pass_over(&mut self, length: usize) -> usize {
        if self.ended == self.at {
            self.ended += length;
        }
        length
    }

    fn push(&mut self, kind: Kind, from: usize, to: usize) -> usize {
        let (start, end) = (self.at + from, self.at + to);
        let text = &self.line[start..end];
        let entry = match kind {
            Kind::Word | Kind::Mark('\u{80}'..) if text.len() <= 20 => {
                let word = text.to_lowercase().replace('’', "'");
                // "The file's 40 lines" are the file's.
                let owner = word
                    .strip_suffix("'s")
                    .map(words::look_up)
                    .filter(|owner| owner.classes & WHOLE != 0);
                owner.unwrap_or_else(|| words::look_up(&word))
            }
            _ => Entry::default(),
        };
        // A tick or a cross is a word.
        let kind = if entry.classes == 0 { kind } else { Kind::Word };
        let (classes, metrics, glued) = (entry.classes, entry.metrics, self.ended == self.at);
        self.ready.push_back(Token { kind, text, start, glued, classes, metrics });
        self.ended = end;
        to
    }

    fn literal(&mut self, rest: &'a str, first: char) -> Option<usize> {
        let after_word = self.line[..self.at].ends_with(char::is_alphanumeric);
        let (kind, close) = match first {
            '`' => (Kind::Code, '`'),
            '"' if !after_word => (Kind::Quoted, '"'),
            '\'' if !after_word => (Kind::Quoted, '\''),
            '“' => (Kind::Quoted, '”'),
            '‘' => (Kind::Quoted, '’'),
            '«' => (Kind::Quoted, '»'),
            _ => return None,
        };
        let from = first.len_utf8();
        let window = &rest[from..rest.floor_char_boundary(LONGEST_LITERAL)];
        let is_apostrophe = |at: usize| {
            "'’".contains(close) && window[at + close.len_utf8()..].starts_with(char::is_alphabetic)
        };
        let mut ends = window.match_indices([first, close]).map(|(at, _)| at).take(8);
        let length = ends.find(|&at| !window[at..].starts_with(close) || !is_apostrophe(at))?;
        let (inside, after) = (&window[..length], window[length..].strip_prefix(close)?);
        if inside.is_empty() || self.closer.is_some() {
            return None;
        }
        let is_key = kind == Kind::Code && after.starts_with('=')
            || kind == Kind::Quoted
                && after.starts_with(':')
                && self.line[..self.at]
                    .trim_end()
                    .chars()
                    .next_back()
                    .is_none_or(|c| "{,".contains(c));
        let is_message = after.trim_end_matches(',').is_empty()
            && (self.line[..self.at].trim_end().strip_suffix(':'))
                .is_some_and(|key| words::is_among(key, MESSAGES));
        let is_named = self.names.front().is_some_and(|name| name.start == self.at + from);
        if is_key || is_message || is_named || holds_a_report(inside, kind) {
            self.closer = Some(self.at + from + length);
            return Some(self.pass_over(from));
        }
        self.push(kind, from, from + length);
        // "No `print`s remain"
        let is_plural =
            after.strip_prefix('s').is_some_and(|it| !it.starts_with(char::is_alphanumeric));
        let closing = close.len_utf8() + usize::from(is_plural);
        self.ended += closing;
        Some(from + length + closing)
    }

    /// The value of `pattern=` or `command=`, which is as literal without quotation marks as with them,
    /// or the `false` of `passed=false`.
    fn bare_value(&mut self, rest: &'a str) -> Option<usize> {
        let key = self.line[..self.at].strip_suffix('=')?;
        let is_of = |keys: [&str; 2]| keys.iter().any(|name| key.ends_with(name));
        if is_of(["passed", "found"]) {
            let flag = ["false", "true"].into_iter().zip(0..).find(|(it, _)| rest.starts_with(it));
            return flag.map(|(word, value)| self.push(Kind::Number(value), 0, word.len()));
        }
        if !is_of(["pattern", "command"]) {
            return None;
        }
        let mut value = rest.split(|c: char| c.is_whitespace() || c == '`').next()?;
        if key.ends_with("command") {
            value = &rest[..value.len() + arguments(&rest[value.len()..])];
        }
        let value = value.trim_end_matches([',', ';', '.']);
        // `(pattern=TODO)`
        let value = value.strip_suffix(')').filter(|it| !it.contains(['(', '\\'])).unwrap_or(value);
        (!value.is_empty()).then(|| self.push(Kind::Code, 0, value.len()))
    }

    fn word(&mut self, rest: &'a str) -> usize {
        let mut end = 0;
        for (at, c) in rest.char_indices() {
            let next = &rest[at + c.len_utf8()..];
            let joins = "-_'’".contains(c)
                && next.starts_with(char::is_alphanumeric)
                && ids::leading(next).is_none()
                && !next.starts_with("free");
            if !c.is_alphanumeric() && !joins {
                break;
            }
            end = at + c.len_utf8();
        }
        let word = &rest[..end];
        let is_key = end <= 40
            && !word.eq_ignore_ascii_case("powershell")
            && rest[end..].trim_start_matches(['"', '`', '*', ' ']).starts_with([':', '=']);
        // `tests_failed` and `lineCount` are phrases as keys, and names anywhere else.
        let mut from = 0;
        if is_key && !word.starts_with("test_") || word == "test_count" {
            for (at, pair) in word.as_bytes().windows(2).enumerate() {
                let hump = pair[0].is_ascii_lowercase()
                    && pair[1].is_ascii_uppercase()
                    && !word[..=at].eq_ignore_ascii_case("non");
                if hump || pair[1] == b'_' && !word[..=at].eq_ignore_ascii_case("non") {
                    self.push(Kind::Word, from, at + 1);
                    from = at + 1 + usize::from(!hump);
                }
            }
        }
        self.push(Kind::Word, from, end)
    }

    fn mark(&mut self, rest: &str, first: char) -> usize {
        // Dots that lead from a label to its value.
        if rest.starts_with("....") {
            return self.push(
                Kind::Mark(':'),
                0,
                rest.bytes().take_while(|byte| *byte == b'.').count(),
            );
        }
        match ["->", "=>", "-->", "→", "⇒", "➜"].iter().find(|arrow| rest.starts_with(**arrow))
        {
            Some(arrow) => self.push(Kind::Mark('→'), 0, arrow.len()),
            None => self.push(Kind::Mark(first), 0, first.len_utf8()),
        }
    }
}

/// The length of the words that lead from a bare command to the next field. With no such field,
/// nothing shows where the command ends, and it is 0.
fn arguments(rest: &str) -> usize {
    let words = rest[..rest.floor_char_boundary(200)].split_inclusive(' ');
    let is_field = |word: &str| word.contains('=') && word.starts_with(char::is_lowercase);
    let Some(field) = words.clone().position(is_field) else { return 0 };
    let is_argument = |word: &&str| !word.contains(['`', '(']) && super::cited(word).is_empty();
    rest[..words.take(field).take_while(is_argument).map(str::len).sum()].trim_end().len()
}

/// Whether a literal is only a path, a URL, an id, a number or a tool's figures, set off from the prose.
fn holds_a_report(inside: &str, kind: Kind) -> bool {
    let first = inside.split([' ', ':', '#']).next().unwrap_or_default();
    let is_one_word = !inside.contains(' ');
    let names_a_file = first.chars().all(in_path) && is_path(first);
    let is_figure = |word: &str| {
        word.split_once('=').is_some_and(|(name, value)| {
            !name.is_empty()
                && !name.contains(|c: char| c == '-' || c.is_uppercase())
                && value.starts_with(|c: char| c.is_ascii_digit())
        })
    };
    let starts_with_figures = inside
        .split_whitespace()
        .take(2)
        .enumerate()
        .any(|(at, word)| is_figure(word) && (at == 0 || names_a_file));
    let is_number =
        !first.is_empty() && first.chars().all(|c| c.is_ascii_digit() || ",/_".contains(c));
    let is_summary =
        is_number || ["Ran", "FAILED"].contains(&first) || inside.starts_with("Tests: ");
    ids::leading(inside.trim_start_matches("receipt ")).is_some()
        || is_one_word && (names_a_file || is_url(inside) || is_number)
        || kind == Kind::Code && (is_summary || starts_with_figures && !inside.contains('('))
}
