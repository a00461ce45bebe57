//! Arguments in, text or JSON out. Every decision is made by another crate.

mod args;
mod context;
mod output;
mod progress;
mod verbs;

use std::{panic, process::ExitCode};

use clap::{CommandFactory, Parser};
use receipt_record::{Exit, Explain};

use crate::{
    args::{Cli, Verb},
    context::Context,
    output::{Output, Usage},
    verbs::hook,
};

/// The argument definitions, from which help, manual pages and completions all come.
pub fn command() -> clap::Command {
    Cli::command()
}

pub fn main() -> ExitCode {
    let exit = match Cli::try_parse() {
        Ok(cli) => run(cli),
        Err(error) if error.use_stderr() && hook::is_meant() => {
            hook::excuse(&Usage::of(&error).into())
        }
        Err(error) => output::usage(&error),
    };
    ExitCode::from(exit.code())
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
    fn code(&self) -> &'static str {
        "internal"
    }

    fn hint(&self) -> String {
        "please report it, with the command and its input".into()
    }
}
