//! What the hook needs from a Gemini transcript, gathered in one pass.

use std::collections::HashSet;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use serde_json::Value;

use crate::stop::{StopError, Transcript, contract_in_prompt, text_of};

#[derive(Default)]
pub(super) struct Chat {
    pub contract: Option<String>,
    pub last_message: Option<String>,
    pub model: Option<String>,
    /// Each call of `complete_task`, in order.
    pub completions: Vec<Completion>,
}

/// Times are RFC 3339 in UTC at a fixed precision, so they compare as text.
pub(super) struct Completion {
    id: Value,
    pub args: Value,
    pub scheduled: String,
    /// `None` while the call, and so its hook, is still running.
    pub ended: Option<String>,
}

impl Completion {
    /// Whether a hook that ran for one of the two calls could have taken it for the other.
    pub fn is_confusable_with(&self, other: &Self) -> bool {
        let ended_before =
            |a: &Self, b: &Self| a.ended.as_ref().is_some_and(|ended| *ended < b.scheduled);
        self.args == other.args && !ended_before(self, other) && !ended_before(other, self)
    }
}

impl Chat {
    pub fn read(mut transcript: Transcript) -> Result<Self, StopError> {
        let mut chat = Self::default();
        let prompt = transcript.find(|entry| {
            let text = (entry["type"] == "user").then(|| text_of(&entry["content"]))??;
            (!text.starts_with("<session_context>")).then_some(text)
        })?;
        chat.contract = prompt.as_deref().and_then(contract_in_prompt);

        // A line with an earlier line's id replaces it where it stood: it is not a newer message.
        let mut seen = HashSet::new();
        let mut newest = String::new();
        while let Some(entry) = transcript.next_entry()? {
            if entry["type"] != "gemini" {
                continue;
            }
            let id = entry["id"].as_str().unwrap_or_default();
            if seen.insert(id.to_owned()) || id == newest {
                id.clone_into(&mut newest);
                chat.last_message = Some(text_of(&entry["content"]).unwrap_or_default());
                chat.model = entry["model"].as_str().map(str::to_owned);
                let calls = entry["toolCalls"].as_array().into_iter().flatten();
                calls.filter(|call| call["name"] == "complete_task").for_each(|c| chat.note(c));
            }
        }
        Ok(chat)
    }

    fn note(&mut self, call: &Value) {
        let time = call["timestamp"].as_str().unwrap_or_default().to_owned();
        let ended = (call["status"] != "scheduled").then(|| time.clone());
        match self.completions.last_mut() {
            Some(last) if last.id == call["id"] && last.args == call["args"] => last.ended = ended,
            _ => self.completions.push(Completion {
                id: call["id"].clone(),
                args: call["args"].clone(),
                scheduled: time,
                ended,
            }),
        }
    }

    /// The chats of a session's subagents, each under its agent's id.
    pub fn read_subagents(folder: &Path) -> Result<Vec<(String, Self)>, StopError> {
        let failed = |source| StopError::Transcript { path: folder.to_owned(), source };
        let entries = match fs::read_dir(folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.map_err(failed)?,
        };
        let mut chats = Vec::new();
        for entry in entries {
            let path = entry.map_err(failed)?.path();
            let is_chat = path.extension().is_some_and(|kind| kind == "jsonl") && path.is_file();
            if let Some(agent) = path.file_stem().filter(|_| is_chat) {
                let agent = agent.to_string_lossy().into_owned();
                chats.push((agent, Self::read(Transcript::open(&path)?)?));
            }
        }
        Ok(chats)
    }
}
