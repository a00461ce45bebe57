//! A host's settings: where it lists its hooks, and in what form.

use receipt_transcript::Host;
use serde_json::Value;

use super::dialect::Dialect;
use super::invocation::Invocation;

pub(crate) struct Profile {
    pub host: Host,
    pub json: Dialect,
    /// The file that lists the hooks, from the root.
    pub file: &'static str,
    pub events: &'static [Event],
    pub layout: Layout,
    /// The unit of `timeout`.
    pub ticks_per_second: u64,
    /// In seconds, where `timeout` is absent.
    pub default_timeout: u64,
}

pub(crate) struct Event {
    pub name: &'static str,
    /// The tools for which the hook must run, for an event that fires for every tool.
    pub tools: &'static [&'static str],
}

impl Event {
    pub const fn named(name: &'static str) -> Self {
        Self { name, tools: &[] }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Layout {
    /// An event lists groups, each with a `matcher` and its own `hooks`. These hosts take bad
    /// usage or a missing program for a block, so the command must end in `|| exit 1`.
    Grouped,
    /// An event lists its handlers.
    Flat,
}

/// One of our hooks, as found in a host's settings.
pub(crate) struct Installed<'a> {
    /// The index of the group, and of the handler within it.
    pub place: (usize, usize),
    pub group: &'a Value,
    pub handler: &'a Value,
    pub invocation: Invocation,
    /// It is part of a command of the user's, which `init` leaves as it is.
    pub is_wrapped: bool,
}

impl Profile {
    pub fn installed_hooks<'a>(&self, settings: &'a Value, event: &str) -> Vec<Installed<'a>> {
        let items = |list: &'a Value| list.as_array().map_or(&[][..], Vec::as_slice);
        let mut found = Vec::new();
        for (g, group) in items(&settings["hooks"][event]).iter().enumerate() {
            let handlers = match self.layout {
                Layout::Grouped => items(&group["hooks"]),
                Layout::Flat => std::slice::from_ref(group),
            };
            found.extend(handlers.iter().enumerate().filter_map(|(h, handler)| {
                let alone = Invocation::of_hook(handler, self.host);
                let is_wrapped = alone.is_none();
                let invocation = alone.or_else(|| Invocation::in_hook(handler, self.host))?;
                Some(Installed { place: (g, h), group, handler, invocation, is_wrapped })
            }));
        }
        found
    }
}
