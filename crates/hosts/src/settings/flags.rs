//! The flags on our hook and our server: which of them the program takes, and which are the user's.

use clap::{Args, Command};

use crate::flags::{Global, HookFlags, McpArgs};

/// `init` sets or clears these, by its own flags.
const SET_BY_INIT: [&str; 4] = ["--home", "--allow-run", "--allow-fetch", "--plugin"];

const QUOTES: [char; 2] = ['"', '\''];

/// The words after the program's name, sorted.
pub(crate) struct Flags<'a> {
    /// Each flag's name, and the one or two words that spell it.
    known: Vec<(&'a str, &'a [String])>,
    /// The first word that the program would refuse, or that sends its answer elsewhere.
    pub stray: Option<&'a str>,
}

impl<'a> Flags<'a> {
    /// `verb` is `["mcp"]`, or `hook` and the host. Words may still have the shell's quotes.
    pub fn of(verb: &[&str], mut words: &'a [String]) -> Self {
        let bare = |word: &'a str| word.trim_matches(QUOTES);
        let (is_server, mut flags) = (verb == ["mcp"], Self { known: Vec::new(), stray: None });
        let own = if is_server { McpArgs::augment_args } else { HookFlags::augment_args };
        let mut command = own(Global::augment_args(Command::new("").no_binary_name(true)))
            .disable_help_flag(true);
        let mut takes = |words: &[String]| {
            command.try_get_matches_from_mut(words.iter().map(|it| it.trim_matches(QUOTES))).is_ok()
        };
        while let Some(word) = words.first().map(|word| bare(word)).filter(|word| *word != "||") {
            let name = word.split_once('=').map_or(word, |(name, _)| name);
            let has_value = words.get(1).is_some_and(|next| !next.starts_with(['-', '|', '>']));
            let length = match name {
                // Standard error may go to a log.
                "2>" | "2>>" if has_value => 2,
                _ if !is_server && name.starts_with("2>") && name != "2>&1" => 1,
                _ if name != "--" && takes(&words[..1]) => 1,
                _ if has_value && takes(&words[..2]) => 2,
                _ => 0,
            };
            let (spelled, rest) = words.split_at(length.clamp(1, words.len()));
            if length > 0 {
                flags.known.push((name, spelled));
            } else if !verb.contains(&word) {
                flags.stray.get_or_insert(word);
            }
            words = rest;
        }
        flags
    }

    /// `ours`, with the flags that the user added to `self`. Where both have one, the user's stays.
    pub fn carry_over(mut self, verb: &[&str], ours: &[String]) -> Vec<String> {
        self.known.retain(|(name, _)| !SET_BY_INIT.contains(name));
        let mut ours = Flags::of(verb, ours).known;
        ours.retain(|(name, _)| self.known.iter().all(|(theirs, _)| theirs != name));
        let flags =
            ours.iter().flat_map(|flag| flag.1).chain(self.known.iter().flat_map(|flag| flag.1));
        verb.iter().map(|word| (*word).to_owned()).chain(flags.cloned()).collect()
    }
}

/// The words of a command with their quotes and variables, which requoting would break.
pub(crate) fn words_as_spelled(command: &str) -> Vec<String> {
    let (mut words, mut rest) = (Vec::new(), command.trim());
    while !rest.is_empty() {
        let mut gaps = rest.match_indices([' ', '\t', '\n']).map(|(at, _)| at);
        let end = gaps.find(|&at| shlex::split(&rest[..at]).is_some()).unwrap_or(rest.len());
        words.push(rest[..end].to_owned());
        rest = rest[end..].trim_start();
    }
    words
}
