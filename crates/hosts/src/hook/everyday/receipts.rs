//! The receipts that a reply cites, held against it.

use receipt_access::Workspace;
use receipt_base::{Failure, escape};
use receipt_verify::{Status, Verdict, Verify};

use super::found::Found;

pub(super) fn judge(workspace: &Workspace, reply: &str, found: &mut Found) -> Result<(), Failure> {
    let ask = Verify { reply: Some(reply), ..Verify::default() };
    for verdict in receipt_verify::verify_receipts(workspace, &ask)?
        .0
        .results
        .iter()
        .filter(|it| is_at_fault(it))
    {
        found.fault(format!("{} {:?}", verdict.status.name(), verdict.id), &line(verdict));
    }
    Ok(())
}

/// With no contract, a stale receipt or a number that cites none is not the hook's business.
fn is_at_fault(verdict: &Verdict) -> bool {
    let measured_on_the_spot = verdict.id.is_none() && verdict.path.is_some();
    match verdict.status {
        Status::UnknownReceipt => true,
        Status::ClaimMismatch | Status::MeasurementMismatch => !measured_on_the_spot,
        _ => false,
    }
}

fn line(verdict: &Verdict) -> String {
    let names = verdict.id.iter().chain(&verdict.path).filter(|name| *name != ".");
    let about: String = names.map(|name| format!(" {}", escape::name(name))).collect();
    let why = verdict.claims.iter().filter_map(|claim| claim.explanation.as_deref());
    let said: Vec<&str> = [verdict.detail.as_str()].into_iter().chain(why).collect();
    format!("{}{about}: {}", verdict.status.name(), said.join("; "))
}
