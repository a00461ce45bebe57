//! The tools that make and judge contracts.

use std::path::PathBuf;

use receipt_base::{Failure, Id, input};
use receipt_contract::{
    Accept, Checked, Decided, Dispatch, Dispatched, Draft, Look, Powers, Review, Reviewed, Typed,
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::call::Call;
use super::tool::Tool;
use super::{McpError, Server};

pub(super) fn tools(server: &Server) -> Vec<Tool> {
    let description = "See whether your contract is met, before you say that you are done. Each \
        finding says what was expected and what is there. It records nothing.";
    let mut tools = vec![
        Tool::new("check", description, check)
            .with_contract("The id (c-…) on the `Contract:` line of your task.")
            .running(server.allow_run),
    ];
    let description = "Judge all that has changed since the base branch, before you say that it is \
        done: it runs the project's checks, the old tests too, and holds a reply's claims to the \
        results. It needs no contract. The change is good only if `decision` is `accepted`.";
    tools.push(Tool::new("review", description, review).running(server.allow_run));
    if server.parent {
        let description = "Before you hand work to another agent, sign what must be true \
            afterwards. Give that agent the `brief` unchanged, as its whole prompt, and keep `id`.";
        tools.push(Tool::new("dispatch", description, dispatch));
        let description = "When the agent that you dispatched returns, check its work and its \
            reply against the contract, and record the decision. It is done only if `decision` is \
            `accepted`.";
        let accept = Tool::new("accept", description, accept);
        tools.push(
            accept
                .with_contract("The id (c-…) that dispatch gave.")
                .requiring("contract")
                .running(server.allow_run),
        );
    }
    tools
}

fn powers(server: &Server) -> Powers {
    Powers { run: server.allow_run, worker_can_run: server.signer.is_none() }
}

fn bad(fact: &str, mend: &str) -> Failure {
    McpError::BadArgument { fact: fact.into(), mend: mend.into() }.into()
}

fn no_contract() -> Failure {
    bad("`contract` is missing", "give the contract's id, c- and 20 hex digits")
}

#[derive(Deserialize, JsonSchema)]
struct CheckArguments {
    /// A draft of your reply, to have its claims checked too.
    reply: Option<String>,
}

fn check(call: Call, ask: CheckArguments) -> Result<Checked, Failure> {
    let contract: Id = match (call.contract, &call.server.contract) {
        (Some(named), _) => named,
        (None, inherited) => inherited.as_ref().ok_or_else(no_contract)?.parse()?,
    };
    input::REPLY.admit("`reply`", ask.reply.as_ref().map_or(0, String::len) as u64)?;
    let (reply, powers) = (ask.reply.as_deref(), powers(call.server));
    let look = Look { contract, root_given: call.root_given, reply, powers, progress: &|_| {} };
    receipt_contract::check(&call.workspace, &look)
}

#[derive(Deserialize, JsonSchema)]
struct DispatchArguments {
    /// What is to be done.
    task: Option<String>,
    /// Files that must be written, from the root.
    #[serde(default)]
    outputs: Vec<String>,
    /// Commands that must pass, run from the root with no shell, such as "pytest -q".
    #[serde(default)]
    checks: Vec<String>,
    /// Globs of files that must not be edited, deleted or added, such as "tests/**".
    #[serde(default)]
    frozen: Vec<String>,
    /// In place of those four, a contract file (TOML) in the project.
    file: Option<String>,
    /// Tests that must pass afterwards. Other old failures are then notes.
    #[serde(default)]
    fixes: Vec<String>,
    /// The id of an earlier contract that this one corrects.
    amend: Option<String>,
}

fn dispatch(call: Call, ask: DispatchArguments) -> Result<Dispatched, Failure> {
    let DispatchArguments { task, outputs, checks, frozen, file, fixes, amend } = ask;
    let has_terms = [&outputs, &checks, &frozen].iter().any(|terms| !terms.is_empty());
    let (root, mut own) = (&call.workspace.root, None::<PathBuf>);
    let draft = match (task, file) {
        (Some(task), None) => {
            Draft::of(&Typed { task: &task, outputs: &outputs, checks: &checks, frozen: &frozen })?
        }
        (None, Some(file)) if !has_terms => {
            own = Some(root.absolute(&root.locate(file.as_ref())?));
            let parsed = Draft::parse(&call.read(&file, input::CONTRACT)?);
            parsed.map_err(|error| Failure::from(error).about(file))?
        }
        _ => {
            let mend = "give `task` with `outputs` or `checks`, or give `file` alone";
            return Err(bad("a contract comes from a task or from a file", mend));
        }
    };
    let amend = amend.as_deref().map(str::parse).transpose()?;
    let workspace = call.workspace.with_own_files(own);
    receipt_contract::dispatch(&workspace, Dispatch { draft: draft.fixing(&fixes, false), amend })
}

#[derive(Deserialize, JsonSchema)]
struct AcceptArguments {
    /// The agent's last message, word for word.
    #[serde(default)]
    reply: String,
    /// Your reason, if false claims in the reply are to pass. They stay on record.
    waive: Option<String>,
    /// pass or fail: your own word on the contract's `judgement`, if it has one.
    judged: Option<String>,
}

/// An inherited contract is the one that this agent works under, so it is no default here.
fn accept(call: Call, ask: AcceptArguments) -> Result<Decided, Failure> {
    let judged = parents_word(ask.judged.as_deref(), ask.waive.as_deref())?;
    input::REPLY.admit("`reply`", ask.reply.len() as u64)?;
    let ask = Accept {
        contract: call.contract.ok_or_else(no_contract)?,
        root_given: call.root_given,
        reply: &ask.reply,
        transcript: None,
        handback: None,
        bundle: None,
        waiver: ask.waive,
        judged,
        powers: powers(call.server),
        progress: &|_| {},
    };
    receipt_contract::accept(&call.workspace, ask)
}

fn parents_word(judged: Option<&str>, waive: Option<&str>) -> Result<Option<bool>, Failure> {
    if waive.is_some_and(|reason| reason.trim().is_empty()) {
        return Err(bad("`waive` is blank", "give your reason, or leave it out"));
    }
    match judged {
        None => Ok(None),
        Some("pass") => Ok(Some(true)),
        Some("fail") => Ok(Some(false)),
        Some(_) => Err(bad("`judged` cannot be read", "give pass or fail")),
    }
}

#[derive(Deserialize, JsonSchema)]
struct ReviewArguments {
    /// The branch or commit that the work started from, if it is not the default branch.
    base: Option<String>,
    /// Commands, such as "pytest -q", in place of the project's own checks.
    #[serde(default)]
    checks: Vec<String>,
    /// What is said of the work, to have its claims checked too.
    reply: Option<String>,
    /// Tests that must pass now, as they were written at the base.
    #[serde(default)]
    fixes: Vec<String>,
    /// Also try whether the new tests fail without the change.
    #[serde(default)]
    prove: bool,
    /// For a parent: your reason, if false claims in the reply are to pass.
    waive: Option<String>,
    /// For a parent: pass or fail, your own word on what a person must look at.
    judged: Option<String>,
}

fn review(call: Call, ask: ReviewArguments) -> Result<Reviewed, Failure> {
    if !call.server.parent && (ask.judged.is_some() || ask.waive.is_some()) {
        let mend = "leave them out, and report the findings as they are";
        return Err(bad("`judged` and `waive` are for a server that has --parent", mend));
    }
    input::REPLY.admit("`reply`", ask.reply.as_ref().map_or(0, String::len) as u64)?;
    let review = Review {
        base: ask.base.as_deref(),
        checks: &ask.checks,
        fixes: &ask.fixes,
        prove: ask.prove,
        reply: ask.reply.as_deref(),
        transcript: None,
        judged: parents_word(ask.judged.as_deref(), ask.waive.as_deref())?,
        waiver: ask.waive,
        powers: powers(call.server),
        progress: &|_| {},
    };
    receipt_contract::review(&call.workspace, review)
}
