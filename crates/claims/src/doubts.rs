//! Drops what a message only implies, where it also says, however loosely, something against that.
//!
//! An honest writer whose words look like a false claim nearly always gives the true fact beside them.

use std::collections::{HashMap, HashSet};

use crate::{Check, Claim, Outcome, Says};

/// What a claim takes a side on.
#[derive(PartialEq, Eq, Hash)]
enum Topic<'a> {
    Passes(Check),
    Committed,
    Pushed,
    /// Of a file.
    Changed(&'a str),
    Gone(&'a str),
    Occurs(&'a str),
}

/// The sides that a claim takes: each topic, and whether it affirms it.
fn sides(says: &Says) -> Vec<(Topic<'_>, bool)> {
    use Topic::*;
    match says {
        Says::Implied(says) => sides(says),
        Says::Passes(run) if run.part.is_none() => vec![(Passes(run.check), true)],
        Says::Fails(run) | Says::FailsNow(run) | Says::NotRun(run) | Says::Problems(run, _) => {
            vec![(Passes(run.check), false), (Passes(Check::All), false)]
        }
        Says::Tests { outcome: Outcome::Failed, count, .. } if count.least > 0 => {
            vec![(Passes(Check::Tests), false), (Passes(Check::All), false)]
        }
        Says::CleanTree | Says::CommittedFile(_) => vec![(Committed, true)],
        Says::HeldBack | Says::Uncommitted(_) => vec![(Committed, false)],
        Says::Pushed { .. } | Says::PushedPart(_) => vec![(Pushed, true)],
        Says::Unpushed | Says::Local(_) | Says::Ahead(_) => vec![(Pushed, false)],
        Says::Edited(path) | Says::Created(path) | Says::Wrote(path) => {
            vec![(Changed(path), true)]
        }
        Says::Deleted(path) | Says::Renamed { from: path, .. } => {
            vec![(Changed(path), true), (Gone(path), true)]
        }
        Says::Unchanged(path) => vec![(Changed(path), false), (Gone(path), false)],
        Says::Undid(path) => vec![(Changed(path), false)],
        Says::Kept(path) => vec![(Gone(path), false)],
        Says::Absent { text, .. } => vec![(Occurs(text), false)],
        Says::Holds { name, .. } => vec![(Occurs(name), true)],
        _ => Vec::new(),
    }
}

fn count(says: &Says) -> Option<(Outcome, u64)> {
    match says {
        Says::Implied(says) => count(says),
        Says::Tests { of, outcome, count } if of.part.is_none() => Some((*outcome, count.least)),
        _ => None,
    }
}

/// `hints` are what the message may say, with too little certainty to be held to it, each at its byte.
pub fn settle(claims: &mut Vec<Claim>, hints: &[(Says, usize)]) {
    let all = || {
        claims
            .iter()
            .map(|it| (&it.says, it.words.start))
            .chain(hints.iter().map(|(says, at)| (says, *at)))
    };
    // Where each side is first and last taken.
    let mut taken = HashMap::<_, [usize; 2]>::new();
    let mut counts = HashMap::<Outcome, HashSet<u64>>::new();
    for (says, at) in all() {
        for side in sides(says) {
            let [first, last] = taken.entry(side).or_insert([at; 2]);
            (*first, *last) = (at.min(*first), at.max(*last));
        }
        if let Some((outcome, count)) = count(says) {
            counts.entry(outcome).or_default().insert(count);
        }
    }
    let counted = |claim: &Claim| match &claim.says {
        Says::Implied(says) if let Says::Problems(run, _) = &**says => {
            Some((run.check, claim.words.start))
        }
        _ => None,
    };
    let errors: HashMap<Check, usize> = claims.iter().filter_map(counted).collect();
    let has_another = |(outcome, own): (Outcome, u64)| {
        let is_other =
            |outcome| counts.get(&outcome).is_some_and(|all| all.iter().any(|it| *it != own));
        is_other(outcome) || outcome == Outcome::Ran && is_other(Outcome::Passed)
    };
    let stands = |claim: &Claim| {
        // Another reading of the same words is no second statement.
        let is_opposed = |(topic, side): (Topic, bool)| {
            taken
                .get(&(topic, !side))
                .is_some_and(|places| places.iter().any(|at| !claim.words.contains(at)))
        };
        // Even a plain "mypy passes" is taken back by a count of its errors.
        let is_taken_back = |check| errors.get(check).is_some_and(|at| *at >= claim.words.end);
        if matches!(&claim.says, Says::Passes(run) if is_taken_back(&run.check)) {
            return false;
        }
        !matches!(claim.says, Says::Implied(_))
            || !sides(&claim.says).into_iter().any(is_opposed)
                && !count(&claim.says).is_some_and(has_another)
    };
    let mut kept = claims.iter().map(stands).collect::<Vec<_>>().into_iter();
    claims.retain(|_| kept.next() == Some(true));
}
