//! A `node_modules` holds no hashes of its files, so an edit shows by its time: it is later than the install.

use std::{
    fs::DirEntry,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use receipt_access::parallel;

use super::{Installed, SLACK, entries, packed, written, written_at};

/// npm, pnpm and Yarn write one of these as an install ends. Bun writes none.
const END_MARKS: [&str; 4] =
    [".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml"];

/// What Node may load. A program may have no ending.
const CODE: [&str; 4] = ["js", "cjs", "mjs", "json"];

/// Its own tool fills it with code, long after the install.
const GENERATED: &str = "@prisma/client";

/// So many packages that are later than the mark, each as a whole, are a copy or another tool's install.
const MANY: usize = 3;

/// How long a copy of one package, or a project's `postinstall`, may take.
const STEP: Duration = Duration::from_secs(60);

/// How long an install may take over one package.
const LONGEST_INSTALL: Duration = Duration::from_secs(30 * 60);

/// The files of one package, but not of those within it.
#[derive(Default)]
struct Package {
    files: Vec<File>,
}

struct File {
    path: PathBuf,
    written: SystemTime,
    /// It is a link to a file in a store, and has that file's age.
    is_shared: bool,
}

impl Package {
    fn times(&self) -> impl Iterator<Item = SystemTime> {
        self.files.iter().map(|file| file.written)
    }
}

pub(super) fn edited(installed: &Installed) -> Vec<PathBuf> {
    let (mut edited, mut above) = (Vec::new(), None);
    for folder in &installed.node {
        let marks = END_MARKS.map(|name| written_at(&folder.join(name)));
        let mark = marks.into_iter().flatten().max();
        // No installer leaves a module here, and Node takes one before the package of its name.
        let loose = entries(folder).filter(is_code).filter(|it| it.path().is_file()).flat_map(file);
        edited.extend(loose.filter(|it| installed.work.covers(it.written)).map(|it| it.path));
        let mut packages = read(installed, folder);
        // With no mark, a link that an install has added cannot be told from one that it has not.
        if mark.is_some() {
            packages
                .push(Package { files: entries(&folder.join(".bin")).flat_map(file).collect() });
        }
        let Some(end) = end_of_install(mark, &packages).max(above.filter(|_| mark.is_none()))
        else {
            continue;
        };
        above = above.or(Some(end));
        let end = end + if installed.has_install_script { STEP } else { SLACK };
        let is_npm = marks[0] == mark && mark.is_some();
        let late = packages.iter().flat_map(|package| later(package, end, is_npm));
        let late = late.filter(|file| installed.work.covers(file.written));
        let mut late = late.map(|file| file.path.clone()).collect();
        packed::clear_unchanged(folder, &mut late);
        edited.append(&mut late);
    }
    edited
}

fn end_of_install(mark: Option<SystemTime>, packages: &[Package]) -> Option<SystemTime> {
    let end = |package: &Package| {
        let first = package.times().min().filter(|first| Some(*first) > mark)?;
        package.times().filter(|time| *time < first + STEP).max()
    };
    let ends: Vec<_> = packages.iter().filter_map(end).collect();
    if mark.is_some() && ends.len() < MANY { mark } else { ends.into_iter().max() }
}

/// npm replaces a package whole, so there an edit stands out even after a later install.
fn later(package: &Package, end: SystemTime, is_npm: bool) -> impl Iterator<Item = &File> {
    let is_unpacked = move |file: &File| is_npm && !file.is_shared;
    let first = package.files.iter().filter(|it| is_unpacked(it)).map(|it| it.written).min();
    package.files.iter().filter(move |file| {
        file.written > end
            || is_unpacked(file) && first.is_some_and(|it| file.written > it + LONGEST_INSTALL)
    })
}

/// Every package at any depth. Links lead to the workspace's own, or to others that are found anyway.
fn read(installed: &Installed, modules: &Path) -> Vec<Package> {
    let stores = [".pnpm", ".bun"].map(|store| modules.join(store));
    let stored = stores.iter().flat_map(|store| entries(store));
    let mut waiting: Vec<_> = stored.map(|entry| entry.path().join("node_modules")).collect();
    waiting.push(modules.into());
    let mut all = Vec::new();
    while !waiting.is_empty() {
        let mut folders: Vec<_> = waiting.drain(..).flat_map(|it| packages_in(&it)).collect();
        folders.retain(|(name, _)| !is_edited_by_the_project(name, &installed.patches));
        for (package, within) in parallel::map(&folders, |(_, folder)| read_package(folder)) {
            all.push(package);
            waiting.extend(within);
        }
    }
    all
}

fn packages_in(modules: &Path) -> Vec<(String, PathBuf)> {
    let folders = |folder: &Path| {
        let found = entries(folder).filter(|it| it.file_type().is_ok_and(|kind| kind.is_dir()));
        let named = found.map(|it| (it.file_name().to_string_lossy().into_owned(), it.path()));
        named.filter(|(name, _)| !name.starts_with('.')).collect::<Vec<_>>()
    };
    let scoped = |(scope, folder): (String, PathBuf)| match scope.starts_with('@') {
        true => {
            folders(&folder).into_iter().map(|it| (format!("{scope}/{}", it.0), it.1)).collect()
        }
        false => vec![(scope, folder)],
    };
    folders(modules).into_iter().flat_map(scoped).collect()
}

/// `patch-package` names a patch `@scope+name+1.0.0.patch`.
fn is_edited_by_the_project(name: &str, patches: &[String]) -> bool {
    let start = format!("{}+", name.replace('/', "+"));
    name == GENERATED || patches.iter().any(|patch| patch.starts_with(&start))
}

/// The package, and each `node_modules` within it. Caches lie in folders that start with a dot.
fn read_package(folder: &Path) -> (Package, Vec<PathBuf>) {
    let (mut package, mut within, mut waiting) = (Package::default(), vec![], vec![folder.into()]);
    while let Some::<PathBuf>(folder) = waiting.pop() {
        for entry in entries(&folder) {
            let name = entry.file_name();
            match entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                _ if name.as_encoded_bytes().starts_with(b".") => {}
                true if name == "node_modules" => within.push(entry.path()),
                true => waiting.push(entry.path()),
                false if is_code(&entry) => package.files.extend(file(entry)),
                false => {}
            }
        }
    }
    (package, within)
}

fn is_code(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    match Path::new(&name).extension() {
        _ if name.as_encoded_bytes().starts_with(b".") => false,
        Some(ending) => CODE.iter().any(|it| ending == *it),
        None => entry.path().parent().is_some_and(|folder| folder.ends_with("bin")),
    }
}

fn file(entry: DirEntry) -> Option<File> {
    let found = entry.metadata().ok()?;
    let is_shared = found.nlink() > 1 || found.is_symlink();
    Some(File { path: entry.path(), written: written(&found), is_shared })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The times, in seconds, of the files that count as edits.
    fn edits(mark: Option<u64>, packages: &[&[u64]]) -> Vec<u64> {
        let at = |seconds| SystemTime::UNIX_EPOCH + Duration::from_secs(seconds);
        let file = |time: &u64| File { path: "".into(), written: at(*time), is_shared: false };
        let package = |times: &&[u64]| Package { files: times.iter().map(file).collect() };
        let packages: Vec<_> = packages.iter().map(package).collect();
        let end = end_of_install(mark.map(at), &packages).unwrap() + SLACK;
        let late = packages.iter().flat_map(|package| later(package, end, mark.is_some()));
        late.map(|file| file.written.duration_since(at(0)).unwrap().as_secs()).collect()
    }

    #[test]
    fn an_edit_is_told_from_a_slow_install_a_second_one_and_a_copy() {
        let none: [u64; 0] = [];
        assert_eq!(edits(Some(300), &[&[1, 290], &[5, 301]]), none);
        assert_eq!(edits(Some(9000), &[&[1, 2], &[8990, 8999]]), none);
        assert_eq!(edits(Some(10), &[&[1, 2], &[11, 20], &[21, 30], &[31, 50]]), none);
        assert_eq!(edits(None, &[&[1, 2], &[500, 510]]), none);

        assert_eq!(edits(Some(10), &[&[1, 2, 15], &[3]]), [15]);
        assert_eq!(edits(Some(10), &[&[1, 2], &[40, 41]]), [40, 41]);
        assert_eq!(edits(Some(9000), &[&[1, 2, 8000], &[8990]]), [8000]);
        assert_eq!(edits(Some(10), &[&[1, 99], &[11], &[21], &[31]]), [99]);
        assert_eq!(edits(None, &[&[1, 2, 700], &[500, 510]]), [700]);
    }
}
