//! A text with the differences that do not count taken out (spec Q1 to Q4), which still knows where
//! each character came from and where its words and numbers end (spec Q9 to Q11).

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::markup::Markup;
use super::script::{
    is_apostrophe, is_currency, is_dash, is_digit, is_invisible, is_quote_mark, is_unspaced,
    is_word,
};

// Two kinds of white space, which folding has freed, stand for things that match like `-` and ` `
// but differ from them in whether a match may end there.
/// A dash that parts words, where a hyphen joins them.
const DASH: char = '\t';
/// A space that groups digits.
const DIGIT_SPACE: char = '\r';
const MINUS: char = '\u{2212}';

/// A byte of folded text as it is compared.
pub(super) fn comparable(byte: u8) -> u8 {
    match char::from(byte) {
        DASH => b'-',
        DIGIT_SPACE => b' ',
        '"' => b'\'',
        _ => byte,
    }
}

pub(super) struct Folded<'a> {
    source: &'a str,
    text: String,
    /// Offsets in `text` and `source` that correspond, wherever the distance between them changes.
    anchors: Vec<(usize, usize)>,
    /// Where each paragraph but the first starts.
    paragraphs: Vec<usize>,
}

/// White space that has been read, and waits on what follows it.
#[derive(Clone, Copy)]
struct Space {
    origin: usize,
    line_breaks: usize,
    is_tight: bool,
}

impl<'a> Folded<'a> {
    pub(super) fn new(source: &'a str, markup: &Markup<'_>) -> Self {
        let text = String::with_capacity(source.len());
        let mut folded = Self { source, text, anchors: vec![(0, 0)], paragraphs: Vec::new() };
        let chars_from = |start: usize| {
            source[start..]
                .char_indices()
                .filter_map(move |(at, c)| Some((start + at, markup.read(start + at, c)?)))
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
        if wants && !is_unspaced(last) && !matches!(last, DASH | '-') {
            self.anchor(space.origin);
            let groups_digits = space.is_tight && before_digit && is_digit(last);
            self.text.push(if groups_digits { DIGIT_SPACE } else { ' ' });
        }
        if space.line_breaks > 1 {
            self.paragraphs.push(self.text.len());
        }
    }

    fn push_dashes(
        &mut self,
        origin: usize,
        space: Option<Space>,
        dashes: &str,
        mut following: impl Iterator<Item = char>,
    ) {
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
        if is_option {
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

    pub(super) fn line(&self, at: usize) -> u64 {
        let before = &self.source.as_bytes()[..self.origin(at)];
        memchr::memchr_iter(b'\n', before).count() as u64 + 1
    }

    /// The source's own text for `span`.
    pub(super) fn excerpt(&self, span: &Range<usize>) -> String {
        abridge(&self.source[self.origin(span.start)..self.origin(span.end)])
    }

    /// The same with the words round it on its lines, since the one that differs may be there.
    pub(super) fn excerpt_in_context(&self, span: &Range<usize>) -> String {
        const WORDS: usize = 5;
        let (start, end) = (self.origin(span.start), self.origin(span.end));
        let before = self.source[..start].rsplit('\n').next().unwrap_or_default();
        let after = self.source[end..].split('\n').next().unwrap_or_default();
        // Where there are no spaces to count, bytes bound it.
        let before = &before[before.ceil_char_boundary(before.len().saturating_sub(12 * WORDS))..];
        let after = &after[..after.floor_char_boundary(12 * WORDS)];
        let lead =
            before.rmatch_indices(' ').nth(WORDS).map_or(before.len(), |(at, _)| before.len() - at);
        let trail = after.match_indices(' ').nth(WORDS).map_or(after.len(), |(at, _)| at);
        abridge(&self.source[start - lead..end + trail])
    }

    /// Whether a match may start or end at `at`.
    pub(super) fn is_edge(&self, at: usize) -> bool {
        let (before, after) = self.text.split_at(at);
        let (mut before, mut after) = (before.chars(), after.chars());
        let (Some(last), Some(next)) = (before.next_back(), after.next()) else { return true };
        if last == ' ' || next == ' ' {
            return true;
        }
        let (earlier, later) = (before.next_back().unwrap_or(' '), after.next().unwrap_or(' '));
        let is_inside = (is_word(last) && is_word(next))
            || (is_digit(last) && is_digit(next))
            || (is_combining_mark(next) && !is_quote_mark(last))
            || joins(last, next, later)
            || joins(earlier, last, next)
            || last == MINUS
            || (earlier == MINUS && is_currency(last))
            || (last == '.' && next.is_numeric() && !earlier.is_alphabetic() && earlier != '.')
            || matches!((last, next), ('!' | '<' | '>' | '=', '=') | ('-', '-'));
        !is_inside
    }

    /// Each word and number, and each character of a script without spaces.
    pub(super) fn words(&self) -> impl Iterator<Item = Range<usize>> {
        let ends = self.text.char_indices().map(|(at, c)| at + c.len_utf8());
        ends.filter(|&at| self.is_edge(at))
            .scan(0, |start, end| Some(std::mem::replace(start, end)..end))
            .filter(|span| self.text[span.clone()].contains(char::is_alphanumeric))
    }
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

/// Whether `middle` makes one word or number of what is on its two sides.
fn joins(left: char, middle: char, right: char) -> bool {
    match middle {
        '\'' | '-' => is_word(left) && is_word(right),
        '.' | ',' | ':' | '/' | '^' | '．' | '٫' | '٬' | DIGIT_SPACE => {
            left.is_numeric()
                && (right.is_numeric() || right == MINUS)
                && (middle, right) != (',', MINUS)
        }
        _ => false,
    }
}

/// `text` on one line, less its middle if it is long.
fn abridge(text: &str) -> String {
    const END_BYTES: usize = 120;
    let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    if text.len() <= 3 * END_BYTES {
        return one_line(text);
    }
    let (head, rest) = text.split_at(text.floor_char_boundary(END_BYTES));
    let (middle, tail) = rest.split_at(rest.ceil_char_boundary(rest.len() - END_BYTES));
    format!("{} [{} more characters] {}", one_line(head), middle.chars().count(), one_line(tail))
}
