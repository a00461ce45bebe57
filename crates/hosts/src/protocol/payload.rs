//! The JSON object that a host writes to its hook's standard input.

use std::io::Read;
use std::ops::Index;
use std::path::{Path, PathBuf};

use receipt_base::input::{self, InputError, Limit};
use receipt_base::{Code, Explain, Failure, json};
use receipt_record::Home;
use receipt_transcript::Host;
use receipt_verify::events::Session;
use serde_json::Value;

use super::moment::{Manner, Moment, Place, Source, Stop};
use super::prompt::contract_in;
use crate::memory::Memory;

const LIMIT: Limit = Limit { what: "a host's event", mib: 64 };

/// A shorter transcript is read again sooner than a note of how far it was read is written.
const WORTH_A_BOOKMARK: u64 = 64 << 10;

/// Hosts add and retype fields between releases, so each is looked up only where it is needed.
pub(crate) struct Payload {
    host: Host,
    fields: Value,
    /// Where to keep how far each transcript has been read.
    home: Option<Home>,
}

impl Payload {
    pub fn read(host: Host, input: impl Read, home: Option<Home>) -> Result<Self, PayloadError> {
        let bytes = input::read_from(input, "the hook's input", LIMIT)?;
        let text = input::text(&bytes);
        // Cursor on Windows can send a second BOM.
        let fields = json::parse(text.trim_start_matches('\u{feff}'))?;
        Ok(Self { host, fields, home })
    }

    /// `None` for a field that is absent, empty or not a string.
    pub fn text(&self, field: &str) -> Option<&str> {
        self[field].as_str().filter(|text| !text.is_empty())
    }

    pub fn required(&self, field: &'static str) -> Result<&str, PayloadError> {
        self.text(field).ok_or(PayloadError::Lacks(field))
    }

    pub fn event(&self) -> Result<&str, PayloadError> {
        self.required("hook_event_name")
    }

    /// In any host's terms.
    pub fn is_a_top_level_stop(&self) -> bool {
        matches!(self.event(), Ok("Stop" | "stop" | "AfterAgent") | Err(_))
    }

    pub fn path(&self, field: &str) -> Option<&Path> {
        self.text(field).map(Path::new)
    }

    pub fn folder(&self) -> PathBuf {
        self.path("cwd").unwrap_or(Path::new(".")).into()
    }

    pub fn place(&self) -> Result<Place, PayloadError> {
        Ok(Place { session: self.required("session_id")?.into(), folder: self.folder() })
    }

    pub fn start(&self) -> Result<Moment, PayloadError> {
        let source = match self.text("source") {
            None | Some("startup" | "clear") => Source::New,
            Some("resume") => Source::Resumed,
            _ => Source::Continued,
        };
        Ok(Moment::Start { place: self.place()?, source })
    }

    /// A stop at the top level with no reply, as far as the agent's own `transcript` tells.
    pub fn stop(&self, place: Place, transcript: Option<&Path>) -> Result<Stop, Failure> {
        let events = transcript.map(|path| self.events(&place, path)).transpose()?.flatten();
        let conversation = events.as_ref().map(Session::conversation);
        Ok(Stop {
            place,
            subagent: None,
            contract: conversation.and_then(contract_in),
            reply: String::new(),
            model: self.text("model").map(str::to_owned),
            transcript: transcript.filter(|_| events.is_some()).map(Path::to_owned),
            events,
            manner: Manner::Ending,
        })
    }

    /// Reads only what is new. `None` if the file is missing or empty: hosts can be told to keep none.
    fn events(&self, place: &Place, path: &Path) -> Result<Option<Session>, Failure> {
        let length = match path.metadata() {
            Ok(found) if found.is_file() && found.len() == 0 => return Ok(None),
            found => found.map_or(0, |found| found.len()),
        };
        let home = self.home.as_ref().filter(|_| length >= WORTH_A_BOOKMARK);
        let memory = home.map(|home| Memory::of(home, self.host, &place.session));
        let mut bookmark = memory.map(|memory| memory.note("transcript", path));
        let recalled = bookmark.as_mut().and_then(|bookmark| bookmark.recall());
        let mut events = recalled.unwrap_or_else(|| Session::of(self.host));
        match events.catch_up(path) {
            Err(error) if error.is_missing() => return Ok(None),
            read => read?,
        }
        // Without it the next stop is slower, and no less right.
        let _ = bookmark.map(|mut bookmark| bookmark.keep(&events));
        Ok(Some(events))
    }

    /// Reads the events that Claude Code and Codex share.
    pub fn moment(&self) -> Result<Option<Moment>, Failure> {
        let (subagent, transcript) = match self.event()? {
            "SessionStart" => return Ok(Some(self.start()?)),
            "UserPromptSubmit" if self.text("agent_id").is_none() => {
                return Ok(Some(Moment::Prompt(self.place()?)));
            }
            "Stop" => (None, "transcript_path"),
            // For a subagent, `transcript_path` is its parent's, and names the parent's contract.
            "SubagentStop" => (Some(self.required("agent_id")?.into()), "agent_transcript_path"),
            _ => return Ok(None),
        };
        let reply = self.text("last_assistant_message").unwrap_or_default().into();
        Ok(Some(
            Stop { subagent, reply, ..self.stop(self.place()?, self.path(transcript))? }.into(),
        ))
    }
}

impl Index<&str> for Payload {
    type Output = Value;

    fn index(&self, field: &str) -> &Value {
        &self.fields[field]
    }
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum PayloadError {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error("the hook's input is not JSON: {0}")]
    NotJson(#[from] serde_json::Error),
    #[error("the hook's input has no {0}")]
    Lacks(&'static str),
}

impl Explain for PayloadError {
    fn code(&self) -> Code {
        Code::BadHookInput
    }

    fn hint(&self) -> String {
        match self {
            Self::Input(_) => "this stop was not checked; check the work with `receipt review`",
            _ => "the host runs this command and feeds it; set that up with `receipt init HOST`",
        }
        .to_owned()
    }
}
