//! The one reader of shell lines: which simple commands a line runs, and whose failure it can hide.
//!
//! Nothing is expanded or run, and no line is an error.

mod command;
mod flow;
mod lexer;
mod parser;
#[cfg(test)]
mod tests;
mod wrappers;

pub(crate) use command::assignment;
pub use command::{Command, program};
use flow::Flow;

use crate::text::lists;

/// Commands whose status nobody takes for that of the work.
const INCIDENTAL: &str = "cd pushd popd export unset set source . umask ulimit trap echo printf yes \
    mkdir rm sleep true : exit [";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script {
    /// In the order that they start. A shell that is given a script is replaced by its commands.
    pub commands: Vec<Command>,
}

pub fn read(line: &str) -> Script {
    Script { commands: Flow::of_line(line).commands }
}

pub fn of_argv(argv: &[String]) -> Script {
    Script { commands: Flow::of_argv(argv).commands }
}

/// Splits a command that no shell is to run. A leading `VAR=value` means `env VAR=value`.
pub fn words(line: &str) -> Option<Vec<String>> {
    shlex::split(line).filter(|words| !words.is_empty()).map(with_env)
}

pub fn with_env(mut words: Vec<String>) -> Vec<String> {
    if words.first().is_some_and(|word| assignment(word).is_some()) {
        words.insert(0, "env".into());
    }
    words
}

impl Script {
    /// Whether the line can exit with 0 though some of its work failed.
    pub fn hides_status(&self) -> bool {
        let is_work = |it: &&Command| {
            !it.substituted
                && (!lists(INCIDENTAL, it.program()) || it.piped && it.program() == "exit")
        };
        self.commands.iter().filter(is_work).any(|command| command.hidden)
    }
}
