//! Claims about the whole repository, where the root holds only a part of it.

use receipt_access::{Root, git::Repository};
use receipt_claims::Says;

use super::{Found, Standing, unchecked};

/// What was found here can refute such a claim, but cannot back it.
pub fn beyond(root: &Root, says: &Says, found: Found) -> Found {
    let is_a_search =
        matches!(says, Says::Absent { within, .. } if within.iter().all(|it| it == "."));
    if found.0 != Standing::Backed
        || !(is_a_search || matches!(says, Says::CleanTree | Says::Only(_)))
    {
        return found;
    }
    match Repository::open(root.path()) {
        Ok(repository) if repository.top() != root.path() => {
            unchecked(format!("{}, but the root is only a part of the repository", found.1))
        }
        Ok(repository) if is_a_search && repository.is_sparse() => {
            unchecked(format!("{}, but this sparse checkout leaves files out", found.1))
        }
        _ => found,
    }
}
