//! `init`, `doctor`, `mcp` and `serve`.

use std::{collections::HashMap, env};

use receipt_base::{Exit, Failure};
use receipt_hosts::{Action, Check, Level, Options, Status, Surroundings};
use receipt_mcp::{
    Server,
    signer::{Listener, Service},
};
use serde::Serialize;

use crate::{
    args::{DoctorArgs, InitArgs, McpArgs, ServeArgs},
    context::{self, Context},
    output::Page,
};

pub fn init(args: &InitArgs, context: &Context) -> Result<Exit, Failure> {
    let options = Options {
        dry_run: args.dry_run,
        remove: args.remove,
        no_checks: args.no_checks,
        allow_run: args.allowing.allow_run,
        allow_fetch: args.allowing.allow_fetch,
    };
    let (workspace, user_home) = (context.workspace([])?, env::home_dir());
    let surroundings = Surroundings {
        root: workspace.root.path(),
        home: context.home.path(),
        user_home: user_home.as_deref(),
        variables: &env::vars_os().collect(),
    };
    let done = receipt_hosts::init(args.host, &workspace, &surroundings, options)?;
    context.output.print(&done, Exit::Confirmed, |page, done| {
        for change in &done.files {
            let (did, would) = match change.action {
                Action::Created => ("created", "would create"),
                Action::Updated => ("updated", "would update"),
                Action::Deleted => ("deleted", "would delete"),
            };
            page.line(format_args!("{} {}", if done.dry_run { would } else { did }, change.path));
        }
        if done.files.is_empty() {
            page.line("no file to change");
        }
        let (approved, withdrawn) = match done.dry_run {
            true => ("would approve", "would no longer approve"),
            false => ("approved", "no longer approved"),
        };
        for (lead, commands) in [(approved, &done.checks), (withdrawn, &done.withdrawn)] {
            commands.iter().for_each(|command| page.line(format_args!("{lead}: {command}")));
        }
        if !done.steps.is_empty() {
            page.line("left for you to do:");
            done.steps.iter().for_each(|step| hanging(page, "  - ", step));
        }
    })
}

/// `text` after `lead`, with its further lines indented to match.
fn hanging(page: &mut Page, lead: &str, text: &str) {
    let (first, rest) = text.split_once('\n').unwrap_or((text, ""));
    page.line(format_args!("{lead}{first}"));
    page.block(&" ".repeat(lead.len()), rest);
}

pub fn doctor(args: &DoctorArgs, context: &Context) -> Result<Exit, Failure> {
    let (workspace, user_home) = (context.workspace([])?, env::home_dir());
    let mut variables: HashMap<_, _> = env::vars_os().collect();
    if let Some(key) = context.home.named_key_file() {
        variables.insert("RECEIPT_KEY".into(), receipt_access::resolve(key).into());
    }
    let surroundings = Surroundings {
        root: workspace.root.path(),
        home: context.home.path(),
        user_home: user_home.as_deref(),
        variables: &variables,
    };
    let signer = context.signer.as_deref();
    let checkup = receipt_hosts::doctor(args.host, &workspace, signer, &surroundings);
    context.output.print(&checkup, checkup.exit(), |page, checkup| {
        checkup.checks.iter().for_each(|check| lay_out(page, "", check));
        for found in &checkup.hosts {
            found.checks.iter().for_each(|check| lay_out(page, &format!("{} ", found.host), check));
        }
        page.line(match checkup.level {
            Level::Shared => {
                "level shared: a worker could sign a false record, though remeasuring still refutes it"
            }
            Level::Guarded => "level guarded: the host's sandbox keeps a worker from the key",
            Level::Isolated => "level isolated: a worker cannot sign",
        });
    })
}

fn lay_out(page: &mut Page, host: &str, check: &Check) {
    let (word, color) = match check.status {
        Status::Ok => ("ok  ", Exit::Confirmed),
        Status::Warn => ("warn", Exit::Unchecked),
        Status::Fail => ("fail", Exit::Refuted),
    };
    page.status(word, color, format_args!("{host}{}: {}", check.name, check.detail));
    check.hint.iter().for_each(|hint| hanging(page, "      hint: ", hint));
}

pub fn mcp(args: &McpArgs, context: &Context) -> Result<Exit, Failure> {
    let server = Server {
        root: context.workspace([])?.root.path().into(),
        current: context::current_folder()?,
        home: context.home.clone(),
        signer: context.signer.clone(),
        contract: super::inherited_contract(),
        parent: args.parent,
        allow_run: args.allowing.allow_run,
        allow_fetch: args.allowing.allow_fetch,
    };
    server.serve().map(|()| Exit::Confirmed)
}

#[derive(Serialize)]
struct Serving {
    socket: String,
    root: String,
    keyid: String,
}

pub fn serve(args: &ServeArgs, context: &Context) -> Result<Exit, Failure> {
    let workspace = context.workspace([])?;
    let service = Service::new(&workspace)?;
    let serving = Serving {
        socket: args.socket.display().to_string(),
        root: workspace.root.path().display().to_string(),
        keyid: service.key_id()?.to_string(),
    };
    let listener = Listener::bind(&args.socket)?;
    context.output.print(&serving, Exit::Confirmed, |page, Serving { socket, root, keyid }| {
        page.line(format_args!("listening on {socket}, measuring in {root}, signing with {keyid}"));
    })?;
    listener.serve(service)
}
