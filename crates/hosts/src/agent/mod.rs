//! An agent's definition, and the tools that it grants, in no particular host's terms.

mod definition;
mod tool;

pub(crate) use definition::Definition;
pub(crate) use tool::Tool;

/// How a host defines its agents.
pub(crate) struct AgentFiles {
    /// The folder that holds `agents/`.
    pub folder: &'static str,
    /// Whether a file that is kept elsewhere is in this host's form.
    pub recognises: fn(&Definition) -> bool,
    /// What a name of this host's stands for.
    pub tool: fn(&str) -> Option<Tool>,
    /// The grant, or why the host would not load the file.
    pub tools: fn(&Definition) -> Result<Tools, String>,
}

pub(crate) struct Tools {
    /// `None` where the host has no list, and the agent gets whatever its parent has.
    pub granted: Option<Vec<Tool>>,
    pub withheld: Vec<Tool>,
}

impl Tools {
    pub fn has(&self, need: &Tool) -> bool {
        let covers = |tool: &Tool| tool.covers(need);
        self.granted.as_ref().is_none_or(|granted| granted.iter().any(covers))
            && !self.withheld.iter().any(covers)
    }
}
