//! What is kept of a conversation while its events stream by.

use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Conversation {
    /// The agent's own first prompt, after any slash commands that came before it.
    pub opening: Vec<String>,
    /// The name that a Codex subagent's task was given. Its prompt is encrypted.
    pub task: Option<String>,
    /// How often the user spoke. A hook's feedback is no prompt.
    pub prompts: u64,
    /// The last message, unless a tool was called after it.
    pub message: Option<Message>,
    pub model: Option<String>,
    /// Each call of Gemini's `complete_task`, in order.
    pub completions: Vec<Completion>,
    /// Where the session began.
    pub folder: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    pub line: u64,
    pub text: String,
}

/// Times are RFC 3339 in UTC at a fixed precision, so they compare as text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Completion {
    pub id: String,
    pub args: Value,
    pub scheduled: String,
    /// `None` while the call, and so its hook, is still running.
    pub ended: Option<String>,
}

impl Completion {
    /// An agent with an output schema of its own passes that in place of `result`.
    pub fn reply_in(args: &Value) -> String {
        args["result"].as_str().map_or_else(|| args.to_string(), str::to_owned)
    }
}
