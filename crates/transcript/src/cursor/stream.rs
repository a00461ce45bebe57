//! Cursor: `-p --output-format stream-json`, and `json`. Written from its documentation.

use receipt_record::ModelUsage;
use serde::Deserialize;

use crate::stream::run::{Ending, TOP_AGENT};
use crate::stream::{Fault, Format, Object, Run};

struct Cursor;

pub(super) fn recognise(object: &Object) -> Option<Box<dyn Format>> {
    #[derive(Deserialize)]
    struct Marks {
        r#type: String,
        subtype: String,
        session_id: Option<String>,
    }
    let marks: Marks = object.parse().ok()?;
    marks.session_id?;
    match (&*marks.r#type, &*marks.subtype) {
        ("system", "init") | ("result", _) => Some(Box::new(Cursor)),
        _ => None,
    }
}

#[derive(Deserialize)]
struct System {
    subtype: Option<String>,
    session_id: Option<String>,
    model: Option<String>,
}

#[derive(Deserialize)]
struct Turn {
    message: Message,
}

#[derive(Deserialize)]
struct Message {
    content: Vec<Block>,
}

#[derive(Deserialize)]
struct Block {
    text: Option<String>,
}

#[derive(Deserialize)]
struct Outcome {
    session_id: Option<String>,
    is_error: Option<bool>,
    result: Option<String>,
    usage: Option<Tokens>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tokens {
    input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

impl Format for Cursor {
    fn read(&mut self, object: &Object, run: &mut Run) -> Result<(), Fault> {
        match object.kind().as_deref() {
            Some("system") => {
                let system: System = object.parse()?;
                if system.subtype.as_deref() == Some("init") {
                    enter(system.session_id, run)?;
                    run.display_model =
                        system.model.clone().filter(|name| !name.eq_ignore_ascii_case("auto"));
                    run.request_model = system.model;
                }
            }
            Some("assistant") => {
                let blocks = object.parse::<Turn>()?.message.content;
                let text: String = blocks.into_iter().filter_map(|block| block.text).collect();
                if !text.is_empty() {
                    run.reply = text;
                }
            }
            Some("result") => read_outcome(object.parse()?, run)?,
            _ => {}
        }
        Ok(())
    }
}

fn enter(session: Option<String>, run: &mut Run) -> Result<(), Fault> {
    run.enter(session);
    run.model_remedy = "Cursor does not say which model served this run: pass --model NAME";
    run.note("Cursor lists no subagents, so only the top agent is counted");
    run.agent(TOP_AGENT).map(drop)
}

fn read_outcome(outcome: Outcome, run: &mut Run) -> Result<(), Fault> {
    enter(outcome.session_id, run)?;
    run.top_usage = outcome.usage.map(|tokens| ModelUsage {
        input_tokens: tokens.input_tokens,
        output_tokens: tokens.output_tokens,
        cost_micro_usd: None,
    });
    if outcome.is_error == Some(true) {
        let reason = outcome.result.unwrap_or_else(|| "Cursor reported an error".into());
        run.ending = Ending::Failed(reason);
        return Ok(());
    }
    run.ending = Ending::Completed;
    // `result` runs every message together, so it serves only where there is nothing else.
    if run.reply.is_empty() {
        run.reply = outcome.result.unwrap_or_default();
    }
    Ok(())
}
