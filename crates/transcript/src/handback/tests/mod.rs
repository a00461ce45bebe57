mod captures;
mod framing;
mod hosts;
mod native;

use receipt_base::Explain;
use receipt_record::Handback;
use serde_json::{Value, json};

use super::{HandbackError, Reader, Returned, read};

const CLAUDE: &str = r#"{"type":"system","subtype":"init","session_id":"s","model":"big","claude_code_version":"2"}
{"type":"assistant","message":{"model":"big-1","content":[{"type":"text","text":"a \"}\" b"}]},"parent_tool_use_id":null}
{"type":"result","subtype":"success","is_error":false,"session_id":"s","result":"Café 🦀.","total_cost_usd":0.25,"modelUsage":{"big":{"inputTokens":1,"cacheReadInputTokens":20,"cacheCreationInputTokens":300,"outputTokens":7,"costUSD":0.25}}}
"#;

fn native() -> Value {
    json!({"schema": 1, "convention": "1.41.0", "reply": "Done.", "gen_ai.response.model": "big",
           "agents": [{"gen_ai.agent.id": "main", "gen_ai.response.model": "big",
                       "gen_ai.usage.input_tokens": 1200, "gen_ai.usage.output_tokens": 300}]})
}

fn accepted(text: impl ToString) -> (String, Handback) {
    read(text.to_string().as_bytes(), None).unwrap()
}

fn refused(text: impl ToString) -> HandbackError {
    read(text.to_string().as_bytes(), None).unwrap_err()
}

fn supervised(text: &str, crash: Option<&str>) -> Result<Returned, HandbackError> {
    let mut reader = Reader::default();
    reader.feed(text.as_bytes());
    reader.finish(None, crash.map(String::from))
}

/// Each model as `name input output cost`, with `-` for what is left out.
fn totals(handback: &Handback) -> Vec<String> {
    let show = |number: Option<u64>| number.map_or("-".into(), |number| number.to_string());
    let rows = handback.models.iter().map(|(name, usage)| {
        let numbers = [usage.input_tokens, usage.output_tokens, usage.cost_micro_usd];
        format!("{name} {}", numbers.map(show).join(" "))
    });
    rows.collect()
}
