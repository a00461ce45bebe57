//! `dispatch`: signs a contract with a baseline of the tree, and gives the brief to hand to a worker.

mod baseline;
mod warnings;

use receipt_access::Workspace;
use receipt_base::{Failure, Id, Kind, Time};
use receipt_record::{Authentic, Contract, Issue, Subject, Terms};
use serde::Serialize;

use crate::{
    Draft,
    brief::brief,
    draft::BadContract,
    history::History,
    paths::{self, Links},
    roles::Roles,
    stages, standing,
    workplace::WrongRoot,
};

pub struct Dispatch {
    pub draft: Draft,
    /// The contract that this one corrects.
    pub amend: Option<Id>,
}

#[derive(Serialize)]
pub struct Dispatched {
    pub id: Id,
    pub brief: String,
    /// For the parent, not the worker.
    pub warnings: Vec<String>,
}

pub fn dispatch(workspace: &Workspace, ask: Dispatch) -> Result<Dispatched, Failure> {
    let (root, store) = (&workspace.root, workspace.home.store());
    let signer = workspace.home.signer()?;
    let hold = store.hold()?;
    let keyring = workspace.home.keyring();
    let root_name = root.path().to_string_lossy().into_owned();
    let earlier = ask.amend.map(|id| store.open::<Contract>(id, &keyring)).transpose()?;
    if let Some(earlier) = earlier.as_ref().filter(|earlier| earlier.root != root_name) {
        return Err(WrongRoot::new(earlier, root).into());
    }

    let (mut terms, mut warnings) = (ask.draft.terms, Vec::new());
    let own_checks = terms.checks.len();
    // By the time of an amendment, the worker may have committed other terms.
    let base = earlier.as_ref().and_then(|earlier| earlier.baseline.head.as_deref());
    let committed = standing::committed(root, base.unwrap_or("HEAD"));
    let standing = standing::in_force(workspace, committed.as_deref())?;
    if !standing::is_in_root(root, standing.as_ref()) {
        warnings.push(standing::passed_over().message);
    }
    standing.into_iter().for_each(|standing| standing.join(&mut terms));
    require_substance(&terms)?;
    let mut terms = paths::tie_to_root(terms, root, Links::Resolve)?;
    terms.after = ask
        .draft
        .after
        .iter()
        .map(|id| Ok(store.open::<Contract>(*id, &keyring)?.digest()))
        .collect::<Result<_, Failure>>()?;
    terms.except = earlier
        .iter()
        .flat_map(|earlier| &earlier.terms.except)
        .chain(workspace.own_files())
        .cloned()
        .collect();
    terms.pinned = paths::named_by_checks(&terms, &terms.checks[..own_checks], root)?;
    let roles = Roles::new(&terms)?;
    stages::require(workspace, &terms.after, |path| {
        earlier.is_some() && (roles.is_output(path) || roles.may_change(path))
    })?;

    let baseline::Taken { manifest, baseline } = match &earlier {
        Some(earlier) => baseline::carry_over(workspace, &hold, earlier, &terms, &roles)?,
        None => baseline::take(root, &hold, &terms, &roles)?,
    };
    // A file that the worker has made since the original dispatch is the worker's.
    terms.pinned.retain(|path| manifest.get(path).is_some());

    let issue = Issue::now()?;
    let mut others = if terms.outputs.is_empty() {
        Vec::new()
    } else {
        History::open_since(store, &keyring, &root_name, Time::now())
    };
    others.retain(|other| {
        earlier.as_ref().is_none_or(|earlier| earlier.original() != other.contract.original())
    });
    warnings.extend(warnings::warnings(&terms, &manifest, &others)?);
    let contract = Contract {
        amends: earlier.iter().flat_map(Authentic::lineage).collect(),
        dispatched_at: earlier.map_or(issue.issued_at, |earlier| earlier.dispatched_at),
        issue,
        terms,
        root: root_name,
        baseline,
    };
    let sealed = signer
        .seal(vec![Subject::tree(hold.put_manifest(manifest.to_text().as_bytes())?)], &contract)?;
    for earlier in &contract.amends {
        store.reopen(Id::new(Kind::Contract, earlier))?;
    }
    workspace.home.keep_commands(sealed.id, &contract.terms)?;
    store.put(&sealed)?;
    Ok(Dispatched {
        id: sealed.id,
        brief: brief(sealed.id, &contract.terms, root.path()),
        warnings,
    })
}

fn require_substance(terms: &Terms) -> Result<(), BadContract> {
    if terms.task.is_empty() {
        let hint = "say what is to be done: task = \"…\", or --task TEXT";
        return Err(BadContract::new("the contract has no task", hint));
    }
    let guards =
        !terms.frozen.is_empty() || terms.may_change.is_some() || !terms.judgement.is_empty();
    if !(terms.asks_for_evidence() || guards) {
        let hint =
            "add an [[output]], a [[check]], an [[absent]] or quotes; or pass --output or --check";
        return Err(BadContract::new("the contract checks nothing", hint));
    }
    if terms.checks.is_empty() && (terms.prove || !terms.fixes.is_empty()) {
        let problem = "fixes and prove are about a check's tests, and there is no check";
        return Err(BadContract::new(problem, "add a [[check]], or pass --check COMMAND"));
    }
    Ok(())
}
