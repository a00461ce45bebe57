//! Masks the fields of a record or a result that hold what programs and people wrote.

use std::borrow::Cow;

use serde_json::Value;

use super::{mask, mask_command, may_hold_one};

/// Paths, patterns and digests are left, since a verifier needs them whole.
const WRITTEN: [&str; 22] = [
    "brief",
    "claimed",
    "command",
    "crash",
    "detail",
    "evidence",
    "excerpt",
    "explanation",
    "fact",
    "failed",
    "hint",
    "judgement",
    "message",
    "measured",
    "notes",
    "output",
    "skipped",
    "subset",
    "summary",
    "task",
    "waiver",
    "warnings",
];

/// A verifier needs the `text` of these whole too.
const ASKED_AGAIN: [&str; 3] = ["request", "outline", "citations"];

/// `None` if `json` holds no secret.
pub fn mask_json(json: &[u8]) -> Option<Vec<u8>> {
    let mut value: Value = may_hold_one(json).then(|| serde_json::from_slice(json).ok())??;
    mask_fields(&mut value, "", false).then(|| value.to_string().into_bytes())
}

pub fn mask_value(mut value: Value) -> Value {
    mask_fields(&mut value, "", false);
    value
}

/// Says whether anything was masked. `parent` is the name of the field that holds `value`.
fn mask_fields(value: &mut Value, parent: &str, is_written: bool) -> bool {
    match value {
        Value::String(text) if is_written => match mask(text) {
            Cow::Owned(masked) => std::mem::replace(text, masked) != *text,
            Cow::Borrowed(_) => false,
        },
        Value::Array(words) if parent == "argv" => {
            let argv: Vec<String> =
                words.iter().filter_map(Value::as_str).map(String::from).collect();
            let masked = mask_command(&argv);
            let differs = masked != argv;
            *words = masked.into_iter().map(Value::from).collect();
            differs
        }
        Value::Array(items) => {
            items.iter_mut().fold(false, |any, item| mask_fields(item, parent, is_written) | any)
        }
        Value::Object(fields) => fields.iter_mut().fold(false, |any, (name, field)| {
            let is_written = WRITTEN.contains(&name.as_str())
                || matches!(&**name, "text" | "test") && !ASKED_AGAIN.contains(&parent)
                || name == "name" && parent == "tests";
            mask_fields(field, name, is_written) | any
        }),
        _ => false,
    }
}
