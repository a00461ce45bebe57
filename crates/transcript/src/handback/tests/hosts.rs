//! Each host's peculiarities, in small made-up streams.

use super::*;

const CODEX: &str = r#"{"type":"thread.started","thread_id":"t"}
{"type":"error","message":"Reconnecting"}
{"type":"item.completed","item":{"type":"error","message":"only a warning"}}
{"type":"item.started","item":{"type":"collab_tool_call","tool":"spawn_agent","receiver_thread_ids":["a"]}}
{"type":"item.completed","item":{"type":"collab_tool_call","tool":"spawn_agent","receiver_thread_ids":["a","b"]}}
{"type":"item.completed","item":{"type":"agent_message","text":"Done."}}
{"type":"item.completed","item":{"type":"reasoning","text":"Hm."}}
{"type":"turn.completed","usage":{"input_tokens":90,"cached_input_tokens":80,"output_tokens":9}}
"#;

#[test]
fn claude_is_recorded_under_the_genai_names() {
    assert_eq!(
        serde_json::to_value(accepted(CLAUDE).1).unwrap(),
        json!({"schema": 1, "convention": "1.41.0", "gen_ai.provider.name": "anthropic",
               "gen_ai.request.model": "big", "gen_ai.response.model": "big-1",
               "agents": [{"gen_ai.agent.id": "main", "gen_ai.response.model": "big-1"}],
               "agent_count": 1, "cost_micro_usd": 250_000,
               "models": {"big": {"gen_ai.usage.input_tokens": 321,
                                  "gen_ai.usage.output_tokens": 7, "cost_micro_usd": 250_000}}})
    );
}

#[test]
fn claude_counts_subagents_but_not_background_commands_and_never_adds_results() {
    let later = r#"{"type":"system","subtype":"task_started","task_id":"x","task_type":"local_bash"}
{"type":"system","subtype":"task_started","task_id":"a","task_type":"local_agent"}
{"type":"assistant","agent_id":"b","parent_tool_use_id":"u","message":{"model":"small"}}
{"type":"result","result":"Later.","total_cost_usd":0.3,"modelUsage":{"big":{"inputTokens":400}}}"#;
    let (reply, handback) = accepted(format!("{CLAUDE}{later}"));
    assert_eq!((&*reply, &*handback.response_model), ("Later.", "big-1"));
    assert_eq!((handback.agent_count, handback.cost_micro_usd), (Some(3), Some(300_000)));
    assert_eq!(totals(&handback), ["big 400 - -"]);
}

#[test]
fn a_zeroed_claude_failure_keeps_the_totals_before_it() {
    let failure = r#"{"type":"result","subtype":"error_during_execution","is_error":true,"total_cost_usd":0,"modelUsage":{}}"#;
    let (_, handback) = accepted(format!("{CLAUDE}{failure}"));
    assert_eq!(handback.crash.unwrap(), "error_during_execution");
    assert_eq!((&*handback.response_model, handback.cost_micro_usd), ("unknown", Some(250_000)));
    assert_eq!(accepted(failure).1.cost_micro_usd, None);
}

#[test]
fn claudes_result_alone_is_refused_for_want_of_a_model_but_keeps_its_cost() {
    let error = refused(
        r#"{"type":"result","result":"Done.","total_cost_usd":0.0000025,"modelUsage":{},"subagent_stats":{"spawned":2}}"#,
    );
    assert_eq!(error.code().name(), "handback-no-model");
    assert!(error.hint().contains("stream-json"));
    let (reply, handback) = error.into_salvage();
    assert_eq!((&*reply, &*handback.response_model), ("Done.", "unknown"));
    assert_eq!((handback.agent_count, handback.cost_micro_usd), (Some(3), Some(3)));
}

#[test]
fn a_served_model_outranks_a_stated_one() {
    let (_, handback) = read(CLAUDE.as_bytes(), Some("other")).unwrap();
    assert_eq!((&*handback.response_model, handback.model_stated), ("big-1", false));
    assert_eq!(handback.notes, [r#""other" was stated, but the host names "big-1""#]);
}

#[test]
fn a_crash_that_the_caller_saw_stands_even_after_a_good_result() {
    let Ok(Returned::Handback { handback, .. }) = supervised(CLAUDE, Some("timed out")) else {
        panic!("not read as a handback");
    };
    assert_eq!(handback.crash.unwrap(), "timed out");
    assert_eq!((&*handback.response_model, handback.cost_micro_usd), ("unknown", Some(250_000)));
}

#[test]
fn a_number_too_large_to_sign_is_left_out() {
    let huge = CLAUDE.replace(":300,", ":18446744073709551615,").replace("0.25", "1e300");
    let (_, handback) = accepted(huge);
    assert_eq!((totals(&handback), handback.cost_micro_usd), (vec!["big - 7 -".into()], None));
}

#[test]
fn a_result_of_the_wrong_shape_is_refused_by_its_line() {
    let error = refused(CLAUDE.replace("\"total_cost_usd\":0.25", "\"total_cost_usd\":\"0,25\""));
    assert!(error.to_string().starts_with("cannot read line 3 of the handback"), "{error}");
}

#[test]
fn codex_needs_a_stated_model_and_survives_warnings() {
    assert_eq!(totals(&refused(CODEX).into_salvage().1), ["unknown 90 9 -"]);
    let (reply, handback) = read(CODEX.as_bytes(), Some("m")).unwrap();
    assert_eq!((&*reply, handback.model_stated, &handback.crash), ("Done.", true, &None));
    assert_eq!((handback.agent_count, totals(&handback)), (Some(3), vec!["m 90 9 -".into()]));
}

#[test]
fn a_failed_codex_turn_is_recorded_without_a_model() {
    let failed = r#"{"type":"turn.started"} {"type":"turn.failed","error":{"message":"quota"}}"#;
    assert_eq!(accepted(format!("{CODEX}{failed}")).1.crash.unwrap(), "quota");
}

#[test]
fn gemini_joins_the_last_messages_and_counts_thinking_and_agents_that_ran() {
    let (reply, handback) = accepted(
        r#"{"type":"init","session_id":"s","model":"flash"}
{"type":"message","role":"assistant","content":"Wait."}
{"type":"tool_use","tool_name":"invoke_agent","tool_id":"a"}
{"type":"tool_use","tool_name":"invoke_agent","tool_id":"b"}
{"type":"tool_result","tool_id":"a","status":"success"}
{"type":"tool_result","tool_id":"b","status":"error"}
{"type":"message","role":"assistant","content":"Do"}
{"type":"message","role":"assistant","content":"ne."}
{"type":"result","status":"success","stats":{"models":{"flash-lite":{"total_tokens":99,"input_tokens":90},"flash":{"total_tokens":15,"input_tokens":10,"output_tokens":2},"pro":{"total_tokens":0,"input_tokens":0}}}}"#,
    );
    assert_eq!((&*reply, &*handback.response_model), ("Done.", "flash"));
    assert_eq!(handback.agent_count, Some(2));
    assert_eq!(totals(&handback), ["flash 10 5 -", "flash-lite 90 9 -"]);
}

#[test]
fn geminis_summary_names_the_model_in_the_main_role() {
    let (reply, handback) = accepted(json!({"response": "Done.", "stats": {
        "models": {"a": {"tokens": {"prompt": 90, "total": 99}, "roles": {"subagent": {}}},
                   "b": {"tokens": {"prompt": 10, "total": 15}, "roles": {"main": {}}}},
        "tools": {"byName": {"invoke_agent": {"count": 3, "success": 2}}}}}));
    assert_eq!((&*reply, &*handback.response_model, handback.agent_count), ("Done.", "b", Some(3)));
    let failure = json!({"session_id": "s", "error": {"type": "Error", "message": "quota"}});
    assert_eq!(accepted(failure).1.crash.unwrap(), "quota");
}

#[test]
fn cursor_replies_with_its_last_message_and_auto_is_no_model() {
    let stream = r#"{"type":"system","subtype":"init","session_id":"s","model":"Big 1"}
{"type":"assistant","message":{"content":[{"type":"text","text":"Wait."}]}}
{"type":"assistant","message":{"content":[{"type":"text","text":"Done."}]}}
{"type":"result","subtype":"success","result":"Wait.Done.","usage":{"inputTokens":5,"outputTokens":2}}"#;
    let (reply, handback) = accepted(stream);
    assert_eq!((&*reply, totals(&handback)), ("Done.", vec!["Big 1 5 2 -".into()]));
    assert_eq!(refused(stream.replace("Big 1", "Auto")).code().name(), "handback-no-model");
}

#[test]
fn agents_without_end_are_refused() {
    let agents: String =
        (0..10_000).map(|id| format!("{{\"type\":\"user\",\"agent_id\":\"{id}\"}}\n")).collect();
    assert!(refused(format!("{CLAUDE}{agents}")).to_string().contains("10,000"));
}

#[test]
fn a_claude_stream_without_its_first_line_keeps_its_served_model() {
    let rest = CLAUDE.split_once('\n').unwrap().1.replacen('{', r#"{"session_id":"s","#, 1);
    assert_eq!(accepted(rest).1.response_model, "big-1");
}
