//! Reads what a worker's host printed into its reply and a [`Handback`], as it comes and in
//! bounded memory.

mod native;
#[cfg(test)]
mod tests;

use std::io::{ErrorKind, Read};

use encoding_rs::{CoderResult, Decoder, UTF_8};
use receipt_record::Handback;

use crate::Host;
pub use crate::stream::{Fault, HandbackError};
use crate::stream::{Format, Object, Run, Splitter};

const MAX_REPLY_BYTES: usize = 16 << 20;
const CHUNK_BYTES: usize = 64 << 10;

fn recognise(object: &Object) -> Option<Box<dyn Format>> {
    let of_a_host = Host::ALL.iter().find_map(|host| (host.adapter().stream)(object));
    of_a_host.or_else(|| native::recognise(object))
}

/// What a worker's output turned out to be.
#[derive(Debug, PartialEq, Eq)]
#[expect(clippy::large_enum_variant, reason = "there is one for each run of a worker")]
pub enum Returned {
    Handback {
        reply: String,
        handback: Handback,
    },
    /// No handback at all: prose, or JSON that is merely the worker's reply.
    Plain(String),
}

/// Takes a worker's standard output in pieces of any size.
pub struct Reader {
    decoder: Decoder,
    splitter: Splitter,
    host: Option<Box<dyn Format>>,
    run: Run,
    /// The output so far, for as long as it may be a plain reply.
    plain: Option<String>,
    /// The first thing that could not be read. Reading goes on, since cost comes last.
    fault: Option<Fault>,
    /// The first object that was not JSON, and whether it was meant to be a handback.
    broken: Option<(Fault, bool)>,
    /// The host's latest event was cut off.
    was_cut: bool,
    /// Noted only at the end: a piece is decoded ahead of the events in it, one of which may start
    /// a new run and drop the notes.
    had_bad_bytes: bool,
}

impl Default for Reader {
    fn default() -> Self {
        Self {
            decoder: UTF_8.new_decoder(),
            splitter: Splitter::default(),
            host: None,
            run: Run::default(),
            plain: Some(String::new()),
            fault: None,
            broken: None,
            was_cut: false,
            had_bad_bytes: false,
        }
    }
}

/// Reads a file that must be a handback.
pub fn read(
    mut source: impl Read,
    stated_model: Option<&str>,
) -> Result<(String, Handback), HandbackError> {
    let mut reader = Reader::default();
    let mut chunk = vec![0; CHUNK_BYTES];
    while !reader.over_limit() {
        match source.read(&mut chunk) {
            Ok(0) => break,
            Ok(length) => reader.feed(&chunk[..length]),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error.into()),
        }
    }
    reader.end();
    // Braces in prose are no syntax error.
    let is_prose = reader.splitter.saw_other_text();
    let broken = reader.broken.take().filter(|(_, meant)| *meant || !is_prose);
    match reader.conclude(stated_model, None)? {
        Returned::Handback { reply, handback } => Ok((reply, handback)),
        Returned::Plain(text) => {
            let fault = match broken {
                Some((fault, _)) => fault,
                None if text.trim().is_empty() => Fault::Empty,
                None => Fault::Unrecognised,
            };
            Err(HandbackError::new(fault, text, Handback::default()))
        }
    }
}

impl Reader {
    /// Takes the next bytes. Once [`Reader::over_limit`] holds, they are dropped.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.decode(bytes, false);
    }

    /// Whether the output has passed a limit, so that the worker can be stopped now.
    /// [`Reader::finish`] names the limit.
    pub fn over_limit(&self) -> bool {
        matches!(self.fault, Some(Fault::Limit(_)))
    }

    /// Ends the output. `crash` is how the caller saw the worker die or time out. Neither it nor
    /// `stated_model` applies to [`Returned::Plain`]: see [`Handback::crashed`] and
    /// [`Handback::stated`].
    pub fn finish(
        mut self,
        stated_model: Option<&str>,
        crash: Option<String>,
    ) -> Result<Returned, HandbackError> {
        self.end();
        // A handback with a syntax error must not pass for prose, which would lose its cost.
        if self.host.is_none()
            && crash.is_none()
            && !self.splitter.saw_other_text()
            && let Some((fault, true)) = self.broken.take()
        {
            self.fault.get_or_insert(fault);
        }
        self.conclude(stated_model, crash)
    }

    fn decode(&mut self, mut bytes: &[u8], last: bool) {
        let mut text = String::with_capacity(bytes.len().clamp(16, CHUNK_BYTES));
        while !self.over_limit() {
            text.clear();
            let (result, taken, replaced) = self.decoder.decode_to_string(bytes, &mut text, last);
            bytes = &bytes[taken..];
            self.had_bad_bytes |= replaced;
            if let Err(limit) = self.take_text(&text) {
                self.fault = Some(limit);
            }
            if result == CoderResult::InputEmpty {
                break;
            }
        }
    }

    /// Fails only on a limit.
    fn take_text(&mut self, text: &str) -> Result<(), Fault> {
        let mut rest = text;
        while let Some(object) = self.splitter.next(&mut rest)? {
            self.take_object(&object)?;
        }
        self.plain.take_if(|plain| plain.len() + text.len() > MAX_REPLY_BYTES);
        match &mut self.plain {
            Some(plain) => plain.push_str(text),
            // An object that is still open may yet prove to be a handback.
            None if self.host.is_some() || self.splitter.in_object() => {}
            None => return Err(Fault::LONG_REPLY),
        }
        Ok(())
    }

    fn take_object(&mut self, object: &Object) -> Result<(), Fault> {
        if let Err(fault) = object.parse::<serde::de::IgnoredAny>() {
            self.take_broken(object, fault);
            return Ok(());
        }
        if std::mem::take(&mut self.was_cut) {
            self.run.note("a line that was cut off was passed over");
        }
        if self.host.is_none() {
            self.host = recognise(object);
        }
        let Some(host) = &mut self.host else { return Ok(()) };
        self.plain = None;
        match host.read(object, &mut self.run) {
            Err(limit @ Fault::Limit(_)) => return Err(limit),
            Err(fault) if self.fault.is_none() => self.fault = Some(fault),
            _ => {}
        }
        if self.run.reply.len() > MAX_REPLY_BYTES {
            self.run.reply = String::new();
            return Err(Fault::LONG_REPLY);
        }
        Ok(())
    }

    fn take_broken(&mut self, object: &Object, fault: Fault) {
        if self.host.is_none() {
            self.broken.get_or_insert_with(|| (fault, native::resembles(object)));
        } else if !object.is_closed {
            self.was_cut = true;
        } else if object.text.contains("\"type\"") {
            // Passing over a damaged event could let an earlier reply stand as the last.
            self.fault.get_or_insert(fault);
        }
    }

    fn end(&mut self) {
        self.decode(&[], true);
        if self.had_bad_bytes && !self.over_limit() {
            self.run.note("bytes that are not UTF-8 were replaced by U+FFFD");
        }
        if !self.over_limit()
            && let Some(object) = self.splitter.take_open()
            && let Err(fault) = object.parse::<serde::de::IgnoredAny>()
        {
            self.take_broken(&object, fault);
        }
        // Even after a whole result: the one that was cut off would have replaced it.
        if self.was_cut {
            self.run.cut_short();
        }
    }

    fn conclude(
        mut self,
        stated_model: Option<&str>,
        crash: Option<String>,
    ) -> Result<Returned, HandbackError> {
        if self.host.is_some() {
            let (reply, handback) = self.run.settle(stated_model, crash, self.fault)?;
            return Ok(Returned::Handback { reply, handback });
        }
        match (self.fault, self.plain.take()) {
            (None, Some(text)) => Ok(Returned::Plain(text)),
            (fault, text) => {
                let known = match (crash, stated_model) {
                    (Some(reason), _) => Handback::crashed(reason),
                    (None, Some(model)) => Handback::stated(model),
                    (None, None) => Handback::default(),
                };
                let fault = fault.unwrap_or(Fault::LONG_REPLY);
                Err(HandbackError::new(fault, text.unwrap_or_default(), known))
            }
        }
    }
}
