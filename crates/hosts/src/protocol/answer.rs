//! What the hook says back.

use serde_json::{Value, json};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// The agent may stop.
    LetGo,
    /// The agent may stop, and the user should know this.
    Tell(String),
    /// The agent goes back to work with these findings.
    Block(String),
}

/// What to print. The hook then exits 0, whatever the answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rendered {
    /// One JSON object and a newline.
    pub stdout: String,
    /// Empty, or whole lines.
    pub stderr: String,
}

impl Rendered {
    pub(crate) fn new(object: &Value) -> Self {
        Self { stdout: format!("{object}\n"), stderr: String::new() }
    }

    /// Adds a message for the user of a host that would not show it otherwise.
    pub(crate) fn with_stderr(self, message: &str) -> Self {
        Self { stderr: format!("{}\n", message.trim_end()), ..self }
    }
}

/// The form that Claude Code, Codex and Gemini share. Codex drops an answer with any other key.
pub(crate) fn decision(answer: &Answer) -> Rendered {
    Rendered::new(&match answer {
        Answer::LetGo => json!({}),
        Answer::Tell(message) => json!({ "systemMessage": message }),
        Answer::Block(findings) => json!({ "decision": "block", "reason": reason(findings) }),
    })
}

/// A parent sees only the last message, so a bare "fixed it" would replace the whole report.
pub(crate) fn reason(findings: &str) -> String {
    let findings = findings.trim_end();
    format!("{findings}\nThen give your whole reply again: only your last message is passed on.")
}
