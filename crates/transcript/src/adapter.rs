//! What each host's folder gives to the rest of the crate.

use std::path::{Path, PathBuf};

use crate::recorder::Recorder;
use crate::stream::Recognise;
use crate::{Places, Skip};

/// What the rest of the crate needs to know of a host.
pub(crate) struct Adapter {
    pub name: &'static str,
    /// Whether this line shows a transcript to be the host's.
    pub wrote: fn(&serde_json::Value) -> bool,
    pub read_line: fn(&str, &mut Recorder) -> Result<(), Skip>,
    /// The folders, or files, that hold a project's transcripts.
    pub kept: fn(&Places) -> Vec<PathBuf>,
    /// Where the transcript of a subagent may be, from its parent's and its id.
    pub subagent: fn(&Path, &str) -> Vec<PathBuf>,
    pub stream: Recognise,
}
