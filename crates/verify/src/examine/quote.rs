//! Looks for a quotation again: always in a file, and on a page if asked to.

use receipt_procedures::Version;
use receipt_record::{Authentic, Outcome, QuoteRequest, Reading, Receipt, Source};

use super::{Examiner, compare};
use crate::{Status, Verdict};

impl Examiner<'_> {
    pub(super) fn quote(
        &self,
        receipt: &Authentic<Receipt>,
        request: &QuoteRequest,
        signed: &Reading,
    ) -> Verdict {
        let root = &self.workspace.root;
        let found = signed.outcome.map(|outcome| u64::from(outcome == Outcome::Verified));
        if found.is_none() || found != signed.metrics.get("found") {
            return Verdict::new(Status::MeasurementMismatch, "its outcome and its found disagree");
        }
        if signed.outcome == Some(Outcome::Unconfirmable) {
            return Verdict::new(
                Status::UnsupportedClaim,
                "the source could not be read, so the receipt shows nothing",
            );
        }
        let file = match &request.source {
            Source::Url(_) if !self.ask.rerun => {
                return Verdict::new(Status::Attested, "the page was not fetched again");
            }
            Source::Url(_) => None,
            Source::File(path) => Some(path),
        };
        let was_read = signed.outcome != Some(Outcome::Unresolved);
        if let Some(error) = file.filter(|_| was_read).and_then(|path| root.check_file(path).err())
        {
            return self.unless_excused(
                receipt,
                file.map(|path| vec![path]),
                Verdict::from(&error),
            );
        }
        let version = receipt.version().map(Version::numbered).unwrap_or_default();
        let now = match receipt_observe::quote(root, request, self.ask.allow_private, version) {
            Ok(now) if now.outcome != Outcome::Unconfirmable => now,
            Ok(now) => return Verdict::new(Status::Unreadable, now.notes.join("; ")),
            Err(failure) => return Verdict::new(Status::Unreadable, failure),
        };
        let again = compare(&signed.metrics, &now.metrics());
        if now.digest == receipt.subjects()[0].sha256().filter(|_| was_read) {
            if again.status.holds() && signed.outcome != Some(now.outcome) {
                let detail = format!("looking again gives {}", now.outcome.name());
                return Verdict::remeasured(Status::MeasurementMismatch, detail);
            }
            return again;
        }
        if again.status.holds() {
            return Verdict::remeasured(
                Status::StillHolds,
                format!("changed since: {}", request.citation()),
            );
        }
        let detail =
            [format!("the source has changed, and the quotation is now {}", now.outcome.name())];
        let verdict = Verdict::remeasured(
            Status::SnapshotMismatch,
            [&detail[..], &now.notes].concat().join("; "),
        );
        self.unless_excused(receipt, file.map(|path| vec![path]), verdict)
    }
}
