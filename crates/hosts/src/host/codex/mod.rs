//! Codex CLI.

mod stop;

use super::Adapter;

pub(super) const ADAPTER: Adapter =
    Adapter { name: "codex", read_stop: stop::read, answer: stop::answer };
