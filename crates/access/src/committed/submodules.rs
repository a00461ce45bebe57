//! The submodules that are not checked out. No file stands for one, only the id of its commit.

use std::collections::BTreeMap;

use receipt_base::RootPath;

use super::Committed;
use crate::{Change, Edit, git::ObjectId};

impl Committed {
    /// As the index has them.
    pub fn absent_submodules(&self) -> &BTreeMap<RootPath, ObjectId> {
        &self.absent_now
    }

    /// Those that the index has otherwise than the commit.
    pub fn bumped_submodules(&self) -> Vec<Change> {
        submodule_changes(&self.absent, &self.absent_now)
    }
}

pub fn submodule_changes<Id: PartialEq>(
    old: &BTreeMap<RootPath, Id>,
    now: &BTreeMap<RootPath, Id>,
) -> Vec<Change> {
    let added = now.keys().filter(|path| !old.contains_key(path)).map(|path| (path, Edit::Added));
    let others = old.iter().filter_map(|(path, id)| match now.get(path) {
        None => Some((path, Edit::Removed)),
        Some(now) => (now != id).then_some((path, Edit::Changed)),
    });
    others.chain(added).map(|(path, edit)| Change { path: path.clone(), edit }).collect()
}
