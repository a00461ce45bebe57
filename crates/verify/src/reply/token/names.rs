//! Names that only the evidence or the tree shows to be paths: `Q&A.md`, `My Docs/plan v2.md`, and the
//! `docs` of `docs lines=40`.

use std::{collections::VecDeque, ops::Range};

use super::path::{in_path, is_path};
use crate::reply::words::{self, SEARCH, TOTAL};

/// How far back from its end a name may start.
const LONGEST: usize = 255;
/// How many starts are tried for one end.
const STARTS: usize = 8;
/// What may stand right before a name, besides a space.
const OPENERS: &str = "`*\"'“‘([<>|=:";

/// Where in `line` such names stand, in order. `exists` is asked of a bounded number for each end, and is
/// told whether a name with spaces is likely enough to look for in the tree.
pub(in crate::reply) fn find(
    line: &str,
    exists: impl Fn(&str, bool) -> bool,
) -> VecDeque<Range<usize>> {
    let mut ends = ends(line).peekable();
    let (mut names, mut floor) = (VecDeque::new(), 0);
    while let Some((end, leads_fields)) = ends.next() {
        let leads_fields = leads_fields || ends.next_if_eq(&(end, true)).is_some();
        if end <= floor {
            continue;
        }
        let window = line.ceil_char_boundary(end.saturating_sub(LONGEST))..end;
        let last_word = line[window.clone()].rsplit(' ').next().unwrap_or_default();
        let is_likely = leads_fields || is_odd(last_word);
        let is_name = |start: &usize| {
            let name = &line[*start..end];
            is_odd(name) && exists(name, is_likely)
        };
        match starts(line, floor.max(window.start)..end).filter(is_name).last() {
            Some(start) => names.push_back(start..end),
            None if leads_fields => {
                let listed = listed(line, window, &exists).into_iter().rev();
                let free = names.back().map_or(0, |name: &Range<usize>| name.end);
                names.extend(listed.filter(|name| name.start >= free));
            }
            None => {}
        }
        floor = end;
    }
    names
}

/// Where a name may end, and whether fields follow it.
fn ends(line: &str) -> impl Iterator<Item = (usize, bool)> {
    line.match_indices(['.', '=']).filter_map(|(at, mark)| match mark {
        "=" => Some((before_field(line, at)?, true)),
        _ => Some((after_extension(line, at)?, false)),
    })
}

fn is_odd(name: &str) -> bool {
    !name.trim_start_matches(|c| OPENERS.contains(c)).chars().all(in_path)
}

/// The plain names that `window` ends with, from the last: the `src, docs` of `src, docs matches=0`. The
/// "docs" of "updated the docs lines=40" is none.
fn listed(
    line: &str,
    window: Range<usize>,
    exists: impl Fn(&str, bool) -> bool,
) -> Vec<Range<usize>> {
    let (mut names, mut end) = (Vec::new(), window.end);
    for start in starts(line, window).filter(|at| line[*at..].starts_with(in_path)) {
        let name = line[start..end].trim_end_matches([' ', ',', '`']);
        let is_word = words::look_up(name).classes & (SEARCH | TOTAL) != 0;
        if is_word || line[..start].ends_with("pattern=") || !exists(name, false) {
            break;
        }
        names.push(start..start + name.len());
        end = start;
    }
    if line[..end].trim_end().ends_with(char::is_alphabetic) {
        names.clear();
    }
    names.retain(|name| !is_path(&line[name.clone()]));
    names
}

/// The places in `within` where a word starts, from the last.
fn starts(line: &str, within: Range<usize>) -> impl Iterator<Item = usize> {
    let opens = |c: char| c.is_whitespace() || OPENERS.contains(c);
    line[within.clone()]
        .char_indices()
        .rev()
        .map(move |(at, _)| within.start + at)
        .filter(move |&at| line[..at].chars().next_back().is_none_or(opens))
        .take(STARTS)
}

fn after_extension(line: &str, dot: usize) -> Option<usize> {
    let extension = line[dot + 1..].split(|c: char| !c.is_alphanumeric()).next()?;
    let end = dot + 1 + extension.len();
    let mut rest = line[end..].chars();
    let goes_on =
        rest.next().is_some_and(in_path) && rest.next().is_some_and(char::is_alphanumeric);
    // The slash makes any extension count, and `[...slug]` has none.
    let is_one = !line[..dot].ends_with('.') && is_path(&format!("/.{extension}"));
    (is_one && !goes_on).then_some(end)
}

/// Where the words before a file's, a search's or a quote's field end, if its `=` is at `equals`.
fn before_field(line: &str, equals: usize) -> Option<usize> {
    let lead = line[..equals].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    let is_metric = |word| {
        !words::look_up(word).metrics.is_empty() || ["matches", "pattern", "found"].contains(&word)
    };
    let name = lead.trim_end_matches([' ', '\t', ':', '`', '*']);
    // A value, as in `lines=3 words=2`, is no name.
    let is_value = name.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with('=');
    (line[lead.len()..equals].split('_').any(is_metric) && !is_value).then_some(name.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_found_whole_or_not_at_all() {
        let known = ["Q&A.md", "app/[...slug]/a.ts", "my notes.txt", "src", "docs", "a.py"];
        for (line, expected) in [
            ("See `Q&A.md`, and my notes.txt.", vec!["Q&A.md", "my notes.txt"]),
            ("Q&A.md.old and Q&A.md-2", vec![]),
            ("app/[...slug]/a.ts lines=3", vec!["app/[...slug]/a.ts"]),
            ("src, docs matches=0 files_searched=2", vec!["src", "docs"]),
            ("updated the docs lines=3", vec![]),
            ("src a.py is done", vec![]),
        ] {
            let found = find(line, |name, _| known.contains(&name));
            assert_eq!(found.into_iter().map(|at| &line[at]).collect::<Vec<_>>(), expected);
        }
    }
}
