//! Reading a stop from a hook's input and the transcripts that it names.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use receipt_base::Failure;
use receipt_hosts::{Host, Moment, Stop, read_moment};
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

const A: &str = "c-aaaaaaaaaa0123456789";
const B: &str = "c-bbbbbbbbbb0123456789";

pub fn read_stop(host: Host, input: impl Read) -> Result<Option<Stop>, Failure> {
    Ok(match read_moment(host, input)? {
        Some(Moment::Stop(stop)) => Some(*stop),
        _ => None,
    })
}

fn read(host: Host, payload: &Value) -> Option<Stop> {
    read_stop(host, payload.to_string().as_bytes()).unwrap()
}

fn write(folder: &TempDir, name: &str, entries: &[Value]) -> PathBuf {
    let path = folder.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, entries.iter().map(|entry| format!("{entry}\n")).collect::<String>()).unwrap();
    path
}

fn brief(contract: &str) -> String {
    format!("Contract: {contract}\nWrite it.")
}

fn claude_prompt(text: &str) -> Value {
    json!({"type": "user", "message": {"role": "user", "content": text}})
}

fn top_stop(transcript: &Path) -> Value {
    json!({"hook_event_name": "Stop", "session_id": "s", "transcript_path": transcript})
}

fn subagent_stop(parent: &Path, own: Option<&Path>) -> Value {
    json!({"hook_event_name": "SubagentStop", "session_id": "s", "agent_id": "a",
           "transcript_path": parent, "agent_transcript_path": own})
}

#[test]
fn a_contract_binds_anywhere_in_the_agents_own_words_and_not_where_it_is_only_quoted() {
    let folder = tempdir().unwrap();
    for (prompt, expected) in [
        (format!("Do this.\r\n\r\nContract: {A}\r\nContract: {B}"), Some(A)),
        (format!("\u{feff}  **Contract:** `{A}`."), Some(A)),
        (format!("> contract: {}", A.to_uppercase()), Some(A)),
        (format!("Please do this. Contract: {A}"), Some(A)),
        (format!("<task>Contract: {A}</task>"), Some(A)),
        (format!("     1\tContract: {A}"), Some(A)),
        (format!("This follows Contract: {B}.\nContract: {A}"), Some(A)),
        (format!("```text\n{}\n```\n", brief(A)), Some(A)),
        (format!("```\n{}\n```\nYours is Contract: {A}", brief(B)), Some(A)),
        (format!("```ls``` first. Contract: {A}"), Some(A)),
        (format!("Review this brief:\r\n```\r\n{}\r\n```", brief(A)), None),
        (format!("~~~~\n~~~\n{}\n~~~~\nIs it clear?", brief(A)), None),
        (format!("> Contract: {A}\n> Write it.\nReview that."), None),
        (format!("Tell me what {A} asks for."), None),
        ("Contract: C-2024-001, the c-suite's.\nContract: c-…".to_owned(), None),
        ("Contract: c-éééééééééé".to_owned(), None),
    ] {
        let transcript = write(&folder, "t.jsonl", &[claude_prompt(&prompt)]);
        let stop = read(Host::Claude, &top_stop(&transcript)).unwrap();
        assert_eq!(stop.contract.as_deref(), expected, "{prompt}");
    }
}

#[test]
fn claude_takes_the_first_real_prompt_and_no_later_one() {
    let folder = tempdir().unwrap();
    let entries = [
        json!({"type": "api-request-blob", "message": {"role": "user", "content": brief(B)}}),
        json!({"type": "user", "isMeta": true, "message": {"content": brief(B)}}),
        json!({"type": "user", "message": {"content": [{"type": "image"}, {"type": "text", "text": brief(A)}]}}),
    ];
    let stop = read(Host::Claude, &top_stop(&write(&folder, "1", &entries))).unwrap();
    assert_eq!(stop.contract.as_deref(), Some(A));

    let later = write(&folder, "2", &[claude_prompt("Hello"), claude_prompt(&brief(A))]);
    assert_eq!(read(Host::Claude, &top_stop(&later)).unwrap().contract, None);
}

#[test]
fn claudes_slash_and_shell_commands_are_not_the_first_prompt_unless_they_give_a_contract() {
    let folder = tempdir().unwrap();
    let clear = "<command-name>/clear</command-name>".to_owned();
    let printed = |tag| format!("<{tag}>{}</{tag}>", brief(B));
    let work = format!("<command-message>go</command-message>\n<command-args>{}", brief(A));
    for texts in [
        [clear, printed("local-command-stdout"), brief(A)],
        ["<bash-input>cat brief</bash-input>".into(), printed("bash-stdout"), brief(A)],
        [work, brief(B), brief(B)],
    ] {
        let transcript = write(&folder, "t", &texts.map(|text| claude_prompt(&text)));
        assert_eq!(
            read(Host::Claude, &top_stop(&transcript)).unwrap().contract.as_deref(),
            Some(A)
        );
    }
}

#[test]
fn half_an_emoji_spoils_neither_the_transcript_nor_the_event() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("t");
    fs::write(&path, claude_prompt(&brief(A)).to_string().replace("it.", r"\ud83d")).unwrap();
    let mut event = top_stop(&path);
    event["last_assistant_message"] = json!("REPLY");
    let event = event.to_string().replace("REPLY", r"\uDE00é\\ud83d\n\ud83d\ud83d\ude00\ud83d");
    let stop = read_stop(Host::Claude, event.as_bytes()).unwrap().unwrap();
    assert_eq!(stop.contract.as_deref(), Some(A));
    assert_eq!(stop.reply, "\u{fffd}é\\ud83d\n\u{fffd}😀\u{fffd}");
}

#[test]
fn a_subagent_never_inherits_its_parents_contract() {
    let folder = tempdir().unwrap();
    let parent = write(&folder, "parent", &[claude_prompt(&brief(A))]);
    let own = write(&folder, "own", &[claude_prompt("Look around.")]);
    for own in [Some(own.as_path()), Some(Path::new("/no/such/file")), None] {
        let stop = read(Host::Claude, &subagent_stop(&parent, own)).unwrap();
        assert_eq!((stop.subagent.as_deref(), stop.contract), (Some("a"), None));
    }
}

#[test]
fn claude_waiting_for_a_subagent_has_not_stopped_but_the_subagent_has() {
    let with = |event, kind, status| {
        let payload = json!({"hook_event_name": event, "session_id": "s", "agent_id": "a",
                             "background_tasks": [{"id": "a", "type": kind, "status": status}]});
        read(Host::Claude, &payload).is_some()
    };
    for kind in ["subagent", "workflow", "teammate"] {
        assert!(!with("Stop", kind, "running") && !with("Stop", kind, "pending"), "{kind}");
        assert!(with("Stop", kind, "completed"));
    }
    assert!(with("Stop", "shell", "running"));
    assert!(with("SubagentStop", "subagent", "running"));
}

#[test]
fn other_events_and_unfinished_runs_are_not_stops() {
    for (host, payload) in [
        (Host::Claude, json!({"hook_event_name": "Stop", "cursor_version": "1"})),
        (Host::Claude, json!({"hook_event_name": "PreToolUse"})),
        (Host::Codex, json!({"hook_event_name": "SessionEnd"})),
        (Host::Gemini, json!({"hook_event_name": "AfterTool", "tool_name": "read_file"})),
        (Host::Cursor, json!({"hook_event_name": "stop", "status": "aborted"})),
        (Host::Cursor, json!({"hook_event_name": "subagentStop", "status": "error"})),
    ] {
        assert!(read(host, &payload).is_none(), "{payload}");
    }
}

#[test]
fn byte_order_marks_make_no_difference() {
    let payload = r#"{"hook_event_name":"stop","status":"completed","conversation_id":"é"}"#;
    let utf16 = format!("\u{feff}{payload}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for input in [format!("\u{feff}\u{feff}{payload}\r\n").into_bytes(), utf16] {
        assert_eq!(read_stop(Host::Cursor, &input[..]).unwrap().unwrap().place.session, "é");
    }
}

#[test]
fn broken_input_is_an_error_for_every_host() {
    let deep = "[".repeat(100_000);
    for &host in Host::ALL {
        for input in ["", "{", "[]", "null", "{}", r#"{"hook_event_name":7}"#, &deep] {
            assert_eq!(
                read_stop(host, input.as_bytes()).err().unwrap().code().name(),
                "bad-hook-input"
            );
        }
    }
    let endless = read_stop(Host::Claude, io::repeat(b' ').take(u64::MAX)).err().unwrap();
    assert!(endless.to_string().contains("64 MiB"));
}

#[test]
fn broken_transcript_lines_are_passed_over() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("t");
    let prompt = format!("{}\r\n{{\"type\":", claude_prompt(&brief(A)));
    fs::write(&path, [&b"\n\xff\x00\n[1]\n"[..], prompt.as_bytes()].concat()).unwrap();
    assert_eq!(read(Host::Claude, &top_stop(&path)).unwrap().contract.as_deref(), Some(A));
}

#[cfg(unix)]
#[test]
fn a_fifo_a_folder_or_an_endless_line_is_refused() {
    let folder = tempdir().unwrap();
    let (fifo, long) = (folder.path().join("fifo"), folder.path().join("long"));
    assert!(std::process::Command::new("mkfifo").arg(&fifo).status().unwrap().success());
    fs::File::create(&long).unwrap().set_len(65 << 20).unwrap();
    for (path, fact) in [(&*fifo, "regular"), (folder.path(), "regular"), (&*long, "64 MiB")] {
        let error = read_stop(Host::Claude, top_stop(path).to_string().as_bytes()).err().unwrap();
        assert_eq!(error.code().name(), if fact == "regular" { "unreadable" } else { "too-large" });
        assert!(error.to_string().contains(fact), "{error}");
    }
}

#[test]
fn a_codex_subagent_is_known_by_its_own_task_name_or_its_own_prompt() {
    let folder = tempdir().unwrap();
    let prompt = |ordinal, contract| {
        json!({"type": "event_msg", "ordinal": ordinal,
               "payload": {"type": "item_completed", "item": {"type": "UserMessage", "content": [{"text": brief(contract)}]}}})
    };
    let name = A.replace('-', "_");
    for (path, own_prompt, expected) in [
        (json!(format!("/root/{name}")), false, Some(A)),
        (json!(format!("/root/redo_{name}_2")), false, Some(A)),
        (json!(format!("/root/{name}/reader")), false, None),
        (Value::Null, true, Some(A)),
        (Value::Null, false, None),
    ] {
        let meta = json!({"type": "session_meta", "payload": {"agent_path": path, "subagent_history_start_ordinal": 5}});
        let mut entries = vec![meta, prompt(4, B)];
        entries.extend(own_prompt.then(|| prompt(5, A)));
        let own = write(&folder, "own", &entries);
        let stop = read(Host::Codex, &subagent_stop(Path::new(""), Some(&own))).unwrap();
        assert_eq!(stop.contract.as_deref(), expected, "{path}");
    }
}

#[test]
fn a_codex_prompt_in_the_older_form_keeps_its_contract() {
    let folder = tempdir().unwrap();
    let meta = json!({"type": "session_meta", "payload": {"id": "s"}});
    let prompt =
        json!({"type": "event_msg", "payload": {"type": "user_message", "message": brief(A)}});
    let stop = read(Host::Codex, &top_stop(&write(&folder, "t", &[meta, prompt]))).unwrap();
    assert_eq!(stop.contract.as_deref(), Some(A));
}

#[test]
fn geminis_contract_is_that_of_the_first_prompt_that_a_rewind_left() {
    let folder = tempdir().unwrap();
    let prompt = |id, text: &str| json!({"id": id, "type": "user", "content": [{"text": text}]});
    let reply = |id| json!({"id": id, "type": "gemini", "content": "Done."});
    for (first, to, next) in [("Hello.".into(), "1", brief(A)), (brief(A), "3", brief(B))] {
        let before = [prompt("1", &first), reply("2"), prompt("3", "More."), reply("4")];
        let after = [json!({"$rewindTo": to}), prompt("5", &next), reply("6")];
        let payload = json!({"hook_event_name": "AfterAgent", "session_id": "s",
            "transcript_path": write(&folder, "t", &[&before[..], &after[..]].concat())});
        assert_eq!(read(Host::Gemini, &payload).unwrap().contract.as_deref(), Some(A), "{first}");
    }
}

fn gemini_prompt(text: &str) -> Value {
    json!({"type": "user", "content": [{"text": text}]})
}

#[test]
fn geminis_reply_is_its_last_message_without_the_rejected_ones() {
    let folder = tempdir().unwrap();
    let entries = [
        gemini_prompt(&format!("<session_context>\n{}", brief(B))),
        gemini_prompt(&brief(A)),
        json!({"id": "a", "type": "gemini", "content": "9 lines"}),
        gemini_prompt("It has 3."),
        json!({"id": "b", "type": "gemini", "content": ""}),
        json!({"id": "b", "type": "gemini", "content": "3 lines", "model": "m"}),
        json!({"id": "a", "type": "gemini", "content": "9 lines"}),
        json!({"$set": {"lastUpdated": "now"}}),
    ];
    let mut payload = json!({"hook_event_name": "AfterAgent", "session_id": "s",
        "transcript_path": write(&folder, "t", &entries),
        "prompt": brief(B), "prompt_response": "9 lines\n3 lines"});
    let stop = read(Host::Gemini, &payload).unwrap();
    assert_eq!((stop.contract.as_deref(), stop.reply.as_str()), (Some(A), "3 lines"));

    payload["transcript_path"] = Value::Null;
    let stop = read(Host::Gemini, &payload).unwrap();
    assert_eq!((stop.contract.as_deref(), stop.reply.as_str()), (Some(B), "9 lines\n3 lines"));
}

/// A subagent that calls `complete_task` with "Done." at one second and may get its result at another.
fn gemini_subagent(folder: &TempDir, agent: &str, contract: &str, from: u8, to: Option<u8>) {
    let call = |status, second| {
        json!({"id": "m", "type": "gemini", "toolCalls": [{"id": "call", "name": "complete_task",
            "args": {"result": "Done."}, "status": status,
            "timestamp": format!("2026-01-01T00:00:{second:02}.000Z")}]})
    };
    let mut entries = vec![gemini_prompt(&brief(contract)), call("scheduled", from)];
    entries.extend(to.map(|to| call("success", to)));
    write(folder, &format!("s/{agent}.jsonl"), &entries);
}

fn gemini_tool(folder: &TempDir, tool: &str, input: Value, response: &str) -> Option<Stop> {
    let payload = json!({"hook_event_name": "AfterTool", "session_id": "s", "tool_name": tool,
        "transcript_path": folder.path().join("parent.jsonl"),
        "tool_input": input, "tool_response": {"llmContent": [{"text": response}]}});
    read(Host::Gemini, &payload)
}

fn completing(folder: &TempDir) -> Option<Stop> {
    gemini_tool(folder, "complete_task", json!({"result": "Done."}), "")
}

fn returned(folder: &TempDir, contract: &str) -> Option<Stop> {
    let response = "Subagent 'w' finished.\nTermination Reason: GOAL\nResult:\nDone.";
    gemini_tool(folder, "invoke_agent", json!({"prompt": brief(contract)}), response)
}

#[test]
fn gemini_subagents_that_say_the_same_in_turn_are_each_judged_once() {
    let folder = tempdir().unwrap();
    gemini_subagent(&folder, "one", A, 1, Some(2));
    gemini_subagent(&folder, "two", B, 3, None);
    let stop = completing(&folder).unwrap();
    assert_eq!(
        (stop.subagent.as_deref(), stop.contract.as_deref(), stop.can_block()),
        (Some("two"), Some(B), true)
    );

    gemini_subagent(&folder, "two", B, 3, Some(4));
    assert!(returned(&folder, A).is_none() && returned(&folder, B).is_none());
}

#[test]
fn gemini_subagents_that_say_the_same_at_once_are_judged_when_they_return() {
    let folder = tempdir().unwrap();
    gemini_subagent(&folder, "one", A, 1, None);
    gemini_subagent(&folder, "two", B, 2, None);
    assert!(completing(&folder).is_none());

    gemini_subagent(&folder, "one", A, 1, Some(3));
    gemini_subagent(&folder, "two", B, 2, Some(4));
    for (agent, contract) in [("one", A), ("two", B)] {
        let stop = returned(&folder, contract).unwrap();
        assert_eq!(
            (stop.subagent.as_deref(), stop.contract.as_deref()),
            (Some(agent), Some(contract))
        );
        assert_eq!((&*stop.reply, stop.can_block()), ("Done.", false));
    }
}

#[test]
fn a_gemini_subagent_with_no_transcript_is_judged_when_it_returns_unless_it_never_ran() {
    let folder = tempdir().unwrap();
    assert!(completing(&folder).is_none());
    assert_eq!(returned(&folder, A).unwrap().contract.as_deref(), Some(A));
    let refused =
        gemini_tool(&folder, "invoke_agent", json!({"prompt": brief(A)}), "No such agent");
    assert!(refused.is_none());
}

#[test]
fn cursor_reads_the_users_query_and_not_the_files_attached_to_it() {
    let folder = tempdir().unwrap();
    let say = |role, text: &str| json!({"role": role, "message": {"content": [{"text": text}]}});
    let query = format!("<file>\n{}\n</file><user_query>{}</user_query>", brief(B), brief(A));
    let entries = [say("user", &query), say("assistant", "Soon."), say("assistant", "Done.")];
    let payload = json!({"hook_event_name": "stop", "status": "completed", "conversation_id": "c",
                         "transcript_path": write(&folder, "t", &entries)});
    let stop = read(Host::Cursor, &payload).unwrap();
    assert_eq!((stop.contract.as_deref(), stop.reply.as_str()), (Some(A), "Done."));
}

#[test]
fn a_cursor_subagent_keeps_its_key_between_stops_and_shares_it_with_no_sibling() {
    let agent = |contract, summary| {
        let payload = json!({"hook_event_name": "subagentStop", "status": "completed",
                             "conversation_id": "c", "task": brief(contract), "summary": summary});
        read(Host::Cursor, &payload).unwrap().subagent
    };
    assert_eq!(agent(A, "Done."), agent(A, "Mended."));
    assert_ne!(agent(A, "Done."), agent(B, "Done."));
}
