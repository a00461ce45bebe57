//! Claude Code.

mod stop;

use super::Adapter;

pub(super) const ADAPTER: Adapter =
    Adapter { name: "claude", read_stop: stop::read, answer: stop::answer };
