//! The agent hosts' settings and hooks. All that is particular to one is in its folder, behind an
//! [`Adapter`]. Their transcripts are the `transcript` crate's.

mod adapter;
mod claude;
mod codex;
mod cursor;
mod gemini;

use std::io::Read;

use receipt_base::Failure;
use receipt_transcript::Host;

use crate::protocol::{Answer, Manner, Moment, Payload, Rendered};
use adapter::Adapter;

pub(crate) fn adapter(host: Host) -> &'static Adapter {
    match host {
        Host::Claude => &claude::ADAPTER,
        Host::Codex => &codex::ADAPTER,
        Host::Gemini => &gemini::ADAPTER,
        Host::Cursor => &cursor::ADAPTER,
    }
}

/// Reads what `host` gave its hook, with each transcript from its start. `None` is an event that
/// the hook has no use for.
///
/// A transcript that does not exist names no contract; one that cannot be read is an error.
pub fn read_moment(host: Host, input: impl Read) -> Result<Option<Moment>, Failure> {
    (adapter(host).read)(&Payload::read(host, input, None)?)
}

/// Puts `answer` in the host's protocol, for an agent that stops in this `manner`.
pub fn render_answer(host: Host, manner: Manner, answer: &Answer) -> Rendered {
    (adapter(host).answer)(answer, manner)
}
