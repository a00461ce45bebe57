//! A tool's arguments: the schema that a model is shown, and errors that tell it what to mend.

use std::sync::Arc;

use receipt_base::escape;
use rmcp::model::JsonObject;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::McpError;

pub(super) struct Schema(JsonObject);

impl Schema {
    /// The plainest form of JSON Schema, which every host can pass to its model.
    pub fn of<T: JsonSchema>() -> Self {
        let settings = SchemaSettings::draft2020_12().with(|set| set.inline_subschemas = true);
        let generated = settings.into_generator().into_root_schema_for::<T>().to_value();
        let mut properties = generated["properties"].as_object().cloned().unwrap_or_default();
        for property in properties.values_mut().filter_map(Value::as_object_mut) {
            property.shift_remove("default");
            if let Some(kind @ Value::Array(_)) = property.get_mut("type") {
                *kind = kind[0].take();
            }
        }
        let required = generated["required"].as_array().cloned().unwrap_or_default();
        Self(JsonObject::from_iter([
            ("type".into(), json!("object")),
            ("properties".into(), json!(properties)),
            ("required".into(), json!(required)),
            ("additionalProperties".into(), json!(false)),
        ]))
    }

    /// Adds an optional string.
    pub fn with(mut self, name: &str, description: &str) -> Self {
        self.0["properties"][name] = json!({ "type": "string", "description": description });
        self
    }

    pub fn requiring(mut self, name: &str) -> Self {
        self.0["required"] = self.required().chain([name]).collect();
        self
    }

    pub fn to_object(&self) -> Arc<JsonObject> {
        Arc::new(self.0.clone())
    }

    /// Checks names and types first, since serde's own errors do not name the argument.
    pub fn check(&self, given: &JsonObject) -> Result<(), McpError> {
        for (name, value) in given {
            let fact = match self.0["properties"].get(name) {
                None => format!("there is no argument {}", escape::quoted(&escape::clip(name, 60))),
                Some(property) if fits(value, property) => continue,
                Some(property) => format!("`{name}` must be {}", kind_of(property)),
            };
            return Err(self.error(fact));
        }
        match self.required().find(|name| !given.contains_key(*name)) {
            Some(name) => Err(self.error(format!("`{name}` is missing"))),
            None => Ok(()),
        }
    }

    pub fn error(&self, fact: String) -> McpError {
        let properties = self.0["properties"].as_object().into_iter().flatten();
        let listed = properties.map(|(name, property)| {
            let required = if self.requires(name) { ", required" } else { "" };
            format!("{name} ({}{required})", kind_of(property))
        });
        let mend = format!("call it again; it takes {}", listed.collect::<Vec<_>>().join(", "));
        McpError::BadArgument { fact, mend }
    }

    pub fn requires(&self, name: &str) -> bool {
        self.required().any(|required| required == name)
    }

    fn required(&self) -> impl Iterator<Item = &str> {
        self.0["required"].as_array().into_iter().flatten().filter_map(Value::as_str)
    }
}

/// Every argument is a string, a switch or a list of strings.
fn fits(value: &Value, property: &Value) -> bool {
    match property["type"].as_str() {
        Some("array") => value.as_array().is_some_and(|items| items.iter().all(Value::is_string)),
        Some("boolean") => value.is_boolean(),
        _ => value.is_string(),
    }
}

fn kind_of(property: &Value) -> &'static str {
    match property["type"].as_str() {
        Some("array") => "a list of strings",
        Some("boolean") => "true or false",
        _ => "a string",
    }
}
