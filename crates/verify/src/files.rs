//! The tree, as the reader of replies sees it.

use std::{
    cell::{OnceCell, RefCell},
    collections::HashMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
};

use receipt_access::{Root, Tree, Walk};
use receipt_base::RootPath;
use receipt_record::{Metrics, Scope};

use crate::{examine::recount, reply::Files};

pub struct RootFiles<'a> {
    root: &'a Root,
    /// Every file that git does not ignore, in the order of a hash of its last name.
    by_name: OnceCell<Vec<(u64, RootPath)>>,
    measured: RefCell<HashMap<RootPath, Option<Metrics>>>,
    folders: RefCell<HashMap<RootPath, Option<Vec<RootPath>>>>,
}

impl<'a> RootFiles<'a> {
    pub fn new(root: &'a Root) -> Self {
        Self {
            root,
            by_name: OnceCell::new(),
            measured: RefCell::default(),
            folders: RefCell::default(),
        }
    }
}

impl Files for RootFiles<'_> {
    /// A worker writes paths from the root, wherever the parent stands when it reads them, and some
    /// write them as Windows does.
    fn locate(&self, typed: &str) -> Option<RootPath> {
        let as_typed = self.root.locate_from_root(typed.as_ref());
        if !typed.contains('\\') || as_typed.as_ref().is_some_and(|path| self.is_file(path)) {
            return as_typed;
        }
        self.root.locate_from_root(typed.replace('\\', "/").as_ref())
    }

    fn is_file(&self, path: &RootPath) -> bool {
        self.root.is_file(path)
    }

    fn is_folder(&self, path: &RootPath) -> bool {
        self.root.is_folder(path)
    }

    fn find_by_name(&self, name: &str) -> Vec<RootPath> {
        let by_name = self.by_name.get_or_init(|| {
            let tree = unignored(self.root, &RootPath::root()).unwrap_or_default();
            let files = tree.entries.into_iter().filter(|entry| entry.link.is_none());
            let mut by_name: Vec<_> = files.map(|file| (key(&file.path), file.path)).collect();
            by_name.sort_by_key(|(key, _)| *key);
            by_name
        });
        let ends_so = |path: &&RootPath| {
            path.as_str()
                .strip_suffix(name)
                .is_some_and(|rest| rest.is_empty() || rest.ends_with(['/', ' ']))
        };
        let wanted = key(&RootPath::recorded(name));
        let alike = &by_name[by_name.partition_point(|(key, _)| *key < wanted)..];
        let alike = alike.iter().take_while(|(key, _)| *key == wanted).map(|(_, path)| path);
        alike.filter(ends_so).cloned().collect()
    }

    fn holds_other(&self, folder: &RootPath, is_known: &dyn Fn(&RootPath) -> bool) -> bool {
        let walk = || Some(unignored(self.root, folder)?.files().cloned().collect());
        let mut folders = self.folders.borrow_mut();
        let files = folders.entry(folder.clone()).or_insert_with(walk);
        !files.as_ref().is_some_and(|files| files.iter().all(is_known))
    }

    fn figure(&self, path: &RootPath, metric: &str) -> Option<u64> {
        let measure = || recount(self.root, path).ok().map(|file| file.metrics);
        self.measured.borrow_mut().entry(path.clone()).or_insert_with(measure).as_ref()?.get(metric)
    }
}

/// What git does not ignore in `folder`, if it can be listed.
pub fn unignored(root: &Root, folder: &RootPath) -> Option<Tree> {
    let scope = Scope { paths: vec![folder.clone()], gitignore: true, ..Scope::default() };
    Walk::new(root, &scope).and_then(|walk| walk.run()).ok()
}

/// Of the name's last word, since running text does not show where a name with spaces starts.
fn key(path: &RootPath) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(path.file_name().rsplit(' ').next())
}
