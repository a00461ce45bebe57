//! A contract and its attempts, cut down to what a report needs.

use jiff::Timestamp;
use receipt_base::{Id, escape};
use receipt_record::{Acceptance, Assignment, Authentic, Decision, Handback, Judge, Level};
use serde::Serialize;

use crate::calendar::timestamp;

/// The names that group by the model that served, and by project. Every other name is a label's.
const MODEL: &str = "model";
const PROJECT: &str = "project";

const REASON_CHARS: usize = 300;

/// One contract. With no attempts it was never accepted, which is a failure.
#[derive(Clone, Debug)]
pub struct Task {
    /// Of its last version.
    pub id: Id,
    /// `None` if no version can be opened.
    pub assignment: Option<Assignment>,
    pub project: Option<String>,
    /// Its root, if that is not the project's main checkout.
    pub folder: Option<String>,
    pub is_review: bool,
    /// It, or one of its acceptances, cannot be opened.
    pub is_damaged: bool,
    /// A later review of the same folder against the same commit.
    pub replaced_by: Option<Id>,
    /// When its last version was issued.
    pub at: Option<Timestamp>,
    pub labels: Vec<(String, String)>,
    /// In order.
    pub attempts: Vec<Attempt>,
    /// How many of those were made at earlier versions.
    pub before_amendment: usize,
}

/// One recorded decision on a contract.
#[derive(Clone, Debug, Default)]
pub struct Attempt {
    pub id: Option<Id>,
    pub at: Option<Timestamp>,
    /// Counted from 1. A number that is missing below a contract's highest is a gap.
    pub number: u64,
    pub accepted: bool,
    /// It is a parent's yes or no. A stop hook can fail a worker, but cannot accept its work.
    pub decides: bool,
    pub by_hook: bool,
    pub gave_up: bool,
    /// The parent looked, and said no.
    pub dismissed: bool,
    pub waiver: Option<String>,
    /// What made the decision, one for each code, in the order in which it was printed.
    pub reasons: Vec<Reason>,
    /// The code of each is the kind of claim.
    pub false_claims: Vec<Reason>,
    pub model: Option<String>,
    pub cost_micro_usd: Option<u64>,
    pub outputs: u64,
    /// Outputs with a checked claim.
    pub outputs_claimed: u64,
    /// Checked claims.
    pub claims: u64,
    /// Of those claims, the false ones.
    pub discrepancies: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Reason {
    pub code: String,
    pub message: String,
}

impl Reason {
    pub(crate) fn new(code: &str, message: &str) -> Self {
        Self { code: code.into(), message: escape::clip(message, REASON_CHARS).into() }
    }
}

impl Attempt {
    pub fn of(record: &Authentic<Acceptance>) -> Self {
        let false_claims = Vec::from_iter(record.discrepancies.iter().map(|one| {
            // Any other status is the fault of a cited receipt, whatever was claimed on it.
            let metric = one.metric.as_ref().filter(|_| one.status == "claim-mismatch");
            Reason::new(metric.unwrap_or(&one.status), &one.to_string())
        }));
        let mut reasons = Vec::<Reason>::new();
        for finding in record.findings.iter().filter(|finding| finding.level != Level::Note) {
            let is_new = reasons.iter().all(|reason| reason.code != finding.code);
            if is_new && finding.level.decision() == record.decision {
                reasons.push(Reason::new(&finding.code, &finding.message));
            }
        }
        let unwaived = false_claims.first().filter(|_| record.waiver.is_none());
        reasons.extend(unwaived.map(|first| Reason::new("false-claim", &first.message)));

        let handback = record.handback.as_ref();
        Self {
            id: Some(record.id()),
            at: timestamp(record.issue.issued_at),
            number: record.attempt,
            accepted: record.decision == Decision::Accepted,
            decides: record.by == Judge::Parent && record.decision != Decision::Undecided,
            by_hook: record.by == Judge::Hook,
            gave_up: record.gave_up,
            dismissed: record.judged == Some(false),
            waiver: record.waiver.clone(),
            reasons,
            false_claims,
            model: handback
                .map(|handback| handback.response_model.clone())
                .filter(|model| model != Handback::UNKNOWN_MODEL),
            cost_micro_usd: handback.and_then(|handback| handback.cost_micro_usd),
            outputs: record.coverage.outputs,
            outputs_claimed: record.coverage.outputs_claimed,
            claims: record.coverage.claims,
            discrepancies: (record.discrepancies.len() as u64).min(record.coverage.claims),
        }
    }
}

impl Task {
    pub fn new(id: Id) -> Self {
        Self {
            id,
            assignment: None,
            project: None,
            folder: None,
            is_review: false,
            is_damaged: false,
            replaced_by: None,
            at: None,
            labels: Vec::new(),
            attempts: Vec::new(),
            before_amendment: 0,
        }
    }

    /// Takes over the attempts at the version that this one amends, and numbers its own after them.
    pub fn follow(&mut self, earlier: Self) {
        let before = earlier.attempts.last().map_or(0, |last| last.number);
        self.attempts.iter_mut().for_each(|own| own.number = own.number.saturating_add(before));
        self.before_amendment = earlier.attempts.len();
        self.attempts.splice(..0, earlier.attempts);
        self.is_damaged |= earlier.is_damaged;
    }

    /// When it was last dispatched, amended or judged.
    pub fn last_active(&self) -> Option<Timestamp> {
        self.attempts.iter().map(|attempt| attempt.at).fold(self.at, Option::max)
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        match name {
            MODEL => Some(self.model()),
            PROJECT => self.project.as_deref(),
            _ => self.labels.iter().find(|(label, _)| label == name).map(|(_, value)| &**value),
        }
    }

    /// The earliest model known, so that a crash or a refusal before it counts against that model,
    /// and a stronger one brought in later is not charged with the first failure.
    fn model(&self) -> &str {
        let named = self.attempts.iter().filter_map(|attempt| {
            let model = attempt.model.as_deref().filter(|name| *name != Handback::UNKNOWN_MODEL)?;
            Some((attempt.number, model))
        });
        named.min().map_or(Handback::UNKNOWN_MODEL, |(_, model)| model)
    }
}
