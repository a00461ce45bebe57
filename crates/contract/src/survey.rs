//! The tree as it is now, beside the contract's baseline.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
};

use receipt_access::{
    Change, Committed, Content, Edit, Entry, Globs, Manifest, Overlooked, PassedOver, Root, Stamp,
    Tree, Trust, Watch, Workspace, parallel,
};
use receipt_base::{Digest, Failure, RootPath};
use receipt_record::{Authentic, Baseline, Contract};
use receipt_trial::Old;

use crate::{
    checkout,
    originals::{Kept, Originals, with_crlf},
    scan::{self, Scan, Size},
};

const HOST_FILES: [&str; 3] =
    [".claude/settings.local.json", ".aider.chat.history.md", ".aider.input.history"];

const MAX_CONVERTED: u64 = 64 << 20;

pub struct Survey<'a> {
    pub now: Scan,
    /// In order, and without the parent's own files.
    pub changes: Vec<Change>,
    /// In another checkout, how its start differed from the baseline. None of that is the worker's.
    pub inherited: Vec<Change>,
    /// What an agent's host writes by itself, unless the contract names it.
    pub by_host: Vec<Change>,
    /// The files that a sparse checkout leaves out.
    pub left_out: Vec<RootPath>,
    /// What a manifest cannot list: special files, nested worktrees and repositories.
    pub oddities: Vec<(RootPath, PassedOver)>,
    /// The only files that git can have converted, where that is known.
    pub unlike_index: Option<Manifest>,
    before: Arc<Before<'a>>,
}

struct Before<'a> {
    workspace: &'a Workspace,
    contract: &'a Authentic<Contract>,
    baseline: Scan,
    /// The baseline's contents. Most quick looks need none.
    dispatched: OnceLock<Originals>,
    /// In another checkout, the commit that the work began from.
    start: Option<Originals>,
}

/// A tree that was read beside a commit which is itself the baseline.
pub struct Compared {
    pub baseline: Scan,
    pub now: Scan,
    pub committed: Committed,
    pub left_out: Vec<RootPath>,
    pub unlike_index: Manifest,
}

/// The rules under which `baseline` was taken.
pub fn watch_of(baseline: &Baseline) -> Watch {
    Watch { ignore: Some(baseline.ignore.clone()), exclude: baseline.exclude.clone() }
}

impl<'a> Survey<'a> {
    /// With `quick`, a file whose size, inode and times are the baseline's is not read.
    pub fn take(
        workspace: &'a Workspace,
        contract: &'a Authentic<Contract>,
        named: &Globs,
        quick: bool,
    ) -> Result<Self, Failure> {
        let (root, store) = (&workspace.root, workspace.home.store());
        let is_elsewhere = root.path() != Path::new(&contract.root);
        let stamps = contract.baseline.stamps.filter(|_| quick && !is_elsewhere);
        let dispatched = OnceLock::new();
        let ((baseline, stamps), tree) = parallel::both(
            || {
                // A full look needs git's listings, and git can make them during the walk.
                if !quick && !is_elsewhere {
                    dispatched.get_or_init(|| originals(workspace, contract));
                }
                (Scan::baseline_of(store, contract), stamps.and_then(|it| store.manifest(&it)))
            },
            || watch_of(&contract.baseline).walk(root, named),
        );
        let (baseline, mut tree) = (baseline?, tree?);
        tree.add_tracked(root, baseline.manifest.entries().iter().map(|(path, _)| path));

        let start = is_elsewhere.then(|| checkout::start(root, contract)).flatten();
        let start = start.map(|commit| Committed::read(root, Some(&commit))).transpose()?;
        let (now, since_start, left_out) = match &start {
            Some(start) => {
                let compared = start.compare(root, &tree.entries, Trust::Nothing)?;
                (Scan::of(compared.read, &tree.entries), Some(compared.changes), compared.left_out)
            }
            None => {
                let entries = std::mem::take(&mut tree.entries);
                (
                    read(root, entries, &baseline.manifest, &stamps.unwrap_or_default())?,
                    None,
                    Vec::new(),
                )
            }
        };
        let noted = contract.baseline.commit.filter(|_| is_elsewhere);
        let noted = noted.map(|commit| scan::stored(store, contract, Some(commit))).transpose()?;
        let start = start.map(|start| Originals { committed: Some(start), kept: Kept::default() });
        let before = Before { workspace, contract, baseline, dispatched, start };
        let survey = Self::first(before, named, now, left_out, oddities(&tree));
        Ok(survey.sorting(|now, Change { path, edit }| match (&since_start, &noted) {
            (_, Some(noted)) if noted.get(path) == now.get(path) => None,
            (Some(since_start), _) => find(since_start, path).map(|own| own.edit),
            (None, _) => Some(*edit),
        }))
    }

    pub fn of(
        workspace: &'a Workspace,
        contract: &'a Authentic<Contract>,
        named: &Globs,
        tree: Compared,
    ) -> Self {
        let Compared { baseline, now, committed, left_out, unlike_index } = tree;
        let dispatched = Originals { committed: Some(committed), kept: Kept::default() }.into();
        let before = Before { workspace, contract, baseline, dispatched, start: None };
        let survey = Self::first(before, named, now, left_out, Vec::new());
        Self { unlike_index: Some(unlike_index), ..survey }
    }

    /// A later survey, which reads only the `named` files and takes the others to be as they were.
    pub fn again(&self, named: &Globs) -> Result<Self, Failure> {
        let root = &self.before.workspace.root;
        let mut tree = watch_of(&self.before.contract.baseline).walk(root, named)?;
        tree.add_tracked(root, self.now.manifest.entries().iter().map(|(path, _)| path));
        let mut entries = std::mem::take(&mut tree.entries);
        entries.retain(|entry| named.matches(&entry.path));
        let read = read(root, entries, &Manifest::default(), &[])?;
        let unread = self.now.files().filter(|(path, ..)| !named.matches(path));
        let now = read.files().chain(unread).collect();
        let (before, changes) = (Arc::clone(&self.before), self.before.baseline.changes(&now));
        let survey =
            Self::new(before, named, (now, changes), self.left_out.clone(), oddities(&tree));
        Ok(survey.sorting(|now, Change { path, edit }| {
            let is_as_it_was = now.get(path) == self.now.manifest.get(path);
            (!(is_as_it_was && find(&self.inherited, path).is_some())).then_some(*edit)
        }))
    }

    /// The survey whose digest the acceptance signs.
    fn first(
        before: Before<'a>,
        named: &Globs,
        now: Scan,
        left_out: Vec<RootPath>,
        oddities: Vec<(RootPath, PassedOver)>,
    ) -> Self {
        let is_large = now.entries().len() >= parallel::WORTH_A_THREAD;
        let (changes, _) =
            parallel::both_if(is_large, || before.baseline.changes(&now), || now.digest());
        Self::new(Arc::new(before), named, (now, changes), left_out, oddities)
    }

    fn new(
        before: Arc<Before<'a>>,
        named: &Globs,
        (now, mut changes): (Scan, Vec<Change>),
        left_out: Vec<RootPath>,
        oddities: Vec<(RootPath, PassedOver)>,
    ) -> Self {
        let parents = [&before.contract.terms.except, before.workspace.own_files()].concat();
        changes.retain(|change| !parents.contains(&change.path));
        let is_hosts = |Change { path, .. }: &mut Change| {
            HOST_FILES.contains(&path.as_str()) && !(named.reaches(path) && named.matches(path))
        };
        let by_host = changes.extract_if(.., is_hosts).collect();
        let (inherited, unlike_index) = (Vec::new(), None);
        Self { now, changes, by_host, inherited, left_out, oddities, unlike_index, before }
    }

    /// `own` says what the worker did to a file that differs from the baseline, if anything.
    fn sorting(mut self, own: impl Fn(&Manifest, &Change) -> Option<Edit>) -> Self {
        for change in std::mem::take(&mut self.changes) {
            match own(&self.now.manifest, &change) {
                Some(edit) => self.changes.push(Change { edit, ..change }),
                None => self.inherited.push(change),
            }
        }
        self
    }

    pub fn has_changed(&self, path: &RootPath) -> bool {
        find(&self.changes, path).is_some()
    }

    /// Whether the file holds something else than before the work. A new mode alone is no new content.
    pub fn has_new_content(&self, path: &RootPath) -> bool {
        let now = self.now.manifest.get(path);
        let as_started = || self.before.start.as_ref()?.version(path).map(|it| it.content);
        self.before.baseline.manifest.get(path) != now
            && find(&self.inherited, path).is_none()
            && as_started().as_ref() != now
    }

    pub fn was_there(&self, path: &RootPath) -> bool {
        self.noted(path).is_some()
    }

    pub fn noted(&self, path: &RootPath) -> Option<&Content> {
        self.before.baseline.manifest.get(path)
    }

    /// Whether `globs` match a regular file now, or matched one that the work removed.
    pub fn ever_had_a_file(&self, globs: &Globs) -> bool {
        has_a_file(&self.now.manifest, globs) || has_a_file(&self.before.baseline.manifest, globs)
    }

    pub fn is_in_another_checkout(&self) -> bool {
        self.before.workspace.root.path() != Path::new(&self.before.contract.root)
    }

    /// The file as the worker found it.
    pub fn old(&self, path: &RootPath) -> Old {
        match &self.before.start {
            Some(start) => start.as_committed(path),
            None if self.left_out.binary_search(path).is_ok() => {
                self.dispatched().as_committed(path)
            }
            None => self.as_dispatched(path),
        }
    }

    /// The files whose edits git does not see.
    pub fn overlooked(&self) -> Vec<Overlooked> {
        let changed: Vec<_> = self.changes.iter().map(|change| &change.path).collect();
        let root = &self.before.workspace.root;
        self.committed().map(|it| it.overlooked(root, &changed)).unwrap_or_default()
    }

    /// The commit that the work began from, and today's index.
    pub fn committed(&self) -> Option<&Committed> {
        self.before.start.as_ref().unwrap_or_else(|| self.dispatched()).committed.as_ref()
    }

    pub fn old_bytes(&self, path: &RootPath) -> Option<Vec<u8>> {
        self.before.start.as_ref().unwrap_or_else(|| self.dispatched()).bytes(path, self.old(path))
    }

    pub fn old_size(&self, path: &RootPath) -> Option<u64> {
        match (&self.before.start, self.before.baseline.size(path)) {
            (Some(start), _) => start.version(path).map(|version| version.bytes),
            (None, Some(size)) => Some(size.bytes),
            (None, None) => self.old_bytes(path).map(|bytes| bytes.len() as u64),
        }
    }

    /// The file as it was in the baseline.
    pub fn as_dispatched(&self, path: &RootPath) -> Old {
        let baseline = &self.before.baseline;
        let Some(content) = baseline.manifest.get(path) else { return Old::Absent };
        self.dispatched().as_noted(path, content, baseline.size(path).map(|size| size.executable))
    }

    /// Whether an inherited difference is only in how the two checkouts convert the same file.
    pub fn is_only_converted(&self, path: &RootPath) -> bool {
        let (Some(start), Some(Content::File(noted))) =
            (&self.before.start, self.before.baseline.manifest.get(path))
        else {
            return false;
        };
        let Some(version) = start.version(path) else { return false };
        let as_stored = || start.committed.as_ref()?.blob(path, MAX_CONVERTED).ok()?;
        let is_noted = |bytes: &[u8]| Digest::of(bytes) == *noted;
        version.content == Content::File(*noted)
            || as_stored().is_some_and(|blob| is_noted(&blob) || is_noted(&with_crlf(&blob)))
    }

    fn dispatched(&self) -> &Originals {
        let Before { workspace, contract, dispatched, .. } = &*self.before;
        dispatched.get_or_init(|| originals(workspace, contract))
    }
}

fn originals(workspace: &Workspace, contract: &Contract) -> Originals {
    // Each file is known by its digest, so where no commit was noted, `HEAD` does no harm.
    let head = contract.baseline.head.as_deref().and_then(|head| head.parse().ok());
    let head = head.or_else(|| checkout::tips(&workspace.root).0);
    let kept = contract.baseline.kept.and_then(|it| workspace.home.store().manifest(&it));
    Originals {
        committed: head.and_then(|head| Committed::read(&workspace.root, Some(&head)).ok()),
        kept: Kept::unpack(kept.unwrap_or_default()),
    }
}

fn find<'a>(changes: &'a [Change], path: &RootPath) -> Option<&'a Change> {
    changes.get(changes.binary_search_by(|change| change.path.cmp(path)).ok()?)
}

pub fn has_a_file(manifest: &Manifest, globs: &Globs) -> bool {
    let mut entries = manifest.entries().iter();
    entries.any(|(path, content)| matches!(content, Content::File(_)) && globs.matches(path))
}

pub fn oddities(tree: &Tree) -> Vec<(RootPath, PassedOver)> {
    let is_odd = |(_, why): &&(_, PassedOver)| {
        matches!(why, PassedOver::Special | PassedOver::Worktree | PassedOver::Repository)
    };
    tree.passed_over.iter().filter(is_odd).cloned().collect()
}

/// `stamps` holds one stamp for each entry of `known`, or nothing. A file that has its stamp is not read.
fn read(
    root: &Root,
    entries: Vec<Entry>,
    known: &Manifest,
    stamps: &[u8],
) -> Result<Scan, Failure> {
    let mut before =
        known.entries().iter().zip(stamps.as_chunks::<{ Stamp::BYTES }>().0).peekable();
    let mut as_known = |entry: &Entry| {
        let is_its = |((path, _), _): &(&(RootPath, _), _)| *path == entry.path;
        let ((_, content), stamp) = before.next_if(is_its).or_else(|| {
            while before.next_if(|((path, _), _)| *path < entry.path).is_some() {}
            before.next_if(is_its)
        })?;
        (entry.stamp.map(Stamp::to_bytes) == Some(*stamp)).then_some(content)
    };
    let known: Vec<_> = entries.iter().map(&mut as_known).collect();
    let unknown = entries.iter().zip(&known).filter(|(_, known)| known.is_none());
    let unknown: Vec<_> = unknown.map(|(entry, _)| entry).collect();
    let mut read = parallel::map(&unknown, |entry| entry.content(root)).into_iter();
    let mut files = Vec::with_capacity(entries.len());
    for (entry, known) in entries.into_iter().zip(known) {
        let content = match known {
            Some(content) => Some(content.clone()),
            None => read.next().transpose()?.flatten(),
        };
        let size = Size::of(&entry);
        files.extend(content.map(|content| (entry.path, content, size)));
    }
    Ok(files.into_iter().collect())
}
