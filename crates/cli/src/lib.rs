//! Arguments in, text or JSON out. Every decision is made by another crate.

mod args;
mod context;
mod markdown;
mod output;
mod progress;
mod verbs;

use std::{env, ffi::OsString, panic, process::ExitCode};

use clap::{Args, CommandFactory, FromArgMatches, Parser};
use receipt_base::{Code, Exit, Explain, secrets};

use crate::{
    args::{Cli, Global, Verb},
    context::Context,
    output::{Output, Usage},
    verbs::hook,
};

/// The argument definitions, from which help, manual pages and completions all come.
pub fn command() -> clap::Command {
    Cli::command()
}

pub fn main() -> ExitCode {
    let typed = Vec::from_iter(env::args_os());
    if typed.get(1).is_some_and(|job| job == receipt_issue::PDF_JOB) {
        return receipt_issue::serve_pdf();
    }
    secrets::learn(
        env::vars_os().filter_map(|(name, value)| {
            Some((name.into_string().ok()?, value.into_string().ok()?))
        }),
    );
    let exit = match parse(&typed) {
        Ok(cli) => run(cli),
        Err(error) if error.use_stderr() && hook::is_meant() => {
            hook::excuse(&Usage::of(&error).into())
        }
        Err(error) => output::usage(&error),
    };
    ExitCode::from(exit.code())
}

/// `clap` copies every global flag into every verb, which is most of its work, so it first gets only
/// the verbs that were typed. Help and mistakes are left to the whole definition.
fn parse(typed: &[OsString]) -> Result<Cli, clap::Error> {
    let is_typed = |verb: &&clap::Command| typed.iter().any(|word| word == verb.get_name());
    let verbs: Vec<_> = command().get_subcommands().filter(is_typed).cloned().collect();
    Global::augment_args(clap::Command::new("receipt"))
        .subcommands(verbs)
        .try_get_matches_from(typed)
        .and_then(|mut matches| Cli::from_arg_matches_mut(&mut matches))
        .or_else(|_| Cli::try_parse_from(typed))
}

fn run(cli: Cli) -> Exit {
    let output = Output::new(cli.global.json, cli.global.color);
    let is_hook = matches!(cli.verb, Verb::Hook(_));
    panic::set_hook(Box::new(|_| {}));
    let verb =
        panic::AssertUnwindSafe(|| verbs::run(cli.verb, &Context::new(&cli.global, output)?));
    let ended = panic::catch_unwind(verb).unwrap_or_else(|panic| {
        let message = panic
            .downcast_ref::<String>()
            .map(String::as_str)
            .or_else(|| panic.downcast_ref::<&str>().copied());
        Err(Bug(message.unwrap_or_default().into()).into())
    });
    ended.unwrap_or_else(
        |failure| if is_hook { hook::excuse(&failure) } else { output.failure(&failure) },
    )
}

#[derive(Debug, thiserror::Error)]
#[error("receipt has a bug, and checked nothing: {0}")]
struct Bug(String);

impl Explain for Bug {
    fn code(&self) -> Code {
        Code::Internal
    }

    fn hint(&self) -> String {
        "please report it, with the command and its input".into()
    }
}
