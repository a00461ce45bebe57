//! Cursor's `stop` and `subagentStop`.

use serde_json::json;
use sha2::{Digest, Sha256};

use crate::stop::{
    Answer, Payload, Rendered, Stop, StopError, Transcript, contract_in_prompt, reason, text_of,
};

pub(super) fn read(payload: &Payload) -> Result<Option<Stop>, StopError> {
    let top_level = match payload.event()? {
        "stop" => true,
        "subagentStop" => false,
        _ => return Ok(None),
    };
    // A follow-up would restart an agent that the user aborted.
    if payload["status"] != "completed" {
        return Ok(None);
    }
    let conversation = payload.required("conversation_id")?;
    let (agent, prompt, reply) = if top_level {
        let (prompt, reply) = prompt_and_reply(payload.transcript("transcript_path")?)?;
        (conversation.to_owned(), prompt, reply)
    } else {
        // The payload names no subagent; its task is what tells it from its siblings.
        let task = payload.text("task").unwrap_or_default();
        let agent = format!("{conversation}/{}", hex::encode(Sha256::digest(task)));
        (agent, task.to_owned(), payload.text("summary").unwrap_or_default().to_owned())
    };
    Ok(Some(Stop {
        agent,
        top_level,
        folder: payload["workspace_roots"][0].as_str().unwrap_or(".").into(),
        contract: contract_in_prompt(&prompt),
        reply,
        model: payload.text("model").filter(|_| top_level).map(str::to_owned),
        can_block: true,
    }))
}

pub(super) fn answer(answer: &Answer, _: Option<&Stop>) -> Rendered {
    match answer {
        Answer::LetGo => Rendered::new(&json!({})),
        Answer::Tell(message) => Rendered::new(&json!({})).with_stderr(message),
        Answer::Block(findings) => Rendered::new(&json!({ "followup_message": reason(findings) })),
    }
}

fn prompt_and_reply(mut transcript: Transcript) -> Result<(String, String), StopError> {
    let (mut prompt, mut reply) = (None, String::new());
    while let Some(entry) = transcript.next_entry()? {
        let Some(text) = text_of(&entry["message"]["content"]) else { continue };
        match entry["role"].as_str() {
            Some("user") if prompt.is_none() => prompt = Some(user_query(&text).to_owned()),
            Some("assistant") => reply = text,
            _ => {}
        }
    }
    Ok((prompt.unwrap_or_default(), reply))
}

/// What the user typed, without the attached files around it.
fn user_query(message: &str) -> &str {
    let query = message.split_once("<user_query>").map_or(message, |(_, rest)| rest);
    query.rsplit_once("</user_query>").map_or(query, |(query, _)| query)
}
