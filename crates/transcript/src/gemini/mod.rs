//! Gemini CLI.

mod stream;
mod tools;
mod transcript;

use std::fs;
use std::path::{Path, PathBuf};

use receipt_base::Digest;
pub(crate) use transcript::{is_one_document, read_document};

use crate::Places;
use crate::adapter::Adapter;
use crate::places::{entries, name_of};

pub(crate) const ADAPTER: Adapter = Adapter {
    name: "gemini",
    wrote: transcript::wrote,
    read_line: transcript::read_line,
    kept,
    subagent,
    stream: stream::recognise,
};

/// A project's folder names its root in a file, or in older releases is named by its digest.
fn kept(places: &Places) -> Vec<PathBuf> {
    let digest = Digest::of(places.project.as_os_str().as_encoded_bytes()).to_string();
    let is_this_project = |folder: &PathBuf| {
        let root = fs::read_to_string(folder.join(".project_root")).unwrap_or_default();
        Path::new(root.trim()).starts_with(places.project) || name_of(folder) == digest
    };
    let folders = entries(&places.folder("GEMINI_CLI_HOME", "").join(".gemini/tmp"));
    let chats = folders.into_iter().filter(is_this_project).map(|folder| folder.join("chats"));
    chats.filter(|chats| chats.is_dir()).collect()
}

/// It lies in a folder that is named for the session, whose id starts as the file's name ends.
fn subagent(parent: &Path, agent: &str) -> Vec<PathBuf> {
    let stem = name_of(parent).split('.').next().unwrap_or_default();
    let session = stem.rsplit('-').next().unwrap_or_default();
    let folders = parent.parent().map(entries).unwrap_or_default().into_iter();
    let own = folders.filter(|folder| name_of(folder).starts_with(session));
    own.map(|folder| folder.join(format!("{agent}.jsonl"))).collect()
}
