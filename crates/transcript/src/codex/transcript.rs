//! The lines of a Codex transcript.

use std::borrow::Cow;

use serde::Deserialize;
use serde_json::Value;

use super::payload::{Item, Payload};
use super::{agents, tools};
use crate::recorder::Recorder;
use crate::{Skip, What, text};

/// Lines that say nothing of what the agent did.
const IDLE: [&str; 4] =
    ["compacted", "inter_agent_communication_metadata", "token_usage_record", "world_state"];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry<'a> {
    #[serde(borrow)]
    r#type: Cow<'a, str>,
    ordinal: Option<u64>,
    #[serde(borrow)]
    payload: Payload<'a>,
}

pub(super) fn wrote(entry: &Value) -> bool {
    let kinds = ["session_meta", "response_item", "event_msg", "turn_context"];
    entry["payload"].is_object() && kinds.iter().any(|kind| entry["type"] == *kind)
}

pub(super) fn read_line(line: &str, out: &mut Recorder) -> Result<(), Skip> {
    let Some(entry) = text::entry::<Entry>(line, &IDLE)? else { return Ok(()) };
    let payload = &entry.payload;
    let first_own = match out.state.memory.codex.first_own {
        Some(first_own) => first_own,
        None => {
            let first_own = payload.subagent_history_start_ordinal.unwrap_or(0);
            out.state.memory.codex.first_own = Some(first_own);
            out.state.conversation.task.clone_from(&payload.agent_path);
            payload.cwd.iter().for_each(|folder| out.folder(folder));
            if first_own > 0 || payload.forked_from_id.is_some() {
                out.emit(What::Inherited);
            }
            first_own
        }
    };
    if entry.ordinal.unwrap_or(0) < first_own {
        return Ok(());
    }
    match (&*entry.r#type, &*payload.r#type) {
        ("session_meta" | "turn_context", _) => {
            out.state.memory.codex.folder.clone_from(&payload.cwd);
            out.state.conversation.model.clone_from(&payload.model);
        }
        ("event_msg", "user_message") => out.prompt(text::text(payload.message)),
        ("event_msg", "item_completed") => {
            payload.item.iter().for_each(|item| read_item(item, out))
        }
        ("event_msg", "task_complete" | "turn_complete") => out.end_turn(),
        ("response_item", "message") => match payload.role.as_deref() {
            Some("assistant") => out.message(text::text(payload.content)),
            // The host's own notices come in this role too. A real prompt is also an event.
            Some("user") => {
                out.end_turn();
                agents::notified(&text::text(payload.content), out);
            }
            _ => {}
        },
        ("response_item", "agent_message") => match text::text(payload.content).lines().next() {
            Some("Message Type: FINAL_ANSWER") => {
                agents::returned(&text::text(payload.author), out)
            }
            // The task itself is encrypted.
            Some("Message Type: NEW_TASK") => {
                out.end_turn();
                out.emit(What::Prompt(String::new()));
            }
            _ => {}
        },
        ("response_item", "function_call" | "custom_tool_call" | "local_shell_call") => {
            tools::called(payload, out);
        }
        ("response_item", "function_call_output" | "custom_tool_call_output") => {
            tools::answered(payload, out);
        }
        ("response_item" | "event_msg", _) => {}
        (kind, _) if IDLE.contains(&kind) => {}
        (kind, _) => return Err(text::unknown(kind)),
    }
    Ok(())
}

fn read_item(item: &Item, out: &mut Recorder) {
    match item.r#type.as_str() {
        "UserMessage" => out.prompt(text::text(item.content)),
        "CommandExecution" => tools::executed(item, out),
        "SubAgentActivity" => agents::named(item, out),
        "FileChange" => tools::changed(item, out),
        "McpToolCall" => out.emit(What::Tool { name: item.tool.clone().unwrap_or_default() }),
        _ => {}
    }
}
