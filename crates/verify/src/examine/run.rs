//! Holds a run to the tree that it left, and runs it again if the parent named its command.

use receipt_access::{Manifest, Walk};
use receipt_base::Failure;
use receipt_record::{Authentic, Reading, Receipt, RunRequest};

use super::{Examiner, changed_since, compare, paths_of};
use crate::{Status, Verdict};

impl Examiner<'_> {
    pub(super) fn run(
        &self,
        receipt: &Authentic<Receipt>,
        request: &RunRequest,
        signed: &Reading,
    ) -> Verdict {
        let verdict = self
            .staleness(receipt, request)
            .unwrap_or_else(|failure| Verdict::new(Status::Unreadable, failure));
        if !verdict.status.holds() {
            return verdict;
        }
        if signed.metrics.get("passed") != Some(receipt_observe::passed(&signed.metrics).into()) {
            return Verdict::new(
                Status::MeasurementMismatch,
                "its passed does not follow from its other figures",
            );
        }
        // The command is the worker's text. It runs with the parent's rights only on the parent's word.
        match (self.ask.rerun, self.commands.contains(&request.argv)) {
            (false, _) => verdict,
            (true, false) => {
                Verdict::new(Status::Attested, "not run again: name it with --claim command=…")
            }
            (true, true) => {
                match receipt_observe::run(&self.workspace.root, request, &mut |_| {}) {
                    Ok(again) => compare(&signed.metrics, &again.metrics),
                    Err(failure) => Verdict::new(Status::Unreadable, failure),
                }
            }
        }
    }

    fn staleness(
        &self,
        receipt: &Authentic<Receipt>,
        request: &RunRequest,
    ) -> Result<Verdict, Failure> {
        let root = &self.workspace.root;
        let fresh = Verdict::new(Status::Attested, "not run again");
        let now =
            Manifest::of_with(root, &Walk::new(root, &request.scope())?.run()?, self.ask.known)?;
        let own = self.workspace.own_files();
        let without_own = || {
            now.entries()
                .iter()
                .filter(|(path, _)| !own.contains(path))
                .cloned()
                .collect::<Manifest>()
        };
        if Some(now.digest()) == receipt.tree()
            || !own.is_empty() && Some(without_own().digest()) == receipt.tree()
        {
            return Ok(fresh);
        }
        let mut changes = self.bound_tree(receipt).map(|bound| bound.changes(&now));
        if let Some(changes) = &mut changes {
            changes.retain(|change| !own.contains(&change.path));
            if changes.is_empty() {
                return Ok(fresh);
            }
        }
        let stale = Verdict::new(Status::SnapshotMismatch, changed_since(changes.as_deref()));
        Ok(self.unless_excused(receipt, paths_of(changes.as_deref()), stale))
    }
}
