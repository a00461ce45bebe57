//! Whether an agent may stop: by its contract or, where it has none, by the receipts that it cites.

use std::path::Path;

use receipt_access::{Root, Workspace, worktree};
use receipt_base::{Failure, escape};
use receipt_contract::{Binding, Powers, StopOutcome, Stopping};
use receipt_verify::{Status, Verdict, Verify};

use super::Hook;
use crate::{Answer, Level, Stop, Surroundings, diagnose};

const LISTED: usize = 20;

impl Hook {
    pub(super) fn judge(&self, stop: &Stop) -> Result<Answer, Failure> {
        let contract = match self.contract_of(stop)? {
            Some(named) => Binding::of(&self.home, named)?,
            None => None,
        };
        if contract.is_none() && receipt_claims::cited(&stop.reply).is_empty() {
            return Ok(Answer::LetGo);
        }
        let workspace = self.workspace(&stop.folder)?;
        match contract {
            Some(contract) => self.by_contract(stop, &contract, &workspace),
            None => self.by_receipts(stop, &workspace),
        }
    }

    fn workspace(&self, folder: &Path) -> Result<Workspace, Failure> {
        let nearest = Root::nearest(folder);
        let named = self.root.as_deref().filter(|_| !worktree::is_linked(&nearest));
        let root = receipt_access::resolve(named.unwrap_or(&nearest));
        Workspace::open(Some(&root), folder, self.home.clone())
    }

    fn by_contract(
        &self,
        stop: &Stop,
        binding: &Binding,
        workspace: &Workspace,
    ) -> Result<Answer, Failure> {
        let (contract, id) = (&binding.contract, binding.contract.id());
        if !stop.top_level {
            // A host may report one stop twice, the second time with the agent gone.
            let event = format!("stopped {} {id} {:?} {}", self.host, stop.agent, stop.reply);
            if !self.home.store().first_time(&event)? && !stop.can_block {
                return Ok(Answer::LetGo);
            }
        }
        let needs_receipts = !self.allow_run && !contract.terms.checks.is_empty();
        let worker_can_run = !needs_receipts || self.worker_can_run(contract.root.as_ref());
        let stopping = Stopping {
            binding,
            reply: &stop.reply,
            model: stop.model.as_deref(),
            can_block: stop.can_block,
            powers: Powers { run: self.allow_run, worker_can_run },
        };
        Ok(match receipt_contract::stop(workspace, &stopping)? {
            StopOutcome::Holds => Answer::LetGo,
            StopOutcome::Block(findings) => Answer::Block(findings),
            // Its parent is the one who would otherwise take the work as done.
            StopOutcome::LetGo(word) if !stop.can_block => Answer::Block(word),
            StopOutcome::LetGo(word) => Answer::Tell(word),
        })
    }

    /// A shell that is kept from the key cannot sign, and `init` gives the server no `run` tool
    /// unless it lets the hook run the checks too.
    fn worker_can_run(&self, root: &Path) -> bool {
        let surroundings = Surroundings {
            root,
            home: self.home.path(),
            user_home: self.user_home.as_deref(),
            variables: &self.variables,
        };
        !self.has_signer && diagnose(self.host, &surroundings).level == Level::Shared
    }

    fn by_receipts(&self, stop: &Stop, workspace: &Workspace) -> Result<Answer, Failure> {
        let ask = Verify { reply: Some(&stop.reply), ..Verify::default() };
        let results = receipt_verify::verify(workspace, &ask)?.results;
        let faults: String =
            results.iter().filter(|verdict| is_at_fault(verdict)).take(LISTED).map(line).collect();
        if faults.is_empty() {
            return Ok(Answer::LetGo);
        }
        let event = format!("blocked {} {}", self.host, stop.agent);
        Ok(if !stop.can_block {
            Answer::Block(format!("receipt: the subagent's receipts do not bear it out:\n{faults}"))
        } else if self.home.store().first_time(&event)? {
            Answer::Block(format!(
                "The receipts that you cite do not bear your reply out:\n{faults}\
                 Measure again and report what you get, or take the claim back."
            ))
        } else {
            Answer::Tell(format!("receipt: the agent's receipts do not bear it out:\n{faults}"))
        })
    }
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
    format!("- {}{about}: {}\n", verdict.status.name(), escape::line(&said.join("; ")))
}
