//! Whether the root holds just the tree that an acceptance judged (spec A21).

use std::collections::BTreeMap;

use receipt_access::{Committed, Manifest, Workspace, git::Repository};
use receipt_base::{Digest, Failure, RootPath, escape};
use receipt_record::{Authentic, Contract, Files, Records};

use crate::{originals::steers_tests, roles::Roles, scan::Scan, survey::watch_of};

/// The digest of the manifest of the executable files, but for those that are set `aside`.
pub(crate) fn executables(scan: &Scan, aside: &Manifest) -> Digest {
    let bound = scan.files().filter(|(path, _, size)| size.executable && aside.get(path).is_none());
    bound.map(|(path, content, _)| (path, content)).collect::<Manifest>().digest()
}

/// How the root differs from `tree`, in words, if it does.
pub(super) fn difference(
    workspace: &Workspace,
    records: Records,
    contract: &Authentic<Contract>,
    tree: Digest,
    files: Option<&Files>,
) -> Result<Option<String>, Failure> {
    let root = &workspace.root;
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
    walked.entries.retain(|entry| match aside.get(&entry.path) {
        Some(_) => is_tracked(&entry.path),
        None => was_judged(&entry.path) || !workspace.own_files().contains(&entry.path),
    });

    let here = Scan::of(Manifest::of(root, &walked)?, &walked.entries);
    let now: Manifest = here.entries().iter().chain(aside.entries()).cloned().collect();
    Ok(if now.digest() == tree {
        let differs = files.is_some_and(|files| files.executables != executables(&here, &aside));
        differs.then(|| "a file has gained or lost its executable bit".into())
    } else if judged.digest() == tree {
        Some(escape::list(judged.changes(&now)))
    } else {
        Some(format!("it judged the tree {tree}"))
    })
}
