//! Claude Code.

mod agent;
mod doctor;
mod hook;
mod init;

use super::adapter::Adapter;

pub(super) const ADAPTER: Adapter = Adapter {
    profile: &init::PROFILE,
    read: hook::read,
    answer: hook::answer,
    project_variable: Some("CLAUDE_PROJECT_DIR"),
    runs: |_, _, _| true,
    has_plugin: doctor::has_plugin,
    init: init::plan,
    examine: doctor::examine,
    agent_files: agent::FILES,
};
