//! Checks receipts, claims and replies: the signature, then the snapshot, then the count, then the claim.
//!
//! This crate does not depend on the counter that issues receipts. It has one of its own.

pub mod audit;
pub mod events;
pub mod recount;
pub mod work;

mod ask;
mod caveat;
mod claim;
mod convention;
mod examine;
mod gather;
mod judge;
mod parent;
mod shortfall;
mod status;
mod supersede;
mod tie;
mod tree;
mod verdict;
mod verdicts;

use std::collections::HashSet;

use receipt_access::{Root, Workspace, parallel};
use receipt_base::{Exit, Failure};
use receipt_claims::Claim;

pub use ask::{Given, Verify};
pub use claim::Unchecked;
pub use parent::ParentClaim;
pub use status::Status;
pub use tree::may_be_empty;
pub use verdict::{Checked, Judged, Stale, Verdict, Verification};
use work::{Facts, Ruling, Standing};

/// A reply as it was read, kept for judging what it says of the work once the checks have run.
#[derive(Default)]
pub struct Said {
    pub claims: Vec<Claim>,
    /// The places of those that a cited receipt has answered.
    answered: HashSet<usize>,
}

impl Said {
    pub fn judge(&self, root: &Root, reply: &str, facts: &Facts) -> Vec<Ruling> {
        work::judge_rest(root, reply, &self.claims, &self.answered, facts)
    }
}

/// Verifies the receipts and the claims, and all that the reply says.
pub fn verify(workspace: &Workspace, ask: &Verify) -> Result<Verification, Failure> {
    // A command that is run again may change the tree.
    let (find, is_apart) = (ask.since, ask.since.is_some() && !ask.rerun);
    let find = || find.map(|find| find()).transpose();
    let (since, read) = match is_apart {
        true => parallel::both(find, || verify_receipts(workspace, ask)),
        false => (Ok(find()?), verify_receipts(workspace, ask)),
    };
    let (since, (verification, said)) = (since?, read?);
    let facts = since.as_ref().map_or(ask.facts, |(base, changes)| Facts {
        base: Some(*base),
        changes: Some(changes),
        ..ask.facts
    });
    let Verification { mut results, mut unchecked, checked, receipts, .. } = verification;
    for ruling in said.judge(&workspace.root, ask.reply.unwrap_or_default(), &facts) {
        if ruling.status == Standing::Unchecked && !ruling.lacks_a_run {
            unchecked.push(Unchecked { text: ruling.text, reason: ruling.fact });
        } else {
            results.push(Verdict::from(&ruling));
        }
    }
    Ok(Verification {
        receipts,
        ..Verification::new(results, unchecked, checked.signatures, ask.strict)
    })
}

/// As [`verify`], but of the reply only what receipts and measurements can answer.
pub fn verify_receipts(
    workspace: &Workspace,
    ask: &Verify,
) -> Result<(Verification, Said), Failure> {
    let gathered = gather::gather(&workspace.home, ask);
    let receipts = gathered.receipts;
    let (exhibits, latest) = supersede::exhibits(&receipts);

    let mut claims = parent::tie(&ask.claims, &exhibits, &workspace.root);
    let (mut unchecked, mut said) = (Vec::new(), Said::default());
    if let Some(text) = ask.reply {
        let (survey, tree) = (tie::read(text, &exhibits), tree::Tree::new(&workspace.root));
        let knows_change = ask.facts.changes.is_some() || ask.since.is_some();
        let ties = tie::tie(text, &survey, &exhibits, &tree, knows_change);
        unchecked = ties.unchecked;
        unchecked.extend(caveat::unchecked(text, &ties.tied, &exhibits, &workspace.root));
        claims.extend(ties.tied);
        said = Said { claims: survey.claims, answered: ties.answered };
    }

    let named = ask
        .claims
        .iter()
        .filter_map(|claim| if let ParentClaim::Command(argv) = claim { Some(argv) } else { None });
    let checks =
        ask.contract.iter().flat_map(|contract| &contract.terms.checks).map(|check| &check.argv);
    let commands: Vec<Vec<String>> = named.chain(checks).cloned().collect();
    let examiner = examine::Examiner { workspace, ask, commands: &commands };
    let case =
        verdicts::Case { examiner, receipts: &receipts, exhibits: &exhibits, latest: &latest };
    let results = case.verdicts(&claims, gathered.refused);

    let verification = Verification::new(results, unchecked, gathered.signatures, ask.strict);
    match gathered.trouble {
        Some(trouble) if verification.exit != Exit::Refuted && !ask.keep_going => {
            Err(trouble.into())
        }
        _ => Ok((Verification { receipts, ..verification }, said)),
    }
}
