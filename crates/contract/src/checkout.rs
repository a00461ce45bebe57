//! Where the work in another checkout than the dispatch's began.

use std::{io::BufRead, path::Path};

use receipt_access::{
    Root,
    git::{ObjectId, Repository},
};
use receipt_base::input;
use receipt_record::Contract;

/// Few enough for a command line and for a record. Local branches come first.
const MAX_BRANCHES: usize = 100;

/// The commit that is checked out, and those that the other branches are at.
pub fn tips(root: &Root) -> (Option<ObjectId>, Vec<String>) {
    let Ok(repository) = Repository::open(root.path()) else { return (None, Vec::new()) };
    let Ok(branches) = repository.branches() else { return (None, Vec::new()) };
    let head = branches.current().map(|branch| branch.tip).or_else(|| repository.head().ok());
    let (local, remote) = branches.default();
    let mut tips = Vec::new();
    for branch in local.into_iter().chain(remote).chain(branches.all()) {
        if tips.len() < MAX_BRANCHES && Some(branch.tip) != head && !tips.contains(&branch.tip) {
            tips.push(branch.tip);
        }
    }
    (head, tips.iter().map(ObjectId::to_string).collect())
}

/// The newest commit in this checkout's history that is not the worker's: one that existed at the
/// dispatch, or one that the parent has made since and that this worktree was cut from.
pub fn start(root: &Root, contract: &Contract) -> Option<ObjectId> {
    let repository = Repository::open(root.path()).ok()?;
    let mut objects = repository.objects().ok()?;
    let head = objects.commit("HEAD").ok()??;
    let noted = contract.baseline.head.iter().chain(&contract.baseline.branches);
    let mut known: Vec<ObjectId> = noted.filter_map(|id| objects.commit(id).ok()?).collect();
    let is_the_parents = |cut: &ObjectId| {
        let parent = Repository::open(Path::new(&contract.root));
        parent.and_then(|parent| parent.is_ancestor(cut, &parent.head()?)).unwrap_or(false)
    };
    known.extend(cut_from(&repository).filter(|cut| !known.contains(cut)).filter(is_the_parents));
    repository.merge_base(&head, &known).ok()?
}

/// The first commit that a linked worktree was at. Each line of its log starts `OLD NEW`.
fn cut_from(repository: &Repository) -> Option<ObjectId> {
    let log = repository.git_dir().join("logs/HEAD");
    let is_linked = repository.git_dir() != repository.common_dir();
    let start = std::io::Read::take(
        input::open(Some(&log).filter(|it| is_linked && it.is_file())?).ok()?,
        256,
    );
    let second = std::io::BufReader::new(start).split(b' ').nth(1)?.ok()?;
    str::from_utf8(&second).ok()?.parse().ok()
}
