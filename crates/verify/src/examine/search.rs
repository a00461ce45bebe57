//! Does a search again.

use receipt_access::{DoorError, Fault};
use receipt_base::escape;
use receipt_procedures::Version;
use receipt_record::{Authentic, Reading, Receipt, SearchRequest};

use super::{Examiner, changed_since, compare, paths_of};
use crate::{Status, Verdict};

impl Examiner<'_> {
    pub(super) fn search(
        &self,
        receipt: &Authentic<Receipt>,
        request: &SearchRequest,
        signed: &Reading,
    ) -> Verdict {
        let root = &self.workspace.root;
        let is_gone = |error: &DoorError| !matches!(error.fault, Fault::Folder);
        if let Some(error) =
            request.paths.iter().filter_map(|path| root.check_file(path).err()).find(is_gone)
        {
            return Verdict::new(Status::from(&error.fault), &error);
        }
        // A reply saved beside the work names the pattern, and is no new hit. One that was searched stays in.
        let mut own = self.workspace.own_files_within(&request.paths);
        let bound = (!own.is_empty()).then(|| self.bound_tree(receipt)).flatten();
        own.retain(|file| bound.as_ref().is_none_or(|bound| bound.get(file).is_none()));
        let version = receipt.version().map(Version::numbered).unwrap_or_default();
        let now = match receipt_observe::search_under(root, request, &own, version) {
            Ok(now) => now,
            Err(failure) => return Verdict::new(Status::Unreadable, failure),
        };
        if Some(now.manifest.digest()) == receipt.tree() {
            return compare(&signed.metrics, &now.metrics);
        }

        let changes =
            bound.or_else(|| self.bound_tree(receipt)).map(|bound| bound.changes(&now.manifest));
        let changed = changed_since(changes.as_deref());
        let matches = now.metrics.get("matches");
        if matches == signed.metrics.get("matches") && now.metrics.get("files_searched") != Some(0)
        {
            return Verdict::remeasured(Status::StillHolds, changed);
        }
        let hits = escape::list(now.hits.iter().map(receipt_observe::Hit::place));
        let places = if hits.is_empty() { hits } else { format!(" ({hits})") };
        let (then, now) = (signed.metrics.get("matches").unwrap_or(0), matches.unwrap_or(0));
        let detail = format!("matches={then} then, {now} now{places}; {changed}");
        self.unless_excused(
            receipt,
            paths_of(changes.as_deref()),
            Verdict::remeasured(Status::SnapshotMismatch, detail),
        )
    }
}
