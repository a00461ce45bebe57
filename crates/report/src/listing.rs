//! `log`: the records in a scope, each with the task and the project that it belongs to.

use std::collections::{HashMap, HashSet};

use receipt_base::{Id, Kind};
use receipt_record::{Assignment, Home, Listed};
use serde::Serialize;

use crate::{ReportError, Scope, calendar::timestamp, project::Projects};

#[derive(Serialize)]
pub struct Log {
    /// Oldest first.
    pub records: Vec<Entry>,
    /// How many records were left out only because they cannot be opened, so have no time or project.
    #[serde(skip)]
    pub unplaced: usize,
}

#[derive(Serialize)]
pub struct Entry {
    #[serde(flatten)]
    pub record: Listed,
    /// These three are its contract's, if it is not one itself.
    pub task: Option<String>,
    pub project: Option<String>,
    #[serde(skip)]
    pub title: Option<String>,
}

/// With no `kinds`, every kind is listed.
pub fn log(
    home: &Home,
    scope: &Scope,
    kinds: &[Kind],
    only_open: bool,
) -> Result<Log, ReportError> {
    scope.check()?;
    let is_wanted = |kind: Kind| kinds.is_empty() || kinds.contains(&kind);
    let mut records = receipt_record::log(home, only_open || !is_wanted(Kind::Receipt));
    let assignments: HashMap<Id, Box<Assignment>> =
        records.iter_mut().filter_map(|one| Some((one.id, one.assignment.take()?))).collect();
    let projects = Projects::of(home, assignments.values().map(Box::as_ref).collect());
    let chosen = scope.project.as_ref().map(|typed| projects.choose(home, typed)).transpose()?;
    // A receipt does not say where it was issued.
    let checkouts = chosen.iter().flat_map(|chosen| &chosen.checkouts);
    let issued_there: HashSet<Id> =
        checkouts.flat_map(|checkout| home.store().issued_in(checkout.as_ref())).collect();

    records.retain(|record| is_wanted(record.kind) && (record.open || !only_open));
    let before = records.len();
    records.retain(|record| record.issued_at.is_some() || scope.is_everything());
    let unplaced = before - records.len();

    let entry = |record: Listed| {
        let own = assignments.get(&record.id).or_else(|| assignments.get(&record.contract?));
        let is_there = chosen.as_ref().is_none_or(|chosen| {
            issued_there.contains(&record.id) || own.is_some_and(|own| projects.is_in(own, chosen))
        });
        let is_then = scope.is_all_time()
            || record.issued_at.and_then(timestamp).is_some_and(|at| scope.covers(at));
        (is_there && is_then).then(|| Entry {
            record,
            task: own.map(|own| own.task.clone()),
            project: own.map(|own| projects.name(own).into()),
            title: own.map(|own| own.title.clone()),
        })
    };
    Ok(Log { records: records.into_iter().filter_map(entry).collect(), unplaced })
}
