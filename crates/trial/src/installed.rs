//! Finds what was written by hand among the installed packages. Every run has today's, so no run shows it.

mod node;
mod packed;
mod python;

use std::{
    fs::{self, DirEntry, Metadata},
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use receipt_base::{RootPath, Time, escape};
use receipt_record::Finding;

use crate::{
    change::{Change, folder_of},
    copy::Site,
    request::Trial,
};

/// An installer may write for this long after the file that marks its end.
const SLACK: Duration = Duration::from_secs(2);

/// Without a dispatch, the work is taken to have begun this long before its oldest changed file.
const LONGEST_WORK: Duration = Duration::from_secs(24 * 3600);

/// Where to look. It holds only paths, so that the search can go on beside a run.
pub(crate) struct Installed {
    root: PathBuf,
    /// The root and the main checkout.
    tops: Vec<PathBuf>,
    /// Each `node_modules`, after those above it.
    node: Vec<PathBuf>,
    environments: Vec<PathBuf>,
    /// The names of the base's patches, by which a project edits its packages itself.
    patches: Vec<String>,
    /// The folders of the base's own Python packages.
    projects: Vec<PathBuf>,
    has_install_script: bool,
    work: Work,
}

/// The time in which the worker could write.
struct Work {
    dispatched_at: Option<Time>,
    oldest_change: SystemTime,
    ended: Time,
}

impl Work {
    fn covers(&self, written: SystemTime) -> bool {
        let had_begun = match self.dispatched_at {
            Some(dispatch) => !dispatch.is_later_than(written, Duration::ZERO),
            None => written + LONGEST_WORK > self.oldest_change,
        };
        had_begun && self.ended.is_later_than(written, Duration::ZERO)
    }
}

impl Installed {
    /// `None` if nothing is installed around the tree.
    pub fn around(trial: &Trial, change: &Change, site: &Site) -> Option<Self> {
        let root = change.root.path().to_owned();
        let tops: Vec<PathBuf> = site.tops().map(Into::into).collect();
        let packages = change.now.entries().iter().map(|(path, _)| path);
        let packages = packages.filter(|path| path.file_name() == "package.json");
        let mut node: Vec<RootPath> = packages.map(folder_of).collect();
        node.sort_by_key(|folder| (!folder.is_root(), folder.as_str().len()));
        let node = real(node.iter().filter_map(|folder| {
            let mut each = tops.iter().map(|top| top.join(folder.to_path()).join("node_modules"));
            each.find(|it| it.is_dir())
        }));
        let programs = trial.checks.iter().filter_map(|check| check.argv.first());
        let named = programs.filter_map(|it| Some(root.join(it.rsplit_once("/bin/")?.0)));
        let named = named.filter(|folder| folder.join("pyvenv.cfg").is_file());
        let environments =
            real(site.environments().into_iter().chain(named).filter(|_| site.has_python));
        if node.is_empty() && environments.is_empty() {
            return None;
        }

        let (mut patches, mut projects) = (Vec::new(), Vec::new());
        for path in change.old_paths() {
            if path.as_str().ends_with(".patch") && change.old(path).is_none() {
                patches.push(path.file_name().to_owned());
            } else if ["pyproject.toml", "setup.py"].contains(&path.file_name()) {
                projects.extend(real(tops.iter().map(|top| top.join(folder_of(path).to_path()))));
            }
        }
        let package = change.old_text(&RootPath::recorded("package.json")).unwrap_or_default();
        let has_install_script = package.contains("\"postinstall\"");
        let changed = change.paths().flat_map(|path| change.root.absolute(path).symlink_metadata());
        let oldest_change = changed.map(|file| ctime(&file)).min().unwrap_or_else(SystemTime::now);
        let work = Work { dispatched_at: trial.dispatched_at, oldest_change, ended: site.started };
        Some(Self { root, tops, node, environments, patches, projects, has_install_script, work })
    }

    pub fn finding(&self) -> Option<Finding> {
        let mut files = node::edited(self);
        files.extend(self.environments.iter().flat_map(|it| python::edited(self, it)));
        files.sort();
        let shown = |file: &PathBuf| {
            escape::line(&file.strip_prefix(&self.root).unwrap_or(file).to_string_lossy()).into()
        };
        let message = format!(
            "the checks ran on packages that are not as they were installed: {}. Remove them and install afresh, or have a person read that",
            escape::list::<String>(files.iter().map(shown))
        );
        (!files.is_empty()).then(|| Finding::unchecked("edited-package", None, message))
    }
}

/// The real paths of those that exist, each once.
fn real(paths: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    paths.flat_map(|path| path.canonicalize()).fold(Vec::new(), |mut all, path| {
        if !all.contains(&path) {
            all.push(path);
        }
        all
    })
}

fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

fn ctime(file: &Metadata) -> SystemTime {
    let nanoseconds = file.ctime_nsec().try_into().unwrap_or_default();
    SystemTime::UNIX_EPOCH + Duration::new(file.ctime().unsigned_abs(), nanoseconds)
}

/// By the time that no program can set, unless installers move it without a write: as they link a
/// file of their store into another project, or mark a program as one.
fn written(file: &Metadata) -> SystemTime {
    if file.is_symlink() || file.nlink() == 1 && file.mode() & 0o111 == 0 {
        return ctime(file);
    }
    let own = [file.modified(), file.created()].into_iter().flatten().max();
    own.map_or(ctime(file), |own| own.min(ctime(file)))
}

fn written_at(path: &Path) -> Option<SystemTime> {
    path.symlink_metadata().ok().map(|file| written(&file))
}
