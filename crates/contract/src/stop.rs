//! An agent with a contract wants to stop: whether it may, and the record of that attempt.

use std::path::Path;

use receipt_access::Workspace;
use receipt_record::{Acceptance, Decision, Failure, Handback, Home, Id, Judge, Level};

use crate::{
    Decided, Findings,
    accept::{is_workplace, open},
    history::{History, Ledger},
    inspect::{Checks, Inspection, Manner, inspect},
};

/// What may be done to settle a contract's checks.
#[derive(Clone, Copy)]
pub struct Powers {
    /// The checks may be run here.
    pub run: bool,
    /// The worker has some way to make a `run` receipt.
    pub worker_can_run: bool,
}

impl Powers {
    pub const ALL: Self = Self { run: true, worker_can_run: true };
}

impl From<Powers> for Checks {
    fn from(powers: Powers) -> Self {
        if powers.run {
            Self::Run
        } else {
            Self::FromReceipts { worker_can_run: powers.worker_can_run }
        }
    }
}

pub struct Stopping<'a> {
    pub contract: Id,
    pub reply: &'a str,
    /// The model that the host says was requested.
    pub model: Option<&'a str>,
    /// False where the host can no longer send the agent back.
    pub can_block: bool,
    pub powers: Powers,
}

pub enum StopOutcome {
    /// The contract holds as far as a machine can tell, or its parent has accepted it already.
    Holds,
    /// Send the agent back with these words.
    Block(String),
    /// Let it stop, and tell the user these words.
    LetGo(String),
}

/// `workspace` is rooted where the agent stands. If that is no place of this contract's, the dispatch's root is judged.
pub fn stop(workspace: &Workspace, ask: &Stopping) -> Result<StopOutcome, Failure> {
    let (home, id) = (&workspace.home, ask.contract);
    let contract = open(workspace, id, true)?;
    if History::of(home.store(), &home.keyring(), id).accepted().is_some() {
        return Ok(StopOutcome::Holds);
    }
    let signer = home.signer()?;
    let dispatched = Path::new(&contract.root);
    let moved = (!is_workplace(&contract, &workspace.root))
        .then(|| Workspace::open(Some(dispatched), dispatched, home.clone()))
        .transpose()?;
    let manner = Manner {
        reply: Some(ask.reply),
        bundle: None,
        checks: ask.powers.into(),
        quick: true,
        judged: None,
    };
    let inspection = inspect(moved.as_ref().unwrap_or(workspace), &contract, manner)?;
    let says_blocked = inspection.blocked;
    let handback = ask
        .model
        .map(|model| Handback { request_model: Some(model.into()), ..Handback::default() });
    let mut acceptance =
        Acceptance { handback, ..inspection.conclude(&contract, Judge::Hook, None)? };

    let ledger = Ledger::lock(home, id)?;
    let is_rejected = acceptance.decision == Decision::Rejected;
    let blocks = is_rejected
        && ask.can_block
        && !says_blocked
        && ledger.history.rejections() < contract.terms.retries as usize;
    acceptance.gave_up = is_rejected && !blocks;
    // A session goes on stopping after its contract is settled one way or the other. That is no new attempt.
    let repeats = |last: &Acceptance| {
        !blocks
            && last.by == Judge::Hook
            && (last.decision, last.gave_up) == (acceptance.decision, acceptance.gave_up)
    };
    let record = match ledger.history.last().filter(|last| repeats(last)) {
        Some(last) => last.id(),
        None => ledger.record(&signer, &mut acceptance)?,
    };

    let Decided { decision, found, .. } = Decided::new(record, acceptance);
    let awaits_only_the_parent = found
        .findings
        .iter()
        .all(|finding| finding.level == Level::Note || finding.code == "judgement");
    Ok(match decision {
        Decision::Rejected if blocks => StopOutcome::Block(feedback(id, &found)),
        Decision::Rejected => StopOutcome::LetGo(format!(
            "receipt: {id} is unmet, and the agent was let go (recorded as {record}):\n{found}"
        )),
        Decision::Undecided if !awaits_only_the_parent => StopOutcome::LetGo(format!(
            "receipt: {id} is undecided (recorded as {record}):\n{found}"
        )),
        Decision::Undecided | Decision::Accepted => StopOutcome::Holds,
    })
}

/// What a worker is told after a rejection. It is never told to undo a change, which may be someone else's.
pub(crate) fn feedback(contract: Id, found: &Findings) -> String {
    let touches_others = found.findings.iter().any(|finding| {
        matches!(finding.code.as_str(), "frozen" | "unexpected-change" | "stage-changed")
    });
    let caution = if touches_others {
        " If a change named above is not yours, leave that file as it is and say so."
    } else {
        ""
    };
    format!(
        "Contract {contract} is not met:\n{found}Mend what you can.{caution} If you cannot go on, write a line `Blocked: REASON`."
    )
}

/// Records that a hook let an agent stop without judging it.
pub fn record_lapse(home: &Home, contract: Id, why: &str) -> Result<Id, Failure> {
    let opened = home.store().open(contract, &home.keyring())?;
    let mut acceptance = Acceptance {
        gave_up: true,
        ..Inspection::failed(why).conclude(&opened, Judge::Hook, None)?
    };
    Ledger::lock(home, contract)?.record(&home.signer()?, &mut acceptance)
}
