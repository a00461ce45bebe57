//! Counts the characters of UTF-8 or UTF-16, and reduces them to a sketch.
//!
//! In a sketch an ASCII character is itself, other white space is one or more form feeds, and
//! anything else is one or more bytes above ASCII. That changes no count of lines or words.

use super::runs::{count_runs, find_runs, map_runs};

/// Stands for white space outside ASCII. Unlike a space or a tab, it cannot end a heading's `##`.
const FORM_FEED: u8 = 0x0C;
/// Stands for any other UTF-16 unit outside ASCII.
const OTHER: u8 = 0x80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    /// How many of `bytes` decode the same whatever comes after them.
    pub(super) fn settled_len(self, bytes: &[u8]) -> usize {
        let even = bytes.len() - bytes.len() % 2;
        match (self, &bytes[..even]) {
            (Self::Utf8, _) => {
                let last_three = bytes.len().saturating_sub(3)..bytes.len();
                last_three.rev().find(|&at| bytes[at] >= 0xC0).unwrap_or(bytes.len())
            }
            (Self::Utf16Le, [.., _, 0xD8..=0xDB]) | (Self::Utf16Be, [.., 0xD8..=0xDB, _]) => {
                even - 2
            }
            _ => even,
        }
    }

    /// Appends the sketch of `bytes`, and returns how many characters they hold.
    pub(super) fn decode(self, bytes: &[u8], sketch: &mut Vec<u8>) -> u64 {
        match self {
            Self::Utf8 => decode_utf8(bytes, sketch),
            Self::Utf16Le => decode_utf16(bytes, u16::from_le_bytes, sketch),
            Self::Utf16Be => decode_utf16(bytes, u16::from_be_bytes, sketch),
        }
    }
}

fn decode_utf8(bytes: &[u8], sketch: &mut Vec<u8>) -> u64 {
    let start = sketch.len();
    sketch.extend_from_slice(bytes);
    if bytes.is_ascii() {
        return bytes.len() as u64;
    }

    // A spare byte lets a run of three start at a two-byte character that ends the text.
    sketch.push(0);
    let text = &mut sketch[start..];
    for at in find_runs(text, starts_wide_space) {
        let len = if text[at] == 0xC2 { 2 } else { 3 };
        text[at..at + len].fill(FORM_FEED);
    }
    sketch.pop();

    if simdutf8::basic::from_utf8(bytes).is_ok() {
        return count_runs(bytes, |&[byte]| !is_continuation(byte));
    }
    // Every byte is a character, but for the later bytes of a well-formed sequence.
    let later_bytes: usize = find_runs(bytes, |&[a, b]| (a >= 0xC0) & is_continuation(b))
        .filter_map(|at| first_char(&bytes[at..]))
        .map(|found| found.len_utf8() - 1)
        .sum();
    (bytes.len() - later_bytes) as u64
}

fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

/// The character that `bytes` start with, if it is well formed.
fn first_char(bytes: &[u8]) -> Option<char> {
    bytes[..bytes.len().min(4)].utf8_chunks().next()?.valid().chars().next()
}

/// [`is_wide_space`], spelt in UTF-8.
#[inline(always)]
fn starts_wide_space(&[a, b, c]: &[u8; 3]) -> bool {
    let in_u20xx = matches!(c, 0x80..=0x8A) | (c == 0xA8) | (c == 0xA9) | (c == 0xAF);
    ((a == 0xC2) & ((b == 0x85) | (b == 0xA0)))
        | ((a == 0xE1) & (b == 0x9A) & (c == 0x80))
        | ((a == 0xE2) & (b == 0x80) & in_u20xx)
        | ((a == 0xE2) & (b == 0x81) & (c == 0x9F))
        | ((a == 0xE3) & (b == 0x80) & (c == 0x80))
}

fn decode_utf16(bytes: &[u8], unit: impl Fn([u8; 2]) -> u16, sketch: &mut Vec<u8>) -> u64 {
    let (units, odd_byte) = bytes.as_chunks();
    map_runs(units, sketch, |&[pair]| {
        let unit = unit(pair);
        let stand_in = if is_wide_space(unit) { FORM_FEED } else { OTHER };
        if unit < 0x80 { unit as u8 } else { stand_in }
    });
    sketch.extend(odd_byte.iter().map(|_| OTHER));

    let surrogate_pairs = count_runs(units, |&[a, b]| {
        matches!(unit(a), 0xD800..=0xDBFF) & matches!(unit(b), 0xDC00..=0xDFFF)
    });
    (units.len() + odd_byte.len()) as u64 - surrogate_pairs
}

/// The 19 code points of `White_Space` outside ASCII.
fn is_wide_space(unit: u16) -> bool {
    let listed = [0x85, 0xA0, 0x1680, 0x2028, 0x2029, 0x202F, 0x205F, 0x3000];
    listed.iter().fold(matches!(unit, 0x2000..=0x200A), |found, &space| found | (unit == space))
}
