//! The JSON object that a host writes to its hook's standard input.

use std::io::Read;
use std::ops::Index;
use std::path::PathBuf;

use receipt_base::json;
use serde_json::Value;

use super::{LIMIT_MIB, Stop, StopError, Transcript};

/// Hosts add and retype fields between releases, so each is looked up only where it is needed.
pub(crate) struct Payload(Value);

impl Payload {
    pub fn read(input: impl Read) -> Result<Self, StopError> {
        let limit = LIMIT_MIB << 20;
        let mut bytes = Vec::new();
        if input.take(limit + 1).read_to_end(&mut bytes).map_err(StopError::Input)? as u64 > limit {
            return Err(StopError::InputTooLarge);
        }
        let text = receipt_base::input::text(&bytes);
        // Cursor on Windows can send a second BOM.
        let json = text.trim_start_matches('\u{feff}');
        json::parse(json).map(Self).map_err(StopError::NotJson)
    }

    /// `None` for a field that is absent, empty or not a string.
    pub fn text(&self, field: &str) -> Option<&str> {
        self.0[field].as_str().filter(|text| !text.is_empty())
    }

    pub fn required(&self, field: &'static str) -> Result<&str, StopError> {
        self.text(field).ok_or(StopError::Lacks(field))
    }

    pub fn event(&self) -> Result<&str, StopError> {
        self.required("hook_event_name")
    }

    /// In any host's terms.
    pub fn is_about_a_subagent(&self) -> bool {
        matches!(self.event(), Ok("SubagentStop" | "subagentStop" | "AfterTool"))
    }

    pub fn folder(&self) -> PathBuf {
        self.text("cwd").unwrap_or(".").into()
    }

    pub fn transcript(&self, field: &str) -> Result<Transcript, StopError> {
        Transcript::open(self.text(field).unwrap_or_default())
    }

    /// Reads `Stop` and `SubagentStop`, which Claude Code and Codex share in all but the layout of
    /// the transcript.
    pub fn stop_event(
        &self,
        contract_in: fn(Transcript) -> Result<Option<String>, StopError>,
    ) -> Result<Option<Stop>, StopError> {
        let top_level = match self.event()? {
            "Stop" => true,
            "SubagentStop" => false,
            _ => return Ok(None),
        };
        let session = self.required("session_id")?;
        // For a subagent, `transcript_path` is its parent's, and names the parent's contract.
        let (agent, own_transcript) = if top_level {
            (session.to_owned(), "transcript_path")
        } else {
            (format!("{session}/{}", self.required("agent_id")?), "agent_transcript_path")
        };
        Ok(Some(Stop {
            agent,
            top_level,
            folder: self.folder(),
            contract: contract_in(self.transcript(own_transcript)?)?,
            reply: self.text("last_assistant_message").unwrap_or_default().to_owned(),
            model: self.text("model").map(str::to_owned),
            can_block: true,
        }))
    }
}

impl Index<&str> for Payload {
    type Output = Value;

    fn index(&self, field: &str) -> &Value {
        &self.0[field]
    }
}
