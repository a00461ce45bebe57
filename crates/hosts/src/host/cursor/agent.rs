//! Cursor's agent definitions.

use crate::agent::{AgentFiles, Definition, Tool, Tools};

pub(super) const FILES: AgentFiles = AgentFiles {
    folder: ".cursor",
    recognises: |definition| {
        definition.fields["tools"].is_null() && definition.fields["readonly"].is_boolean()
    },
    // Its tools go by names that Claude Code or Codex has too.
    tool: |_| None,
    tools,
};

fn tools(definition: &Definition) -> Result<Tools, String> {
    let is_read_only = definition.fields["readonly"] == true;
    Ok(Tools { granted: None, withheld: Vec::from_iter(is_read_only.then_some(Tool::AnyWriting)) })
}
