//! `verify`, of acceptances as well as receipts. It runs no check: the findings are the signer's word.

mod acceptance;
mod bundled;
mod later;
mod tree;

use std::collections::HashSet;

use receipt_access::Workspace;
use receipt_base::{Failure, Id, Kind};
use receipt_record::{Acceptance, Decision, Refusal, StoreError};
use receipt_verify::{Given, Status, Verdict, Verification, Verify};

use self::acceptance::{Confirmer, reasons};
pub(crate) use self::tree::{executables, in_git};

pub fn verify(workspace: &Workspace, mut ask: Verify) -> Result<Verification, Failure> {
    let is_of_the_bundle = ask.receipts.is_empty() && ask.reply.is_none();
    let as_acceptance = |given: &Given| match given {
        Given::Id(typed) => typed.parse().ok().filter(|id: &Id| id.kind() == Kind::Acceptance),
        Given::File { .. } => None,
    };
    let mut seen = HashSet::new();
    let mut named: Vec<Id> =
        ask.receipts.iter().filter_map(as_acceptance).filter(|id| seen.insert(*id)).collect();
    if named.is_empty() && ask.bundle.is_none() {
        return receipt_verify::verify(workspace, &ask);
    }
    ask.receipts.retain(|given| as_acceptance(given).is_none());
    let (records, keyring) = (workspace.home.records(ask.bundle), &workspace.home.keyring());
    if !is_of_the_bundle && ask.receipts.is_empty() && ask.reply.is_none() {
        // With nothing else named, all of its receipts would be taken.
        ask.bundle = None;
    }
    let mut verification = receipt_verify::verify(workspace, &ask)?;

    let bundled = &bundled::decisions(records, keyring);
    let standing =
        bundled.iter().filter(|one| one.followed_by.is_none()).map(|one| &one.acceptance);
    let confirmer = Confirmer { workspace, ask: &ask, records, keyring, bundled };
    if is_of_the_bundle && records.bundled().all(|id| id.kind() != Kind::Receipt) {
        // A forged one has its verdict already.
        let is_unknown = |id: &Id| match records.open::<Acceptance>(*id, keyring) {
            Ok(_) | Err(StoreError::Refused(_, Refusal::BadSignature)) => false,
            Err(_) => id.kind() == Kind::Acceptance,
        };
        named.extend(standing.map(|one| one.id()).chain(records.bundled().filter(is_unknown)));
    } else if is_of_the_bundle {
        for rejected in standing.filter(|one| one.decision == Decision::Rejected) {
            verification.checked.signatures += 1;
            let verdict = Verdict::new(Status::Rejected, reasons(rejected));
            verification.results.push(verdict.of_id(rejected.id()));
        }
    }
    for id in named {
        confirmer.confirm(id, &mut verification)?;
    }

    let spoken_of: HashSet<_> =
        verification.results.iter().filter_map(|it| it.id.clone()).collect();
    let others = bundled.iter().rev().filter(|one| {
        let is_worth_naming = one.acceptance.decision == Decision::Rejected
            || is_of_the_bundle && one.followed_by.is_none();
        is_worth_naming && !spoken_of.contains(&one.acceptance.id().to_string())
    });
    if let Some(last) = verification.results.last_mut() {
        last.notes.extend(others.take(20).map(|one| {
            let (id, decision) = (one.acceptance.id(), one.acceptance.decision);
            let more = match one.followed_by {
                Some(later) => format!(", and {later} follows it"),
                None if decision == Decision::Accepted => {
                    "; name it to hold it to this tree".into()
                }
                None => format!(": {}", reasons(&one.acceptance)),
            };
            format!("the bundle holds {id}, which says {}{more}", decision.name())
        }));
    }
    Ok(verification.concluded(ask.strict))
}
