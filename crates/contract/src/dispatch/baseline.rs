//! The tree as it is before the work.

use std::time::SystemTime;

use receipt_access::{
    Content, DoorError, Entry, Globs, Manifest, Root, Stamp, Workspace, parallel,
};
use receipt_base::{Failure, RootPath};
use receipt_issue::measure_file;
use receipt_record::{Authentic, Baseline, Contract, Prior, Terms};

use super::commit;
use crate::{
    draft::BadContract,
    roles::{Roles, output_globs},
    survey,
};

pub struct Taken {
    pub manifest: Manifest,
    pub baseline: Baseline,
    /// Files that git tracks although a rule ignores them. An amendment looks for none.
    pub unwatched: Vec<RootPath>,
}

pub fn take(workspace: &Workspace, terms: &Terms, roles: &Roles) -> Result<Taken, Failure> {
    let (root, store) = (&workspace.root, workspace.home.store());
    // Stamps come before digests, so a file that changes in between has a stamp that no longer fits.
    let started = SystemTime::now();
    let mut tree = survey::watched(root, &roles.named, None, true)?;
    let manifest = Manifest::of(root, &tree)?;
    let stamp_of = |entry: &Entry| {
        entry
            .stamp
            .filter(|stamp| stamp.settled_by(started))
            .map_or([0; Stamp::BYTES], Stamp::to_bytes)
    };
    let stamps: Vec<u8> = tree
        .entries
        .iter()
        .filter(|entry| manifest.get(&entry.path).is_some())
        .flat_map(stamp_of)
        .collect();

    let guarded = guarded(terms)?;
    let mut priors = priors(root, manifest.entries().iter(), &guarded)?;
    let mut unwatched = Vec::new();
    let commit = commit::read(root, &guarded).map(|(commit, committed)| {
        priors.extend(committed);
        let paths = commit.entries().iter().map(|(path, _)| path);
        unwatched.extend(
            paths.filter(|path| manifest.get(path).is_none() && root.is_file(path)).cloned(),
        );
        store.hold()?.put_manifest(commit.to_text().as_bytes())
    });
    let baseline = Baseline {
        ignore: std::mem::take(&mut tree.ignore_files),
        oddities: survey::oddities(tree).into_iter().map(|(path, _)| path).collect(),
        commit: commit.transpose()?,
        stamps: Some(store.hold()?.put_manifest(&stamps)?),
        priors,
        ..Baseline::default()
    };
    Ok(Taken { manifest, baseline, unwatched })
}

/// The baseline of `earlier`, fitted to new terms. A git-ignored path that only the new terms name is taken as it is now.
pub fn carry_over(
    workspace: &Workspace,
    earlier: &Authentic<Contract>,
    terms: &Terms,
    roles: &Roles,
) -> Result<Taken, Failure> {
    let (root, mut baseline) = (&workspace.root, earlier.baseline.clone());
    let before = survey::stored(workspace.home.store(), earlier, earlier.tree())?;
    let old_view =
        survey::watched(root, &Roles::new(&earlier.terms)?.named, Some(&baseline.ignore), false)?;
    let mut new_view = survey::watched(root, &roles.named, Some(&baseline.ignore), false)?;
    let sees = |view: &[Entry], path: &RootPath| {
        view.binary_search_by(|entry| entry.path.cmp(path)).is_ok()
    };

    let kept = before
        .entries()
        .iter()
        .filter(|(path, _)| sees(&new_view.entries, path) || !sees(&old_view.entries, path));
    let kept: Vec<_> = kept.cloned().collect();
    new_view
        .entries
        .retain(|entry| !sees(&old_view.entries, &entry.path) && !roles.is_output(&entry.path));
    let manifest: Manifest =
        kept.into_iter().chain(Manifest::of(root, &new_view)?.entries().iter().cloned()).collect();
    baseline.stamps = baseline.stamps.filter(|_| manifest == before);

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
    Ok(Taken { manifest, baseline, unwatched: Vec::new() })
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
