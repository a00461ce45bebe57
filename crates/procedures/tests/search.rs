//! The rules of the `search` procedure.

use std::io::{self, BufReader, Read};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use receipt_procedures::{BadPattern, NearMiss, Scan, Search};

/// Scans twice with one scanner, to check that neither its past nor the reader's buffer matters.
fn scan_with(search: &Search, bytes: &[u8]) -> Scan {
    let mut scanner = search.scanner();
    let whole = scanner.scan(&mut &*bytes, 5).unwrap();
    assert_eq!(scanner.scan(&mut BufReader::with_capacity(3, bytes), 5).unwrap(), whole);
    whole
}

fn scan(pattern: &str, bytes: impl AsRef<[u8]>) -> Scan {
    scan_with(&Search::new(pattern, false, false).unwrap(), bytes.as_ref())
}

fn lines(scan: &Scan) -> Vec<u64> {
    scan.hits.iter().map(|hit| hit.line).collect()
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

#[test]
fn lines_are_counted_once_and_beyond_the_listed_hits() {
    let found = scan("plum", "plum plum\npear\n".repeat(9));
    assert_eq!((found.matches, lines(&found)), (9, vec![1, 3, 5, 7, 9]));
    assert_eq!(found.hits[0].text, "plum plum");
}

#[test]
fn way_of_saving_hides_no_hit() {
    let text = "\u{feff}plüm\r\npear\r\nplüm";
    for saved in [text.into(), utf16(text, u16::to_le_bytes), utf16(text, u16::to_be_bytes)] {
        assert_eq!(lines(&scan("^plüm$", saved)), [1, 3]);
    }
    assert_eq!(scan("^plum$", "pear\rplum\rfig").matches, 1);
    assert_eq!(scan(r"\s$", "a\r\nb \r\n").matches, 1);
}

#[test]
fn nul_and_ill_formed_bytes_hide_no_hit() {
    assert_eq!(lines(&scan("plum", "x\0y\nplum\n")), [2]);
    assert_eq!(scan("^caf. au lait$", b"caf\xe9 au lait\n").hits[0].text, "caf\u{fffd} au lait");
}

#[test]
fn nothing_after_the_last_line_break_is_a_line() {
    assert_eq!(scan("^$", "a\n\nb\n").matches, 1);
    assert_eq!(scan("x*", "").matches, 0);
}

#[test]
fn flags_fix_the_string_and_fold_its_case() {
    let matches = |pattern, fixed, ignore_case| {
        scan_with(&Search::new(pattern, fixed, ignore_case).unwrap(), "É.b\néxb\n".as_bytes())
            .matches
    };
    assert_eq!(matches("é.b", true, false), 0);
    assert_eq!(matches("é.b", true, true), 1);
    assert_eq!(matches("é.b", false, true), 2);
}

#[test]
fn pattern_that_could_never_match_a_line_is_refused() {
    let refusal = |pattern| Search::new(pattern, false, false).err();
    assert_eq!(refusal(""), Some(BadPattern::Empty));
    for pattern in ["a\nb", r"a\nb", r"\r$", r"[\r\n]+"] {
        assert_eq!(refusal(pattern), Some(BadPattern::LineBreak), "{pattern}");
    }
    assert_eq!(refusal("f(x"), Some(BadPattern::Syntax("unclosed group".into())));
    assert!(matches!(refusal(r"(?-u:\xff)"), Some(BadPattern::Syntax(_))));
    assert_eq!(refusal(r"a[^\n]b"), None);
}

#[test]
fn zero_names_the_reading_that_would_have_a_hit() {
    let cases: [(&str, &[u8], NearMiss); 10] = [
        ("todo", b"TODO: x\n", NearMiss::LetterCase),
        ("lorem ipsum", b"a lorem \r\n  ipsum\n", NearMiss::LineWrap),
        (r"\blorem\s+ipsum", b"// lorem\n// ipsum\n", NearMiss::LineWrap),
        (r"pl\w+", &utf16("a plum", u16::to_le_bytes), NearMiss::Utf16WithoutBom),
        ("слива", &utf16("слива\n", u16::to_be_bytes), NearMiss::Utf16WithoutBom),
        (r"TODO\|fix()", b"fix()\n", NearMiss::GrepAlternation),
        ("caf\u{e9}", "cafe\u{301}".as_bytes(), NearMiss::NormalForm),
        ("cafe\u{301}", "caf\u{e9}".as_bytes(), NearMiss::NormalForm),
        ("café", b"caf\xe9\n", NearMiss::Latin1),
        ("ERROR", b"\xff\xfex\0\n\0ERROR disk full\n", NearMiss::Utf8InUtf16),
    ];
    for (pattern, bytes, near_miss) in cases {
        let expected = Scan { near_misses: vec![near_miss], ..Scan::default() };
        assert_eq!(scan(pattern, bytes), expected, "{pattern}");
    }
}

#[test]
fn true_zero_and_any_hit_have_no_near_miss() {
    for (pattern, text) in [
        ("lorem ipsum", "lorem\n\nipsum\0"),
        ("lorem.*ipsum", "lorem\nipsum"),
        (r"\|\|", "a | b"),
        (r"\bplum\b", "plumber PLUMBER"),
        ("plum", "PLUM\nplum\n"),
    ] {
        assert_eq!(scan(pattern, text).near_misses, [], "{pattern}");
    }
}

#[test]
fn block_boundary_hides_nothing() {
    for shift in 0..14 {
        let text = format!("{}\nlorem\nipsum\nend\n", "x".repeat(65_536 - shift));
        assert_eq!(scan("lorem ipsum", &text).near_misses, [NearMiss::LineWrap], "{shift}");
        assert_eq!(lines(&scan("^(lorem|ipsum)$", &text)), [2, 3], "{shift}");
    }
    let text = format!("\u{feff}{}", "🍑 plum\n".repeat(9_000));
    assert_eq!(scan("^🍑 plum$", utf16(&text, u16::to_le_bytes)).matches, 9_000);
}

#[test]
fn long_line_is_searched_and_shown_around_its_match() {
    let hits = scan("plum", format!("a\n{0}plum{0}\n", "é".repeat(100_000))).hits;
    assert_eq!(hits[0].line, 2);
    assert_eq!(hits[0].text, format!("…{}plum{}…", "é".repeat(60), "é".repeat(136)));
}

#[test]
fn endless_line_is_an_error_and_no_zero() {
    let search = Search::new("plum", true, false).unwrap();
    let mut endless = BufReader::new(io::repeat(b'x').take(u64::MAX));
    let error = search.scanner().scan(&mut endless, 0).unwrap_err();
    assert!(error.to_string().contains("256 MiB"));
}

const PATTERN_PIECES: &[&str] = &[
    "a", "B", "é", " ", ".", ".*", "[^a]", r"\s", r"\S+", "^", "$", r"\A", r"\z", r"\b", "|", "a?",
    "(a|é)", r"\W", "\u{fffd}",
];
const TEXT_PIECES: &[&[u8]] = &[
    b"a",
    b"a",
    b"b",
    b"B",
    b" ",
    b"\n",
    b"\r\n",
    b"\r",
    b"\0",
    b"\xc3\xa9",
    b"\xe9",
    b"\xf0\x9f\x8d",
];

proptest! {
    #![proptest_config(Config {
        cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default()
    })]

    #[test]
    fn count_is_that_of_a_plain_loop_over_lines(
        pattern in prop::collection::vec(prop::sample::select(PATTERN_PIECES), 1..4),
        texts in prop::collection::vec(prop::collection::vec(prop::sample::select(TEXT_PIECES), 0..20), 20),
        ignore_case: bool,
    ) {
        let pattern = pattern.concat();
        let plain = regex::RegexBuilder::new(&pattern).case_insensitive(ignore_case).build().unwrap();
        let search = Search::new(&pattern, false, ignore_case).unwrap();
        let bare = Search::without_near_misses(&pattern, false, ignore_case).unwrap();
        for bytes in texts.iter().map(|pieces| pieces.concat()) {
            let text = String::from_utf8_lossy(&bytes);
            let matches = |line: &&str| line.split('\r').any(|part| plain.is_match(part));
            let expected = text.lines().filter(matches).count() as u64;
            let found = scan_with(&search, &bytes);
            prop_assert_eq!(found.matches, expected, "{:?} in {:?}", pattern, text);
            prop_assert_eq!(scan_with(&bare, &bytes), Scan { near_misses: Vec::new(), ..found });
        }
    }
}
