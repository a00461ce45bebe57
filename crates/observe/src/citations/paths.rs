//! Which files a path in a document may mean.

use std::{cell::OnceCell, collections::HashMap, path::Path};

use receipt_access::{Root, Walk};
use receipt_base::RootPath;
use receipt_record::Scope;

pub(super) struct Paths<'a> {
    root: &'a Root,
    pub document: &'a RootPath,
    /// The files that git does not ignore, by their names.
    by_name: OnceCell<HashMap<String, Vec<RootPath>>>,
}

impl<'a> Paths<'a> {
    pub(super) fn new(root: &'a Root, document: &'a RootPath) -> Self {
        Self { root, document, by_name: OnceCell::new() }
    }

    pub(super) fn is_file(&self, path: &str) -> bool {
        self.readings(path, false).iter().any(|path| self.root.is_file(path))
    }

    /// Where `path` leads, the likeliest first: a link from the document's folder, and other text from the root.
    fn readings(&self, path: &str, is_link: bool) -> Vec<RootPath> {
        let (path, document) = (path.replace('\\', "/"), self.document.to_path());
        let beside = document.parent().unwrap_or(Path::new("")).join(&path);
        let mut ways = vec![Path::new(&path), &beside];
        if is_link {
            ways.reverse();
            // In a link, the top is the project's.
            ways.extend(path.strip_prefix('/').map(Path::new));
        }
        ways.dedup();
        let mut readings: Vec<_> =
            ways.into_iter().filter_map(|way| self.root.locate_from_root(way)).collect();
        readings.dedup();
        readings
    }

    /// The files that are there, or else the one that should be. `None` if the path leaves the root.
    pub(super) fn find(&self, path: &str, is_link: bool) -> Option<Vec<RootPath>> {
        let readings = self.readings(path, is_link);
        let first = readings.first().filter(|_| !path.starts_with('~'))?.clone();
        let mut found: Vec<_> =
            readings.into_iter().filter(|path| self.root.is_file(path)).collect();
        if is_link {
            found.truncate(1);
        } else if found.is_empty() {
            found = self.ending_in(path);
        }
        Some(if found.is_empty() { vec![first] } else { found })
    }

    /// People write `cart.py:12` for `src/cart.py:12`.
    fn ending_in(&self, shortened: &str) -> Vec<RootPath> {
        const MOST: usize = 64;
        let by_name = self.by_name.get_or_init(|| {
            let scope =
                Scope { paths: vec![RootPath::root()], gitignore: true, ..Scope::default() };
            let mut by_name = HashMap::<_, Vec<_>>::new();
            if let Ok(tree) = Walk::new(self.root, &scope).and_then(|walk| walk.run()) {
                tree.files().for_each(|file| {
                    by_name.entry(file.file_name().into()).or_default().push(file.clone())
                });
            }
            by_name
        });
        let ending = format!("/{}", shortened.replace('\\', "/").trim_start_matches(".../"));
        let namesakes = ending.rsplit('/').next().and_then(|name| by_name.get(name));
        namesakes
            .into_iter()
            .flatten()
            .filter(|file| file.as_str().ends_with(&ending))
            .take(MOST)
            .cloned()
            .collect()
    }
}
