//! Sums up contracts and their attempts: how often work is accepted, and how often its claims are
//! false.

pub mod audit;

mod html;
mod load;
mod rate;
mod tally;
#[cfg(test)]
mod tests;
mod text;
mod wording;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

pub use html::TITLE;
pub use load::Unreadable;
pub use rate::{Interval, Rate};
use receipt_base::{Code, Exit, Explain};
use receipt_record::{Handback, Home};
use tally::Tally;

/// The name that groups by the model that served; every other name is a label's.
const MODEL: &str = "model";

/// One contract. With no attempts it was never accepted, which is a failure.
#[derive(Clone, Debug, Default)]
pub struct Task {
    pub labels: BTreeMap<String, String>,
    pub attempts: Vec<Attempt>,
}

/// One recorded decision on a contract.
#[derive(Clone, Debug, Default)]
pub struct Attempt {
    /// Counted from 1. A number that is missing below a contract's highest is a gap.
    pub number: u64,
    pub accepted: bool,
    /// It is a parent's yes or no. A stop hook can fail a worker, but cannot accept its work.
    pub decides: bool,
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

/// The figures for each group and for all. `Display` gives a table, and [`Report::html`] a page.
#[derive(Debug, Serialize)]
pub struct Report {
    pub by: Vec<String>,
    pub cluster: Option<String>,
    /// Empty when `by` is.
    pub groups: Vec<Group>,
    pub overall: Summary,
    /// The contracts and acceptances in the store that could not be opened.
    pub unreadable: Vec<Unreadable>,
}

#[derive(Debug, Serialize)]
pub struct Group {
    /// The value of each name in `by`; `None` for contracts without that label.
    pub key: BTreeMap<String, Option<String>>,
    #[serde(flatten)]
    pub summary: Summary,
}

#[derive(Debug, Serialize)]
pub struct Summary {
    pub contracts: u64,
    /// Contracts that no parent has decided. They count as failures.
    pub open: u64,
    pub attempts: u64,
    pub first_attempt_acceptance: Rate,
    pub final_acceptance: Rate,
    pub claim_coverage: Rate,
    pub discrepancy_rate: Rate,
    pub failed_attempts: FailedAttempts,
    pub gaps: Gaps,
}

#[derive(Debug, Serialize)]
pub struct FailedAttempts {
    pub count: u64,
    /// The sum of the costs that are known; `None` if attempts failed and no cost is.
    pub cost_micro_usd: Option<u64>,
    pub without_cost: u64,
}

/// Attempts that a later one's number shows to have been made, and whose record is not there.
#[derive(Debug, Default, PartialEq, Eq, Serialize)]
pub struct Gaps {
    pub contracts: u64,
    pub missing_attempts: u64,
}

#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error("there are no contracts to report on")]
    NoContracts,
    #[error("no contract has the label {name:?}")]
    UnknownLabel { name: String, known: Vec<String> },
}

impl Explain for ReportError {
    fn code(&self) -> Code {
        match self {
            Self::NoContracts => Code::NoContracts,
            Self::UnknownLabel { .. } => Code::UnknownLabel,
        }
    }

    fn hint(&self) -> String {
        match self {
            Self::NoContracts => "issue one with `receipt dispatch`, or check --home".into(),
            Self::UnknownLabel { known, .. } if known.is_empty() => {
                "use \"model\", or give contracts labels: labels = { arm = \"a\" }".into()
            }
            Self::UnknownLabel { known, .. } => {
                let known: Vec<String> = known.iter().map(|name| format!("{name:?}")).collect();
                format!("use \"model\", or a label that exists: {}", known.join(", "))
            }
        }
    }
}

/// The report on every contract in the home.
pub fn report(home: &Home, by: &[String], cluster: Option<&str>) -> Result<Report, ReportError> {
    let (tasks, unreadable) = load::tasks(home);
    Ok(Report { unreadable, ..summarise(&tasks, by, cluster)? })
}

/// Groups `tasks` by each name in `by` (`model` or a label). Contracts that share a value of
/// `cluster` are not taken as independent.
fn summarise(tasks: &[Task], by: &[String], cluster: Option<&str>) -> Result<Report, ReportError> {
    if tasks.is_empty() {
        return Err(ReportError::NoContracts);
    }
    let mut seen = BTreeSet::new();
    let by: Vec<String> = by.iter().filter(|name| seen.insert(*name)).cloned().collect();
    for name in by.iter().map(String::as_str).chain(cluster) {
        if tasks.iter().all(|task| task.value(name).is_none()) {
            let known: BTreeSet<_> = tasks.iter().flat_map(|task| task.labels.keys()).collect();
            let known = known.into_iter().cloned().collect();
            return Err(ReportError::UnknownLabel { name: name.into(), known });
        }
    }

    let mut overall = Tally::default();
    let mut groups = BTreeMap::<Vec<Option<&str>>, Tally>::new();
    for task in tasks {
        let cluster = cluster.and_then(|name| task.value(name));
        overall.add(task, cluster);
        if !by.is_empty() {
            let values = by.iter().map(|name| task.value(name)).collect();
            groups.entry(values).or_default().add(task, cluster);
        }
    }
    let groups = groups.into_iter().map(|(values, tally)| Group {
        key: by.iter().cloned().zip(values.iter().map(|value| value.map(String::from))).collect(),
        summary: tally.into_summary(cluster.is_some()),
    });
    Ok(Report {
        groups: groups.collect(),
        overall: overall.into_summary(cluster.is_some()),
        cluster: cluster.map(String::from),
        by,
        unreadable: Vec::new(),
    })
}

impl Task {
    fn value(&self, name: &str) -> Option<&str> {
        if name == MODEL { Some(self.model()) } else { self.labels.get(name).map(String::as_str) }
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

impl Report {
    /// Figures that rest on a damaged record could not be checked.
    pub fn exit(&self) -> Exit {
        if self.unreadable.iter().any(|one| one.is_damaged) {
            Exit::Unchecked
        } else {
            Exit::Confirmed
        }
    }

    /// Each group's values, in the order of `by`, with its figures.
    fn rows(&self) -> impl Iterator<Item = (Vec<Option<&str>>, &Summary)> {
        self.groups.iter().map(|group| {
            let values = self.by.iter().map(|name| group.key.get(name)?.as_deref());
            (values.collect(), &group.summary)
        })
    }
}
