//! Each host's protocol for letting go, telling and blocking.

use receipt_hosts::{Answer, Host, Manner, render_answer};
use serde_json::{Value, json};

fn object(host: Host, manner: Manner, answer: &Answer) -> Value {
    let stdout = render_answer(host, manner, answer).stdout;
    assert_eq!(stdout.lines().count(), 1);
    serde_json::from_str(&stdout).unwrap()
}

#[test]
fn letting_go_is_an_empty_object_and_silent() {
    for &host in Host::ALL {
        assert_eq!(object(host, Manner::Ending, &Answer::LetGo), json!({}));
        assert_eq!(render_answer(host, Manner::Ending, &Answer::LetGo).stderr, "");
    }
}

#[test]
fn a_block_has_only_the_hosts_keys_and_asks_for_the_whole_reply() {
    let block = Answer::Block("\"a.md\" is missing\n".into());
    let reason = "\"a.md\" is missing\n\
                  Then give your whole reply again: only your last message is passed on.";
    for host in [Host::Claude, Host::Codex, Host::Gemini] {
        assert_eq!(
            object(host, Manner::Ending, &block),
            json!({"decision": "block", "reason": reason})
        );
    }
    assert_eq!(object(Host::Cursor, Manner::Ending, &block), json!({"followup_message": reason}));
}

#[test]
fn a_message_goes_to_stderr_where_the_host_would_hide_it() {
    let tell = Answer::Tell("gave up".into());
    for (host, stdout, stderr) in [
        (Host::Claude, json!({"systemMessage": "gave up"}), ""),
        (Host::Gemini, json!({"systemMessage": "gave up"}), ""),
        (Host::Codex, json!({"systemMessage": "gave up"}), "gave up\n"),
        (Host::Cursor, json!({}), "gave up\n"),
    ] {
        assert_eq!(object(host, Manner::Ending, &tell), stdout);
        assert_eq!(render_answer(host, Manner::Ending, &tell).stderr, stderr);
    }
}

#[test]
fn findings_on_a_gemini_subagent_that_is_gone_reach_its_parent() {
    assert_eq!(
        object(Host::Gemini, Manner::Gone, &Answer::Block("missing".into())),
        json!({"hookSpecificOutput": {"hookEventName": "AfterTool", "additionalContext": "missing"}})
    );
}
