//! The JSON that programs read: one object with `"schema": 1`, from the command line and MCP alike.

use serde::Serialize;

use crate::Failure;
pub use crate::surrogates::parse;

#[derive(Serialize)]
pub struct Document<T> {
    schema: u32,
    #[serde(flatten)]
    body: T,
}

pub fn document<T: Serialize>(body: T) -> Document<T> {
    Document { schema: 1, body }
}

pub fn error(failure: &Failure) -> impl Serialize + use<> {
    let error = serde_json::json!({ "code": failure.code().name(), "message": failure.to_string(), "hint": failure.hint() });
    document(serde_json::json!({ "error": error }))
}
