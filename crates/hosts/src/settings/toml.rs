//! Editing a TOML settings file so that all else in it, layout and comments included, stays put.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

/// The settings as data. Errors are the fact alone; the caller names the file.
pub(crate) fn value(text: &str) -> Result<serde_json::Value, String> {
    toml::from_str(text).map_err(|error| fact(text, error.message(), error.span()))
}

pub(crate) fn edit(
    text: &str,
    change: impl FnOnce(&mut Table) -> Result<(), String>,
) -> Result<String, String> {
    let mut document =
        text.parse::<DocumentMut>().map_err(|error| fact(text, error.message(), error.span()))?;
    let before = document.to_string();
    change(document.as_table_mut())?;
    let after = document.to_string();
    Ok(if after == before { text.to_owned() } else { with_line_endings_of(text, &after) })
}

/// The table at `path`, made if it is not there.
pub(crate) fn table<'a>(
    top: &'a mut Table,
    path: &[&str],
) -> Result<&'a mut dyn TableLike, String> {
    let mut table: &mut dyn TableLike = top;
    for (depth, key) in path.iter().enumerate() {
        if !table.contains_key(key) {
            let mut new = Table::new();
            new.set_implicit(true);
            table.insert(key, Item::Table(new));
        }
        let inner = table.get_mut(key).and_then(Item::as_table_like_mut);
        table = inner.ok_or_else(|| format!("`{}` is not a table", path[..=depth].join(".")))?;
    }
    Ok(table)
}

/// Keeps the comments around the value that it replaces.
pub(crate) fn set(table: &mut dyn TableLike, key: &str, value: impl Into<Value>) {
    let mut value = value.into();
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) if same(old, &value) => {}
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, Item::Value(value))),
    }
}

/// Removes the entry at `path`, and the tables that were there only to hold it.
pub(crate) fn remove(table: &mut dyn TableLike, path: &[&str]) {
    let [key, rest @ ..] = path else { return };
    if !rest.is_empty() {
        let Some(inner) = table.get_mut(key).and_then(Item::as_table_like_mut) else { return };
        let held_something = !inner.is_empty();
        remove(inner, rest);
        if !held_something || !inner.is_empty() {
            return;
        }
    }
    table.remove(key);
}

fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::String(a), Value::String(b)) => a.value() == b.value(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        _ => false,
    }
}

/// The editor ends every line with LF. Each line gets back the ending that it had, a new one that
/// of the first line, and the last line none if it had none.
fn with_line_endings_of(original: &str, edited: &str) -> String {
    let mut endings: HashMap<&str, VecDeque<&str>> = HashMap::new();
    let mut usual = None;
    for (line, whole) in original.lines().zip(original.split_inclusive('\n')) {
        if let ending @ ("\n" | "\r\n") = &whole[line.len()..] {
            usual.get_or_insert(ending);
            endings.entry(line).or_default().push_back(ending);
        }
    }
    let mut text = String::new();
    let mut ending = "";
    for line in edited.lines() {
        text.extend([ending, line]);
        ending = endings.get_mut(line).and_then(VecDeque::pop_front).or(usual).unwrap_or("\n");
    }
    if original.is_empty() || original.ends_with('\n') {
        text.push_str(ending);
    }
    text
}

fn fact(text: &str, message: &str, span: Option<Range<usize>>) -> String {
    match span.and_then(|span| text.get(..span.start)) {
        Some(before) => format!("{message} on line {}", before.matches('\n').count() + 1),
        None => message.to_owned(),
    }
}
