//! What a pasted `receipt search`, `receipt quote` or `grep` looked for.

use super::Found;
use crate::{Says, sentence::Sentence, words::*};

pub fn read(sentence: &Sentence, found: &mut Found) {
    const VALUED: &str = "--glob --contract -o --root --home --key --color --signer";
    for (at, token) in sentence.tokens.iter().enumerate().filter(|(at, _)| sentence.asserts(*at)) {
        let words = token
            .text
            .strip_prefix("receipt ")
            .filter(|_| token.is(COMMAND))
            .and_then(shlex::split);
        let mut words = words
            .into_iter()
            .flatten()
            .take_while(|word| !word.starts_with(['>', '<', '|', '&', ';', '#']));
        let mut operands = Vec::new();
        while let Some(word) = words.next() {
            match word.as_str() {
                "--" => operands.extend(&mut words),
                option if VALUED.split(' ').any(|it| it == option) => drop(words.next()),
                option if option.starts_with('-') => {}
                _ => operands.push(word),
            }
        }
        let is_empty = sentence.is(at + 1, BE | YIELDS) && sentence.among(at + 2, "empty nothing")
            || sentence.among(at + 2, "no 0 zero")
                && (sentence.is(at + 3, HITS) || sentence.among(at + 3, "output results"));
        if let Some(absent) = grep(token.text).filter(|_| is_empty) {
            found.say(absent, at, at + 2);
        }
        // What the shell puts in place of a variable is not known.
        let is_literal = |word: &str| !word.trim_end_matches('$').contains('$');
        match operands.as_slice() {
            [verb, pattern, paths @ ..] if verb == "search" && is_literal(pattern) => {
                found.say(Says::Sought(pattern.clone()), at, at);
                paths
                    .iter()
                    .take(16)
                    .for_each(|path| found.say(Says::SearchedIn(path.clone()), at, at));
            }
            [verb, _, text] if verb == "quote" && is_literal(text) => {
                found.say(Says::Quotation { text: text.clone(), attributed: true }, at, at);
            }
            _ => {}
        }
    }
}

/// What it says that a plain `grep` finds nothing.
pub fn grep(command: &str) -> Option<Says> {
    let words = shlex::split(
        ["grep ", "rg ", "git grep "].iter().find_map(|it| command.strip_prefix(it))?,
    )?;
    let (flags, operands): (Vec<_>, Vec<_>) =
        words.into_iter().partition(|word| word.starts_with('-'));
    flags
        .iter()
        .all(|it| it.len() < 5 && it.chars().all(|c| "-rRnwIF".contains(c)))
        .then_some(())?;
    let mut operands = operands.into_iter();
    Some(Says::Absent { text: operands.next()?, within: operands.take(16).collect() })
}
