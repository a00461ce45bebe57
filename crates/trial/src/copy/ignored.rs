//! Brings into a copy what git ignores: what is installed is lent, caches stay behind, the rest is copied.

use std::{
    collections::{HashSet, VecDeque},
    fs, io,
    os::unix::fs::{MetadataExt, symlink},
    path::Path,
    time::{Duration, SystemTime},
};

use receipt_access::{Content, SCRATCH, resolve, worktree};
use receipt_base::{RootPath, Time, input};

use super::{Paths, Site, cargo, file::copy_with_time, node, python};
use crate::{
    change::{Change, extension, folder_of},
    edits::Edits,
};

/// Made again by whatever needs them, and wrong for other code.
const CACHES: &str = "__pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .coverage \
    .nyc_output .eslintcache .vite .turbo .nx .gradle .cache .DS_Store .phpunit.cache htmlcov";

/// Past either limit, the rest of an ignored folder is lent by links, and cannot be written.
const MOST_FILES: usize = 5_000;
const MOST_BYTES: u64 = 256 << 20;

/// How many ignored paths are looked at, the topmost first, for one that a pass may need.
const MOST_LOOKED_AT: usize = 50_000;

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    LeftOut,
    Repository,
    Packages,
    /// Installed, and with no links into the tree.
    Installed,
    Target,
    Other,
}

fn sort(site: &Site, path: &RootPath) -> Sort {
    let (found, name) = (site.workspace.root.absolute(path), path.file_name());
    let is_ours = path.as_str() == SCRATCH || found == site.home;
    match name {
        _ if is_ours || CACHES.split(' ').any(|cache| cache == name) => Sort::LeftOut,
        ".git" => Sort::Repository,
        _ if !found.is_dir() => Sort::Other,
        "node_modules" => Sort::Packages,
        _ if worktree::is_linked(&found) => Sort::LeftOut,
        _ if python::is_environment(&found) => Sort::Installed,
        _ if cargo::is_target(&found) => Sort::Target,
        _ => Sort::Other,
    }
}

/// The topmost paths in the root that hold nothing of the tree.
fn outside_the_tree(change: &Change) -> Vec<RootPath> {
    let mut folders = HashSet::from(["."]);
    for (path, _) in change.now.entries() {
        folders.extend(path.as_str().match_indices('/').map(|(at, _)| &path.as_str()[..at]));
    }
    let is_outside =
        |path: &RootPath| change.now.get(path).is_none() && !folders.contains(path.as_str());
    let entries = folders.iter().flat_map(|folder| entries(change, &RootPath::recorded(*folder)));
    entries.filter(is_outside).collect()
}

fn entries(change: &Change, folder: &RootPath) -> Vec<RootPath> {
    let entries = fs::read_dir(change.root.absolute(folder)).into_iter().flatten().flatten();
    entries.map(|entry| folder.join(&entry.file_name())).collect()
}

/// The git-ignored files that were there before any check ran and are `wanted`, apart from tools' own.
pub(crate) fn ignored_files(
    site: &Site,
    change: &Change,
    wanted: impl Fn(&RootPath) -> bool,
) -> Vec<RootPath> {
    let (mut paths, mut files) = (VecDeque::from(outside_the_tree(change)), Vec::new());
    for _ in 0..MOST_LOOKED_AT {
        let Some(path) = paths.pop_front() else { break };
        let found = change.root.absolute(&path);
        if sort(site, &path) != Sort::Other || site.workspace.own_files().contains(&path) {
            continue;
        }
        if found.is_dir() && !found.is_symlink() {
            paths.extend(entries(change, &path));
        } else if wanted(&path) && written_after(&found, site.started) == Some(false) {
            files.push(path);
        }
    }
    files.sort();
    files
}

/// Whether an ignored file is taken in the place of a module of the tree, or as a part of one.
pub(crate) fn is_loaded_unnamed(change: &Change, path: &RootPath) -> bool {
    let has = |parts: [&str; 2]| change.now.get(&RootPath::recorded(parts.concat())).is_some();
    let stem = |ending| path.as_str().strip_suffix(ending);
    let is_written_go = || {
        let is_beside = |it: &RootPath| extension(it) == "go" && change.now.get(it).is_some();
        let text = || change.root.read_whole(path, 1).ok();
        entries(change, &folder_of(path)).iter().any(is_beside)
            && text().is_some_and(|it| !input::text(&it.made).contains("DO NOT EDIT"))
    };
    stem("/__init__.py").is_some_and(|module| has([module, ".py"]))
        || stem(".js").is_some_and(|module| has([module, "/index.js"]))
        || stem(".go").is_some() && is_written_go()
}

/// The changed links to a file that is no part of the tree.
pub(crate) fn links_out(change: &Change) -> Vec<RootPath> {
    let leads_out = |path: &&RootPath| {
        let target = resolve(&change.root.absolute(path));
        let within = target.strip_prefix(change.root.path()).map(RootPath::from_relative);
        target.is_file() && !within.is_ok_and(|it| change.now.get(&it).is_some())
    };
    let is_link = |path: &&RootPath| matches!(change.now.get(path), Some(Content::Link(_)));
    change.paths().filter(is_link).filter(leads_out).cloned().collect()
}

/// By the time that no program can set.
pub(crate) fn written_after(path: &Path, instant: Time) -> Option<bool> {
    let found = path.symlink_metadata().ok()?;
    let since_epoch =
        Duration::new(found.ctime().try_into().ok()?, found.ctime_nsec().try_into().ok()?);
    Some(!instant.is_later_than(SystemTime::UNIX_EPOCH + since_epoch, Duration::ZERO))
}

pub(super) fn bring(
    site: &Site,
    change: &Change,
    edits: &Edits,
    paths: &Paths,
    before: Time,
) -> io::Result<()> {
    let target = cargo::usual_target(site.workspace.root.path(), site.main.as_deref());
    if let Some(target) = target.as_ref().filter(|_| change.is_gone(&RootPath::recorded("target")))
    {
        cargo::seed(target, &paths.copy.join("target"), paths)?;
    }
    let borrowed =
        site.main.iter().flat_map(|main| site.borrowed.iter().map(move |path| (main, path)));
    for (main, path) in borrowed {
        let (from, to) = (resolve(&main.join(path.to_path())), paths.copy.join(path.to_path()));
        // The worktree's own link to it, which no rule for a folder ignores.
        let _ = fs::remove_file(&to);
        if path.file_name() == "node_modules" {
            node::lend(&from, &to, paths)
        } else {
            symlink(from, to)
        }?;
    }
    let (mut waiting, mut files, mut bytes) = (VecDeque::from(outside_the_tree(change)), 0, 0);
    while let Some(path) = waiting.pop_front() {
        let (from, to) = (change.root.absolute(&path), paths.copy.join(path.to_path()));
        let Ok(found) = from.symlink_metadata() else { continue };
        let is_taken = to.symlink_metadata().is_ok_and(|there| !(there.is_dir() && found.is_dir()));
        // The folder may be one that only the change has, or a link in the base.
        let has_place = to
            .parent()
            .is_some_and(|folder| folder.canonicalize().is_ok_and(|real| real == folder));
        if is_taken || !has_place || edits.0.contains_key(&path) || site.borrowed.contains(&path) {
            continue;
        }
        let is_past_limit = files > MOST_FILES || bytes + found.len() > MOST_BYTES;
        match sort(site, &path) {
            Sort::LeftOut => {}
            // Unconfined, a test that uses git could write the user's index.
            Sort::Repository if !site.is_confined => {}
            Sort::Target if Some(resolve(&from)) == target => {}
            Sort::Target => cargo::seed(&from, &to, paths)?,
            Sort::Packages => node::lend(&resolve(&from), &to, paths)?,
            Sort::Repository if found.is_file() => copy_with_time(&from, &to)?,
            Sort::Repository | Sort::Installed => symlink(paths.original(&resolve(&from)), to)?,
            Sort::Other
                if found
                    .created()
                    .is_ok_and(|time| !before.is_later_than(time, Duration::ZERO)) => {}
            Sort::Other if found.is_dir() && (!is_past_limit || to.exists()) => {
                fs::create_dir_all(to)?;
                waiting.extend(entries(change, &path));
            }
            Sort::Other if !found.is_dir() && written_after(&from, before) != Some(false) => {}
            Sort::Other if found.is_symlink() => paths.link(&from.read_link()?, &to)?,
            Sort::Other if is_past_limit || !found.is_file() => symlink(paths.original(&from), to)?,
            Sort::Other => {
                (files, bytes) = (files + 1, bytes + found.len());
                match copy_with_time(&from, &to) {
                    // A check could not read it in the root either.
                    Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {}
                    copied => copied?,
                }
            }
        }
    }
    Ok(())
}
