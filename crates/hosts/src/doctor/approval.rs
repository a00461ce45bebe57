//! The part of `doctor` that says which checks the hook may run, and how they are confined.

use receipt_access::Workspace;
use receipt_access::confine;
use receipt_contract::standing::{self, FILE};

use crate::examine::Check;
use crate::init::{ADD_A_CHECK, GET_CONFINEMENT};

pub(super) fn confinement(workspace: &Workspace) -> Check {
    let (name, means) = ("confinement", confine::means(workspace.root.path()));
    let by = means.name();
    if confine::can_be_strict(workspace.root.path()) {
        Check::pass(name, format!("{by} keeps checks from the key, the home and the network"))
    } else {
        Check::warn(name, format!("{by}, so the hook and the server run no check"), GET_CONFINEMENT)
    }
}

pub(super) fn approval(workspace: &Workspace) -> Check {
    let name = "approval";
    let approve = format!("read {FILE}, then run `receipt init` to approve it");
    let approved = standing::approved(workspace).filter(|terms| !terms.checks().is_empty());
    match (approved, standing::in_root(&workspace.root)) {
        (_, Err(failure)) => Check::fail(name, failure.to_string(), failure.hint()),
        (None, Ok(None)) => {
            let hint = format!("run `receipt init`; if that finds no check, {ADD_A_CHECK}");
            Check::warn(name, "no check is approved, so the hook runs none", hint)
        }
        (None, Ok(Some(_))) => {
            Check::warn(name, format!("no check of {FILE} is approved, so none is run"), approve)
        }
        (Some(approved), Ok(now)) => {
            let commands = approved.commands().join("`, `");
            if now.is_some_and(|now| now.commands() == approved.commands()) {
                return Check::pass(name, format!("the hook and the server may run `{commands}`"));
            }
            let detail = format!("{FILE} has changed, and the hook still runs `{commands}`");
            Check::warn(name, detail, approve)
        }
    }
}
