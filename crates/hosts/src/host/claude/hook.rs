//! Claude Code's events.

use receipt_base::Failure;
use receipt_transcript::Host;
use serde_json::json;

use crate::protocol::{Answer, Manner, Moment, Payload, Rendered, Stop, decision};

/// The tasks that do an agent's work for it, and wake it when they end. A shell may be a server.
const AWAITED: [&str; 3] = ["subagent", "workflow", "teammate"];

pub(super) fn read(payload: &Payload) -> Result<Option<Moment>, Failure> {
    // Cursor runs Claude's hooks as well as its own, and puts no limit on their blocks.
    if !payload["cursor_version"].is_null() {
        return Ok(None);
    }
    match (payload.event()?, payload.text("tool_name")) {
        // A subagent that stops is itself still listed as running, so this is for `Stop` alone.
        ("Stop", _) if is_waiting(payload) => Ok(None),
        ("PreToolUse", Some("SubagentHandback")) => Ok(Some(handing_back(payload)?.into())),
        _ => payload.moment(),
    }
}

pub(super) fn answer(answer: &Answer, manner: Manner) -> Rendered {
    match (answer, manner) {
        (Answer::Block(findings), Manner::HandingBack) => {
            let findings = findings.trim_end();
            let reason = format!("{findings}\nYour report was not sent. Send all of it again.");
            Rendered::new(&json!({ "hookSpecificOutput": {
                "hookEventName": "PreToolUse",
                "permissionDecision": "deny",
                "permissionDecisionReason": reason,
            }}))
        }
        _ => decision(answer),
    }
}

fn is_waiting(payload: &Payload) -> bool {
    payload["background_tasks"].as_array().into_iter().flatten().any(|task| {
        AWAITED.iter().any(|kind| task["type"] == *kind)
            && matches!(task["status"].as_str(), Some("running" | "pending"))
    })
}

/// In auto mode this tool carries the report. By `SubagentStop` the parent has it already.
fn handing_back(payload: &Payload) -> Result<Stop, Failure> {
    let agent = payload.required("agent_id")?;
    let beside = || Host::Claude.subagent_transcript(payload.path("transcript_path")?, agent);
    let transcript = payload.path("agent_transcript_path").map(Into::into).or_else(beside);
    Ok(Stop {
        subagent: Some(agent.into()),
        reply: payload["tool_input"]["message"].as_str().unwrap_or_default().into(),
        manner: Manner::HandingBack,
        ..payload.stop(payload.place()?, transcript.as_deref())?
    })
}
