//! The tuned counter, at each SIMD level, and the verifier's counter agree with the definitions.

mod files;
mod oracle;

use std::io::Write;
use std::process::{Command, Stdio};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use receipt_count::{Counter, SimdLevel};
use receipt_verify::recount::Recounter;

use files::{EDGE_BYTES, UTF8_BOM, in_each_encoding};
use oracle::Expected;

/// Feeds `pieces` to every counter, and holds each to `expected`.
#[track_caller]
fn assert_counted(pieces: &[&[u8]], as_text: bool, expected: &Expected) {
    let input = || {
        let sizes: Vec<_> = pieces.iter().map(|piece| piece.len()).collect();
        format!("\"{}\" in pieces of {sizes:?}", pieces.concat().escape_ascii())
    };
    let wanted = (expected.encoding, &expected.metrics);

    for level in SimdLevel::available() {
        let mut counter = Counter::with_level(as_text, level);
        pieces.iter().for_each(|piece| counter.feed(piece));
        let counts = counter.finish();
        assert_eq!((counts.encoding, &counts.metrics), wanted, "{level:?} on {}", input());
        let noted = |word| counts.notes.iter().any(|note| note.contains(word));
        let notes = (noted("CR"), noted("chars"));
        assert_eq!(notes, (expected.lone_cr, expected.unspaced), "{level:?} on {}", input());
    }

    let mut recounter = Recounter::new(as_text);
    pieces.iter().for_each(|piece| recounter.feed(piece));
    let recount = recounter.finish();
    assert_eq!((recount.encoding, &recount.metrics), wanted, "the verifier on {}", input());
}

/// Holds every counter to the oracle, and returns what they all gave.
#[track_caller]
fn agreed(bytes: &[u8], as_text: bool) -> Expected {
    agreed_in_pieces(bytes, as_text, &[usize::MAX])
}

#[track_caller]
fn agreed_in_pieces(bytes: &[u8], as_text: bool, sizes: &[usize]) -> Expected {
    let mut rest = bytes;
    let pieces: Vec<_> = (sizes.iter().cycle())
        .map_while(|&size| rest.split_off(..size.min(rest.len())).filter(|piece| !piece.is_empty()))
        .collect();
    let expected = oracle::measure(bytes, as_text);
    assert_counted(&pieces, as_text, &expected);
    expected
}

#[track_caller]
fn metric(bytes: &[u8], name: &str) -> u64 {
    agreed(bytes, false).metrics.iter().find(|(found, _)| *found == name).expect("a metric").1
}

#[test]
fn worked_examples_give_the_same_counts_in_each_encoding() {
    // lines, nonempty_lines, nonblank_lines, newlines, words, chars, h2_lexical
    let examples = [
        ("", [0, 0, 0, 0, 0, 0, 0]),
        ("red", [1, 1, 1, 0, 1, 3, 0]),
        ("red\n\nblue", [3, 2, 2, 2, 2, 9, 0]),
        ("red\n\nblue\n", [3, 2, 2, 3, 2, 10, 0]),
        ("red\r\n\r\nblue\r\n", [3, 2, 2, 3, 2, 13, 0]),
        ("red\rblue\r", [1, 1, 1, 0, 2, 9, 0]),
        ("\r\r\n\r", [2, 2, 0, 1, 0, 4, 0]),
        (" \n\u{A0}\n\u{200B}\n", [3, 3, 1, 3, 1, 6, 0]),
        ("😀 é\n", [1, 1, 1, 1, 2, 4, 0]),
        ("今日は雨です。明日は晴れます。\n", [1, 1, 1, 1, 1, 16, 0]),
        ("##\n##\r\n## a\n##\ta\n##", [5, 5, 5, 4, 7, 19, 5]),
        ("###\n ##\n##a\n##\u{A0}\n##\r\r\n##\r", [6, 6, 6, 5, 6, 24, 0]),
    ];
    for (text, wanted) in examples {
        let names = ["utf-8", "utf-8-bom", "utf-16le", "utf-16be"];
        for (file, name) in in_each_encoding(text).iter().zip(names) {
            let found = agreed(file, false);
            let values: Vec<_> = found.metrics.iter().map(|&(_, value)| value).collect();
            assert_eq!(values, [&wanted[..], &[file.len() as u64]].concat(), "{text:?} as {name}");
            assert_eq!(found.encoding, name);
        }
    }
}

#[test]
fn each_ill_formed_byte_or_unit_is_one_character() {
    assert_eq!(metric(b"\xE2\x82", "chars"), 2);
    assert_eq!(metric(b"\xC0\xA0\xED\xA0\x80\xF4\x90\x80\x80", "chars"), 9);
    assert_eq!(metric(b"caf\xE9\xA0au\x85lait", "words"), 1);
    assert_eq!(metric(b"\xFF\xFE\x00\xDC\x00\xD8", "chars"), 2);
    assert_eq!(metric(b"\xFF\xFE\n\0\n", "lines"), 2);
    assert_eq!(metric(b"\xFF\xFE\n\0\n", "newlines"), 1);
}

#[test]
fn only_a_whole_leading_bom_is_left_out() {
    assert_eq!(metric(&UTF8_BOM.repeat(2), "chars"), 1);
    assert_eq!(metric(b"\xEF\xBB", "chars"), 2);
    assert_eq!(metric(b"\xFF", "chars"), 1);
    assert_eq!(metric(b"\xFE\xFF\xFE\xFF", "chars"), 1);
}

#[test]
fn a_nul_makes_a_file_binary_only_in_its_first_8000_bytes() {
    for (start, text) in [(&b""[..], "utf-8"), (UTF8_BOM, "utf-8-bom"), (b"\xFF\xFE", "utf-16le")] {
        for at in [3, 7999, 8000] {
            let mut file = [start, &b"one\rtwo\n".repeat(1001)].concat();
            file[at] = 0;
            let binary = at < 8000 && text != "utf-16le";
            for (as_text, first_piece) in [(false, 7999), (false, 8000), (false, 9000), (true, 2)] {
                let found = agreed_in_pieces(&file, as_text, &[first_piece, 9000]);
                assert_eq!(found.encoding, if binary { "binary" } else { text });
                assert_eq!(found.metrics.len(), if binary && !as_text { 1 } else { 8 });
            }
        }
    }
}

#[test]
fn notes_name_a_lone_cr_and_a_script_without_spaces() {
    let notes = |text: &str| {
        let found = agreed(text.as_bytes(), false);
        (found.lone_cr, found.unspaced)
    };
    assert_eq!(notes("a\r\nb\r\n"), (false, false));
    assert_eq!(notes("a\rb"), (true, false));
    assert_eq!(notes("a\r"), (true, false));
    assert_eq!(notes("今日は雨です。\n"), (false, true));
    assert_eq!(notes("วันนี้ฝนตก\n"), (false, true));
    assert_eq!(notes("오늘은 비가 옵니다\n"), (false, false));
    assert_eq!(notes("Rain is 雨 in Japanese.\n"), (false, false));
}

#[test]
fn exactly_25_code_points_part_words() {
    // All white space is below U+3001, and the next plane repeats its low bits.
    let codes = (1..0x3100).chain(0x1_2000..0x1_2060).filter_map(char::from_u32);
    let text: String = codes.flat_map(|c| ['a', c]).collect();
    for file in in_each_encoding(&text) {
        assert_eq!(metric(&file, "words"), 26);
    }
}

#[test]
fn every_edge_of_well_formed_utf8_is_counted() {
    let mut file = Vec::new();
    for &first in EDGE_BYTES {
        for &second in EDGE_BYTES {
            for rest in
                [b"\x80\x80", b"\xBF\xBF", b"\x80\x7F", b"\x80\xC0", b"\x7F\x80", b"\xC0\x80"]
            {
                file.extend([b'a', first, second, rest[0], rest[1]]);
            }
        }
    }
    agreed(&file, false);
}

/// Patterns that span several units, each of which a boundary may split.
const SPANNING: &str = "\n##\r\n\r\n## \n\u{2003}\u{A0}\r\na😀\u{3000}雨\n##\rb\n##";

#[test]
fn a_pattern_counts_the_same_at_every_place_in_a_block() {
    for lead in 0..=130 {
        for file in in_each_encoding(&("a".repeat(lead) + SPANNING)) {
            agreed(&file, false);
        }
    }
}

#[test]
fn a_pattern_counts_the_same_across_the_counters_own_buffers() {
    for boundary in [4096, 16_384] {
        for back in 0..=SPANNING.len() {
            agreed((" ".repeat(boundary - back) + SPANNING).as_bytes(), false);
            let text = " ".repeat(boundary / 2 - back) + SPANNING;
            agreed(&files::utf16(text.encode_utf16(), u16::to_le_bytes), false);
        }
    }
}

#[test]
fn a_file_may_end_at_any_byte() {
    for file in in_each_encoding(&SPANNING.repeat(5)) {
        for len in 0..=file.len() {
            agreed(&file[..len], false);
        }
    }
}

#[test]
fn a_file_may_be_cut_at_any_byte() {
    for file in in_each_encoding(&SPANNING.repeat(5)) {
        let expected = oracle::measure(&file, false);
        for at in 0..=file.len() {
            assert_counted(&[&file[..at], &[], &file[at..]], false, &expected);
        }
    }
    // The verifier gathers 8,000 bytes before it counts, so only later cuts reach its loops.
    for file in in_each_encoding(&("a".repeat(8000) + SPANNING)) {
        agreed_in_pieces(&file, false, &[1]);
    }
}

/// What `wc` prints for `bytes` with one option, in the C locale.
fn wc(option: &str, bytes: &[u8]) -> u64 {
    let mut command = Command::new("wc");
    command.arg(option).env("LC_ALL", "C").stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().expect("wc starts");
    child.stdin.take().expect("a pipe").write_all(bytes).expect("wc reads");
    let output = child.wait_with_output().expect("wc ends");
    String::from_utf8_lossy(&output.stdout).trim().parse().expect("wc prints a number")
}

fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(0x7E87);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn counters_agree_on_text(text in files::text(), sizes in files::piece_sizes()) {
        for file in in_each_encoding(&text) {
            agreed_in_pieces(&file, false, &sizes);
        }
    }

    #[test]
    fn counters_agree_on_ill_formed_utf8(
        file in files::damaged_utf8(), as_text: bool, sizes in files::piece_sizes(),
    ) {
        agreed_in_pieces(&file, as_text, &sizes);
    }

    #[test]
    fn counters_agree_on_ill_formed_utf16(
        file in files::damaged_utf16(), sizes in files::piece_sizes(),
    ) {
        agreed_in_pieces(&file, false, &sizes);
    }
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn counters_agree_on_long_files(
        part in prop_oneof![files::damaged_utf8(), files::damaged_utf16()],
        sizes in files::piece_sizes(),
    ) {
        agreed_in_pieces(&part.repeat(1 + 20_000 / (1 + part.len())), true, &sizes);
    }

    #[test]
    fn newlines_and_bytes_are_those_of_wc(text in files::text()) {
        assert_eq!(metric(text.as_bytes(), "newlines"), wc("-l", text.as_bytes()));
        assert_eq!(metric(text.as_bytes(), "bytes"), wc("-c", text.as_bytes()));
    }

    // Versions of `wc` differ on control characters and outside ASCII.
    #[test]
    fn words_and_chars_of_printable_ascii_are_those_of_wc(text in "([ -~]|[ \t-\r]){0,300}") {
        assert_eq!(metric(text.as_bytes(), "words"), wc("-w", text.as_bytes()));
        assert_eq!(metric(text.as_bytes(), "chars"), wc("-m", text.as_bytes()));
    }
}
