//! A failure in the terms of a caller who has a tool's arguments, and no command line.

use receipt_base::{Failure, json, secrets};
use serde_json::Value;

/// Flags that are arguments here.
const ARGUMENTS: [(&str, &str); 7] = [
    ("--root DIR to", "`root` to"),
    ("--gitignore", "`gitignore`"),
    ("--glob", "`globs`"),
    ("--junit", "`junit`"),
    ("--task TEXT", "`task`"),
    ("--output", "`outputs`"),
    ("--check", "`checks`"),
];

/// Flags that no call can give, or not to the same effect.
const OUT_OF_REACH: [&str; 3] = ["--root", "--home", "--key"];

pub(super) fn error(failure: &Failure) -> Value {
    let respell = |hint: String, (flag, argument)| hint.replace(flag, argument);
    let hint = ARGUMENTS.into_iter().fold(failure.hint(), respell);
    let mut document = serde_json::json!(json::error(failure));
    document["error"]["hint"] = within_reach(&hint).into();
    secrets::mask_value(document)
}

/// The clauses of `hint` before the first that names such a flag.
fn within_reach(hint: &str) -> String {
    let Some(flag) = OUT_OF_REACH.iter().filter_map(|flag| hint.find(flag)).min() else {
        return hint.to_owned();
    };
    match hint[..flag].rfind([',', ';']) {
        Some(end) => hint[..end].to_owned(),
        None => format!("no call can mend this; whoever starts the server can: {hint}"),
    }
}
