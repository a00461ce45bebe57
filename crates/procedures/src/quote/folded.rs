//! A text with the differences that do not count taken out (spec Q1 to Q4), which still knows where
//! each character came from.

use std::ops::Range;
use std::sync::OnceLock;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::compared::{DASH, DIGIT_SPACE, MINUS, Tight, WRAP, comparable};
use super::markup::Markup;
use super::rules::Rules;
use crate::script::{
    is_apostrophe, is_currency, is_dash, is_digit, is_invisible, is_quote_mark, is_superscript,
    is_unspaced, is_word, on_the_line,
};

pub(super) struct Folded<'a> {
    source: &'a str,
    rules: Rules,
    text: String,
    /// Offsets in `text` and `source` that correspond, wherever the distance between them changes.
    anchors: Vec<(usize, usize)>,
    /// Where each paragraph but the first starts.
    paragraphs: Vec<usize>,
    has_wraps: bool,
    compared: OnceLock<Vec<u8>>,
    tight: OnceLock<Tight>,
}

/// White space that has been read, and waits on what follows it.
#[derive(Clone, Copy)]
struct Space {
    origin: usize,
    line_breaks: usize,
    is_tight: bool,
}

impl<'a> Folded<'a> {
    pub(super) fn new(source: &'a str, markup: &Markup<'_>, rules: Rules) -> Self {
        let mut folded = Self {
            source,
            rules,
            text: String::with_capacity(source.len()),
            anchors: vec![(0, 0)],
            paragraphs: Vec::new(),
            has_wraps: false,
            compared: OnceLock::new(),
            tight: OnceLock::new(),
        };
        // A soft hyphen shows where a line ends.
        let shown = move |(at, c): (usize, char)| match c {
            '\u{ad}' if rules.since_2() && source[at + 2..].starts_with(['\r', '\n']) => (at, '-'),
            _ => (at, c),
        };
        let chars_from = |start: usize| {
            source[start..]
                .char_indices()
                .filter_map(move |(at, c)| Some((start + at, markup.read(start + at, c)?)))
                .map(shown)
                .filter(|&(_, c)| !is_invisible(c))
                .peekable()
        };
        let mut chars = chars_from(0);
        let mut space: Option<Space> = None;
        let mut in_guillemet = false;
        while let Some((at, c)) = chars.next() {
            if c.is_whitespace() {
                let is_tight = space.is_none() && matches!(c, '\u{a0}' | '\u{2009}' | '\u{202f}');
                let run = space.get_or_insert(Space { origin: at, line_breaks: 0, is_tight });
                run.line_breaks += usize::from(c == '\n');
                run.is_tight = is_tight;
                continue;
            }
            let space = space.take();
            // Most of a text is plain words, which nothing below changes.
            if space.is_none() && c.is_ascii_alphanumeric() {
                let end = end_of_plain_words(source, markup, at);
                folded.anchor(at);
                folded.text.push_str(&source[at..end]);
                (chars, in_guillemet) = (chars_from(end), false);
                continue;
            }
            if is_dash(c) {
                let mut dashes = String::from(c);
                while let Some((_, dash)) = chars.next_if(|&(_, c)| is_dash(c)) {
                    dashes.push(dash);
                }
                folded.push_dashes(at, space, &dashes, chars.clone().map(|(_, c)| c));
                in_guillemet = false;
                continue;
            }
            // French sets a space inside its quote marks, which goes when the marks are changed.
            let ends_word = chars.peek().is_none_or(|&(_, next)| !is_word(next));
            let is_padding = in_guillemet || (c == '»' && ends_word);
            in_guillemet = c == '«' && !(space.is_none() && folded.text.ends_with(|c| c != '('));
            folded.separate(space, !is_padding && !is_unspaced(c), is_digit(c));
            folded.anchor(at);
            match c {
                _ if is_apostrophe(c) => folded.text.push('\''),
                _ if is_quote_mark(c) => folded.text.push('"'),
                _ if c.is_ascii() => folded.text.push(c),
                '…' | '\u{fb00}'..='\u{fb06}' => folded.text.extend(c.nfkd()),
                _ if rules.since_2() && on_the_line(c) != c => folded.push_off_the_line(at, c),
                _ => {
                    let marks =
                        std::iter::from_fn(|| chars.next_if(|&(_, c)| is_combining_mark(c)));
                    folded.text.extend(std::iter::once(c).chain(marks.map(|(_, c)| c)).nfd());
                }
            }
        }
        folded.anchor(space.map_or(source.len(), |space| space.origin));
        folded
    }

    fn anchor(&mut self, origin: usize) {
        let at = self.text.len();
        if self.anchors.last().is_none_or(|&(folded, source)| source + at != origin + folded) {
            self.anchors.push((at, origin));
        }
    }

    /// Writes the waiting space, if what comes next `wants` one and what came last does too.
    fn separate(&mut self, space: Option<Space>, wants: bool, before_digit: bool) {
        let (Some(space), Some(last)) = (space, self.text.chars().next_back()) else { return };
        if wants && !is_unspaced(last) && !matches!(last, DASH | WRAP | '-') {
            self.anchor(space.origin);
            let groups_digits = space.is_tight && before_digit && is_digit(last);
            self.text.push(if groups_digits { DIGIT_SPACE } else { ' ' });
        }
        if space.line_breaks > 1 {
            self.paragraphs.push(self.text.len());
        }
    }

    /// A raised or lowered digit is a plain one, but does not run into the number before it (spec Q26).
    fn push_off_the_line(&mut self, origin: usize, c: char) {
        let last = self.source[..origin].chars().next_back().unwrap_or(' ');
        let follows_digit = self.text.ends_with(|c: char| c.is_ascii_digit());
        if follows_digit && (on_the_line(last) == last || is_superscript(last) != is_superscript(c))
        {
            self.text.push(if is_superscript(c) { '^' } else { '_' });
        }
        self.text.push(match on_the_line(c) {
            MINUS if self.text.ends_with(char::is_alphabetic) => '-',
            plain => plain,
        });
    }

    fn push_dashes(
        &mut self,
        origin: usize,
        space: Option<Space>,
        dashes: &str,
        following: impl Iterator<Item = char> + Clone,
    ) {
        let since_2 = self.rules.since_2();
        let mut following = following.filter(|&c| !since_2 || c != '\r');
        let is_wrap = since_2
            && matches!(dashes, "-" | "\u{2010}")
            && space.is_none()
            && self.text.ends_with(|c| is_word(c) && !is_digit(c) && c != '_')
            && starts_next_line_with_letter(following.clone());
        let mut take = || following.next().unwrap_or(' ');
        let (next, second) = (take(), take());
        let last = self.text.chars().rev().take(3).find(|&c| !is_quote_mark(c));
        let last = last.filter(|_| space.is_none()).unwrap_or(' ');
        let is_single = dashes.chars().count() == 1;
        let is_short = is_single && !matches!(dashes, "—" | "―");

        let leads_number =
            next.is_numeric() || ((next == '.' || is_currency(next)) && second.is_numeric());
        let follows_value = is_word(last) || matches!(last, ')' | ']' | '%');
        let is_minus = leads_number && !follows_value && (is_short || (is_single && last == ' '));
        let is_option = next.is_ascii_alphabetic()
            && " ([{=|/`*".contains(last)
            && dashes.bytes().all(|byte| byte == b'-');

        self.separate(space, is_minus || is_option, false);
        self.anchor(origin);
        if is_wrap {
            self.text.push(WRAP);
            self.has_wraps = true;
        } else if is_option {
            self.text.push_str(dashes);
        } else if is_minus {
            self.text.push(MINUS);
        } else {
            // "pre- and post-war" ends a word there. A hyphen at the end of a line does not.
            let is_suspended =
                next == ' ' && !second.is_whitespace() || (next, second) == ('\n', '\n');
            self.text.push(if is_short && space.is_none() && !is_suspended { '-' } else { DASH });
        }
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn source(&self) -> &'a str {
        self.source
    }

    pub(super) fn rules(&self) -> Rules {
        self.rules
    }

    pub(super) fn has_wraps(&self) -> bool {
        self.has_wraps
    }

    pub(super) fn compared(&self) -> &[u8] {
        self.compared.get_or_init(|| self.text.bytes().map(comparable).collect())
    }

    pub(super) fn tight(&self) -> &Tight {
        self.tight.get_or_init(|| Tight::of(self.compared()))
    }

    pub(super) fn paragraphs(&self) -> &[usize] {
        &self.paragraphs
    }

    pub(super) fn breaks_paragraph(&self, gap: &Range<usize>) -> bool {
        let next = self.paragraphs.partition_point(|&start| start < gap.start);
        self.paragraphs.get(next).is_some_and(|&start| start <= gap.end)
    }

    /// The offset in the source of what is at `at`.
    pub(super) fn origin(&self, at: usize) -> usize {
        let index = self.anchors.partition_point(|&(folded, _)| folded <= at) - 1;
        let (folded, source) = self.anchors[index];
        let limit = self.anchors.get(index + 1).map_or(self.source.len(), |next| next.1);
        self.source.floor_char_boundary(limit.min(source + (at - folded)))
    }

    /// The offset of the first character that comes from `origin` or later.
    pub(super) fn position(&self, origin: usize) -> usize {
        let index = self.anchors.partition_point(|&(_, source)| source <= origin) - 1;
        let (folded, source) = self.anchors[index];
        let limit = self.anchors.get(index + 1).map_or(self.text.len(), |next| next.0);
        self.text.ceil_char_boundary(limit.min(folded + (origin - source)))
    }

    /// The source before what is at `at`, and from there on.
    pub(super) fn split_at(&self, at: usize) -> (&'a str, &'a str) {
        self.source.split_at(self.origin(at))
    }
}

fn starts_next_line_with_letter(following: impl Iterator<Item = char>) -> bool {
    let mut marks = following.filter(|&c| c == '\n' || !c.is_whitespace());
    marks.next() == Some('\n') && marks.next().is_some_and(|c| is_word(c) && c.is_alphabetic())
}

/// Where the ASCII letters and digits from `at` end, with single spaces between and no markup.
fn end_of_plain_words(source: &str, markup: &Markup<'_>, mut at: usize) -> usize {
    let byte = |at| source.as_bytes().get(at).filter(|_| !markup.covers(at));
    let is_plain = |at| byte(at).is_some_and(u8::is_ascii_alphanumeric);
    at += 1;
    while is_plain(at) || byte(at) == Some(&b' ') && is_plain(at + 1) {
        at += 1;
    }
    at
}
