//! What each host's reader remembers from one line of a transcript to the next.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Call;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Memory {
    pub claude: Claude,
    pub codex: Codex,
    pub gemini: Gemini,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Claude {
    /// Whether the file is a subagent's own. In any other, a side chain is a subagent's.
    pub is_side_chain: Option<bool>,
    /// The command that the user typed after `!`, whose output is the next line.
    pub typed: Option<Call>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Codex {
    /// A child's transcript opens with a copy of its parent's, the parent's prompt included. This
    /// is the `ordinal` of its own first line; `None` until the file's first line is read.
    pub first_own: Option<u64>,
    pub folder: Option<String>,
    pub script: Option<Script>,
    /// The latest calls whose ends are told twice: as an item, and as the call's output.
    pub direct: Vec<String>,
    /// The path and the thread of each of the latest subagents.
    pub threads: Vec<(String, String)>,
}

/// A record with an earlier one's id replaces it where it stood: it is not a newer message.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Gemini {
    /// The line on which each record first stood.
    pub seen: BTreeMap<String, u64>,
    pub first_prompt: Option<u64>,
    /// The model's latest record, which is written again as its calls go on.
    pub newest: String,
    /// Each call of that record, and whether its result has come.
    pub calls: BTreeMap<String, bool>,
}

/// What the JavaScript given to `exec` may do. Newer files tell of each step as it ends; what is
/// left when the script is over, they did not tell of.
#[derive(Serialize, Deserialize)]
pub(crate) struct Script {
    pub id: String,
    /// `None` for a command that the script works out as it runs.
    pub commands: Vec<Option<String>>,
    pub edits: Vec<String>,
}
