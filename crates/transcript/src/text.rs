//! Text inside a line, decoded only when it is wanted. Most of a transcript never is.

use std::borrow::Cow;

use receipt_base::{escape, json};
use serde::Deserialize;
use serde_json::{Value, value::RawValue};

use crate::Skip;

/// JSON that was passed over, and may be read yet.
pub(crate) type Raw<'a> = Option<&'a RawValue>;

pub(crate) fn value(raw: Raw) -> Value {
    raw.and_then(|raw| json::parse(raw.get()).ok()).unwrap_or_default()
}

/// Content that is a string, a block of text, or a list of blocks.
pub(crate) fn text(raw: Raw) -> String {
    text_in(value(raw))
}

pub(crate) fn text_in(content: Value) -> String {
    match content {
        Value::String(text) => text,
        Value::Object(mut block) => block.remove("text").map(text_in).unwrap_or_default(),
        Value::Array(blocks) => {
            let texts = blocks.into_iter().map(text_in).filter(|text| !text.is_empty());
            texts.collect::<Vec<_>>().join("\n")
        }
        _ => String::new(),
    }
}

/// The first of `names` that is a string.
pub(crate) fn field<'a>(object: &'a Value, names: &[&str]) -> Option<&'a str> {
    names.iter().find_map(|name| object[name].as_str())
}

/// What stands between `<name>` and `</name>`.
pub(crate) fn tagged<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("<{name}>"))?;
    Some(rest.split_once(&format!("</{name}>")).map_or(rest, |(inside, _)| inside))
}

/// The letters, digits and dashes that follow `lead`: an id or a status.
pub(crate) fn word_after<'a>(text: &'a str, lead: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(lead)?;
    let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '-' | '_'));
    Some(&rest[..end.unwrap_or(rest.len())]).filter(|word| !word.is_empty())
}

pub(crate) fn status_after(text: &str, lead: &str) -> Option<i32> {
    word_after(text, lead)?.parse().ok()
}

/// Reads a line as the host's entry. One of another shape is known, or named, by its `type`.
pub(crate) fn entry<'a, T: Deserialize<'a>>(
    line: &'a str,
    idle: &[&str],
) -> Result<Option<T>, Skip> {
    #[derive(Deserialize)]
    struct Typed<'a> {
        #[serde(borrow)]
        r#type: Cow<'a, str>,
    }
    if let Ok(entry) = serde_json::from_str(line) {
        return Ok(Some(entry));
    }
    serde_json::from_str::<serde::de::IgnoredAny>(line).map_err(|_| Skip::NotJson)?;
    match serde_json::from_str::<Typed>(line) {
        Ok(typed) if idle.contains(&&*typed.r#type) => Ok(None),
        _ => Err(Skip::Unknown(None)),
    }
}

pub(crate) fn unknown(kind: &str) -> Skip {
    Skip::Unknown((!kind.is_empty()).then(|| escape::clip(kind, 40).into()))
}
