//! One acceptance: is it authentic, is it about this tree, and does it say `accepted` (spec V29).

use receipt_access::Workspace;
use receipt_base::{Explain, Failure, Id, Kind, escape};
use receipt_record::{
    Acceptance, Authentic, Contract, Decision, Judge, Keyring, Level, Records, Refusal, Run,
    StoreError,
};
use receipt_verify::{Status, Unchecked, Verdict, Verification, Verify};

use super::{bundled::Bundled, tree};
use crate::Findings;

pub(super) struct Confirmer<'a> {
    pub workspace: &'a Workspace,
    pub ask: &'a Verify<'a>,
    pub records: Records<'a>,
    pub keyring: &'a Keyring,
    pub bundled: &'a [Bundled],
}

impl Confirmer<'_> {
    /// Adds the verdict on `id`.
    pub fn confirm(&self, id: Id, verification: &mut Verification) -> Result<(), Failure> {
        let verdict = match self.records.open::<Acceptance>(id, self.keyring) {
            Ok(acceptance) => {
                verification.checked.signatures += 1;
                let verdict = self.judge(&acceptance);
                if verdict.status.holds() {
                    verification.unchecked.extend(left_open(&acceptance));
                }
                verdict
            }
            Err(StoreError::Refused(_, refusal)) => refused(&refusal),
            Err(StoreError::Unknown(_, near)) => {
                let near = near.map(|near| format!("; did you mean {near}?")).unwrap_or_default();
                Verdict::new(Status::UnknownReceipt, format!("no such acceptance is here{near}"))
            }
            Err(error) => return Err(error.into()),
        };
        verification.results.push(verdict.of_id(id));
        Ok(())
    }

    fn judge(&self, acceptance: &Authentic<Acceptance>) -> Verdict {
        let named = Id::new(Kind::Contract, &acceptance.contract);
        let contract = match self.records.open::<Contract>(named, self.keyring) {
            Ok(contract) if contract.digest() == acceptance.contract => contract,
            Ok(_) => return Verdict::new(Status::BadSignature, format!("{named} is another")),
            Err(StoreError::Refused(_, refusal)) => {
                let verdict = refused(&refusal);
                return Verdict { detail: format!("its contract: {}", verdict.detail), ..verdict };
            }
            Err(error) => {
                return Verdict::new(Status::Unreadable, format!("its contract: {error}"));
            }
        };
        if let Some(fault) = inconsistency(acceptance) {
            return Verdict::new(Status::Malformed, fault);
        }
        if let Some(asked) = self.ask.contract.filter(|asked| asked.digest() != contract.digest()) {
            return Verdict::new(Status::WrongContract, format!("of {named}, not {}", asked.id()));
        }
        if let Some(detail) = self.ask.too_old(acceptance.issue.issued_at) {
            return Verdict::new(Status::Expired, detail);
        }
        let says = acceptance.decision.name();
        let Some(tree) = acceptance.tree else {
            let detail = format!(
                "it says {says}, but not of which tree: an earlier version signed it, or the tree \
                 could not be read; `receipt accept {named}` judges this one"
            );
            return Verdict::new(Status::NoTree, detail);
        };
        let (status, detail) =
            match tree::difference(self.workspace, self.records, &contract, tree, acceptance) {
                Err(failure) => return Verdict::new(Status::Unreadable, failure),
                Ok(Some(how)) => {
                    (Status::OtherTree, format!("it says {says} of other files: {how}"))
                }
                Ok(None) => self.decision(acceptance, &contract),
            };
        Verdict::remeasured(status, detail)
    }

    fn decision(
        &self,
        acceptance: &Authentic<Acceptance>,
        contract: &Authentic<Contract>,
    ) -> (Status, String) {
        match acceptance.decision {
            Decision::Rejected => (Status::Rejected, reasons(acceptance)),
            Decision::Undecided => (Status::Undecided, reasons(acceptance)),
            Decision::Accepted => match self.overruling(acceptance, contract) {
                Some(detail) => (Status::Rejected, detail),
                None if acceptance.by == Judge::Hook => {
                    let detail = "a stop hook let the worker go; only `receipt accept` decides";
                    (Status::Undecided, detail.into())
                }
                None => (Status::Accepted, grounds(acceptance, contract)),
            },
        }
    }
}

fn refused(refusal: &Refusal) -> Verdict {
    let detail = match refusal {
        Refusal::UnknownKey(_) => {
            format!(
                "{refusal}; if you trust the signer, pass their public key as --key FILE, or \
                     run `receipt key trust --parent FILE`"
            )
        }
        _ => format!("{refusal}; {}", refusal.hint()),
    };
    Verdict::new(Status::from(refusal), detail)
}

fn inconsistency(acceptance: &Acceptance) -> Option<&'static str> {
    let (findings, discrepancies) = (acceptance.findings.clone(), acceptance.discrepancies.clone());
    let due = Findings { findings, discrepancies }.decision(acceptance.waiver.is_some());
    let mut runs = acceptance.trial.iter().flat_map(|check| &check.runs);
    if due != acceptance.decision {
        Some("its decision does not follow from its findings")
    } else if runs.any(|run| run.run == Run::A && Some(run.tree) != acceptance.tree) {
        Some("a check ran on another tree than the one that it judged")
    } else {
        None
    }
}

/// The first reason for a decision other than `accepted`.
pub(super) fn reasons(acceptance: &Acceptance) -> String {
    let findings = |level| {
        acceptance.findings.iter().filter(move |it| it.level == level).map(ToString::to_string)
    };
    let discrepancies = acceptance.discrepancies.iter().filter(|_| acceptance.waiver.is_none());
    let mut all = findings(Level::Fail)
        .chain(discrepancies.map(ToString::to_string))
        .chain(findings(Level::Unchecked));
    let first = escape::clip(&all.next().unwrap_or_default(), 300).into_owned();
    match all.count() {
        0 => first,
        more => format!("{first}; and {more} more"),
    }
}

/// Whoever may review chooses the base and the checks, so both are shown.
fn grounds(acceptance: &Acceptance, contract: &Contract) -> String {
    let checks = contract.terms.checks.iter().map(|it| format!("`{}`", escape::command(&it.argv)));
    let since = contract.baseline.head.as_deref().map(|head| format!(", against {head:.7}"));
    let by = (!contract.terms.checks.is_empty()).then(|| format!(", by {}", escape::list(checks)));
    let judged = acceptance.judged.map(|_| ", and by the parent's own word".to_owned());
    let waived =
        acceptance.waiver.as_ref().map(|why| format!("; waived: {}", escape::clip(why, 300)));
    let parts: String = [since, by, judged, waived].into_iter().flatten().collect();
    format!("this tree was judged{parts}")
}

/// What `--strict` does not let pass.
fn left_open(acceptance: &Acceptance) -> impl Iterator<Item = Unchecked> {
    let waived = acceptance.waiver.as_ref().map(|why| ("the reply", format!("waived: {why}")));
    let modes = acceptance.files.is_none();
    let modes = modes.then(|| ("executable bits", "the acceptance does not bind them".to_owned()));
    waived.into_iter().chain(modes).map(|(text, reason)| Unchecked { text: text.into(), reason })
}
