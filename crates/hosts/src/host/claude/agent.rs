//! Claude Code's agent definitions.

use serde_json::Value;

use crate::agent::{AgentFiles, Definition, Tool, Tools};
use crate::settings::strings;

/// A file that no other host recognises is taken as Claude's.
pub(super) const FILES: AgentFiles =
    AgentFiles { folder: ".claude", recognises: |_| false, tool, tools };

const NAMES: &[(&str, Tool)] = &[
    ("*", Tool::Any),
    ("Read", Tool::Read),
    ("Write", Tool::Write),
    ("Edit", Tool::Edit),
    ("Bash", Tool::Shell),
    ("Grep", Tool::Grep),
    ("Glob", Tool::Glob),
    ("WebFetch", Tool::Fetch),
    ("WebSearch", Tool::WebSearch),
    ("Agent", Tool::Delegate),
    ("Task", Tool::Delegate),
];

fn tool(name: &str) -> Option<Tool> {
    let Some(mcp) = name.strip_prefix("mcp__") else { return Tool::look_up(NAMES, name) };
    Some(match mcp.split_once("__").unwrap_or((mcp, "*")) {
        ("*", _) => Tool::AnyMcp(String::new()),
        (server, "*") => Tool::AnyMcp(format!("{server}_")),
        (server, tool) => Tool::Mcp(format!("{server}_{tool}")),
    })
}

fn tools(definition: &Definition) -> Result<Tools, String> {
    let granted = list(&definition.fields, "tools")?.unwrap_or(vec![Tool::Any]);
    let mut withheld = list(&definition.fields, "disallowedTools")?.unwrap_or_default();
    withheld.extend((definition.fields["permissionMode"] == "plan").then_some(Tool::AnyWriting));
    Ok(Tools { granted: Some(granted), withheld })
}

fn list(fields: &Value, key: &str) -> Result<Option<Vec<Tool>>, String> {
    let texts: Vec<_> = match fields.get(key) {
        None => return Ok(None),
        Some(Value::String(text)) => vec![text.as_str()],
        // The key with nothing after it is an empty list, not an absent one.
        Some(items @ (Value::Array(_) | Value::Null)) => strings(items).collect(),
        _ => return Err(format!("`{key}` is neither a list nor a string")),
    };
    Ok(Some(texts.into_iter().flat_map(names).filter_map(as_spelled).collect()))
}

/// Commas and spaces separate names, except inside a rule such as `Bash(git add, git commit)`.
fn names(text: &str) -> impl Iterator<Item = &str> {
    let mut in_rule = false;
    let separates = move |c: char| {
        in_rule = (in_rule || c == '(') && c != ')';
        !in_rule && (c == ',' || c.is_whitespace())
    };
    text.split(separates).map(Tool::without_rule).filter(|name| !name.is_empty())
}

/// Claude matches letter case, so `write` grants nothing.
fn as_spelled(name: &str) -> Option<Tool> {
    match tool(name) {
        Some(tool) if name.starts_with("mcp__") => Some(tool),
        Some(tool) => NAMES.iter().any(|(known, _)| *known == name).then_some(tool),
        None => Some(Tool::Other(name.to_lowercase())),
    }
}
