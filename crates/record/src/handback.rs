//! What an acceptance says about the run that did the work, under OpenTelemetry's GenAI names.
//! It is the host's or the worker's word: signing it keeps it unchanged, and does not make it true.

use std::collections::BTreeMap;

use serde::de::{Error, Unexpected};
use serde::{Deserialize, Deserializer, Serialize};

use crate::MAX_NUMBER;

/// The models, agents, tokens and cost of one attempt. What nobody gave is `None`, never zero.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Handback {
    pub schema: u32,
    /// The release of OpenTelemetry's semantic conventions that the `gen_ai.*` names follow.
    pub convention: String,
    #[serde(rename = "gen_ai.provider.name", skip_serializing_if = "Option::is_none")]
    pub provider: Option<String>,
    #[serde(rename = "gen_ai.request.model", skip_serializing_if = "Option::is_none")]
    pub request_model: Option<String>,
    /// The model that served the top agent, or [`Handback::UNKNOWN_MODEL`].
    #[serde(rename = "gen_ai.response.model")]
    pub response_model: String,
    /// The parent named `response_model`; the host did not.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub model_stated: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub agents: Vec<AgentRun>,
    /// Distinct agents, the top one included. Above `agents.len()` where a host gives no ids.
    #[serde(default, deserialize_with = "signable", skip_serializing_if = "Option::is_none")]
    pub agent_count: Option<u64>,
    /// Totals over all agents, by the name under which the host bills each model.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub models: BTreeMap<String, ModelUsage>,
    #[serde(default, deserialize_with = "signable", skip_serializing_if = "Option::is_none")]
    pub cost_micro_usd: Option<u64>,
    /// Why the run failed or ended early.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crash: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// One agent's part in a run.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AgentRun {
    #[serde(rename = "gen_ai.agent.id")]
    pub id: String,
    #[serde(rename = "gen_ai.response.model", skip_serializing_if = "Option::is_none")]
    pub response_model: Option<String>,
    #[serde(flatten)]
    pub usage: ModelUsage,
}

/// Tokens and cost. Input includes cached tokens, and output includes reasoning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ModelUsage {
    #[serde(rename = "gen_ai.usage.input_tokens")]
    #[serde(default, deserialize_with = "signable", skip_serializing_if = "Option::is_none")]
    pub input_tokens: Option<u64>,
    #[serde(rename = "gen_ai.usage.output_tokens")]
    #[serde(default, deserialize_with = "signable", skip_serializing_if = "Option::is_none")]
    pub output_tokens: Option<u64>,
    #[serde(default, deserialize_with = "signable", skip_serializing_if = "Option::is_none")]
    pub cost_micro_usd: Option<u64>,
}

impl Handback {
    pub const SCHEMA: u32 = 1;
    pub const CONVENTION: &str = "1.41.0";
    pub const UNKNOWN_MODEL: &str = "unknown";

    /// A worker with plain output that failed or was killed.
    pub fn crashed(reason: impl Into<String>) -> Self {
        Self { crash: Some(reason.into()), ..Self::default() }
    }

    /// A worker with plain output, whose model the parent named.
    pub fn stated(model: impl Into<String>) -> Self {
        Self { response_model: model.into(), model_stated: true, ..Self::default() }
    }
}

impl Default for Handback {
    /// A run of which nothing is known.
    fn default() -> Self {
        Self {
            schema: Self::SCHEMA,
            convention: Self::CONVENTION.into(),
            provider: None,
            request_model: None,
            response_model: Self::UNKNOWN_MODEL.into(),
            model_stated: false,
            agents: Vec::new(),
            agent_count: None,
            models: BTreeMap::new(),
            cost_micro_usd: None,
            crash: None,
            notes: Vec::new(),
        }
    }
}

/// Reads a whole number below 2^53. `1200.0` is one: that is how PowerShell writes a sum.
fn signable<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u64>, D::Error> {
    let Some(number) = Option::<serde_json::Number>::deserialize(deserializer)? else {
        return Ok(None);
    };
    let range = 0.0..=MAX_NUMBER as f64;
    match number.as_f64().filter(|value| range.contains(value) && value.fract() == 0.0) {
        Some(value) => Ok(Some(value as u64)),
        None => Err(Error::invalid_value(
            Unexpected::Other(&number.to_string()),
            &"a whole number below 2^53",
        )),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn what_is_unknown_is_left_out() {
        assert_eq!(
            serde_json::to_value(Handback::crashed("timed out")).unwrap(),
            json!({"schema": 1, "convention": "1.41.0", "gen_ai.response.model": "unknown",
                   "crash": "timed out"})
        );
        assert_eq!(
            serde_json::to_value(Handback::stated("m")).unwrap(),
            json!({"schema": 1, "convention": "1.41.0", "gen_ai.response.model": "m",
                   "model_stated": true})
        );
    }

    #[test]
    fn numbers_are_whole_and_below_two_to_the_53() {
        let read = |cost| {
            let handback = json!({"schema": 1, "convention": "1.41.0", "later": [],
                                  "gen_ai.response.model": "m", "cost_micro_usd": cost});
            serde_json::from_value::<Handback>(handback).ok()?.cost_micro_usd
        };
        assert_eq!(read(json!(9_007_199_254_740_991_u64)), Some(9_007_199_254_740_991));
        assert_eq!(read(json!(1200.0)), Some(1200));
        for refused in [json!(9_007_199_254_740_992_u64), json!(-1), json!(1.5), json!("7")] {
            assert_eq!(read(refused), None);
        }
    }
}
