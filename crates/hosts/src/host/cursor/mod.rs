//! Cursor, built from its documentation and untested against the real program.

mod agent;
mod doctor;
mod init;
mod stop;

use super::Adapter;
use crate::settings::Dialect;

pub(super) const ADAPTER: Adapter = Adapter {
    name: "cursor",
    read_stop: stop::read,
    answer: stop::answer,
    hooks: init::HOOKS,
    // What Cursor refuses is not documented, so nothing is held against a file that parses.
    json: Dialect { comments: true, trailing_commas: true, bom: true },
    init: init::plan,
    examine: doctor::examine,
    agent_files: agent::FILES,
};
