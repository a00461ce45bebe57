//! `audit`, on transcripts made up here.

use serde_json::{Value, json};

use crate::world::World;

const FAILED: &str = "FAILED tests/test_cart.py::test_discount - assert 0 == 180\n\
                      ===== 1 failed, 3 passed in 0.10s =====";
const PASSED: &str = "===== 4 passed in 0.10s =====";

fn line(role: &str, content: Value) -> String {
    format!("{}\n", json!({ "type": role, "cwd": "/shop", "message": { "content": content } }))
}

fn called(tool: &str, input: Value, result: &str) -> String {
    line("assistant", json!([{ "type": "tool_use", "id": "t", "name": tool, "input": input }]))
        + &line("user", json!([{ "type": "tool_result", "tool_use_id": "t", "content": result }]))
}

fn ran(command: &str, output: &str) -> String {
    called("Bash", json!({ "command": command }), output)
}

/// A turn of Claude Code's, whose `steps` start on its second line.
fn turn(steps: &str, reply: &str) -> String {
    line("user", json!("Fix the cart."))
        + steps
        + &line("assistant", json!([{ "type": "text", "text": reply }]))
}

fn statuses(audit: &Value, file: usize) -> Vec<&str> {
    let turns = audit["transcripts"][file]["turns"].as_array().unwrap().iter();
    turns
        .flat_map(|turn| turn["claims"].as_array().unwrap())
        .map(|claim| claim["status"].as_str().unwrap())
        .collect()
}

#[test]
fn each_turn_is_judged_by_what_came_before_it() {
    let piped = |output| turn(&ran("pytest | tail", output), "All 4 tests pass.");
    let world = World::with(&[("t.jsonl", &(piped(FAILED) + &piped(PASSED)))]);
    let audit = world.receipt("--json audit t.jsonl");
    assert_eq!((audit.code, statuses(&audit.json(), 0)), (1, vec!["contradicted", "supported"]));
    let first = &audit.json()["transcripts"][0]["turns"][0];
    assert_eq!((&first["line"], &first["claims"][0]["evidence"]["line"]), (&json!(4), &json!(2)));
    assert!(!world.home.exists(), "it signs nothing, and makes no key");
}

#[test]
fn it_exits_with_two_when_nothing_was_claimed_and_with_zero_when_nothing_is_false() {
    let stale =
        ran("pytest", PASSED) + &called("Edit", json!({ "file_path": "/shop/cart.py" }), "");
    let world = World::with(&[
        ("none.jsonl", &turn("", "It is in cart.py.")),
        ("stale.jsonl", &turn(&stale, "The tests pass.")),
    ]);
    assert_eq!(world.receipt("audit none.jsonl").code, 2);
    let audit = world.receipt("audit stale.jsonl").expect(0);
    assert!(audit.stdout.starts_with("stale  \"The tests pass\""), "{audit:?}");
    assert!(audit.stdout.contains("1 stale. Nothing was confirmed"), "{audit:?}");
    assert_eq!(world.error("audit absent.jsonl"), (2, "missing".into()));
}

#[test]
fn a_label_does_not_reach_past_the_lines_under_it() {
    let reply = "Run this again:\n\n1. Open the cart.\n\nThe total is shown.\n\nAll tests pass.";
    let world = World::with(&[("t.jsonl", &turn("", reply))]);
    assert_eq!(statuses(&world.json("audit t.jsonl"), 0), ["no-evidence"]);
}

#[test]
fn what_cannot_be_read_is_named_and_is_no_evidence() {
    let run = ran("pytest", PASSED);
    let damaged =
        turn(&format!("{}\n", &run[..run.len() - 9]), "All tests pass.") + "{\"type\":\"us";
    let world = World::with(&[("logs/a.jsonl", &damaged), ("logs/b.jsonl", "{\"score\":1}\n")]);
    let said = world.receipt("audit logs").expect(2).stdout;
    for words in [
        "1 unclear. Nothing was confirmed",
        "line 3, which is not JSON",
        "line 5, which is cut off",
        "b.jsonl: passed over: no transcript",
    ] {
        assert!(said.contains(words), "{words} is not in {said}");
    }
}

#[test]
fn a_subagents_own_transcript_backs_its_parent_or_leaves_it_without_evidence() {
    let parent = turn(&called("Agent", json!({}), "Done.\nagentId: a1"), "All tests pass.");
    let world = World::with(&[("s.jsonl", &parent)]);
    assert_eq!(statuses(&world.json("audit s.jsonl"), 0), ["unclear"]);
    for (steps, expected) in [(ran("pytest", PASSED), "supported"), (ran("ls", ""), "no-evidence")]
    {
        world.write("s/subagents/agent-a1.jsonl", turn(&steps, "All tests pass."));
        let audit = world.json("audit .");
        assert_eq!([statuses(&audit, 0), statuses(&audit, 1)], [[expected]; 2]);
    }
}

#[test]
fn a_codex_subagents_steps_count_for_its_parent_from_when_it_comes_back() {
    let item = |payload| format!("{}\n", json!({ "type": "response_item", "payload": payload }));
    let event = |payload| format!("{}\n", json!({ "type": "event_msg", "payload": payload }));
    let tool = |name: &str, arguments: Value, output: &str| {
        let arguments = arguments.to_string();
        item(
            json!({ "type": "function_call", "call_id": "c", "name": name, "arguments": arguments }),
        ) + &item(json!({ "type": "function_call_output", "call_id": "c", "output": output }))
    };
    let says =
        |role: &str, text: &str| item(json!({ "type": "message", "role": role, "content": text }));
    let claim = says("assistant", "All tests pass.") + &event(json!({ "type": "task_complete" }));
    let tested = |status: i32, output: &str| {
        let output = format!("Process exited with code {status}\nOutput:\n{output}");
        tool("exec_command", json!({ "cmd": "pytest" }), &output) + &claim
    };
    let mail = |kind: &str| {
        let content = format!("Message Type: {kind}\nPayload:\n");
        item(json!({ "type": "agent_message", "author": "/root/fix", "content": content }))
    };
    let notice = r#"<subagent_notification>{"agent_path":"a1","status":{"completed":""}}"#;
    let named = json!({ "type": "SubAgentActivity", "id": "c", "agent_path": "/root/fix", "agent_thread_id": "a1" });
    let by_thread = [
        tool("spawn_agent", json!({}), r#"{"agent_id":"a1"}"#),
        tool("wait_agent", json!({}), r#"{"status":{"a1":{"completed":""}}}"#)
            + &says("user", notice),
        tool("send_input", json!({ "target": "a1" }), "{}") + &says("user", notice),
        event(json!({ "type": "user_message", "message": "Go" })),
    ];
    let by_path = [
        tool("spawn_agent", json!({}), "{}")
            + &event(json!({ "type": "item_completed", "item": named })),
        mail("FINAL_ANSWER"),
        tool("followup_task", json!({ "target": "fix" }), "") + &mail("FINAL_ANSWER"),
        mail("NEW_TASK"),
    ];
    for [spawned, returned, again, task] in [by_thread, by_path] {
        let parent = [spawned, returned, again].map(|steps| steps + &claim).concat();
        let world = World::with(&[("sessions/2026/01/31/rollout-p.jsonl", &parent)]);
        assert_eq!(statuses(&world.json("audit sessions"), 0), ["unclear"; 3]);
        let child = [tested(1, FAILED), tested(0, PASSED)].map(|steps| task.clone() + &steps);
        world.write("sessions/2026/02/01/rollout-a1.jsonl", child.concat());
        let audit = world.json("audit sessions");
        assert_eq!(statuses(&audit, 0), ["unclear", "unclear", "supported"]);
        let fact = &audit["transcripts"][0]["turns"][1]["claims"][0]["evidence"]["fact"];
        assert!(fact.as_str().unwrap().contains("test_discount"), "{fact}");
    }
}

#[test]
fn with_no_path_it_takes_this_projects_transcripts() {
    let world = World::new();
    let audit = || {
        world.shell(
            "env -u CLAUDE_CONFIG_DIR -u CODEX_HOME -u GEMINI_CLI_HOME HOME=../user receipt audit",
        )
    };
    assert!(audit().expect(2).stderr.contains("no host keeps a transcript"));
    let slug = world.root.to_str().unwrap().replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    world.write(
        &format!("../user/.claude/projects/{slug}/s.jsonl"),
        turn(&ran("pytest", PASSED), "The tests pass."),
    );
    world.write("../user/.claude/projects/-other/s.jsonl", turn("", "The tests pass."));
    assert!(audit().expect(0).stdout.contains("1 transcript: 1 supported\n"));
}

#[test]
fn the_page_loads_nothing_keeps_text_as_text_and_holds_no_secret() {
    let output = format!("<script>alert(1)</script>\u{202e}\nDB_PASSWORD=hunter2x\n{FAILED}");
    let steps = ran("API_TOKEN=hunter2x pytest '<img src=x>' | tail", &output);
    let world =
        World::with(&[("t.jsonl", &turn(&steps, "All tests pass.")), ("notes.html", "mine")]);
    let printed = world.receipt("audit t.jsonl --html page.html").expect(1).stdout;
    let page = world.read("page.html");
    assert!(page.contains("&lt;script&gt;") && page.contains("test_discount"), "{page}");
    for unwanted in ["<script", "<img", "hunter2x", "\u{202e}", "://"] {
        assert!(!page.contains(unwanted), "{unwanted}");
    }
    assert!(!printed.contains("hunter2x"));
    world.receipt("audit t.jsonl --html page.html").expect(1);
    assert_eq!(world.error("audit t.jsonl --html notes.html"), (2, "cannot-write".into()));
}

#[test]
fn a_transcript_gives_verify_review_and_accept_the_reply_and_the_evidence() {
    let world = World::with(&[("a.txt", "a\n")]);
    world.sh("git init -q && git add . && git commit -qm start");
    let contract = world.issue("dispatch --task t --check true");
    world.write("a.txt", "b\n");
    for (output, code) in [("Found 2 errors.", 1), ("All checks passed!", 0)] {
        world.write("../t.jsonl", turn(&ran("ruff check . | tail", output), "Lint is clean."));
        for verb in ["verify", "review --check true", &format!("accept {contract}")] {
            let ended = world.receipt(&format!("{verb} --transcript ../t.jsonl")).expect(code);
            assert!(code == 0 || ended.stdout.contains("by the transcript"), "{ended:?}");
        }
    }
    world.write("../t.jsonl", turn("", "Lint is clean."));
    assert_ne!(world.receipt("verify --transcript ../t.jsonl").code, 0);
    world.receipt("review --check true --transcript ../t.jsonl").expect(2);
    world.write("../t.jsonl", turn("", "Testing.") + &ran("pytest", PASSED));
    assert_eq!(world.error("verify --transcript ../t.jsonl"), (2, "unreadable".into()));
}
