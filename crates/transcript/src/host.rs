//! The list of agent hosts.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::adapter::Adapter;
use crate::{Places, claude, codex, cursor, gemini};

/// A program that runs agents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Host {
    Claude,
    Codex,
    Gemini,
    Cursor,
}

impl Host {
    /// Claude comes before Cursor, whose stream is Claude's with fields missing.
    pub const ALL: &[Self] = &[Self::Claude, Self::Codex, Self::Gemini, Self::Cursor];

    pub(crate) fn adapter(self) -> &'static Adapter {
        match self {
            Self::Claude => &claude::ADAPTER,
            Self::Codex => &codex::ADAPTER,
            Self::Gemini => &gemini::ADAPTER,
            Self::Cursor => &cursor::ADAPTER,
        }
    }

    /// As typed on the command line.
    pub fn name(self) -> &'static str {
        self.adapter().name
    }

    /// The folders, or files, in which the host keeps this project's transcripts.
    pub fn transcripts(self, places: &Places) -> Vec<PathBuf> {
        (self.adapter().kept)(places)
    }

    /// The transcript of the subagent that the one at `parent` calls `agent`.
    pub fn subagent_transcript(self, parent: &Path, agent: &str) -> Option<PathBuf> {
        // The id comes from the transcript, and must not lead out of the host's folder.
        let is_a_name = agent.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        let places =
            (is_a_name && !agent.is_empty()).then(|| (self.adapter().subagent)(parent, agent));
        places?.into_iter().find(|path| path != parent && path.is_file())
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is not a host; the hosts are {known}", known = known_names())]
pub struct UnknownHost(String);

fn known_names() -> String {
    Host::ALL.iter().map(|host| host.name()).collect::<Vec<_>>().join(", ")
}

impl FromStr for Host {
    type Err = UnknownHost;

    fn from_str(name: &str) -> Result<Self, UnknownHost> {
        let host = Self::ALL.iter().find(|host| host.name().eq_ignore_ascii_case(name));
        host.copied().ok_or_else(|| UnknownHost(name.into()))
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}
