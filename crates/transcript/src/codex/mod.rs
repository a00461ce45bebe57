//! Codex.

mod payload;
mod stream;
mod tools;
mod transcript;

use std::path::{Path, PathBuf};

use crate::Places;
use crate::adapter::Adapter;
use crate::places::{entries, name_of};

pub(crate) const ADAPTER: Adapter = Adapter {
    name: "codex",
    wrote: transcript::wrote,
    read_line: transcript::read_line,
    kept,
    subagent,
    stream: stream::recognise,
};

/// Sessions of all projects lie together, under year, month and day.
fn kept(places: &Places) -> Vec<PathBuf> {
    let home = places.folder("CODEX_HOME", ".codex");
    let mut files = vec![home.join("sessions")];
    for _ in ["year", "month", "day", "file"] {
        files = files.iter().flat_map(|folder| entries(folder)).collect();
    }
    files.extend(entries(&home.join("archived_sessions")));
    files.retain(|file| places.began_here(file, "/payload/cwd"));
    files
}

fn subagent(parent: &Path, agent: &str) -> Vec<PathBuf> {
    let ending = format!("-{agent}.jsonl");
    let mut files = parent.parent().map(entries).unwrap_or_default();
    files.retain(|file| name_of(file).ends_with(&ending));
    files
}
