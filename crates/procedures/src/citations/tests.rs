use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const NOTES: &str = "\n\n[^1]: See https://a.test/1.\n[^2]: `b.md:7`\n[^book]: Knuth, 1984.\n";

fn shown(named: &Named) -> String {
    match named {
        Named::File { path, place: Place::Anywhere, .. } => path.clone(),
        Named::File { path, place: Place::Lines(from, to), .. } if from == to => {
            format!("{path}:{from}")
        }
        Named::File { path, place: Place::Lines(from, to), .. } => format!("{path}:{from}-{to}"),
        Named::File { path, place: Place::Section(name), .. } => format!("{path}#{name}"),
        Named::File { path, place: Place::Page(page), .. } => format!("{path}#page={page}"),
        Named::Url(url) => url.clone(),
        Named::Note(label) => format!("undefined {label}"),
        Named::Offline(label) => format!("offline {label}"),
    }
}

fn document(text: &str) -> Document {
    read(text, true, &|path| ["Makefile", "my notes.txt", "bin/run"].contains(&path)).unwrap()
}

/// Each citation as `TEXT < SOURCE, SOURCE`, parted by ` | `.
fn cited(text: &str) -> String {
    let one = |citation: &Citation| {
        let sources = citation.sources.iter().map(shown).collect::<Vec<_>>().join(", ");
        citation.text.as_ref().map_or(sources.clone(), |text| format!("{text} < {sources}"))
    };
    document(text)
        .citations
        .iter()
        .filter(|one| one.stance != Stance::Aside)
        .map(one)
        .collect::<Vec<_>>()
        .join(" | ")
}

/// In each row, `Q` stands for a quotation of several words, and `Ř` for another.
fn assert_rows(rows: &[(&str, &str)]) {
    let full =
        |text: &str| text.replace('Q', "retries stop at five").replace('Ř', "uploads end at noon");
    let wrong: Vec<_> = rows
        .iter()
        .map(|(text, expected)| {
            let notes = if text.contains("[^") { NOTES } else { "" };
            let found = cited(&(full(text) + notes));
            (text, found.trim_end_matches(" | b.md:7").to_owned(), full(expected))
        })
        .filter(|(_, found, expected)| found != expected)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_path_with_a_line_is_a_citation_however_it_is_written() {
    assert_rows(&[
        ("See src/a.rs:12.", "src/a.rs:12"),
        ("(`a.py:3-9`), **b.py:4:7** and c.py#L5-L6", "a.py:3-9 | b.py:4 | c.py:5-6"),
        ("[a.rs:12](src/a.rs) and [here](src/b%20c.rs#L3)", "src/a.rs:12 | src/b c.rs:3"),
        ("a.rs, line 12; `b.rs` (lines 3–5); line 9 of `c.rs`", "a.rs:12 | b.rs:3-5 | c.rs:9"),
        ("a.rs:1,5-6 and \"b.rs:2\"", "a.rs:1 | a.rs:5-6 | b.rs:2"),
        ("Makefile:3, bin/run:2, `my notes.txt:4`", "Makefile:3 | bin/run:2 | my notes.txt:4"),
        ("pkg/__init__.py:3", "pkg/__init__.py:3"),
        ("| a.rs:1 | x |\n|-|-|\n| b.rs:2 | y |", "a.rs:1 | b.rs:2"),
    ]);
}

#[test]
fn hosts_times_versions_and_samples_are_no_citations() {
    assert_rows(&[
        ("localhost:3000, example.com:8080, 10.0.0.1:80 and https://a.test/b.md:80", ""),
        ("At 12:30, John 3:16, python:3.11, Node.js:20, ghcr.io/a/b.c:1, a 1:2 ratio", ""),
        ("```\na.rs:900: error\n```\n\n    b.rs:900\n\n<!-- c.rs:900 -->", ""),
        ("---\ntitle: \"Q\"\nsource: a.md:1\n---", ""),
        ("See a.md and [the site](https://a.test/).", ""),
    ]);
}

#[test]
fn a_quotation_takes_the_source_beside_it() {
    assert_rows(&[
        ("It says \"Q\" (a.md:3).", "Q < a.md:3"),
        ("“Q.” ([Smith 2020](https://a.test/x_(y)))", "Q. < https://a.test/x_(y)"),
        ("‘Q’ (Smith et al., p. 4, p.pdf#page=2)", "Q < p.pdf#page=2"),
        ("„Q“ — https://a.test/x.", "Q < https://a.test/x"),
        ("«Q» in `a.md#Limits`", "Q < a.md#Limits"),
        ("'the users' data is lost' (a.md)", "the users' data is lost < a.md"),
        ("\"Q.\" Source: a.md", "Q. < a.md"),
        ("\"[Q](https://a.test/)\"", "Q < https://a.test/"),
        ("[\"Q\"][x]\n\n[x]: a.md", "Q < a.md"),
        (
            "\"he said \"no\" to `\"` and __init__\" (a.md)",
            "he said \"no\" to `\"` and __init__ < a.md",
        ),
        ("\"Q\" (a.md; b.md)", "Q < a.md, b.md"),
        ("\"see c.md for the rest\" (a.md)", "see c.md for the rest < a.md"),
        ("| \"Q\" | a.md |\n|-|-|\n| b.md | \"Ř\" |", "Q < a.md | Ř < b.md"),
    ]);
}

#[test]
fn each_quotation_of_a_sentence_keeps_to_its_own_source() {
    assert_rows(&[
        ("a.md says \"Q\", b.md says \"Ř\".", "Q < a.md | Ř < b.md"),
        ("a.md says \"Q\" and b.md says \"Ř\".", "Q < a.md | Ř < b.md"),
        ("a.md: \"Q\"\nb.md: \"Ř\"", "Q < a.md | Ř < b.md"),
        ("\"Q\" (a.md) but \"Ř\" (b.md)", "Q < a.md | Ř < b.md"),
        ("\"Q\" and \"Ř\" (a.md)", "Q < a.md | Ř < a.md"),
        ("In a.md, \"Q.\" In b.md, \"Ř.\"", "Q. < a.md | Ř. < b.md"),
        (
            "According to [X](https://a.test/), \"Q\". See b.md for more of it.",
            "Q < https://a.test/",
        ),
        ("We hold that \"Q\" in each and every one of these cases (a.md).", "Q < a.md"),
        ("\"Q\"\nSource: a.md", "Q < a.md"),
        ("Read a.md. It says that \"Q\".", "Q < a.md"),
        ("From a.md:\n\n- \"Q\"\n- \"Ř\"\n\nThen \"Q\".", "Q < a.md | Ř < a.md"),
        ("- \"Q\"\n  - Source: a.md\n- \"Ř\"\n  - Source: b.md", "Q < a.md | Ř < b.md"),
    ]);
}

#[test]
fn a_footnote_or_a_number_leads_to_its_source() {
    assert_rows(&[
        ("\"Q\"[^1] and \"Ř.\"[^2]", "Q < https://a.test/1 | Ř. < b.md:7"),
        ("In [Go](https://go.test/), \"Q\" as a rule.[^1] Next.", "Q < https://a.test/1"),
        ("\"Q[^1]\"", "Q < https://a.test/1"),
        ("\"Q\"[^book] \"Ř\"[^9]", "Q < offline ^book | Ř < undefined ^9"),
        ("\"Q\" [1][2]\n\n[1]: a.md\n[2]: b.md", "Q < a.md, b.md"),
        ("\"Q\" [2]\n\nSources:\n[1] A, a.md\n[2] B, \"On the end of things\", b.md", "Q < b.md"),
        ("\"Q\" [1, 2]\n\n## References\n\n1. a.md\n2. [B](b.md)", "Q < a.md, b.md"),
        ("\"Q\" [1]", ""),
    ]);
}

#[test]
fn a_block_quote_takes_the_source_in_below_or_above_it() {
    assert_rows(&[
        ("> Q\n> — Smith, [X](https://a.test/)", "Q < https://a.test/"),
        ("> Q\n>\n> Ř\n>\n> Source: a.md", "Q < a.md | Ř < a.md"),
        ("> Q (a.md:3)", "Q < a.md:3"),
        ("> Q.[^1]", "Q. < https://a.test/1"),
        ("> \"Q\" — a.md", "Q < a.md"),
        ("> Q\n\n— a.md\n\n> Ř\n\n(b.md)", "Q < a.md | Ř < b.md"),
        ("From a.md:\n\n> Q\n> — Smith\n\nAnd b.md says:\n> Ř", "Q < a.md | Ř < b.md"),
        (
            "As it says[^1]:\n\n> Q, as in c.md\n\nSee b.md for all that is not in it.",
            "Q, as in c.md < https://a.test/1",
        ),
        ("a.md:3:\n\n> Q\n>\n> [...]\n>\n> Ř", "Q < a.md:3 | Ř < a.md"),
        ("See a.md:\n\n> **Note:** this is our own box.\n\n> [!TIP]\n> So is this.", ""),
        ("We looked into a.md.\n\n> Q", ""),
    ]);
}

#[test]
fn scare_quotes_titles_and_denied_words_are_no_citations() {
    assert_rows(&[
        ("This \"fix\" is no fix.", ""),
        ("This \"fix\" (a.rs:3) and the \"happy path\" in b.rs:4", "a.rs:3 | b.rs:4"),
        ("The so-called \"fast path\"[^1] is \"simple\" to use, as a.md shows.", "b.md:7"),
        ("See \"Attention Is All You Need\" (p.pdf).", ""),
        ("a.md does not say \"Q\". I removed \"Ř\" from b.md.", ""),
        ("If a.md says \"Q\", stop. In a.md, add \"this\" too.", ""),
        ("Fix: edit a.md\nSign: \"Q\"", ""),
        ("A line with \"Q\" made the tool skip all of the rest of a.md.", ""),
        ("Please read a.md first.\n\n> Q", ""),
        ("Suggested text for a.md:\n\n> Q", ""),
        ("A 5\" disk and a 3\" one (a.md); it's Bob's (b.md); `\"Q\"` (c.md)", ""),
        (
            "a.md says \"never\". It is \"robust\" (b.md), with a \"40% drop\" in all.[^1]",
            "never < a.md | robust < b.md | 40% drop < https://a.test/1",
        ),
    ]);
}

#[test]
fn only_words_in_its_own_clause_take_a_quotation_back() {
    assert_rows(&[
        ("The authors suggest that \"Q\" (a.md:2).", "Q < a.md:2"),
        ("As suggested by the manual, \"Q\" (a.md).", "Q < a.md"),
        ("We removed the loop because \"Q\" (a.md).", "Q < a.md"),
        ("It was never removed: \"Q\" (a.md).", "Q < a.md"),
        ("It should say \"Ř\" but a.md:2 says \"Q\".", "Q < a.md:2"),
        ("If so, a.md says \"Q\".", "Q < a.md"),
        ("I searched for \"Q\" in a.md. It raises \"Ř\" at b.py:3.", "b.py:3"),
        ("Change a.py:2 to \"Q\".", "a.py:2"),
    ]);
    for (text, stance) in
        [("Smith, \"a b c d\", a.md", Stance::Loose), ("\"a b c d\" in a.md", Stance::Firm)]
    {
        assert_eq!(document(text).citations[0].stance, stance, "{text}");
    }
}

#[test]
fn rarer_ways_to_quote_and_to_cite_are_read() {
    assert_rows(&[
        ("\"Q\"<sup>1</sup>.\n\n1. a.md", "Q < a.md"),
        ("\"Q\"¹ of 10².\n\n¹ a.md", "Q < a.md"),
        ("\"Q\" (Ops, 2024)\n\n# References\n\nOps, A. (2024). Limits. a.md", "Q < a.md"),
        ("\"Q\" (Ops et al. 2024)", "Q < offline Ops 2024"),
        ("\"Q\" 【a.md†L2】", "Q < a.md:2"),
        ("- a.md\n  - \"Q\"\n- b.md\n  - \"Ř\"", "Q < a.md | Ř < b.md"),
        ("| Source | Excerpt |\n|-|-|\n| a.md | Q |", "Q < a.md"),
        ("<blockquote>Q</blockquote>\n\nSource: a.md", "Q < a.md"),
        ("`a.py:2` reads `Q`, and b.py:3: `Ř`", "Q < a.py:2 | b.py:3"),
        ("a.py:2 says:\n```\nQ\n```\nFix b.py:3:\n```\nŘ\n```", "Q < a.py:2 | b.py:3"),
        ("\"Q\" (my notes.txt), node.js:18", "Q < my notes.txt"),
        ("[a.py:9](a.py#L1)", "a.py:1 | a.py:9"),
    ]);
    assert_eq!(document("It says \"one two three four five.\n\nSix\" (a.md)").unsourced, [1]);
}

#[test]
fn pages_are_taken_from_the_words_round_a_source() {
    for (credit, pages) in [
        ("(p.pdf, page 9)", Some((9, 9))),
        ("([Smith, pp. 3–4](p.pdf))", Some((3, 4))),
        ("(Smith, p. 4, `p.pdf`)", Some((4, 4))),
        ("[1, p. 2]\n\n[1] Smith, p.pdf", Some((2, 2))),
        ("[1]\n\n[1] Smith, p.pdf, pp. 1-30", None),
        ("(p.pdf). On page 9 is more.", None),
    ] {
        assert_eq!(
            document(&format!("\"a b c d\" {credit}")).citations[0].pages,
            pages,
            "{credit}"
        );
    }
}

#[test]
fn lines_are_the_documents_and_quotations_with_no_source_are_listed() {
    let text = "# T\r\n\r\nOne\r\n\"two three four five\"\u{a0}(a.md) b.rs:1\r\n\r\n> six\r\n\r\n\"a b c d\" \"e\"";
    let found = document(text);
    assert_eq!(Vec::from_iter(found.citations.iter().map(|citation| citation.line)), [4, 4]);
    assert_eq!(found.unsourced, [6, 8]);
}

#[test]
fn an_indent_in_plain_text_makes_no_code() {
    let found = read("It says:\n\n     \"one two three four\" (a.md)", false, &|_| false).unwrap();
    assert_eq!(found.citations.len(), 1);
}

/// Each would take minutes if the work were quadratic.
#[test]
fn repetitive_input_is_got_through() {
    for (unit, citations) in
        [("\"a b c d\" ", 0), ("a.md:1 ", 10_000), ("[^1]", 0), ("'a ", 0), (". ", 0)]
    {
        assert_eq!(document(&unit.repeat(10_000)).citations.len(), citations, "{unit}");
    }
    assert_eq!(read(&"> ".repeat(2_000), true, &|_| false), Err(TooDeep));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_document_is_read_alike_with_crlf_and_cites_only_lines_that_it_has(
        text in r#"(a\.md|:3|\[\^1\]|\[1\]|\]\(b\.md\)|https://a|one two é four|says|> |- |\n|\n\n|__|[\[\]"“”'`(). :—|]){1,24}"#,
    ) {
        let found = document(&text);
        prop_assert!(found.citations.iter().all(|one| one.line <= text.lines().count() as u64));
        prop_assert_eq!(found, document(&text.replace('\n', "\r\n")));
    }
}
