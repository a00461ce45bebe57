//! What a tool does, whatever a host calls it.

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    Read,
    Write,
    Edit,
    Shell,
    Grep,
    Glob,
    Fetch,
    WebSearch,
    Delegate,
    /// `server_tool`. Hosts differ in how many underscores join the two.
    Mcp(String),
    /// One that only its own host has, in lower case.
    Other(String),
    /// Every MCP tool whose `server_tool` starts with this.
    AnyMcp(String),
    /// Every way to change a file, the shell's included.
    AnyWriting,
    Any,
}

impl Tool {
    /// `Bash(git *)` is the tool `Bash`.
    pub fn without_rule(name: &str) -> &str {
        name.split_once('(').map_or(name, |(tool, _)| tool).trim()
    }

    /// Looks `name` up in a host's table, in any letter case.
    pub fn look_up(table: &[(&str, Self)], name: &str) -> Option<Self> {
        let found = table.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|(_, tool)| tool.clone())
    }

    pub(super) fn covers(&self, need: &Self) -> bool {
        match (self, need) {
            (Self::Any, _) | (Self::AnyWriting, Self::Write | Self::Edit) => true,
            (Self::AnyMcp(start), Self::Mcp(name) | Self::AnyMcp(name)) => name.starts_with(start),
            _ => self == need,
        }
    }
}
