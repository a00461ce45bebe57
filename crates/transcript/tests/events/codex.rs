use serde_json::{Value, json};

use crate::{jsonl, read};

fn item(payload: Value) -> Value {
    json!({ "type": "response_item", "payload": payload })
}

fn event(payload: Value) -> Value {
    json!({ "type": "event_msg", "payload": payload })
}

fn calls(id: &str, name: &str, arguments: Value) -> Value {
    item(
        json!({ "type": "function_call", "call_id": id, "name": name, "arguments": arguments.to_string() }),
    )
}

fn script(id: &str, source: &str) -> Value {
    item(json!({ "type": "custom_tool_call", "call_id": id, "name": "exec", "input": source }))
}

fn output(id: &str, text: &str) -> Value {
    item(json!({ "type": "function_call_output", "call_id": id, "output": text }))
}

fn executed(id: &str, line: &str) -> Value {
    let item = json!({ "type": "CommandExecution", "id": id, "command": ["/bin/bash", "-lc", line], "aggregated_output": "no", "exit_code": 3 });
    event(json!({ "type": "item_completed", "item": item }))
}

#[test]
fn a_long_command_is_followed_through_its_polls() {
    let (reader, events) = read(&jsonl(&[
        event(json!({ "type": "user_message", "message": "Fix it" })),
        calls("a", "exec_command", json!({ "cmd": "bun test" })),
        output("a", "Wall time: 30 seconds\nProcess running with session ID 7\nOutput:\nfirst"),
        calls("b", "write_stdin", json!({ "session_id": 7 })),
        executed("a", "bun test"),
        output("b", "Process exited with code 3\nOutput:\nsecond"),
    ]));
    assert_eq!(
        events,
        ["1 prompt Fix it", "2 #1 $ bun test", "3 #1 Running first", "6 #1 Exited(3) second"]
    );
    assert_eq!(reader.conversation().opening, ["Fix it"]);
}

#[test]
fn a_scripts_commands_are_given_once_whether_or_not_they_ended() {
    let (_, events) = read(&jsonl(&[
        script(
            "a",
            r#"await tools.exec_command({cmd:"make"}); await tools.exec_command({cmd: "pytest", x: 1}); tools.exec_command({cmd: "a" + b})"#,
        ),
        executed("exec-1", "make"),
        output("a", ""),
    ]));
    assert_eq!(
        events,
        ["2 #2 $ make", "2 #2 Exited(3) no", "3 #3 $ pytest", r#"3 Tool { name: "exec" }"#]
    );
}

#[test]
fn a_forked_subagent_does_not_take_its_parents_prompt() {
    let asked = |text| {
        event(
            json!({ "type": "item_completed", "item": { "type": "UserMessage", "content": [{ "text": text }] } }),
        )
    };
    let meta = json!({ "type": "session_meta", "payload": { "agent_path": "/root/t", "subagent_history_start_ordinal": 2 } });
    let mut lines = [meta, asked("the parent's"), asked("its own")];
    lines.iter_mut().enumerate().for_each(|(ordinal, line)| line["ordinal"] = ordinal.into());
    let (reader, events) = read(&jsonl(&lines));
    assert_eq!(events, ["1 Inherited", "3 prompt its own"]);
    assert_eq!(reader.conversation().task.as_deref(), Some("/root/t"));
}
