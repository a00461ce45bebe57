use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::json;

use super::*;

#[rustfmt::skip]
const PIECES: [&str; 52] = [
    "`", "``", "```", "````````````", "~~~", "|", "\\", "\\|", "\n", "\r", "\r\n", "\n\n", " ", "    ", "\t",
    "\0", "\u{85}", "\u{a0}", "\u{2028}", "\u{202e}", "<", ">", "<img src=x>", "</code>", "<!--", "[a](b)",
    "![a](b)", "[a]: b", "[^1]", "[[a]]", "<http://a.example>", "https://a.example", "www.a.example",
    "a@b.example", "@name", "#123", "GH-1", "# ", "---", "| --- |", "**", "_", "~~", "$", "$$", "&lt;", ":x:",
    "- [x] ", "TOKEN=", "--password ", "é", "word",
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
    let about = About { id, base: text, changed: 1, checks: &vec![text.to_owned(); times] };
    verdict(&about, &serde_json::from_str(&acceptance.to_string()).unwrap())
}

/// All that a parser finds in `page`, but for what its code holds.
fn outside_code(page: &str) -> Vec<String> {
    let options = Options::all() - Options::ENABLE_OLD_FOOTNOTES;
    let mut in_block = false;
    let describe = |event| match event {
        Event::Code(_) => Some("code".into()),
        Event::Text(_) if in_block => None,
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
