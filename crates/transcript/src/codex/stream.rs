//! Codex: `exec --json`. It names no model and no cost.

use receipt_record::ModelUsage;
use serde::Deserialize;

use crate::stream::run::{Ending, TOP_AGENT};
use crate::stream::{Fault, Format, Object, Run};

struct Codex;

pub(super) fn recognise(object: &Object) -> Option<Box<dyn Format>> {
    (object.kind()? == "thread.started").then(|| Box::new(Codex) as _)
}

#[derive(Deserialize)]
struct ThreadStarted {
    thread_id: Option<String>,
}

#[derive(Deserialize)]
struct ItemEvent {
    item: Item,
}

#[derive(Deserialize)]
struct Item {
    r#type: Option<String>,
    text: Option<String>,
    tool: Option<String>,
    receiver_thread_ids: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct TurnCompleted {
    usage: Option<Tokens>,
}

/// Input includes cached tokens, and output includes reasoning.
#[derive(Deserialize)]
struct Tokens {
    input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

#[derive(Deserialize)]
struct TurnFailed {
    error: Problem,
}

#[derive(Deserialize)]
struct Problem {
    message: String,
}

impl Format for Codex {
    fn read(&mut self, object: &Object, run: &mut Run) -> Result<(), Fault> {
        match object.kind().as_deref() {
            Some("thread.started") => {
                run.enter(object.parse::<ThreadStarted>()?.thread_id);
                run.provider = Some("openai".into());
                run.model_remedy = "Codex never names its model: pass --model NAME";
                run.agent(TOP_AGENT)?;
            }
            Some("turn.started") => run.ending = Ending::Open,
            Some("item.started" | "item.updated" | "item.completed") => {
                read_item(object.parse::<ItemEvent>()?.item, run)?;
            }
            Some("turn.completed") => {
                // Totals since the session began, so a later turn replaces an earlier one.
                run.top_usage = object.parse::<TurnCompleted>()?.usage.map(|tokens| ModelUsage {
                    input_tokens: tokens.input_tokens,
                    output_tokens: tokens.output_tokens,
                    cost_micro_usd: None,
                });
                run.ending = Ending::Completed;
            }
            Some("turn.failed") => {
                let reason = object.parse::<TurnFailed>().map(|failed| failed.error.message);
                run.ending = Ending::Failed(reason.unwrap_or_else(|_| "the turn failed".into()));
            }
            // Codex may recover from this, in which case `turn.completed` follows.
            Some("error") if !matches!(run.ending, Ending::Completed) => {
                if let Ok(problem) = object.parse::<Problem>() {
                    run.ending = Ending::Failed(problem.message);
                }
            }
            _ => {}
        }
        Ok(())
    }
}

fn read_item(item: Item, run: &mut Run) -> Result<(), Fault> {
    match (item.r#type.as_deref(), item.tool.as_deref()) {
        (Some("agent_message"), _) => run.reply = item.text.unwrap_or_default(),
        (_, Some("spawn_agent")) => {
            for id in item.receiver_thread_ids.unwrap_or_default() {
                run.agent(&id)?;
                run.note("Codex's token totals leave out subagents");
            }
        }
        _ => {}
    }
    Ok(())
}
