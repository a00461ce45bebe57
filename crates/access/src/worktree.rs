//! Git's linked worktrees, read from git's own files. Running git could run what a worker configured.

use std::path::{Path, PathBuf};

use receipt_base::input;

const POINTER: input::Limit = input::Limit { what: "a worktree's link", mib: 1 };

/// The path that the small file `file` holds after `prefix`, relative to the folder it is in.
fn follow(file: &Path, prefix: &str) -> Option<PathBuf> {
    let bytes = file.is_file().then(|| input::read(file, POINTER).ok())??;
    file.parent()?.join(input::text(&bytes).strip_prefix(prefix)?.trim()).canonicalize().ok()
}

/// Whether `folder` is a linked worktree. The repository must point back: a `.git` file alone hides nothing.
pub fn is_linked(folder: &Path) -> bool {
    let dot_git = folder.join(".git");
    let back = follow(&dot_git, "gitdir:").and_then(|admin| follow(&admin.join("gitdir"), ""));
    back.is_some_and(|back| dot_git.canonicalize().is_ok_and(|real| real == back))
}

/// Git's folder for the checkout at `folder`, and the one that all of its worktrees share.
pub(crate) fn git_dirs(folder: &Path) -> Option<(PathBuf, PathBuf)> {
    let dot_git = folder.join(".git");
    let is_folder = dot_git.join("HEAD").exists();
    let own = if is_folder { dot_git.canonicalize().ok()? } else { follow(&dot_git, "gitdir:")? };
    Some((own.clone(), follow(&own.join("commondir"), "").unwrap_or(own)))
}

fn common_folder(folder: &Path) -> Option<PathBuf> {
    git_dirs(folder).map(|(_, common)| common)
}

/// The real paths of the other worktrees of the repository at `folder`, the main one included.
pub fn others(folder: &Path) -> Vec<PathBuf> {
    let Some(common) = common_folder(folder) else { return Vec::new() };
    let admins = common.join("worktrees").read_dir().into_iter().flatten().flatten();
    let linked = admins
        .filter_map(|admin| Some(follow(&admin.path().join("gitdir"), "")?.parent()?.to_owned()));
    let main = common.parent().filter(|_| common.ends_with(".git")).map(Path::to_owned);
    // A worker can write these links on its own side, so each must be borne out from the other.
    let is_ours =
        |other: &PathBuf| is_linked(other) && common_folder(other).is_some_and(|its| its == common);
    let (own, mut others): (Vec<_>, Vec<_>) =
        linked.filter(is_ours).chain(main).partition(|other| other == folder);
    others.sort();
    if own.is_empty() { Vec::new() } else { others }
}
