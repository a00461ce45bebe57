//! Claude Code's `Stop` and `SubagentStop`.

use crate::stop::{
    Answer, Payload, Rendered, Stop, StopError, Transcript, contract_in_prompt, decision, text_of,
};

pub(super) fn read(payload: &Payload) -> Result<Option<Stop>, StopError> {
    // Cursor runs Claude's hooks as well as its own, and puts no limit on their blocks.
    if !payload["cursor_version"].is_null() {
        return Ok(None);
    }
    // A subagent that stops is itself still listed as running, so this is for `Stop` alone.
    if payload.event()? == "Stop" && waits_for_a_subagent(payload) {
        return Ok(None);
    }
    payload.stop_event(contract)
}

pub(super) fn answer(answer: &Answer, _: Option<&Stop>) -> Rendered {
    decision(answer)
}

fn waits_for_a_subagent(payload: &Payload) -> bool {
    let mut tasks = payload["background_tasks"].as_array().into_iter().flatten();
    tasks.any(|task| task["type"] == "subagent" && task["status"] == "running")
}

/// The user's slash and shell commands, and their output, are recorded as if they were prompts.
fn contract(mut transcript: Transcript) -> Result<Option<String>, StopError> {
    let first = transcript.find(|entry| {
        let is_users = entry["type"] == "user" && entry["isMeta"] != true;
        let text = is_users.then(|| text_of(&entry["message"]["content"]).unwrap_or_default())?;
        let opens = |tag| text.trim_start().starts_with(tag);
        if opens("<local-command-") || opens("<bash-") {
            return None;
        }
        let contract = contract_in_prompt(&text);
        (contract.is_some() || !opens("<command-")).then_some(contract)
    })?;
    Ok(first.flatten())
}
