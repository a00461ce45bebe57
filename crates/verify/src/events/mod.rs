//! Holds claims about checks against what a transcript shows to have been run and edited.
//!
//! Events become [`run::Run`]s and edits in a [`ledger::Ledger`] of bounded size, and a claim is
//! judged by the last run that bears on it. A transcript is the host's word: nothing here is signed.

mod counts;
mod edits;
mod elsewhere;
mod gist;
mod judge;
mod ledger;
mod moves;
mod outcome;
mod replay;
mod run;
mod scope;
mod started;
mod status;
#[cfg(test)]
mod tests;

use std::path::Path;

use receipt_base::{Code, Explain, Failure};
use receipt_claims::Claim;
use receipt_transcript::{Conversation, Event, Host, Reader, TranscriptError, What};
use serde::{Deserialize, Serialize};

pub use edits::is_code;
use ledger::Ledger;
pub use replay::{Met, replay};
pub use status::{Evidence, Judged, Status};

/// Subagents of subagents are followed this deep.
const MAX_DEPTH: u32 = 3;

/// A transcript, as far as it has been read. It can be stored, and then read on.
#[derive(Default, Serialize, Deserialize)]
pub struct Session {
    reader: Reader,
    ledger: Ledger,
}

#[derive(Debug, thiserror::Error)]
#[error("{0} does not end in a message of the agent's")]
struct NoReply(String);

impl Explain for NoReply {
    fn code(&self) -> Code {
        Code::Unreadable
    }

    fn hint(&self) -> String {
        "wait until the agent has stopped, or give its message with --reply".into()
    }
}

impl Session {
    /// The default session learns the host from the lines.
    pub fn of(host: Host) -> Self {
        Self { reader: Reader::of(host), ..Self::default() }
    }

    /// Reads what was added to the transcript since the last call.
    pub fn catch_up(&mut self, path: &Path) -> Result<(), TranscriptError> {
        let ledger = &mut self.ledger;
        self.reader.read(path, &mut |event| follow(ledger, path, event, 0))
    }

    /// Reads a whole transcript, which must end in a message: a reply that was never read must not pass.
    pub fn with_reply(path: &Path) -> Result<(String, Self), Failure> {
        let mut session = Self::default();
        session.catch_up(path)?;
        let reply = session.conversation().message.as_ref().map(|message| message.text.clone());
        Ok((reply.ok_or_else(|| NoReply(path.display().to_string()))?, session))
    }

    pub fn host(&self) -> Option<Host> {
        self.reader.host()
    }

    pub fn conversation(&self) -> &Conversation {
        self.reader.conversation()
    }

    /// Judges those of `claims` that say that a check passed. `claims` are all of `message`'s.
    pub fn judge(&self, message: &str, claims: &[Claim]) -> Vec<Judged> {
        judge::judge(&self.ledger, message, claims)
    }

    /// Whether this very command exited with 0, and nothing that could write has happened since.
    pub fn passed_since_last_edit(&self, argv: &[String]) -> bool {
        self.ledger.passed_undisturbed(argv)
    }

    /// How many commands, edits and subagents there have been.
    pub fn actions(&self) -> u64 {
        self.ledger.actions
    }

    pub fn acted_this_turn(&self) -> bool {
        self.ledger.actions > self.ledger.actions_before_turn
    }

    /// Whether the agent edited or ran anything outside `root`, temporary folders aside.
    pub fn worked_outside(&self, root: &Path) -> bool {
        self.ledger.edits.went_outside(root)
    }
}

/// Notes an event. When a subagent comes back, its own transcript is read in at that point.
fn follow(ledger: &mut Ledger, path: &Path, event: Event, depth: u32) {
    let (line, What::Returned { call, agent: Some((host, agent)), shown: false }) =
        (event.line, &event.what)
    else {
        return ledger.note(event);
    };
    let own = host.subagent_transcript(path, agent);
    let Some(own) = own.filter(|_| depth < MAX_DEPTH) else { return ledger.note(event) };
    let (calls_from, known) = ledger.enter_subagent(agent);
    let (mut last, mut has_replied, mut is_later) = (known, false, false);
    let read = Reader::of(*host).read(&own, &mut |mut step| {
        // What it did for a later prompt had not happened yet.
        match step.what {
            What::Reply(ref reply) => has_replied |= reply.line > known,
            What::Prompt(_) => is_later |= has_replied,
            _ => {}
        }
        if step.line > known && !is_later {
            last = step.line;
            step.what.renumber(calls_from);
            follow(ledger, &own, Event { line, by_subagent: true, what: step.what }, depth + 1);
        }
    });
    ledger.leave_subagent(agent, last);
    let what = What::Returned { call: *call, agent: None, shown: read.is_ok() && last > 0 };
    ledger.note(Event { what, ..event });
}
