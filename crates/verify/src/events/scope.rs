//! Which runs a claim is about, as far as its words and their commands tell.

use receipt_runners::shell::{self, Command};

use super::run::{Outcome, Run};

/// Words of a claim or a command that pick out no tests.
const GENERAL: [&str; 16] = [
    "test", "tests", "spec", "suite", "the", "and", "all", "new", "other", "run", "not", "src",
    "existing", "unit", "local", "full",
];
/// Parts that are as good as the whole.
const WHOLE: [&str; 5] = ["existing", "unit", "local", "full", "current"];
/// Words by which a command leaves tests out.
const EXCLUDING: [&str; 6] = ["not ", "--deselect", "-skip", "--ignore", "--exclude", "--invert"];

const MANNER: [&str; 8] = ["-q", "-v", "-x", "--tb", "--quiet", "--verbose", "--no-color", "run"];
const EXCUSES: [&str; 8] = [
    "pre-existing",
    "preexisting",
    "unrelated",
    "only fail",
    "known fail",
    "sandbox",
    "except",
    "already fail",
];

fn names(text: &str) -> Vec<String> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '_').map(str::to_lowercase);
    words.filter(|word| word.len() > 2 && !GENERAL.contains(&word.as_str())).collect()
}

fn mentions(text: &str, names: &[String]) -> bool {
    let text = text.to_lowercase();
    names.iter().any(|name| text.contains(name))
}

/// Of a test's id, the test: its file and its class hold others too.
fn without_its_file(subset: &str) -> &str {
    let dotted = subset.rsplit_once('.').filter(|(_, last)| last.starts_with("test"));
    subset.rsplit_once("::").or(dotted).map_or(subset, |(_, test)| test)
}

pub fn is_whole(part: Option<&str>) -> bool {
    part.is_none_or(|part| {
        part.split(' ').all(|word| WHOLE.contains(&word.to_lowercase().as_str()))
    })
}

/// Whether the run's command, or its folder, has a word of `part` in it.
pub fn is_of_part(run: &Run, part: &str) -> bool {
    let folder = run.folder.rsplit('/').next().unwrap_or_default();
    mentions(&format!("{} {folder}", run.words.join(" ")), &names(part))
}

/// Whether the run is of all tests, or picks them by a word that is in `part`.
pub fn takes_in(run: &Run, part: &str) -> bool {
    run.subset.as_deref().is_none_or(|subset| mentions(part, &names(subset)))
}

/// Whether the run's words are the quoted ones, and options that change only what it prints.
pub fn adds_only_manner(run: &Run, command: &Command) -> bool {
    let is_manner = |word: &str| MANNER.iter().any(|manner| word.starts_with(manner));
    run.words.iter().all(|word| command.words.contains(word) || is_manner(word))
}

/// Whether a line of the message sets a failure aside, in words that need be no claim.
pub fn excuses_a_failure(message: &str) -> bool {
    let excuses =
        |line: &str| line.contains("fail") && EXCUSES.iter().any(|words| line.contains(words));
    message.to_ascii_lowercase().lines().any(|line| line.contains("flaky") || excuses(line))
}

pub fn failed_in_part(run: &Run, part: &str) -> bool {
    let names = names(part);
    let has_all = |test: &String| names.iter().all(|name| test.to_lowercase().contains(name));
    !names.is_empty() && run.failures.iter().any(has_all)
}

/// The commands in what a claim quotes, without the filters that they are piped to.
pub fn quoted(line: &str) -> Vec<Command> {
    let mut commands = shell::read(line).commands;
    commands.retain(|command| {
        receipt_runners::purpose(command).certainty != receipt_runners::Certainty::Idle
            || receipt_runners::checkers::is_formatter(command)
    });
    commands
}

/// Whether the run is of the quoted command. Options, and the folders of paths, are often left out.
pub fn is_quoted(run: &Run, command: &Command) -> bool {
    let plain = |word: &str| {
        word.trim_end_matches('/').rsplit('/').next().unwrap_or_default().to_lowercase()
    };
    let own: Vec<_> = run.words.iter().map(|word| plain(word)).collect();
    let mut wanted = command.words.iter().filter(|word| !word.starts_with('-') && *word != "run");
    !own.is_empty() && wanted.all(|word| own.contains(&plain(word)))
}

/// A test that failed in `failed`, and that none of the later `passes` ran again. With it, whether
/// one of them left it out by name.
pub fn left_failing<'a>(failed: &'a Run, passes: &[&Run]) -> Option<(&'a str, bool)> {
    let named =
        failed.tally.as_ref().is_some_and(|tally| tally.failed > 0) && failed.is(Outcome::Failed);
    failed.failures.iter().filter(|_| named).find_map(|test| {
        let mut is_excluded = false;
        for pass in passes {
            let subset = pass.subset.as_deref().filter(|_| pass.subset != failed.subset)?;
            let is_mentioned = mentions(test, &names(without_its_file(subset)));
            let excludes = EXCLUDING.iter().any(|words| subset.contains(words));
            if is_mentioned != excludes {
                return None;
            }
            is_excluded |= excludes;
        }
        Some((test.as_str(), is_excluded))
    })
}
