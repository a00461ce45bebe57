//! An agent's attempt to stop, read from a hook's input, and the answer in the host's protocol.

mod answer;
mod payload;
mod prompt;
mod transcript;

use std::io::{self, Read};
use std::path::PathBuf;

use receipt_base::{Code, Explain, Failure};

pub use answer::{Answer, Rendered, render_answer};
pub(crate) use answer::{decision, reason};
pub(crate) use payload::Payload;
pub(crate) use prompt::{contract_in_prompt, contract_with_digits};
pub(crate) use transcript::{Transcript, text_of};

use crate::Host;

/// The most that a hook's input, or one line of a transcript, may hold.
const LIMIT_MIB: u64 = 64;

/// An agent that says it has finished.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stop {
    /// The same at every stop of this agent, and no other agent's. Any text: not a file name.
    pub agent: String,
    pub top_level: bool,
    /// Where the agent works, as the host spells it; `.` if the host does not say.
    pub folder: PathBuf,
    /// The id that the agent's own first prompt names, in lower case. It may be mistyped.
    pub contract: Option<String>,
    /// The agent's last message alone.
    pub reply: String,
    /// The model asked for, which need not be the one served.
    pub model: Option<String>,
    /// False once the agent is gone: [`Answer::Block`] then hands the findings to its parent.
    /// Of several agents that stopped at once with the same words, the last can come twice, the
    /// second time as gone, with the same `agent` and `reply`: record that attempt only once.
    pub can_block: bool,
}

/// Reads what `host` gave its hook. `None` is an event that is not a stop to judge.
///
/// A transcript that does not exist names no contract; one that cannot be read is an error.
pub fn read_stop(host: Host, input: impl Read) -> Result<Option<Stop>, Failure> {
    Ok((host.adapter().read_stop)(&Payload::read(input)?)?)
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum StopError {
    #[error("cannot read the hook's input: {0}")]
    Input(io::Error),
    #[error("the hook's input is over the limit of {LIMIT_MIB} MiB")]
    InputTooLarge,
    #[error("the hook's input is not JSON: {0}")]
    NotJson(serde_json::Error),
    #[error("the hook's input has no {0}")]
    Lacks(&'static str),
    #[error("cannot read the transcript {path:?}: {source}")]
    Transcript { path: PathBuf, source: io::Error },
}

impl Explain for StopError {
    fn code(&self) -> Code {
        match self {
            Self::Transcript { .. } => Code::Unreadable,
            _ => Code::BadHookInput,
        }
    }

    fn hint(&self) -> String {
        match self {
            Self::Transcript { .. } | Self::InputTooLarge => {
                "this stop was not checked; check the work with `receipt accept ID`"
            }
            _ => "the host runs this command and feeds it; set that up with `receipt init HOST`",
        }
        .to_owned()
    }
}
