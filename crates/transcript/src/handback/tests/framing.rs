//! How the output was saved or cut, and its limits.

use super::*;

fn events() -> Vec<Value> {
    CLAUDE.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn every_way_of_saving_a_stream_reads_alike_in_pieces_of_any_size() {
    let marked = format!("\u{feff}{CLAUDE}");
    let indented: String = events().iter().map(|event| format!("{event:#}\n")).collect();
    let forms: [Vec<u8>; _] = [
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        CLAUDE.replace('\n', "\r\n\r\n").into(),
        CLAUDE.trim_end().into(),
        format!("Starting…\n[warn] {{ slow\n[\n{}", CLAUDE.replace('\n', "\n50% \"done\n")).into(),
        format!("{{\"type\":\"system\",\"subtype\":\"hook_started\"}}\n{CLAUDE}").into(),
        json!(events()).to_string().into(),
        format!("{:#}", json!(events())).into(),
        indented.into(),
    ];
    for (form, size) in forms.iter().flat_map(|form| [1, 2, 7, 4096].map(|size| (form, size))) {
        let mut reader = Reader::default();
        form.chunks(size).for_each(|piece| reader.feed(piece));
        let (reply, handback) = accepted(CLAUDE);
        assert_eq!(reply, "Café 🦀.");
        assert_eq!(reader.finish(None, None).unwrap(), Returned::Handback { reply, handback });
    }
}

#[test]
fn a_stream_cut_anywhere_after_its_first_line_is_a_crash() {
    for end in CLAUDE.find('\n').unwrap()..CLAUDE.len() - 1 {
        let (_, handback) = read(&CLAUDE.as_bytes()[..end], Some("stated")).unwrap();
        assert!(handback.crash.is_some(), "cut at {end}");
        assert_eq!(handback.response_model, "unknown");
    }
}

#[test]
fn a_whole_result_does_not_stand_in_for_a_later_one_that_was_cut_off() {
    for ending in ["", "\n", "\r\nKilled\r\n"] {
        let (_, handback) = accepted(format!("{CLAUDE}{{\"type\":\"result\",\"res{ending}"));
        assert_eq!(handback.crash.unwrap(), "the output ends in the middle of an event");
        assert_eq!(handback.cost_micro_usd, Some(250_000));
    }
}

#[test]
fn a_damaged_event_is_refused_by_its_line_but_a_logged_object_is_passed_over() {
    let error = refused(format!("{CLAUDE}{{\"type\":\"result\",\"result\":\"Later.\",}}"));
    assert!(error.to_string().starts_with("cannot read line 4"), "{error}");
    assert_eq!(accepted(format!("{CLAUDE}{{ elapsed: 3 }}\n")), accepted(CLAUDE));
}

#[test]
fn a_broken_line_does_not_swallow_the_next() {
    for broken in [r#"{"type":"user","text":"cut"#, r#"{"type":"user","#, r#"{"a":[1"#, "{"] {
        let (reply, handback) = accepted(CLAUDE.replacen('\n', &format!("\n{broken}\n"), 1));
        assert_eq!((&*reply, &*handback.response_model), ("Café 🦀.", "big-1"), "{broken}");
        assert_eq!(handback.notes, ["a line that was cut off was passed over"]);
    }
}

#[test]
fn prose_and_json_that_is_only_a_reply_are_plain() {
    let braces = "{".repeat(500);
    for text in [
        "",
        "Done: 3 lines.\r\n",
        r#"{"status": "done", "agents": 3, "type": "result"}"#,
        "{\"schema\": 1, \"id\": \"r-1\", \"files\": []}\n",
        "Set it so:\n```json\n{\"gen_ai.response.model\": …}\n```\n",
        "[1, 2, 3]",
        &braces,
    ] {
        assert_eq!(supervised(text, None).unwrap(), Returned::Plain(text.into()));
        assert!(read(text.as_bytes(), Some("m")).is_err());
    }
}

#[test]
fn plain_output_is_refused_as_soon_as_it_passes_16_mib() {
    let mut reader = Reader::default();
    reader.feed(&vec![b'y'; 16 << 20]);
    assert!(!reader.over_limit());
    reader.feed(b"y");
    assert!(reader.over_limit());
    let error = reader.finish(None, Some("stopped".into())).unwrap_err();
    assert!(error.to_string().contains("16 MiB"));
    assert_eq!(error.into_salvage().1.crash.unwrap(), "stopped");
}

#[test]
fn a_reply_within_a_handback_has_the_same_limit() {
    let error = refused(CLAUDE.replace("Café", &"y".repeat(16 << 20)));
    assert!(error.to_string().contains("16 MiB"));
    assert_eq!(error.into_salvage().1.cost_micro_usd, Some(250_000));
}

#[test]
fn an_endless_line_is_refused_at_64_mib() {
    use std::io::Read;
    let error = read(CLAUDE.as_bytes().chain(std::io::repeat(b'y')), None).unwrap_err();
    assert_eq!(error.code().name(), "too-large");
    assert!(error.to_string().contains("64 MiB"));
}

#[test]
fn nesting_may_reach_128_and_no_more() {
    let nested = |depth: usize| {
        format!("{CLAUDE}{{\"a\":{}{}}}", "[".repeat(depth - 1), "]".repeat(depth - 1))
    };
    assert_eq!(accepted(nested(128)), accepted(CLAUDE));
    assert!(refused(nested(129)).to_string().contains("128"));
}

#[test]
fn of_several_runs_in_one_file_the_last_is_read_with_a_note() {
    let second = CLAUDE.replace("\"s\"", "\"t\"").replace("0.25", "0.5");
    let (_, handback) = accepted(format!("{CLAUDE}{second}"));
    assert_eq!(handback.cost_micro_usd, Some(500_000));
    assert_eq!(handback.notes, ["the output holds several runs; only the last is counted"]);
}

#[test]
fn bad_bytes_in_the_last_of_two_runs_are_noted_in_pieces_of_any_size() {
    let later = CLAUDE.replace(r#""session_id":"s""#, r#""session_id":"t""#);
    let (before, after) = later.split_once('é').unwrap();
    let stream = [CLAUDE.as_bytes(), before.as_bytes(), b"\xe9", after.as_bytes()].concat();
    for size in [1, 64, stream.len()] {
        let mut reader = Reader::default();
        stream.chunks(size).for_each(|piece| reader.feed(piece));
        let Ok(Returned::Handback { handback, .. }) = reader.finish(None, None) else { panic!() };
        let expected = [
            "the output holds several runs; only the last is counted",
            "bytes that are not UTF-8 were replaced by U+FFFD",
        ];
        assert_eq!(handback.notes, expected, "in pieces of {size}");
    }
}
