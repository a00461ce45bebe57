//! Gemini CLI: `-o stream-json` and `-o json`. It gives no cost.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use receipt_record::ModelUsage;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::stream::run::{Ending, MAX_ENTRIES, TOO_MANY, TOP_AGENT, clip};
use crate::stream::{Fault, Format, Object, Run};

#[derive(Default)]
struct Gemini {
    /// Calls of `invoke_agent` that await their result. One that succeeds stands for its agent.
    invoked: BTreeSet<String>,
}

pub(super) fn recognise(object: &Object) -> Option<Box<dyn Format>> {
    let known = match object.kind().as_deref() {
        Some("init") => object.parse::<Init>().is_ok(),
        Some(_) => false,
        None => is_summary(object),
    };
    known.then(|| Box::<Gemini>::default() as _)
}

fn is_summary(object: &Object) -> bool {
    #[derive(Deserialize)]
    struct Marks {
        session_id: Option<IgnoredAny>,
        response: Option<IgnoredAny>,
        stats: Option<StatsMarks>,
        error: Option<Problem>,
    }
    #[derive(Deserialize)]
    struct StatsMarks {
        models: Option<IgnoredAny>,
    }
    object.parse::<Marks>().is_ok_and(|marks| {
        let has_models = marks.stats.is_some_and(|stats| stats.models.is_some());
        let has_session = marks.session_id.is_some();
        (has_models && (has_session || marks.response.is_some()))
            || (has_session && marks.error.is_some())
    })
}

#[derive(Deserialize)]
struct Init {
    session_id: String,
    model: Option<String>,
}

#[derive(Deserialize)]
struct Message {
    role: String,
    content: String,
}

#[derive(Deserialize)]
struct ToolEvent {
    tool_id: String,
    tool_name: Option<String>,
    status: Option<String>,
}

/// The stream's last event, or the whole of `-o json`.
#[derive(Deserialize)]
struct Outcome {
    session_id: Option<String>,
    status: Option<String>,
    error: Option<Problem>,
    response: Option<String>,
    warnings: Option<Vec<IgnoredAny>>,
    stats: Option<Stats>,
}

#[derive(Deserialize)]
struct Problem {
    message: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Stats {
    models: BTreeMap<String, Model>,
    tools: Tools,
}

/// The stream has the first two fields, and `-o json` the others.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Model {
    input_tokens: Option<u64>,
    total_tokens: Option<u64>,
    tokens: Tokens,
    roles: Roles,
}

#[derive(Default, Deserialize)]
struct Tokens {
    prompt: Option<u64>,
    total: Option<u64>,
}

#[derive(Default, Deserialize)]
struct Roles {
    main: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Tools {
    by_name: ToolCounts,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ToolCounts {
    invoke_agent: Calls,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Calls {
    success: u64,
}

impl Format for Gemini {
    fn read(&mut self, object: &Object, run: &mut Run) -> Result<(), Fault> {
        match object.kind().as_deref() {
            Some("init") => {
                let init: Init = object.parse()?;
                enter(Some(init.session_id), run)?;
                run.request_model = init.model;
                run.reply.clear();
                run.ending = Ending::Open;
            }
            Some("message") => {
                let message: Message = object.parse()?;
                if message.role == "assistant" {
                    run.reply.push_str(&message.content);
                }
            }
            Some("tool_use") => {
                let call: ToolEvent = object.parse()?;
                if call.tool_name.as_deref() == Some("invoke_agent") {
                    if self.invoked.len() >= MAX_ENTRIES {
                        return Err(TOO_MANY);
                    }
                    self.invoked.insert(clip(&call.tool_id));
                }
            }
            Some("tool_result") => {
                run.reply.clear();
                let call: ToolEvent = object.parse()?;
                let was_agent = self.invoked.remove(&clip(&call.tool_id));
                if was_agent && call.status.as_deref() == Some("success") {
                    run.agent(&call.tool_id)?;
                }
            }
            // A stop hook's refusal comes this way; what was said before it is not the reply.
            Some("error") => run.reply.clear(),
            Some("result") => read_outcome(object.parse()?, run)?,
            None if is_summary(object) => read_outcome(object.parse()?, run)?,
            _ => {}
        }
        Ok(())
    }
}

fn enter(session: Option<String>, run: &mut Run) -> Result<(), Fault> {
    run.enter(session);
    run.provider = Some("gcp.gemini".into());
    run.model_remedy = "Gemini's statistics list no model that did any work: pass --model NAME";
    run.agent(TOP_AGENT).map(drop)
}

fn read_outcome(outcome: Outcome, run: &mut Run) -> Result<(), Fault> {
    enter(outcome.session_id, run)?;
    run.ending = match (outcome.error, outcome.status.as_deref()) {
        (Some(problem), _) => Ending::Failed(problem.message),
        (None, None | Some("success")) => Ending::Completed,
        (None, Some(status)) => Ending::Failed(format!("Gemini ended with the status {status}")),
    };
    if let Some(response) = outcome.response {
        run.reply = response;
        if outcome.warnings.is_some_and(|warnings| !warnings.is_empty()) {
            run.note("Gemini's `-o json` joins replies that a hook refused to the last one");
        }
    }

    let Stats { mut models, tools } = outcome.stats.unwrap_or_default();
    run.subagent_count = tools.by_name.invoke_agent.success;
    // A model that was asked and never answered is listed too, with zeros.
    models.retain(|_, model| model.total() != Some(0));
    name_top_model(&models, run);
    run.set_models(models.into_iter().map(|(name, model)| (name, model.usage())))
}

/// The statistics mix the top agent's model with those of subagents and routers.
fn name_top_model(models: &BTreeMap<String, Model>, run: &mut Run) {
    let requested = run.request_model.as_deref();
    let closeness = |name: &str, model: &Model| {
        let extends_request = requested.is_some_and(|requested| name.starts_with(requested));
        (model.roles.main.is_some(), requested == Some(name), extends_request)
    };
    let best = models.iter().map(|(name, model)| closeness(name, model)).max();
    let candidates: Vec<_> =
        models.iter().filter(|(name, model)| Some(closeness(name, model)) == best).collect();
    let busiest = candidates.iter().min_by_key(|(_, model)| Reverse(model.total()));
    run.served_model = busiest.map(|(name, _)| (*name).clone());
    if candidates.len() > 1 {
        run.note("Gemini does not say which model served the top agent; the busiest is named");
    }
}

impl Model {
    fn total(&self) -> Option<u64> {
        self.total_tokens.or(self.tokens.total)
    }

    fn usage(&self) -> ModelUsage {
        let input_tokens = self.input_tokens.or(self.tokens.prompt);
        // Gemini's own figure for output leaves out thinking.
        let output_tokens =
            self.total().zip(input_tokens).and_then(|(total, input)| total.checked_sub(input));
        ModelUsage { input_tokens, output_tokens, cost_micro_usd: None }
    }
}
