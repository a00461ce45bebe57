//! What `measure` counts, and how it shows it.

use serde_json::{Value, json};

use crate::world::{World, ends, utf16};

/// The JSON for one file, whose receipt must verify.
fn measured(name_and_flags: &str, bytes: impl AsRef<[u8]>) -> Value {
    let world = World::new();
    world.write(name_and_flags.split(' ').next().unwrap(), bytes);
    let mut json = world.json(&format!("measure {name_and_flags}"));
    assert_eq!(world.verify(json["id"].as_str().unwrap()), ends(0, "verified"));
    json["files"][0].take()
}

fn figures(file: &Value, metrics: &str) -> Value {
    metrics.split(' ').map(|metric| file["metrics"][metric].clone()).collect()
}

fn notes(file: &Value) -> String {
    file["notes"].to_string()
}

#[test]
fn a_last_line_counts_with_or_without_its_line_feed() {
    for (text, lines, newlines) in
        [("red\n\nblue", 3, 2), ("red\n\nblue\n", 3, 3), ("red", 1, 0), ("", 0, 0)]
    {
        assert_eq!(figures(&measured("a", text), "lines newlines"), json!([lines, newlines]));
    }
}

#[test]
fn every_encoding_gives_the_same_text_and_its_own_bytes() {
    let text = "## é\r\n\r\n \r\nb c";
    let big_endian = utf16(text).chunks(2).flat_map(|unit| [unit[1], unit[0]]).collect();
    for (encoding, bytes) in [
        ("utf-8", Vec::from(text)),
        ("utf-8-bom", format!("\u{feff}{text}").into()),
        ("utf-16le", utf16(text)),
        ("utf-16be", big_endian),
    ] {
        let file = measured("a.md", &bytes);
        assert_eq!(file["encoding"], encoding);
        assert_eq!(
            figures(&file, "lines nonempty_lines nonblank_lines words chars h2_lexical h2 bytes"),
            json!([4, 3, 2, 4, 14, 1, 1, bytes.len()])
        );
    }
}

#[test]
fn a_binary_file_gets_bytes_alone_unless_read_as_text() {
    let file = measured("a.csv", "a\0b\nc\n");
    assert_eq!((&file["encoding"], &file["metrics"]), (&json!("binary"), &json!({ "bytes": 6 })));
    assert_eq!(figures(&measured("a.bin --as text", "a\0b\nc\n"), "lines"), json!([2]));
}

#[test]
fn a_count_that_could_mislead_gets_a_note() {
    assert!(notes(&measured("a", "one\rtwo\r")).contains("CR"));
    let world = World::with(&[("ja.md", "今日は雨です。明日は晴れます。\n")]);
    world.receipt("measure ja.md").expect(0).says("words=1 ").says("chars=16").says("note: ");
}

#[test]
fn fences_and_front_matter_hold_no_headings() {
    let text = "# Setup\n\n- step\n\n  ```sh\n  # install\n  ```\n\n~~~\n# sample\n~~~\n\n## Use\n";
    let file = measured("d.md", text);
    assert_eq!(figures(&file, "headings h1 h2 h3"), json!([2, 1, 1, 0]));
    assert_eq!(
        file["outline"],
        json!([{ "level": 1, "line": 1, "text": "Setup" }, { "level": 2, "line": 13, "text": "Use" }])
    );
    let file = measured("d.MD", "---\ntitle: x\n---\nReal\n====\n");
    assert_eq!(file["outline"], json!([{ "level": 1, "line": 4, "text": "Real" }]));
}

#[test]
fn a_table_counts_the_same_however_it_was_saved() {
    let table = "name,note\nfig,\"two\nlines\"\nplum,x\n";
    for (name, bytes) in [
        ("a.csv", Vec::from(table)),
        ("A.CSV", table.replace(',', ";").replace('\n', "\r\n").into()),
        ("a.tsv", utf16(&table.replace(',', "\t"))),
        ("a.txt --as csv", format!("\u{feff}\n{table}\n\n").into()),
    ] {
        assert_eq!(figures(&measured(name, bytes), "records rows columns"), json!([3, 2, 2]));
    }
}

#[test]
fn an_irregular_table_gets_a_note() {
    assert_eq!(notes(&measured("a.csv", "a,b\n1,2\n")), "[]");
    for text in ["a,b\n1,2\n3\n4,5\n", "Sales\na,b\n1,2\n3,4\n"] {
        assert_ne!(notes(&measured("a.csv", text)), "[]", "{text}");
    }
}

#[test]
fn items_are_elements_keys_or_lines() {
    for (name, text) in [
        ("a.json", "[1,[2,3],4]"),
        ("a.JSON", r#"{"a":{"b":1},"c":2,"d":3}"#),
        ("a.jsonl", "1\n{}\n\n[]"),
    ] {
        assert_eq!(figures(&measured(name, text), "items"), json!([3]), "{text}");
    }
}

#[test]
fn a_procedure_that_cannot_read_a_file_says_why_and_the_text_stands() {
    for (name, text, metric) in [("a.csv", "a,b\n\"1,2\n", "rows"), ("a.json", "[1,\n2\n", "items")]
    {
        let file = measured(name, text);
        assert_eq!(figures(&file, &format!("lines {metric}")), json!([2, null]));
        assert_ne!(notes(&file), "[]");
    }
}

#[test]
fn digest_and_counts_of_a_large_file_are_those_of_stock_tools() {
    let world = World::with(&[("a.txt", &"one two  three\n\n".repeat(200_000))]);
    let json = world.json("measure a.txt");
    let file = &json["files"][0];
    let stock: Vec<u64> =
        world.sh("wc < a.txt").split_whitespace().map(|count| count.parse().unwrap()).collect();
    assert_eq!(figures(file, "newlines words bytes"), json!(stock));
    assert_eq!(file["sha256"], world.sh("openssl dgst -sha256 -r a.txt")[..64]);
    assert_eq!(world.verify(json["id"].as_str().unwrap()), ends(0, "verified"));
}

#[test]
fn text_lists_twenty_files_and_json_lists_all() {
    let world = World::new();
    (10..35).for_each(|name| world.write(&format!("{name}.txt"), "a b\n"));
    let text = world.receipt("measure .").says("total  files=25 lines=25 ").stdout;
    assert_eq!(text.matches(".txt").count(), 20);
    let json = world.json("measure . 10.txt ./10.txt");
    assert_eq!(json["files"].as_array().unwrap().len(), 25);
    assert_eq!((&json["totals"]["files"], &json["totals"]["words"]), (&json!(25), &json!(50)));
}

#[test]
fn a_total_has_no_metric_that_a_file_failed_to_give() {
    let world = World::with(&[("good.json", "[1]\n"), ("bad.json", "[1,\n"), ("a.txt", "x\n")]);
    assert_eq!(world.json("measure good.json a.txt")["totals"]["items"], 1);
    let totals = world.json("measure good.json bad.json")["totals"].take();
    assert_eq!((totals.get("items"), &totals["lines"]), (None, &json!(2)));
}

#[test]
fn show_and_metrics_give_the_definitions_that_are_signed() {
    let world = World::with(&[("a.md", "# x\n")]);
    let id = world.issue("measure a.md");
    let (shown, listed) = (world.sh(&format!("receipt show {id}")), world.sh("receipt metrics"));
    for procedure in world.statement(&id)["predicate"]["procedures"].as_array().unwrap() {
        for text in procedure["definitions"].as_object().unwrap().values() {
            let text = text.as_str().unwrap();
            assert!(shown.contains(text) && listed.contains(text), "{text}");
        }
    }
    assert!(shown.contains("a.md  lines=1") && listed.contains("wc -l"));
}

#[test]
fn more_files_than_one_receipt_may_list_are_refused() {
    let world = World::with(&[("../even", ""), ("../odd", "")]);
    // Links are far quicker to make than files, but one file can have only so many.
    for name in 0..=100_000 {
        let file = world.outside.join(["even", "odd"][name % 2]);
        std::fs::hard_link(file, world.root.join(name.to_string())).unwrap();
    }
    world.receipt("measure .").expect(2).says("100000 files").says("limit");
}
