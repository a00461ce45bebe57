//! Finds the scripts and tasks that a check goes through on its way to the tests.

use std::collections::BTreeSet;

use receipt_base::RootPath;
use receipt_runners::{Certainty, files, shell};

use crate::change::{Change, extension};

/// A script that another one starts may be the very code under test. It counts as part of the check
/// only if one of these is a word of its path.
const CHECK_WORDS: &str =
    "test tests runtests check checks ci lint verify script scripts hack tools";

/// Task runners, and the files that hold their recipes.
const RECIPES: [(&str, &str); 5] = [
    ("make gmake", "GNUmakefile makefile Makefile"),
    ("just", "justfile Justfile .justfile"),
    ("mise", "mise.toml .mise.toml"),
    ("task", "Taskfile.yml Taskfile.yaml"),
    ("tox", "tox.ini"),
];

const PACKAGE_MANAGERS: [&str; 4] = ["npm", "pnpm", "yarn", "bun"];

#[derive(Default)]
pub(super) struct Through {
    /// Scripts and recipes, as the base had them.
    pub files: BTreeSet<RootPath>,
    /// The package scripts that it may reach.
    pub tasks: Vec<String>,
    /// Each of the check's own words, taken as a path.
    pub named: BTreeSet<RootPath>,
    /// At the base it came to package scripts that run nothing, such as `echo no tests`, or that start
    /// a known runner. Either way, a pass that shows no test is empty.
    pub must_show_tests: bool,
    /// A runner is told to stop at the first failure, and will not say that it did.
    pub stops_early: bool,
}

pub(super) fn gone_through(change: &Change, argv: &[String]) -> Through {
    let mut through = Through::default();
    let script = shell::of_argv(argv);
    let words = script.commands.iter().flat_map(|command| &command.words);
    let as_path = |word: &String| path_from(word.split("::").next().unwrap_or(word));
    through.named = words.map(as_path).collect();
    let package = change.old_text(&RootPath::recorded("package.json")).unwrap_or_default();
    let package: serde_json::Value = serde_json::from_str(&package).unwrap_or_default();

    let mut commands = script.commands;
    let (mut texts, mut does_something, mut has_runner) = (Vec::new(), false, false);
    for started in files::started_by(argv) {
        through.enter(change, path_from(&started), &mut texts);
    }
    loop {
        for command in commands.drain(..) {
            let recipes = RECIPES.iter().filter(|(programs, _)| has(programs, command.program()));
            for recipe in recipes.flat_map(|(_, names)| names.split(' ')).map(path_from) {
                // A new recipe file may outrank the old one, so it is a setting and not asked for.
                if !change.is_new(&recipe) {
                    through.enter(change, recipe, &mut texts);
                }
            }
            let is_script = |word: &String| package["scripts"].get(word).is_some();
            let only_hands_on = PACKAGE_MANAGERS.contains(&command.program())
                && command.arguments().iter().all(|word| word == "run" || is_script(word));
            let purpose = receipt_runners::purpose(&command);
            does_something |= !only_hands_on && purpose.certainty != Certainty::Idle;
            // With a reporter of its own choice, a runner may show nothing that can be read.
            let is_quiet =
                command.arguments().iter().any(|it| it.contains("reporter") || it == "-R");
            has_runner |= purpose.runner.is_some() && !is_quiet && through.files.is_empty();
            let stops = |word: &String| has("failfast fail-fast", word.trim_start_matches('-'));
            through.stops_early |= command.arguments().iter().any(stops);
            let runs_tasks =
                PACKAGE_MANAGERS.contains(&command.program()) || !through.tasks.is_empty();
            for word in command.arguments().iter().filter(|_| runs_tasks) {
                for task in ["pre", "", "post"].map(|when| format!("{when}{word}")) {
                    if is_script(word) && !through.tasks.contains(&task) {
                        texts.extend(package["scripts"][&task].as_str().map(String::from));
                        through.tasks.push(task);
                    }
                }
            }
        }
        let Some(text) = texts.pop() else {
            let must_show_tests = (has_runner || !does_something) && !through.tasks.is_empty();
            return Through { must_show_tests, ..through };
        };
        for line in text.lines().map(|line| line.trim_start().trim_start_matches(['@', '-', '+'])) {
            let included =
                line.strip_prefix("include ").into_iter().flat_map(str::split_whitespace);
            let started = files::started_by(&["sh", "-c", line].map(String::from));
            let started = started.iter().map(String::as_str).filter(|path| is_part_of_check(path));
            for path in included.chain(started).map(path_from).filter(|path| !change.is_new(path)) {
                through.enter(change, path, &mut texts);
            }
            commands.extend(shell::read(line).commands);
        }
    }
}

impl Through {
    /// Adds a file, and its old text if that is made of command lines.
    fn enter(&mut self, change: &Change, path: RootPath, texts: &mut Vec<String>) {
        let has_commands = has("sh bash mk toml ini yml yaml justfile", extension(&path))
            || extension(&path).is_empty();
        if self.files.insert(path.clone()) && has_commands {
            texts.extend(change.old_text(&path));
        }
    }
}

fn is_part_of_check(path: &str) -> bool {
    path.split(['/', '.', '-', '_']).any(|word| has(CHECK_WORDS, word))
}

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

fn path_from(typed: &str) -> RootPath {
    RootPath::recorded(typed.trim_start_matches("./"))
}
