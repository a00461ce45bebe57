//! Whether the root holds just the tree that an acceptance judged (spec A21).

use std::collections::BTreeMap;

use receipt_access::{
    Change, Committed, Edit, Manifest, SCRATCH, Workspace, git::Repository, submodule_changes,
};
use receipt_base::{Digest, Failure, RootPath, escape};
use receipt_record::{Acceptance, Authentic, Contract, InGit, Records};

use crate::{
    originals::steers_tests, review::LEFT_BY_CHECK, roles::Roles, scan::Scan, survey::watch_of,
};

/// The digest of the manifest of the executable files, but for those that are set `aside`.
pub(crate) fn executables(scan: &Scan, aside: &Manifest) -> Digest {
    let bound = scan.executables().filter(|(path, _)| aside.get(path).is_none());
    bound.cloned().collect::<Manifest>().digest()
}

/// `converted` has the stored content of the files that this checkout writes otherwise.
pub(crate) fn in_git(
    index: &Committed,
    scan: &Scan,
    converted: &Manifest,
    aside: &Manifest,
) -> InGit {
    let work = scan.files().filter(|(path, content, _)| aside.get(path) != Some(content));
    let as_stored = |(path, content, size)| {
        let content = converted.get(&path).cloned().unwrap_or(content);
        (path, content, size)
    };
    let differs = !(converted.entries().is_empty() && aside.entries().is_empty());
    let stored: Option<Scan> = differs.then(|| work.map(as_stored).collect());
    let stored = stored.as_ref().unwrap_or(scan);
    InGit {
        tree: stored.digest(),
        executables: executables(stored, aside),
        submodules: submodules(index),
    }
}

fn submodules(index: &Committed) -> BTreeMap<RootPath, String> {
    index.absent_submodules().iter().map(|(path, id)| (path.clone(), id.to_string())).collect()
}

/// How the root differs from `tree`, in words, if it does.
pub(super) fn difference(
    workspace: &Workspace,
    records: Records,
    contract: &Authentic<Contract>,
    tree: Digest,
    acceptance: &Acceptance,
) -> Result<Option<String>, Failure> {
    let (root, files) = (&workspace.root, acceptance.files.as_ref());
    let parsed = |text: Option<&String>| text.and_then(|text| Manifest::parse(text.as_bytes()));
    let aside = parsed(files.map(|files| &files.aside)).unwrap_or_default();
    let baseline = contract.tree().and_then(|it| Manifest::parse(&records.manifest(&it)?));
    let changed = parsed(files.map(|files| &files.changed)).unwrap_or_default();
    let mut judged = BTreeMap::from_iter(baseline.unwrap_or_default().entries().iter().cloned());
    judged.extend(changed.entries().iter().cloned());
    files.iter().flat_map(|files| &files.removed).for_each(|path| drop(judged.remove(path)));
    // A guess, unless it has the signed digest. It names files, and the digest decides.
    let judged: Manifest = judged.into_iter().collect();

    // A file that is committed where git ignores it is as much an addition as any.
    let index =
        Repository::open(root.path()).ok().map(|_| Committed::read(root, None)).transpose()?;
    let is_tracked = |path: &RootPath| index.as_ref().is_some_and(|index| index.tracks(path));
    let was_judged = |path: &RootPath| judged.get(path).is_some();
    let roles = Roles::new(&contract.terms)?;
    let mut walked = watch_of(&contract.baseline).walk(root, &roles.named)?;
    if contract.terms.review {
        walked.drop_ignored(root, |path| {
            !(was_judged(path)
                || is_tracked(path)
                || steers_tests(path)
                || roles.named.matches(path))
        });
    }
    let known = judged.entries().iter().map(|(path, _)| path);
    walked.add_tracked(root, known.chain(index.iter().flat_map(Committed::tracked)));
    // A worker under a contract is told to write its reply there, and may well commit it.
    let is_message = |path: &RootPath| {
        !contract.terms.review
            && path.is_within(&RootPath::recorded(SCRATCH))
            && path.as_str().ends_with(".md")
            && !roles.named.matches(path)
    };
    walked.entries.retain(|entry| match aside.get(&entry.path) {
        Some(_) => is_tracked(&entry.path),
        None => {
            was_judged(&entry.path)
                || !(workspace.own_files().contains(&entry.path) || is_message(&entry.path))
        }
    });

    let here = Scan::of(Manifest::of(root, &walked)?, &walked.entries);
    let now: Manifest = here.entries().iter().chain(aside.entries()).cloned().collect();
    let git = index.as_ref().zip(files.and_then(|files| files.git.as_ref()));
    let moved = git.map(|(index, git)| submodule_changes(&git.submodules, &submodules(index)));
    if let Some(moved) = moved.filter(|moved| !moved.is_empty()) {
        let moved = escape::list(moved);
        return Ok(Some(format!("the submodules that are not checked out differ: {moved}")));
    }
    let modes = || "a file has gained or lost its executable bit".to_owned();
    if now.digest() == tree {
        let differs = files.is_some_and(|files| files.executables != executables(&here, &aside));
        return Ok(differs.then(modes));
    }
    let converted = git.map(|(index, _)| index.converted(root, &here)).unwrap_or_default();
    if let Some((index, signed)) = git {
        let stored = in_git(index, &here, &converted, &aside);
        if stored.tree == signed.tree {
            return Ok((stored.executables != signed.executables).then(modes));
        }
    }
    if judged.digest() != tree {
        return Ok(Some(format!("it judged the tree {tree}")));
    }
    let mut changes = judged.changes(&now);
    changes.retain(|it| {
        converted.get(&it.path).is_none_or(|stored| judged.get(&it.path) != Some(stored))
    });
    Ok(Some(escape::list(&changes) + &likely_cause(acceptance, &changes)))
}

fn likely_cause(acceptance: &Acceptance, changes: &[Change]) -> String {
    let left = acceptance.findings.iter().find(|finding| finding.code == LEFT_BY_CHECK);
    let left = left.filter(|_| changes.iter().any(|change| change.edit == Edit::Added));
    left.map(|left| format!("; perhaps because {}", escape::clip(&left.message, 500)))
        .unwrap_or_default()
}
