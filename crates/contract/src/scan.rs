//! A manifest, and beside it what a manifest leaves out: each file's size and executable bit.

use receipt_access::{Change, Content, Edit, Entry, Manifest};
use receipt_base::{Code, Digest, Explain, Id, RootPath};
use receipt_record::{Authentic, Contract, Store};

#[derive(Clone, Copy, Default)]
pub struct Size {
    pub bytes: u64,
    pub executable: bool,
}

#[derive(Default)]
pub struct Scan {
    pub manifest: Manifest,
    /// One for each entry, or none at all for a baseline that did not note them.
    sizes: Vec<Size>,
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

pub fn stored(
    store: Store,
    contract: &Authentic<Contract>,
    digest: Option<Digest>,
) -> Result<Manifest, NoBaseline> {
    digest
        .and_then(|digest| Manifest::parse(&store.manifest(&digest)?))
        .ok_or(NoBaseline(contract.id()))
}

impl std::ops::Deref for Scan {
    type Target = Manifest;

    fn deref(&self) -> &Manifest {
        &self.manifest
    }
}

impl Size {
    pub fn of(entry: &Entry) -> Self {
        let of =
            |stamp: receipt_access::Stamp| Self { bytes: stamp.size, executable: stamp.executable };
        entry.stamp.map(of).unwrap_or_default()
    }
}

impl FromIterator<(RootPath, Content, Size)> for Scan {
    fn from_iter<I: IntoIterator<Item = (RootPath, Content, Size)>>(files: I) -> Self {
        let (manifest, sizes) = Manifest::beside(files.into_iter().collect());
        Self { manifest, sizes }
    }
}

impl Scan {
    /// `entries` are those that `manifest` was read from.
    pub fn of(manifest: Manifest, entries: &[Entry]) -> Self {
        let mut entries = entries.iter();
        let size = |(path, _): &(RootPath, _)| entries.find(|it| it.path == *path).map(Size::of);
        let sizes = manifest.entries().iter().map(size).map(Option::unwrap_or_default).collect();
        Self { manifest, sizes }
    }

    /// A bundle carries no sizes, so a baseline may be without them.
    pub fn baseline_of(store: Store, contract: &Authentic<Contract>) -> Result<Self, NoBaseline> {
        let manifest = stored(store, contract, contract.tree())?;
        let packed = contract.baseline.sizes.and_then(|digest| store.manifest(&digest));
        let size = |word: u64| Size { bytes: word >> 1, executable: word & 1 == 1 };
        let words = packed.as_deref().unwrap_or_default().as_chunks().0;
        Ok(Self {
            manifest,
            sizes: words.iter().map(|word| size(u64::from_le_bytes(*word))).collect(),
        })
    }

    pub fn packed_sizes(&self) -> Vec<u8> {
        let word = |size: &Size| size.bytes << 1 | u64::from(size.executable);
        self.sizes.iter().map(word).flat_map(u64::to_le_bytes).collect()
    }

    pub fn size(&self, path: &RootPath) -> Option<Size> {
        self.sizes.get(self.manifest.position(path)?).copied()
    }

    pub fn files(&self) -> impl Iterator<Item = (RootPath, Content, Size)> {
        let sizes = self.sizes.iter().copied().chain(std::iter::repeat(Size::default()));
        let entries = self.manifest.entries().iter().cloned();
        entries.zip(sizes).map(|((path, content), size)| (path, content, size))
    }

    pub fn executables(&self) -> impl Iterator<Item = &(RootPath, Content)> {
        let files = self.manifest.entries().iter().zip(&self.sizes);
        files.filter(|(_, size)| size.executable).map(|(file, _)| file)
    }

    /// What turned this tree into `now`, in order. A gained or lost executable bit is a change.
    pub fn changes(&self, now: &Self) -> Vec<Change> {
        let mut changes = self.manifest.changes(&now.manifest);
        for (one, other) in [(self, now), (now, self)] {
            let differing = one
                .executables()
                .filter(|(path, _)| other.size(path).is_some_and(|other| !other.executable));
            changes.extend(
                differing.map(|(path, _)| Change { path: path.clone(), edit: Edit::Changed }),
            );
        }
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        changes.dedup();
        changes
    }
}
