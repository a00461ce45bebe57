//! Whether an agent's definition grants the tools that a contract needs.
//!
//! Only the grant counts. A description that promises to write files gives no tool to do it with.

use std::path::{Path, PathBuf};

use receipt_base::{Code, Explain, Failure};
use receipt_transcript::Host;

use crate::agent::{AgentFiles, Definition, Tool};
use crate::host::adapter;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Grant {
    /// Every tool needed is granted. The note says if the agent has no way to make a receipt.
    Enough { note: Option<String> },
    /// The definition forbids nothing that is needed, but has no list to check. The reason why.
    NotChecked(String),
}

impl Grant {
    /// What the parent should be told, although the agent is not refused.
    pub fn warning(self) -> Option<String> {
        match self {
            Self::Enough { note } => note,
            Self::NotChecked(why) => Some(format!("the agent's tools were not checked: {why}")),
        }
    }
}

/// Refuses the agent defined at `path` if it lacks one of `needs`, which may be in any host's
/// names, or if it `must_write` a file and has neither a tool that writes nor a shell.
pub fn check_grant(path: &Path, needs: &[String], must_write: bool) -> Result<Grant, Failure> {
    let unusable = |fact| GrantError::Unusable { path: path.to_owned(), fact };
    let definition = Definition::read(path).map_err(unusable)?;
    let host = host_of(path, &definition);
    let tools = (adapter(host).agent_files.tools)(&definition)
        .map_err(|fact| unusable(format!("{host} would not load it: {fact}")))?;

    let mut missing: Vec<_> = needs
        .iter()
        .filter(|need| !tools.has(&tool_named(need)))
        .map(|n| format!("{n:?}"))
        .collect();
    let can_write = [Tool::Write, Tool::Edit, Tool::Shell].iter().any(|tool| tools.has(tool));
    if must_write && (!can_write || tools.withheld.contains(&Tool::AnyWriting)) {
        missing.push("a tool that writes the contract's outputs (Write, write_file)".to_owned());
    }
    if !missing.is_empty() {
        return Err(GrantError::Lacks { path: path.to_owned(), missing }.into());
    }
    if tools.granted.is_none() {
        return Ok(Grant::NotChecked(format!(
            "a {host} agent has no list of tools; it inherits them"
        )));
    }
    let over_mcp = |name| Tool::Mcp(format!("receipt_{name}"));
    let makes_receipts = tools.has(&Tool::Shell)
        || ["measure", "search", "quote", "run"].into_iter().any(|name| tools.has(&over_mcp(name)));
    let note = (!makes_receipts).then(|| {
        format!(
            "{path:?} grants neither a shell nor receipt's MCP tools, so it can cite no receipt"
        )
    });
    Ok(Grant::Enough { note })
}

/// A name from a contract: any host's, in any letter case.
fn tool_named(name: &str) -> Tool {
    let name = Tool::without_rule(name);
    let known = Host::ALL.iter().find_map(|host| (adapter(*host).agent_files.tool)(name));
    known.unwrap_or_else(|| Tool::Other(name.to_lowercase()))
}

fn host_of(path: &Path, definition: &Definition) -> Host {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let find = |is_its: &dyn Fn(&AgentFiles) -> bool| {
        Host::ALL.iter().copied().find(|host| is_its(&adapter(*host).agent_files))
    };
    let mut agents_folders = path.ancestors().filter(|folder| folder.ends_with("agents"));
    agents_folders
        .find_map(|agents| find(&|files| agents.ends_with(Path::new(files.folder).join("agents"))))
        .or_else(|| find(&|files| (files.recognises)(definition)))
        .unwrap_or(Host::Claude)
}

#[derive(Debug, thiserror::Error)]
enum GrantError {
    #[error("cannot use the agent definition {path:?}: {fact}")]
    Unusable { path: PathBuf, fact: String },
    #[error("the agent defined in {path:?} is not granted {}", missing.join(", "))]
    Lacks { path: PathBuf, missing: Vec<String> },
}

impl Explain for GrantError {
    fn code(&self) -> Code {
        match self {
            Self::Unusable { .. } => Code::BadAgentFile,
            Self::Lacks { .. } => Code::MissingTool,
        }
    }

    fn hint(&self) -> String {
        match self {
            Self::Unusable { .. } => {
                "name a file such as .claude/agents/writer.md, or mend this one"
            }
            Self::Lacks { .. } => {
                "grant it in that file or choose another agent; a description grants nothing"
            }
        }
        .to_owned()
    }
}
