//! A tree as text, whose SHA-256 is the digest `receiptTreeV1`. The spec fixes it to the byte.

use std::{borrow::Cow, cmp::Ordering, fmt, fmt::Write, sync::OnceLock};

use receipt_base::{Digest, RootPath};
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use crate::{DoorError, Entry, Fault, Root, Tree, parallel};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Content {
    File(Digest),
    Link(String),
}

/// Paths in order, each once.
#[derive(Clone, Debug, Default)]
pub struct Manifest {
    entries: Vec<(RootPath, Content)>,
    digest: OnceLock<Digest>,
}

impl PartialEq for Manifest {
    fn eq(&self, other: &Self) -> bool {
        self.entries == other.entries
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Edit {
    Added,
    Changed,
    Removed,
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Change {
    pub path: RootPath,
    pub edit: Edit,
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Added => "added",
            Self::Changed => "changed",
            Self::Removed => "removed",
        })
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.path, self.edit)
    }
}

impl FromIterator<(RootPath, Content)> for Manifest {
    fn from_iter<I: IntoIterator<Item = (RootPath, Content)>>(entries: I) -> Self {
        let mut entries: Vec<_> = entries.into_iter().collect();
        put_in_order(&mut entries, |entry| &entry.0);
        Self { entries, digest: OnceLock::new() }
    }
}

impl Drop for Manifest {
    fn drop(&mut self) {
        parallel::discard(std::mem::take(&mut self.entries));
    }
}

impl Manifest {
    /// The manifest of `files`, and in its order what came with each.
    pub fn beside<T>(mut files: Vec<(RootPath, Content, T)>) -> (Self, Vec<T>) {
        put_in_order(&mut files, |file| &file.0);
        let (entries, rest) =
            files.into_iter().map(|(path, content, it)| ((path, content), it)).unzip();
        (Self { entries, digest: OnceLock::new() }, rest)
    }

    /// Hashes every file in `tree`. One that has gone since the walk is left out.
    pub fn of(root: &Root, tree: &Tree) -> Result<Self, DoorError> {
        Self::of_with(root, tree, None)
    }

    /// As [`Manifest::of`], but takes what `known` has for true.
    pub fn of_with(root: &Root, tree: &Tree, known: Option<&Self>) -> Result<Self, DoorError> {
        let contents = parallel::map(&tree.entries, |entry| {
            let known = known
                .and_then(|known| known.get(&entry.path))
                .filter(|known| matches!(known, Content::File(_)) && entry.link.is_none());
            let content = if known.is_some() { known.cloned() } else { entry.content(root)? };
            Ok(content.map(|content| (entry.path.clone(), content)))
        });
        contents.into_iter().filter_map(Result::transpose).collect()
    }

    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let entry = |line: &str| {
            let (content, name) = match line.split_at_checked(2)? {
                ("f ", rest) => (Content::File(rest.get(..64)?.parse().ok()?), rest.get(65..)?),
                ("l ", rest) => rest
                    .split_once(' ')
                    .and_then(|(target, name)| Some((Content::Link(unescape(target)?), name)))?,
                _ => return None,
            };
            Some((RootPath::recorded(unescape(name)?), content))
        };
        str::from_utf8(bytes).ok()?.split_terminator('\n').map(entry).collect()
    }

    pub fn to_text(&self) -> String {
        let mut text = String::with_capacity(self.entries.len() * 100);
        self.entries.iter().for_each(|entry| add_line(&mut text, entry));
        text
    }

    pub fn digest(&self) -> Digest {
        *self.digest.get_or_init(|| {
            let (mut hasher, mut text) = (Sha256::new(), String::new());
            for some in self.entries.chunks(256) {
                text.clear();
                some.iter().for_each(|entry| add_line(&mut text, entry));
                hasher.update(&text);
            }
            hasher.into()
        })
    }

    pub fn entries(&self) -> &[(RootPath, Content)] {
        &self.entries
    }

    pub fn get(&self, path: &RootPath) -> Option<&Content> {
        self.position(path).map(|at| &self.entries[at].1)
    }

    pub fn position(&self, path: &RootPath) -> Option<usize> {
        self.entries.binary_search_by(|(other, _)| other.cmp(path)).ok()
    }

    /// What turned this tree into `now`.
    pub fn changes(&self, now: &Self) -> Vec<Change> {
        let (mut old, mut new) = (self.entries.iter().peekable(), now.entries.iter().peekable());
        let mut changes = Vec::new();
        loop {
            let order = match (old.peek(), new.peek()) {
                (Some(old), Some(new)) => old.0.cmp(&new.0),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (None, None) => return changes,
            };
            let change = match order {
                Ordering::Less => old.next().map(|old| (old, Edit::Removed)),
                Ordering::Greater => new.next().map(|new| (new, Edit::Added)),
                Ordering::Equal => old
                    .next()
                    .zip(new.next())
                    .filter(|(old, new)| old.1 != new.1)
                    .map(|(old, _)| (old, Edit::Changed)),
            };
            changes.extend(change.map(|((path, _), edit)| Change { path: path.clone(), edit }));
        }
    }
}

impl Entry {
    /// `None` if the file has gone since the walk.
    pub fn content(&self, root: &Root) -> Result<Option<Content>, DoorError> {
        match &self.link {
            Some(target) => Ok(Some(Content::Link(target.clone()))),
            None => match root.digest(&self.path) {
                Err(DoorError { fault: Fault::Missing, .. }) => Ok(None),
                read => Ok(Some(Content::File(read?.digest))),
            },
        }
    }
}

/// Leaves each path once: the first of them.
pub(crate) fn put_in_order<T>(items: &mut Vec<T>, path: impl Fn(&T) -> &RootPath) {
    if !items.is_sorted_by(|a, b| path(a) < path(b)) {
        items.sort_by(|a, b| path(a).cmp(path(b)));
        items.dedup_by(|a, b| path(a) == path(b));
    }
}

fn add_line(text: &mut String, (path, content): &(RootPath, Content)) {
    let _ = match content {
        Content::File(digest) => write!(text, "f {digest} "),
        Content::Link(target) => write!(text, "l {} ", escape(target)),
    };
    text.extend([&escape(path.as_str()), "\n"]);
}

fn escape(name: &str) -> Cow<'_, str> {
    let is_special = |c: char| c <= ' ' || c == '%' || c == '\x7f';
    if !name.bytes().fold(false, |any, byte| any | is_special(byte.into())) {
        return name.into();
    }
    name.chars()
        .map(|c| if is_special(c) { format!("%{:02X}", c as u8) } else { c.into() })
        .collect()
}

fn unescape(field: &str) -> Option<String> {
    let mut parts = field.split('%');
    let mut name = parts.next()?.to_owned();
    for part in parts {
        let (hex, rest) = part.split_at_checked(2)?;
        name.push(u8::from_str_radix(hex, 16).ok()?.into());
        name.push_str(rest);
    }
    Some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    const EMPTY: &str = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";

    fn file(path: &str, bytes: &str) -> (RootPath, Content) {
        (RootPath::recorded(path), Content::File(Digest::of(bytes.as_bytes())))
    }

    #[test]
    fn the_text_is_ordered_and_escaped_as_the_spec_says() {
        let link = (RootPath::recorded("a.b"), Content::Link("../x y".into()));
        let manifest: Manifest =
            [file("é\n100%", ""), file("a/b", ""), link, file("caf\0e9", "")].into_iter().collect();
        let expected =
            format!("l ../x%20y a.b\nf {EMPTY} a/b\nf {EMPTY} caf%00e9\nf {EMPTY} é%0A100%25\n");
        assert_eq!(manifest.to_text(), expected);
        assert_eq!(manifest.digest(), Digest::of(expected.as_bytes()));
        assert_eq!(Manifest::parse(expected.as_bytes()), Some(manifest));
    }

    #[test]
    fn changes_name_what_was_added_changed_and_removed() {
        let old: Manifest = [file("a", "1"), file("b", "1"), file("c", "1")].into_iter().collect();
        let new: Manifest = [file("b", "2"), file("c", "1"), file("d", "1")].into_iter().collect();
        let changes: Vec<String> = old.changes(&new).iter().map(Change::to_string).collect();
        assert_eq!(changes, ["a (removed)", "b (changed)", "d (added)"]);
    }
}
