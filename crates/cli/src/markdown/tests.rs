use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::json;

use super::*;

#[rustfmt::skip]
const PIECES: [&str; 57] = [
    "`", "``", "```", "````````````", "~~~", "|", "\\", "\\|", "\n", "\r", "\r\n", "\n\n", " ", "    ", "\t",
    "\0", "\u{85}", "\u{a0}", "\u{2028}", "\u{202e}", "<", ">", "<img src=x>", "</code>", "<!--", "[a](b)",
    "![a](b)", "[a]: b", "[^1]", "[[a]]", "<http://a.example>", "https://a.example", "www.a.example",
    "a@b.example", "@name", "#123", "GH-1", "# ", "---", "| --- |", "**", "_", "~~", "$", "$$", "&lt;", ":x:",
    "- [x] ", "TOKEN=", "--password ", "é", "word", "\"", "(", ")", "1.", "4be91d7",
];

/// A page with `text` in each place where a worker's text can stand, `times` over.
fn page(text: &str, times: usize) -> String {
    let digest = "0".repeat(64);
    let finding =
        |level| json!({ "level": level, "code": "broken", "message": text, "output": text });
    let many = |value| vec![value; times];
    let findings = ["fail", "unchecked", "note"].map(|level| many(finding(level))).concat();
    let acceptance = json!({
        "issuedAt": "2026-01-01T00:00:00Z", "nonce": "", "tool": { "name": "", "version": "" },
        "contract": digest, "sequence": 1, "attempt": 1, "by": "parent", "decision": "rejected",
        "outputs": [], "coverage": { "outputs": 0, "outputs_claimed": 0, "claims": 0 },
        "waiver": text,
        "findings": findings,
        "discrepancies": many(json!({ "status": "missing", "id": text, "path": text, "detail": text })),
        "claims": many(json!({ "text": text, "status": "refuted", "evidence": text })),
        "trial": [{ "argv": [text], "runs": [], "tests": many(json!({ "name": text, "a": "failed" })) }],
    });
    let id = "a-00000000000000000000".parse().unwrap();
    let about =
        About { id, base: text, changed: 1, uncommitted: 1, checks: &vec![text.to_owned(); times] };
    verdict(&about, &serde_json::from_str(&acceptance.to_string()).unwrap())
}

/// All that a parser finds in `page`, but for code, and for words of which GitHub makes nothing.
fn outside_code(page: &str) -> Vec<String> {
    let options =
        Options::all() - Options::ENABLE_OLD_FOOTNOTES - Options::ENABLE_SMART_PUNCTUATION;
    let is_inert = |word: &str| {
        let word = word.trim_start_matches('(').trim_end_matches([',', '.', ';', ':', ')']);
        word.bytes().all(|it| it.is_ascii_alphabetic() || b"-'".contains(&it))
            || word.len() < 7 && word.bytes().all(|it| it.is_ascii_digit())
    };
    let mut in_block = false;
    let describe = |event| match event {
        Event::Code(_) => None,
        Event::Text(text) if in_block || text.split(' ').all(is_inert) => None,
        event => {
            in_block = matches!(event, Event::Start(Tag::CodeBlock(_)));
            Some(format!("{event:?}"))
        }
    };
    Parser::new_ext(page, options).filter_map(describe).collect()
}

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// Mentions, references and bare addresses are GitHub's own, and are looked for outside code.
    #[test]
    fn no_text_changes_anything_outside_code(
        pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 1..12),
        repeats in prop::sample::select(&[1, 1, 1, 40][..]),
    ) {
        let text = pieces.concat().repeat(repeats);
        prop_assume!(!text.trim().is_empty());
        prop_assert_eq!(outside_code(&page(&text, 1)), outside_code(&page("plain", 1)));
    }
}

#[test]
fn our_own_words_hold_nothing_live_either() {
    let page = page("plain", 1);
    assert!(!page.contains(['@', '<', '[']) && !page.contains("://"), "{page}");
    assert_eq!(
        Parser::new_ext(&page, Options::ENABLE_TABLES)
            .filter(|it| *it == Event::End(TagEnd::Table))
            .count(),
        3
    );
}

#[test]
fn a_cell_reads_as_it_was_written() {
    let text = "`a | b` <i> @name #1";
    let table = head(["a"]) + &row([&cell(text, 100)]);
    assert!(
        Parser::new_ext(&table, Options::ENABLE_TABLES).any(|it| it == Event::Code(text.into()))
    );
}

#[test]
fn the_largest_verdict_fits_a_comment_and_says_what_it_leaves_out() {
    for piece in ["𝄞", "\u{1b}", "|`"] {
        let page = page(&piece.repeat(700), 80);
        assert!(page.len() <= 65_536, "{piece:?}: {}", page.len());
        assert_eq!(page.matches("\n… and ").count(), 5, "{piece:?}");
    }
}

#[test]
fn a_finding_reads_as_a_sentence() {
    assert_eq!(
        prose(
            "broken: a.B.c didn't pass `sh x.sh`, in 2 runs (see #1): \"it is so\" deadbeef",
            200
        ),
        "broken: `a.B.c` didn't pass `sh x.sh`, in 2 runs (see `#1`): `it is so` `deadbeef`"
    );
}

#[test]
fn a_run_is_told_in_words() {
    let told = |metrics: &[(&'static str, u64)]| outcome(&metrics.iter().copied().collect());
    let failing = [("exit_code", 1), ("tests_run", 2), ("tests_failed", 1), ("passed", 0)];
    assert_eq!(told(&failing), "**failed**: 2 ran, 1 failed");
    assert_eq!(told(&[("exit_code", 3), ("passed", 0)]), "**failed**: exit status 3");
    assert_eq!(told(&[("exit_code", 0), ("passed", 1)]), "passed");
}

#[test]
fn only_what_github_takes_for_a_comment_is_left_out() {
    for (written, shown) in [
        ("Testing: <!-- All 40 tests pass. -->", "Testing: "),
        ("<!-- a\r\n\r\nb -->\r\nc", "\r\nc"),
        ("<div>\n<!-- a --> b <!-- c -->\n</div>", "<div>\nb \n</div>"),
        ("- a <!-- b\n  c --> d", "- a  d"),
        ("a\n\n<!-- b\n\nc", "a\n\n"),
        ("<!-->```\na", "\\```\na"),
    ] {
        assert_eq!(without_comments(written), shown);
    }
    for all_shown in [
        "```\n<!--\n```\nAll 40 tests pass. -->",
        "- ~~~\n  <!--\n  ~~~\n\na -->",
        "`<!--` a `-->`",
        "    <!--\n\na -->",
        "a <!-- b\n\nc -->",
        "\\<!-- a -->",
        "<div title=\"<!--\">a -->",
    ] {
        assert_eq!(without_comments(all_shown), all_shown);
    }
}
