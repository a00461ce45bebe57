//! What goes wrong most often: the reasons for not accepting, and the kinds of false claim.

use std::{cmp::Reverse, collections::BTreeMap};

use jiff::Timestamp;
use serde::Serialize;

use crate::{Attempt, Reason, Task};

#[derive(Debug, PartialEq, Serialize)]
pub struct Common {
    pub code: String,
    pub count: u64,
    /// The latest one.
    pub message: String,
}

/// Counts tasks, so that one that was tried ten times does not outweigh the rest.
pub(crate) fn reasons(tasks: &[Task]) -> Vec<Common> {
    ranked(tasks.iter().flat_map(|task| {
        let each = dated(task, |attempt| &attempt.reasons);
        BTreeMap::from_iter(each.map(|found| (&found.1.code, found))).into_values()
    }))
}

/// Counts claims, in every attempt, waived or not.
pub(crate) fn false_claims(tasks: &[Task]) -> Vec<Common> {
    ranked(tasks.iter().flat_map(|task| dated(task, |attempt| &attempt.false_claims)))
}

type Dated<'a> = (Option<Timestamp>, &'a Reason);

fn dated(task: &Task, pick: fn(&Attempt) -> &[Reason]) -> impl Iterator<Item = Dated<'_>> {
    task.attempts.iter().flat_map(move |attempt| pick(attempt).iter().map(|one| (attempt.at, one)))
}

fn ranked<'a>(found: impl Iterator<Item = Dated<'a>>) -> Vec<Common> {
    let mut by_code = BTreeMap::<&str, (u64, Dated)>::new();
    for one in found {
        let (count, latest) = by_code.entry(&one.1.code).or_insert((0, one));
        *count += 1;
        if one.0 > latest.0 {
            *latest = one;
        }
    }
    let mut ranked = Vec::from_iter(by_code.into_values().map(|(count, (_, latest))| Common {
        code: latest.code.clone(),
        count,
        message: latest.message.clone(),
    }));
    ranked.sort_by_key(|one| Reverse(one.count));
    ranked
}
