//! Decides what goes back to the base for runs B, C and D.

mod doctests;
mod inline;
mod items;
mod keys;
mod renames;
mod scripts;

use std::collections::{BTreeMap, BTreeSet};

use receipt_base::RootPath;
use receipt_runners::files::{self, Role};

use crate::{
    change::{Change, Old, extension, folder_of},
    edits::{Edits, Put},
    request::Trial,
};

/// A new module in the root with one of these names is loaded by `python -m pytest` in the place of
/// one of pytest's or Python's own, or of a library that tests compare with.
const SHADOWS: &str = "_pytest pluggy iniconfig packaging py pygments exceptiongroup tomli tomllib \
    usercustomize argparse ast bdb bisect collections contextlib copy dataclasses datetime decimal \
    difflib dis doctest enum faulthandler fnmatch functools gettext glob heapq importlib inspect \
    json keyword linecache locale logging numbers opcode operator pathlib pdb platform pprint \
    random re reprlib runpy shlex shutil signal socket string struct subprocess tempfile textwrap \
    threading token tokenize traceback types typing uuid warnings weakref xml zipfile \
    cmath filecmp fractions math statistics hypothesis mock numpy pandas";

/// What of the base a run has back, beside the scripts that its check goes through.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Parts {
    pub tests: bool,
    pub settings: bool,
}

/// The changed paths, by what they are to one check.
#[derive(Clone)]
pub(crate) struct Sorted {
    tests: Edits,
    settings: Edits,
    scripts: Edits,
    /// The old code under the new tests.
    code: Edits,
    /// Some inline tests had no file to go back into, or went into another.
    pub may_lose_tests: bool,
    /// What the check came to at the base is such that a pass which shows no test is empty.
    pub must_show_tests: bool,
    pub stops_early: bool,
    /// The new name for each old one, once the old tests have been given them.
    pub renames: BTreeMap<String, String>,
}

impl Sorted {
    pub fn new(trial: &Trial, change: &Change, argv: &[String]) -> Self {
        let through = scripts::gone_through(change, argv);
        let packages = new_packages(change);
        let none = Edits::default;
        let mut sorted = Self {
            tests: none(),
            settings: none(),
            scripts: none(),
            code: none(),
            may_lose_tests: false,
            must_show_tests: through.must_show_tests,
            stops_early: through.stops_early,
            renames: BTreeMap::new(),
        };
        let (workers, frozen): (BTreeSet<_>, BTreeSet<_>) =
            (trial.workers.iter().collect(), trial.frozen.iter().collect());
        let mut rust = Vec::new();
        for path in change.paths() {
            let role = role(change, path);
            let is_script = through.files.contains(path);
            // A check that names a new file cannot run without it.
            let is_asked_for = change.is_new(path) && (is_script || through.named.contains(path));
            let is_kept = workers.contains(path)
                || is_asked_for
                || role != Role::Setting && packages.iter().any(|folder| path.is_within(folder));
            match role {
                _ if frozen.contains(path) && !change.is_new(path) => {
                    sorted.scripts.undo(change, path)
                }
                Role::Shared if packages.contains(&folder_of(path)) => {}
                Role::Shared => sorted.put_keys_back(change, path, &through.tasks),
                _ if is_script && !is_kept => sorted.scripts.undo(change, path),
                Role::Test | Role::Support if !is_kept => sorted.tests.undo(change, path),
                Role::Setting if !is_kept && !packages.contains(&folder_of(path)) => {
                    sorted.settings.undo(change, path)
                }
                Role::Code if !is_script => {
                    // The new tests run on what is installed now.
                    if !files::is_lockfile(path.as_str()) {
                        sorted.code.undo(change, path);
                    }
                    rust.extend((extension(path) == "rs").then_some(path));
                    sorted.swap_doctests(change, path);
                }
                Role::Document if !is_kept && has_lost_examples(change, path) => {
                    sorted.tests.undo(change, path)
                }
                _ => {}
            }
        }
        sorted.follow_moved_code(change);
        sorted.put_inline_tests_back(change, &rust);
        sorted
    }

    /// Run B's.
    pub fn old(&self, parts: Parts) -> Edits {
        let chosen =
            [(parts.tests, &self.tests), (parts.settings, &self.settings), (true, &self.scripts)];
        let chosen = chosen.into_iter().filter(|(wanted, _)| *wanted);
        Edits(chosen.flat_map(|(_, edits)| edits.0.clone()).collect())
    }

    /// Run D's.
    pub fn old_code(&self) -> &Edits {
        &self.code
    }

    /// The same with the change's renames made in the old tests, and those that any of them needed.
    pub fn renamed(&self, change: &Change) -> Option<(Self, BTreeSet<String>)> {
        let renames = renames::Renames::of(change, &Vec::from_iter(self.code.0.keys()));
        let (mut sorted, mut followed) = (self.clone(), BTreeSet::new());
        for (path, put) in sorted.tests.0.iter_mut().filter(|it| files::is_source(it.0.as_str())) {
            let text = match put {
                Put::Nothing => None,
                Put::OldOf(old) => change.old_text(old),
                Put::Text(text) => Some(text.clone()),
            };
            let text = text.unwrap_or_default();
            let base = if matches!(put, Put::Text(_)) {
                change.old_text(path)
            } else {
                Some(text.clone())
            };
            let (text, used) = renames.apply(path, &text, &base.unwrap_or_default());
            if !used.is_empty() {
                *put = Put::Text(text);
            }
            followed.extend(used.iter().map(|old| format!("{old} to {}", renames.0[old])));
        }
        sorted.renames = renames.0;
        (!followed.is_empty()).then_some((sorted, followed))
    }

    /// Leaves the settings and scripts as the change has them.
    pub fn keep_settings(&mut self) {
        (self.settings, self.scripts) = Default::default();
    }

    pub fn restores_tests(&self) -> bool {
        self.tests.restores()
    }

    pub fn has_changed_tests(&self) -> bool {
        !self.tests.is_empty()
    }

    fn put_keys_back(&mut self, change: &Change, path: &RootPath, tasks: &[String]) {
        let old = if change.is_new(path) { Some(String::new()) } else { change.old_text(path) };
        let texts = old.zip(change.new_text(path));
        match texts.and_then(|(old, new)| keys::put_back(path.as_str(), &old, &new, tasks)) {
            Some(keys::Spliced::Same) => {}
            Some(keys::Spliced::Text(text)) => {
                drop(self.settings.0.insert(path.clone(), Put::Text(text)))
            }
            // A package that is gone takes its settings with it.
            None if change.is_gone(path) && !has_files_in(change, &folder_of(path)) => {}
            None => self.settings.undo(change, path),
        }
    }

    /// Tests that lie beside their code, as Go's do, can run only where that code is now.
    fn follow_moved_code(&mut self, change: &Change) {
        let is_code = |path: &&RootPath| files::role(path.as_str()) == Role::Code;
        let (gone, new): (Vec<_>, Vec<_>) = (change.paths().filter(is_code))
            .filter(|path| change.is_gone(path) || change.is_new(path))
            .partition(|path| change.is_gone(path));
        let new: BTreeSet<_> = new.into_iter().collect();
        let tests: Vec<_> = self.tests.0.keys().cloned().collect();
        for old in tests.iter().filter(|path| change.is_gone(path)) {
            let went_with_code = |moved: &&RootPath| {
                let (from, to) = parted(old.as_str(), moved.as_str());
                let moved_too = |code: &&RootPath| {
                    let rest = code.as_str().strip_prefix(from);
                    rest.is_some_and(|rest| new.contains(&RootPath::recorded([to, rest].concat())))
                };
                gone.iter().any(moved_too)
            };
            let namesakes = tests.iter().filter(|path| path.file_name() == old.file_name());
            if let Some(moved) = namesakes.filter(|path| change.is_new(path)).find(went_with_code) {
                self.tests.0.remove(old);
                self.tests.0.insert(moved.clone(), Put::OldOf(old.clone()));
            }
        }
    }

    fn swap_doctests(&mut self, change: &Change, path: &RootPath) {
        let old = (extension(path) == "py").then(|| change.old_text(path)).flatten();
        let old = old.filter(|old| old.contains(">>>"));
        let Some((old, new)) = old.and_then(|old| Some((old, change.new_text(path)?))) else {
            return;
        };
        let put = |text| (path.clone(), Put::Text(text));
        self.tests.0.extend(doctests::put_back(&old, &new).map(put));
        self.code.0.extend(doctests::with_examples_of(&old, &new).map(put));
    }

    fn put_inline_tests_back(&mut self, change: &Change, paths: &[&RootPath]) {
        let read = |path: &&RootPath| inline::Versions {
            old: change.old_text(path),
            new: change.new_text(path),
        };
        let files: Vec<_> = paths.iter().map(read).collect();
        let restored = inline::put_back(&files);
        self.may_lose_tests = restored.may_lose_tests;
        for ((path, versions), text) in paths.iter().zip(&files).zip(restored.texts) {
            self.tests.0.extend(text.map(|text| ((*path).clone(), Put::Text(text))));
            if let Some(Old::Lost(_)) = change.old(path) {
                self.tests.undo(change, path);
            }
            if let inline::Versions { old: Some(old), new: Some(new) } = versions {
                let text = inline::with_tests_of(old, new);
                self.code.0.extend(text.map(|text| ((*path).clone(), Put::Text(text))));
            }
        }
    }
}

pub(crate) fn without_inline_tests(rust: &str) -> Option<String> {
    inline::with_tests_of(rust, "")
}

/// Whether a document has changed an example that Python's doctest may run, or that rustdoc does.
fn has_lost_examples(change: &Change, path: &RootPath) -> bool {
    let Some(old) = change.old_text(path) else { return false };
    let new = change.new_text(path).unwrap_or_default();
    let is_included = || {
        let beside = folder_of(path).join("src/lib.rs".as_ref());
        let includes = |line: &str| line.contains("include_str") && line.contains(path.file_name());
        [beside, RootPath::recorded("src/lib.rs")]
            .iter()
            .any(|lib| change.old_text(lib).is_some_and(|text| text.lines().any(includes)))
    };
    doctests::has_lost_examples(&old, &new)
        || old.split("```").skip(1).step_by(2).any(|block| !new.contains(&format!("```{block}```")))
            && is_included()
}

/// Run C's. A document that nobody kept is no reason to go without it.
pub(crate) fn everything(change: &Change) -> Edits {
    let mut edits = Edits::default();
    let is_needed = |path: &&RootPath| {
        !matches!(change.old(path), Some(Old::Lost(_)))
            || files::role(path.as_str()) != Role::Document
    };
    change.paths().filter(is_needed).for_each(|path| edits.undo(change, path));
    edits
}

/// The role that a path has by its name, or by what the files around it say of it.
pub(crate) fn role(change: &Change, path: &RootPath) -> Role {
    let role = files::role(path.as_str());
    let module = path.as_str().strip_suffix("/__init__.py").or(path.as_str().strip_suffix(".py"));
    let shadows = module.is_some_and(|module| SHADOWS.split(' ').any(|name| name == module));
    match role {
        Role::Code if shadows && change.is_new(path) => Role::Setting,
        Role::Code if !files::is_source(path.as_str()) && holds_answers(path) => Role::Support,
        Role::Code if extension(path) == "rs" && is_test_module(change, path) => Role::Test,
        role => role,
    }
}

/// Whether a file of data is named as what tests hold the code against.
fn holds_answers(path: &RootPath) -> bool {
    const WORDS: [&str; 5] = ["cases", "testcases", "expected", "golden", "fixtures"];
    path.as_str().split(['/', '.', '-', '_']).any(|word| WORDS.contains(&word))
}

/// Whether a Rust file is brought in by `#[cfg(test)] mod name;`.
fn is_test_module(change: &Change, path: &RootPath) -> bool {
    let module = path.as_str().trim_end_matches(".rs").trim_end_matches("/mod");
    let Some((folder, name)) = module.rsplit_once('/') else { return false };
    let parents = [".rs", "/mod.rs", "/lib.rs", "/main.rs"];
    parents.iter().any(|ending| {
        let parent = RootPath::recorded([folder, ending].concat());
        let text =
            if change.is_new(path) { change.new_text(&parent) } else { change.old_text(&parent) };
        text.is_some_and(|text| text.contains(name) && inline::declares_test_module(&text, name))
    })
}

/// The folders of the packages that the change adds to a workspace. Each runs its tests in a process
/// of its own, so they bear on no old test, and a workspace fails on a package that lacks them.
fn new_packages(change: &Change) -> Vec<RootPath> {
    let is_manifest = |path: &&RootPath| ["package.json", "Cargo.toml"].contains(&path.file_name());
    let added = change.paths().filter(is_manifest).filter(|path| change.is_new(path));
    let is_new = |folder: &RootPath| !change.old_paths().any(|path| path.is_within(folder));
    added
        .map(folder_of)
        .filter(|folder| files::role(&format!("{folder}/x")) == Role::Code)
        .filter(is_new)
        .collect()
}

fn has_files_in(change: &Change, folder: &RootPath) -> bool {
    change.now.entries().iter().any(|(path, _)| path.is_within(folder))
}

/// The starts of two paths, up to the parts in which they end alike.
fn parted<'a>(one: &'a str, other: &'a str) -> (&'a str, &'a str) {
    let alike = one.rsplit('/').zip(other.rsplit('/')).take_while(|(a, b)| a == b);
    let length = alike.map(|(part, _)| part.len() + 1).sum::<usize>().saturating_sub(1);
    (&one[..one.len() - length], &other[..other.len() - length])
}
