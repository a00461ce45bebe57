//! Why a zero may mislead: other readings of the pattern, or of the file, that would have a hit.

use std::sync::OnceLock;

use encoding_rs::WINDOWS_1252;
use regex_automata::Input;
use regex_automata::meta::Regex;
use regex_syntax::hir::Hir;
use unicode_normalization::UnicodeNormalization;

use super::{compile, parse, rewrite};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum NearMiss {
    LetterCase,
    LineWrap,
    Utf16WithoutBom,
    GrepAlternation,
    NormalForm,
    Latin1,
    PlainText,
    Utf8InUtf16,
}

impl NearMiss {
    pub fn note(self) -> &'static str {
        match self {
            Self::LetterCase => "the pattern occurs in another letter case; -i finds it",
            Self::LineWrap => "the pattern occurs across a line wrap",
            Self::Utf16WithoutBom => "the pattern occurs in UTF-16 without a BOM",
            Self::GrepAlternation => {
                r"the pattern occurs if \| means 'or', as in grep; here 'or' is a plain |"
            }
            Self::NormalForm => "the pattern occurs in another Unicode normal form",
            Self::PlainText => "the pattern occurs as plain text; -F finds it",
            Self::Utf8InUtf16 => "the pattern occurs as UTF-8 in a file that starts as UTF-16",
            Self::Latin1 => "the pattern occurs in Latin-1 or Windows-1252",
        }
    }
}

/// By the signatures of gzip, compress, zip (so also docx and jar), xz, zstd, lz4, 7z, rar and bzip2.
pub(super) fn is_compressed(start: &[u8]) -> bool {
    const SIGNATURES: [&[u8]; 8] = [
        b"\x1f\x8b",
        b"\x1f\x9d",
        b"PK\x03\x04",
        b"\xfd7zXZ\0",
        b"\x28\xb5\x2f\xfd",
        b"\x04\x22\x4d\x18",
        b"7z\xbc\xaf\x27\x1c",
        b"Rar!\x1a\x07",
    ];
    SIGNATURES.iter().any(|signature| start.starts_with(signature))
        || start.starts_with(b"BZh") && start.get(4..10) == Some(b"1AY&SY")
}

/// One other reading. Most searches never get near it, so it is compiled when first needed.
pub(super) struct Reading {
    pub kind: NearMiss,
    hir: Hir,
    regex: OnceLock<Option<Regex>>,
}

impl Reading {
    pub fn occurs_in(&self, input: Input<'_>) -> bool {
        let regex = self.regex.get_or_init(|| compile(&self.hir).ok());
        regex.as_ref().is_some_and(|regex| regex.is_match(input))
    }
}

/// The readings that differ from `exact`, which is what the other three arguments parse to.
pub(super) fn readings(exact: &Hir, pattern: &str, fixed: bool, ignore_case: bool) -> Vec<Reading> {
    let reparse = |pattern: String| parse(&pattern, fixed, ignore_case).ok();
    let utf16 = |order| rewrite::encoded(exact, |c| Some(in_utf16(c, order)));
    let mut all = vec![
        (NearMiss::LetterCase, parse(pattern, fixed, true).ok()),
        (NearMiss::LineWrap, Some(rewrite::across_wraps(exact))),
        (NearMiss::Utf16WithoutBom, Some(utf16(u16::to_le_bytes as fn(u16) -> [u8; 2]))),
        (NearMiss::Utf16WithoutBom, Some(utf16(u16::to_be_bytes))),
    ];
    if !fixed && pattern.contains(r"\|") {
        all.push((NearMiss::GrepAlternation, reparse(from_basic_grep(pattern))));
    }
    if !fixed {
        all.push((NearMiss::PlainText, parse(pattern, true, ignore_case).ok()));
    }
    if !pattern.is_ascii() {
        all.push((NearMiss::NormalForm, reparse(pattern.nfc().collect())));
        all.push((NearMiss::NormalForm, reparse(pattern.nfd().collect())));
        all.push((NearMiss::Latin1, Some(rewrite::encoded(exact, in_windows_1252))));
    }
    all.into_iter()
        .filter_map(|(kind, hir)| Some(Reading { kind, hir: hir?, regex: OnceLock::new() }))
        // One that matches the empty string, as `\|\|` does for grep, would be near everywhere.
        .filter(|it| it.hir != *exact && it.hir.properties().minimum_len() > Some(0))
        .collect()
}

/// One pattern that matches wherever `exact` or a reading does, so that most text is looked at once.
/// UTF-16 is left out, since a NUL gives it away more cheaply.
pub(super) fn sieve(exact: &Hir, readings: &[Reading]) -> Hir {
    let mut ways = vec![rewrite::loosely(exact)];
    ways.extend(readings.iter().filter_map(|reading| match reading.kind {
        NearMiss::LetterCase
        | NearMiss::LineWrap
        | NearMiss::Utf16WithoutBom
        | NearMiss::Utf8InUtf16 => None,
        NearMiss::GrepAlternation | NearMiss::NormalForm | NearMiss::PlainText => {
            Some(rewrite::over_raw_bytes(&reading.hir))
        }
        NearMiss::Latin1 => Some(reading.hir.clone()),
    }));
    Hir::alternation(ways)
}

/// In grep's basic syntax these characters are operators only when escaped: the reverse of ours.
fn from_basic_grep(pattern: &str) -> String {
    let reversed = |c| "|(){}+?".contains(c);
    let mut ours = String::new();
    let mut chars = pattern.chars();
    while let Some(c) = chars.next() {
        match c {
            '\\' => match chars.next() {
                Some(escaped) if reversed(escaped) => ours.push(escaped),
                escaped => ours.extend(std::iter::once(c).chain(escaped)),
            },
            _ if reversed(c) => ours.extend(['\\', c]),
            _ => ours.push(c),
        }
    }
    ours
}

fn in_utf16(c: char, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    c.encode_utf16(&mut [0; 2]).iter().flat_map(|&unit| order(unit)).collect()
}

fn in_windows_1252(c: char) -> Option<Vec<u8>> {
    let mut utf8 = [0; 4];
    let (bytes, _, unmappable) = WINDOWS_1252.encode(c.encode_utf8(&mut utf8));
    (!unmappable).then(|| bytes.into_owned())
}
