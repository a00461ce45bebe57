//! Which files the receipt of a run is bound to, and in which state.
//!
//! What a run writes is bound as the run left it. The sources of a run of tests are bound as it found
//! them, so one that was edited meanwhile makes the receipt stale.

use std::{
    collections::{HashMap, HashSet},
    time::SystemTime,
};

use receipt_access::{
    Change, DoorError, Edit, Fault, Manifest, PassedOver, Stamp, Tree, Walk, Workspace,
    git::Repository,
};
use receipt_base::{Failure, RootPath};
use receipt_record::{RunRequest, Scope};
use receipt_runners::files::{self, Role};

/// Beyond this many, files that are tracked and ignored are named by their folders.
const MAX_TRACKED: usize = 1000;

/// The sources as they were when the command started.
pub(super) struct Before<'a> {
    workspace: &'a Workspace,
    sources: Manifest,
    /// Those of their stamps that any later write must change.
    stamps: HashMap<RootPath, Stamp>,
    /// Files that git tracks although it is told to ignore them.
    tracked: Vec<RootPath>,
}

impl<'a> Before<'a> {
    /// A tree that cannot be walked is refused here, before the command has run.
    pub fn take(
        workspace: &'a Workspace,
        request: &RunRequest,
        may_test: bool,
    ) -> Result<Self, Failure> {
        let root = &workspace.root;
        let mut scope = request.scope();
        scope.paths.extend((may_test && !request.covers_root()).then(RootPath::root));
        let started = SystemTime::now();
        let mut tree = Walk::new(root, &scope)?.with_stamps(may_test).run()?;
        let tracked = tracked_and_ignored(workspace, &tree);
        let named = Scope { paths: tracked.clone(), ..scope };
        tree.entries.extend(Walk::new(root, &named)?.run()?.entries);
        // An input that is not there yet, or is no file, is for the run to make.
        tree.entries.retain(|it| {
            may_test
                && files::is_source(it.path.as_str())
                && (it.stamp.is_some() || root.is_file(&it.path))
        });
        let stamps = tree.entries.iter().filter_map(|entry| {
            Some((entry.path.clone(), entry.stamp.filter(|stamp| stamp.settled_by(started))?))
        });
        Ok(Self {
            workspace,
            stamps: stamps.collect(),
            sources: Manifest::of(root, &tree)?,
            tracked,
        })
    }

    /// Completes the request's scope. Gives the manifest, and the sources that changed during the run.
    pub fn bind(
        self,
        request: &mut RunRequest,
        reports: &[RootPath],
        is_of_tests: bool,
    ) -> Result<(Manifest, Vec<RootPath>), Failure> {
        let root = &self.workspace.root;
        if let Some(input) = request.inputs.iter().find(|input| !root.absolute(input).exists()) {
            return Err(DoorError { path: input.clone(), fault: Fault::Missing }.into());
        }
        self.widen(request, is_of_tests);
        request.except = self.workspace.own_files_within(&request.scope().paths);
        let mut tree =
            Walk::new(root, &request.scope())?.with_stamps(!self.stamps.is_empty()).run()?;

        // A report is what the run made, not what it tested, and running it again rewrites it.
        let is_file =
            |path: &&RootPath| !root.is_folder(path) && reports.iter().all(|it| it == *path);
        let named = request.junit.as_ref().filter(is_file);
        let reports: HashSet<_> = reports.iter().chain(named).collect();
        let others = tree.entries.extract_if(.., |entry| reports.contains(&entry.path));
        request.except.extend(others.map(|entry| entry.path).filter(|path| Some(path) != named));
        request.except.extend(named.cloned());

        let untouched = tree
            .entries
            .iter()
            .filter(|it| it.stamp.is_some() && self.stamps.get(&it.path) == it.stamp.as_ref());
        let known =
            untouched.filter_map(|it| Some((it.path.clone(), self.sources.get(&it.path)?.clone())));
        let after = Manifest::of_with(root, &tree, Some(&known.collect()))?;
        let is_edit = |change: &Change| match change.edit {
            Edit::Added => {
                files::role(change.path.as_str()) == Role::Test
                    && root.is_file(&change.path)
                    && !root.is_symlink(&change.path)
            }
            Edit::Changed | Edit::Removed => !request.except.contains(&change.path),
        };
        let changes = if is_of_tests { self.sources.changes(&after) } else { Vec::new() };
        let edited: Vec<_> =
            changes.into_iter().filter(is_edit).map(|change| change.path).collect();
        if edited.is_empty() {
            return Ok((after, edited));
        }
        let as_left =
            after.entries().iter().filter(|(path, _)| edited.binary_search(path).is_err());
        let as_found =
            self.sources.entries().iter().filter(|(path, _)| edited.binary_search(path).is_ok());
        Ok((as_left.chain(as_found).cloned().collect(), edited))
    }

    /// Tests may read any file, so for them an input only adds to the root.
    fn widen(&self, request: &mut RunRequest, is_of_tests: bool) {
        let is_within = |path: &&RootPath| {
            is_of_tests
                || request
                    .scope()
                    .paths
                    .iter()
                    .any(|it| it.is_root() || path.to_path().starts_with(it.to_path()))
        };
        let tracked: Vec<_> = self
            .tracked
            .iter()
            .filter(is_within)
            .filter(|it| !request.inputs.contains(it))
            .cloned()
            .collect();
        let needs_root = match request.inputs.is_empty() {
            true => !tracked.is_empty(),
            false => is_of_tests && !request.covers_root(),
        };
        request.inputs.splice(..0, needs_root.then(RootPath::root));
        request.inputs.extend(tracked);
    }
}

/// Outside a repository, or with no git, there are none.
fn tracked_and_ignored(workspace: &Workspace, tree: &Tree) -> Vec<RootPath> {
    let root = &workspace.root;
    let ignored = tree.passed_over.iter().filter(|(_, why)| *why == PassedOver::Ignored);
    let ignored: HashMap<_, _> = ignored.map(|(path, _)| (path.as_str(), path)).collect();
    let repository = (!ignored.is_empty()).then(|| Repository::open(root.path()).ok()).flatten();
    let index = repository.and_then(|repository| repository.index().ok()).unwrap_or_default();
    let ignored_part = |path: &str| {
        let mut ways = path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]);
        ways.find_map(|way| ignored.get(way).copied())
    };
    // Python rewrites a compiled module whenever it likes.
    let is_kept = |path: &RootPath| {
        !path.as_str().ends_with(".pyc") && root.is_file(path) && !root.is_symlink(path)
    };
    let files = index
        .into_iter()
        .filter_map(|entry| Some((ignored_part(entry.path.as_str())?, entry.path)));
    let files: Vec<_> = files.filter(|(_, path)| is_kept(path)).collect();
    let is_many = files.len() > MAX_TRACKED;
    let mut paths: Vec<_> =
        files.into_iter().map(|(part, path)| if is_many { part.clone() } else { path }).collect();
    paths.dedup();
    paths
}
