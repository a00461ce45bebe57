//! Masks the fields of a record or a result that hold what programs and people wrote.

use std::borrow::Cow;

use serde_json::Value;

use super::{HoldsSecret, mask, mask_command, may_hold_one, refuse};

/// Paths, patterns and digests are left, since a verifier needs them whole.
const WRITTEN: [&str; 23] = [
    "checks",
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

/// A verifier needs these whole, so a record with a secret in one cannot be masked. So too the
/// `text` within one of them.
const ASKED_AGAIN: [(&str, &str); 6] = [
    ("request", "the quotation"),
    ("pattern", "the pattern"),
    ("url", "the URL"),
    ("outline", "a heading"),
    ("citations", "a citation"),
    ("source", "a citation's source"),
];

/// A record, looked through for secrets.
pub struct Screened {
    /// The record with its secrets masked, if it has any that can be.
    pub masked: Option<Vec<u8>>,
    /// A secret that cannot.
    pub unmaskable: Option<HoldsSecret>,
}

pub fn screen(json: &[u8]) -> Screened {
    let parsed = may_hold_one(json, "\\\":").then(|| serde_json::from_slice(json).ok()).flatten();
    let (mut value, mut walk) = (parsed.unwrap_or(Value::Null), Walk::default());
    walk.visit(&mut value, "", Field::Other);
    let masked = walk.has_masked.then(|| value.to_string().into_bytes());
    Screened { masked, unmaskable: walk.unmaskable }
}

/// `None` if `json` holds no secret that can be masked.
pub fn mask_json(json: &[u8]) -> Option<Vec<u8>> {
    screen(json).masked
}

pub fn mask_value(mut value: Value) -> Value {
    Walk::default().visit(&mut value, "", Field::Other);
    value
}

#[derive(Clone, Copy)]
enum Field {
    Written,
    AskedAgain(&'static str),
    Other,
}

impl Field {
    fn of(name: &str, parent: &str) -> Self {
        let key = if name == "text" { parent } else { name };
        match ASKED_AGAIN.iter().find(|(field, _)| *field == key) {
            Some((_, what)) => Self::AskedAgain(what),
            None if WRITTEN.contains(&name) || matches!(name, "text" | "test") => Self::Written,
            None if (name, parent) == ("name", "tests") => Self::Written,
            None => Self::Other,
        }
    }
}

#[derive(Default)]
struct Walk {
    has_masked: bool,
    unmaskable: Option<HoldsSecret>,
}

impl Walk {
    /// `name` is that of the field that holds `value`.
    fn visit(&mut self, value: &mut Value, name: &str, field: Field) {
        match (value, field) {
            (Value::String(text), Field::Written) => {
                if let Cow::Owned(masked) = mask(text) {
                    self.has_masked |= std::mem::replace(text, masked) != *text;
                }
            }
            (Value::String(text), Field::AskedAgain(what)) => {
                self.unmaskable = self.unmaskable.take().or(refuse(what, text).err());
            }
            (Value::Array(words), _) if name == "argv" => {
                let argv: Vec<String> =
                    words.iter().filter_map(Value::as_str).map(String::from).collect();
                let masked = mask_command(&argv);
                self.has_masked |= masked != argv;
                *words = masked.into_iter().map(Value::from).collect();
            }
            (Value::Array(items), _) => {
                items.iter_mut().for_each(|item| self.visit(item, name, field))
            }
            (Value::Object(fields), _) => {
                for (inner, value) in fields {
                    self.visit(value, inner, Field::of(inner, name));
                }
            }
            _ => {}
        }
    }
}
