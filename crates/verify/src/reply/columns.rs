//! Pasted output that is laid out in columns, written out as `label: value` fields.

use super::{outline::Line, records::Table, words};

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
    (count.bytes().all(|byte| byte.is_ascii_digit()) && super::token::is_path(path))
        .then(|| format!("{path}: {metric}: {count}"))
}

/// Reads `text` if it is a table that is aligned with spaces, and has a unit for one of its headers.
pub(super) fn aligned(text: &str, depth: usize, sink: &mut dyn FnMut(Line<'_>)) -> bool {
    let is_rule = |line: &&str| line.chars().all(|c| " -=─".contains(c));
    let rows = || text.lines().filter(|line| !is_rule(line)).map(cells);
    let Some(header) = rows().next() else { return false };
    let is_unit = |cell: &&str| !words::look_up(&cell.to_lowercase()).metrics.is_empty();
    let is_table = header.len() > 1
        && header.iter().any(is_unit)
        && header.iter().all(|cell| cell.chars().all(|c| c.is_alphabetic() || c == ' '))
        && rows().nth(1).is_some()
        && rows().all(|row| row.len() == header.len());
    if is_table {
        let mut table = Table::new(depth);
        rows().for_each(|row| table.row(row, sink));
    }
    is_table
}

fn cells(line: &str) -> Vec<&str> {
    line.split("  ")
        .flat_map(|cell| cell.split('\t'))
        .map(str::trim)
        .filter(|cell| !cell.is_empty())
        .collect()
}
