//! Cursor.

mod stream;
mod transcript;

use std::path::PathBuf;

use crate::Places;
use crate::adapter::Adapter;

pub(crate) const ADAPTER: Adapter = Adapter {
    name: "cursor",
    wrote: transcript::wrote,
    read_line: transcript::read_line,
    kept,
    subagent: |_, _| Vec::new(),
    stream: stream::recognise,
};

fn kept(places: &Places) -> Vec<PathBuf> {
    let slug = places.slug();
    let name = slug.split('-').filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let folder = places.home.join(".cursor/projects").join(name).join("agent-transcripts");
    folder.is_dir().then_some(folder).into_iter().collect()
}
