//! Cursor, built from its documentation and untested against the real program.

mod agent;
mod doctor;
mod hook;
mod init;

use super::adapter::Adapter;

pub(super) const ADAPTER: Adapter = Adapter {
    profile: &init::PROFILE,
    read: hook::read,
    answer: hook::answer,
    project_variable: None,
    runs: |_, _, _| true,
    has_plugin: |_| false,
    init: init::plan,
    examine: doctor::examine,
    agent_files: agent::FILES,
};
