//! Gemini CLI's agent definitions.

use serde_json::Value;

use crate::agent::{AgentFiles, Definition, Tool, Tools};
use crate::settings::strings;

pub(super) const FILES: AgentFiles = AgentFiles { folder: ".gemini", recognises, tool, tools };

const NAMES: &[(&str, Tool)] = &[
    ("*", Tool::Any),
    ("read_file", Tool::Read),
    ("read_many_files", Tool::Read),
    ("write_file", Tool::Write),
    ("replace", Tool::Edit),
    ("run_shell_command", Tool::Shell),
    ("grep_search", Tool::Grep),
    ("search_file_content", Tool::Grep),
    ("glob", Tool::Glob),
    ("web_fetch", Tool::Fetch),
    ("google_web_search", Tool::WebSearch),
    ("invoke_agent", Tool::Delegate),
];

/// Claude Code's names have capitals, or two underscores.
fn recognises(definition: &Definition) -> bool {
    let is_geminis = |name: &str| name.contains('_') && tool(name).is_some();
    !definition.is_toml && strings(&definition.fields["tools"]).any(is_geminis)
}

fn tool(name: &str) -> Option<Tool> {
    match name.strip_prefix("mcp_") {
        Some(rest) if rest.starts_with('_') => None,
        Some(rest) => Some(match rest.strip_suffix('*') {
            Some(start) => Tool::AnyMcp(start.to_owned()),
            None => Tool::Mcp(rest.to_owned()),
        }),
        None => Tool::look_up(NAMES, name),
    }
}

fn tools(definition: &Definition) -> Result<Tools, String> {
    if let Some(fault) = &definition.yaml_fault {
        return Err(fault.clone());
    }
    let granted = match definition.fields.get("tools") {
        None => vec![Tool::Any],
        Some(Value::Array(names)) => names.iter().map(as_spelled).collect::<Result<_, _>>()?,
        Some(_) => return Err("`tools` is not a list".to_owned()),
    };
    Ok(Tools { granted: Some(granted), withheld: Vec::new() })
}

/// The tools that no other host has a match for.
const OWN: &[&str] = &[
    "activate_skill",
    "ask_user",
    "complete_task",
    "enter_plan_mode",
    "exit_plan_mode",
    "get_internal_docs",
    "list_directory",
    "list_mcp_resources",
    "read_mcp_resource",
    "update_topic",
    "write_todos",
];

/// One name that Gemini does not know voids the whole file.
fn as_spelled(name: &Value) -> Result<Tool, String> {
    let text = name.as_str().unwrap_or_default();
    let is_own =
        OWN.contains(&text) || ["tracker_", "discovered_tool_"].iter().any(|p| text.starts_with(p));
    let is_shared = text.starts_with("mcp_") || NAMES.iter().any(|(known, _)| *known == text);
    match tool(text) {
        Some(tool) if is_shared => Ok(tool),
        _ if is_own => Ok(Tool::Other(text.to_owned())),
        _ => Err(format!("it has no tool named {name}")),
    }
}
