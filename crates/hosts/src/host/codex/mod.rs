//! Codex CLI.

mod agent;
mod doctor;
mod init;
mod stop;

use super::Adapter;
use crate::settings::Dialect;

pub(super) const ADAPTER: Adapter = Adapter {
    name: "codex",
    read_stop: stop::read,
    answer: stop::answer,
    hooks: init::HOOKS,
    json: Dialect { comments: false, trailing_commas: false, bom: false },
    init: init::plan,
    examine: doctor::examine,
    agent_files: agent::FILES,
};
