//! A reply's claims, held against the checks that the hook ran, the tree and the transcript.

use receipt_base::{Failure, escape};
use receipt_claims::{Claim, Says};
use receipt_verify::events::{Judged, Status};
use receipt_verify::work::{self, Checked, Facts, Ruling, Standing};

use super::elsewhere;
use super::found::Found;
use super::watch::{Tree, Watch, Work};
use crate::protocol::Stop;

pub(super) fn is_of_a_check(claim: &Claim) -> bool {
    matches!(claim.says, Says::Passes(_) | Says::Tests { .. })
}

pub(super) fn is_of_the_change(claim: &Claim) -> bool {
    matches!(claim.says.kind(), "edited" | "created" | "deleted" | "renamed" | "unchanged")
}

/// What the tree, git and the hook's own runs say of each claim. An agent may speak of this turn or
/// of the whole session, so a claim is refuted only if it is false of both.
pub(super) fn rule(
    stop: &Stop,
    claims: &[Claim],
    checks: &[Checked],
    watch: &Watch,
    tree: &Tree,
) -> Result<Vec<Ruling>, Failure> {
    let root = &tree.workspace.root;
    let judge = |(changes, base): Work| {
        let facts = Facts {
            changes: changes.as_deref(),
            base,
            checks,
            is_midway: true,
            ..Facts::default()
        };
        work::judge(root, &stop.reply, claims, &facts)
    };
    let is_refuted = |ruling: &Ruling| ruling.status == Standing::Refuted;
    let mut rulings = judge(watch.turns_work());
    let is_in_doubt = |ruling: &Ruling| is_refuted(ruling) && !is_of_a_check(&claims[ruling.claim]);
    if !rulings.iter().any(is_in_doubt) {
        return Ok(rulings);
    }
    let again = judge(watch.sessions_work(tree)?);
    // It may speak of another repository.
    let strayed = stop.events.as_ref().is_some_and(|events| events.worked_outside(root.path()));
    // Its parent and its siblings work in the same tree.
    let is_not_alone = |ruling: &Ruling| {
        stop.subagent.is_some() && matches!(ruling.kind, "unchanged" | "clean-tree")
    };
    let is_elsewhere = |ruling: &Ruling| {
        let says = &claims[ruling.claim].says;
        stop.transcript.iter().any(|file| elsewhere::may_be_meant(says, file, root.path()))
    };
    rulings.retain(|ruling| {
        let stands = again.iter().any(|other| other.claim == ruling.claim && is_refuted(other));
        !is_in_doubt(ruling)
            || (stands && !strayed && !is_not_alone(ruling) && !is_elsewhere(ruling))
    });
    Ok(rulings)
}

/// The hook's own runs outrank the transcript, but for one case: the agent's own run bears a claim
/// out, and the hook found nothing broken. Then the two only ran different things.
pub(super) fn judge(stop: &Stop, claims: &[Claim], rulings: &[Ruling], found: &mut Found) {
    let judged: Vec<Judged> =
        stop.events.iter().flat_map(|it| it.judge(&stop.reply, claims)).collect();
    let is_broken = !found.faults.is_empty();
    let cites_receipts = !receipt_claims::cited(&stop.reply).is_empty();
    // A claim that is made twice, or says two things in one breath, is judged at one of its places.
    let are_one = |ruling: &Ruling, judged: &Judged| {
        let (ruled, other) = (&claims[ruling.claim], &claims[judged.claim]);
        ruled.says == other.says || (ruled.words == other.words && ruling.kind == judged.kind)
    };
    for ruling in rulings.iter().filter(|ruling| ruling.status == Standing::Refuted) {
        let worst = judged.iter().filter(|it| are_one(ruling, it)).map(|it| it.status).max();
        if is_broken || worst != Some(Status::Supported) {
            found.fault(format!("refuted {}", ruling.kind), &ruling.to_string());
        }
    }
    for judged in &judged {
        if rulings.iter().any(|it| it.status != Standing::Unchecked && are_one(it, judged)) {
            continue;
        }
        let fact = format!("the reply says {}: {}", escape::quoted(&judged.text), judged.evidence);
        match judged.status {
            // Somebody else may have made the receipt.
            Status::NoEvidence if cites_receipts => {}
            Status::Contradicted | Status::NoEvidence => {
                found.fault(format!("{} {}", judged.status.name(), judged.kind), &fact);
            }
            Status::Stale => found.notice(&fact),
            Status::Supported | Status::Unclear => {}
        }
    }
}
