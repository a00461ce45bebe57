//! The records of a Gemini chat: a line each, or in older releases a list in one document.

use serde::Deserialize;
use serde_json::{Value, value::RawValue};

use super::tools::{self, ToolCall};
use crate::Skip;
use crate::recorder::Recorder;
use crate::text::{self, Raw};

const IDLE: [&str; 3] = ["info", "warning", "error"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Record<'a> {
    id: Option<String>,
    r#type: String,
    content: Raw<'a>,
    model: Option<String>,
    tool_calls: Vec<ToolCall<'a>>,
    session_id: Option<String>,
    messages: Vec<&'a RawValue>,
    #[serde(rename = "$rewindTo")]
    rewind_to: Option<String>,
    #[serde(rename = "$set", alias = "$patch")]
    update: Option<Update<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Update<'a> {
    messages: Vec<&'a RawValue>,
}

pub(super) fn wrote(entry: &Value) -> bool {
    entry["sessionId"].is_string() && entry["projectHash"].is_string()
        || entry["type"] == "gemini" && entry["id"].is_string()
}

/// Whether a file that starts so is indented JSON, and may be a chat.
pub(crate) fn is_one_document(start: &str) -> bool {
    let rest = start.trim_start().strip_prefix('{').unwrap_or_default();
    rest.starts_with(['\r', '\n']) && rest.trim_start().starts_with("\"sessionId\"")
}

/// Says whether `document` was a chat.
pub(crate) fn read_document(document: &str, out: &mut Recorder) -> bool {
    let Ok(chat) = serde_json::from_str::<Record>(document) else { return false };
    let mut counted = 0;
    for message in chat.messages {
        let start = message.get().as_ptr() as usize - document.as_ptr() as usize;
        out.line += memchr::memchr_iter(b'\n', &document.as_bytes()[counted..start]).count() as u64;
        counted = start;
        if let Err(skip) = read_listed(message, out) {
            out.emit(crate::What::PassedOver(skip));
        }
    }
    true
}

fn read_listed(message: &RawValue, out: &mut Recorder) -> Result<(), Skip> {
    text::entry::<Record>(message.get(), &IDLE)?.map_or(Ok(()), |record| read_message(&record, out))
}

pub(super) fn read_line(line: &str, out: &mut Recorder) -> Result<(), Skip> {
    let Some(record) = text::entry::<Record>(line, &IDLE)? else { return Ok(()) };
    if let Some(id) = &record.rewind_to {
        // An id that is not there takes the chat back to its start.
        let memory = &mut out.state.memory.gemini;
        let to = memory.seen.get(id).copied().unwrap_or(0);
        memory.seen.retain(|_, line| *line < to);
        let drops_first_prompt = memory.first_prompt.take_if(|line| *line >= to).is_some();
        out.rewind(to, drops_first_prompt);
        return Ok(());
    }
    match &record.update {
        Some(update) => update.messages.iter().try_for_each(|message| read_listed(message, out)),
        None if record.session_id.is_some() => {
            record.messages.iter().try_for_each(|message| read_listed(message, out))
        }
        None => read_message(&record, out),
    }
}

fn read_message(record: &Record, out: &mut Recorder) -> Result<(), Skip> {
    let memory = &mut out.state.memory.gemini;
    let id = record.id.clone().unwrap_or_else(|| out.line.to_string());
    let is_new = !memory.seen.contains_key(&id);
    memory.seen.entry(id.clone()).or_insert(out.line);
    match record.r#type.as_str() {
        "user" if is_new => {
            // A tool's result is a record of this type too, with no text.
            let text = text::text(record.content);
            if !text.is_empty() && !text.starts_with("<session_context>") {
                memory.first_prompt.get_or_insert(out.line);
                out.prompt(text);
            }
        }
        "gemini" if is_new || id == memory.newest => {
            if is_new {
                memory.newest = id;
                memory.calls.clear();
            }
            out.state.conversation.model.clone_from(&record.model);
            if record.tool_calls.is_empty() {
                out.message(text::text(record.content));
            }
            record.tool_calls.iter().for_each(|call| tools::read(call, out));
        }
        "user" | "gemini" => {}
        kind if IDLE.contains(&kind) => {}
        kind => return Err(text::unknown(kind)),
    }
    Ok(())
}
