//! What version 2 mends, and that version 1 still gives what it gave.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::*;

fn verifies(version: Version, medium: Medium, source: &str, quotation: &str) -> bool {
    let source = Source::new(source, version, medium);
    Quotation::under(version, quotation).unwrap().find_in(&source, &Place::Anywhere).outcome
        == Outcome::Verified
}

/// Of each source and quotation, whether versions 1 and 2 verify it.
fn assert_versions(expected: [bool; 2], medium: Medium, rows: &[(&str, &str)]) {
    let found = |row: &(&str, &str)| {
        [Version::One, Version::Two].map(|version| verifies(version, medium, row.0, row.1))
    };
    let wrong: Vec<_> =
        rows.iter().map(|row| (row, found(row))).filter(|(_, found)| *found != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn true_quotations_that_version_1_refused_verify() {
    assert_versions(
        [false, true],
        Medium::Markdown,
        &[
            ("it is de-\nleted", "it is deleted"),
            ("> it is de- \r\n> leted", "it is deleted"),
            ("it is de\u{ad}\nleted", "it is deleted"),
            ("a well-\nknown file is de-\nleted now", "a well-known file is deleted"),
            ("the de-\nleted, old and lost fi-\nles", "deleted ... lost files"),
            ("it is deleted", "it is de-\nleted"),
            ("about 10<sup>2</sup> of them", "about 10² of them"),
            ("about 10⁻³ m² of H₂O", "about 10^-3 m2 of H<sub>2</sub>O"),
            ("as was shown¹² before,³ it holds", "as was shown before, it holds"),
            ("as was shown<sup>1</sup> in <b>bold</b><br>type", "as was shown in bold type"),
            ("founded early.[citation needed] It grew", "founded early. It grew"),
            ("²Data slots are kept", "Data slots are kept"),
            ("The cache is never shared", "[It] is never shared"),
            ("2 \u{1b}[1;31mfailed\u{1b}[0m today", "2 failed today"),
            ("they was there", "they was [sic] there"),
        ],
    );
}

#[test]
fn the_escapes_of_json_are_read() {
    let source = r#"{"a": "caf\u00e9 \"x\"\nand \ud83d\ude00 C:\\new"}"#;
    assert_versions([false, true], Medium::Json, &[(source, r#"café "x" and 😀 C:\new"#)]);
}

#[test]
fn false_quotations_that_version_1_verified_do_not() {
    assert_versions(
        [true, false],
        Medium::Markdown,
        &[
            ("The team failed to restore the backup", "The team ... restore the backup"),
            ("The team refused to restore the backup", "The team ... restore the backup"),
            ("The team failed to restore the backup", "restore the backup"),
            ("We were prevented from restoring it", "restoring it"),
            ("It is kept rather than deleted at once", "deleted at once"),
            ("You are not allowed to delete the file", "delete the file"),
            ("You must not, in any case, delete the file", "delete the file"),
            ("You can-\nnot delete the file", "delete the file"),
            ("You must ~~not~~ delete the file", "delete the file"),
            ("~~The price is ten euros.~~ It is free.", "The price is ten euros"),
            ("<del>One.\n\nThe price is ten.</del>", "The price is ten"),
            ("call `__init__` first", "call init first"),
            ("def __setup__(self)", "def setup(self)"),
            ("call init first", "call __init__ first"),
        ],
    );
    assert_versions(
        [true, false],
        Medium::Text,
        &[("the __tablename__ of it", "the tablename of it")],
    );
}

#[test]
fn the_new_rules_reach_no_further_than_they_must() {
    assert_versions(
        [true, true],
        Medium::Markdown,
        &[
            ("it is __very__ good", "it is very good"),
            ("it is ~~bad~~ good", "it is ~~bad~~ good"),
            ("it is ~~bad~~ good", "it is ... good"),
            ("Title\n~~\nit is ~~ good ~~", "good"),
            ("The build failed. To restore it, wait", "To restore it"),
            ("It reports a failure and stops", "and stops"),
            ("If it is not, however, delete the file", "delete the file"),
        ],
    );
    assert_versions(
        [false, false],
        Medium::Markdown,
        &[
            ("they re-sign it", "they resign it"),
            ("they re-sign the fi-\nle", "they resign the file"),
            ("it is de-\nleted", "it is de leted"),
            ("it is de-\nleted", "leted"),
            ("we say it is shared", "[not] shared"),
            ("the price halved then", "the price [doubled] then"),
            ("pages 3-\n5", "pages 35"),
            ("about 10<sup>2</sup> or 10₂", "about 102"),
            ("about 10₂ or so", "about 102"),
            ("an area of 5 m² in all", "an area of 5 m in all"),
        ],
    );
}

#[test]
fn in_a_pdf_a_space_counts_only_between_words_or_numbers() {
    for (source, quotation, expected) in [
        ("f ( x ) takes 5ms , or less", "f(x) takes 5 ms, or less", true),
        ("it is now here", "it is nowhere", false),
        ("it has 1 5 items", "it has 15 items", false),
        ("it has 1. 5 items", "it has 1.5 items", false),
    ] {
        assert_eq!(verifies(Version::Two, Medium::Pdf, source, quotation), expected, "{source}");
    }
}

const PIECES: &[&str] = &[
    "alpha ",
    "bravo ",
    "charlie ",
    "delta\n",
    "echo-\n",
    "not ",
    "failed to ",
    "15 ",
    "*",
    "_",
    "~~",
    "[",
    "](x) ",
    "\n\n",
    "Do not:\n\n- ",
    ". ",
    "é",
    "long words that fill a line of the text up\n",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_is_verified_in_a_window_is_verified_there_in_the_whole_source(
        pieces in prop::collection::vec(select(PIECES), 500..600),
        quotations in prop::collection::vec((any::<Index>(), 2..7_usize), 10),
    ) {
        let text = pieces.concat();
        let source = Source::new(&text, Version::Two, Medium::Text);
        for (from, length) in quotations {
            let words: String = pieces.iter().copied().skip(from.index(pieces.len())).take(length).collect();
            let Ok(quotation) = Quotation::new(&words.replace(['*', '_', '~'], "")) else { continue };
            if let Some(Found { line: Some(line), .. }) = quotation.find_nearby(&source, &source.ranges(&Place::Anywhere).0) {
                let whole = quotation.find_within(&source, &source.ranges(&Place::Lines(line, line)).0);
                prop_assert_eq!(whole.outcome, Outcome::Verified, "{}", words);
            }
        }
    }
}

#[test]
fn a_true_quotation_of_a_long_source_is_found_in_a_window() {
    let text =
        format!("{0}The *plums* are\nripe by June.\n{0}", "Other words here.\n\n".repeat(500));
    let source = Source::new(&text, Version::Two, Medium::Text);
    for place in [Place::Anywhere, Place::Lines(1001, 1001)] {
        let found = Quotation::new("the plums are ripe")
            .unwrap()
            .find_nearby(&source, &source.ranges(&place).0);
        assert_eq!(found.unwrap().line, Some(1001));
    }
}
