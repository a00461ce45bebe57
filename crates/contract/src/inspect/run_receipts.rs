//! The checks that may not be run here, as the worker's receipts show them.

use receipt_access::{Change, Edit};
use receipt_base::{Failure, Id, Kind, RootPath, escape};
use receipt_record::{Authentic, Check, Finding, Reading, Receipt, Request};
use receipt_runners::files::{self, Role};
use receipt_verify::{Given, Status, Verify};

use super::Inspector;
use crate::{
    brief::run_line,
    results::{expected, out_of_bounds, unmet},
};

impl Inspector<'_> {
    pub(super) fn by_receipts(
        &self,
        runnable: &[Check],
        cited: &[Authentic<Receipt>],
    ) -> Result<Vec<Finding>, Failure> {
        let mut checks: Vec<_> = self.contract.terms.checks.iter().collect();
        checks.retain(|check| runnable.iter().all(|other| other.argv != check.argv));
        if checks.is_empty() {
            return Ok(Vec::new());
        }
        let filed = self.filed_receipts();
        let receipts: Vec<_> = cited.iter().chain(&filed).collect();
        let shown =
            checks.iter().filter_map(|check| self.shown_by_receipt(check, &receipts).transpose());
        let findings = shown.collect::<Result<Vec<_>, _>>()?;
        Ok(if findings.is_empty() { self.untried(&checks).into_iter().collect() } else { findings })
    }

    /// A receipt shows the tests as the worker left them, and so nothing of those that were there.
    fn untried(&self, checks: &[&Check]) -> Option<Finding> {
        let scripts: Vec<String> =
            checks.iter().flat_map(|it| files::started_by(&it.argv)).collect();
        let may_bend = |Change { path, edit }: &&Change| match files::role(path.as_str()) {
            _ if self.is_the_workers(path) => false,
            Role::Setting | Role::Shared => true,
            Role::Test | Role::Support => *edit != Edit::Added,
            Role::Code | Role::Document => scripts.iter().any(|script| script == path.as_str()),
        };
        let changed: Vec<_> = self.survey.changes.iter().filter(may_bend).collect();
        let message = format!(
            "tests or their settings changed, and the old ones may not be run here: {}. Look at \
             them, approve the checks with `receipt init`, or run `receipt accept` in a shell",
            escape::list(&changed)
        );
        (!changed.is_empty()).then(|| Finding::unchecked("needs-trial", None, message))
    }

    /// The receipts issued under any version of the contract.
    pub(super) fn filed_receipts(&self) -> Vec<Authentic<Receipt>> {
        let store = self.workspace.home.store();
        let versions = self.contract.lineage().map(|digest| Id::new(Kind::Contract, &digest));
        versions
            .flat_map(|version| store.filed_under(version, Kind::Receipt))
            .filter_map(|id| store.open(id, self.keyring).ok())
            .collect()
    }

    fn shown_by_receipt(
        &self,
        check: &Check,
        receipts: &[&Authentic<Receipt>],
    ) -> Result<Option<Finding>, Failure> {
        // A file that the run's output went to is not bound, so it must not be one that matters.
        let is_scratch = |path: &RootPath| {
            check.junit.as_ref() == Some(path)
                || !self.survey.was_there(path) && !self.roles.is_output(path)
        };
        let is_of_check = |receipt: &&&Authentic<Receipt>| {
            matches!(&receipt.request, Request::Run(run) if run.is_of(&check.argv) && run.folder.is_root() && run.covers_root()
                && (check.junit.is_none() || run.junit == check.junit) && run.except.iter().all(is_scratch))
        };
        let lacking =
            match receipts.iter().filter(is_of_check).max_by_key(|receipt| receipt.issue.issued_at)
            {
                None => "there is no receipt of it".into(),
                Some(receipt) => match self.staleness(receipt)? {
                    Some(why) => format!("its receipt {} no longer holds: {why}", receipt.id()),
                    None => {
                        return Ok(receipt.results.first().and_then(|run| self.shown(check, run)));
                    }
                },
            };
        let message = format!("{}; {lacking}", expected(check));
        Ok(Some(match self.manner.powers.worker_can_run {
            _ if self.contract.terms.review => Finding::unchecked(
                "check-not-run",
                None,
                format!(
                    "{message}, and here only a check that `receipt init` approved is run, where it can be confined"
                ),
            ),
            true => Finding::fail(
                "check-needs-receipt",
                None,
                format!("{message}. From the root, run `{}`", run_line(self.contract.id(), check)),
            ),
            false => Finding::unchecked(
                "check-not-run",
                None,
                format!("{message}, and the worker has no way to make one without --allow-run"),
            ),
        }))
    }

    /// Where an old failure would be a note, only the trial can tell a failure's age.
    fn shown(&self, check: &Check, run: &Reading) -> Option<Finding> {
        let (terms, unmet) = (&self.contract.terms, unmet(check, run)?);
        let may_be_old = (check.guard || terms.review || !terms.fixes.is_empty())
            && out_of_bounds(check, &run.metrics, run.tests.as_ref(), &run.notes).is_none();
        let message = format!(
            "{}, and the baseline may not be run here to see if that is new",
            unmet.message
        );
        Some(if may_be_old { Finding::unchecked("needs-trial", None, message) } else { unmet })
    }

    fn staleness(&self, receipt: &Authentic<Receipt>) -> Result<Option<String>, Failure> {
        let ask =
            Verify { receipts: vec![Given::Id(receipt.id().to_string())], ..self.verifying() };
        let verdicts = self.verify_but_for(ask, |path| self.is_anothers(path))?.0.results;
        // A failed run is a mismatch with the implied claim. Its figures are judged by the check's own terms.
        Ok(verdicts
            .into_iter()
            .find(|verdict| !verdict.status.holds() && verdict.status != Status::ClaimMismatch)
            .map(|verdict| verdict.detail))
    }
}
