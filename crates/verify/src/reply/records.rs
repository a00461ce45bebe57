//! Tables and JSON, written out as lines of `label: value` fields with `|` between them.

use serde_json::Value;

use super::{
    outline::{Line, Voice},
    token::Tokens,
    words::is_among,
};

/// A label is repeated for every value below it, so a longer one is dropped.
const LONGEST_LABEL: usize = 80;
/// Keys whose value is one thing, however many words it has.
const VERBATIM: [&str; 7] = ["argv", "cmd", "command", "pattern", "query", "quotation", "quote"];
/// Keys under which `receipt --json` repeats what a file or a program said.
const ECHOES: [&str; 5] = ["hits", "notes", "outline", "output", "tail"];

pub(super) struct Table<'a> {
    depth: usize,
    header: Option<Vec<&'a str>>,
}

impl<'a> Table<'a> {
    pub fn new(depth: usize) -> Self {
        Self { depth, header: None }
    }

    /// Labels each cell with its row's name and its column's, since either may be the metric.
    pub fn row(&mut self, mut cells: Vec<&'a str>, sink: &mut dyn FnMut(Line<'_>)) {
        cells.iter_mut().for_each(|cell| *cell = cell.trim());
        let Some(header) = &self.header else {
            self.header = Some(cells);
            return;
        };
        // A row is named by a cell that is a unit, as in `| a.md | lines | 40 |`, or else by its first.
        let is_unit = |cell: &&str| {
            Tokens::new(cell).all(|token| !token.metrics.is_empty()) && !cell.is_empty()
        };
        let named_at = cells.iter().position(is_unit).or(cells
            .iter()
            .position(|cell| cell.contains(char::is_alphabetic) && super::cited(cell).is_empty()));
        let has_old = header
            .iter()
            .any(|column| ["old", "previous"].contains(&column.to_lowercase().as_str()));
        let mut text = String::new();
        for (at, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            let column = match header.get(at).copied().unwrap_or_default() {
                // Beside "Old" it is the present value. Anywhere else it counts what was added.
                new if new.eq_ignore_ascii_case("new") && has_old => "now",
                column => column,
            };
            let row = named_at.filter(|&name| name < at).map_or("", |name| cells[name]);
            let is_bare_quotation = is_among(column, "quote quotation")
                && cell.split_whitespace().nth(3).is_some()
                && cell.chars().all(|c| c.is_alphanumeric() || " ,.'".contains(c));
            let (open, close) = if is_bare_quotation { ("“", "”") } else { ("", "") };
            text.extend([label(row), " ", label(column), ": ", open, cell, close, " | "]);
        }
        sink(Line { text: text.into(), depth: self.depth, voice: Voice::Own });
    }
}

fn label(text: &str) -> &str {
    if text.len() <= LONGEST_LABEL { text } else { "other" }
}

/// Reads `html` if it holds a table.
pub(super) fn html_table(html: &str, depth: usize, sink: &mut dyn FnMut(Line<'_>)) -> bool {
    if !html.contains("</tr>") {
        return false;
    }
    let mut table = Table::new(depth);
    if !html.contains("</th>") {
        table.row(Vec::new(), sink);
    }
    for row in html.split("</tr>") {
        table.row(row.split("</td>").flat_map(|cells| cells.split("</th>")).collect(), sink);
    }
    true
}

/// Reads `text` if it is a JSON object or array.
pub(super) fn json(text: &str, depth: usize, sink: &mut dyn FnMut(Line<'_>)) -> bool {
    let text = text.trim();
    if !(text.starts_with(['{', '[']) && text.ends_with(['}', ']'])) {
        return false;
    }
    // The parser refuses deep nesting, which bounds the recursion below.
    serde_json::from_str(text).map(|value| nested("", &value, depth, sink)).is_ok()
}

fn nested(key: &str, value: &Value, depth: usize, sink: &mut dyn FnMut(Line<'_>)) {
    let mut emit = |text: String, depth| {
        sink(Line { text: text.into(), depth, voice: Voice::Pasted });
    };
    match value {
        Value::Object(fields) => {
            emit(format!("{key}:"), depth);
            emit(fields.iter().filter_map(|(key, value)| field(key, value)).collect(), depth + 1);
            let echoed = |key: &str| fields.contains_key("schema") && ECHOES.contains(&key);
            for (key, value) in fields.iter().filter(|(key, _)| !echoed(key)) {
                if value.is_object() || value.is_array() {
                    nested(label(key), value, depth + 2, sink);
                }
            }
        }
        Value::Array(items) => {
            emit(format!("{key}:"), depth);
            items.iter().for_each(|item| nested("", item, depth + 1, sink));
        }
        Value::String(text) => emit(text.clone(), depth),
        _ => {}
    }
}

fn field(key: &str, value: &Value) -> Option<String> {
    Some(match value {
        Value::String(text) if VERBATIM.contains(&key) => format!("{key}: “{text}” | "),
        Value::String(text) => format!("{key}: {text} | "),
        Value::Number(_) | Value::Bool(_) => format!("{key}: {value} | "),
        _ => return None,
    })
}
