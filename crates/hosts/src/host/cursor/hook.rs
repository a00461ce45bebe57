//! Cursor's events.

use receipt_base::{Digest, Failure};
use serde_json::json;

use crate::protocol::{
    Answer, Manner, Moment, Payload, Place, Rendered, Source, Stop, contract_in_prompt, reason,
};

pub(super) fn read(payload: &Payload) -> Result<Option<Moment>, Failure> {
    let place = || {
        let folder = payload["workspace_roots"][0].as_str().unwrap_or(".").into();
        payload.required("conversation_id").map(|id| Place { session: id.into(), folder })
    };
    Ok(Some(match payload.event()? {
        "sessionStart" => Moment::Start { place: place()?, source: Source::New },
        // A follow-up would restart an agent that the user aborted.
        _ if payload["status"] != "completed" => return Ok(None),
        "stop" => {
            let stop = payload.stop(place()?, payload.path("transcript_path"))?;
            let message = stop.events.as_ref().and_then(|it| it.conversation().message.as_ref());
            Stop { reply: message.map(|it| it.text.clone()).unwrap_or_default(), ..stop }.into()
        }
        "subagentStop" => {
            // The payload names no subagent; its task is what tells it from its siblings.
            let task = payload.text("task").unwrap_or_default();
            Moment::from(Stop {
                subagent: Some(Digest::of(task.as_bytes()).to_string()),
                contract: contract_in_prompt(task),
                reply: payload.text("summary").unwrap_or_default().into(),
                model: None,
                ..payload.stop(place()?, payload.path("agent_transcript_path"))?
            })
        }
        _ => return Ok(None),
    }))
}

pub(super) fn answer(answer: &Answer, _: Manner) -> Rendered {
    match answer {
        Answer::LetGo => Rendered::new(&json!({})),
        Answer::Tell(message) => Rendered::new(&json!({})).with_stderr(message),
        Answer::Block(findings) => Rendered::new(&json!({ "followup_message": reason(findings) })),
    }
}
