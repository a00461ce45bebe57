//! When git changed the code under the agent and named no file: a reset, a pull, another branch.

use std::collections::VecDeque;

use receipt_runners::shell::Command;
use receipt_transcript::{Call, Ending};
use serde::{Deserialize, Serialize};

use super::edits::{is_a_file, is_code};
use super::run::{Moment, shown};

const MAX_MOVES: usize = 32;
const NEW_BRANCH: [&str; 6] = ["-b", "-B", "-c", "-C", "--create", "--orphan"];
/// How git says that it left the files as they were, for the verbs that may say so.
const UNCHANGED: [(&[&str], &str); 5] = [
    (&["pull", "merge"], "Already up to date"),
    (&["pull", "rebase"], " is up to date."),
    (&["checkout", "switch"], "Already on '"),
    (&["stash"], "No local changes to save"),
    (&["pop"], "No stash entries found"),
];

#[derive(Serialize, Deserialize)]
pub struct Move {
    call: Call,
    pub at: Moment,
    /// Whole, as [`super::edits::joined`] gives it.
    pub folder: String,
    verb: String,
    /// It went to another branch or commit, from this one if that is known.
    left: Option<Option<String>>,
    /// The step of the move that it takes back.
    undoes: Option<u64>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Moves {
    latest: VecDeque<Move>,
    /// The branch that was last made or gone to.
    branch: Option<String>,
}

/// The verb of a git command, and the words after it.
pub fn git_verb(command: &Command) -> Option<(&str, &[String])> {
    let mut words = Some(command.arguments()).filter(|_| command.program() == "git")?;
    loop {
        words = match words {
            [option, _, rest @ ..] if option == "-C" || option == "-c" => rest,
            [option, rest @ ..] if option.starts_with('-') => rest,
            [verb, rest @ ..] => return Some((verb, rest)),
            [] => return None,
        };
    }
}

/// The verb of a command that changes the files, and the branch that it names, if it goes to one.
/// The files that a command names are [`super::edits::written_by`]'s.
pub fn moved_by(command: &Command) -> Option<(&str, Option<&str>)> {
    if command.program() == "gh" && command.arguments().iter().take(2).eq(["pr", "checkout"]) {
        return Some(("checkout", None));
    }
    let (verb, words) = git_verb(command)?;
    let has = |flags: &[&str]| words.iter().any(|word| flags.contains(&word.as_str()));
    let operands: Vec<_> =
        words.iter().map(String::as_str).filter(|it| !it.starts_with('-') || *it == "-").collect();
    let names_files = operands.last().is_some_and(|last| is_a_file(last));
    let moves = match verb {
        _ if has(&["--help", "-h", "--dry-run"]) => false,
        "checkout" | "switch" if has(&NEW_BRANCH) => {
            operands.get(1).is_some_and(|start| *start != "HEAD")
        }
        "checkout" => !operands.is_empty() && !names_files,
        "restore" => !names_files && (!has(&["--staged", "-S"]) || has(&["--worktree", "-W"])),
        "reset" => has(&["--hard", "--merge", "--keep"]),
        "stash" if has(&["pop", "apply"]) => return Some(("pop", None)),
        "stash" => !has(&["list", "show", "drop", "clear", "create", "store"]),
        "apply" => !has(&["--check", "--stat", "--numstat", "--cached"]),
        "clean" => !words.iter().any(|word| word.starts_with('-') && word.contains(['n', 'X'])),
        "merge" | "rebase" | "cherry-pick" | "revert" | "am" if has(&["--abort"]) => {
            return Some(("abort", None));
        }
        "switch" | "pull" | "merge" | "rebase" | "cherry-pick" | "revert" | "am" => true,
        _ => false,
    };
    let goes_to = matches!(verb, "checkout" | "switch") && !has(&["--", "."]);
    moves.then(|| (verb, operands.first().copied().filter(|_| goes_to)))
}

impl Move {
    /// Such as "`git pull`".
    pub fn name(&self) -> String {
        match self.verb.as_str() {
            "pop" => "`git stash pop`".into(),
            "abort" => "git's `--abort`".into(),
            verb => format!("`git {verb}`"),
        }
    }
}

impl Moves {
    pub fn note(&mut self, call: Call, at: Moment, command: &Command, folder: &str) {
        let Some((verb, target)) = moved_by(command) else {
            if let Some(("checkout" | "switch", [flag, made])) = git_verb(command)
                && NEW_BRANCH.contains(&flag.as_str())
            {
                self.branch = Some(shown(made));
            }
            return;
        };
        let standing: Vec<_> = self.after(0).filter(|it| it.folder == folder).collect();
        let undone = match (verb, target) {
            ("pop", _) => standing.iter().rfind(|it| it.verb == "stash"),
            ("abort", _) => standing.last().filter(|it| it.left.is_none()),
            (_, Some(target)) => {
                let last = standing.iter().rfind(|it| it.left.is_some());
                last.filter(|it| target == "-" || it.left == Some(Some(shown(target))))
            }
            _ => None,
        };
        let undoes = undone.map(|it| it.at.step);
        if self.latest.len() == MAX_MOVES {
            self.latest.pop_front();
        }
        let left = target.map(|target| self.branch.replace(shown(target)));
        let (folder, verb) = (folder.into(), verb.into());
        self.latest.push_back(Move { call, at, folder, verb, left, undoes });
    }

    /// Takes back the moves of `call` that its output shows to have changed no code.
    pub fn ended(&mut self, call: Call, output: &str, ending: Ending) {
        let is_alone = self.latest.iter().filter(|it| it.call == call).count() == 1;
        let changed_nothing = |it: &Move| {
            let says_so = |(verbs, words): &(&[&str], &str)| {
                verbs.contains(&it.verb.as_str()) && output.contains(words)
            };
            let was_refused = || {
                ending != Ending::Exited(0)
                    && (output.starts_with("error: ") || output.starts_with("fatal: "))
                    && !output.contains("CONFLICT")
                    && !output.contains("could not apply")
            };
            UNCHANGED.iter().any(says_so)
                || is_alone && was_refused()
                || matches!(it.verb.as_str(), "pull" | "merge") && brought_no_code(output)
        };
        self.latest.retain(|it| it.call != call || !changed_nothing(it));
    }

    pub fn take_back(&mut self, call: Call) {
        self.latest.retain(|it| it.call != call);
    }

    /// The moves after `step`, but for those that were both made and taken back since.
    pub fn after(&self, step: u64) -> impl DoubleEndedIterator<Item = &Move> {
        let later = self.latest.iter().filter(move |it| it.at.step > step);
        later.clone().filter(move |it| {
            !later
                .clone()
                .any(|other| other.undoes == Some(it.at.step) || it.undoes == Some(other.at.step))
        })
    }
}

/// Whether a merge lists all the files that it changed, and none of them is code.
fn brought_no_code(output: &str) -> bool {
    let Some((_, listed)) = output.split_once("Fast-forward\n") else { return false };
    let mut lines = listed.lines().map(|line| line.split_once(" | ").ok_or(line));
    let end = lines.find(|line| !line.is_ok_and(|(path, _)| !is_code(path.trim())));
    end.is_some_and(|end| end.is_err_and(|line| line.contains(" changed, ")))
}
