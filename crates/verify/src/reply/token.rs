//! Cutting a line into words, numbers, paths, ids and literals.

mod number;

use std::collections::VecDeque;

use super::{
    ids,
    words::{self, Classes, EXTENSION, Entry, WHOLE},
};

/// How far to look for the mark that closes a literal or a tag.
const LONGEST_LITERAL: usize = 2000;
const TAGS: &str = "a b blockquote br code dd details div dl dt em h1 h2 h3 h4 i kbd li ol p pre \
    span strong sub summary sup table tbody td th thead tr tt ul";
/// YAML keys whose quoted value is the worker's own words.
const MESSAGES: &str =
    "claim description details message outcome reply report result status summary";
/// Names of software that look like names of files.
const PRODUCTS: [&str; 6] = ["node.js", "next.js", "vue.js", "react.js", "d3.js", "chart.js"];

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
        Self { line, at: 0, ended: usize::MAX, pathless: 0, closer: None, ready: VecDeque::new() }
    }

    /// Reads what `rest` starts with, and gives its length.
    fn scan(&mut self, rest: &'a str, first: char) -> usize {
        if first.is_whitespace() {
            return first.len_utf8();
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
            .or_else(|| self.bare_pattern(rest))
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
        let is_key = kind == Kind::Quoted
            && after.starts_with(':')
            && self.line[..self.at].trim_end().chars().next_back().is_none_or(|c| "{,".contains(c));
        let is_message = after.trim_end_matches(',').is_empty()
            && (self.line[..self.at].trim_end().strip_suffix(':'))
                .is_some_and(|key| words::is_among(key, MESSAGES));
        if is_key || is_message || holds_a_report(inside, kind) {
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

    /// The value of `pattern=`, which is as literal without quotation marks as with them.
    fn bare_pattern(&mut self, rest: &'a str) -> Option<usize> {
        self.line[..self.at].strip_suffix("pattern=")?;
        let value = rest.split(|c: char| c.is_whitespace() || c == '`').next()?;
        let value = value.trim_end_matches([',', ';', '.']);
        (!value.is_empty()).then(|| self.push(Kind::Code, 0, value.len()))
    }

    /// An HTML tag or entity, a task's box, struck-out text, or a terminal's colour code.
    fn markup(&mut self, rest: &str) -> Option<usize> {
        let window = &rest[..rest.floor_char_boundary(200)];
        // A box that is not ticked stands before what is yet to be so.
        match window.get(.."[ ]".len()).filter(|_| self.at == 0) {
            Some("[ ]") => return Some(self.push(Kind::Word, 0, 3)),
            Some("[x]" | "[X]") => return Some(3),
            _ => {}
        }
        if window.starts_with("\u{1b}[") {
            return Some(self.pass_over(window.find(|c: char| c.is_ascii_alphabetic())? + 1));
        }
        if let Some(struck) = window.strip_prefix("~~").and_then(|rest| rest.find("~~")) {
            return Some(struck + "~~~~".len());
        }
        if window.starts_with("&nbsp;") {
            return Some("&nbsp;".len());
        }
        let tag = window.strip_prefix('<')?.trim_start_matches('/');
        let name = tag.split(|c: char| !c.is_ascii_alphanumeric()).next()?;
        // `<rows>250</rows>` is a field.
        if tag[name.len()..].starts_with('>') && !TAGS.split(' ').any(|known| known == name) {
            return self.field(window, name);
        }
        if !tag[name.len()..].starts_with([' ', '>', '/'])
            || !TAGS.split(' ').any(|known| known == name)
        {
            return None;
        }
        let length = window.find('>')? + 1;
        if ["br", "li", "p", "summary"].contains(&name) {
            self.push(Kind::Mark('|'), 0, length);
        }
        Some(length)
    }

    /// The XML tag `name` that `window` starts with, if its element closes there.
    fn field(&mut self, window: &str, name: &str) -> Option<usize> {
        let length = window.find('>')? + 1;
        if window.starts_with("</") {
            return Some(self.push(Kind::Mark('|'), 0, length));
        }
        window.find(&format!("</{name}>"))?;
        self.push(Kind::Word, 1, length - 1);
        Some(self.push(Kind::Mark(':'), length - 1, length))
    }

    fn path(&mut self, rest: &'a str) -> Option<usize> {
        if is_url(rest) {
            let url = rest.split(|c: char| c.is_whitespace() || ")>]`\"".contains(c)).next()?;
            return Some(self.push(
                Kind::Url,
                0,
                url.trim_end_matches(['.', ',', ';', ':', '*']).len(),
            ));
        }
        if self.at < self.pathless {
            return None;
        }
        let run = rest.split(|c: char| !in_path(c)).next()?;
        let name = run.trim_end_matches(['.', '-', '_']);
        let after = &rest[name.len()..];
        if !is_path(name) && !leads_figures(name, after) {
            self.pathless = self.at + run.len();
            return None;
        }
        // A closing underscore shows the opening one to be emphasis.
        if name.starts_with('_') && run[name.len()..].contains('_') {
            return None;
        }
        let place = match after.as_bytes() {
            [b':', b'0'..=b'9' | b'L', ..] => {
                after.split(|c: char| !c.is_ascii_digit() && !":-–L".contains(c)).next()
            }
            [b'#', ..] => after.split(|c: char| !in_path(c) && c != '#').next(),
            _ => None,
        };
        let place = place.map_or("", |place| place.trim_end_matches([':', '.', 'L']));
        Some(self.push(Kind::Path { placed: !place.is_empty() }, 0, name.len()) + place.len())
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

fn is_url(text: &str) -> bool {
    text.starts_with("http://") || text.starts_with("https://")
}

fn in_path(c: char) -> bool {
    c.is_alphanumeric() || "._-/@".contains(c)
}

pub(super) fn is_path(text: &str) -> bool {
    let has_extension = text.rsplit_once('.').is_some_and(|(stem, extension)| {
        let is_known = || words::look_up(&extension.to_ascii_lowercase()).classes & EXTENSION != 0;
        let could_be_one = extension.len() <= 8
            && extension.starts_with(char::is_alphabetic)
            && !extension.contains('/');
        could_be_one && (stem.contains('/') || !stem.is_empty() && is_known())
    });
    let is_folder = text.ends_with('/') && text.contains(char::is_alphabetic);
    text.len() <= 1024
        && (has_extension || is_folder)
        && !text.starts_with('-')
        && !PRODUCTS.iter().any(|product| product.eq_ignore_ascii_case(text))
}

/// Whether `name` is a file of an unusual name, as the figures `after` it show: `Makefile lines=3`.
fn leads_figures(name: &str, after: &str) -> bool {
    let is_odd =
        name.ends_with("file") && name.starts_with(char::is_uppercase) && name != "Profile"
            || name.contains(['.', '/']) && name.ends_with(char::is_alphabetic)
            || ["LICENSE", "README"].contains(&name);
    let rest = after.trim_start_matches([':', '`', ' ']);
    is_odd && ["lines=", "words=", "bytes="].iter().any(|metric| rest.starts_with(metric))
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
