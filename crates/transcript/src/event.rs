//! What happened in a session, in words that are the same for every host.

use std::fmt;

use crate::{Host, Message};

/// Numbers the tool calls of one transcript. Hosts' own ids repeat once a file is redacted.
pub type Call = u64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    /// From 1.
    pub line: u64,
    /// It is a subagent's step, written into its parent's file.
    pub by_subagent: bool,
    pub what: What,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum What {
    /// The session's folder, which is told once.
    Began {
        folder: String,
    },
    Prompt(String),
    /// A turn ended with this message. The last turn's is [`crate::Reader::open_reply`].
    Reply(Message),
    /// A shell line was started, in `folder` if the host says.
    Command {
        call: Call,
        text: String,
        folder: Option<String>,
    },
    /// More of a command's output. One in the background gives several.
    Output {
        call: Call,
        text: String,
        ending: Ending,
    },
    Edit {
        call: Call,
        path: String,
    },
    /// The command or edit did not take place: it was refused, or did not apply.
    Refused {
        call: Call,
    },
    /// A subagent was started.
    Delegated {
        call: Call,
    },
    /// A subagent came back. `shown` if its steps were among the events.
    Returned {
        call: Call,
        /// What [`Host::subagent_transcript`] finds its own transcript by.
        agent: Option<(Host, String)>,
        shown: bool,
    },
    /// Any other tool.
    Tool {
        name: String,
    },
    /// The conversation began elsewhere, and its earlier steps are not among the events.
    Inherited,
    /// The conversation was taken back to just before this line.
    Rewound {
        to: u64,
    },
    /// The file is not the one that was read before: forget all earlier events.
    Restarted,
    PassedOver(Skip),
}

impl Event {
    /// About how many bytes of memory it takes.
    pub fn size(&self) -> usize {
        let texts = match &self.what {
            What::Command { text, folder, .. } => {
                text.len() + folder.as_ref().map_or(0, String::len)
            }
            What::Returned { agent: Some((_, text)), .. }
            | What::Began { folder: text }
            | What::Prompt(text)
            | What::Reply(Message { text, .. })
            | What::Output { text, .. }
            | What::Edit { path: text, .. }
            | What::Tool { name: text } => text.len(),
            _ => 0,
        };
        size_of::<Self>() + texts
    }
}

impl What {
    /// Adds to the number of its call, so that it can stand among another transcript's events.
    pub fn renumber(&mut self, by: Call) {
        if let Self::Command { call, .. }
        | Self::Output { call, .. }
        | Self::Edit { call, .. }
        | Self::Refused { call }
        | Self::Delegated { call }
        | Self::Returned { call, .. } = self
        {
            *call += by;
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Ending {
    /// With this status. A host that only says "it failed" gives 1.
    Exited(i32),
    /// It has not ended, or this piece of output does not say.
    Running,
    /// It was interrupted, killed or timed out.
    Stopped,
}

/// Why a line gave no event.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Skip {
    CutOff,
    NotJson,
    TooLong,
    /// JSON of a shape that this host's reader does not know, with its `type`.
    Unknown(Option<String>),
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::CutOff => f.write_str("cut off"),
            Self::NotJson => f.write_str("not JSON"),
            Self::TooLong => write!(f, "over {} MiB", crate::limits::LINE.mib),
            Self::Unknown(Some(kind)) => write!(f, "of the unknown type {kind:?}"),
            Self::Unknown(None) => f.write_str("of an unknown shape"),
        }
    }
}
