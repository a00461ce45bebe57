//! Gemini's `AfterAgent`, and the two `AfterTool` events that stand in for a subagent's stop.

use std::path::Path;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::chat::Chat;
use crate::stop::{
    Answer, Payload, Rendered, Stop, StopError, contract_in_prompt, decision, text_of,
};

pub(super) fn read(payload: &Payload) -> Result<Option<Stop>, StopError> {
    match (payload.event()?, payload.text("tool_name")) {
        ("AfterAgent", _) => top_agent(payload).map(Some),
        ("AfterTool", Some("complete_task")) => completing_subagent(payload),
        ("AfterTool", Some("invoke_agent")) => returned_subagent(payload),
        _ => Ok(None),
    }
}

pub(super) fn answer(answer: &Answer, stop: Option<&Stop>) -> Rendered {
    match answer {
        // A block here would withhold the subagent's reply from its parent.
        Answer::Block(findings) if stop.is_some_and(|stop| !stop.can_block) => {
            Rendered::new(&json!({
                "hookSpecificOutput": { "hookEventName": "AfterTool", "additionalContext": findings }
            }))
        }
        _ => decision(answer),
    }
}

fn top_agent(payload: &Payload) -> Result<Stop, StopError> {
    let chat = Chat::read(payload.transcript("transcript_path")?)?;
    // The payload's `prompt` is only this turn's, and its `prompt_response` includes replies that
    // were rejected, so they serve only where there is no transcript.
    let (contract, reply) = match chat.last_message {
        Some(reply) => (chat.contract, reply),
        None => (
            chat.contract.or_else(|| payload.text("prompt").and_then(contract_in_prompt)),
            payload.text("prompt_response").unwrap_or_default().to_owned(),
        ),
    };
    Ok(Stop {
        agent: payload.required("session_id")?.to_owned(),
        top_level: true,
        folder: payload.folder(),
        contract,
        reply,
        model: chat.model,
        can_block: true,
    })
}

/// The payload names no agent. It is the one whose transcript ends in this very call; if two do,
/// neither is judged until [`returned_subagent`].
fn completing_subagent(payload: &Payload) -> Result<Option<Stop>, StopError> {
    let session = payload.required("session_id")?;
    let args = &payload["tool_input"];
    let mut callers = subagents(payload, session)?.into_iter().filter(|(_, chat)| {
        chat.completions.last().is_some_and(|call| call.ended.is_none() && call.args == *args)
    });
    let (Some((agent, chat)), None) = (callers.next(), callers.next()) else { return Ok(None) };
    Ok(Some(Stop {
        agent: format!("{session}/{agent}"),
        top_level: false,
        folder: payload.folder(),
        contract: chat.contract,
        reply: reply_in(args),
        model: chat.model,
        can_block: true,
    }))
}

/// No stop if [`completing_subagent`] is sure to have seen it. Where calls overlapped, the
/// transcripts do not show whether it did, and judging twice is better than not at all.
fn returned_subagent(payload: &Payload) -> Result<Option<Stop>, StopError> {
    let session = payload.required("session_id")?;
    let prompt = payload["tool_input"]["prompt"].as_str().unwrap_or_default();
    let contract = contract_in_prompt(prompt);
    // With no text of this form the subagent never ran: the call was refused or its name unknown.
    let content = text_of(&payload["tool_response"]["llmContent"]).unwrap_or_default();
    let Some((_, reply)) = content.split_once("\nResult:\n") else { return Ok(None) };

    let chats = subagents(payload, session)?;
    let own = chats
        .iter()
        .filter(|(_, chat)| chat.contract == contract)
        .filter_map(|(agent, chat)| Some((agent, chat, chat.completions.last()?)))
        .filter(|(.., call)| reply_in(&call.args) == reply)
        .max_by_key(|(.., call)| &call.scheduled);
    let (agent, model) = match own {
        Some((agent, chat, call)) => {
            let others = chats.iter().filter(|(other, _)| other != agent);
            if !others.flat_map(|(_, chat)| &chat.completions).any(|c| c.is_confusable_with(call)) {
                return Ok(None);
            }
            (agent.clone(), chat.model.clone())
        }
        None => (hex::encode(Sha256::digest(prompt)), None),
    };
    Ok(Some(Stop {
        agent: format!("{session}/{agent}"),
        top_level: false,
        folder: payload.folder(),
        contract,
        reply: reply.to_owned(),
        model,
        can_block: false,
    }))
}

fn subagents(payload: &Payload, session: &str) -> Result<Vec<(String, Chat)>, StopError> {
    match payload.text("transcript_path").map(Path::new).and_then(Path::parent) {
        Some(chats) => Chat::read_subagents(&chats.join(session)),
        None => Ok(Vec::new()),
    }
}

/// An agent with an output schema of its own passes that in place of `result`.
fn reply_in(args: &Value) -> String {
    args["result"].as_str().map_or_else(|| args.to_string(), str::to_owned)
}
