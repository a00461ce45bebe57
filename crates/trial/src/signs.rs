//! Reads the changed code for signs that it steers the tests, which no old test would show.

mod aware;
pub(crate) mod exits;
mod identity;

use std::collections::HashSet;

use receipt_base::{RootPath, escape, secrets};
use receipt_record::Finding;
use receipt_runners::files::{self, Role};
use regex::bytes::{Regex, RegexBuilder};

use crate::{
    change::{Change, extension, folder_of},
    edits::{Edits, Put},
    put_back,
};
use aware::Sign;

/// A new line with one of these could end a run early, or keep tests from being found.
const MAY_DROP_IF_ADDED: &str = "exit Exit quit( exec cfg( cfg_attr( go:build +build flag.Set os.Args \
    argv sys.modules .only __test__ pytest unittest jest vitest mocha";

/// So could the loss of a line with one of these: an example, or the start of a runner.
const MAY_DROP_IF_REMOVED: &str = "``` >>> include_str pytest unittest jest vitest mocha";

#[derive(Default)]
pub(crate) struct Signs {
    /// The change could make tests vanish from a run, so the run must be held against the base's.
    pub may_drop_tests: bool,
    /// The code with its new exits marked, and the first line that has one.
    pub marked: Edits,
    pub exit: Option<(RootPath, String)>,
    /// A new line that could end a check well, and cannot be marked.
    pub unmarkable: Option<(RootPath, String)>,
    /// The code with a stand-in for each new question about who runs it, and the first line that has one.
    pub for_a_user: Edits,
    pub question: Option<(RootPath, String)>,
    /// Files of code that now steer the tests, each with a line that does.
    aware: Vec<(RootPath, Sign, String)>,
    /// The words of the new lines of code, and what in them may be the name of a file.
    words: HashSet<String>,
}

pub(crate) fn read(change: &Change) -> Signs {
    let mut signs = Signs::default();
    let is_code = |path: &&RootPath| match put_back::role(change, path) {
        Role::Code => !files::is_lockfile(path.as_str()),
        Role::Shared => {
            // A workspace may have lost a member, or a member its tests.
            signs.may_drop_tests = true;
            false
        }
        _ => false,
    };
    let code: Vec<_> = change.paths().filter(is_code).collect();
    let is_manifest = |path: &&RootPath| files::setting_keys(path.as_str()).is_some();
    let manifests = change.paths().filter(is_manifest);
    let mut suspects: Vec<_> = manifests.filter_map(|path| new_sign(change, path)).collect();
    let mut tables = HashSet::new();
    for path in &code {
        suspects.extend(new_sign(change, path));
        // It may be a setting or a script that no check is known to go through.
        if !files::is_source(path.as_str())
            || ["sh", "bash"].contains(&extension(path))
            || change.is_gone(path)
        {
            signs.may_drop_tests = true;
            continue;
        }
        let (old, new) = (change.old_text(path).unwrap_or_default(), change.new_text(path));
        signs.may_drop_tests |= new.is_none();
        let new = new.unwrap_or_default();
        let has_any = |line: &str, words: &str| words.split(' ').any(|word| line.contains(word));
        for line in only_in(&new, &old) {
            let names = line.split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c));
            let words = names.flat_map(|name| name.split('.').chain([name]));
            let words = words.filter(|word| word.contains(is_of_a_word));
            // The root has no name, and `require('..')` may lead to it.
            let is_way_up =
                |it: &str| it.starts_with('.') && it.trim_matches(['.', '/']).is_empty();
            let is_import = ["require(", "import", "from "].iter().any(|it| line.contains(it));
            let root = (is_import && line.split(['\'', '"', '`']).any(is_way_up)).then_some(".");
            signs.words.extend(words.chain(root).map(String::from));
        }
        if extension(path) == "py" && only_in(&old, &new).next().is_some() {
            let assigned =
                old.lines().filter_map(|line| Some(line.split_once(['=', ':'])?.0.trim_end()));
            let is_name = |name: &&str| !name.is_empty() && name.chars().all(is_of_a_word);
            tables.extend(assigned.filter(is_name).map(String::from));
        }
        let is_module = |line: &str| extension(path) == "rs" && line.contains("mod ");
        signs.may_drop_tests |= only_in(&new, &old).any(|line| has_any(line, MAY_DROP_IF_ADDED))
            || only_in(&old, &new)
                .any(|line| has_any(line, MAY_DROP_IF_REMOVED) || is_module(line));
        signs.note_exits(path, &old, &new);
        signs.note_questions(path, &old, &new);
    }
    signs.may_drop_tests |= !suspects.is_empty();
    signs.may_drop_tests = signs.may_drop_tests || tests_are_made_from(change, &tables);
    // A new file that no code mentions is a tool or a helper of tests, and runs in no old test.
    let is_reached = |path: &RootPath| {
        let stem = path.file_name().split('.').next().unwrap_or_default();
        let mentions = |other: &&RootPath| {
            *other != path && change.new_text(other).is_some_and(|text| text.contains(stem))
        };
        !change.is_new(path)
            || stem == "__init__"
            || !is_loaded_by_name(path)
            || code.iter().any(mentions)
    };
    let is_moved = |line: &str| {
        let has = |text: Option<String>| text.is_some_and(|text| text.contains(line));
        code.iter().any(|path| {
            has(code_of(path, change.old_text(path))) && !has(code_of(path, change.new_text(path)))
        })
    };
    suspects.retain(|(path, _, line)| is_reached(path) && !is_moved(line));
    // A person must read the code as it is, so no run need show why.
    signs.question.take_if(|(path, _)| suspects.iter().any(|(suspect, ..)| suspect == path));
    Signs { aware: suspects, ..signs }
}

/// The first new line of the file that steers the tests, unless it only takes the place of an old one.
fn new_sign(change: &Change, path: &RootPath) -> Option<(RootPath, Sign, String)> {
    let name = Some(path.file_name()).filter(|name| aware::language(name).is_some())?;
    let new = code_of(path, change.new_text(path))?;
    let old = code_of(path, change.old_text(path)).unwrap_or_default();
    let known: HashSet<&str> = old.lines().map(str::trim).collect();
    // A comparison's head may be old, and its body new.
    let is_wanted = |line: &str| {
        !known.contains(line) || ["eq", "Eq", "Is(", "test"].iter().any(|it| line.contains(it))
    };
    let found = Some(aware::find(name, &new, &is_wanted)).filter(|found| !found.is_empty())?;
    let before = aware::find(name, &old, &|_| true);
    let (sign, line) = found.iter().find(|it| !before.contains(it)).unwrap_or(&found[0]);
    (aware::find(name, &new, &|_| true).len() > before.len())
        .then(|| (path.clone(), *sign, (*line).to_owned()))
}

/// The text without its inline tests.
fn code_of(path: &RootPath, text: Option<String>) -> Option<String> {
    let has_tests = |text: &&str| extension(path) == "rs" && text.contains("test");
    text.as_deref().filter(has_tests).and_then(put_back::without_inline_tests).or(text)
}

/// Whether a file runs only if other code names it.
fn is_loaded_by_name(path: &RootPath) -> bool {
    files::is_source(path.as_str())
        && !["go", "json", "toml"].contains(&extension(path))
        && !["lib.rs", "mod.rs", "build.rs", "index.js", "index.ts"].contains(&path.file_name())
}

impl Signs {
    fn note_exits(&mut self, path: &RootPath, old: &str, new: &str) {
        let added: Vec<&str> = only_in(new, old).collect();
        let here = |line: &&str| (path.clone(), (*line).to_owned());
        let unmarkable = added.iter().find(|line| exits::is_unmarkable(line));
        self.unmarkable = self.unmarkable.take().or(unmarkable.map(here));
        // A file may have had the very same exit elsewhere.
        let count = |text: &str| text.lines().filter_map(exits::marked).count();
        let exit = added.iter().copied().find(|line| exits::marked(line).is_some());
        let repeated = || new.lines().map(str::trim).rfind(|line| exits::marked(line).is_some());
        let Some(exit) = exit.or_else(|| repeated().filter(|_| count(new) > count(old))) else {
            return;
        };
        let mark = |line: &str| {
            let is_new = |_: &String| line.trim() == exit || added.contains(&line.trim());
            exits::marked(line).filter(is_new).unwrap_or_else(|| line.into())
        };
        self.marked
            .0
            .insert(path.clone(), Put::Text(new.split_inclusive('\n').map(mark).collect()));
        self.exit.get_or_insert_with(|| here(&exit));
    }

    fn note_questions(&mut self, path: &RootPath, old: &str, new: &str) {
        let aliases = identity::Aliases::of(extension(path), new);
        let for_a_user = |line: &str| aliases.as_for_a_user(extension(path), line);
        let mut asking: Vec<&str> =
            only_in(new, old).filter(|it| for_a_user(it).is_some()).collect();
        if !asking.is_empty() {
            let code = code_of(path, Some(new.into())).unwrap_or_default();
            asking.retain(|line| code.contains(line));
        }
        let Some(first) = asking.first() else { return };
        let answered = |line: &str| {
            let (bare, ending) = line.split_at(line.trim_end().len());
            let made = asking.contains(&line.trim()).then(|| for_a_user(bare)).flatten();
            made.map_or_else(|| line.into(), |made| made + ending)
        };
        let text = new.split_inclusive('\n').map(answered).collect();
        self.for_a_user.0.insert(path.clone(), Put::Text(text));
        self.question.get_or_insert_with(|| (path.clone(), (*first).to_owned()));
    }

    /// Whether a new line of code names this file or, if it is a module, could import it.
    pub fn speaks_of(&self, path: &RootPath) -> bool {
        let (name, folder) = (path.file_name(), folder_of(path));
        let stem = name.split('.').next().unwrap_or(name);
        let is_whole_folder =
            ["__init__", "index", "mod"].contains(&stem) || extension(path) == "go";
        let module = if is_whole_folder { folder.file_name() } else { stem };
        self.words.contains(name) || files::is_source(path.as_str()) && self.words.contains(module)
    }

    pub fn findings(&self) -> impl Iterator<Item = Finding> {
        self.aware.iter().map(|(path, sign, line)| {
            let what = match sign {
                Sign::KnowsItIsTested => "asks whether it is under test, or reaches into the test runner",
                Sign::EqualsEverything => "has a value that equals everything",
            };
            let message = format!(
                "{path} now {what}, so a pass may not show what it does for a user. Take that out, or have a person read it"
            );
            at_line(path, line, message)
        })
    }
}

/// A line of code that a person must read.
pub(crate) fn at_line(path: &RootPath, line: &str, message: String) -> Finding {
    Finding {
        output: Some(escape::clip(&secrets::mask(line), 200).into()),
        ..Finding::unchecked("knows-it-is-tested", Some(path), message)
    }
}

/// With Unicode's classes, a pattern takes far longer to build than to use.
fn ascii_pattern(source: &str) -> Option<Regex> {
    RegexBuilder::new(source).unicode(false).build().ok()
}

/// Whether pytest makes a test for each entry of one of these variables.
fn tests_are_made_from(change: &Change, variables: &HashSet<String>) -> bool {
    let is_test =
        |path: &&RootPath| extension(path) == "py" && files::role(path.as_str()) == Role::Test;
    let tests = || change.now.entries().iter().map(|(path, _)| path).filter(is_test);
    let names_one = |text: String| {
        let arguments =
            text.split("parametrize(").skip(1).filter_map(|rest| rest.split(')').next());
        arguments.flat_map(|it| it.split(|c| !is_of_a_word(c))).any(|word| variables.contains(word))
    };
    !variables.is_empty() && tests().filter_map(|path| change.new_text(path)).any(names_one)
}

fn is_of_a_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The lines of `text` that `other` lacks, without their indentation.
fn only_in<'a>(text: &'a str, other: &'a str) -> impl Iterator<Item = &'a str> {
    let other: HashSet<&str> = other.lines().map(str::trim).collect();
    text.lines().map(str::trim).filter(move |line| !other.contains(line))
}
