//! What a line of a Codex transcript carries.

use std::borrow::Cow;

use serde::Deserialize;

use crate::text::Raw;

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Payload<'a> {
    #[serde(borrow)]
    pub r#type: Cow<'a, str>,
    pub role: Option<String>,
    pub author: Raw<'a>,
    pub content: Raw<'a>,
    pub message: Raw<'a>,
    pub name: Option<String>,
    pub call_id: Option<String>,
    #[serde(alias = "input", alias = "action")]
    pub arguments: Raw<'a>,
    pub output: Raw<'a>,
    pub item: Option<Item<'a>>,
    pub cwd: Option<String>,
    pub model: Option<String>,
    pub agent_path: Option<String>,
    pub forked_from_id: Option<String>,
    pub subagent_history_start_ordinal: Option<u64>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct Item<'a> {
    pub r#type: String,
    pub id: String,
    pub content: Raw<'a>,
    pub command: Raw<'a>,
    pub cwd: Option<String>,
    pub aggregated_output: Raw<'a>,
    pub exit_code: Option<i32>,
    pub status: Option<String>,
    pub changes: Raw<'a>,
    pub tool: Option<String>,
    pub agent_path: Option<String>,
    pub agent_thread_id: Option<String>,
}
