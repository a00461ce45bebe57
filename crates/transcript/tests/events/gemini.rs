use serde_json::{Value, json};

use crate::{jsonl, read};

fn start() -> Value {
    json!({ "sessionId": "s", "projectHash": "h" })
}

fn user(id: &str, text: &str) -> Value {
    json!({ "id": id, "type": "user", "content": [{ "text": text }] })
}

fn says(id: &str, text: &str) -> Value {
    json!({ "id": id, "type": "gemini", "content": text })
}

fn runs(id: &str, status: &str, output: &str) -> Value {
    let result = json!([{ "functionResponse": { "response": { "output": output } } }]);
    let call = json!({ "id": "c", "name": "run_shell_command", "args": { "command": "pytest" }, "status": status, "result": result });
    json!({ "id": id, "type": "gemini", "content": "Testing.", "toolCalls": [call] })
}

#[test]
fn a_record_written_again_is_not_a_new_message() {
    let failed = "<untrusted_context>\nOutput: 1 failed\nExit Code: 1\nProcess Group PGID: 5\n</untrusted_context>";
    let (reader, events) = read(&jsonl(&[
        start(),
        user("0", "<session_context>…"),
        user("1", "Fix it"),
        says("2", "Testing."),
        runs("2", "scheduled", ""),
        runs("2", "success", failed),
        says("3", "Done."),
        runs("2", "success", failed),
    ]));
    assert_eq!(events, ["3 prompt Fix it", "5 #1 $ pytest", "6 #1 Exited(1) 1 failed"]);
    assert_eq!(reader.open_reply().unwrap().text, "Done.");
}

#[test]
fn a_rewind_past_the_first_prompt_makes_the_next_one_the_first() {
    let opening = |to| {
        let lines = [
            start(),
            user("1", "a"),
            says("2", "x"),
            user("3", "b"),
            json!({ "$rewindTo": to }),
            user("4", "c"),
        ];
        read(&jsonl(&lines)).0.conversation().opening.clone()
    };
    assert_eq!([opening("1"), opening("3"), opening("unknown")], [["c"], ["a"], ["c"]]);
}

#[test]
fn an_older_chat_is_one_document_whose_lines_are_counted() {
    let mut chat = start();
    let ran = runs(
        "2",
        "success",
        "Command: pytest\nDirectory: (root)\nOutput: ok\nError: (none)\nExit Code: 0\nSignal: 0",
    );
    chat["messages"] = json!([user("1", "Fix it"), ran, says("3", "Done.")]);
    let document = serde_json::to_string_pretty(&chat).unwrap();
    let (reader, events) = read(&document);
    assert_eq!(events[2], "14 #1 Exited(0) ok");
    let line = reader.open_reply().unwrap().line as usize;
    assert!(document.lines().nth(line).unwrap().contains(r#""id": "3""#));
}
