//! Which of the claims that a message only implies are held against it.

use std::collections::HashSet;

use receipt_claims::{Check, Claim, Outcome, Says, admits};

use super::{Facts, Ruling, Standing};

/// What a message may say that weighs against what it implies.
#[derive(PartialEq, Eq, Hash)]
enum Topic {
    Check(Check),
    Count(Outcome),
    Commits,
    Pushes,
    Marker,
}

pub struct Judge<'a> {
    /// The work is handed in, and the change is known.
    is_final: bool,
    opposed: HashSet<Topic>,
    /// The files that it says are gone, by their last names.
    gone: HashSet<&'a str>,
}

impl<'a> Judge<'a> {
    pub fn new(facts: &Facts, claims: &'a [Claim]) -> Self {
        let topics = claims.iter().filter_map(|claim| match &claim.says {
            Says::HeldBack | Says::Uncommitted(_) => Some(Topic::Commits),
            Says::Unpushed | Says::Local(_) | Says::Ahead(_) => Some(Topic::Pushes),
            Says::Tests { outcome, of, .. } if of.part.is_none() => Some(Topic::Count(*outcome)),
            Says::Holds { name, .. } if receipt_claims::is_a_marker(name) => Some(Topic::Marker),
            _ => None,
        });
        let checks =
            [Check::Lint, Check::Types, Check::All].into_iter().filter(|it| admits(claims, *it));
        let gone = claims.iter().filter_map(|claim| match &claim.says {
            Says::Deleted(path) | Says::Undid(path) => Some(super::edits::last_name(path)),
            _ => None,
        });
        Self {
            is_final: !facts.is_midway && facts.changes.is_some(),
            opposed: topics.chain(checks.map(Topic::Check)).collect(),
            gone: gone.collect(),
        }
    }

    pub fn stands(&self, says: &Says) -> bool {
        let topic = match says {
            _ if !self.is_final => return false,
            Says::Passes(run) => Topic::Check(run.check),
            Says::Tests { outcome: Outcome::Ran, .. } => Topic::Count(Outcome::Passed),
            Says::Tests { outcome, .. } => Topic::Count(*outcome),
            Says::CleanTree => Topic::Commits,
            Says::Pushed { .. } => Topic::Pushes,
            Says::Absent { .. } => Topic::Marker,
            Says::Brought(path) => return !self.gone.contains(super::edits::last_name(path)),
            _ => return true,
        };
        !self.opposed.contains(&topic)
    }
}

/// A sentence that is refuted for what it says is not refuted again for what it implies.
pub fn drop_repeats(rulings: &mut Vec<Ruling>, claims: &[Claim]) {
    let is_implied = |ruling: &Ruling| matches!(claims[ruling.claim].says, Says::Implied(_));
    let sentence = |ruling: &Ruling| claims[ruling.claim].sentence.start;
    let refuted = rulings.iter().filter(|it| it.status == Standing::Refuted && !is_implied(it));
    let mut refuted: HashSet<usize> = refuted.map(sentence).collect();
    rulings.retain(|ruling| !is_implied(ruling) || refuted.insert(sentence(ruling)));
}
