//! Reads a whole transcript, and judges each turn as it ends.

use std::path::Path;

use receipt_claims::Says;
use receipt_transcript::{Event, Host, Message, Reader, Skip, TranscriptError, What};

use super::ledger::Ledger;
use super::{Judged, follow, gist, judge};

/// Events wait until a claim needs them, or until they take this much room.
const MAX_WAITING_BYTES: usize = 4 << 20;

/// What a reading meets, besides evidence.
pub enum Met<'a> {
    /// A turn's last message, and its claims as they stood then.
    Turn(&'a Message, Vec<Judged>),
    PassedOver(u64, Skip),
}

/// Many sessions make no claim after some point, or none at all, and their commands are never read.
struct Replay<'a> {
    path: &'a Path,
    ledger: Ledger,
    waiting: Vec<Event>,
    bytes: usize,
}

/// Gives the host that wrote it, unless it is empty.
pub fn replay(path: &Path, meet: &mut dyn FnMut(Met)) -> Result<Option<Host>, TranscriptError> {
    let mut reader = Reader::default();
    let mut replay = Replay { path, ledger: Ledger::default(), waiting: Vec::new(), bytes: 0 };
    reader.read(path, &mut |event| match &event.what {
        What::Reply(reply) => meet(Met::Turn(reply, replay.judge(reply))),
        what => {
            if let What::PassedOver(skip) = what {
                meet(Met::PassedOver(event.line, skip.clone()));
            }
            replay.hold(event);
        }
    })?;
    if let Some(reply) = reader.open_reply() {
        meet(Met::Turn(reply, replay.judge(reply)));
    }
    Ok(reader.host())
}

impl Replay<'_> {
    fn hold(&mut self, event: Event) {
        self.bytes += event.size();
        self.waiting.push(event);
        if self.bytes > MAX_WAITING_BYTES {
            self.catch_up();
        }
    }

    fn catch_up(&mut self) {
        self.bytes = 0;
        self.waiting.drain(..).for_each(|event| follow(&mut self.ledger, self.path, event, 0));
    }

    fn judge(&mut self, reply: &Message) -> Vec<Judged> {
        let gist = gist::of(&reply.text);
        let claims = receipt_claims::read(&gist);
        if !claims.iter().any(|claim| matches!(claim.says, Says::Passes(_) | Says::Tests { .. })) {
            return Vec::new();
        }
        self.catch_up();
        judge::judge(&self.ledger, &gist, &claims)
    }
}
