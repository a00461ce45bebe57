//! The kinds of character that the rules name.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// Of a script written without spaces between words, or its punctuation.
pub(crate) fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{0e00}'..='\u{109f}' // Thai, Lao, Tibetan, Myanmar
        | '\u{1780}'..='\u{17ff}' // Khmer
        | '\u{2e80}'..='\u{312f}' // radicals, CJK punctuation, kana, Bopomofo
        | '\u{31f0}'..='\u{31ff}' // more kana
        | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}' // Han
        | '\u{ff01}'..='\u{ff0f}' | '\u{ff1a}'..='\u{ff1f}' // full-width punctuation
        | '\u{ff61}'..='\u{ff9f}' // half-width kana
    )
}

/// Part of a word, in a script that has spaces.
pub(crate) fn is_word(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphanumeric() || c == '_';
    }
    !is_unspaced(c) && (c.is_alphanumeric() || is_combining_mark(c))
}

pub(crate) fn is_digit(c: char) -> bool {
    c.is_numeric() || (!c.is_ascii() && "零一二三四五六七八九十百千万萬亿億兆两".contains(c))
}

pub(crate) fn is_currency(c: char) -> bool {
    matches!(c, '$' | '¢'..='¥' | '\u{20a0}'..='\u{20c0}')
}

pub(crate) fn is_apostrophe(c: char) -> bool {
    matches!(c, '\'' | '‘'..='‛' | 'ʼ' | '´' | '′' | '＇')
}

pub(crate) fn is_quote_mark(c: char) -> bool {
    is_apostrophe(c)
        || matches!(c, '"' | '“'..='‟' | '«' | '»' | '‹' | '›' | '″' | '「'..='』' | '＂')
}

pub(crate) fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{fe63}' | '\u{ff0d}')
}

pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}')
}

const PLAIN: &str = "0123456789+−";
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻";

/// The raised form of a digit or a sign.
pub(crate) fn superscript(c: char) -> Option<char> {
    let c = if c == '-' { '−' } else { c };
    RAISED.chars().nth(PLAIN.chars().position(|plain| plain == c)?)
}

/// The lowered form of a digit.
pub(crate) fn subscript(c: char) -> Option<char> {
    char::from_u32(u32::from('₀') + c.to_digit(10)?)
}

pub(crate) fn is_superscript(c: char) -> bool {
    matches!(c, '¹' | '²' | '³' | '⁰' | '⁴'..='⁻')
}

/// What a raised or lowered digit or sign is on the line. Anything else stays as it is.
pub(crate) fn on_the_line(c: char) -> char {
    match c {
        _ if is_superscript(c) || matches!(c, '₀'..='₋') => c.nfkd().next().unwrap_or(c),
        _ => c,
    }
}
