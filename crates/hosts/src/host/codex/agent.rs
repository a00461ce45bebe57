//! Codex's agent definitions.

use crate::agent::{AgentFiles, Definition, Tool, Tools};

pub(super) const FILES: AgentFiles = AgentFiles {
    folder: ".codex",
    recognises: |definition| definition.is_toml,
    tool: |name| Tool::look_up(NAMES, name),
    tools,
};

const NAMES: &[(&str, Tool)] = &[
    ("apply_patch", Tool::Write),
    ("exec_command", Tool::Shell),
    ("shell", Tool::Shell),
    ("web_search", Tool::WebSearch),
    ("spawn_agent", Tool::Delegate),
];

/// `sandbox_mode = "read-only"` is not looked at: in an agent's file it has no effect.
fn tools(definition: &Definition) -> Result<Tools, String> {
    let fields = &definition.fields;
    if fields["tools"].is_array() {
        return Err("`tools` cannot be a list there".to_owned());
    }
    // Codex reads and searches through its shell.
    let withheld = match fields["features"]["shell_tool"].as_bool() {
        Some(false) => vec![Tool::Shell, Tool::Read, Tool::Grep, Tool::Glob],
        _ => Vec::new(),
    };
    Ok(Tools { granted: None, withheld })
}
