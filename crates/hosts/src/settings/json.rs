//! Editing a JSON settings file so that all else in it, layout and comments included, stays put.

use std::collections::HashSet;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::{Value, json};

/// No host reads more than JSON with comments and trailing commas.
pub(super) const SYNTAX: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Errors are the fact alone; the caller names the file.
pub(crate) struct Document {
    root: CstRootNode,
    top: CstObject,
}

impl Document {
    /// A text with no value in it is an empty object.
    pub fn parse(text: &str) -> Result<Self, String> {
        let root = CstRootNode::parse(text, &SYNTAX).map_err(|error| error.to_string())?;
        let top = root.object_value_or_create().ok_or("it is not a JSON object")?;
        Ok(Self { root, top })
    }

    pub fn value(&self) -> Value {
        self.top.to_serde_value().unwrap_or_default()
    }

    pub fn text(&self) -> String {
        self.root.to_string()
    }

    /// Whether nothing would be lost with the file: it has no setting and no comment.
    pub fn is_blank(&self) -> bool {
        self.text().chars().all(|c| c.is_whitespace() || c == '{' || c == '}')
    }

    pub fn find(&self, path: &[&str]) -> Result<Option<CstNode>, String> {
        let mut node = CstNode::from(self.top.clone());
        for (depth, key) in path.iter().enumerate() {
            let object = node.as_object().ok_or_else(|| not_a("an object", &path[..depth]))?;
            refuse_repeated_keys(&object)?;
            let Some(value) = object.get(key).and_then(|property| property.value()) else {
                return Ok(None);
            };
            node = value;
        }
        Ok(Some(node))
    }

    pub fn find_list(&self, path: &[&str]) -> Result<Option<CstArray>, String> {
        self.find(path)?
            .map(|node| node.as_array().ok_or_else(|| not_a("a list", path)))
            .transpose()
    }

    /// Sets the value at `path`, making the objects on the way to it.
    pub fn set(&mut self, path: &[&str], value: &Value) -> Result<(), String> {
        let Some((key, parent)) = path.split_last() else { return Ok(()) };
        match self.find(parent)? {
            Some(node) => {
                let object = node.as_object().ok_or_else(|| not_a("an object", parent))?;
                self.set_in(&object, [(*key, value)])
            }
            None => self.set(parent, &json!({ *key: value })),
        }
    }

    /// Leaves a value that is already right as the user spelled it. Nodes found earlier go stale.
    pub fn set_in<'a>(
        &mut self,
        object: &CstObject,
        members: impl IntoIterator<Item = (&'a str, &'a Value)>,
    ) -> Result<(), String> {
        let node = CstNode::from(object.clone());
        let mut inline = Vec::new();
        for (key, value) in members {
            match object.get(key) {
                Some(property) if property.to_serde_value().as_ref() == Some(value) => {}
                Some(property) => property.set_value(input(value)),
                None if is_inline(&node) => inline.push(format!("{}: {value}", json!(key))),
                None => drop(object.append(key, input(value))),
            }
        }
        if !inline.is_empty() {
            object.clone().replace_with(with_member(&node, &inline.join(", ")));
        }
        self.reparse()
    }

    /// Adds `item` to the list at `path`, which is made if it is not there.
    pub fn push(&mut self, path: &[&str], item: &Value) -> Result<(), String> {
        let Some(list) = self.find_list(path)? else {
            self.set(path, &json!([item]))?;
            let list = self.find_list(path)?.filter(|list| !is_in_inline(&list.clone().into()));
            list.inspect(CstArray::ensure_multiline);
            return Ok(());
        };
        let node = CstNode::from(list.clone());
        if is_inline(&node) {
            list.replace_with(with_member(&node, &item.to_string()));
        } else {
            list.append(input(item));
        }
        self.reparse()
    }

    fn reparse(&mut self) -> Result<(), String> {
        *self = Self::parse(&self.text())?;
        Ok(())
    }

    /// Takes `item` out of the list at `path`, and with it the containers that held nothing else.
    pub fn remove_item(&self, path: &[&str], item: CstNode) -> Result<(), String> {
        // A list that we make has a line for each item. One that sits on a line of the user's was
        // there before, as `[]`, and stays.
        let list = item.parent().map(CstNode::from);
        let was_there = list.is_some_and(|list| !has_lines(&list) && !is_in_inline(&list));
        item.remove();
        if was_there { Ok(()) } else { self.prune(path) }
    }

    /// Removes the containers along `path` that hold neither a value nor a comment.
    pub fn prune(&self, path: &[&str]) -> Result<(), String> {
        for depth in (1..=path.len()).rev() {
            match self.find(&path[..depth])? {
                Some(node) if node.children().iter().all(is_punctuation) => remove_property(&node),
                _ => break,
            }
        }
        Ok(())
    }
}

/// Removes the property whose value this is.
pub(crate) fn remove_property(value: &CstNode) {
    if let Some(property) = value.parent().and_then(|parent| parent.as_object_prop()) {
        property.remove();
    }
}

/// A container that is on one line, with one more member on that line. The parser's own `append`
/// would spread it over several, which removing the member again would not undo. A number is the
/// one kind of value that it writes as given, so the text goes in as that and is then reparsed.
fn with_member(container: &CstNode, member: &str) -> CstInputValue {
    let mut parts: Vec<_> = container.children().iter().map(CstNode::to_string).collect();
    match container.children_exclude_trivia_and_tokens().last() {
        Some(last) => parts.insert(last.child_index() + 1, format!(", {member}")),
        None => parts.insert(1, member.to_owned()),
    }
    CstInputValue::Number(parts.concat())
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(members) => CstInputValue::Object(
            members.iter().map(|(key, member)| (key.clone(), input(member))).collect(),
        ),
    }
}

fn has_lines(container: &CstNode) -> bool {
    container.children().iter().any(CstNode::is_newline)
}

/// An empty container has no layout of its own, and takes that of the one around it.
fn is_inline(container: &CstNode) -> bool {
    let is_empty = container.children_exclude_trivia_and_tokens().is_empty();
    !has_lines(container) && (!is_empty || is_in_inline(container))
}

fn is_in_inline(node: &CstNode) -> bool {
    let around = node.ancestors().find(|outer| outer.is_object() || outer.is_array());
    around.is_some_and(|around| !has_lines(&around.into()))
}

fn is_punctuation(node: &CstNode) -> bool {
    node.is_token() || node.is_whitespace() || node.is_newline()
}

/// Hosts take the last of two and the editor the first, so an edit could come to nothing.
fn refuse_repeated_keys(object: &CstObject) -> Result<(), String> {
    let mut seen = HashSet::new();
    let mut keys = object.properties().into_iter().filter_map(|property| property.decoded_name());
    match keys.find(|key| !seen.insert(key.clone())) {
        Some(key) => Err(format!("the key {key:?} is there twice")),
        None => Ok(()),
    }
}

fn not_a(kind: &str, path: &[&str]) -> String {
    format!("`{}` is not {kind}", path.join("."))
}
