//! `[[check]]`: commands that must pass, run here or shown by the worker's receipts.

use receipt_base::{Failure, Kind, RootPath, escape};
use receipt_observe::Ran;
use receipt_record::{Authentic, Check, Finding, Metrics, Receipt, Request, RunRequest};
use receipt_runners::runner;
use receipt_verify::{Given, Status, Verify};

use super::{Checks, Inspector};
use crate::brief::run_line;

impl Inspector<'_> {
    pub(super) fn checks(&self, cited: &[Authentic<Receipt>]) -> Result<Vec<Finding>, Failure> {
        let checks = self.contract.terms.checks.iter();
        let Checks::FromReceipts { worker_can_run } = self.manner.checks else {
            return Ok(checks.filter_map(|check| self.run(check)).collect());
        };
        let filed = if checks.len() == 0 { Vec::new() } else { self.filed_receipts() };
        let receipts: Vec<_> = cited.iter().chain(&filed).collect();
        checks
            .filter_map(|check| self.shown_by_receipt(check, &receipts, worker_can_run).transpose())
            .collect()
    }

    /// The receipts issued under any version of the contract.
    pub(super) fn filed_receipts(&self) -> Vec<Authentic<Receipt>> {
        let store = self.workspace.home.store();
        let versions =
            self.contract.lineage().map(|digest| receipt_base::Id::new(Kind::Contract, &digest));
        versions
            .flat_map(|version| store.filed_under(version, Kind::Receipt))
            .filter_map(|id| store.open(id, self.keyring).ok())
            .collect()
    }

    fn run(&self, check: &Check) -> Option<Finding> {
        let request = RunRequest {
            argv: check.argv.clone(),
            folder: RootPath::root(),
            inputs: Vec::new(),
            except: Vec::new(),
            junit: check.junit.clone(),
            timeout_ms: Some(check.timeout_ms.into()),
        };
        match receipt_observe::run(&self.workspace.root, &request, &mut |_| {}) {
            Ok(ran) => match unmet(check, &ran.metrics, &ran.notes) {
                Some(finding) => Some(Finding {
                    message: finding.message + &unexpanded(check, &ran.tail).unwrap_or_default(),
                    output: Some(ran.tail).filter(|tail| !tail.is_empty()),
                    ..finding
                }),
                None => evidence_of_tests(check, &ran),
            },
            Err(failure) => Some(Finding::unchecked(
                "check-not-run",
                None,
                format!("{}; {failure}", expected(check)),
            )),
        }
    }

    fn shown_by_receipt(
        &self,
        check: &Check,
        receipts: &[&Authentic<Receipt>],
        worker_can_run: bool,
    ) -> Result<Option<Finding>, Failure> {
        // A file that the run's output went to is not bound, so it must not be one that matters.
        let is_scratch = |path: &RootPath| {
            check.junit.as_ref() == Some(path)
                || !self.survey.was_there(path) && !self.roles.is_output(path)
        };
        let is_of_check = |receipt: &&&Authentic<Receipt>| {
            matches!(&receipt.request, Request::Run(run) if run.argv == check.argv && run.folder.is_root() && run.inputs.is_empty()
                && (check.junit.is_none() || run.junit == check.junit) && run.except.iter().all(is_scratch))
        };
        let lacking =
            match receipts.iter().filter(is_of_check).max_by_key(|receipt| receipt.issue.issued_at)
            {
                None => "there is no receipt of it".into(),
                Some(receipt) => match self.staleness(receipt)? {
                    Some(why) => format!("its receipt {} no longer holds: {why}", receipt.id()),
                    None => {
                        return Ok(receipt
                            .results
                            .first()
                            .and_then(|result| unmet(check, &result.metrics, &result.notes)));
                    }
                },
            };
        let message = format!("{}; {lacking}", expected(check));
        Ok(Some(match worker_can_run {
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

    fn staleness(&self, receipt: &Authentic<Receipt>) -> Result<Option<String>, Failure> {
        let excuse = |_: &Request, changed: Option<&[&RootPath]>| {
            changed.is_some_and(|changed| changed.iter().all(|path| self.is_anothers(path)))
        };
        let ask = Verify {
            receipts: vec![Given::Id(receipt.id().to_string())],
            excuse: Some(&excuse),
            ..self.verifying()
        };
        let verdicts = receipt_verify::verify(self.workspace, &ask)?.results;
        // A failed run is a mismatch with the implied claim. Its figures are judged by the check's own terms.
        Ok(verdicts
            .into_iter()
            .find(|verdict| !verdict.status.holds() && verdict.status != Status::ClaimMismatch)
            .map(|verdict| verdict.detail))
    }
}

/// What a check that was met shows of its tests, to stand beside whatever the reply says of them.
fn evidence_of_tests(check: &Check, ran: &Ran) -> Option<Finding> {
    if ran.metrics.get("tests_run").is_some() {
        let message =
            format!("`{}` gave {}", escape::line(&escape::command(&check.argv)), ran.metrics);
        return Some(Finding::note("tests-counted", None, message));
    }
    let message = format!(
        "{}; it printed nothing, so something else ran in the test runner's place",
        expected(check)
    );
    (ran.tail.trim().is_empty() && runner::always_prints(&check.argv))
        .then(|| Finding::fail("check-failed", None, message))
}

/// A program that takes a glob for a file's name prints it back in its complaint.
fn unexpanded(check: &Check, output: &str) -> Option<String> {
    let is_glob = |word: &&String| word.contains(['*', '?']) && !word.contains(' ');
    let glob = check.argv.iter().filter(is_glob).find(|word| output.contains(word.as_str()))?;
    Some(format!("; no shell expands {}", escape::quoted(glob)))
}

fn expected(check: &Check) -> String {
    format!("expected `{}` to pass", escape::line(&escape::command(&check.argv)))
}

fn unmet(check: &Check, metrics: &Metrics, notes: &[String]) -> Option<Finding> {
    let found =
        format!("{metrics}{}", notes.iter().map(|note| format!(" ({note})")).collect::<String>());
    // A contract may ask for a failure, as for a test that shows a bug.
    let allows_failure = |(metric, passing): (&str, u64)| {
        check.metrics.get(metric).is_some_and(|bound| {
            !bound.admits(passing) || metric != "passed" && bound.max > Some(0)
        })
    };
    let must_pass =
        ![("passed", 1), ("exit_code", 0), ("tests_failed", 0)].into_iter().any(allows_failure);
    if must_pass && metrics.get("passed") != Some(1) || metrics.get("exit_code").is_none() {
        return Some(Finding::fail(
            "check-failed",
            None,
            format!("{}; it gave {found}", expected(check)),
        ));
    }
    let (metric, bound) = check
        .metrics
        .iter()
        .find(|(metric, bound)| !metrics.get(metric).is_some_and(|value| bound.admits(value)))?;
    let message = format!(
        "expected {metric} {bound} from `{}`; it gave {found}",
        escape::line(&escape::command(&check.argv))
    );
    Some(Finding::fail("check-failed", None, message))
}
