//! `init`: approves a project's checks, and merges the hooks, the server and the rules that hide
//! the key into a host's settings.

use receipt_access::{Workspace, confine};
use receipt_base::Failure;
use receipt_contract::standing::{self, Standing};
use receipt_transcript::Host;
use serde::Serialize;

use crate::edit::{Change, InitError, Install, Options, Plan};
use crate::host::adapter;
use crate::settings::{Profile, Surroundings};

pub(crate) const ADD_A_CHECK: &str = "to have the hook run your tests, write a receipt.toml such \
    as this, and run `receipt init` again:\n[[check]]\nrun = \"make test\"";
pub(crate) const GET_CONFINEMENT: &str = "install bubblewrap, and allow it user namespaces; until \
    then the hook runs no check, since it could not keep one from the network and your files";

#[derive(Debug, Serialize)]
pub struct Initialised {
    pub host: Option<Host>,
    pub dry_run: bool,
    /// Empty if all was already as asked.
    pub files: Vec<Change>,
    /// The commands that the hook and the server may run from now on.
    pub checks: Vec<String>,
    /// Those that they could run before, and no longer may.
    pub withdrawn: Vec<String>,
    /// What only the user can do. A step may run over several lines.
    pub steps: Vec<String>,
}

/// Writes only the root and the approval in the home, and only once every file has been read and
/// every edit worked out.
pub fn init(
    host: Option<Host>,
    workspace: &Workspace,
    surroundings: &Surroundings,
    options: Options,
) -> Result<Initialised, Failure> {
    let mut plan = Plan::new(surroundings.root, options.remove)?;
    let mut steps = match host {
        Some(host) => plan_for(host, surroundings, options, &mut plan)?,
        None => Vec::new(),
    };
    let before = standing::approved(workspace);
    // Another host, or a plugin, may still go by the approval.
    let keeps_approval = options.remove && host.is_some() && !options.no_checks;
    let terms = match options.remove || options.no_checks {
        true => None,
        false => plan_terms(workspace, &mut plan, &mut steps)?,
    };
    let files = plan.changes();
    if !options.dry_run {
        plan.carry_out()?;
        match &terms {
            Some(terms) => standing::approve(workspace, terms)?,
            None if before.is_some() && !keeps_approval => standing::withdraw(workspace)?,
            None => {}
        }
    }
    let commands = |terms: &Option<Standing>| terms.iter().flat_map(Standing::commands).collect();
    let checks: Vec<String> = commands(if keeps_approval { &before } else { &terms });
    let mut withdrawn: Vec<String> = commands(&before);
    withdrawn.retain(|command| !checks.contains(command));
    Ok(Initialised { host, dry_run: options.dry_run, files, checks, withdrawn, steps })
}

/// The project's own terms or, if it has none, those that its files suggest.
fn plan_terms(
    workspace: &Workspace,
    plan: &mut Plan,
    steps: &mut Vec<String>,
) -> Result<Option<Standing>, Failure> {
    let mut terms = standing::in_root(&workspace.root)?;
    if terms.is_none() {
        terms = standing::suggest(&workspace.root);
        terms.iter().try_for_each(|terms| plan.create(standing::FILE, &terms.text))?;
    }
    if terms.as_ref().is_none_or(|terms| terms.checks().is_empty()) {
        steps.push(ADD_A_CHECK.into());
    } else if !workspace.root.path().join(".git").exists() {
        steps.push("run `git init`: the hook runs checks only in a git repository".into());
    } else if !confine::can_be_strict(workspace.root.path()) {
        steps.push(GET_CONFINEMENT.into());
    }
    Ok(terms)
}

fn plan_for(
    host: Host,
    surroundings: &Surroundings,
    options: Options,
    plan: &mut Plan,
) -> Result<Vec<String>, InitError> {
    let adapter = adapter(host);
    let install = Install::new(adapter.profile, plan, surroundings, options)?;
    let steps = (adapter.init)(&install, plan)?;
    Ok([std::mem::take(&mut plan.repairs), wrapped_hooks(adapter.profile, plan)?, steps].concat())
}

/// A step for each event whose hook `init` may not edit.
fn wrapped_hooks(profile: &Profile, plan: &Plan) -> Result<Vec<String>, InitError> {
    let settings = plan.read_json(profile.file)?;
    let is_wrapped =
        |event: &&str| profile.installed_hooks(&settings, event).iter().any(|hook| hook.is_wrapped);
    let step = |event| {
        format!(
            "edit the {event} hook in {} by hand, if it needs it: a command of yours runs `receipt` there",
            profile.file
        )
    };
    Ok(profile.events.iter().map(|event| event.name).filter(is_wrapped).map(step).collect())
}
