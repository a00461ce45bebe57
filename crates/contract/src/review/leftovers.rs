//! The files that the checks made. The acceptance does not bind them, so `verify` takes them for additions.

use receipt_access::{Manifest, Root};
use receipt_base::escape;
use receipt_record::{Contract, Finding};

use crate::{originals::steers_tests, roles::Roles, survey::watch_of};

pub(crate) const LEFT_BY_CHECK: &str = "left-by-check";

pub(super) fn note(
    root: &Root,
    contract: &Contract,
    roles: &Roles,
    judged: &Manifest,
) -> Option<Finding> {
    let mut tree = watch_of(&contract.baseline).list(root, &roles.named).ok()?;
    tree.entries.retain(|entry| judged.get(&entry.path).is_none());
    tree.drop_ignored(root, |path| !(steers_tests(path) || roles.named.matches(path)));
    let paths = escape::list(tree.entries.iter().map(|entry| &entry.path));
    let message = format!(
        "the checks made files that were not judged: {paths}. Have git ignore them, or remove them before `verify` or another review"
    );
    (!tree.entries.is_empty()).then(|| Finding::note(LEFT_BY_CHECK, None, message))
}
