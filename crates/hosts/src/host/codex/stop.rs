//! Codex's `Stop` and `SubagentStop`.

use crate::stop::{
    Answer, Payload, Rendered, Stop, StopError, Transcript, contract_in_prompt,
    contract_with_digits, decision, text_of,
};

pub(super) fn read(payload: &Payload) -> Result<Option<Stop>, StopError> {
    payload.stop_event(contract)
}

pub(super) fn answer(answer: &Answer, _: Option<&Stop>) -> Rendered {
    match answer {
        // `codex exec` never shows a `systemMessage`.
        Answer::Tell(message) => decision(answer).with_stderr(message),
        _ => decision(answer),
    }
}

fn contract(mut transcript: Transcript) -> Result<Option<String>, StopError> {
    // A child's transcript opens with a copy of its parent's, the parent's contract included.
    let mut first_own = 0;
    let mut is_first = true;
    while let Some(entry) = transcript.next_entry()? {
        let payload = &entry["payload"];
        if std::mem::take(&mut is_first) {
            if let Some(contract) = payload["agent_path"].as_str().and_then(contract_in_task_path) {
                return Ok(Some(contract));
            }
            first_own = payload["subagent_history_start_ordinal"].as_u64().unwrap_or(0);
        }
        let is_own = entry["ordinal"].as_u64().unwrap_or(0) >= first_own;
        if is_own && entry["type"] == "event_msg" && payload["item"]["type"] == "UserMessage" {
            return Ok(text_of(&payload["item"]["content"])
                .as_deref()
                .and_then(contract_in_prompt));
        }
    }
    Ok(None)
}

/// A subagent's prompt is encrypted, but its task's name is not. Names allow only `a-z0-9_` and
/// cannot be used twice, so `c_<digits>` may come with other words, as in `c_<digits>_retry`.
fn contract_in_task_path(path: &str) -> Option<String> {
    let words: Vec<_> = path.rsplit('/').next()?.split('_').collect();
    words.windows(2).find_map(|pair| match pair {
        ["c", digits] => contract_with_digits(digits),
        _ => None,
    })
}
