//! `hook`. Hosts read another exit status as a block, so whatever goes wrong, it exits 0 with one JSON object.

use std::{
    env,
    io::{self, IsTerminal, Write},
    path::PathBuf,
};

use receipt_base::{Exit, Failure};
use receipt_hosts::{HOOK_DEADLINE, Host, Rendered, hook::Hook};

use crate::{
    args::{Color, Global, HookArgs},
    context::Context,
    output::Output,
};

pub fn hook(args: &HookArgs, context: &Context) -> Exit {
    let hook = Hook {
        allow_run: args.flags.allowing.allow_run,
        is_plugin: args.flags.plugin,
        deadline: args.flags.timeout.unwrap_or(HOOK_DEADLINE),
        ..plain_hook(args.host, context)
    };
    print(&hook.respond(io::stdin()))
}

fn plain_hook(host: Host, context: &Context) -> Hook {
    Hook {
        host,
        home: context.home.clone(),
        root: context.root.clone(),
        contract: super::inherited_contract(),
        has_signer: context.signer.is_some(),
        is_plugin: false,
        allow_run: false,
        deadline: HOOK_DEADLINE,
        user_home: env::home_dir(),
        variables: env::vars_os().collect(),
    }
}

/// Lets the agent go, tells the user why the hook could not start, and records that if it can.
pub fn excuse(failure: &Failure) -> Exit {
    // Claude Code's answer is also Codex's and Gemini's.
    let host = words().find_map(|word| word.parse().ok()).unwrap_or(Host::Claude);
    let (home, key, color) = (path_after("--home"), path_after("--key"), Color::Never);
    let global = Global { root: None, home, key, json: false, color };
    print(&match Context::new(&global, Output::new(false, color)) {
        Ok(context) if !io::stdin().is_terminal() => {
            plain_hook(host, &context).give_up(io::stdin(), failure)
        }
        _ => receipt_hosts::hook::excuse(host, failure),
    })
}

/// The value of a global flag, on a command line that does not parse.
fn path_after(flag: &str) -> Option<PathBuf> {
    let mut rest = env::args_os();
    while let Some(word) = rest.next() {
        match word.to_str().and_then(|word| word.strip_prefix(flag)) {
            Some("") => return rest.next().map(PathBuf::from),
            Some(joined) if joined.starts_with('=') => return Some(joined[1..].into()),
            _ => {}
        }
    }
    None
}

/// Whether a command line that does not parse was meant to start the hook.
pub fn is_meant() -> bool {
    let command = crate::command();
    words().find(|word| command.find_subcommand(word).is_some()).is_some_and(|verb| verb == "hook")
}

/// The arguments, less the paths that global flags take.
fn words() -> impl Iterator<Item = String> {
    let all = || env::args_os().map(|word| word.to_string_lossy().into_owned());
    let takes_a_path = |word: &str| matches!(word, "--root" | "--home" | "--key");
    all()
        .zip(all().skip(1))
        .filter_map(move |(before, word)| (!takes_a_path(&before)).then_some(word))
}

fn print(answer: &Rendered) -> Exit {
    let _ = io::stderr().write_all(answer.stderr.as_bytes());
    let _ = io::stdout().write_all(answer.stdout.as_bytes());
    Exit::Confirmed
}
