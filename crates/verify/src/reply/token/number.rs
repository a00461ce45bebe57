//! Numbers, in digits or in words.

use super::Kind;
use crate::reply::words;

#[rustfmt::skip]
const ONES: [&str; 20] = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven",
    "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
];
const TENS: [&str; 8] =
    ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];

/// The number or figure that `text` starts with, and its length.
pub(super) fn in_digits(text: &str) -> (Kind, usize) {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let mut end = digits(text);
    let may_group = end <= 3;
    // A plain space groups digits in some countries, and parts two numbers in others.
    let mut is_exact = true;
    while let Some(separator) = text[end..].chars().next()
        && may_group
        && ",_' \u{a0}\u{202f}\u{2009}".contains(separator)
        && digits(&text[end + separator.len_utf8()..]) == 3
    {
        is_exact &= separator != ' ';
        end += separator.len_utf8() + 3;
    }
    // "1.2k", "10-20", "80%"
    let mut whole = end;
    while let Some(next) = text[whole..].chars().next() {
        let following = digits(&text[whole + next.len_utf8()..]);
        let joins = ".-–:".contains(next) && following > 0 || next == ',' && following == 3;
        if !(joins || next.is_ascii_alphanumeric() || next == '%') {
            break;
        }
        whole += next.len_utf8();
    }
    let value = text[..end].replace(|c: char| !c.is_ascii_digit(), "").parse().ok();
    (value.filter(|_| is_exact && whole == end).map_or(Kind::Figure, Kind::Number), whole)
}

/// The number that the first words of `text` spell, and its length: "two hundred and six", "a dozen".
pub(super) fn in_words(text: &str) -> Option<(Kind, usize)> {
    let opens = |words: &&str| {
        text.get(..words.len()).is_some_and(|start| start.eq_ignore_ascii_case(words))
    };
    if let Some(none) = ["not one ", "not a single ", "without a single "].into_iter().find(opens) {
        return Some((Kind::Number(0), none.len() - 1));
    }
    let (mut thousands, mut rest, mut start) = (0u64, None::<u64>, 0);
    let mut found = None;
    // No number takes more words than this, which keeps the reading linear.
    for _ in 0..10 {
        let word = text[start..].split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
        let is = |words| words::is_among(word, words);
        let end = start + word.len();
        let so_far = rest.unwrap_or(1);
        let takes = |value| match rest {
            None => true,
            Some(rest) if rest % 100 == 0 => rest + thousands > 0,
            Some(rest) => rest % 10 == 0 && rest % 100 > 10 && value < 10,
        };
        if let Some(value) = value(word).filter(|value| takes(*value)) {
            rest = Some(rest.unwrap_or(0) + value);
        } else if start > 0 && is("hundred dozen") && so_far < 100 {
            rest = Some(so_far * if is("dozen") { 12 } else { 100 });
        } else if start > 0 && is("thousand") {
            (thousands, rest) = (so_far * 1000, Some(0));
        } else if start == "a ".len() && is("single") {
            rest = Some(1);
        } else if !(start == 0 && is("a") || is("and") && so_far % 100 == 0) {
            break;
        }
        if !is("a and") {
            // "Six thousand words" is never meant to the word.
            let kind = if is("thousand") { Kind::Figure } else { Kind::Number(thousands + rest?) };
            found = Some((kind, end));
        }
        if !text[end..].starts_with([' ', '-']) {
            break;
        }
        start = end + 1;
    }
    // "Seven-column" is a number and its unit, but "one-off" is a word.
    found.filter(|(_, end)| {
        text[*end..].strip_prefix('-').is_none_or(|tail| {
            let unit = tail.split(|c: char| !c.is_alphanumeric()).next().unwrap_or(tail);
            !words::look_up(unit).metrics.is_empty()
        })
    })
}

fn value(word: &str) -> Option<u64> {
    let mut values = ONES.iter().zip(0..).chain(TENS.iter().zip((20..).step_by(10)));
    values.find(|(known, _)| known.eq_ignore_ascii_case(word)).map(|(_, value)| value)
}
