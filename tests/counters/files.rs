//! Generators of files that crowd the cases on which a counter can go wrong.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::oracle::WHITE_SPACE;

pub const UTF8_BOM: &[u8] = b"\xEF\xBB\xBF";

/// Bytes on the edge of a range in the table of well-formed UTF-8.
pub const EDGE_BYTES: &[u8] =
    b"\x7F\x80\x8F\x90\x9F\xA0\xBF\xC0\xC1\xC2\xDF\xE0\xE1\xEC\xED\xEE\xEF\xF0\xF1\xF3\xF4\xF5\xFF";

pub fn utf16(units: impl IntoIterator<Item = u16>, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    [0xFEFF].into_iter().chain(units).flat_map(order).collect()
}

/// The same text as UTF-8, UTF-8 with a BOM, UTF-16LE and UTF-16BE.
pub fn in_each_encoding(text: &str) -> [Vec<u8>; 4] {
    [
        text.into(),
        [UTF8_BOM, text.as_bytes()].concat(),
        utf16(text.encode_utf16(), u16::to_le_bytes),
        utf16(text.encode_utf16(), u16::to_be_bytes),
    ]
}

/// White space, and what differs from it by one step or one bit.
fn near_white_space() -> impl Strategy<Value = char> {
    (select(&WHITE_SPACE), 0..16u32).prop_flat_map(|(white, bit)| {
        let code = u32::from(white);
        select(vec![code, code, code - 1, code + 1, code ^ 1 << bit])
            .prop_map(|code| char::from_u32(code).filter(|&c| c != '\0').unwrap_or('x'))
    })
}

fn fragment() -> impl Strategy<Value = String> {
    let structure = &["\n", "\n", "\r\n", "\r", " ", "\t", "#", "##", "\n##", "\n## ", "a"];
    let others = &["é", "雨", "ก", "😀", "\u{FEFF}", "\u{180E}", "\u{1C}", "\u{A23}", "\u{2323}"];
    prop_oneof![
        24 => select(structure).prop_map(String::from),
        8 => near_white_space().prop_map(String::from),
        4 => select(others).prop_map(String::from),
        2 => proptest::char::range('\u{1}', char::MAX).prop_map(String::from),
        1 => (select(&["a", " ", "\n", "\u{3000}", "雨"]), 0..200usize).prop_map(|(one, n)| one.repeat(n)),
    ]
}

pub fn text() -> impl Strategy<Value = String> {
    vec(fragment(), 0..150).prop_map(|fragments| fragments.concat())
}

/// UTF-8 with stray bytes and characters cut short.
pub fn damaged_utf8() -> impl Strategy<Value = Vec<u8>> {
    let part = prop_oneof![
        4 => fragment().prop_map(String::into_bytes),
        2 => vec(select(EDGE_BYTES), 1..5),
        1 => fragment().prop_map(|text| text.bytes().skip(1).collect()),
        1 => fragment().prop_map(|text| text.as_bytes()[..text.len().saturating_sub(1)].to_vec()),
    ];
    let start = select(vec![&b""[..], b"", UTF8_BOM, b"\xEF\xBB", b"\xFF", b"\xFE", b"\0"]);
    (start, vec(part, 0..150)).prop_map(|(start, parts)| [start, &parts.concat()].concat())
}

/// UTF-16 in either order, with NULs, lone surrogates and perhaps an odd last byte.
pub fn damaged_utf16() -> impl Strategy<Value = Vec<u8>> {
    let edges = &[0, 0x0A00, 0x2000, 0xD7FF, 0xD800, 0xDBFF, 0xDC00, 0xDFFF, 0xE000, 0xFFFE];
    let part = prop_oneof![
        3 => fragment().prop_map(|text| text.encode_utf16().collect()),
        1 => vec(select(edges), 1..4),
    ];
    let odd_byte = proptest::option::of(select(b"\0\n #\xD8\xDC"));
    (vec(part, 0..150), any::<bool>(), odd_byte).prop_map(|(parts, big_endian, odd_byte)| {
        let order = if big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
        utf16(parts.concat(), order).into_iter().chain(odd_byte).collect()
    })
}

/// Sizes for the pieces that a file is fed in, taken in turn.
pub fn piece_sizes() -> impl Strategy<Value = Vec<usize>> {
    vec(prop_oneof![1..5usize, 60..70usize, 1..400usize, 1..20_000usize], 1..6)
}
