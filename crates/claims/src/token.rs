//! Cuts a line into words, numbers, paths, literals and marks.

mod code;
mod number;
mod path;
mod word;

pub use code::is_hash;

use std::{borrow::Cow, ops::Range};

use crate::{
    cues::Cue,
    ids,
    words::{self, Classes, Hedge, ID, LITERAL, NUMBER, PATH, REMOTE, UNIT, URL},
};

#[derive(Clone, Default)]
pub struct Token<'a> {
    /// A word or a mark, in lower case. Empty for a path, a literal and the like.
    pub word: Cow<'a, str>,
    /// Of `word`, for shapes to compare quickly.
    pub key: u64,
    /// As written, without quotation marks or a line number.
    pub text: &'a str,
    /// Where `text` starts in the message.
    pub start: usize,
    /// With its marks.
    pub at: Range<usize>,
    pub classes: Classes,
    pub cue: Option<Cue>,
    /// A number's value, or the line after a path.
    pub value: Option<u64>,
    /// It stood in quotation marks.
    pub is_quoted: bool,
    pub hedge: Option<Hedge>,
    pub negated: bool,
    /// It comes from a heading, a label or a column's head.
    pub borrowed: bool,
}

impl Token<'_> {
    pub fn is(&self, classes: Classes) -> bool {
        self.classes & classes != 0
    }

    /// Whether it is one of `words`, which have spaces between them.
    pub fn among(&self, words: &str) -> bool {
        !self.word.is_empty() && lists(words, &self.word, b' ')
    }

    /// Whether it is one of the words of a list that shapes share.
    pub fn is_listed(&self, list: &'static str) -> bool {
        !self.word.is_empty() && lists(words::list(list), &self.word, b'|')
    }

    /// Makes it another word, in the same place.
    pub fn read_as(&mut self, word: &'static str) {
        let entry = words::look_up(word);
        (self.word, self.key, self.classes, self.cue) =
            (word.into(), key(word), entry.classes, entry.cue);
    }

    /// Where its `text` lies in the message.
    pub fn place(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// A word that is in no class.
    pub fn is_plain(&self) -> bool {
        self.classes == 0 && self.word.starts_with(char::is_alphabetic)
    }
}

/// The reader's hottest code: nearly every place is ruled out by its first byte.
fn lists(list: &str, word: &str, gap: u8) -> bool {
    let (list, word) = (list.as_bytes(), word.as_bytes());
    let Some((first, starts)) = word.first().zip(list.len().checked_sub(word.len())) else {
        return false;
    };
    let is_here = |at: usize| {
        (at == 0 || list[at - 1] == gap)
            && list.get(at + word.len()).is_none_or(|next| *next == gap)
            && list[at..].starts_with(word)
    };
    list[..=starts].iter().enumerate().any(|(at, byte)| byte == first && is_here(at))
}

pub const PATTERN_KEYS: [&str; 4] = ["needle", "pattern", "query", "term"];
/// A word, those that may follow it, and the label that both make.
const LABELS: [(&str, &str, &str); 9] = [
    ("item", "count total", "items"),
    ("record", "count total", "records"),
    ("line", "counts tally total", "lines"),
    ("word", "counter counts tally total", "words"),
    ("heading", "counts tally total", "headings"),
    ("row", "counts tally total", "rows"),
    ("column", "counts tally total", "columns"),
    ("wc", "-l", "newlines"),
    ("wc", "-w", "words"),
];
/// A literal is closed within this many bytes, or its mark is just a mark.
const LONGEST: usize = 1000;
/// A line gives its tokens in lots of about this many, so that memory does not grow with it.
const LOT: usize = 2000;

pub struct Lexer<'a> {
    message: &'a str,
    at: usize,
    end: usize,
    /// Up to here, no path starts.
    pathless: usize,
    /// The text is a key, so `lineCount` is two words.
    is_key: bool,
    tokens: Vec<Token<'a>>,
}

impl<'a> Lexer<'a> {
    pub fn new(message: &'a str, range: Range<usize>, is_key: bool) -> Self {
        Self { message, at: range.start, end: range.end, pathless: 0, is_key, tokens: Vec::new() }
    }

    fn rest(&self) -> &'a str {
        &self.message[self.at..self.end]
    }

    fn push(&mut self, length: usize, text: &'a str, classes: Classes, value: Option<u64>) {
        let at = self.at..self.at + length;
        self.at = at.end;
        let start = text.as_ptr().addr() - self.message.as_ptr().addr();
        self.tokens.push(Token { text, start, at, classes, value, ..Token::default() });
    }

    fn push_word(&mut self, length: usize, word: impl Into<Cow<'a, str>>) {
        let at = self.at..self.at + length;
        let text = &self.message[at.clone()];
        self.at = at.end;
        self.tokens.push(Token {
            word: word.into(),
            text,
            start: at.start,
            at,
            ..Token::default()
        });
    }

    /// What lies between `open` bytes and the next `close`.
    fn closed(&self, open: usize, close: &str) -> Option<&'a str> {
        let rest = &self.rest()[open..];
        let near = &rest[..rest.floor_char_boundary(LONGEST)];
        Some(&near[..memchr::memmem::find(near.as_bytes(), close.as_bytes())?])
    }

    fn step(&mut self, first: char) {
        let rest = self.rest();
        let before = self.message[..self.at].chars().next_back().unwrap_or(' ');
        if let Some(id) = ids::leading(rest) {
            self.push(id.len(), id, ID, None);
        } else if rest.starts_with("http://") || rest.starts_with("https://") {
            let end = rest.find(|c: char| c.is_whitespace() || "\"'`<>|)]”".contains(c));
            let url = rest[..end.unwrap_or(rest.len())].trim_end_matches(['.', ',', ';', ':', '*']);
            self.push(url.len(), url, URL, None);
        } else if self.markup(first, before).or_else(|| self.sought()).is_some()
            || self.path(before).is_some()
        {
        } else if first.is_ascii_digit() {
            self.number(before);
        } else if first.is_alphanumeric() {
            self.word();
        } else {
            self.mark(first, before);
        }
    }

    /// In `pattern=Without matches=1`, the value is no word of the sentence, and runs up to the space.
    fn sought(&mut self) -> Option<()> {
        let before = &self.message[..self.at];
        let key = before.strip_suffix('=')?;
        PATTERN_KEYS.iter().find(|it| key.ends_with(*it))?;
        let rest = self.rest();
        let value = rest[..rest.floor_char_boundary(LONGEST)].split(char::is_whitespace).next()?;
        let value =
            value.trim_end_matches(|c| ".,;".contains(c) || c == ')' && !value.contains('('));
        (!value.is_empty()).then(|| self.push(value.len(), value, LITERAL, None))
    }

    /// All of the text as one literal: a field's value that is a pattern or a quotation.
    pub fn literal(mut self) -> Vec<Token<'a>> {
        self.push(self.end - self.at, self.rest(), LITERAL, None);
        self.tokens.iter_mut().for_each(|token| token.is_quoted = true);
        self.tokens
    }

    fn markup(&mut self, first: char, before: char) -> Option<()> {
        let rest = self.rest();
        let skipped = match first {
            '`' => return self.code(),
            '"' | '“' | '«' | '\'' | '‘' if !before.is_alphanumeric() => {
                return self.quoted(first);
            }
            '~' if rest.starts_with("~~") => self.closed(2, "~~")?.len() + 4,
            '\\' if rest.starts_with("\\n") => {
                self.push_word(2, ".");
                0
            }
            '\u{1b}' => self.closed(0, "m").filter(|code| code.len() < 20)?.len() + 1,
            '&' => self.closed(0, ";").filter(|it| it.len() < 8 && !it.contains(' '))?.len() + 1,
            '<' if rest[1..].starts_with(|c: char| c.is_ascii_alphabetic() || c == '/') => {
                self.closed(0, ">")
                    .filter(|tag| !tag.contains("r-") && !tag.contains(['.', '=']))?
                    .len()
                    + 1
            }
            '[' if rest.starts_with("[^") => self.closed(0, "]")?.len() + 1,
            '[' if rest.starts_with("[ ]")
                || rest.starts_with("[x]")
                || rest.starts_with("[X]") =>
            {
                self.push_word(3, if rest.starts_with("[ ]") { "suppose" } else { "✓" });
                0
            }
            '[' => return self.link(),
            _ => return None,
        };
        self.at += skipped;
        Some(())
    }

    fn quoted(&mut self, open: char) -> Option<()> {
        let close = match open {
            '“' => '”',
            '‘' => '’',
            '«' => '»',
            same => same,
        };
        let rest = &self.rest()[open.len_utf8()..];
        // An apostrophe inside a word closes nothing.
        let closes = |(at, mark): &(usize, &str)| {
            !rest[at + mark.len()..].starts_with(char::is_alphanumeric)
        };
        let (end, _) =
            rest[..rest.floor_char_boundary(LONGEST)].match_indices(close).find(closes)?;
        let inner = rest[..end].trim_end_matches('\\');
        let length = open.len_utf8() + end + close.len_utf8();
        // Data in running text: `"lines": 40`, `lines="40"`.
        let is_a_key = rest[end + close.len_utf8()..].starts_with(':')
            && words::look_up(inner.split('_').next()?).classes & UNIT != 0;
        let is_a_result = ["Success: no issues", "nothing to commit", "Ran "]
            .iter()
            .any(|it| inner.starts_with(it));
        if is_a_key
            || is_a_result
            || self.message[..self.at].ends_with('=')
                && inner.bytes().all(|byte| byte.is_ascii_digit())
        {
            self.inside(length, open.len_utf8(), inner.len(), true);
            return Some(());
        }
        (!inner.is_empty() && !inner.starts_with(' '))
            .then(|| self.name(length, inner, LITERAL))?;
        self.tokens.last_mut()?.is_quoted = true;
        Some(())
    }

    /// Reads `inner` bytes after the `open` marks as plain text, and passes over `length` in all.
    fn inside(&mut self, length: usize, open: usize, inner: usize, is_key: bool) {
        let mut inside = Lexer::new(self.message, self.at + open..self.at + open + inner, is_key);
        while let Some(first) = inside.rest().chars().next() {
            inside.step(first);
        }
        self.tokens.append(&mut inside.tokens);
        self.at += length;
    }

    /// A link to a file is the file; any other is its text and its target.
    fn link(&mut self) -> Option<()> {
        let text = self.closed(1, "]")?;
        self.rest()[text.len() + 2..].starts_with('(').then_some(())?;
        let target = self.closed(text.len() + 3, ")")?;
        let length = text.len() + target.len() + 4;
        let (name, line) = path::located(target.trim_start_matches("file://"));
        (path::class(name) == PATH && !name.contains("://")).then_some(())?;
        let line = line.or(path::located(text.trim_matches('`')).1);
        self.push(length, name, PATH, line);
        Some(())
    }

    fn mark(&mut self, first: char, before: char) {
        let rest = self.rest();
        let after = rest[first.len_utf8()..].chars().next().unwrap_or(' ');
        let word = match first {
            '-' | '=' if after == '>' => return self.push_word(2, "→"),
            '-' if after.is_alphabetic() && before == ' ' || after == '-' && rest.len() > 2 => {
                let flag = rest.split([' ', ',', ')']).next().unwrap_or(rest);
                return match flag.trim_matches('-').is_empty() {
                    true => self.push_word(flag.len(), "-"),
                    false => self.push(flag.len(), flag, LITERAL, None),
                };
            }
            '-' | '−' | '+' | '#' | '$' | '€' | '£' if after.is_ascii_digit() => "",
            '<' | '>' if after.is_ascii_digit() => &rest[..1],
            '.' if before == ' ' && after == '.' => {
                return self.push_word(rest.len() - rest.trim_start_matches('.').len(), ":");
            }
            '—' | '–' | '-' => "-",
            '[' | '{' => "(",
            ']' | '}' => ")",
            '•' => "·",
            '☐' | '⬜' => "suppose",
            '/' if before == ' ' => ",",
            '!' | '…' => ".",
            '⇒' | '➜' | '➡' | '⟶' => "→",
            '⚠' | '⏳' | '⏭' => "⚠",
            '✅' | '✔' | '✓' | '☑' | '🟢' | '👍' | '💚' | '❌' | '✘' | '✗' | '✖' | '🔴' | '⛔'
            | '🚫' => &rest[..first.len_utf8()],
            _ if ".?,;:()=→·|&~≈≥≤+×".contains(first) => &rest[..first.len_utf8()],
            '\u{1f300}'.. => ".",
            _ => "",
        };
        // A rule of equals signs, as pytest prints, is no equation.
        if word.is_empty() || first == '=' && (before == '=' || after == '=') {
            self.at += first.len_utf8();
        } else {
            self.push_word(first.len_utf8(), word);
        }
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Vec<Token<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        while let Some(first) = self.rest().chars().next() {
            let count = self.tokens.len();
            if count > 2 * LOT || count > LOT && self.tokens[count - 1].word == "." {
                break;
            } else if first.is_whitespace() {
                self.at += first.len_utf8();
            } else {
                self.step(first);
            }
        }
        (!self.tokens.is_empty()).then(|| classify(std::mem::take(&mut self.tokens)))
    }
}

/// FNV-1a.
pub const fn key(word: &str) -> u64 {
    keyed(0xcbf29ce484222325, word.as_bytes())
}

/// The key of a word that goes on with `bytes`.
pub const fn keyed(mut key: u64, mut bytes: &[u8]) -> u64 {
    while let [byte, rest @ ..] = bytes {
        (key, bytes) = ((key ^ *byte as u64).wrapping_mul(0x100000001b3), rest);
    }
    key
}

/// Joins set phrases and spelled numbers, and looks each word up.
fn classify(tokens: Vec<Token>) -> Vec<Token> {
    let mut joined = Vec::with_capacity(tokens.len());
    let mut tokens = tokens.into_iter();
    while let Some(mut token) = tokens.next() {
        let next = tokens.as_slice();
        let follows = |rest: &&(&str, &str)| {
            let mut words = rest.0.split_whitespace().enumerate();
            words.all(|(at, word)| next.get(at).is_some_and(|token| token.word == word))
        };
        let mut taken = 0;
        if let Some((rest, word)) = words::phrases(&token.word).iter().find(follows) {
            (token.word, taken) = (Cow::Borrowed(*word), rest.split_whitespace().count());
            // "A single" counts where a number would be as natural.
            let is_counted = |it: &Token| {
                it.is(LITERAL)
                    || it.among("column failing failure heading hit match mention occurrence todo")
            };
            if *word == "six" || *word == "one" && next.get(taken).is_some_and(is_counted) {
                (token.classes, token.value) = (NUMBER, number::small(word));
            }
        } else if let Some((value, more)) = number::spelled(&token, next) {
            (token.classes, token.value, taken) = (NUMBER, Some(value), more);
        }
        tokens.by_ref().take(taken).for_each(|last| token.at.end = last.at.end);
        // "The line total" and `wc -l` are labels, as "lines" is.
        let next = tokens.as_slice().first().map_or("", |it| it.text);
        if let Some((.., label)) = LABELS
            .iter()
            .find(|(first, others, _)| token.word == *first && lists(others, next, b' '))
        {
            token.word = Cow::Borrowed(label);
            token.at.end = tokens.next().map_or(token.at.end, |last| last.at.end);
        }
        // "Type" names a check only in "type errors".
        if token.word == "type"
            && tokens.as_slice().first().is_some_and(|it| it.among("error errors issues"))
        {
            token.word = "typecheck".into();
        }
        let is_a_reason = token.word == "as"
            && joined.last().is_some_and(|last: &Token| last.word == ",")
            && tokens.as_slice().first().is_some_and(|it| it.among("the i it there my"));
        token.word = if is_a_reason { "because".into() } else { token.word };
        // "One passing test run" counts no tests.
        if token.word == "suite"
            && taken > 0
            && joined.last().is_some_and(|last| last.among("passing failing"))
        {
            token.classes |= words::RUN;
        }
        let entry = words::look_up(&token.word);
        (token.classes, token.cue) = (token.classes | entry.classes, entry.cue);
        if token.text == "origin" || token.text.starts_with("origin/") {
            token.classes |= REMOTE;
        }
        token.key = key(&token.word);
        joined.push(token);
    }
    joined
}
