//! Codex's events.

use receipt_base::Failure;

use crate::protocol::{Answer, Manner, Moment, Payload, Rendered, decision};

pub(super) fn read(payload: &Payload) -> Result<Option<Moment>, Failure> {
    payload.moment()
}

pub(super) fn answer(answer: &Answer, _: Manner) -> Rendered {
    match answer {
        // `codex exec` never shows a `systemMessage`.
        Answer::Tell(message) => decision(answer).with_stderr(message),
        _ => decision(answer),
    }
}
