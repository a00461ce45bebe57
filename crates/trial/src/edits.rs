//! How the tree of a run differs from the one that was handed in.

use std::collections::BTreeMap;

use receipt_access::{Content, Manifest};
use receipt_base::{Digest, RootPath};
use sha2::{Digest as _, Sha256};

use crate::change::{Change, Old};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Put {
    Nothing,
    /// What the base had at this path, which differs only for a test that moved with its code.
    OldOf(RootPath),
    Text(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Edits(pub BTreeMap<RootPath, Put>);

impl Edits {
    /// Makes `path` as it was at the base.
    pub fn undo(&mut self, change: &Change, path: &RootPath) {
        let put = if change.is_new(path) { Put::Nothing } else { Put::OldOf(path.clone()) };
        self.0.insert(path.clone(), put);
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether anything of the base comes back, and not only new files go.
    pub fn restores(&self) -> bool {
        self.0.values().any(|put| *put != Put::Nothing)
    }

    /// The digest of the tree that they make, or why it cannot be made.
    pub fn tree(&self, change: &Change) -> Result<Digest, String> {
        if self.is_empty() {
            return Ok(change.now.digest());
        }
        let kept = change.now.entries().iter().filter(|(path, _)| !self.0.contains_key(path));
        let mut entries: Vec<_> = kept.cloned().collect();
        for (path, put) in &self.0 {
            let content = match put {
                Put::Nothing => None,
                Put::Text(text) => Some(Content::File(Digest::of(text.as_bytes()))),
                Put::OldOf(old) => old_content(change, old)
                    .map_err(|why| format!("the old contents of {old} cannot be had: {why}"))?,
            };
            entries.extend(content.map(|content| (path.clone(), content)));
        }
        Ok(Manifest::from_iter(entries).digest())
    }
}

fn old_content(change: &Change, path: &RootPath) -> Result<Option<Content>, String> {
    match change.old(path) {
        None | Some(Old::Absent) => Ok(None),
        Some(Old::Lost(why)) => Err(why.clone()),
        Some(Old::Link(target)) => Ok(Some(Content::Link(target.clone()))),
        Some(Old::File { bytes, .. }) => {
            let mut hasher = Sha256::new();
            let hash = |old: &mut dyn std::io::Read| {
                let mut old = std::io::BufReader::new(old);
                receipt_access::for_each_chunk(&mut old, |chunk| hasher.update(chunk))
            };
            change.read(bytes, hash).map_err(|error| error.to_string())?;
            Ok(Some(Content::File(hasher.into())))
        }
    }
}
