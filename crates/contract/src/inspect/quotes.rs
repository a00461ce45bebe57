//! `quotes`: how many distinct, verified quotations the reply and the outputs cite.
//! A false one in an output fails too.

use std::cmp::Reverse;

use receipt_access::SCRATCH;
use receipt_base::{Failure, RootPath, input};
use receipt_record::{Finding, Request, Source};
use receipt_verify::{Given, Status, Verdict, Verify};

use super::{
    Inspection, Inspector,
    citations::distinct,
    reply::{Cited, discrepancies},
};

impl Inspector<'_> {
    pub(super) fn quotes(&self, cited: &Cited, found: &mut Inspection) -> Result<(), Failure> {
        let terms = &self.contract.terms;
        if terms.quotes.is_none() && terms.outputs.iter().all(|output| output.citations.is_none()) {
            return Ok(());
        }
        let read = |path| {
            Some(
                input::text(&self.workspace.root.read_whole(path, input::REPLY.mib).ok()?.made)
                    .into_owned(),
            )
        };
        let texts: Vec<String> = found
            .outputs
            .iter()
            .filter_map(|output| read(&output.path))
            .chain([cited.unread_return.clone()])
            .collect();
        let (mut verdicts, mut receipts) = (Vec::new(), self.filed_receipts());
        let filed: Vec<_> =
            receipts.iter().map(|receipt| Given::Id(receipt.id().to_string())).collect();
        for text in texts.iter().filter(|text| !receipt_claims::cited(text).is_empty()) {
            let ask = Verify { reply: Some(text), ..self.verifying() };
            let verification = self.verify_own(ask)?.0;
            verdicts.extend(verification.results);
            receipts.extend(verification.receipts);
        }
        let mut receipts: Vec<_> = receipts.iter().chain(&cited.receipts).collect();
        receipts.sort_by_key(|receipt| Reverse(receipt.issue.issued_at));
        let in_outputs = self.citations(&receipts, found)?;
        let Some(wanted) = terms.quotes else { return Ok(()) };

        // A document's other numbers are its subject, not claims about the work.
        verdicts.retain(|verdict| {
            verdict.status == Status::UnknownReceipt
                || matches!(verdict.request.as_deref(), Some(Request::Quote(_)))
        });
        found.discrepancies.extend(verdicts.iter().flat_map(discrepancies));
        found.coverage.claims += verdicts.len() as u64;
        if self.manner.reply.is_none() {
            // The reply that will cite them is not written yet.
            let ask = Verify { receipts: filed, ..self.verifying() };
            verdicts.extend(self.verify_own(ask)?.0.results);
        }

        let cited = cited.verdicts.iter().chain(&verdicts).filter_map(|one| self.quotation(one));
        let count = distinct(cited.chain(in_outputs));
        if !wanted.admits(count) {
            let message = format!(
                "expected {wanted} distinct verified quotes of sources that the worker did not write, each cited by its id or, in an output, beside its source; found {count}"
            );
            found.findings.push(Finding::fail("quotes", None, message));
        }
        Ok(())
    }

    pub(super) fn is_own_writing(&self, path: &RootPath) -> bool {
        path.is_within(&RootPath::recorded(SCRATCH))
            || self.survey.has_changed(path) && !self.is_anothers(path)
    }

    /// The words that `verdict` shows to be in a source, in a form that tells quotations apart.
    fn quotation(&self, verdict: &Verdict) -> Option<String> {
        let Request::Quote(quote) = verdict.request.as_deref()? else { return None };
        let is_own_writing =
            matches!(&quote.source, Source::File(path) if self.is_own_writing(path));
        let holds = verdict.status.holds()
            && verdict.status != Status::Superseded
            && verdict.metrics.as_ref()?.get("found") == Some(1);
        receipt_observe::quotation(&quote.text)
            .ok()
            .filter(|_| holds && !is_own_writing)
            .map(|quotation| quotation.key())
    }
}
