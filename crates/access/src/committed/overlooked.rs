//! The files whose edits git does not see: it was told not to look, or a filter stands between.

use std::time::SystemTime;

use receipt_base::{RootPath, input};

use super::{Committed, ReadAhead, compare::Likeness};
use crate::{
    Entry, Root, Stamp,
    git::{IndexEntry, Mode, TreeEntry},
    ignored::Rules,
};

/// A file that differs from what git would commit, though `git status` shows no such edit.
pub struct Overlooked {
    pub path: RootPath,
    /// It is marked `skip-worktree` or `assume-unchanged`. Otherwise its times mislead git.
    pub is_marked: bool,
    /// What git would commit is not the commit's version either.
    pub is_staged: bool,
}

impl Committed {
    /// Among the `changed` files, which are in order, and those that are staged.
    pub fn overlooked(&self, root: &Root, changed: &[&RootPath]) -> Vec<Overlooked> {
        let mut files = self.files.iter().map(|(file, _)| file).peekable();
        let (mut found, ahead) = (Vec::new(), ReadAhead::default());
        for indexed in self.index.iter().filter(|it| it.mode != Mode::Submodule) {
            let path = &indexed.path;
            while files.next_if(|file| file.path < *path).is_some() {}
            let is_staged = files.peek().is_none_or(|it| it.path != *path || it.id != indexed.id);
            if !is_staged && changed.binary_search(&path).is_err() {
                continue;
            }
            let is_marked = indexed.skip_worktree || indexed.assume_unchanged;
            let stamp = root.stamp(path);
            let is_unseen = is_marked || stamp.is_some_and(|it| is_as_written(it, indexed));
            let file = TreeEntry { path: path.clone(), mode: indexed.mode, id: indexed.id };
            let entry = Entry { path: path.clone(), link: None, stamp };
            let differs =
                || !self.see(root, &entry, &file, &ahead).is_ok_and(|it| it.0 != Likeness::None);
            if is_unseen && indexed.mode != Mode::Link && differs() {
                found.push(Overlooked { path: path.clone(), is_marked, is_staged });
            }
        }
        found
    }

    /// Whether the commit's own attributes put the file through a filter, and it is as git last
    /// wrote or read it. No other attributes count: a worker could give any file a filter.
    pub(super) fn is_as_filtered(&self, entry: &Entry, indexed: &IndexEntry) -> bool {
        let rules_of = |rules: Rules, folder: RootPath| {
            let text = self.blob(&folder.join(".gitattributes".as_ref()), 1 << 20).ok().flatten();
            rules.with(&folder, &filtered_patterns(&input::text(&text.unwrap_or_default())))
        };
        let path = entry.path.as_str();
        let folders = path.match_indices('/').map(|(at, _)| RootPath::recorded(&path[..at]));
        let rules =
            || [RootPath::root()].into_iter().chain(folders).fold(Rules::default(), rules_of);
        entry.stamp.is_some_and(|stamp| is_as_written(stamp, indexed))
            && rules().ignore(&entry.path, false)
    }
}

fn is_as_written(stamp: Stamp, indexed: &IndexEntry) -> bool {
    stamp.is_as_indexed(indexed, SystemTime::now())
}

/// The patterns of a `.gitattributes` that set or unset a filter, as lines of a `.gitignore`.
fn filtered_patterns(attributes: &str) -> String {
    let rule = |line: &str| {
        let mut words = line.split_whitespace();
        let pattern = words.next().filter(|it| !it.starts_with(['#', '!']))?;
        words.find_map(|word| match word {
            "-filter" | "!filter" | "filter=lfs" => Some(format!("!{pattern}\n")),
            _ if word == "ident" || word.starts_with("filter=") => Some(format!("{pattern}\n")),
            _ => None,
        })
    };
    attributes.lines().filter_map(rule).collect()
}
