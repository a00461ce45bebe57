//! `check`, the worker's own look, and `accept`, the parent's signed decision.

use receipt_access::Workspace;
use receipt_base::{Code, Exit, Failure, Id};
use receipt_record::{Acceptance, Authentic, Bundle, Contract, Finding, Handback, Issue, Judge};

use crate::{
    Checked, Decided, Findings, Powers, Progress,
    history::Ledger,
    inspect::{Inspection, Manner, inspect},
    workplace::{WrongRoot, is_workplace, open},
};

pub struct Look<'a> {
    pub contract: Id,
    /// The root was named, so it is judged even if the contract was dispatched in another.
    pub root_given: bool,
    /// A draft of the reply.
    pub reply: Option<&'a str>,
    pub powers: Powers,
    pub progress: Progress<'a>,
}

pub struct Accept<'a> {
    pub contract: Id,
    /// The root was named, so it is judged even if the contract was dispatched in another.
    pub root_given: bool,
    pub reply: &'a str,
    /// What the worker ran and edited, as its host wrote it down.
    pub transcript: Option<&'a receipt_verify::events::Session>,
    pub handback: Option<Handback>,
    /// Receipts that the worker kept in another home.
    pub bundle: Option<&'a Bundle>,
    pub waiver: Option<String>,
    pub judged: Option<bool>,
    pub powers: Powers,
    pub progress: Progress<'a>,
}

/// Writes nothing.
pub fn check(workspace: &Workspace, ask: &Look) -> Result<Checked, Failure> {
    let contract = open(workspace, ask.contract, true)?;
    if !ask.root_given && !is_workplace(&contract, &workspace.root) {
        return Err(WrongRoot::new(&contract, &workspace.root).into());
    }
    let manner = Manner {
        reply: ask.reply,
        transcript: None,
        bundle: None,
        powers: ask.powers,
        base: "the dispatch",
        progress: ask.progress,
        quick: true,
        judged: None,
    };
    let Inspection { findings, discrepancies, .. } =
        inspect(workspace, &contract, manner, Vec::new())?;
    let found = Findings { findings, discrepancies };
    let exit = found.decision(false).exit();
    Ok(Checked { contract: ask.contract, ok: exit == Exit::Confirmed, found, exit })
}

pub fn accept(workspace: &Workspace, ask: Accept) -> Result<Decided, Failure> {
    let contract = open(workspace, ask.contract, ask.root_given)?;
    accept_opened(workspace, &contract, ask, None)
}

/// `seen` is something that the caller saw for itself.
pub(crate) fn accept_opened(
    workspace: &Workspace,
    contract: &Authentic<Contract>,
    ask: Accept,
    seen: Option<Finding>,
) -> Result<Decided, Failure> {
    let signer = workspace.home.signer()?;
    workspace.home.store().check_writable()?;
    let manner = Manner {
        reply: Some(ask.reply),
        transcript: ask.transcript,
        bundle: ask.bundle,
        powers: ask.powers,
        base: "the dispatch",
        progress: ask.progress,
        quick: false,
        judged: ask.judged,
    };
    let crash = ask.handback.as_ref().and_then(|handback| handback.crash.as_ref());
    let crash = crash.map(|crash| {
        let message = format!("the worker's run failed: {crash}");
        // Outputs show how far the worker came. Checks that pass may do so with half of the work.
        match contract.terms.outputs.iter().any(|output| !output.allow_unchanged) {
            true => Finding::note("crash", None, message),
            false => Finding::unchecked(
                "crash",
                None,
                message + "; look at what it left, and if that is whole, pass --judged pass",
            ),
        }
    });
    let seen: Vec<Finding> = seen.into_iter().chain(crash).collect();
    // An attempt that cannot be inspected was still made, and may have cost something.
    let inspection = match inspect(workspace, contract, manner, seen.clone()) {
        Err(failure) if ask.handback.is_some() && failure.code() != Code::Interrupted => {
            let failed = Inspection::failed(&failure.to_string());
            Inspection { findings: [seen, failed.findings].concat(), ..Inspection::default() }
        }
        inspection => inspection?,
    };
    let waiver = ask.waiver.filter(|reason| !reason.trim().is_empty());
    let mut acceptance = Acceptance {
        judged: ask.judged,
        handback: ask.handback,
        ..inspection.conclude(contract, Judge::Parent, waiver)?
    };
    let id = Ledger::lock(&workspace.home, contract.id())?.record(&signer, &mut acceptance)?;
    Ok(Decided::new(id, acceptance))
}

impl Inspection {
    pub(crate) fn failed(why: &str) -> Self {
        Self { findings: vec![Finding::unchecked("not-inspected", None, why)], ..Self::default() }
    }

    /// The acceptance, still without its place in the contract's history.
    pub(crate) fn conclude(
        self,
        contract: &Authentic<Contract>,
        by: Judge,
        waiver: Option<String>,
    ) -> Result<Acceptance, Failure> {
        let found = Findings { findings: self.findings, discrepancies: self.discrepancies };
        Ok(Acceptance {
            issue: Issue::now()?,
            contract: contract.digest(),
            sequence: 0,
            attempt: 0,
            previous: None,
            by,
            decision: found.decision(waiver.is_some()),
            findings: found.findings,
            discrepancies: found.discrepancies,
            outputs: self.outputs,
            coverage: self.coverage,
            tree: self.tree,
            files: self.files,
            claims: self.claims,
            trial: self.trial,
            receipts: self.receipts,
            reply: self.reply,
            waiver,
            judged: None,
            gave_up: false,
            handback: None,
        })
    }
}
