//! The tree as it is before the work.

use std::time::SystemTime;

use receipt_access::{
    Committed, Content, DoorError, Edit, Entry, Globs, Manifest, Root, Stamp, Tree, Trust, Watch,
    Workspace, parallel,
};
use receipt_base::{Failure, RootPath};
use receipt_issue::measure_file;
use receipt_record::{Authentic, Baseline, Contract, Hold, Prior, Terms};

use crate::{
    checkout,
    draft::BadContract,
    originals::Kept,
    roles::{Roles, output_globs},
    scan::{Scan, Size},
    survey,
};

pub struct Taken {
    pub manifest: Manifest,
    pub baseline: Baseline,
}

pub fn take(root: &Root, hold: &Hold, terms: &Terms, roles: &Roles) -> Result<Taken, Failure> {
    // Stamps come before digests, so a file that changes in between has a stamp that no longer fits.
    let (started, watch) = (SystemTime::now(), Watch::now(root));
    let from_git = || {
        let (head, branches) = checkout::tips(root);
        (head, branches, Committed::read(root, head.as_ref()).ok())
    };
    let ((head, branches, committed), tree) =
        parallel::both(from_git, || watch.walk(root, &roles.named));
    let mut tree = tree?;
    tree.add_tracked(root, committed.iter().flat_map(Committed::tracked));
    let scan = Scan::of(Manifest::of(root, &tree)?, &tree.entries);
    let stamp_of = |entry: &Entry| {
        entry
            .stamp
            .filter(|stamp| stamp.settled_by(started))
            .map_or([0; Stamp::BYTES], Stamp::to_bytes)
    };
    let listed = tree.entries.iter().filter(|entry| scan.manifest.get(&entry.path).is_some());
    let stamps: Vec<u8> = listed.flat_map(stamp_of).collect();

    // Only the trial needs old contents, and only a check is tried.
    let kept = (!terms.checks.is_empty()).then(|| uncommitted(root, &tree, committed.as_ref()));
    let kept = kept.transpose()?.filter(|kept| !kept.packed.is_empty());
    let baseline = Baseline {
        oddities: survey::oddities(&tree).into_iter().map(|(path, _)| path).collect(),
        ignore: tree.ignore_files,
        exclude: watch.exclude,
        head: head.map(String::from),
        branches,
        commit: None,
        stamps: Some(hold.put_manifest(&stamps)?),
        sizes: Some(hold.put_manifest(&scan.packed_sizes())?),
        kept: kept.map(|kept| hold.put_manifest(&kept.packed)).transpose()?,
        priors: priors(root, scan.manifest.entries().iter(), &guarded(terms)?)?,
    };
    Ok(Taken { manifest: scan.manifest, baseline })
}

fn uncommitted(root: &Root, tree: &Tree, committed: Option<&Committed>) -> Result<Kept, DoorError> {
    let changes = committed.map(|it| it.compare(root, &tree.entries, Trust::Index)).transpose()?;
    let changes = changes.map(|compared| compared.changes);
    let differs = |entry: &&Entry| {
        changes.as_ref().is_none_or(|changes| {
            let at = changes.binary_search_by(|change| change.path.cmp(&entry.path));
            at.is_ok_and(|at| changes[at].edit != Edit::Removed)
        })
    };
    let files = tree.entries.iter().filter(|entry| entry.link.is_none()).filter(differs);
    Ok(Kept::take(root, files.map(|entry| (&entry.path, Size::of(entry).bytes))))
}

/// The baseline of `earlier`, fitted to new terms. A git-ignored path that only the new terms name is taken as it is now.
pub fn carry_over(
    workspace: &Workspace,
    hold: &Hold,
    earlier: &Authentic<Contract>,
    terms: &Terms,
    roles: &Roles,
) -> Result<Taken, Failure> {
    let (root, store) = (&workspace.root, workspace.home.store());
    let (before, mut baseline) = (Scan::baseline_of(store, earlier)?, earlier.baseline.clone());
    let watch = survey::watch_of(&baseline);
    let old_view = watch.walk(root, &Roles::new(&earlier.terms)?.named)?;
    let mut new_view = watch.walk(root, &roles.named)?;
    new_view.entries.retain(|Entry { path, .. }| {
        old_view.entries.binary_search_by(|entry| entry.path.cmp(path)).is_err()
            && !roles.is_output(path)
    });
    let newly_named = Scan::of(Manifest::of(root, &new_view)?, &new_view.entries);
    let scan: Scan = before.files().chain(newly_named.files()).collect();
    if scan.manifest != before.manifest {
        baseline.stamps = None;
        baseline.sizes =
            baseline.sizes.map(|_| hold.put_manifest(&scan.packed_sizes())).transpose()?;
    }
    if baseline.kept.is_none() && !terms.checks.is_empty() {
        // Of what the first dispatch had no need to keep, the unchanged part is still here.
        let head = baseline.head.as_deref().and_then(|head| head.parse().ok());
        let committed = Committed::read(root, head.as_ref()).ok();
        baseline.kept =
            Some(hold.put_manifest(&uncommitted(root, &old_view, committed.as_ref())?.packed)?);
    }

    let manifest = scan.manifest;
    let unmeasured = manifest
        .entries()
        .iter()
        .filter(|(path, _)| baseline.priors.iter().all(|prior| prior.path != *path));
    for prior in priors(root, unmeasured, &guarded(terms)?)? {
        if manifest.get(&prior.path) != Some(&Content::File(prior.sha256)) {
            let problem = format!(
                "{} has changed since the first dispatch, which did not note its size",
                prior.path
            );
            return Err(BadContract::new(
                problem,
                "restore it first, or use a min on lines or bytes",
            )
            .into());
        }
        baseline.priors.push(prior);
    }
    Ok(Taken { manifest, baseline })
}

/// The outputs whose earlier size matters.
fn guarded(terms: &Terms) -> Result<Globs, Failure> {
    Ok(output_globs(
        terms
            .outputs
            .iter()
            .filter(|output| output.append_only || output.max_shrink_percent.is_some()),
    )?)
}

fn priors<'a>(
    root: &Root,
    entries: impl Iterator<Item = &'a (RootPath, Content)>,
    guarded: &Globs,
) -> Result<Vec<Prior>, DoorError> {
    let files: Vec<_> = entries
        .filter(|(path, content)| matches!(content, Content::File(_)) && guarded.matches(path))
        .collect();
    let prior = |(path, _): &&(RootPath, Content)| {
        let file = measure_file(root, path, Some("text"))?;
        let lines = file.made.metrics.get("lines").unwrap_or(0);
        Ok(Prior {
            path: path.clone(),
            sha256: file.digest,
            bytes: file.stamp.size,
            lines,
            committed: false,
        })
    };
    parallel::map(&files, prior).into_iter().collect()
}
