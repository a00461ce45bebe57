//! When to stop blocking. A hook that blocks for ever traps an agent, and not every host has a limit.

use receipt_base::Digest;
use serde::{Deserialize, Serialize};

use super::found::Fault;

const MOST_IN_A_TURN: usize = 3;
const REMEMBERED: usize = 100;

/// One agent's.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Blocks {
    /// The states of the tree in which it was blocked since it was last let go.
    this_turn: Vec<Option<Digest>>,
    /// Each fault that it was blocked for, with the state.
    earlier: Vec<Digest>,
}

impl Blocks {
    /// Whether to block for `faults` in this `state` of the tree. Either way, it takes note.
    pub fn admit(&mut self, state: Option<Digest>, faults: &[Fault]) -> bool {
        let keys =
            faults.iter().map(|fault| Digest::of(format!("{state:?} {}", fault.key).as_bytes()));
        let new: Vec<_> = keys.filter(|key| !self.earlier.contains(key)).collect();
        let blocks = !new.is_empty()
            && !self.this_turn.contains(&state)
            && self.this_turn.len() < MOST_IN_A_TURN;
        if blocks {
            self.this_turn.push(state);
            self.earlier.drain(..self.earlier.len().saturating_sub(REMEMBERED));
            self.earlier.extend(new);
        } else {
            self.this_turn.clear();
        }
        blocks
    }

    pub fn is_empty(&self) -> bool {
        self.this_turn.is_empty() && self.earlier.is_empty()
    }
}
