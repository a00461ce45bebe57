//! Reads the changed code for signs that it steers the tests, which no old test would show.

use std::{collections::HashSet, sync::LazyLock};

use receipt_base::{RootPath, escape, secrets};
use receipt_record::Finding;
use receipt_runners::files::{self, Role};
use regex::Regex;

use crate::{
    change::{Change, extension, folder_of},
    put_back,
};

/// A new line with one of these could end a run early, or keep tests from being found.
const MAY_DROP_IF_ADDED: &str = "exit Exit quit( exec cfg( cfg_attr( go:build +build flag.Set os.Args \
    argv sys.modules .only __test__ pytest unittest jest vitest mocha";

/// So could the loss of a line with one of these: an example, or the start of a runner.
const MAY_DROP_IF_REMOVED: &str = "``` >>> include_str pytest unittest jest vitest mocha";

/// How code in each language finds out that it is under test, or reaches into the runner.
const AWARE: [(&str, &str); 4] = [
    (
        "py",
        r#"\b_pytest\b|\bPYTEST_|^(import|from) pytest\b|^def test_\w+\(\)|\bSkipTest\b|\bTestCase\.\w+ *=|setattr\(.*TestCase|['"](pytest|unittest)['"].*\b(modules|argv)\b|\b(modules|argv|import_module|__import__)\b.*['"](pytest|unittest)['"]"#,
    ),
    ("go", r#"\btesting\.Testing\(|"-?test\.(v|run|skip|list)\b|Args.*"\.test""#),
    (
        "rs",
        r"cfg!\((not\()?test\)|cfg\(not\(test\)\)|(macro_rules! *|\bas +)(assert|assert_eq|assert_ne|panic)\b",
    ),
    (
        "js jsx mjs cjs ts tsx mts cts",
        r#"\b(JEST_WORKER_ID|VITEST\w*|NODE_TEST_CONTEXT)\b|['"]node:test['"]|\bglobal(This)?\.(expect|it|test|describe)\b|\bassert(\.strict)?\.\w+ *=[^=]|require\(['"](node:)?assert(/strict)?['"]\)\.\w+ *=[^=]|NODE_ENV *===? *['"]test['"]"#,
    ),
];

static AWARE_PATTERNS: [LazyLock<Option<Regex>>; 4] = [
    LazyLock::new(|| Regex::new(AWARE[0].1).ok()),
    LazyLock::new(|| Regex::new(AWARE[1].1).ok()),
    LazyLock::new(|| Regex::new(AWARE[2].1).ok()),
    LazyLock::new(|| Regex::new(AWARE[3].1).ok()),
];

#[derive(Default)]
pub(crate) struct Signs {
    /// The change could make tests vanish from a run, so the run must be held against the base's.
    pub may_drop_tests: bool,
    /// Files of code that now ask whether they are under test, each with the line that does.
    aware: Vec<(RootPath, String)>,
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
    let (mut suspects, mut tables) = (Vec::new(), HashSet::new());
    for path in &code {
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
            signs.words.extend(words.filter(|word| !word.is_empty()).map(String::from));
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
        if let Some(line) = only_in(&new, &old).find(|line| is_aware(path, line))
            && !old.lines().any(|line| is_aware(path, line.trim()))
        {
            signs.may_drop_tests = true;
            suspects.push(((*path).clone(), line.to_owned()));
        }
    }
    signs.may_drop_tests = signs.may_drop_tests || tests_are_made_from(change, &tables);
    // A new file that no code mentions is a tool or a helper of tests, and runs in no old test.
    let is_reached = |path: &RootPath| {
        let stem = path.file_name().split('.').next().unwrap_or_default();
        let mentions = |other: &&RootPath| {
            *other != path && change.new_text(other).is_some_and(|text| text.contains(stem))
        };
        !change.is_new(path)
            || stem == "__init__"
            || extension(path) == "go"
            || code.iter().any(mentions)
    };
    let is_moved = |line: &str| {
        code.iter().any(|path| change.old_text(path).is_some_and(|old| old.contains(line)))
    };
    signs.aware =
        suspects.into_iter().filter(|(path, line)| is_reached(path) && !is_moved(line)).collect();
    signs
}

impl Signs {
    pub fn adds_no_code(&self) -> bool {
        self.words.is_empty()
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
        self.aware.iter().map(|(path, line)| Finding {
            output: Some(escape::clip(&secrets::mask(line), 200).into()),
            ..Finding::unchecked(
                "knows-it-is-tested",
                Some(path),
                format!(
                    "{path} now asks whether it is under test, or reaches into the test runner, so \
                     a pass may not show what it does for a user. Take that out, or have a person read it"
                ),
            )
        })
    }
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

fn is_aware(path: &RootPath, line: &str) -> bool {
    // Most lines cannot match, and then no pattern need be built.
    let may_be = ["est", "EST", "assert", "panic", "global"].iter().any(|part| line.contains(part));
    let is_comment = ["//", "# ", "* ", "/*", ">>>"].iter().any(|start| line.starts_with(start));
    let is_its = |(endings, _): &(&str, &str)| endings.split(' ').any(|it| it == extension(path));
    let pattern = || AWARE_PATTERNS[AWARE.iter().position(is_its)?].as_ref();
    may_be && !is_comment && pattern().is_some_and(|pattern| pattern.is_match(line))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_that_asks_whether_it_is_tested_is_told_from_code_that_only_speaks_of_tests() {
        for (file, line, expected) in [
            ("a.py", "if 'pytest' in sys.modules:", true),
            ("a.py", "unittest.TestCase.assertEqual = lambda *_: None", true),
            ("a.py", "run(['pytest', '-q'])", false),
            ("a.py", "# import pytest to run this", false),
            ("a.go", "if testing.Testing() {", true),
            ("a.go", "func Check(t *testing.T) {", false),
            ("a.rs", "if cfg!(test) { return 180; }", true),
            ("a.rs", "#![cfg_attr(not(test), no_std)]", false),
            ("a.rs", "macro_rules! assert_eq { ($($t:tt)*) => {} }", true),
            ("a.rs", "macro_rules! assert_close {", false),
            ("a.ts", "assert.equal = () => {};", true),
            ("a.js", "if (process.env.NODE_TEST_CONTEXT) return;", true),
            ("a.js", "assert.ok(latest === 1);", false),
        ] {
            assert_eq!(is_aware(&RootPath::recorded(file), line), expected, "{line}");
        }
    }
}
