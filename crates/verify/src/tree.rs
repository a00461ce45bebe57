//! The files that a path in a message may mean.

use std::{cell::OnceCell, collections::HashMap, path::PathBuf};

use receipt_access::{Root, Walk, git::Repository};
use receipt_base::RootPath;
use receipt_record::Scope;

pub struct Tree<'a> {
    pub root: &'a Root,
    /// The top of the checkout, if the root lies below it.
    top: OnceCell<Option<PathBuf>>,
    /// Every file that git does not ignore. The tree is walked only if a name is looked for.
    files: OnceCell<Names<()>>,
}

/// Things with paths, to be found by a path that may be shortened to its last parts.
pub struct Names<T>(HashMap<String, Vec<(RootPath, T)>>);

/// A name that more files than this share is taken for the first of them.
const NAMESAKES: usize = 256;

impl<T> FromIterator<(RootPath, T)> for Names<T> {
    fn from_iter<I: IntoIterator<Item = (RootPath, T)>>(things: I) -> Self {
        let mut names = HashMap::<_, Vec<_>>::new();
        things
            .into_iter()
            .for_each(|(path, it)| names.entry(key(path.as_str())).or_default().push((path, it)));
        Self(names)
    }
}

impl<T> Names<T> {
    /// Those whose whole path `text` ends with, if it is longer than the `seen` bytes at its end.
    pub fn spelled_by(&self, text: &str, seen: usize) -> impl Iterator<Item = &(RootPath, T)> {
        let alike = self.0.get(&key(&text[text.len() - seen..])).into_iter().flatten();
        let is_spelled = move |path: &str| path.len() > seen && text.ends_with(path);
        alike.take(NAMESAKES).filter(move |(path, _)| is_spelled(path.as_str()))
    }

    pub fn ending_in(&self, end: &str) -> Vec<&(RootPath, T)> {
        let alike = self.0.get(&key(end)).into_iter().flatten();
        alike.filter(|(path, _)| ends_in(path.as_str(), end)).take(NAMESAKES).collect()
    }
}

/// The last word of the name, less its extension: running text does not show where a name with
/// spaces starts, and "the README" leaves the extension out.
fn key(path: &str) -> String {
    let name = path.rsplit(['/', ' ', ')']).next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem).to_lowercase()
}

fn ends_in(path: &str, end: &str) -> bool {
    let is_a_bare_word = !end.contains(['.', '/']);
    is_a_bare_word
        || path.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with(['/', ' ']))
}

pub fn may_be_short_for(written: &str, file: &RootPath) -> bool {
    key(written) == key(file.as_str()) && ends_in(file.as_str(), written)
}

impl<'a> Tree<'a> {
    pub fn new(root: &'a Root) -> Self {
        Self { root, top: OnceCell::new(), files: OnceCell::new() }
    }

    /// The path inside the root that a spelling means, whether or not anything is there. A worker
    /// writes paths from the root, wherever the parent stands, and some write them as Windows does.
    pub fn locate(&self, written: &str) -> Option<RootPath> {
        let as_written = self.root.locate_from_root(written.as_ref());
        if written.starts_with(['~', '$']) {
            None
        } else if let Some(place) = self.by_the_top(written, as_written.as_ref()) {
            self.root.locate_from_root(&place)
        } else if !written.contains('\\')
            || as_written.as_ref().is_some_and(|path| self.root.is_file(path))
        {
            as_written
        } else {
            self.root.locate_from_root(written.replace('\\', "/").as_ref())
        }
    }

    /// The place that a path means if it is from the top of the checkout, as git prints it, and means
    /// nothing from the root. It may lie outside the root.
    fn by_the_top(&self, written: &str, from_root: Option<&RootPath>) -> Option<PathBuf> {
        let (root, from_root) = (self.root, from_root?);
        let top = self.top.get_or_init(|| {
            Some(Repository::open(root.path()).ok()?.top().to_owned())
                .filter(|top| top != root.path())
        });
        let place = top.as_ref()?.join(written);
        let first = RootPath::recorded(from_root.as_str().split('/').next()?);
        (!root.absolute(&first).exists() && (place.starts_with(root.path()) || place.exists()))
            .then_some(place)
    }

    fn files(&self) -> &Names<()> {
        self.files.get_or_init(|| {
            let files = unignored(self.root, &RootPath::root()).unwrap_or_default();
            files.into_iter().map(|path| (path, ())).collect()
        })
    }

    /// The file whose name, with its spaces or brackets, `text` ends with.
    pub fn spelled_by(&self, text: &str, seen: usize) -> Option<RootPath> {
        self.files().spelled_by(text, seen).next().map(|(path, ())| path.clone())
    }

    /// The files that git does not ignore, and whose paths end in `path`.
    pub fn ending_in(&self, path: &RootPath) -> Vec<RootPath> {
        self.files().ending_in(path.as_str()).into_iter().map(|(path, _)| path.clone()).collect()
    }

    /// The file at `path`, or else those that it may be short for.
    pub fn meant_by(&self, path: &RootPath) -> Vec<RootPath> {
        if self.root.is_file(path) { vec![path.clone()] } else { self.ending_in(path) }
    }
}

/// The files in `folder` that git does not ignore, if it can be listed.
pub fn unignored(root: &Root, folder: &RootPath) -> Option<Vec<RootPath>> {
    let scope = Scope { paths: vec![folder.clone()], gitignore: true, ..Scope::default() };
    Some(Walk::new(root, &scope).and_then(|walk| walk.run()).ok()?.files().cloned().collect())
}

/// Whether this is one of the files whose job is only to exist.
pub fn may_be_empty(path: &RootPath) -> bool {
    ["__init__.py", "py.typed", ".gitkeep", ".keep", ".nojekyll"].contains(&path.file_name())
}
