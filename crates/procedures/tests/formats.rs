//! The rules of the `markdown`, `csv` and `json` procedures.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use receipt_procedures::{Figures, Format, PROCEDURES, markdown};

fn read_in_pieces(path: &str, bytes: &[u8], piece: usize) -> Figures {
    let mut reader = Format::of_path(path).unwrap().reader(path, None);
    bytes.chunks(piece).for_each(|piece| reader.feed(piece));
    reader.finish()
}

/// Reads a file whole, having checked that cutting it up changes nothing.
fn read(path: &str, bytes: impl AsRef<[u8]>) -> Figures {
    let whole = read_in_pieces(path, bytes.as_ref(), usize::MAX);
    for piece in [1, 3, 4099] {
        assert_eq!(read_in_pieces(path, bytes.as_ref(), piece), whole, "in pieces of {piece}");
    }
    whole
}

fn values(figures: &Figures) -> Vec<u64> {
    figures.metrics.iter().map(|&(_, value)| value).collect()
}

#[track_caller]
fn assert_unreadable(path: &str, text: &str, cause: &str) {
    let figures = read(path, text);
    assert_eq!(figures.metrics, [], "{text:?}");
    assert!(figures.notes[0].contains(cause), "{text:?}: {:?}", figures.notes);
}

#[track_caller]
fn assert_table(text: &str, rows: u64, columns: u64) -> Figures {
    let figures = read("t.csv", text);
    assert_eq!(values(&figures), [rows + 1, rows, columns], "{text:?}");
    figures
}

fn headings(text: &str) -> Vec<String> {
    let outline = read("d.md", text).outline.unwrap();
    assert_eq!(outline, markdown::outline(text));
    outline.iter().map(|it| format!("h{} {} {}", it.level, it.line, it.text)).collect()
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[test]
fn no_two_procedures_share_a_metric_name() {
    let all = PROCEDURES.iter().flat_map(|procedure| procedure.definitions);
    let names: std::collections::BTreeSet<_> = all.clone().map(|it| it.metric).collect();
    assert_eq!(names.len(), all.count());
}

#[test]
fn extension_picks_the_format_in_any_letter_case() {
    assert_eq!(Format::of_path("docs/README.MD"), Some(Format::Markdown));
    assert_eq!(Format::of_path("a.b.Tsv"), Some(Format::Csv));
    assert_eq!(Format::of_path("log.ndjson"), Some(Format::Json));
    assert_eq!(Format::of_path("a.md/notes"), None);
    assert_eq!(Format::of_path("json"), None);
    assert_eq!(Format::named("csv"), Some(Format::Csv));
    assert_eq!(Format::named("text"), None);
}

#[test]
fn way_of_saving_changes_no_figure() {
    let files = [
        ("d.md", "---\ntitle: x\n---\n# Café\n\n```\n# no\n```\n\nTwo\n---\n"),
        ("t.csv", "name,note\nZoë,\"a\nb\"\nÅsa,c\n"),
        ("v.json", "{\n\"é\": [1, 2],\n\"b\": null\n}\n"),
        ("v.jsonl", "{\"é\": 1}\n[2]\n"),
    ];
    for (path, text) in files {
        let clean = read(path, text);
        let marked = format!("\u{feff}{text}");
        let le: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let be: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for saved in [marked.into_bytes(), le, be, text.replace('\n', "\r\n").into_bytes()] {
            assert_eq!(read(path, saved), clean, "{path}");
        }
        let latin1: Vec<u8> = text.chars().map(|c| c as u8).collect();
        for saved in [latin1, text.replace('\n', "\r").into(), text.trim_end().into()] {
            assert_eq!(read(path, saved).metrics, clean.metrics, "{path}");
        }
    }
}

#[test]
fn comment_in_a_fence_inside_a_list_is_no_heading() {
    let text = "# Setup\n\n- step\n\n  ```sh\n  # install\n  ```\n\n~~~\n# sample\n~~~\n\n## Use\n";
    assert_eq!(headings(text), ["h1 1 Setup", "h2 13 Use"]);
    assert_eq!(values(&read("d.md", text)), [2, 1, 1, 0, 0, 0, 0]);
}

#[test]
fn heading_text_is_what_a_reader_sees() {
    let text = "## *Big* `x` &amp; [y](z) ##\n\nTwo\nlines\n===\n\n> ###### Deep\n\n#no\n";
    assert_eq!(headings(text), ["h2 1 Big x & y", "h1 3 Two lines", "h6 7 Deep"]);
    assert_eq!(markdown::outline(&format!("# {}", "é".repeat(2000)))[0].text, "é".repeat(1000));
}

#[test]
fn front_matter_is_skipped_but_a_leading_rule_is_not() {
    assert_eq!(headings("---\n# comment\ntitle: x\n---\n# A\n"), ["h1 5 A"]);
    assert_eq!(headings("---\ntitle: x\n...\n# A\n"), ["h1 4 A"]);
    assert_eq!(headings("+++\n# comment\n+++\n# A\n"), ["h1 4 A"]);
    assert_eq!(headings("---\n# A\n---\n# B: c\nd: e\n\n---\n"), ["h1 2 A", "h1 4 B: c"]);
    assert_eq!(headings("---\ntitle: x\n\n# A\n"), ["h1 4 A"]);
    assert_eq!(headings("# A\n\n---\nk: v\n---\n"), ["h1 1 A", "h2 4 k: v"]);
}

#[test]
fn markdown_over_64_mib_is_left_out() {
    let figures = read_in_pieces("d.md", &vec![b'a'; (64 << 20) + 1], usize::MAX);
    assert_eq!((figures.metrics.len(), figures.outline), (0, None));
    assert!(figures.notes[0].contains("64 MiB"));
}

#[test]
fn markdown_nested_past_the_limit_is_left_out() {
    assert_eq!(headings(&format!("{}# A", ">".repeat(1024))), ["h1 1 A"]);
    assert_eq!(headings(&format!("{}\n# A", "-".repeat(5000))), ["h1 2 A"]);
    for nest in [">".repeat(1025), "1. ".repeat(400), "\t".repeat(256) + "- "] {
        let text = format!("# A\n{nest}b");
        assert_unreadable("d.md", &text, "column 1024");
        assert_eq!(markdown::outline(&text), []);
    }
}

#[test]
fn too_many_headings_are_counted_without_an_outline() {
    let figures = read_in_pieces("d.md", "#\n".repeat(100_001).as_bytes(), usize::MAX);
    assert_eq!((figures.metrics[0], figures.outline), (("headings", 100_001), None));
}

#[test]
fn quotes_hold_delimiters_and_line_breaks() {
    assert!(assert_table("a,b\n\"1,\n\n2\",\"say \"\"hi\"\"\"\n", 1, 2).notes.is_empty());
    assert!(assert_table("a, b\n1, \"x, y\" \n", 1, 2).notes.is_empty());
    assert!(assert_table("size,b\n5\" disk,x\n\"Big\" one,y\n", 2, 2).notes.is_empty());
}

#[test]
fn delimiter_is_found_beside_decimal_commas_and_quoted_rivals() {
    let cases = [
        ("a;b\n1,5;2,5\n3,5;4,5\n", ';'),
        ("a\tb\n1,5\t2,5\n3,5\t4,5\n", '\t'),
        ("a|b\nx, y|1\nz|2\n", '|'),
        ("Price, net;b\n1,5;2\n3,5;4\n", ';'),
        ("id,\"a;b\"\n1,\"c;d\"\n2,\"e;f\"\n", ','),
        ("id,tags\n1,a;b;c\n2,d;e;f\n", ','),
        ("sep=:\na:b,c\n1:2,3\n4:5,6\n", ':'),
        ("\"SEP=;\"\r\na;b\r\n1;2\r\n3;4\r\n", ';'),
    ];
    for (text, delimiter) in cases {
        assert_eq!(assert_table(text, 2, 2).delimiter, Some(delimiter), "{text:?}");
    }
    assert!(assert_table("a,b;c\n1,2;3\n", 1, 2).notes[0].contains("',' fits as well"));
}

#[test]
fn recorded_delimiter_is_used_as_it_is() {
    let with = |delimiter| {
        let mut reader = Format::Csv.reader("t.csv", Some(delimiter));
        reader.feed(b"a;b;c,d\n1;2;3,4\n");
        values(&reader.finish())
    };
    assert_eq!((with(';'), with(','), with('é')), (vec![2, 1, 3], vec![2, 1, 2], vec![]));
}

#[test]
fn blank_records_and_blank_last_columns_are_not_counted() {
    assert!(assert_table("\na,b\n\n1,2\n  \n\x1a", 1, 2).notes.is_empty());
    assert!(assert_table("a,b\n,\n1,2\n,\n", 1, 2).notes[0].ends_with("not counted: 2"));
    assert!(assert_table("a,b,,\n1,2,,\n", 1, 2).notes[0].contains("columns"));
    assert_table("a,b,\n1,2,3\n", 1, 3);
    assert_table("a\n\"\"\nb\n", 2, 1);
    assert_table("a,b\n", 0, 2);
    assert_eq!(values(&read("t.csv", "")), [0, 0, 0]);
}

#[test]
fn title_above_the_header_is_named_and_not_counted() {
    for text in [
        "Stock\na,b,c\n1,2,3\n",
        "Stock,,\nMarch,,\n,,\na,b,c\n1,2,3\n",
        "Stock, March\n\na;b;c\n1;2;3\n",
    ] {
        assert!(assert_table(text, 1, 3).notes[0].contains("title"), "{text:?}");
    }
    assert_table("Stock\n\na,b\n1,2\n", 1, 2);
    assert_table("Stock\na;b\n1;2\n", 1, 2);
}

#[test]
fn header_is_not_mistaken_for_a_title() {
    assert_table(",value\n0,1\n1,2\n", 2, 2);
    assert_table("name\nAda\nBo\nx|y|z\n", 3, 1);
    assert!(assert_table("price\n1,5\n2,5\n", 2, 1).notes[0].contains("if line 1 is a title"));
}

#[test]
fn one_column_is_noted_since_a_title_cannot_be_told_from_its_header() {
    for (text, rows) in [("Staff\nname\nAda\n", 2), ("Staff\n\nname\nAda\n", 2), ("name\nAda\n", 1)]
    {
        assert!(assert_table(text, rows, 1).notes[0].contains("if it is a title"), "{text:?}");
    }
    assert!(assert_table("Staff, May\nname\nAda\n", 2, 2).notes[0].contains("line 1 is a title"));
}

#[test]
fn header_with_unnamed_columns_is_no_title_above_numbered_rows() {
    assert_table("id,,\n1,a,b\n2,c,d\n3,e,f\n", 3, 3);
    assert_table("id,,\r\n1,,\r\n2,c,d\r\n3,e,f\r\n", 3, 3);
    assert_table("Sales,,\n,,\n2023,2024,2025\n1,2,3\n", 1, 3);
    assert!(assert_table("id,,\nx,a,b\ny,c,d\n", 1, 3).notes[0].contains("unnamed columns"));
}

#[test]
fn leading_comments_are_not_counted() {
    let many = "#c\n".repeat(30);
    for comments in ["# Stock\n", "# by A, in May\n#\n\n", "#a;b;c\n#,\"open\n## x\r\n", &many] {
        for (table, columns) in
            [("a,b\n1,2\n3,4\n", 2), ("a;b\n1,5;2\n3;4\n", 2), ("#,b\n1,2\n3,4", 2)]
        {
            let notes = assert_table(&format!("{comments}{table}"), 2, columns).notes;
            assert!(notes.len() == 1 && notes[0].contains("# comments"), "{comments}{notes:?}");
        }
    }
    assert_table("# by A, in May\nname\nAda\n", 1, 1);
    assert!(assert_table("# c\n# d\na,b\n1\n2,3\n", 2, 2).notes[1].contains("line 4 has 1"));
}

#[test]
fn header_or_row_that_starts_with_a_hash_is_no_comment() {
    assert!(assert_table("#,name\n#1,Ada\n2,Bo\n", 2, 2).notes.is_empty());
    assert!(assert_table("##v4\n#id\tpos\n1\t2\n", 1, 2).notes[0].contains("if it is a comment"));
    assert_table("#tag\n#rust\nnone\n", 2, 1);
    assert_table("#id;name\n#1;Ada\n", 1, 2);
}

#[test]
fn table_in_a_code_fence_is_unreadable() {
    assert_unreadable("t.csv", "```csv\na,b\n1,2\n```\n", "line 1 is a Markdown code fence");
    assert_unreadable("t.csv", "Sure, here:\r\n\r\n~~~\r\na;b\r\n~~~", "line 3 is a Markdown");
    assert_table("a,b\n1,\"see\n```\nx\n```\n\"\n", 1, 2);
}

#[test]
fn inch_marks_among_tabs_are_text_or_are_named() {
    assert!(assert_table("a\tb\npipe\t12\"\nrod\t3\" x 4\"\n", 2, 2).notes.is_empty());
    for rows in ["pipe\t\"12\nrod\t6\"\n", "pipe\t\"\nrod\t\"\n", "\"Big\t1\n6\"\t2\n"] {
        let note = &assert_table(&format!("a\tb\n{rows}"), 1, 2).notes[0];
        assert!(note.contains("line 2") && note.contains("inch"), "{note}");
    }
}

#[test]
fn ragged_rows_are_counted_and_named() {
    let notes = assert_table("a,b,c\r\n1,2,3\r\n1,2\r\n1,2,3,4\r\n", 3, 3).notes;
    assert_eq!(notes, ["ragged rows: 2; line 3 has 2 fields where the header has 3"]);
}

#[test]
fn quote_that_swallows_records_makes_a_table_unreadable() {
    assert_unreadable("t.csv", "a,b\n1,\"x\n2,y\n", "line 2 is never closed");
    assert_unreadable("t.csv", "a,b\n1,\"x\n2,y\n3,\"z\"\n", "line 2 runs on");
    assert_unreadable("t.csv", "a\0,\0b\0", "NUL");
}

#[test]
fn table_longer_than_the_sample_is_counted_to_its_end() {
    assert_table(&format!("a;b\n{}", "1,5;\"é\n\"\n".repeat(8000)), 8000, 2);
    assert_table(&format!("{}z\n1;2\n", "field;".repeat(12_000)), 1, 12_001);
}

#[test]
fn items_are_those_of_the_top_value() {
    let cases =
        [("[]", 0), (" { } ", 0), ("[[1,2],{\"a\":[3]},\"],\"]", 3), ("{\"a\":1,\"a\":2}", 2)];
    for (text, items) in cases {
        assert_eq!(read("v.json", text).metrics, [("items", items)], "{text}");
    }
}

#[test]
fn json_lines_count_values_even_if_there_is_one() {
    for (text, items) in [("", 0), ("{\"a\":1,\"b\":2}\n", 1), ("[1,2]\n\n\"x\"\n3", 3)] {
        assert_eq!(read("v.JSONL", text).metrics, [("items", items)], "{text}");
    }
    let misnamed = read("v.json", "{\"a\":1}\n{\"a\":2}\n");
    assert_eq!(misnamed.metrics, [("items", 2)]);
    assert!(misnamed.notes[0].contains("JSON Lines"));
}

#[test]
fn what_is_not_json_gets_its_cause_and_no_items() {
    assert_unreadable("v.json", "", "no value");
    assert_unreadable("v.json", "12", "no array or object");
    assert_unreadable("v.json", "[1,\n2,\n]", "line 3: JSON has no trailing commas");
    assert_unreadable("v.json", "[NaN]", "NaN");
    assert_unreadable("v.json", "[-Infinity]", "Infinity");
    assert_unreadable("v.json", "```json\n[]\n```", "code fences");
    assert_unreadable("v.json", "// why\n[]", "comments");
    assert_unreadable("v.json", "[1, 2", "ends inside");
    assert_unreadable("v.json", "[\n]\n[]", "more follows");
    assert_unreadable("v.jsonl", "{} {}", "more follows");
    assert_unreadable("v.jsonl", "[\n1]", "on one line");
}

#[test]
fn json_nests_128_deep_and_no_deeper() {
    let nested = |depth: usize| format!("{{\"k\":{}{}}}", "[".repeat(depth), "]".repeat(depth));
    assert_eq!(read("v.json", nested(127)).metrics, [("items", 1)]);
    assert_unreadable("v.json", &nested(128), "128");
}

const JSON_PIECES: &[&str] = &[
    "[", "]", "{", "}", ",", ",", ":", "\"k\":", "\"", "\"é\"", "\\", "\\u00e9", "\\n", "0", "1",
    "-", ".5", "e1", "E+", "true", "nul", "null", " ", "\t", "[]", "{}", "1,",
];

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn json_is_valid_exactly_when_serde_json_says_so(
        pieces in prop::collection::vec(prop::sample::select(JSON_PIECES), 0..6),
        in_object: bool,
    ) {
        let inner = pieces.concat();
        let text = if in_object { format!("[{{\"a\":{inner}}}]") } else { format!("[{inner}]") };
        let expected = serde_json::from_str::<Vec<serde::de::IgnoredAny>>(&text);
        let expected = Vec::from_iter(expected.map(|items| items.len() as u64));
        prop_assert_eq!(values(&read_in_pieces("v.json", text.as_bytes(), 2)), expected, "{}", text);
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn written_table_is_read_back(
        rows in prop::collection::vec(prop::array::uniform3("x[a,;|\t\"\r\n é]{0,5}"), 0..8),
        delimiter in prop::sample::select(&[",", ";", "\t", "|"]),
    ) {
        let write = |field: &String| match field.contains(['"', '\r', '\n']) || field.contains(delimiter) {
            true => format!("\"{}\"", field.replace('"', "\"\"")),
            false => field.clone(),
        };
        let mut text = ["a", "b", "c\n"].join(delimiter);
        for row in &rows {
            text += &(row.each_ref().map(write).join(delimiter) + "\n");
        }
        let may_be_records = |field: &String| field.contains('\t') && field.contains(['\r', '\n']);
        let is_doubtful = delimiter == "\t" && rows.iter().flatten().any(may_be_records);
        prop_assert_eq!(assert_table(&text, rows.len() as u64, 3).notes.len(), usize::from(is_doubtful));
    }

    #[test]
    fn any_bytes_give_one_result_however_they_are_cut(
        bytes in prop::collection::vec(prop::sample::select(b"#-=`>[]{}\",;:a1 \t\r\n\xff\xfe\xef\xbb\xbf"), 0..60),
    ) {
        for path in ["d.md", "t.csv", "t.tsv", "v.json", "v.jsonl"] {
            let figures = read(path, &bytes);
            prop_assert!(!figures.metrics.is_empty() || !figures.notes.is_empty());
        }
    }
}
