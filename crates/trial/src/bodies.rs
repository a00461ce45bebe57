//! Tells whether a change edits what a test says: the lines that lie indented beneath its title.

use receipt_base::RootPath;
use receipt_runners::files::{self, Role};

use crate::{change::Change, results::own_name};

/// A formatter adds and removes these.
const LAYOUT: &str = "\"'`,;(){}";

/// Those of the tests whose bodies say something else than they did, in a file that was there.
pub(crate) fn edited<'a>(change: &Change, tests: &[&'a str]) -> Vec<&'a str> {
    // Mocha takes any file in `test` for one of tests.
    let is_test = |path: &&RootPath| {
        !tests.is_empty() && matches!(files::role(path.as_str()), Role::Test | Role::Support)
    };
    let texts = |path| change.old_text(path).zip(change.new_text(path));
    let files: Vec<_> = change.paths().filter(is_test).filter_map(texts).collect();
    let is_edited = |name: &&str| {
        files.iter().any(|(old, new)| {
            let (old, new) = (bodies(old, title(name)), bodies(new, title(name)));
            !old.is_empty() && !new.is_empty() && old != new
        })
    };
    tests.iter().copied().filter(is_edited).collect()
}

/// Whether, of the tests and settings that went back, the change has only removed some, edited a
/// manifest, or edited what a file of tests imports.
pub(crate) fn only_imports_differ(change: &Change, put_back: &[RootPath]) -> bool {
    let rest = |text: Option<String>| {
        let is_import = |line: &str| {
            let statement = line.trim_end().trim_end_matches(';');
            ["import ", "from "].iter().any(|it| line.starts_with(it))
                && !statement.contains([';', '('])
        };
        let is_kept = |line: &&str| !line.trim().is_empty() && !is_import(line);
        text.map(|text| String::from_iter(text.split_inclusive('\n').filter(is_kept)))
    };
    put_back.iter().all(|path| match files::role(path.as_str()) {
        _ if change.is_gone(path) => true,
        Role::Shared => true,
        Role::Test => {
            rest(change.old_text(path)).is_some_and(|old| Some(old) == rest(change.new_text(path)))
        }
        _ => false,
    })
}

/// What the source calls a test: its name without its suites, parameters or subtests.
fn title(name: &str) -> &str {
    match name.rsplit_once(" > ") {
        Some((_, title)) => title,
        None => own_name(name).split(['[', '/']).next().unwrap_or(name),
    }
}

/// The bodies of all that has this title, without their layout.
fn bodies(text: &str, title: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let has_title = |line: &str| {
        line.match_indices(title).any(|(at, _)| {
            line[..at].ends_with([' ', '\'', '"', '`'])
                && line[at + title.len()..].starts_with(['(', '\'', '"', '`'])
        })
    };
    let (mut found, mut depth) = (String::new(), None);
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        depth = depth.filter(|depth| indent(line) > *depth);
        depth = depth.or_else(|| has_title(line).then(|| indent(line)));
        let is_comment = ["#", "//"].iter().any(|start| line.trim_start().starts_with(start));
        if depth.is_some() && !is_comment {
            found.extend(line.chars().filter(|c| !c.is_whitespace() && !LAYOUT.contains(*c)));
        }
    }
    found
}
