//! Reads the files that git's index lists while the commit to compare them with is still being found.
//! The index only says where to start: a file that it leaves out, or gets wrong, is read in its turn.

use std::sync::atomic::{AtomicBool, Ordering};

use receipt_base::Digest;

use super::compare::has_id;
use crate::{
    Entry, Root, Stamp,
    git::{IndexEntry, Mode, ObjectId, Repository},
    parallel,
};

#[derive(Default)]
pub struct ReadAhead {
    /// In order.
    index: Vec<IndexEntry>,
    /// For each of those, the file's stamp and digest, and whether it is that blob.
    read: Vec<Option<(Stamp, Digest, bool)>>,
}

impl ReadAhead {
    /// Reads for as long as `work` has not failed.
    pub fn during<T, E>(
        root: &Root,
        repository: &Repository,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<(T, Self), E> {
        let has_failed = AtomicBool::new(false);
        let read = |file: &IndexEntry| {
            let is_wanted = matches!(file.mode, Mode::File | Mode::Executable) && file.size > 0;
            (is_wanted && !has_failed.load(Ordering::Relaxed)).then_some(())?;
            let size = u64::from(file.size);
            let read = root.read(&file.path, |bytes| has_id(&file.id, size, bytes)).ok()?;
            (read.stamp.size == size).then_some((read.stamp, read.digest, read.made))
        };
        let (ahead, done) = parallel::both(
            || {
                let index = repository.index().unwrap_or_default();
                Self { read: parallel::map(&index, read), index }
            },
            || work().inspect_err(|_| has_failed.store(true, Ordering::Relaxed)),
        );
        Ok((done?, ahead))
    }

    /// The digest of the file as it was listed, and whether it is the blob `id`.
    pub(super) fn get(&self, entry: &Entry, id: &ObjectId) -> Option<(Digest, bool)> {
        let at = self.index.binary_search_by(|file| file.path.cmp(&entry.path)).ok()?;
        let (stamp, digest, is_blob) = self.read[at]?;
        (self.index[at].id == *id && entry.stamp == Some(stamp)).then_some((digest, is_blob))
    }
}

impl Drop for ReadAhead {
    fn drop(&mut self) {
        parallel::discard(std::mem::take(&mut self.index));
    }
}
