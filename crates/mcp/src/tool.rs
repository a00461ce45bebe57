//! One tool: its listing, and the way from a call's arguments to its verb.

use receipt_base::{Failure, json, secrets};
use rmcp::model::{self, JsonObject, ToolAnnotations};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::arguments::Schema;
use super::call::Call;
use super::{McpError, Server};

const ROOT: &str = "Needed if you work in a git worktree: its path. Paths then start there.";

type Verb = Box<dyn Fn(Call, Value) -> Result<Value, Failure> + Send + Sync>;

pub(super) struct Tool {
    pub name: &'static str,
    description: &'static str,
    schema: Schema,
    hints: ToolAnnotations,
    verb: Verb,
}

impl Tool {
    pub fn new<A: DeserializeOwned + JsonSchema + 'static, R: Serialize + 'static>(
        name: &'static str,
        description: &'static str,
        verb: fn(Call, A) -> Result<R, Failure>,
    ) -> Self {
        let verb = move |call: Call, given| {
            let ask = serde_json::from_value(given)
                .map_err(|error| Schema::of::<A>().error(error.to_string()))?;
            let result = serde_json::to_value(json::document(verb(call, ask)?));
            Ok(secrets::mask_value(result.map_err(|error| McpError::Bug(error.to_string()))?))
        };
        Self {
            name,
            description,
            schema: Schema::of::<A>().with("root", ROOT),
            // A record in the home is all that these leave behind.
            hints: ToolAnnotations::new().read_only(true).open_world(false),
            verb: Box::new(verb),
        }
    }

    /// Adds the argument `contract`, which has this meaning to this tool.
    pub fn with_contract(self, meaning: &str) -> Self {
        Self { schema: self.schema.with("contract", meaning), ..self }
    }

    pub fn requiring(self, argument: &str) -> Self {
        Self { schema: self.schema.requiring(argument), ..self }
    }

    pub fn reaching_out(self, does: bool) -> Self {
        Self { hints: self.hints.open_world(does), ..self }
    }

    pub fn running(self, does: bool) -> Self {
        Self { hints: self.hints.read_only(!does).open_world(does), ..self }
    }

    pub fn listing(&self) -> model::Tool {
        model::Tool::new(self.name, self.description, self.schema.to_object())
            .with_annotations(self.hints.clone())
    }

    pub fn call(&self, server: &Server, mut given: JsonObject) -> Result<Value, Failure> {
        // Some models fill in every argument, with null or "" for those that they do not mean.
        given
            .retain(|name, value| !value.is_null() && (*value != "" || self.schema.requires(name)));
        self.schema.check(&given)?;
        let [root, contract] =
            ["root", "contract"].map(|name| given.shift_remove(name).unwrap_or_default());
        (self.verb)(Call::new(server, root.as_str(), contract.as_str())?, given.into())
    }
}
