//! Claude Code.

mod block;
mod stream;
mod tools;
mod transcript;

use std::path::{Path, PathBuf};

use crate::Places;
use crate::adapter::Adapter;
use crate::places::{entries, name_of};

/// A longer name of a project's folder is cut, and ends in a hash.
const MAX_SLUG: usize = 200;

pub(crate) const ADAPTER: Adapter = Adapter {
    name: "claude",
    wrote: transcript::wrote,
    read_line: transcript::read_line,
    kept,
    subagent,
    stream: stream::recognise,
};

/// A session begun in a subfolder or a worktree has a longer name. So has the project `app-2`
/// beside `app`, which the sessions' own folders tell apart.
fn kept(places: &Places) -> Vec<PathBuf> {
    let slug = places.slug();
    let mut folders = entries(&places.folder("CLAUDE_CONFIG_DIR", ".claude").join("projects"));
    folders.retain(|folder| {
        let name = name_of(folder);
        name == slug
            || name.starts_with(&slug[..slug.len().min(MAX_SLUG)])
                && entries(folder).iter().any(|file| places.began_here(file, "/cwd"))
    });
    folders
}

fn subagent(parent: &Path, agent: &str) -> Vec<PathBuf> {
    let name = format!("agent-{agent}.jsonl");
    vec![parent.with_extension("").join("subagents").join(&name), parent.with_file_name(name)]
}
