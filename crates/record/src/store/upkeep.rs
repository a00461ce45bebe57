//! Adding what records name, and removing it. A lock on the home keeps the two apart: a manifest
//! is stored before its record, and would otherwise look unwanted in between.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::{self, Write},
    path::Path,
    time::Duration,
};

use receipt_base::{Digest, Id, Kind};

use super::{Store, StoreError, commands_file, ids_in, names_in};
use crate::{durable, private};

/// A file younger than this may still be being written.
const ABANDONED: Duration = Duration::from_secs(3600);

/// The folders that hold what hooks and trials remember. All of it can be lost.
const MEMORIES: [&str; 3] = ["once", "sessions", "trials"];

/// Nothing is pruned while this lasts. Keep it until the record is stored.
pub struct Hold<'a> {
    store: Store<'a>,
    _lock: File,
}

/// Nothing is being added while this lasts.
pub struct Pruning<'a> {
    store: Store<'a>,
    _lock: File,
}

impl<'a> Store<'a> {
    pub fn hold(self) -> Result<Hold<'a>, StoreError> {
        Ok(Hold { store: self, _lock: self.lock_home(File::lock_shared)? })
    }

    pub(crate) fn start_pruning(self) -> Result<Pruning<'a>, StoreError> {
        Ok(Pruning { store: self, _lock: self.lock_home(File::lock)? })
    }

    fn lock_home(&self, lock: fn(&File) -> io::Result<()>) -> Result<File, StoreError> {
        let home = durable::make_folder(self.home).and_then(|()| File::open(self.home));
        self.written(home.and_then(|home| lock(&home).map(|()| home)))
    }
}

impl Hold<'_> {
    /// Keeps `bytes` under their digest, once.
    pub fn put_manifest(&self, bytes: &[u8]) -> Result<Digest, StoreError> {
        let digest = Digest::of(bytes);
        let file = self.store.manifest_file(&digest);
        if !file.metadata().is_ok_and(|kept| kept.len() == bytes.len() as u64) {
            self.store.written(durable::replace(&file, bytes))?;
        }
        Ok(digest)
    }

    /// Notes where a receipt was issued, which it does not say itself.
    pub fn file_under_project(&self, receipt: Id, project: &Path) -> Result<(), StoreError> {
        let list = self.store.project_list(project);
        let opened = private::make_folder(durable::folder_of(&list))
            .and_then(|()| private::options().append(true).open(&list));
        // The line feed comes first, so that a line that was cut short spoils no other.
        let line = format!("\n{receipt}");
        self.store.written(opened.and_then(|mut list| list.write_all(line.as_bytes())))
    }
}

impl Pruning<'_> {
    /// Removes a record, leaving word that it was here.
    pub fn remove(&self, id: Id, contract: Option<Id>) -> Result<(), StoreError> {
        let store = self.store;
        store.written(durable::mark(&store.tombstone(id)))?;
        store.remove(&store.record(id))?;
        if let Some(contract) = contract {
            store.remove(&store.index(contract).join(id.to_string()))?;
        }
        if id.kind() == Kind::Contract {
            let _ = fs::remove_dir_all(store.index(id));
            store.reopen(id)?;
            store.remove(&commands_file(store.home, id))?;
        }
        Ok(())
    }

    /// Removes the manifests that are not `wanted`, and says how many there were.
    pub fn sweep_manifests(&self, wanted: &HashSet<Digest>) -> Result<usize, StoreError> {
        let names = names_in(&self.store.home.join("manifests"));
        let digests = names.iter().filter_map(|name| name.parse().ok());
        let unwanted: Vec<Digest> = digests.filter(|digest| !wanted.contains(digest)).collect();
        unwanted.iter().try_for_each(|one| self.store.remove(&self.store.manifest_file(one)))?;
        Ok(unwanted.len())
    }

    /// Removes what killed writers left, memories older than `age`, and word of records not `kept`.
    pub fn tidy(&self, kept: &HashSet<Id>, age: Duration) -> Result<(), StoreError> {
        let store = self.store;
        let entries = |name: &str| {
            let folder = store.home.join(name);
            names_in(&folder).into_iter().map(move |name| (folder.join(&name), name))
        };
        for (file, name) in entries("manifests").chain(entries("records")) {
            if name.starts_with(durable::UNFINISHED) && is_older(&file, ABANDONED) {
                store.remove(&file)?;
            }
        }
        for (path, _) in MEMORIES.into_iter().flat_map(entries) {
            if is_older(&path, age.max(ABANDONED)) && fs::remove_dir_all(&path).is_err() {
                store.remove(&path)?;
            }
        }
        for (list, _) in entries("projects") {
            let staying = ids_in(&list).into_iter().filter(|id| kept.contains(id));
            match staying.map(|id| format!("\n{id}")).collect::<String>() {
                lines if lines.is_empty() => store.remove(&list)?,
                lines => store.written(durable::replace(&list, lines.as_bytes()))?,
            }
        }
        Ok(())
    }
}

fn is_older(path: &Path, age: Duration) -> bool {
    let modified = path.symlink_metadata().and_then(|found| found.modified());
    modified.is_ok_and(|at| at.elapsed().is_ok_and(|elapsed| elapsed >= age))
}
