//! Output that is laid out in columns, written out as `label: value` fields.

use super::{
    outline::Line,
    records::Table,
    token::{Token, Tokens, is_path},
    words::{HITS, TESTS},
};

const BARS: [char; 4] = ['|', '│', '║', '\t'];

/// What each line of `wc`'s output counts, if `command` asks it for one thing.
pub(super) fn wc_metric(command: &str) -> Option<&'static str> {
    let mut words = command.split_whitespace();
    let metric = match (words.next()?, words.next()?) {
        ("wc", "-l") => "newlines",
        ("wc", "-w") => "words",
        ("wc", "-c") => "bytes",
        _ => return None,
    };
    words.all(|word| !word.starts_with(['-', '|', '<', '&'])).then_some(metric)
}

/// `12 docs/a.md` as `docs/a.md: newlines: 12`.
pub(super) fn wc_line(metric: &str, line: &str) -> Option<String> {
    let (count, path) = line.trim().split_once(' ')?;
    (count.bytes().all(|byte| byte.is_ascii_digit()) && is_path(path))
        .then(|| format!("{path}: {metric}: {count}"))
}

/// Reads `text` if it is a table that Markdown does not know for one: cells parted by bars, tabs,
/// runs of spaces or bare commas, under a header that has something to count.
pub(super) fn table(text: &str, depth: usize, sink: &mut dyn FnMut(Line<'_>)) -> bool {
    let lines = || text.lines().filter(|line| line.contains(char::is_alphanumeric));
    let Some(first) = lines().next() else { return false };
    let has_commas = !first.trim().contains(' ') && first.contains(',');
    let rows = || lines().map(|line| cells(line, has_commas));
    let header = cells(first, has_commas);
    let counts = |token: Token| token.is(HITS | TESTS) || !token.metrics.is_empty();
    let is_table = header.len() > 1
        && header.iter().any(|cell| Tokens::new(cell).any(counts))
        && header.iter().all(|cell| cell.chars().all(|c| c.is_alphabetic() || " _-".contains(c)))
        && rows().nth(1).is_some()
        && rows().all(|row| row.len() == header.len());
    if is_table {
        let mut table = Table::new(depth);
        rows().for_each(|row| table.row(row, sink));
    }
    is_table
}

fn cells(line: &str, has_commas: bool) -> Vec<&str> {
    line.split("  ")
        .flat_map(|cell| cell.split(|c| BARS.contains(&c) || has_commas && c == ','))
        .map(str::trim)
        .filter(|cell| !cell.is_empty())
        .collect()
}
