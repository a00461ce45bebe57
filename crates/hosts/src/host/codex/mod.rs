//! Codex CLI.

mod agent;
mod doctor;
mod init;
mod stop;

use super::Adapter;

pub(super) const ADAPTER: Adapter = Adapter {
    name: "codex",
    read_stop: stop::read,
    answer: stop::answer,
    hooks: init::HOOKS,
    init: init::plan,
    examine: doctor::examine,
    agent_files: agent::FILES,
};
