//! `dispatch`, `check`, `accept` and `supervise`.

use std::{
    io::{self, IsTerminal, Write},
    path::Path,
};

use receipt_access::Workspace;
use receipt_base::{Exit, Failure, Id, escape, input, secrets};
use receipt_contract::{
    Accept, Decided, Dispatch, Draft, Findings, Look, Powers, Supervise, Typed,
};
use receipt_hosts::{Grant, check_grant};
use receipt_record::{Handback, Level};

use super::{
    LISTED,
    handed::{read_bundle, read_handback, read_reply, refuse_stdin_twice},
    inherited_contract,
};
use crate::{
    args::{AcceptArgs, CheckArgs, DispatchArgs, Judgement, SuperviseArgs},
    context::{self, Context},
    output::{Page, Usage},
    progress,
};

pub fn dispatch(args: &DispatchArgs, context: &Context) -> Result<Exit, Failure> {
    let workspace = context.workspace(&args.file)?;
    let draft = match &args.file {
        Some(file) => Draft::parse(&context::read(file, input::CONTRACT)?)
            .map_err(|error| Failure::from(error).about(file.display()))?,
        None => {
            let outputs = args
                .output
                .iter()
                .map(|typed| from_root(typed, &workspace))
                .collect::<Result<Vec<_>, _>>()?;
            let frozen: Vec<String> =
                args.frozen.iter().map(|glob| glob_from_root(glob, &workspace)).collect();
            let task = args.task.as_deref().unwrap_or_default();
            Draft::of(&Typed { task, outputs: &outputs, checks: &args.check, frozen: &frozen })?
        }
    };
    let draft = draft.fixing(&args.fixes, args.prove);
    let grant = args
        .agent
        .as_deref()
        .map(|agent| check_grant(agent, draft.needs_tools(), draft.has_outputs()))
        .transpose()?;
    let amend = args.amend.as_ref().map(|typed| context.contract(typed)).transpose()?;
    let ask = Dispatch { draft, amend };
    let mut dispatched =
        progress::during(&workspace.root, || receipt_contract::dispatch(&workspace, ask))?;
    dispatched.warnings.extend(grant.and_then(Grant::warning));
    dispatched.warnings.iter().for_each(|warning| context.output.warn(warning));
    context
        .output
        .print(&dispatched, Exit::Confirmed, |page, dispatched| page.block("", &dispatched.brief))
}

/// A path typed from the current folder, as a contract file would hold it.
fn from_root(typed: &Path, workspace: &Workspace) -> Result<String, Failure> {
    let slash = if typed.as_os_str().as_encoded_bytes().ends_with(b"/") { "/" } else { "" };
    Ok(format!("{}{slash}", workspace.root.locate(typed)?.as_str()))
}

/// A glob typed in a subfolder starts there if its first name is there, and otherwise at the root.
fn glob_from_root(glob: &str, workspace: &Workspace) -> String {
    let (current, first) = (workspace.root.current(), glob.split('/').next().unwrap_or_default());
    let is_here = !current.is_root()
        && !first.is_empty()
        && workspace.root.absolute(&current).join(first).exists();
    if is_here { format!("{}/{glob}", current.as_str()) } else { glob.into() }
}

pub fn check(args: &CheckArgs, context: &Context) -> Result<Exit, Failure> {
    let contract = match (&args.id, inherited_contract()) {
        (Some(typed), _) => context.contract(typed)?,
        (None, Some(inherited)) => inherited
            .parse::<Id>()
            .map_err(|error| Failure::from(error).about("RECEIPT_CONTRACT"))?,
        (None, None) => {
            let problem = "no contract is named: give the id on the brief's `Contract:` line, or set \
                RECEIPT_CONTRACT; `receipt log --open` lists the open ones";
            return Err(Usage(problem.into()).into());
        }
    };
    let workspace = context.workspace(&args.reply)?;
    let reply = read_reply(args.reply.as_deref())?;
    let checked = progress::in_steps(&workspace.root, |progress| {
        let (root_given, reply) = (context.root.is_some(), reply.as_deref());
        let ask = Look { contract, root_given, reply, powers: Powers::ALL, progress };
        receipt_contract::check(&workspace, &ask)
    })?;
    context.output.print(&checked, checked.exit, |page, checked| {
        lay_out_findings(page, &checked.found);
        let (word, meaning) = match checked.exit {
            Exit::Confirmed => ("ok", "every term holds now"),
            Exit::Unchecked => ("incomplete", "nothing fails, but not every term could be checked"),
            Exit::Refuted => ("unmet", "mend what fails"),
        };
        page.status(word, checked.exit, format_args!("{contract}: {meaning}"));
    })
}

pub fn accept(args: AcceptArgs, context: &Context) -> Result<Exit, Failure> {
    let contract = context.contract(&args.id)?;
    let handed =
        [&args.reply, &args.transcript, &args.handback, &args.bundle].into_iter().flatten();
    refuse_stdin_twice(handed.clone())?;
    let workspace = context.workspace(handed)?;
    let returned = args
        .handback
        .as_deref()
        .map(|file| read_handback(file, args.model.as_deref()))
        .transpose()?;
    let (returned_reply, handback) = returned.unzip();
    let (said, transcript) = super::audit::read_transcript(args.transcript.as_deref())?.unzip();
    let reply = read_reply(args.reply.as_deref())?
        .filter(|reply| !reply.trim().is_empty())
        .or(said)
        .or(returned_reply)
        .unwrap_or_default();
    let bundle = args.bundle.as_deref().map(read_bundle).transpose()?;
    let decided = progress::in_steps(&workspace.root, |progress| {
        let ask = Accept {
            contract,
            root_given: context.root.is_some(),
            reply: &reply,
            transcript: transcript.as_ref(),
            handback: handback.or(args.model.map(Handback::stated)),
            bundle: bundle.as_ref(),
            waiver: args.waive,
            judged: args.judged.map(|judged| judged == Judgement::Pass),
            powers: Powers::ALL,
            progress,
        };
        receipt_contract::accept(&workspace, ask)
    })?;
    context.output.print(&decided, decided.decision.exit(), lay_out_decision)
}

pub fn supervise(args: &SuperviseArgs, context: &Context) -> Result<Exit, Failure> {
    let ask = Supervise {
        contract: context.contract(&args.id)?,
        root_given: context.root.is_some(),
        worker: &args.worker,
        timeout: args.timeout,
        model: args.model.as_deref(),
        // The worker shares standard error, so each step gets a line of its own.
        progress: &|step| {
            if io::stderr().is_terminal() {
                let _ = writeln!(io::stderr(), "{}", escape::line(&secrets::mask(step)));
            }
        },
    };
    let supervised = receipt_contract::supervise(&context.workspace([])?, &ask, &mut |output| {
        drop(io::stderr().write_all(output))
    })?;
    context.output.print(&supervised, supervised.last.decision.exit(), |page, supervised| {
        supervised.attempts.iter().for_each(|attempt| lay_out_decision(page, attempt));
        page.notes(&supervised.notes);
    })
}

pub fn lay_out_reasons(page: &mut Page, decided: &Decided) {
    lay_out_findings(page, &decided.found);
    if let Some(reason) = &decided.waiver {
        page.line(format_args!("waived: {reason}"));
    }
}

fn lay_out_decision(page: &mut Page, decided: &Decided) {
    lay_out_reasons(page, decided);
    let Decided { id, contract, attempt, decision, .. } = decided;
    page.status(
        decision.name(),
        decision.exit(),
        format_args!("{contract}, attempt {attempt}, recorded as {id}"),
    );
}

pub fn lay_out_findings(page: &mut Page, found: &Findings) {
    for finding in found.findings.iter().take(2 * LISTED) {
        match finding.level {
            Level::Note => page.line(format_args!("note  {finding}")),
            level => page.status(level.name(), level.decision().exit(), finding),
        }
        page.block("    | ", finding.output.as_deref().unwrap_or_default());
    }
    for discrepancy in found.discrepancies.iter().take(LISTED) {
        page.status(&discrepancy.status, Exit::Refuted, discrepancy);
    }
    if let more @ 1.. = found.findings.len().saturating_sub(2 * LISTED)
        + found.discrepancies.len().saturating_sub(LISTED)
    {
        page.line(format_args!("… and {more} more"));
    }
}
