//! What `check` and `accept` give back, and the same in words for a worker to act on.

use std::fmt;

use receipt_base::{Exit, Id, escape};
use receipt_record::{Acceptance, CheckTrial, Decision, Discrepancy, Finding, Handback, Level};
use serde::Serialize;

use crate::inspect::UNVERIFIED;

#[derive(Clone, Default, Serialize)]
pub struct Findings {
    pub findings: Vec<Finding>,
    pub discrepancies: Vec<Discrepancy>,
}

impl Findings {
    /// A waiver covers what the reply got wrong, and never a term of the contract.
    pub fn decision(&self, waived: bool) -> Decision {
        let counted =
            self.findings.iter().filter(|finding| !(waived && finding.code == UNVERIFIED));
        let of_reply = (!waived && !self.discrepancies.is_empty()).then_some(Decision::Rejected);
        counted
            .map(|finding| finding.level.decision())
            .chain(of_reply)
            .max()
            .unwrap_or(Decision::Accepted)
    }
}

/// What is wrong, as a list. Notes are left out.
impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LISTED: usize = 20;
        let wrong: Vec<&Finding> =
            self.findings.iter().filter(|finding| finding.level != Level::Note).collect();
        for finding in wrong.iter().take(LISTED) {
            writeln!(f, "- {}", escape::line(&finding.to_string()))?;
            finding
                .output
                .iter()
                .flat_map(|output| output.lines())
                .try_for_each(|line| writeln!(f, "    | {}", escape::line(line)))?;
        }
        for discrepancy in self.discrepancies.iter().take(LISTED) {
            writeln!(
                f,
                "- in the reply, {}: {}",
                discrepancy.status,
                escape::line(&discrepancy.to_string())
            )?;
        }
        match wrong.len().saturating_sub(LISTED) + self.discrepancies.len().saturating_sub(LISTED) {
            0 => Ok(()),
            more => writeln!(f, "- and {more} more"),
        }
    }
}

/// What a look at a contract found. It is no decision.
#[derive(Serialize)]
pub struct Checked {
    pub contract: Id,
    pub ok: bool,
    #[serde(flatten)]
    pub found: Findings,
    #[serde(skip)]
    pub exit: Exit,
}

/// An acceptance that has been recorded.
#[derive(Clone, Serialize)]
pub struct Decided {
    pub id: Id,
    pub contract: Id,
    pub attempt: u64,
    pub decision: Decision,
    #[serde(flatten)]
    pub found: Findings,
    pub trial: Vec<CheckTrial>,
    pub waiver: Option<String>,
    pub handback: Option<Handback>,
}

impl Decided {
    pub(crate) fn new(id: Id, acceptance: Acceptance) -> Self {
        let Acceptance {
            contract,
            attempt,
            decision,
            findings,
            discrepancies,
            trial,
            waiver,
            handback,
            ..
        } = acceptance;
        let contract = Id::new(receipt_base::Kind::Contract, &contract);
        Self {
            id,
            contract,
            attempt,
            decision,
            found: Findings { findings, discrepancies },
            trial,
            waiver,
            handback,
        }
    }

    pub fn is_blocked(&self) -> bool {
        self.found.findings.iter().any(|finding| finding.code == "blocked")
    }
}
