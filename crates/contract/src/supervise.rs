//! `supervise`: gives a worker the brief, judges what it did, and sends it back with the findings.

use std::{ops::ControlFlow, time::Duration};

use receipt_access::{Ending, Program, Stream, Workspace};
use receipt_base::{Failure, Id};
use receipt_record::{Decision, Finding, Handback};
use receipt_transcript::handback::{Reader, Returned};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::{
    Accept, Decided, Powers, Progress, accept::accept_opened, brief::brief, history::History,
    roles::Roles, stages, stop::feedback, workplace::open,
};

pub struct Supervise<'a> {
    pub contract: Id,
    pub root_given: bool,
    pub worker: &'a [String],
    /// For each attempt.
    pub timeout: Duration,
    /// For a worker that names no model.
    pub model: Option<&'a str>,
    pub progress: Progress<'a>,
}

#[derive(Serialize)]
pub struct Supervised {
    #[serde(flatten)]
    pub last: Decided,
    /// One for each run of the worker, the last included.
    pub attempts: Vec<Decided>,
    pub notes: Vec<String>,
}

struct Return {
    reply: String,
    handback: Handback,
    /// Why the reply could not be checked.
    fault: Option<Finding>,
}

/// `echo` gets the worker's standard error.
pub fn supervise(
    workspace: &Workspace,
    ask: &Supervise,
    echo: &mut dyn FnMut(&[u8]),
) -> Result<Supervised, Failure> {
    let (home, contract) = (&workspace.home, open(workspace, ask.contract, ask.root_given)?);
    let roles = Roles::new(&contract.terms)?;
    stages::require(workspace, &contract.terms.after, |path| {
        roles.is_output(path) || roles.may_change(path)
    })?;
    // No worker is started whose attempt could not be recorded.
    home.signer()?;
    home.store().check_writable()?;

    let brief = brief(contract.id(), &contract.terms, workspace.root.path());
    let earlier = History::of(home.store(), &home.keyring(), contract.id()).attempts();
    let (mut prompt, mut attempts) = (brief.clone(), Vec::new());
    loop {
        let Return { reply, handback, fault } = run_worker(workspace, ask, &prompt, echo)?;
        let accept = Accept {
            contract: contract.id(),
            root_given: ask.root_given,
            reply: &reply,
            transcript: None,
            handback: Some(handback),
            bundle: None,
            waiver: None,
            judged: None,
            powers: Powers::ALL,
            progress: ask.progress,
        };
        let last = accept_opened(workspace, &contract, accept, fault)?;
        attempts.push(last.clone());
        // A stop hook in the same run adds to the same count.
        let made = last.attempt.saturating_sub(earlier).max(attempts.len() as u64);
        let note = match last.decision {
            Decision::Accepted | Decision::Undecided => None,
            Decision::Rejected if last.is_blocked() => {
                Some("the worker is blocked, so it was not run again".into())
            }
            Decision::Rejected if made > contract.terms.retries.into() => Some(format!(
                "stopped after attempt {made}; the contract may be at fault: try `receipt check`, and correct it with `dispatch --amend`"
            )),
            Decision::Rejected => {
                prompt = format!(
                    "{brief}\n## Findings on the last attempt\n{}\n",
                    feedback(contract.id(), &last.found)
                );
                continue;
            }
        };
        return Ok(Supervised { last, attempts, notes: note.into_iter().collect() });
    }
}

fn run_worker(
    workspace: &Workspace,
    ask: &Supervise,
    prompt: &str,
    echo: &mut dyn FnMut(&[u8]),
) -> Result<Return, Failure> {
    let env = [
        ("RECEIPT_CONTRACT", ask.contract.to_string()),
        ("RECEIPT_HOME", workspace.home.path().to_string_lossy().into()),
    ];
    // The worker is named from where the parent stands, and works from the root.
    let mut argv = ask.worker.to_vec();
    if let Some(program) = argv.first_mut().filter(|program| program.contains('/')) {
        *program = workspace.root.typed_from().join(&*program).to_string_lossy().into();
    }
    let prompt = receipt_base::secrets::mask(prompt);
    let program = Program {
        argv: &argv,
        folder: workspace.root.path(),
        timeout: Some(ask.timeout),
        stdin: Some(prompt.as_bytes()),
        env: &env,
    };
    let mut reader = Reader::default();
    let ending = program.run_until(&mut |stream, output| {
        match stream {
            Stream::Stdout => reader.feed(output),
            Stream::Stderr => echo(output),
        }
        if reader.over_limit() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    let flooded = reader.over_limit();
    let crash = match ending {
        _ if flooded => Some("its output passed a limit".into()),
        Ending::Exited(0) => None,
        Ending::Exited(code) => Some(format!("exit code {code}")),
        Ending::Signalled(signal) => Some(format!("ended by signal {signal}")),
        Ending::TimedOut => Some(format!("timed out after {:?}", ask.timeout)),
    };
    Ok(match reader.finish(ask.model, crash.clone()) {
        Ok(Returned::Handback { reply, handback }) => Return { reply, handback, fault: None },
        Ok(Returned::Plain(reply)) => {
            let handback = crash
                .map(Handback::crashed)
                .or(ask.model.map(Handback::stated))
                .unwrap_or_default();
            Return { reply: unwrapped(&reply).unwrap_or(reply), handback, fault: None }
        }
        Err(error) => {
            let fault = match flooded {
                true => Finding::fail(
                    "flood",
                    None,
                    format!("expected a reply that can be checked; {error}"),
                ),
                false => Finding::note("handback", None, error.to_string()),
            };
            let (reply, handback) = error.into_salvage();
            Return {
                reply,
                handback: Handback { crash: handback.crash.clone().or(crash), ..handback },
                fault: Some(fault),
            }
        }
    })
}

/// The text in `{"reply": "…"}`, then any other keys. Left in JSON's quotes, its claims and a
/// `Blocked:` line would go unread.
fn unwrapped(output: &str) -> Option<String> {
    let mut object: Map<String, Value> = serde_json::from_str(output).ok()?;
    let Value::String(reply) = object.remove("reply")? else { return None };
    Some(if object.is_empty() { reply } else { format!("{reply}\n\n{}", Value::Object(object)) })
}
