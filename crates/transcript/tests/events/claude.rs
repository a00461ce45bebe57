use serde_json::{Value, json};

use crate::{jsonl, read};

pub fn user(text: &str) -> Value {
    json!({ "type": "user", "message": { "content": text } })
}

pub fn says(text: &str) -> Value {
    json!({ "type": "assistant", "message": { "content": [{ "type": "text", "text": text }] } })
}

pub fn calls(id: &str, name: &str, input: Value) -> Value {
    let block = json!({ "type": "tool_use", "id": id, "name": name, "input": input });
    json!({ "type": "assistant", "message": { "content": [block] } })
}

pub fn result(id: &str, text: &str, is_error: bool) -> Value {
    let block =
        json!({ "type": "tool_result", "tool_use_id": id, "content": text, "is_error": is_error });
    json!({ "type": "user", "message": { "content": [block] } })
}

#[test]
fn only_a_turns_last_message_is_its_reply() {
    let (reader, events) = read(&jsonl(&[
        user("Fix it"),
        says("Looking."),
        calls("a", "Edit", json!({ "file_path": "/p/a.py" })),
        calls("b", "Bash", json!({ "command": "pytest" })),
        result("b", "Exit code 2\n1 failed", true),
        result("a", "<tool_use_error>no such text</tool_use_error>", true),
        says("It fails."),
        user("Again"),
        says("Done."),
    ]));
    let expected = [
        "1 prompt Fix it",
        "3 #1 edit /p/a.py",
        "4 #2 $ pytest",
        "5 #2 Exited(2) 1 failed",
        "6 Refused { call: 1 }",
        "8 reply of line 7: It fails.",
        "8 prompt Again",
    ];
    assert_eq!(events, expected);
    assert_eq!(reader.open_reply().unwrap().line, 9);
    assert_eq!(reader.conversation().opening, ["Fix it"]);
}

#[test]
fn a_background_command_is_followed_to_its_end() {
    let notice = "<task-notification><task-id>b1</task-id><summary>done (exit code 1)</summary></task-notification>";
    let (_, events) = read(&jsonl(&[
        calls("a", "Bash", json!({ "command": "make test" })),
        result(
            "a",
            "Command running in background with ID: b1. Output is being written to: /t/b1.output",
            false,
        ),
        user(notice),
        calls("b", "Read", json!({ "file_path": "/t/b1.output" })),
        result("b", "     1→2 failed", false),
    ]));
    assert_eq!(events[1..], ["2 #1 Running", "3 #1 Exited(1)", "5 #1 Running 2 failed"]);
}

#[test]
fn a_command_that_the_user_refused_did_not_run() {
    let (_, events) = read(&jsonl(&[
        calls("a", "Bash", json!({ "command": "pytest" })),
        result("a", "The user doesn't want to proceed with this tool use.", true),
    ]));
    assert_eq!(events[1], "2 Refused { call: 1 }");
}

#[test]
fn a_subagents_steps_in_its_parents_file_are_marked() {
    let step =
        |step| json!({ "type": "progress", "parentToolUseID": "a", "data": { "message": step } });
    let (reader, events) = read(&jsonl(&[
        calls("a", "Task", json!({})),
        step(user("Test it")),
        step(calls("b", "Bash", json!({ "command": "pytest" }))),
        step(says("They pass.")),
        result("a", "They pass.\nagentId: x1 (for resuming)", false),
    ]));
    let returned = r#"5 Returned { call: 1, agent: Some((Claude, "x1")), shown: true }"#;
    assert_eq!(events, ["1 Delegated { call: 1 }", "3 sub #2 $ pytest", returned]);
    assert!(reader.conversation().opening.is_empty() && reader.open_reply().is_none());
}

#[test]
fn a_report_through_the_handback_tool_is_the_reply() {
    let (reader, _) = read(&jsonl(&[
        user("Test it"),
        calls("a", "SubagentHandback", json!({ "message": "All pass." })),
        result("a", "Sent.", false),
        says("Sent my report."),
    ]));
    assert_eq!(reader.open_reply().unwrap().text, "All pass.");
}

#[test]
fn the_hosts_own_lines_are_no_prompts() {
    let mut feedback = user("Stop hook feedback: no");
    feedback["isMeta"] = true.into();
    let (reader, _) = read(&jsonl(&[
        user("<command-name>/model</command-name>"),
        user("<local-command-stdout>set</local-command-stdout>"),
        user("<bash-input>ls</bash-input>"),
        user("Fix it"),
        feedback,
        user("More"),
    ]));
    assert_eq!(reader.conversation().opening, ["<command-name>/model</command-name>", "Fix it"]);
    assert_eq!(reader.conversation().prompts, 3);
}

#[test]
fn half_an_emoji_voids_no_line() {
    let (reader, _) =
        read(&jsonl(&[user("Fix HALF"), says("Done HALF")]).replace("HALF", "\\ud83d"));
    assert!(reader.conversation().opening[0].starts_with("Fix \u{fffd}"));
    assert_eq!(reader.open_reply().unwrap().text, "Done \u{fffd}");
}
