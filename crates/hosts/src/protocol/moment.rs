//! The events of a session that the hook acts on, in no particular host's terms.

use std::path::PathBuf;

use receipt_verify::events::Session;

pub enum Moment {
    Start {
        place: Place,
        source: Source,
    },
    /// The user gives a prompt.
    Prompt(Place),
    Stop(Box<Stop>),
}

/// Why a host says that a session starts.
pub enum Source {
    New,
    /// The user takes it up again.
    Resumed,
    /// It goes on, as after a compaction, perhaps in the middle of a turn.
    Continued,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The same for a top-level agent and its subagents. Any text: not a file name.
    pub session: String,
    /// Where the agent works, as the host spells it; `.` if the host does not say.
    pub folder: PathBuf,
}

/// An agent that says it has finished.
pub struct Stop {
    pub place: Place,
    /// The same at every stop of this subagent, and no other's in its session. `None` at the top level.
    pub subagent: Option<String>,
    /// The id that the agent's own first prompt names, in lower case. It may be mistyped.
    pub contract: Option<String>,
    /// The agent's last message alone.
    pub reply: String,
    /// The model asked for, which need not be the one served.
    pub model: Option<String>,
    /// What the agent did, where the host keeps a transcript.
    pub events: Option<Session>,
    /// The file that `events` are from.
    pub transcript: Option<PathBuf>,
    pub manner: Manner,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Manner {
    /// It ends its turn.
    #[default]
    Ending,
    /// It is about to send its report through a tool, and its turn will end after that.
    HandingBack,
    /// It is gone, so a block hands the findings to its parent. Of several agents that stopped at
    /// once with the same words, the last can come twice, the second time as gone, with the same
    /// `subagent` and `reply`: record that attempt only once.
    Gone,
}

impl Stop {
    pub fn can_block(&self) -> bool {
        self.manner != Manner::Gone
    }
}

impl From<Stop> for Moment {
    fn from(stop: Stop) -> Self {
        Self::Stop(Box::new(stop))
    }
}
