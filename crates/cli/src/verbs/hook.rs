//! `hook`. Hosts read another exit status as a block, so whatever goes wrong, it exits 0 with one JSON object.

use std::{
    env,
    io::{self, Write},
};

use receipt_hosts::{HOOK_DEADLINE, Host, Rendered, hook::Hook};
use receipt_record::{Exit, Failure};

use crate::{args::HookArgs, context::Context};

pub fn hook(args: &HookArgs, context: &Context) -> Exit {
    let hook = Hook {
        host: args.host,
        home: context.home.clone(),
        root: context.root.clone(),
        contract: super::hosts::inherited_contract(),
        has_signer: context.signer.is_some(),
        allow_run: args.allowing.allow_run,
        deadline: args.timeout.unwrap_or(HOOK_DEADLINE),
        user_home: env::home_dir(),
        variables: env::vars_os().collect(),
    };
    print(&hook.respond(io::stdin()))
}

/// Lets the agent go, and tells the user why the hook could not start.
pub fn excuse(failure: &Failure) -> Exit {
    let host = words().find_map(|word| word.parse().ok());
    // Claude Code's answer is also Codex's and Gemini's.
    print(&receipt_hosts::hook::excuse(host.unwrap_or(Host::Claude), failure))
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
