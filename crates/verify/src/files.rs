//! The tree, as the reader of replies sees it.

use std::{cell::OnceCell, collections::HashMap};

use receipt_access::{Root, Walk};
use receipt_record::{RootPath, Scope};

use crate::reply::Files;

pub struct RootFiles<'a> {
    root: &'a Root,
    /// Every file that git does not ignore, by its last name.
    by_name: OnceCell<HashMap<String, Vec<RootPath>>>,
}

impl<'a> RootFiles<'a> {
    pub fn new(root: &'a Root) -> Self {
        Self { root, by_name: OnceCell::new() }
    }
}

impl Files for RootFiles<'_> {
    /// A worker writes paths from the root, wherever the parent stands when it reads them.
    fn locate(&self, typed: &str) -> Option<RootPath> {
        self.root.locate_from_root(typed.as_ref())
    }

    fn is_file(&self, path: &RootPath) -> bool {
        self.root.is_file(path)
    }

    fn is_folder(&self, path: &RootPath) -> bool {
        self.root.is_folder(path)
    }

    fn find_by_name(&self, name: &str) -> Vec<RootPath> {
        let by_name = self.by_name.get_or_init(|| {
            let scope =
                Scope { paths: vec![RootPath::root()], gitignore: true, ..Scope::default() };
            let tree = Walk::new(self.root, &scope).and_then(|walk| walk.run()).unwrap_or_default();
            let mut by_name = HashMap::<_, Vec<_>>::new();
            tree.files().for_each(|path| {
                by_name.entry(path.file_name().to_owned()).or_default().push(path.clone())
            });
            by_name
        });
        let ends_so = |path: &&RootPath| {
            path.as_str()
                .strip_suffix(name)
                .is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
        };
        by_name
            .get(RootPath::recorded(name).file_name())
            .into_iter()
            .flatten()
            .filter(ends_so)
            .cloned()
            .collect()
    }
}
