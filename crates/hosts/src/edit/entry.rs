//! The kinds of entry that `init` keeps in a JSON settings file: how each goes in, and comes out.

use jsonc_parser::cst::CstNode;
use serde_json::{Value, json};

use super::handler;
use crate::settings::json::{Document, remove_property};
use crate::settings::{Event, Invocation, Layout, NAME, Profile, strings};

const SERVER: &[&str] = &["mcpServers", NAME];

pub(crate) enum Entry {
    /// `flags` are quoted for the shell.
    Hook {
        profile: &'static Profile,
        event: &'static Event,
        flags: Vec<String>,
    },
    /// The fields of the server that are ours to set. Others, such as `env`, are the user's.
    Server(Value),
    Item {
        list: &'static [&'static str],
        item: String,
        replaces: Option<String>,
    },
    /// A top-level field that the file is void without. It goes only with the last other one.
    Required(&'static str, Value),
}

impl Entry {
    pub fn item(list: &'static [&str], item: impl Into<String>) -> Self {
        Self::Item { list, item: item.into(), replaces: None }
    }

    pub(super) fn add(&self, document: &mut Document) -> Result<(), String> {
        match self {
            Self::Hook { profile, event, flags } => add_hook(document, profile, event, flags),
            Self::Server(fields) => add_server(document, fields),
            Self::Item { list, item, replaces } => {
                if items(document, list, |found| found == item)?.is_empty() {
                    let stale = items(document, list, |found| Some(found) == replaces.as_ref())?;
                    match stale.first().and_then(CstNode::as_string_lit) {
                        Some(stale) => drop(stale.replace_with(item.as_str().into())),
                        None => document.push(list, &json!(item))?,
                    }
                }
                Ok(())
            }
            Self::Required(key, value) => {
                if document.find(&[key])?.is_none() {
                    document.set(&[key], value)?;
                }
                Ok(())
            }
        }
    }

    pub(super) fn remove(&self, document: &Document) -> Result<(), String> {
        match self {
            Self::Hook { profile, event, .. } => remove_hooks(document, profile, event, 0),
            Self::Server(_) => match document.find(SERVER)? {
                Some(server) if Invocation::of_server(&value_of(&server)).is_some() => {
                    remove_property(&server);
                    document.prune(&SERVER[..1])
                }
                _ => Ok(()),
            },
            Self::Item { list, item, replaces } => {
                items(document, list, |found| found == item || Some(found) == replaces.as_ref())?
                    .into_iter()
                    .try_for_each(|found| document.remove_item(list, found))
            }
            Self::Required(key, value) => {
                if document.value() == json!({ *key: value }) {
                    document.find(&[key])?.inspect(remove_property);
                }
                Ok(())
            }
        }
    }
}

/// `init` lets the server of this name run with no prompt, so it must be ours.
pub(crate) fn foreign_server() -> String {
    format!("its MCP server named `{NAME}` does not run `{NAME}` itself")
}

fn add_server(document: &mut Document, fields: &Value) -> Result<(), String> {
    let Some(found) = document.find(SERVER)? else { return document.set(SERVER, fields) };
    let is_ours = Invocation::of_server(&value_of(&found)).is_some();
    let server = found.as_object().filter(|_| is_ours).ok_or_else(foreign_server)?;
    let ours: Vec<_> = strings(&fields["args"]).map(str::to_owned).collect();
    let mut fields = fields.clone();
    fields["args"] = json!(Invocation::server_args(&value_of(&found), &ours));
    let fields = fields.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value));
    // The user may have given the program's whole path, or a time-out of their own.
    let is_users = |key: &str| matches!(key, "command" | "timeout") && server.get(key).is_some();
    let fields: Vec<_> = fields.filter(|(key, _)| !is_users(key)).collect();
    document.set_in(&server, fields)
}

fn add_hook(
    document: &mut Document,
    profile: &Profile,
    event: &Event,
    flags: &[String],
) -> Result<(), String> {
    // Two of ours would count each attempt twice.
    if profile.installed_hooks(&document.value(), event.name).iter().any(|hook| hook.is_wrapped) {
        return remove_hooks(document, profile, event, 0);
    }
    remove_hooks(document, profile, event, 1)?;
    if let Some(old) = our_handlers(document, profile, event)?.first().and_then(CstNode::as_object)
    {
        let fields = handler::fields(profile, flags, &old.to_serde_value().unwrap_or_default());
        return document.set_in(&old, fields.iter().map(|(key, value)| (*key, value)));
    }
    let [(_, command), (_, timeout)] = handler::fields(profile, flags, &Value::Null);
    let item = match profile.layout {
        Layout::Flat => json!({ "command": command, "timeout": timeout }),
        Layout::Grouped => {
            let hooks = json!([{ "type": "command", "command": command, "timeout": timeout }]);
            match event.tools {
                [] => json!({ "hooks": hooks }),
                tools => json!({ "matcher": format!("^({})$", tools.join("|")), "hooks": hooks }),
            }
        }
    };
    document.push(&["hooks", event.name], &item)
}

/// Removes our hooks for `event`, but for the first `keep` of them.
fn remove_hooks(
    document: &Document,
    profile: &Profile,
    event: &Event,
    keep: usize,
) -> Result<(), String> {
    let path = ["hooks", event.name];
    for handler in our_handlers(document, profile, event)?.into_iter().skip(keep) {
        if profile.layout == Layout::Flat {
            document.remove_item(&path, handler)?;
            continue;
        }
        let is_alone = handler
            .parent()
            .is_some_and(|list| list.children_exclude_trivia_and_tokens().len() == 1);
        let group = handler.ancestors().find(|outer| outer.is_object());
        match group {
            Some(group) if is_alone => document.remove_item(&path, group.into())?,
            _ => handler.remove(),
        }
    }
    Ok(())
}

fn our_handlers(
    document: &Document,
    profile: &Profile,
    event: &Event,
) -> Result<Vec<CstNode>, String> {
    let Some(list) = document.find_list(&["hooks", event.name])? else { return Ok(Vec::new()) };
    let mut handlers = list.elements();
    if profile.layout == Layout::Grouped {
        let lists = handlers.iter().filter_map(|group| group.as_object()?.array_value("hooks"));
        handlers = lists.flat_map(|list| list.elements()).collect();
    }
    handlers.retain(|handler| Invocation::of_hook(&value_of(handler), profile.host).is_some());
    Ok(handlers)
}

fn items(
    document: &Document,
    list: &[&str],
    wanted: impl Fn(&String) -> bool,
) -> Result<Vec<CstNode>, String> {
    let mut items = document.find_list(list)?.map(|list| list.elements()).unwrap_or_default();
    items.retain(|item| matches!(value_of(item), Value::String(text) if wanted(&text)));
    Ok(items)
}

fn value_of(node: &CstNode) -> Value {
    node.to_serde_value().unwrap_or_default()
}
