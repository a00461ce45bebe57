//! Gemini CLI.

mod chat;
mod stop;

use super::Adapter;

pub(super) const ADAPTER: Adapter =
    Adapter { name: "gemini", read_stop: stop::read, answer: stop::answer };
