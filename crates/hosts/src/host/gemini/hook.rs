//! Gemini's events. Two kinds of `AfterTool` stand in for a subagent's stop.

use std::path::{Path, PathBuf};

use receipt_base::{Digest, Failure};
use receipt_transcript::{Completion, Conversation, Host, conversation};
use serde_json::json;

use crate::protocol::{
    Answer, Manner, Moment, Payload, Rendered, Stop, contract_in, contract_in_prompt, decision,
};

pub(super) fn read(payload: &Payload) -> Result<Option<Moment>, Failure> {
    Ok(match (payload.event()?, payload.text("tool_name")) {
        ("SessionStart", _) => Some(payload.start()?),
        ("BeforeAgent", _) => Some(Moment::Prompt(payload.place()?)),
        ("AfterAgent", _) => Some(top_agent(payload)?.into()),
        ("AfterTool", Some("complete_task")) => completing_subagent(payload)?.map(Moment::from),
        ("AfterTool", Some("invoke_agent")) => returned_subagent(payload)?.map(Moment::from),
        _ => None,
    })
}

pub(super) fn answer(answer: &Answer, manner: Manner) -> Rendered {
    match (answer, manner) {
        // A block here would withhold the subagent's reply from its parent.
        (Answer::Block(findings), Manner::Gone) => Rendered::new(&json!({
            "hookSpecificOutput": { "hookEventName": "AfterTool", "additionalContext": findings }
        })),
        _ => decision(answer),
    }
}

fn top_agent(payload: &Payload) -> Result<Stop, Failure> {
    let mut stop = payload.stop(payload.place()?, payload.path("transcript_path"))?;
    let chat = stop.events.as_ref().map(|events| events.conversation());
    stop.model = chat.and_then(|chat| chat.model.clone());
    // The payload's `prompt` is only this turn's, and its `prompt_response` includes replies that
    // were rejected, so they serve only where there is no transcript.
    match chat.and_then(|chat| chat.message.as_ref()) {
        Some(message) => stop.reply = message.text.clone(),
        None => {
            stop.reply = payload.text("prompt_response").unwrap_or_default().into();
            stop.contract = stop.contract.or_else(|| contract_in_prompt(payload.text("prompt")?));
        }
    }
    Ok(stop)
}

struct Subagent {
    path: PathBuf,
    chat: Conversation,
}

impl Subagent {
    /// Those of the payload's session.
    fn all(payload: &Payload) -> Result<Vec<Self>, Failure> {
        let session = payload.required("session_id")?;
        let chats = payload.path("transcript_path").and_then(Path::parent);
        let entries = chats.and_then(|chats| chats.join(session).read_dir().ok());
        let paths = entries.into_iter().flatten().flatten().map(|entry| entry.path());
        paths
            .filter(|path| path.extension().is_some_and(|kind| kind == "jsonl") && path.is_file())
            .map(|path| Ok(Self { chat: conversation(Host::Gemini, &path)?, path }))
            .collect()
    }

    fn stop(&self, payload: &Payload, reply: String) -> Result<Stop, Failure> {
        Ok(Stop {
            subagent: Some(self.path.file_stem().unwrap_or_default().to_string_lossy().into()),
            reply,
            model: self.chat.model.clone(),
            ..payload.stop(payload.place()?, Some(&self.path))?
        })
    }
}

/// The payload names no agent. It is the one whose transcript ends in this very call; if two do,
/// neither is judged until [`returned_subagent`].
fn completing_subagent(payload: &Payload) -> Result<Option<Stop>, Failure> {
    let args = &payload["tool_input"];
    let is_this_call = |call: &Completion| call.ended.is_none() && call.args == *args;
    let mut callers = Subagent::all(payload)?;
    callers.retain(|agent| agent.chat.completions.last().is_some_and(is_this_call));
    let [caller] = &callers[..] else { return Ok(None) };
    caller.stop(payload, Completion::reply_in(args)).map(Some)
}

/// No stop if [`completing_subagent`] is sure to have seen it. Where calls overlapped, the
/// transcripts do not show whether it did, and judging twice is better than not at all.
fn returned_subagent(payload: &Payload) -> Result<Option<Stop>, Failure> {
    let prompt = payload["tool_input"]["prompt"].as_str().unwrap_or_default();
    let contract = contract_in_prompt(prompt);
    let content = &payload["tool_response"]["llmContent"];
    let content = content.as_str().or(content[0]["text"].as_str()).unwrap_or_default();
    // With no text of this form the subagent never ran: the call was refused or its name unknown.
    let Some((_, reply)) = content.split_once("\nResult:\n") else { return Ok(None) };

    let agents = Subagent::all(payload)?;
    let own = agents
        .iter()
        .filter(|agent| contract_in(&agent.chat) == contract)
        .filter_map(|agent| Some((agent, agent.chat.completions.last()?)))
        .filter(|(_, call)| Completion::reply_in(&call.args) == reply)
        .max_by_key(|(_, call)| &call.scheduled);
    let stop = match own {
        Some((agent, call)) => {
            let others = agents.iter().filter(|other| other.path != agent.path);
            if !others.flat_map(|it| &it.chat.completions).any(|it| are_confusable(it, call)) {
                return Ok(None);
            }
            // The transcript may be that of the sibling who said the same.
            Stop { events: None, ..agent.stop(payload, reply.into())? }
        }
        None => Stop {
            subagent: Some(Digest::of(prompt.as_bytes()).to_string()),
            reply: reply.into(),
            ..payload.stop(payload.place()?, None)?
        },
    };
    Ok(Some(Stop { contract, manner: Manner::Gone, ..stop }))
}

/// Whether a hook that ran for one of the two calls could have taken it for the other. Times are
/// RFC 3339 in UTC at a fixed precision, so they compare as text.
fn are_confusable(a: &Completion, b: &Completion) -> bool {
    let ended_before =
        |a: &Completion, b: &Completion| a.ended.as_ref().is_some_and(|ended| *ended < b.scheduled);
    a.args == b.args && !ended_before(a, b) && !ended_before(b, a)
}
