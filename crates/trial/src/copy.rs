//! Makes a copy of the tree, with edits, in which a check tests the copy and not the original.
//!
//! Each file of the tree is copied, and so is newer than anything that was built from it. What is
//! installed is lent by symlinks, and those that lead back into the tree lead into the copy.

mod cargo;
mod file;
mod ignored;
mod node;
mod place;
mod python;
mod site;

use std::{
    collections::BTreeSet,
    fs::{self, File, Permissions},
    io,
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
};

use receipt_access::{Content, parallel};
use receipt_base::{RootPath, Time};
use receipt_runners::files;

pub(crate) use ignored::{ignored_files, is_loaded_unnamed, links_out, written_after};
pub(crate) use place::clear_abandoned;
pub(crate) use python::site_packages_of;
pub(crate) use site::Site;

use crate::{
    change::{Change, Old},
    edits::{Edits, Put},
};
use place::Place;

/// A root with more neighbours than this lies in no folder of projects that use each other.
const MOST_NEIGHBOURS: usize = 200;

pub(crate) struct Copy {
    _place: Place,
    pub paths: Paths,
}

/// Where things are for this process, and for a program that runs in the copy.
pub(crate) struct Paths {
    pub copy: PathBuf,
    /// The copy, as the program sees it.
    pub seen: PathBuf,
    pub root: PathBuf,
    /// The root, as the program sees it.
    pub root_seen: PathBuf,
    /// The checkout that a linked worktree was made from.
    pub main: Option<PathBuf>,
}

impl Paths {
    /// Where the program finds the original of a real path.
    fn original(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.root).map_or_else(|_| path.into(), |rest| self.root_seen.join(rest))
    }

    /// The copy's own version of a path in the root or in the main checkout.
    fn own(&self, path: &Path) -> Option<PathBuf> {
        let tops = [Some(&self.root), self.main.as_ref()];
        let rest = tops.into_iter().flatten().find_map(|top| path.strip_prefix(top).ok())?;
        Some(self.seen.join(rest).components().collect())
    }

    fn link(&self, target: &Path, at: &Path) -> io::Result<()> {
        symlink(self.own(target).as_deref().unwrap_or(target), at)
    }
}

impl Copy {
    /// Git-ignored files that were written after `before` are left out.
    pub fn make(site: &Site, change: &Change, edits: &Edits, before: Time) -> io::Result<Self> {
        let place = Place::new(site.workspace)?;
        let root = site.workspace.root.path().to_owned();
        let copy = place.path().join("tree").join(root.file_name().unwrap_or("root".as_ref()));
        fs::create_dir_all(&copy)?;
        let (seen, root_seen) = match site.can_mount {
            true => (root.clone(), place.path().join("original")),
            false => (copy.clone(), root.clone()),
        };
        let paths = Paths { copy, seen, root, root_seen, main: site.main.clone() };
        if site.can_mount {
            fs::create_dir(&paths.root_seen)?;
        } else {
            link_neighbours(&paths);
        }
        copy_tree(site, change, edits, &paths)?;
        ignored::bring(site, change, edits, &paths, before)?;
        Ok(Self { _place: place, paths })
    }
}

/// For dependencies by a path such as `../shared`.
fn link_neighbours(paths: &Paths) {
    let neighbours = paths.root.parent().and_then(|parent| fs::read_dir(parent).ok());
    let neighbours: Vec<_> =
        neighbours.into_iter().flatten().flatten().take(MOST_NEIGHBOURS).collect();
    for neighbour in neighbours.iter().filter(|it| it.path().is_dir() && it.file_name() != ".git") {
        let _ = symlink(neighbour.path(), paths.copy.with_file_name(neighbour.file_name()));
    }
}

fn copy_tree(site: &Site, change: &Change, edits: &Edits, paths: &Paths) -> io::Result<()> {
    let entries = change.now.entries().iter().filter(|(path, _)| !edits.0.contains_key(path));
    let entries: Vec<_> = entries.collect();
    let put = || edits.0.iter().filter(|(_, put)| **put != Put::Nothing);
    let all = entries.iter().map(|(path, _)| path).chain(put().map(|(path, _)| path));
    let folders: BTreeSet<_> =
        all.filter_map(|path| Some(path.as_str().rsplit_once('/')?.0)).collect();
    // With every folder made before any link, nothing is ever written through a link.
    for folder in folders {
        fs::create_dir_all(inside(&paths.copy, &RootPath::recorded(folder))?)?;
    }
    let (root, started) = (change.root, site.started);
    let copied = parallel::map(&entries, |(path, content)| {
        let (from, to) = (root.absolute(path), inside(&paths.copy, path)?);
        let digest = match content {
            Content::Link(target) => return paths.link(&RootPath::recorded(target).to_path(), &to),
            Content::File(digest) => digest,
        };
        let is_touched = ignored::written_after(&from, started).unwrap_or(true);
        let is_same = || root.digest(path).is_ok_and(|now| now.digest == *digest);
        // Tests may rewrite their own data and a lockfile, as they would in any run.
        if is_touched && files::is_source(path.as_str()) && !is_same() {
            return Err(io::Error::other(format!("{path} changed while the checks ran")));
        }
        if is_touched && !root.is_file(path) { Ok(()) } else { copy_anew(&from, &to) }
    });
    copied.into_iter().collect::<io::Result<()>>()?;
    put().try_for_each(|(path, put)| write(change, path, put, paths))
}

/// Some systems keep a file's time when they copy it.
fn copy_anew(from: &Path, to: &Path) -> io::Result<()> {
    fs::copy(from, to)?;
    if cfg!(target_os = "linux") {
        Ok(())
    } else {
        File::open(to)?.set_modified(std::time::SystemTime::now())
    }
}

fn write(change: &Change, path: &RootPath, put: &Put, paths: &Paths) -> io::Result<()> {
    let to = inside(&paths.copy, path)?;
    // A folder of new files stands where the base had this file.
    if to.symlink_metadata().is_ok_and(|found| found.is_dir()) {
        fs::remove_dir_all(&to)?;
    }
    let old = match put {
        Put::Nothing => None,
        Put::Text(text) => {
            return io::Write::write_all(&mut File::create_new(to)?, text.as_bytes());
        }
        Put::OldOf(old) => change.old(old),
    };
    match old {
        Some(Old::Link(target)) => paths.link(&RootPath::recorded(target).to_path(), &to),
        Some(Old::File { bytes, executable }) => {
            let mut file = File::create_new(to)?;
            change.write(bytes, &mut file)?;
            file.set_permissions(Permissions::from_mode(if *executable { 0o755 } else { 0o644 }))
        }
        _ => Ok(()),
    }
}

/// A commit can hold a path that leads anywhere.
fn inside(copy: &Path, path: &RootPath) -> io::Result<PathBuf> {
    match path.as_str().split('/').any(|part| ["", ".."].contains(&part)) {
        true => Err(io::Error::other(format!("{path} leads out of the root"))),
        false => Ok(copy.join(path.to_path())),
    }
}
