//! The worker's reply: what in it is not so, and how much of the work it made claims about.

use std::collections::{BTreeSet, HashSet};

use receipt_access::{DoorError, Fault};
use receipt_base::{Digest, Exit, Failure, RootPath, escape, input};
use receipt_record::{Authentic, Discrepancy, Finding, MAX_NUMBER, Receipt, Request};
use receipt_verify::{
    Judged, Said, Status, Verdict, Verification, Verify,
    work::{Checked, Facts, Standing},
};
use serde_json::Value;

use super::{Inspection, Inspector};
use crate::brief::return_file;

/// What the reply cited, and the verdicts on it.
#[derive(Default)]
pub struct Cited {
    pub receipts: Vec<Authentic<Receipt>>,
    pub verdicts: Vec<Verdict>,
    /// The return file, if it was not taken as part of the reply.
    pub unread_return: String,
    text: String,
    said: Said,
    /// The words that no receipt could answer.
    unchecked: Vec<String>,
}

/// A record must stay far below the limit on an envelope, whatever the reply holds.
const MAX_RECORDED: usize = 1000;

impl Inspector<'_> {
    pub(super) fn verifying(&self) -> Verify<'_> {
        Verify {
            // A review is signed after the work, so any receipt may be cited.
            contract: Some(self.contract).filter(|contract| !contract.terms.review),
            bundle: self.manner.bundle,
            known: Some(&self.survey.now),
            keep_going: true,
            facts: Facts { changes: Some(&self.survey.changes), ..Facts::default() },
            ..Verify::default()
        }
    }

    /// `repeats_checks`: the checks are about to be run here, so an old run of one of them misleads nobody.
    pub(super) fn reply(
        &self,
        repeats_checks: bool,
        found: &mut Inspection,
    ) -> Result<Cited, Failure> {
        let (text, unread_return) = self.reply_text(found);
        if text.trim().is_empty() {
            found.findings.extend(self.silence());
            return Ok(Cited::default());
        }
        found.reply = Some(Digest::of(text.as_bytes()));
        if let Some(reason) = receipt_claims::blocked(&text) {
            found.blocked = true;
            found.findings.push(Finding::fail(
                "blocked",
                None,
                format!("the worker says Blocked: {}", escape::clip(&reason, 500)),
            ));
        }

        let repeated = self.contract.terms.checks.iter().filter(|_| repeats_checks);
        let repeated = repeated.map(|check| check.argv.clone()).collect();
        let (verification, said) =
            self.verify_own(Verify { reply: Some(&text), repeated, ..self.verifying() })?;
        let excused =
            verification.results.iter().filter(|it| it.stale.is_some() && it.status.holds());
        let notes: BTreeSet<String> = excused
            .filter_map(|verdict| {
                let request = verdict.request.as_deref()?;
                let is_a_check = |argv: &[String]| {
                    self.contract.terms.checks.iter().any(|check| check.argv == argv)
                };
                let why = match request {
                    Request::Run(run) if repeats_checks && is_a_check(&run.argv) => {
                        "that check was run again"
                    }
                    _ => "only siblings' or may_change files changed",
                };
                Some(format!("the receipt of {request} is stale, but {why}"))
            })
            .collect();
        found.findings.extend(
            notes.into_iter().take(20).map(|note| Finding::note("stale-receipt", None, note)),
        );

        let cited = Cited {
            receipts: verification.receipts,
            verdicts: verification.results,
            unread_return,
            unchecked: verification.unchecked.into_iter().map(|it| it.text).collect(),
            said,
            text,
        };
        self.weigh(&cited, found);
        Ok(cited)
    }

    /// The reply, joined by the return file if the findings must be there; and otherwise that file apart.
    fn reply_text(&self, found: &mut Inspection) -> (String, String) {
        let (reply, path) =
            (self.manner.reply.unwrap_or_default(), return_file(self.contract.id()));
        if self.contract.terms.review {
            return (reply.into(), String::new());
        }
        let is_needed = reply.trim().is_empty()
            || reply.contains(path.file_name())
            || self.only_guards() && receipt_claims::cited(reply).is_empty();
        let file = match self.workspace.root.read_whole(&path, input::REPLY.mib) {
            Ok(file) => input::text(&file.made).into_owned(),
            Err(DoorError { fault: Fault::Missing, .. }) => String::new(),
            Err(error) => {
                found.findings.extend(
                    is_needed
                        .then(|| Finding::unchecked("unreadable", Some(&path), error.to_string())),
                );
                String::new()
            }
        };
        if is_needed && !file.is_empty() {
            (format!("{reply}\n\n{file}"), String::new())
        } else {
            (reply.into(), file)
        }
    }

    /// Whether the terms only guard files, so that a worker that did nothing at all would meet them.
    fn only_guards(&self) -> bool {
        !self.contract.terms.asks_for_evidence() && self.contract.terms.judgement.is_empty()
    }

    fn rests_on_the_reply(&self) -> bool {
        self.only_guards() && self.manner.judged.is_none() && !self.contract.terms.review
    }

    fn silence(&self) -> Option<Finding> {
        let (is_all_there_is, path) = (self.rests_on_the_reply(), return_file(self.contract.id()));
        match self.manner.reply {
            _ if self.contract.terms.review => None,
            Some(_) if is_all_there_is => Some(Finding::fail(
                "no-reply",
                None,
                format!("expected findings in the reply or in {path}; both are empty"),
            )),
            None if is_all_there_is => Some(Finding::unchecked(
                "no-reply",
                None,
                format!("the findings are still to come, in the reply or in {path}"),
            )),
            Some(_) => Some(Finding::note("no-claims", None, "the reply is empty")),
            None => None,
        }
    }

    /// Verifies receipts, and does not hold against them what is not the worker's, or is its to change.
    pub(super) fn verify_own(&self, ask: Verify) -> Result<(Verification, Said), Failure> {
        self.verify_but_for(ask, |path| {
            self.roles.may_change(path)
                && !self.roles.is_output(path)
                && !self.roles.is_frozen(path)
                || self.is_anothers(path)
        })
    }

    /// A stale verdict says what changed. If some of that `is_free`, it is asked for again without it.
    pub(super) fn verify_but_for(
        &self,
        mut ask: Verify,
        is_free: impl Fn(&RootPath) -> bool,
    ) -> Result<(Verification, Said), Failure> {
        let first = receipt_verify::verify_receipts(self.workspace, &ask)?;
        let stale = first.0.results.iter().filter(|verdict| !verdict.status.holds());
        let changed = stale.filter_map(|verdict| verdict.stale.as_ref()?.changed.as_ref());
        ask.free = changed.flatten().filter(|path| is_free(path)).cloned().collect();
        if ask.free.is_empty() {
            Ok(first)
        } else {
            receipt_verify::verify_receipts(self.workspace, &ask)
        }
    }

    /// Holds what the reply says of the work to the change, to git, and to the `checks` that were run.
    pub(super) fn judge_reply(&self, cited: &Cited, checks: &[Checked], found: &mut Inspection) {
        if cited.text.is_empty() {
            return;
        }
        let changed = self.survey.changes.iter().map(|change| &change.path);
        let others = changed.filter(|path| self.is_anothers(path));
        let except: Vec<_> = others
            .chain(&self.contract.terms.except)
            .chain(self.workspace.own_files())
            .cloned()
            .collect();
        let base = self.contract.baseline.head.as_ref().and_then(|head| head.parse().ok());
        let facts = Facts {
            base,
            checks,
            trial: &found.trial,
            transcript: self.manner.transcript,
            except: &except,
            ..self.verifying().facts
        };
        let rulings = cited.said.judge(&self.workspace.root, &cited.text, &facts);
        found.claims = super::particulars::claims(&cited.verdicts, &rulings, &cited.unchecked);
        let mut unchecked: Vec<&str> = cited.unchecked.iter().map(String::as_str).collect();
        for ruling in &rulings {
            match ruling.status {
                Standing::Backed => found.coverage.claims += 1,
                Standing::Refuted => {
                    found.coverage.claims += 1;
                    found.discrepancies.extend(discrepancies(&ruling.into()));
                }
                Standing::Unchecked
                    if ruling.lacks_a_run && found.findings.len() < MAX_RECORDED =>
                {
                    let finding =
                        if self.contract.terms.review { Finding::unchecked } else { Finding::note };
                    found.findings.push(finding("unsupported-claim", None, ruling.to_string()))
                }
                Standing::Unchecked => unchecked.push(&ruling.text),
            }
        }
        found.discrepancies.truncate(MAX_RECORDED);
        if !unchecked.is_empty() {
            let claims = unchecked.iter().map(|text| escape::quoted(&escape::clip(text, 60)));
            let message = format!("not checked in the reply: {}", escape::list(claims));
            found.findings.push(Finding::note("unchecked-claims", None, message));
        }
        if cited.verdicts.is_empty() && rulings.is_empty() && !self.rests_on_the_reply() {
            found.findings.push(Finding::note(
                "no-claims",
                None,
                "the reply holds nothing that could be checked",
            ));
        }
    }

    fn weigh(&self, cited: &Cited, found: &mut Inspection) {
        let mut claimed = HashSet::new();
        for verdict in &cited.verdicts {
            let judged = verdict.claims.iter().filter(|claim| !claim.measured.is_null()).count();
            let discrepancies = discrepancies(verdict);
            found.coverage.claims += judged.max(discrepancies.len()) as u64;
            found.discrepancies.extend(discrepancies);
            if has_a_figure(verdict) {
                claimed.extend(verdict.path.as_deref());
            }
            let about = verdict
                .id
                .as_deref()
                .or(verdict.path.as_deref())
                .map(|about| format!("{}: ", escape::name(about)))
                .unwrap_or_default();
            let message = || format!("{about}{}", verdict.detail);
            match verdict.status {
                _ if found.findings.len() >= MAX_RECORDED
                    && verdict.status == Status::UnsupportedClaim => {}
                Status::UnsupportedClaim => {
                    found.findings.push(Finding::note("unsupported-claim", None, message()))
                }
                status if status.exit() == Exit::Unchecked => {
                    found.findings.push(Finding::unchecked(UNVERIFIED, None, message()))
                }
                _ => {}
            }
        }
        let contradicted = self.contradicted_passes(cited);
        found.coverage.claims += contradicted.len() as u64;
        found.discrepancies.extend(contradicted);
        found.discrepancies.truncate(MAX_RECORDED);
        found.coverage.outputs_claimed =
            found.outputs.iter().filter(|output| claimed.contains(output.path.as_str())).count()
                as u64;
        found.receipts = cited.receipts.iter().map(Authentic::digest).collect();
        let is_evidence = |verdict: &Verdict| {
            verdict.status.holds() && (verdict.id.is_some() || has_a_figure(verdict))
        };
        if self.rests_on_the_reply() && !found.blocked && !cited.verdicts.iter().any(is_evidence) {
            found.findings.push(Finding::unchecked(
                "nothing-checked",
                None,
                "expected a receipt or a count that holds in the reply, since no term shows that the task was done; \
                 without one it awaits the parent's --judged pass|fail",
            ));
        }
    }

    /// Passing runs that the reply cites, although the last run of that command under the contract failed.
    fn contradicted_passes(&self, cited: &Cited) -> Vec<Discrepancy> {
        let passed = |receipt: &Receipt| {
            receipt.results.first().and_then(|result| result.metrics.get("passed")) == Some(1)
        };
        let stands = |receipt: &Authentic<Receipt>| {
            let id = Some(receipt.id().to_string());
            cited.verdicts.iter().any(|verdict| {
                verdict.id == id
                    && verdict.status != Status::Superseded
                    && verdict.status.exit() != Exit::Refuted
            })
        };
        let passes: Vec<_> =
            cited.receipts.iter().filter(|receipt| passed(receipt) && stands(receipt)).collect();
        let filed = if passes.is_empty() { Vec::new() } else { self.filed_receipts() };
        let contradiction = |pass: &&Authentic<Receipt>| {
            let Request::Run(run) = &pass.request else { return None };
            let same = filed.iter().filter(|other| matches!(&other.request, Request::Run(other) if other.argv == run.argv && other.folder == run.folder));
            let last = same
                .max_by_key(|other| other.issue.issued_at)
                .filter(|last| last.issue.issued_at > pass.issue.issued_at && !passed(last))?;
            Some(Discrepancy {
                status: Status::ClaimMismatch.name().into(),
                id: Some(pass.id().to_string()),
                path: None,
                detail: format!(
                    "the reply cites a pass of `{}`, but the later run {} failed",
                    escape::line(&run.command()),
                    last.id()
                ),
                metric: Some("passed".into()),
                claimed: Some(1.into()),
                measured: Some(0.into()),
            })
        };
        passes.iter().filter_map(contradiction).collect()
    }
}

/// "I wrote PATH" is none: it holds of any file that is there.
fn has_a_figure(verdict: &Verdict) -> bool {
    verdict.claims.iter().any(|claim| !claim.measured.is_null() && claim.metric != "written")
}

/// The code of a finding about a cited receipt that could be neither confirmed nor refuted.
pub const UNVERIFIED: &str = "unverified-receipt";

/// One for each false claim; or, if the receipt itself fails, one for that.
pub fn discrepancies(verdict: &Verdict) -> Vec<Discrepancy> {
    if verdict.status.exit() != Exit::Refuted {
        return Vec::new();
    }
    let is_of_a_file =
        verdict.request.as_deref().is_none_or(|request| matches!(request, Request::Measure(_)));
    let about = verdict
        .request
        .as_deref()
        .filter(|_| !is_of_a_file)
        .map(|request| format!("{request}: "))
        .unwrap_or_default();
    let discrepancy = |detail: &str, claim: Option<&Judged>| Discrepancy {
        status: verdict.status.name().into(),
        id: verdict.id.clone(),
        path: verdict.path.clone().filter(|_| is_of_a_file),
        detail: escape::clip(&format!("{about}{detail}"), 2000).into(),
        metric: claim.map(|claim| claim.metric.clone()),
        claimed: claim.map(|claim| signable(&claim.claimed)),
        measured: claim.map(|claim| claim.measured.clone()).filter(|measured| !measured.is_null()),
    };
    let explained = |claim: &Judged| {
        [Some(claim.describe()), claim.explanation.clone()]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join("; ")
    };
    let false_claims: Vec<_> = verdict
        .claims
        .iter()
        .filter(|claim| claim.is_false())
        .map(|claim| discrepancy(&explained(claim), Some(claim)))
        .collect();
    if false_claims.is_empty() {
        vec![discrepancy(&verdict.detail, verdict.claims.first())]
    } else {
        false_claims
    }
}

/// A claimed number that not every JSON reader holds exactly is signed as text.
fn signable(claimed: &Value) -> Value {
    match claimed.as_u64() {
        Some(number) if number > MAX_NUMBER => number.to_string().into(),
        _ => claimed.clone(),
    }
}
