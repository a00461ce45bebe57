//! Claude Code: `-p --output-format stream-json --verbose`, and `json` with or without `--verbose`.

use std::collections::BTreeMap;

use receipt_record::ModelUsage;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::stream::run::{Ending, TOP_AGENT, model_name};
use crate::stream::{Fault, Format, Object, Run};

struct Claude;

pub(super) fn recognise(object: &Object) -> Option<Box<dyn Format>> {
    #[derive(Deserialize)]
    struct Marks {
        r#type: String,
        claude_code_version: Option<IgnoredAny>,
        session_id: Option<IgnoredAny>,
        #[serde(rename = "modelUsage")]
        model_usage: Option<IgnoredAny>,
    }
    let marks: Marks = object.parse().ok()?;
    let names_model = || object.parse::<Turn>().ok().and_then(|turn| turn.message?.model).is_some();
    match &*marks.r#type {
        "system" if marks.claude_code_version.is_some() => Some(Box::new(Claude)),
        // A stream that has lost its first line still names its models and agents.
        "assistant" if marks.session_id.is_some() && names_model() => Some(Box::new(Claude)),
        "result" if marks.model_usage.is_some() => Some(Box::new(Claude)),
        _ => None,
    }
}

#[derive(Deserialize)]
struct System {
    subtype: Option<String>,
}

#[derive(Deserialize)]
struct Init {
    session_id: Option<String>,
    model: Option<String>,
}

#[derive(Deserialize)]
struct TaskStarted {
    task_id: Option<String>,
    task_type: Option<String>,
}

#[derive(Deserialize)]
struct Turn {
    agent_id: Option<String>,
    parent_tool_use_id: Option<IgnoredAny>,
    message: Option<Message>,
}

/// Its `usage` is not read: it is repeated for each content block, with a placeholder for output.
#[derive(Deserialize)]
struct Message {
    model: Option<String>,
}

#[derive(Deserialize)]
struct Outcome {
    session_id: Option<String>,
    subtype: Option<String>,
    is_error: Option<bool>,
    result: Option<String>,
    total_cost_usd: Option<f64>,
    #[serde(rename = "modelUsage")]
    model_usage: Option<BTreeMap<String, Totals>>,
    subagent_stats: Option<SubagentStats>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Totals {
    input_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    output_tokens: Option<u64>,
    #[serde(rename = "costUSD")]
    cost_usd: Option<f64>,
}

#[derive(Deserialize)]
struct SubagentStats {
    spawned: Option<u64>,
}

impl Format for Claude {
    fn read(&mut self, object: &Object, run: &mut Run) -> Result<(), Fault> {
        match object.kind().as_deref() {
            Some("system") => read_system(object, run),
            Some("assistant" | "user") => read_turn(object.parse()?, run),
            Some("result") => read_outcome(object.parse()?, run),
            _ => Ok(()),
        }
    }
}

fn enter(session: Option<String>, run: &mut Run) -> Result<(), Fault> {
    run.enter(session);
    run.provider = Some("anthropic".into());
    run.model_remedy = "Claude's result alone does not say which model served it: \
        use `--output-format stream-json --verbose`, or pass --model NAME";
    run.agent(TOP_AGENT).map(drop)
}

fn read_system(object: &Object, run: &mut Run) -> Result<(), Fault> {
    match object.parse::<System>()?.subtype.as_deref() {
        Some("init") => {
            let init: Init = object.parse()?;
            enter(init.session_id, run)?;
            run.request_model = run.request_model.take().or(init.model);
            run.ending = Ending::Open;
        }
        Some("task_started") => {
            let task: TaskStarted = object.parse()?;
            // A shell command in the background is a task too.
            if let (Some(id), Some("local_agent")) = (task.task_id, task.task_type.as_deref()) {
                run.agent(&id)?;
            }
        }
        _ => {}
    }
    Ok(())
}

fn read_turn(turn: Turn, run: &mut Run) -> Result<(), Fault> {
    let id = match (&turn.agent_id, turn.parent_tool_use_id) {
        (Some(id), _) => id,
        (None, None) => TOP_AGENT,
        (None, Some(_)) => return Ok(()),
    };
    let agent = run.agent(id)?;
    if let Some(model) = turn.message.and_then(|message| model_name(&message.model?)) {
        agent.response_model = Some(model.clone());
        if turn.agent_id.is_none() {
            run.served_model = Some(model);
            run.ending = Ending::Open;
        }
    }
    Ok(())
}

/// Each result holds the totals so far, so a later one replaces an earlier one.
fn read_outcome(outcome: Outcome, run: &mut Run) -> Result<(), Fault> {
    enter(outcome.session_id, run)?;
    let error_subtype = outcome.subtype.filter(|subtype| subtype.starts_with("error"));
    let failed = outcome.is_error == Some(true) || error_subtype.is_some();
    run.reply = outcome.result.unwrap_or_default();
    run.ending = match error_subtype {
        Some(subtype) => Ending::Failed(subtype),
        None if failed && run.reply.is_empty() => Ending::Failed("Claude reported an error".into()),
        None if failed => Ending::Failed(run.reply.clone()),
        None => Ending::Completed,
    };
    let spawned = outcome.subagent_stats.and_then(|stats| stats.spawned);
    run.subagent_count = run.subagent_count.max(spawned.unwrap_or(0));

    // A crash can zero the totals, which then say nothing of what was spent.
    let models = outcome.model_usage.unwrap_or_default();
    let cost = outcome.total_cost_usd.and_then(micro_usd);
    let spent = |totals: &Totals| totals.usage().input_tokens > Some(0);
    if failed && cost.unwrap_or(0) == 0 && !models.values().any(spent) {
        if !run.models.is_empty() {
            run.note("tokens and cost are those of the last result before the failure");
        }
        return Ok(());
    }
    run.cost_micro_usd = cost;
    run.set_models(models.into_iter().map(|(name, totals)| (name, totals.usage())))
}

impl Totals {
    fn usage(&self) -> ModelUsage {
        let cached = [self.cache_read_input_tokens, self.cache_creation_input_tokens];
        ModelUsage {
            input_tokens: self
                .input_tokens
                .map(|fresh| cached.into_iter().flatten().fold(fresh, u64::saturating_add)),
            output_tokens: self.output_tokens,
            cost_micro_usd: self.cost_usd.and_then(micro_usd),
        }
    }
}

/// Rounds half up. Going by way of billionths keeps binary noise from deciding a half.
fn micro_usd(usd: f64) -> Option<u64> {
    (usd >= 0.0).then(|| ((usd * 1e9).round() / 1e3).round() as u64)
}
