//! Cursor, built from its documentation and untested against the real program.

mod stop;

use super::Adapter;

pub(super) const ADAPTER: Adapter =
    Adapter { name: "cursor", read_stop: stop::read, answer: stop::answer };
