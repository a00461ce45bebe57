//! Codex.

mod agents;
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

/// It lies beside its parent's, or under the later day on which it began.
fn subagent(parent: &Path, agent: &str) -> Vec<PathBuf> {
    let Some(day) = parent.parent() else { return Vec::new() };
    let ending = format!("-{agent}.jsonl");
    let within = |folder: &Path| {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        entries(folder).into_iter().find(|file| name_of(file).ends_with(&ending))
    };
    let later = || {
        let sessions = day.ancestors().nth(3).filter(|folder| name_of(folder) == "sessions")?;
        let months = entries(sessions).into_iter().flat_map(|year| entries(&year));
        let days = months.flat_map(|month| entries(&month));
        days.filter(|other| other.as_path() > day).find_map(|other| within(&other))
    };
    within(day).or_else(later).into_iter().collect()
}
