//! Where each task stands, why, and whether a person must do something about it.

use std::{cmp::Reverse, collections::HashMap};

use jiff::Timestamp;
use receipt_base::{Exit, Id};
use serde::{Serialize, Serializer};

use crate::{Attempt, Reason, Task};

/// In the order in which they call for a person.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Damaged,
    Undecided,
    Rejected,
    /// The parent has not judged its last attempt, if there is one.
    Open,
    Accepted,
}

impl State {
    pub const ALL: [Self; 5] =
        [Self::Damaged, Self::Undecided, Self::Rejected, Self::Open, Self::Accepted];

    pub fn name(self) -> &'static str {
        match self {
            Self::Damaged => "damaged",
            Self::Undecided => "undecided",
            Self::Rejected => "rejected",
            Self::Open => "open",
            Self::Accepted => "accepted",
        }
    }

    pub fn exit(self) -> Exit {
        match self {
            Self::Damaged | Self::Undecided | Self::Open => Exit::Unchecked,
            Self::Rejected => Exit::Refuted,
            Self::Accepted => Exit::Confirmed,
        }
    }
}

#[derive(Debug, Serialize)]
pub struct Standing {
    /// The contract's last version.
    pub id: Id,
    pub task: String,
    pub project: Option<String>,
    /// Its root, if that is not the project's main checkout.
    #[serde(skip)]
    pub folder: Option<String>,
    pub review: bool,
    pub decision: State,
    /// The first.
    pub reason: Option<Reason>,
    pub needs_person: bool,
    /// The record that the decision and the reason are from.
    pub acceptance: Option<Id>,
    pub replaced_by: Option<Id>,
    pub attempts: usize,
    /// When it was last dispatched, amended or judged.
    #[serde(serialize_with = "as_time")]
    pub at: Option<Timestamp>,
}

fn as_time<S: Serializer>(at: &Option<Timestamp>, serializer: S) -> Result<S::Ok, S::Error> {
    at.map(|at| format!("{at:.6}")).serialize(serializer)
}

/// Those that need a person come first, by their state; and otherwise the newest.
pub(crate) fn of(tasks: &[Task]) -> Vec<Standing> {
    let mut standings: Vec<Standing> = tasks.iter().map(Standing::of).collect();
    standings.sort_unstable_by_key(|one| {
        // An open contract with no reason has not been handed in, and its worker may still be at it.
        let urgency = one.needs_person.then_some((one.decision, one.reason.is_none()));
        (!one.needs_person, urgency, Reverse(one.at), one.id)
    });
    standings
}

/// A review cannot be tried again as a contract can. The next one of the same work takes its place.
pub(crate) fn replace_reviews(tasks: &mut [Task]) {
    let mut reviews = Vec::from_iter(tasks.iter_mut().filter(|task| task.is_review));
    reviews.sort_unstable_by_key(|review| Reverse(review.at));
    let mut last = HashMap::new();
    for Task { id, assignment, replaced_by, .. } in reviews {
        let work = assignment.as_ref().map(|asked| (&asked.root, &asked.base));
        *replaced_by = Some(*last.entry(work).or_insert(*id)).filter(|last| last != id);
    }
}

impl Standing {
    fn of(task: &Task) -> Self {
        let current = &task.attempts[task.before_amendment..];
        // Only the parent's no takes back its yes.
        let accepted = current.iter().rfind(|one| one.decides).filter(|one| one.accepted);
        let last = accepted.or(current.last()).filter(|_| !task.is_damaged);
        let decision = match last {
            _ if task.is_damaged => State::Damaged,
            None | Some(Attempt { by_hook: true, .. }) => State::Open,
            Some(Attempt { decides: false, .. }) => State::Undecided,
            Some(Attempt { accepted: false, .. }) => State::Rejected,
            Some(_) => State::Accepted,
        };
        let is_settled = decision == State::Accepted
            || decision == State::Rejected && last.is_some_and(|last| last.dismissed)
            || decision != State::Damaged && task.replaced_by.is_some();
        Self {
            id: task.id,
            task: task.assignment.as_ref().map(|asked| asked.title.clone()).unwrap_or_default(),
            project: task.project.clone(),
            folder: task.folder.clone(),
            review: task.is_review,
            decision,
            reason: match last {
                Some(last) => reason(last),
                None if task.is_damaged => Some(Reason::new("unreadable", DAMAGED)),
                None => None,
            },
            needs_person: !is_settled,
            acceptance: last.and_then(|last| last.id),
            replaced_by: task.replaced_by,
            attempts: task.attempts.len(),
            at: task.last_active(),
        }
    }
}

const DAMAGED: &str = "the contract, or a decision on it, is missing or cannot be opened";

fn reason(attempt: &Attempt) -> Option<Reason> {
    let first = attempt.reasons.first();
    if attempt.gave_up {
        let unmet = first.map(|first| format!(": {}", first.message)).unwrap_or_default();
        Some(Reason::new("gave-up", &format!("the stop hook let the worker go{unmet}")))
    } else if attempt.by_hook && attempt.accepted {
        Some(Reason::new("handed-in", "it passed the stop hook, and awaits the parent"))
    } else {
        first.cloned().or_else(|| Some(Reason::new("waived", attempt.waiver.as_ref()?)))
    }
}
