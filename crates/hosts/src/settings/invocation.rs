//! Telling our hook and our server from everyone else's, however the user has adjusted them.

use std::path::Path;

use serde_json::Value;

use super::NAME;
use crate::Host;

/// A command line that starts `receipt`.
pub(crate) struct Invocation {
    pub program: String,
    pub args: Vec<String>,
}

impl Invocation {
    /// A command that also runs something else is the user's own, and not ours to rewrite.
    pub fn of_hook(handler: &Value, host: Host) -> Option<Self> {
        let mut words = shlex::split(handler["command"].as_str()?)?.into_iter();
        let invocation = Self::new(words.next()?, words.collect())?;
        let args = &invocation.args;
        let is_hook = args.windows(2).any(|pair| pair == ["hook", host.name()]);
        let runs_more = args.iter().any(|word| word == "&&" || word == "|" || word.ends_with(';'));
        (is_hook && !runs_more).then_some(invocation)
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
