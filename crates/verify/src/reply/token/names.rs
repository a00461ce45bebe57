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

/// Where in `line` such names stand, in order. `exists` is asked of a bounded number for each end.
pub(in crate::reply) fn find(line: &str, exists: impl Fn(&str) -> bool) -> VecDeque<Range<usize>> {
    let (mut names, mut floor) = (VecDeque::new(), 0);
    for (at, mark) in line.match_indices(['.', '=']) {
        let leads_fields = mark == "=";
        let end = if leads_fields { before_field(line, at) } else { after_extension(line, at) };
        let Some(end) = end.filter(|end| *end > floor) else { continue };
        let is_name = |start: &usize| {
            let name = &line[*start..end];
            let is_odd = !name.trim_start_matches(|c| OPENERS.contains(c)).chars().all(in_path);
            (is_odd || leads_fields && stands_alone(&line[..*start], name)) && exists(name)
        };
        let from = floor.max(line.ceil_char_boundary(end.saturating_sub(LONGEST)));
        names.extend(starts(line, from..end).filter(is_name).last().map(|start| start..end));
        floor = end;
    }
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

/// Whether a plain word may be a name: the "docs" of "updated the docs lines=40" is none.
fn stands_alone(before: &str, name: &str) -> bool {
    !before.trim_end().ends_with(char::is_alphabetic)
        && !before.ends_with("pattern=")
        && !is_path(name)
        && words::look_up(name).classes & (SEARCH | TOTAL) == 0
}
