//! The lines of a Cursor transcript. It is undocumented, holds no tool's result, and in older
//! releases no tool call either.

use serde_json::Value;

use crate::recorder::Recorder;
use crate::text::{self, field, text_in};
use crate::{Ending, Skip, What};

pub(super) fn wrote(entry: &Value) -> bool {
    (entry["role"] == "user" || entry["role"] == "assistant") && entry["message"].is_object()
}

pub(super) fn read_line(line: &str, out: &mut Recorder) -> Result<(), Skip> {
    let entry: Value = receipt_base::json::parse(line).map_err(|_| Skip::NotJson)?;
    let content = &entry["message"]["content"];
    match field(&entry, &["role", "type"]).unwrap_or_default() {
        "user" => {
            let text = text_in(content.clone());
            // That no call is written down does not show that none was made.
            if out.state.conversation.prompts == 0 {
                out.emit(What::Inherited);
            }
            if !text.is_empty() {
                out.prompt(user_query(&text).into());
            }
        }
        "assistant" => {
            out.message(text_in(content.clone()));
            let blocks = content.as_array().into_iter().flatten();
            blocks.filter(|block| block["type"] == "tool_use").for_each(|call| called(call, out));
        }
        "turn_ended" => out.end_turn(),
        kind => return Err(text::unknown(kind)),
    }
    Ok(())
}

fn called(call: &Value, out: &mut Recorder) {
    let input = &call["input"];
    match call["name"].as_str().unwrap_or_default() {
        "Shell" => {
            let command = field(input, &["command"]).unwrap_or_default();
            let call = out.command("", command, field(input, &["working_directory"]));
            out.output(call, String::new(), Ending::Running);
        }
        "Write" | "StrReplace" | "Delete" => out.edit("", field(input, &["path", "file_path"])),
        "Task" => out.delegate(""),
        name => out.tool("", name),
    }
    out.answered("");
}

/// What the user typed, without the attached files around it.
fn user_query(message: &str) -> &str {
    let query = message.split_once("<user_query>").map_or(message, |(_, rest)| rest);
    query.rsplit_once("</user_query>").map_or(query, |(query, _)| query)
}
