//! Where the words and numbers of a folded text end (spec Q9 to Q11).

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;

use super::compared::{DIGIT_SPACE, MINUS, WRAP};
use super::folded::Folded;
use crate::script::{is_currency, is_digit, is_quote_mark, is_word};

impl Folded<'_> {
    /// Whether a match may start or end at `at`.
    pub(super) fn is_edge(&self, at: usize) -> bool {
        let (before, after) = self.text().split_at(at);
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
        let ends = self.text().char_indices().map(|(at, c)| at + c.len_utf8());
        ends.filter(|&at| self.is_edge(at))
            .scan(0, |start, end| Some(std::mem::replace(start, end)..end))
            .filter(|span| self.text()[span.clone()].contains(char::is_alphanumeric))
    }
}

/// Whether `middle` makes one word or number of what is on its two sides.
fn joins(left: char, middle: char, right: char) -> bool {
    match middle {
        '\'' | '-' | WRAP => is_word(left) && is_word(right),
        '.' | ',' | ':' | '/' | '^' | '．' | '٫' | '٬' | DIGIT_SPACE => {
            left.is_numeric()
                && (right.is_numeric() || right == MINUS)
                && (middle, right) != (',', MINUS)
        }
        _ => false,
    }
}
