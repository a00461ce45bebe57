//! The handback format itself.

use super::*;

fn with(key: &str, value: Value) -> Value {
    let mut handback = native();
    handback[key] = value;
    handback
}

#[test]
fn agents_are_counted_by_id_and_totalled_by_model() {
    let agent = |id, model, input, output: Option<u64>| {
        json!({"gen_ai.agent.id": id, "gen_ai.response.model": model, "cost_micro_usd": 10,
               "gen_ai.usage.input_tokens": input, "gen_ai.usage.output_tokens": output})
    };
    let (reply, handback) = accepted(with(
        "agents",
        json!([
            agent("main", "big", 100, Some(1)),
            agent("fork", "big", 20, Some(2)),
            agent("fork", "small", 3, Some(4)),
            agent("reader", "small", 5, None),
        ]),
    ));
    assert_eq!((&*reply, handback.agent_count), ("Done.", Some(3)));
    assert_eq!(totals(&handback), ["big 120 3 20", "small 8 - 20"]);
    assert_eq!(handback.cost_micro_usd, Some(40));
    let signed = serde_json::to_string(&handback).unwrap();
    assert!(!signed.contains("Done."));
    assert_eq!(serde_json::from_str::<Handback>(&signed).unwrap(), handback);
}

#[test]
fn no_model_or_no_agents_is_refused_unless_the_run_crashed() {
    for (key, value, code) in [
        ("gen_ai.response.model", json!(null), "handback-no-model"),
        ("gen_ai.response.model", json!(" "), "handback-no-model"),
        ("gen_ai.response.model", json!("unknown"), "handback-no-model"),
        ("agents", json!([]), "handback-no-agents"),
        ("agents", json!([{"gen_ai.agent.id": ""}]), "handback-no-agents"),
    ] {
        let mut handback = with(key, value);
        assert_eq!(refused(&handback).code().name(), code);
        handback["crash"] = json!("out of memory");
        assert_eq!(accepted(handback).1.response_model, "unknown");
    }
}

#[test]
fn a_mistyped_key_names_the_right_one() {
    for (right, wrong) in [
        ("reply", "Reply"),
        ("reply", "repyl"),
        ("agents", "agent"),
        ("gen_ai.response.model", "gen_ai_response_model"),
        ("gen_ai.response.model", "gen_ai.reponse.model"),
        ("gen_ai.agent.id", "id"),
        ("gen_ai.usage.input_tokens", "input_tokens"),
        ("gen_ai.usage.output_tokens", "gen_ai.usage.outputTokens"),
    ] {
        let error = refused(native().to_string().replace(right, wrong));
        assert_eq!(error.hint(), format!("did you mean \"{right}\"?"), "{wrong}");
    }
}

#[test]
fn another_convention_or_an_unknown_key_is_read_with_a_note() {
    let notes = |key, value| accepted(with(key, value)).1.notes;
    assert_eq!(notes("convention", json!("1.37.0")), [r#"convention "1.37.0" was read as 1.41.0"#]);
    assert_eq!(notes("retry", json!(1)), [r#"the key "retry" was ignored"#]);
}

#[test]
fn whole_numbers_may_have_a_point() {
    assert_eq!(accepted(with("cost_micro_usd", json!(17.0))).1.cost_micro_usd, Some(17));
    assert_eq!(accepted(with("schema", json!(1.0))), accepted(native()));
}

#[test]
fn a_refusal_keeps_the_reply() {
    for handback in [with("schema", json!(2)), with("agents", json!(3))] {
        let error = refused(handback);
        assert_eq!(error.code().name(), "handback-malformed");
        assert_eq!(error.into_salvage().0, "Done.");
    }
}

#[test]
fn a_syntax_error_is_named_by_its_line_and_does_not_pass_for_prose() {
    let text = format!("\n{:#}", native()).replace("\"Done.\",", "\"Done.\"");
    for error in [refused(&text), supervised(&text, None).unwrap_err()] {
        assert_eq!(error.to_string(), "cannot read line 6 of the handback: expected `,` or `}`");
    }
}
