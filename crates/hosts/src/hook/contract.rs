//! Whether an agent that has a contract may stop.

use std::path::Path;

use receipt_base::Failure;
use receipt_contract::{Binding, Powers, StopOutcome, Stopping};

use super::launch::Hook;
use crate::doctor::{Level, diagnose};
use crate::protocol::{Answer, Stop};

pub(super) fn judge(hook: &Hook, stop: &Stop, binding: &Binding) -> Result<Answer, Failure> {
    let workspace = hook.workspace(&stop.place.folder)?;
    let contract = &binding.contract;
    if let Some(agent) = &stop.subagent {
        // A host may report one stop twice, the second time with the agent gone.
        let event = format!("{} {agent:?} {}", contract.id(), stop.reply);
        let mut seen = hook.memory(&stop.place).note("stopped", event);
        if seen.recall() == Some(true) && !stop.can_block() {
            return Ok(Answer::LetGo);
        }
        seen.keep(&true)?;
    }
    let needs_receipts = !hook.allow_run && !contract.terms.checks.is_empty();
    let worker_can_run = !needs_receipts || worker_can_run(hook, contract.root.as_ref());
    let stopping = Stopping {
        binding,
        reply: &stop.reply,
        model: stop.model.as_deref(),
        can_block: stop.can_block(),
        powers: Powers { run: hook.allow_run, worker_can_run },
    };
    Ok(match receipt_contract::stop(&workspace, &stopping)? {
        StopOutcome::Holds => Answer::LetGo,
        StopOutcome::Block(findings) => Answer::Block(findings),
        // Its parent is the one who would otherwise take the work as done.
        StopOutcome::LetGo(word) if !stop.can_block() => Answer::Block(word),
        StopOutcome::LetGo(word) => Answer::Tell(word),
    })
}

/// A shell that is kept from the key cannot sign, and `init` gives the server no `run` tool
/// unless it lets the hook run the checks too.
fn worker_can_run(hook: &Hook, root: &Path) -> bool {
    !hook.has_signer && diagnose(hook.host, &hook.surroundings(root)).level == Level::Shared
}
