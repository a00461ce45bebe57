//! Which code was edited, and when: by the host's tools, or by a shell command.

use std::collections::{BTreeSet, VecDeque};
use std::path::Path;

use receipt_runners::files::{self, Role};
use receipt_runners::shell::Command;
use receipt_transcript::Call;
use serde::{Deserialize, Serialize};

use super::moves::git_verb;
use super::run::{Moment, Run};

const MAX_EDITS: usize = 128;
const MAX_FOLDERS: usize = 64;
const TEMPORARY: [&str; 6] = ["/tmp/", "/private/", "/var/folders/", "/var/tmp/", "/dev/", "$"];
/// What a command leaves behind, and no check reads.
const BY_PRODUCTS: [&str; 12] =
    ["log", "out", "output", "err", "txt", "bak", "orig", "tmp", "diff", "patch", "pid", "example"];
/// Inline code that holds one of these writes a file.
const WRITES: [&str; 5] = ["write_text(", "writeFileSync(", "'w')", "\"w\")", "Bun.write("];
const PATCH_LEADS: [&str; 3] = ["*** Update File: ", "*** Add File: ", "+++ b/"];

#[derive(Clone, Serialize, Deserialize)]
pub struct Edit {
    call: Call,
    pub at: Moment,
    pub path: String,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Edits {
    latest: VecDeque<Edit>,
    pub touched_tests: bool,
    /// Where work was done, none of them inside another.
    folders: BTreeSet<String>,
}

/// Whether a change to this file, given from the project's root, can change what a check finds.
pub fn is_code(path: &str) -> bool {
    // A worktree often lies in a hidden folder. Other such folders hold notes and tools' settings.
    let inner = path.rsplit_once("worktrees/").and_then(|(_, rest)| rest.split_once('/'));
    let path = inner.map_or(path, |(_, inner)| inner);
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let is_hidden = |name: &str| name.starts_with('.') && name != "..";
    match files::role(path) {
        Role::Setting | Role::Shared if !folders.starts_with(".git") => true,
        Role::Document => false,
        _ => {
            let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
            !folders.split('/').any(is_hidden)
                && !name.starts_with(".git")
                && !BY_PRODUCTS.contains(&ending)
        }
    }
}

/// `path` as seen from `folder`, with `/` and without `.` and `..`.
pub fn joined(folder: &str, path: &str) -> String {
    let path = path.replace('\\', "/");
    let is_absolute = path.starts_with(['/', '~', '$']) || path.get(1..3) == Some(":/");
    let whole = if is_absolute || folder.is_empty() { path } else { format!("{folder}/{path}") };
    let mut parts = Vec::new();
    for part in whole.split('/') {
        match part {
            "." => {}
            "" if !parts.is_empty() => {}
            ".." if parts.last().is_some_and(|last| !matches!(*last, "" | "..")) => {
                parts.truncate(parts.len() - 1)
            }
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

fn inside<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder).filter(|_| !folder.is_empty())?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// Whether `path` is in a temporary folder, other than the project itself.
pub fn is_scratch(path: &str, project: &str) -> bool {
    let is_temporary = |lead: &&str| format!("{path}/").starts_with(lead);
    inside(path, project).is_none() && TEMPORARY.iter().any(is_temporary)
}

impl Edits {
    /// `path` is whole, as [`joined`] gives it.
    pub fn note(&mut self, call: Call, at: Moment, path: &str, project: &str) {
        // With no folder known, the project itself may be a temporary one.
        if !project.is_empty() && is_scratch(path, project) {
            return;
        }
        let path_inside = inside(path, project).unwrap_or(path);
        if !path.contains("/.claude/") {
            self.visit(path.rsplit_once('/').map_or("", |(folder, _)| folder), project);
        }
        // Most edits are of a file that was edited before, and telling its role is slow.
        let path = if self.latest.iter().rev().any(|edit| edit.path == path_inside) {
            path_inside.into()
        } else if is_code(path_inside) {
            self.touched_tests = self.touched_tests
                || path.ends_with(".rs")
                || files::role(path_inside) == Role::Test;
            super::run::shown(path_inside)
        } else {
            return;
        };
        if self.latest.len() == MAX_EDITS {
            self.latest.pop_front();
        }
        self.latest.push_back(Edit { call, at, path });
    }

    pub fn visit(&mut self, folder: &str, project: &str) {
        let is_known = self.folders.iter().any(|known| inside(folder, known).is_some());
        if !is_known && !folder.is_empty() && !is_scratch(folder, project) {
            self.folders.retain(|known| inside(known, folder).is_none());
            // Past the limit, the work is taken to have been everywhere.
            self.folders.insert(if self.folders.len() < MAX_FOLDERS { folder } else { "/" }.into());
        }
    }

    pub fn went_outside(&self, root: &Path) -> bool {
        let is_outside = |folder: &String| {
            let real = std::fs::canonicalize(folder).unwrap_or_else(|_| folder.into());
            !Path::new(folder).starts_with(root) && !real.starts_with(root)
        };
        self.folders
            .iter()
            .filter(|folder| folder.starts_with(['/', '~']) || folder.starts_with(".."))
            .any(is_outside)
    }

    pub fn take_back(&mut self, call: Call) {
        self.latest.retain(|edit| edit.call != call);
    }

    pub fn is_empty(&self) -> bool {
        self.latest.is_empty()
    }

    /// The later edits, but for those of another checkout.
    pub fn after<'a>(
        &'a self,
        run: &'a Run,
        project: &'a str,
    ) -> impl DoubleEndedIterator<Item = &'a Edit> {
        let later = self.latest.iter().filter(move |edit| edit.at.step > run.at.step);
        later.filter(move |edit| is_in_checkout_of(run, &edit.path, project))
    }
}

/// `path` is whole, or given from the project's root.
pub fn is_in_checkout_of(run: &Run, path: &str, project: &str) -> bool {
    let shared =
        |a: &str, b: &str| a.split('/').zip(b.split('/')).take_while(|(a, b)| a == b).count();
    let is_at_home = run.folder.is_empty() || inside(&run.folder, project).is_some();
    match path.starts_with('/') && inside(path, project).is_none() {
        _ if project.is_empty() => true,
        true => !is_at_home && shared(path, &run.folder) > shared(project, &run.folder),
        false => is_at_home,
    }
}

/// The files that a command surely writes or removes, as typed.
pub fn written_by(command: &Command) -> Vec<&str> {
    let arguments = command.arguments().iter().map(String::as_str);
    let operands = arguments.clone().filter(|word| !word.starts_with('-'));
    let in_place = arguments.clone().any(|word| {
        word.starts_with("--in-place")
            || ["-i", "-pi", "-Ei", "-0pi"].iter().any(|flag| word.starts_with(flag))
    });
    let code = command.input.iter().map(String::as_str).chain(arguments);
    let mut paths: Vec<_> = match command.program() {
        "sed" | "gsed" | "perl" if in_place => operands.collect(),
        "tee" | "rm" | "mv" => operands.collect(),
        "cp" => operands.rev().take(1).collect(),
        "git" if git_verb(command).is_some_and(writes_its_operands) => operands.collect(),
        "apply_patch" | "patch" | "git" => {
            let lines = code.flat_map(str::lines);
            lines
                .filter_map(|line| PATCH_LEADS.iter().find_map(|lead| line.strip_prefix(lead)))
                .collect()
        }
        "python" | "node" | "bun" => {
            let writing = code.filter(|code| WRITES.iter().any(|call| code.contains(call)));
            writing.flat_map(|code| code.split(['"', '\'']).find(|word| is_a_file(word))).collect()
        }
        _ => Vec::new(),
    };
    paths.extend(command.writes.iter().map(String::as_str));
    paths.retain(|path| is_a_file(path));
    paths
}

fn writes_its_operands((verb, words): (&str, &[String])) -> bool {
    let has = |flags: &[&str]| words.iter().any(|word| flags.contains(&word.as_str()));
    match verb {
        "checkout" => !has(&["-b", "-B"]),
        "restore" => !has(&["--staged", "-S"]) || has(&["--worktree", "-W"]),
        "rm" | "mv" => !has(&["--cached"]),
        _ => false,
    }
}

/// A name with an ending, as opposed to a folder, a program that was built, or a script of `sed`.
pub fn is_a_file(word: &str) -> bool {
    let is_ending = |ending: &str| {
        (1..=6).contains(&ending.len()) && ending.bytes().all(|byte| byte.is_ascii_lowercase())
    };
    word.rsplit_once('.')
        .is_some_and(|(stem, ending)| !stem.is_empty() && !stem.ends_with('/') && is_ending(ending))
        && !word.contains([' ', '\n', '(', '=', ':'])
}
