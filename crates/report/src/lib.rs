//! Sums up contracts and their attempts: what needs a person, what goes wrong most, how often work
//! is accepted, and how often its claims are false.

pub mod audit;

mod calendar;
mod commonest;
mod html;
mod listing;
mod load;
mod project;
mod rate;
mod scope;
mod standing;
mod tally;
mod task;
#[cfg(test)]
mod tests;
mod text;
mod trend;
mod wording;

use std::collections::{BTreeMap, BTreeSet};

use receipt_base::{Code, Exit, Explain, escape};
use receipt_record::Home;
use serde::Serialize;

pub use calendar::{Calendar, When};
pub use commonest::Common;
pub use html::TITLE;
pub use listing::{Entry, Log, log};
pub use load::Unreadable;
use project::Projects;
pub use rate::{Interval, Rate};
pub use scope::Scope;
pub use standing::{Standing, State};
use tally::Tally;
pub use task::Reason;
use task::{Attempt, Task};
pub use text::Line;
pub use trend::{Period, Trend, Unit};

/// [`Report::lines`] gives it for a terminal, and [`Report::html`] as a page.
#[derive(Debug, Serialize)]
pub struct Report {
    pub by: Vec<String>,
    pub cluster: Option<String>,
    /// Empty when `by` is.
    pub groups: Vec<Group>,
    pub overall: Summary,
    /// The contracts and acceptances in the store that could not be opened.
    pub unreadable: Vec<Unreadable>,
    /// What needs a person comes first.
    pub tasks: Vec<Standing>,
    pub reasons: Vec<Common>,
    pub false_claims: Vec<Common>,
    pub trend: Trend,
    #[serde(skip)]
    scope: Scope,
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
    #[error("there are no contracts to report on{0}")]
    NoneInScope(String),
    #[error("--since is later than --until")]
    NoTime,
    #[error("no project or folder is called {name:?}")]
    UnknownProject { name: String, known: Vec<String> },
    #[error("no contract has the label {name:?}")]
    UnknownLabel { name: String, known: Vec<String> },
}

impl Explain for ReportError {
    fn code(&self) -> Code {
        match self {
            Self::NoContracts | Self::NoneInScope(_) => Code::NoContracts,
            Self::NoTime => Code::Usage,
            Self::UnknownProject { .. } => Code::Missing,
            Self::UnknownLabel { .. } => Code::UnknownLabel,
        }
    }

    fn hint(&self) -> String {
        match self {
            Self::NoContracts => {
                "run `receipt review` or `receipt dispatch` first, or check --home".into()
            }
            Self::NoneInScope(_) => {
                "the store has others: widen --since, --until or --project".into()
            }
            Self::NoTime => "swap them: --since 2h --until 1h is the hour before last".into(),
            Self::UnknownProject { known, .. } if known.is_empty() => {
                "name a folder in the project".into()
            }
            Self::UnknownProject { known, .. } => {
                let known = escape::list(known.iter().map(|name| escape::name(name)));
                format!("name a folder in the project, or one of: {known}")
            }
            Self::UnknownLabel { known, .. } if known.is_empty() => {
                "use \"model\" or \"project\", or give contracts labels: labels = { arm = \"a\" }"
                    .into()
            }
            Self::UnknownLabel { known, .. } => {
                let known: Vec<String> = known.iter().map(|name| format!("{name:?}")).collect();
                format!("use \"model\", \"project\", or a label that exists: {}", known.join(", "))
            }
        }
    }
}

/// The report on the contracts in `scope`. One that is damaged may be of any time, and so stays in.
pub fn report(
    home: &Home,
    scope: &Scope,
    by: &[String],
    cluster: Option<&str>,
) -> Result<Report, ReportError> {
    scope.check()?;
    let (mut tasks, unreadable) = load::tasks(home);
    if tasks.is_empty() {
        return Err(ReportError::NoContracts);
    }
    standing::replace_reviews(&mut tasks);
    keep_projects(home, scope, &mut tasks)?;
    tasks.retain(|task| task.is_damaged || task.last_active().is_none_or(|at| scope.covers(at)));
    Ok(Report { unreadable, ..summarise(&tasks, scope, by, cluster)? })
}

/// Gives each task its project, and drops those that are of another than the one asked for.
fn keep_projects(home: &Home, scope: &Scope, tasks: &mut Vec<Task>) -> Result<(), ReportError> {
    let assignments = || tasks.iter().map(|task| task.assignment.as_ref());
    let projects = Projects::of(home, assignments().flatten().collect());
    let chosen = scope.project.as_ref().map(|typed| projects.choose(home, typed)).transpose()?;
    let names = Vec::from_iter(assignments().map(|asked| {
        let is_kept = |asked: &_| chosen.as_ref().is_none_or(|it| projects.is_in(asked, it));
        asked
            .filter(|asked| is_kept(asked))
            .map(|asked| (projects.name(asked).to_owned(), projects.folder(asked)))
    }));
    for (task, name) in tasks.iter_mut().zip(names) {
        (task.project, task.folder) =
            name.map_or((None, None), |(name, folder)| (Some(name), folder));
    }
    tasks.retain(|task| task.project.is_some() || task.assignment.is_none());
    Ok(())
}

/// Groups `tasks` by each name in `by` (`model`, `project` or a label). Contracts that share a value
/// of `cluster` are not taken as independent.
fn summarise(
    tasks: &[Task],
    scope: &Scope,
    by: &[String],
    cluster: Option<&str>,
) -> Result<Report, ReportError> {
    if tasks.is_empty() {
        return Err(ReportError::NoneInScope(scope.words()));
    }
    let mut seen = BTreeSet::new();
    let by: Vec<String> = by.iter().filter(|name| seen.insert(*name)).cloned().collect();
    for name in by.iter().map(String::as_str).chain(cluster) {
        if tasks.iter().all(|task| task.value(name).is_none()) {
            let known: BTreeSet<_> =
                tasks.iter().flat_map(|task| &task.labels).map(|(name, _)| name).collect();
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
    let standings = standing::of(tasks);
    Ok(Report {
        groups: groups.collect(),
        overall: overall.into_summary(cluster.is_some()),
        cluster: cluster.map(String::from),
        by,
        unreadable: Vec::new(),
        reasons: commonest::reasons(tasks),
        false_claims: commonest::false_claims(tasks),
        trend: Trend::of(tasks, &standings, &scope.calendar),
        tasks: standings,
        scope: scope.clone(),
    })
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

    /// The tasks that need a person, and the rest.
    fn split(&self) -> (&[Standing], &[Standing]) {
        self.tasks.split_at(self.tasks.partition_point(|task| task.needs_person))
    }

    fn spans_projects(&self) -> bool {
        self.tasks.windows(2).any(|pair| pair[0].project != pair[1].project)
    }

    /// Each group's values, in the order of `by`, with its figures.
    fn rows(&self) -> impl Iterator<Item = (Vec<Option<&str>>, &Summary)> {
        self.groups.iter().map(|group| {
            let values = self.by.iter().map(|name| group.key.get(name)?.as_deref());
            (values.collect(), &group.summary)
        })
    }
}
