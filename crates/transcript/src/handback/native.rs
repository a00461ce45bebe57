//! The handback format itself, for any worker that is not a known host.

use std::collections::BTreeMap;

use receipt_record::{AgentRun, Handback, ModelUsage};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::stream::run::{Ending, MAX_ENTRIES, TOO_MANY, clip, model_name};
use crate::stream::{Fault, Format, Object, Run};

const TOP_KEYS: &[&str] = &[
    "schema",
    "convention",
    "reply",
    "agents",
    "gen_ai.provider.name",
    "gen_ai.request.model",
    "gen_ai.response.model",
    "cost_micro_usd",
    "crash",
];
const AGENT_KEYS: &[&str] = &[
    "gen_ai.agent.id",
    "gen_ai.response.model",
    "gen_ai.usage.input_tokens",
    "gen_ai.usage.output_tokens",
    "cost_micro_usd",
];

type Keys = BTreeMap<String, IgnoredAny>;

#[derive(Default)]
struct Native {
    has_read_one: bool,
}

/// A reply in JSON may well have one of these keys, but hardly two.
fn is_handback(object: &Object) -> bool {
    let Ok(keys) = object.parse::<Keys>() else { return false };
    let keys: Vec<String> = keys.keys().map(|key| letters(key)).collect();
    let plain = ["schema", "convention", "reply", "agents"];
    let marks = keys.iter().filter(|key| plain.contains(&key.as_str())).count();
    marks + usize::from(keys.iter().any(|key| key.starts_with("genai"))) >= 2
}

pub(super) fn recognise(object: &Object) -> Option<Box<dyn Format>> {
    is_handback(object).then(|| Box::<Native>::default() as _)
}

/// Whether text that is not JSON was meant as a handback.
pub(super) fn resembles(object: &Object) -> bool {
    object.text.contains("gen_ai.response.model")
}

#[derive(Deserialize)]
struct Document {
    schema: Option<f64>,
    convention: Option<String>,
    reply: Option<String>,
    #[serde(rename = "gen_ai.provider.name")]
    provider: Option<String>,
    #[serde(rename = "gen_ai.request.model")]
    request_model: Option<String>,
    #[serde(rename = "gen_ai.response.model")]
    response_model: Option<String>,
    agents: Option<Vec<AgentRun>>,
    crash: Option<String>,
}

#[derive(Deserialize)]
struct AgentKeys {
    agents: Option<Vec<Keys>>,
}

#[derive(Deserialize)]
struct Reply {
    reply: String,
}

impl Format for Native {
    fn read(&mut self, object: &Object, run: &mut Run) -> Result<(), Fault> {
        if !is_handback(object) {
            return Ok(());
        }
        if std::mem::replace(&mut self.has_read_one, true) {
            run.restart();
        }
        run.ending = Ending::Completed;
        run.model_remedy = "give the model that answered as \"gen_ai.response.model\", \
            beside \"agents\", or pass --model NAME";
        // The reply comes first and alone, so that it survives a fault in the rest.
        run.reply = object.parse::<Reply>().map(|only| only.reply).unwrap_or_default();
        let spelling = check_spelling(object, run);
        let reading = read_document(object, run);
        // A mistyped key explains a missing one better than the parser can.
        spelling.and(reading)
    }
}

fn read_document(object: &Object, run: &mut Run) -> Result<(), Fault> {
    run.cost_micro_usd = object.parse::<ModelUsage>()?.cost_micro_usd;
    let document: Document = object.parse()?;
    if let Some(schema) = document.schema.filter(|&schema| schema != f64::from(Handback::SCHEMA)) {
        return Err(Fault::Schema(schema));
    }
    if let Some(other) = document.convention.filter(|version| version != Handback::CONVENTION) {
        run.note(&format!("convention {other:?} was read as {}", Handback::CONVENTION));
    }
    if let Some(reason) = document.crash.filter(|reason| !reason.trim().is_empty()) {
        run.ending = Ending::Failed(reason);
    }
    run.reply = document.reply.unwrap_or_default();
    run.provider = document.provider;
    run.request_model = document.request_model;
    run.served_model = document.response_model;
    read_agents(document.agents.unwrap_or_default(), run)
}

/// An id may come several times, as when an agent changes model. Its entries are kept apart.
fn read_agents(mut agents: Vec<AgentRun>, run: &mut Run) -> Result<(), Fault> {
    if agents.len() > MAX_ENTRIES {
        return Err(TOO_MANY);
    }
    if agents.iter().any(|agent| agent.id.trim().is_empty()) {
        return Err(Fault::BlankAgent);
    }
    for agent in &mut agents {
        agent.id = clip(&agent.id);
        agent.response_model = agent.response_model.as_deref().and_then(model_name);
    }
    let usages = agents.iter().map(|agent| agent.usage);
    run.cost_micro_usd = run.cost_micro_usd.or(usages.reduce(add).and_then(|u| u.cost_micro_usd));

    for agent in &agents {
        let model = match &agent.response_model {
            Some(model) => model,
            None if agent.usage == ModelUsage::default() => continue,
            None if agents.len() == 1 => {
                run.top_usage = Some(agent.usage);
                continue;
            }
            None => Handback::UNKNOWN_MODEL,
        };
        let total = run.models.entry(model.to_owned());
        total.and_modify(|total| *total = add(*total, agent.usage)).or_insert(agent.usage);
    }
    run.agents = agents;
    Ok(())
}

/// A sum with an unknown part is unknown.
fn add(left: ModelUsage, right: ModelUsage) -> ModelUsage {
    let sum = |left: Option<u64>, right: Option<u64>| Some(left?.saturating_add(right?));
    ModelUsage {
        input_tokens: sum(left.input_tokens, right.input_tokens),
        output_tokens: sum(left.output_tokens, right.output_tokens),
        cost_micro_usd: sum(left.cost_micro_usd, right.cost_micro_usd),
    }
}

fn check_spelling(object: &Object, run: &mut Run) -> Result<(), Fault> {
    check_keys(&object.parse()?, TOP_KEYS, run)?;
    let agents = object.parse::<AgentKeys>()?.agents.unwrap_or_default();
    agents.iter().try_for_each(|keys| check_keys(keys, AGENT_KEYS, run))
}

/// An unknown key is ignored, unless it is close to a known one that is absent: ignoring that
/// would lose a reply or a cost in silence.
fn check_keys(keys: &Keys, known: &[&'static str], run: &mut Run) -> Result<(), Fault> {
    for key in keys.keys().filter(|key| !known.contains(&key.as_str())) {
        let found = clip(key);
        let mut absent = known.iter().filter(|name| !keys.contains_key(**name));
        if let Some(meant) = absent.find(|name| is_slip(&found, name)) {
            return Err(Fault::MistypedKey { found, meant });
        }
        run.note(&format!("the key {found:?} was ignored"));
    }
    Ok(())
}

fn is_slip(found: &str, known: &str) -> bool {
    let is_shortened = found == "id" || found.contains(['_', '.']);
    let (found, known) = (letters(found), letters(known));
    let allowed = if known.len() > 10 { 2 } else { 1 };
    strsim::osa_distance(&found, &known) <= allowed
        || (is_shortened && found.len() >= 2 && known.ends_with(&found))
}

/// A key without its letter case and separators.
fn letters(key: &str) -> String {
    key.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
