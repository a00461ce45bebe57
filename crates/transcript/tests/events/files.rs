use std::fs;
use std::path::Path;

use receipt_transcript::{Host, Places, Reader};
use serde_json::json;

use crate::claude::{calls, result, says, user};
use crate::{jsonl, read, told};

fn session() -> String {
    let command = calls("a", "Bash", json!({ "command": "pytest" }));
    jsonl(&[user("Fix it"), command, result("a", "ok", false), says("Done."), user("More")])
}

/// Reads on with a reader that was stored and loaded, as a hook's is.
fn read_on(reader: &mut Reader, path: &Path) -> Vec<String> {
    *reader = serde_json::from_str(&serde_json::to_string(reader).unwrap()).unwrap();
    let mut events = Vec::new();
    reader.read(path, &mut |event| events.push(told(event))).unwrap();
    events
}

#[test]
fn reading_in_two_parts_gives_the_same_events_wherever_the_cut_falls() {
    let (folder, whole) = (tempfile::tempdir().unwrap(), session());
    let path = folder.path().join("t.jsonl");
    for cut in whole.find('\n').unwrap()..whole.len() {
        let mut reader = Reader::default();
        fs::write(&path, &whole[..cut]).unwrap();
        let mut events = read_on(&mut reader, &path);
        events.retain(|event| !event.ends_with("cut off"));
        fs::write(&path, &whole).unwrap();
        events.extend(read_on(&mut reader, &path));
        assert_eq!(events, read(&whole).1, "cut at {cut}");
    }
}

#[test]
fn a_file_that_was_replaced_is_read_from_its_start() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut reader) = (folder.path().join("t.jsonl"), Reader::of(Host::Claude));
    fs::write(&path, session()).unwrap();
    read_on(&mut reader, &path);
    for other in [session().replace("Fix it", "Add it"), jsonl(&[user("Add it")])] {
        fs::write(&path, other).unwrap();
        assert_eq!(read_on(&mut reader, &path)[..2], ["0 Restarted", "1 prompt Add it"]);
    }
}

#[test]
fn lines_that_cannot_be_read_are_named() {
    let (_, events) =
        read(&format!("{}\nnonsense\n{{\"type\":\"new\"}}\n7\n{{\"type\":\"us", user("a")));
    assert_eq!(
        events[1..],
        ["2 not JSON", "3 of the unknown type \"new\"", "4 of an unknown shape", "5 cut off"]
    );
}

#[test]
fn a_file_of_other_lines_is_no_transcript() {
    for (text, why) in
        [("prose\n", "no line of it is JSON"), ("{\"a\":1}\n", "not those of Claude Code")]
    {
        let error = Reader::default().read_from(text.as_bytes(), "f", &mut |_| {}).unwrap_err();
        assert!(error.to_string().contains(why), "{error}");
    }
}

#[test]
fn a_transcript_saved_on_windows_reads_the_same() {
    let text = format!("\u{feff}{}", session().replace('\n', "\r\n"));
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        let mut events = Vec::new();
        Reader::default().read_from(bytes, "t", &mut |event| events.push(told(event))).unwrap();
        assert_eq!(events, read(&session()).1);
    }
}

#[test]
fn only_this_projects_transcripts_are_found() {
    let home = tempfile::tempdir().unwrap();
    let put = |name: &str, text: String| {
        let path = home.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    };
    for (name, folder) in
        [("-w-app", "/w/app"), ("-w-app-web", "/w/app/web"), ("-w-app-2", "/w/app-2")]
    {
        put(&format!(".claude/projects/{name}/s.jsonl"), json!({ "cwd": folder }).to_string());
        put(
            &format!("moved/sessions/2026/01/02/{name}"),
            json!({ "payload": { "cwd": folder } }).to_string(),
        );
        put(&format!(".gemini/tmp/{name}/.project_root"), folder.into());
        put(&format!(".gemini/tmp/{name}/chats/s.jsonl"), String::new());
    }
    let variable = |name: &str| (name == "CODEX_HOME").then(|| home.path().join("moved"));
    let places = Places { project: Path::new("/w/app"), home: home.path(), variable: &variable };
    for host in [Host::Claude, Host::Codex, Host::Gemini] {
        let found = host.transcripts(&places);
        assert!(found.len() == 2 && !format!("{found:?}").contains("app-2"), "{found:?}");
    }
}
