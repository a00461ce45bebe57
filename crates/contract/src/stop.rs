//! An agent with a contract wants to stop: whether it may, and the record of that attempt.

use std::path::Path;

use receipt_access::Workspace;
use receipt_base::{Failure, Id};
use receipt_record::{Acceptance, Authentic, Contract, Decision, Handback, Home, Judge, Level};

use crate::{
    Decided, Findings, Powers,
    history::{History, Ledger, latest_version},
    inspect::{Inspection, Manner, inspect},
    workplace::is_workplace,
};

/// The contract that an agent is held to: the latest version of the one that it was given.
pub struct Binding {
    given: Id,
    pub contract: Authentic<Contract>,
}

impl Binding {
    /// `None` once the parent has accepted the work.
    pub fn of(home: &Home, given: Id) -> Result<Option<Self>, Failure> {
        let (store, keyring) = (home.store(), home.keyring());
        let mut contract = home.open_to_judge(given, &keyring)?;
        if let Some(latest) = latest_version(store, &keyring, &contract) {
            contract = home.open_to_judge(latest, &keyring)?;
        }
        let is_accepted = |id| History::of(store, &keyring, id).accepted().is_some();
        let is_over = is_accepted(given) || (contract.id() != given && is_accepted(contract.id()));
        Ok((!is_over).then_some(Self { given, contract }))
    }

    fn preface(&self) -> String {
        let (given, id) = (self.given, self.contract.id());
        if id == given {
            return String::new();
        }
        format!("{given} has been amended to {id}; `receipt show {id}` gives the new terms.\n")
    }
}

pub struct Stopping<'a> {
    pub binding: &'a Binding,
    pub reply: &'a str,
    /// The model that the host says was requested.
    pub model: Option<&'a str>,
    /// False where the host can no longer send the agent back.
    pub can_block: bool,
    pub powers: Powers,
}

pub enum StopOutcome {
    /// The contract holds as far as a machine can tell.
    Holds,
    /// Send the agent back with these words.
    Block(String),
    /// Let it stop, and tell the user these words.
    LetGo(String),
}

/// `workspace` is rooted where the agent stands. If that is no place of this contract's, the dispatch's root is judged.
pub fn stop(workspace: &Workspace, ask: &Stopping) -> Result<StopOutcome, Failure> {
    let (home, contract) = (&workspace.home, &ask.binding.contract);
    let (id, preface) = (contract.id(), ask.binding.preface());
    let signer = home.signer()?;
    let dispatched = Path::new(&contract.root);
    let moved = (!is_workplace(contract, &workspace.root))
        .then(|| Workspace::open(Some(dispatched), dispatched, home.clone()))
        .transpose()?;
    let manner = Manner {
        reply: Some(ask.reply),
        transcript: None,
        bundle: None,
        powers: ask.powers,
        base: "the dispatch",
        progress: &|_| {},
        quick: true,
        judged: None,
    };
    let inspection = inspect(moved.as_ref().unwrap_or(workspace), contract, manner, Vec::new())?;
    let says_blocked = inspection.blocked;
    let handback = ask
        .model
        .map(|model| Handback { request_model: Some(model.into()), ..Handback::default() });
    let mut acceptance =
        Acceptance { handback, ..inspection.conclude(contract, Judge::Hook, None)? };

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
        Decision::Rejected if blocks => StopOutcome::Block(preface + &feedback(id, &found)),
        Decision::Rejected => StopOutcome::LetGo(format!(
            "receipt: {preface}{id} is unmet, and the agent was let go (recorded as {record}):\n{found}"
        )),
        Decision::Undecided if !awaits_only_the_parent => StopOutcome::LetGo(format!(
            "receipt: {preface}{id} is undecided (recorded as {record}):\n{found}"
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

/// Records that a hook let an agent stop without judging it, unless its work is accepted already.
pub fn record_lapse(home: &Home, given: Id, why: &str) -> Result<Option<Id>, Failure> {
    let Some(Binding { contract, .. }) = Binding::of(home, given)? else { return Ok(None) };
    let mut acceptance = Acceptance {
        gave_up: true,
        ..Inspection::failed(why).conclude(&contract, Judge::Hook, None)?
    };
    Ledger::lock(home, contract.id())?.record(&home.signer()?, &mut acceptance).map(Some)
}
