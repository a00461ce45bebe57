//! Telling our hook and our server from everyone else's, however the user has adjusted them.

use std::path::Path;

use receipt_transcript::Host;
use serde_json::Value;

use super::flags::{Flags, words_as_spelled};

/// The name of the program, and of its MCP server in every host.
pub const NAME: &str = "receipt";

/// A command line that starts `receipt`.
pub(crate) struct Invocation {
    pub program: String,
    pub args: Vec<String>,
}

impl Invocation {
    /// A command that also runs something else is the user's own, and not ours to rewrite.
    pub fn of_hook(handler: &Value, host: Host) -> Option<Self> {
        let command = handler["command"].as_str()?.trim();
        let joins = |word: &String| {
            // What is between a word's first and last quotes is taken as quoted.
            let mut parts = word.split(['"', '\'']);
            let mut bare = parts.next().into_iter().chain(parts.next_back());
            word != "||" && bare.any(|part| part.contains([';', '|']) || part.contains("&&"))
        };
        let runs_more = command.contains('\n') || words_as_spelled(command).iter().any(joins);
        Self::of_words(&shlex::split(command)?, host).filter(|_| !runs_more)
    }

    /// Our hook as one part of a command of the user's: in a list, a pipe or another program.
    pub fn in_hook(handler: &Value, host: Host) -> Option<Self> {
        let mut parts = handler["command"].as_str()?.split([';', '&', '|', '\n', '(', ')']);
        parts.find_map(|part| {
            let unquoted = part.split_whitespace().map(|word| word.replace(['"', '\''], ""));
            let readings = [shlex::split(part).unwrap_or_default(), unquoted.collect()];
            let runs = |words: &&Vec<String>| words.first().is_some_and(|first| first != "echo");
            let mut tails = readings
                .iter()
                .filter(runs)
                .flat_map(|words| (0..words.len()).map(|at| &words[at..]));
            tails.find_map(|tail| Self::of_words(tail, host))
        })
    }

    fn of_words(words: &[String], host: Host) -> Option<Self> {
        let (program, args) = words.split_first()?;
        let is_hook = args.windows(2).any(|pair| pair == ["hook", host.name()]);
        Self::new(program.clone(), args.to_vec()).filter(|_| is_hook)
    }

    /// The arguments for a server: `ours`, and the flags that the user added to the `old` one.
    pub fn server_args(old: &Value, ours: &[String]) -> Vec<String> {
        let old = Self::of_server(old).map(|old| old.args).unwrap_or_default();
        Flags::of(&["mcp"], &old).carry_over(&["mcp"], ours)
    }

    pub fn of_server(server: &Value) -> Option<Self> {
        let args = server["args"].as_array().into_iter().flatten().filter_map(Value::as_str);
        Self::new(server["command"].as_str()?.to_owned(), args.map(str::to_owned).collect())
    }

    fn new(program: String, args: Vec<String>) -> Option<Self> {
        let is_ours = Path::new(&program).file_stem().is_some_and(|name| name == NAME);
        is_ours.then_some(Self { program, args })
    }

    /// The value given to a flag such as `--home`.
    pub fn value_of(&self, flag: &str) -> Option<&str> {
        self.args.iter().enumerate().find_map(|(index, arg)| match arg.strip_prefix(flag)? {
            "" => self.args.get(index + 1).map(String::as_str),
            joined => joined.strip_prefix('='),
        })
    }
}
