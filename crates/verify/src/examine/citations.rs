//! Checks a document's citations again: always those of files, and those of pages if asked to.

use receipt_base::{Exit, RootPath, escape};
use receipt_observe::{Fetching, Progress};
use receipt_record::{Authentic, Citation, CitationsRequest, Outcome, Reading, Receipt};

use super::Examiner;
use crate::{Status, Verdict};

impl Examiner<'_> {
    pub(super) fn citations(
        &self,
        receipt: &Authentic<Receipt>,
        CitationsRequest { document }: &CitationsRequest,
        signed: &Reading,
    ) -> Verdict {
        let root = &self.workspace.root;
        if Citation::count(signed.citations.iter()).differences(&signed.metrics).next().is_some() {
            return Verdict::new(
                Status::MeasurementMismatch,
                "its citations and its metrics disagree",
            );
        }
        if let Err(error) = root.check_file(document) {
            return self.unless_excused(receipt, Some(vec![document]), Verdict::from(&error));
        }
        let fetching = match self.ask.rerun {
            true => Fetching::allowed(self.ask.allow_private),
            false => Fetching::None("the page was not fetched again"),
        };
        let mut now =
            match receipt_observe::citations(root, document, fetching, &Progress::default()) {
                Ok(now) => now,
                Err(failure) => return Verdict::new(Status::Unreadable, failure),
            };
        let attested = now.adopt(&signed.citations);
        now.sources.insert(document.as_str().into(), now.digest);
        let was_fetched = |name: &str| self.ask.rerun || !name.contains("://");
        for subject in receipt.subjects().iter().filter(|subject| was_fetched(&subject.name)) {
            // What is left over is what differs: changed, gone, or there only now.
            if now.sources.remove(&subject.name) != subject.sha256() {
                now.sources.insert(subject.name.clone(), now.digest);
            }
        }
        let changed: Vec<_> = now.sources.into_keys().map(RootPath::recorded).collect();
        let now: Vec<_> = now.all.into_iter().map(|one| one.citation).collect();

        let is_same = |(then, now): &(&Citation, &Citation)| {
            (&then.source, &then.text, then.outcome) == (&now.source, &now.text, now.outcome)
        };
        let pairs = signed.citations.iter().zip(&now);
        let differing: Vec<_> = pairs.filter(|pair| !is_same(pair)).collect();
        let is_as_long = now.len() == signed.citations.len();
        let changed_since = format!("changed since: {}", escape::list(&changed));
        if is_as_long && differing.is_empty() {
            return match (Citation::exit(&now), changed.is_empty(), attested) {
                (Exit::Unchecked, ..) => {
                    Verdict::remeasured(Status::UnsupportedClaim, unconfirmed(&now))
                }
                (Exit::Confirmed, ..) if self.ask.strict && !signed.notes.is_empty() => {
                    Verdict::remeasured(
                        Status::UnsupportedClaim,
                        "some quoted words were not checked",
                    )
                }
                (_, false, _) => Verdict::remeasured(Status::StillHolds, changed_since),
                (_, _, 0) => Verdict::remeasured(Status::Verified, ""),
                _ => Verdict::remeasured(Status::Attested, "its pages were not fetched again"),
            };
        }
        let detail = match is_as_long {
            true => escape::list(differing.iter().map(|(_, now)| described(now))),
            false => format!("citations={} then, {} now", signed.citations.len(), now.len()),
        };
        let is_unread = |(then, now): &(&Citation, &Citation)| {
            then.source == now.source
                && then.text == now.text
                && now.outcome == Outcome::Unconfirmable
        };
        if is_as_long && differing.iter().all(is_unread) {
            Verdict::remeasured(Status::Unreadable, detail)
        } else if changed.is_empty() {
            Verdict::remeasured(Status::MeasurementMismatch, detail)
        } else {
            let verdict =
                Verdict::remeasured(Status::SnapshotMismatch, format!("{detail}; {changed_since}"));
            self.unless_excused(receipt, Some(changed.iter().collect()), verdict)
        }
    }
}

fn described(citation: &Citation) -> String {
    format!("line {}, {citation}, is {}", citation.line, citation.outcome.name())
}

fn unconfirmed(all: &[Citation]) -> String {
    match all {
        [] => "the document has no citation, so the receipt shows nothing".into(),
        _ => escape::list(
            all.iter().filter(|one| one.outcome == Outcome::Unconfirmable).map(described),
        ),
    }
}
