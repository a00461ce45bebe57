//! The tree as it is now, beside the contract's baseline.

use std::{path::Path, thread};

use receipt_access::{
    Change, Content, Edit, Entry, Globs, IgnoreFiles, Manifest, PassedOver, Root, Stamp, Tree,
    Walk, Workspace, parallel,
};
use receipt_base::{Code, Digest, Explain, Failure, Id, RootPath};
use receipt_record::{Authentic, Contract, Scope, Store};

pub struct Survey {
    pub now: Manifest,
    /// Without the parent's own files.
    pub changes: Vec<Change>,
    /// What a manifest cannot list: special files, nested worktrees and repositories.
    pub oddities: Vec<(RootPath, PassedOver)>,
    /// In another checkout, the files that differ from the baseline only by being as they were committed.
    pub uncommitted: Vec<RootPath>,
    baseline: Manifest,
    /// The commit's files, where the work was done in another checkout than the dispatch.
    commit: Option<Manifest>,
}

#[derive(Debug, thiserror::Error)]
#[error("the baseline of {0} is missing from the store, or damaged")]
pub struct NoBaseline(Id);

impl Explain for NoBaseline {
    fn code(&self) -> Code {
        Code::NoBaseline
    }

    fn hint(&self) -> String {
        "use the --home in which it was dispatched, or dispatch it again".into()
    }
}

/// What a contract watches: all that `rules` do not ignore, and all that it names.
pub fn watched(
    root: &Root,
    named: &Globs,
    rules: Option<&IgnoreFiles>,
    stamps: bool,
) -> Result<Tree, Failure> {
    let scope = Scope { paths: vec![RootPath::root()], gitignore: true, ..Scope::default() };
    Walk::new(root, &scope)?.under_rules(rules).always(named).with_stamps(stamps).run()
}

pub fn stored(
    store: Store,
    contract: &Authentic<Contract>,
    digest: Option<Digest>,
) -> Result<Manifest, NoBaseline> {
    digest
        .and_then(|digest| Manifest::parse(&store.manifest(&digest)?))
        .ok_or(NoBaseline(contract.id()))
}

impl Survey {
    /// With `quick`, a file whose size, inode and times are the baseline's is not read.
    pub fn take(
        workspace: &Workspace,
        contract: &Authentic<Contract>,
        named: &Globs,
        quick: bool,
    ) -> Result<Self, Failure> {
        Self::take_after(None, workspace, contract, named, quick)
    }

    /// A later survey, which reads only the `named` files and takes the others to be as they were.
    pub fn again(
        &self,
        workspace: &Workspace,
        contract: &Authentic<Contract>,
        named: &Globs,
        quick: bool,
    ) -> Result<Self, Failure> {
        Self::take_after(Some(&self.now), workspace, contract, named, quick)
    }

    fn take_after(
        earlier: Option<&Manifest>,
        workspace: &Workspace,
        contract: &Authentic<Contract>,
        named: &Globs,
        quick: bool,
    ) -> Result<Self, Failure> {
        let (root, store) = (&workspace.root, workspace.home.store());
        let elsewhere = root.path() != Path::new(&contract.root);
        let stamps = contract.baseline.stamps.filter(|_| quick && !elsewhere);
        let load = || {
            Ok::<_, NoBaseline>((
                stored(store, contract, contract.tree())?,
                stamps.and_then(|digest| store.manifest(&digest)),
            ))
        };
        let (loaded, tree) = thread::scope(|scope| {
            let loading = scope.spawn(load);
            let tree = watched(root, named, Some(&contract.baseline.ignore), stamps.is_some());
            (loading.join().unwrap_or(Err(NoBaseline(contract.id()))), tree)
        });
        let ((baseline, stamps), mut tree) = (loaded?, tree?);
        let commit = contract
            .baseline
            .commit
            .filter(|_| elsewhere)
            .map(|commit| stored(store, contract, Some(commit)))
            .transpose()?;

        let mut entries = std::mem::take(&mut tree.entries);
        entries.retain(|entry| earlier.is_none() || named.matches(&entry.path));
        let read = contents(root, entries, &baseline, &stamps.unwrap_or_default())?;
        let unread = earlier.into_iter().flat_map(Manifest::entries);
        let unread = unread.filter(|(path, _)| !named.matches(path)).cloned();
        let now: Manifest = read.into_iter().chain(unread).collect();
        let differences = baseline.changes(&now);
        let is_parents =
            |path| contract.terms.except.contains(path) || workspace.own_files().contains(path);
        let is_as_committed = |path: &RootPath| {
            commit.as_ref().is_some_and(|commit| commit.get(path) == now.get(path))
        };
        let (uncommitted, mut changes): (Vec<_>, Vec<_>) = differences
            .iter()
            .filter(|change| !is_parents(&change.path))
            .cloned()
            .partition(|change| is_as_committed(&change.path));
        let uncommitted = uncommitted.into_iter().map(|change| change.path).collect();
        for change in changes.iter_mut().filter(|change| change.edit == Edit::Added) {
            // The parent had deleted it, but a worktree starts with it.
            if commit.as_ref().is_some_and(|commit| commit.get(&change.path).is_some()) {
                change.edit = Edit::Changed;
            }
        }
        Ok(Self { now, changes, uncommitted, oddities: oddities(tree), baseline, commit })
    }

    /// Whether the file with this digest is what was at `path` before the work.
    pub fn is_unchanged(&self, path: &RootPath, digest: Digest) -> bool {
        [&self.baseline]
            .into_iter()
            .chain(&self.commit)
            .any(|before| before.get(path) == Some(&Content::File(digest)))
    }

    pub fn was_there(&self, path: &RootPath) -> bool {
        self.baseline.get(path).is_some()
    }

    /// Whether `globs` match a regular file now, or matched one that the work removed.
    pub fn ever_had_a_file(&self, globs: &Globs) -> bool {
        has_a_file(&self.now, globs) || has_a_file(&self.baseline, globs)
    }

    pub fn is_in_another_checkout(&self) -> bool {
        self.commit.is_some()
    }

    pub fn has_changed(&self, path: &RootPath) -> bool {
        self.changes.binary_search_by(|change| change.path.cmp(path)).is_ok()
    }
}

pub fn has_a_file(manifest: &Manifest, globs: &Globs) -> bool {
    let mut entries = manifest.entries().iter();
    entries.any(|(path, content)| matches!(content, Content::File(_)) && globs.matches(path))
}

pub fn oddities(tree: Tree) -> Vec<(RootPath, PassedOver)> {
    let is_odd = |(_, why): &(_, PassedOver)| {
        matches!(why, PassedOver::Special | PassedOver::Worktree | PassedOver::Repository)
    };
    tree.passed_over.into_iter().filter(is_odd).collect()
}

/// `stamps` holds one stamp for each entry of `baseline`, or nothing.
fn contents(
    root: &Root,
    entries: Vec<Entry>,
    baseline: &Manifest,
    stamps: &[u8],
) -> Result<Vec<(RootPath, Content)>, Failure> {
    let mut before =
        baseline.entries().iter().zip(stamps.as_chunks::<{ Stamp::BYTES }>().0).peekable();
    let (mut contents, mut unknown) = (Vec::with_capacity(entries.len()), Vec::new());
    for entry in entries {
        while before.next_if(|((path, _), _)| *path < entry.path).is_some() {}
        match before.peek() {
            Some(((path, content), stamp))
                if *path == entry.path && entry.stamp.map(Stamp::to_bytes) == Some(**stamp) =>
            {
                contents.push((entry.path, content.clone()));
            }
            _ => unknown.push(entry),
        }
    }
    for (content, entry) in
        parallel::map(&unknown, |entry| entry.content(root)).into_iter().zip(unknown)
    {
        contents.extend(content?.map(|content| (entry.path, content)));
    }
    Ok(contents)
}
