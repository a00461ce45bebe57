//! The lines of a Claude Code transcript.

use std::borrow::Cow;
use std::fmt;

use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::block::Block;
use super::tools;
use crate::recorder::Recorder;
use crate::text::{self, Raw, tagged};
use crate::{Ending, Skip, What};

/// Lines that say nothing of what the agent did.
const IDLE: [&str; 32] = [
    "bridge-session",
    "api-request-route",
    "atis-latch",
    "call-started",
    "tools-used",
    "agent-color",
    "agent-name",
    "agent-setting",
    "ai-title",
    "api-request",
    "api-request-blob",
    "api-request-shape",
    "attachment",
    "attribution-snapshot",
    "content-replacement",
    "cost-state",
    "custom-title",
    "file-history-delta",
    "file-history-snapshot",
    "last-prompt",
    "mode",
    "permission-mode",
    "pr-link",
    "progress",
    "queue-operation",
    "rate_limit_event",
    "result",
    "stream_event",
    "summary",
    "system",
    "tag",
    "worktree-state",
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Entry<'a> {
    #[serde(borrow)]
    r#type: Cow<'a, str>,
    #[serde(borrow)]
    cwd: Option<Cow<'a, str>>,
    is_meta: Option<bool>,
    is_sidechain: Option<bool>,
    is_compact_summary: Option<bool>,
    #[serde(borrow)]
    message: Option<Body<'a>>,
    #[serde(borrow)]
    data: Option<Progress<'a>>,
    #[serde(borrow)]
    attachment: Option<Attachment<'a>>,
    #[serde(borrow, rename = "parentToolUseID")]
    parent_call: Option<Cow<'a, str>>,
    /// How a stream marks a subagent's line.
    #[serde(borrow, rename = "parent_tool_use_id")]
    streamed_parent_call: Option<Cow<'a, str>>,
}

#[derive(Deserialize)]
struct Progress<'a> {
    #[serde(borrow)]
    message: Option<Box<Entry<'a>>>,
}

#[derive(Deserialize)]
struct Attachment<'a> {
    #[serde(borrow)]
    prompt: Raw<'a>,
}

#[derive(Deserialize)]
struct Body<'a> {
    #[serde(borrow)]
    model: Option<Cow<'a, str>>,
    #[serde(borrow)]
    content: Content<'a>,
}

enum Content<'a> {
    Text(String),
    Blocks(Vec<Block<'a>>),
}

impl<'de: 'a, 'a> Deserialize<'de> for Content<'a> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Content<'de>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("text or blocks")
            }

            fn visit_bytes<E>(self, text: &[u8]) -> Result<Self::Value, E> {
                Ok(Content::Text(String::from_utf8_lossy(text).into()))
            }

            fn visit_seq<S: SeqAccess<'de>>(self, mut list: S) -> Result<Self::Value, S::Error> {
                let blocks = std::iter::from_fn(|| list.next_element().transpose());
                blocks.collect::<Result<_, _>>().map(Content::Blocks)
            }
        }
        // Asked for bytes, `serde_json` takes a list too, and a string with half an emoji in it.
        from.deserialize_bytes(Either)
    }
}

pub(super) fn wrote(entry: &Value) -> bool {
    let kind = entry["type"].as_str().unwrap_or_default();
    let has = |key: &&str| entry[key].is_string();
    matches!(kind, "user" | "assistant") && !entry["message"]["content"].is_null()
        || IDLE.contains(&kind)
            && ["sessionId", "leafUuid", "messageId", "claude_code_version"].iter().any(has)
}

pub(super) fn read_line(line: &str, out: &mut Recorder) -> Result<(), Skip> {
    let Some(entry) = text::entry::<Entry>(line, &IDLE)? else { return Ok(()) };
    match &*entry.r#type {
        "user" | "assistant" => {
            let is_side = entry.is_sidechain == Some(true);
            let own = *out.state.memory.claude.is_side_chain.get_or_insert(is_side);
            out.by_subagent = is_side && !own || entry.streamed_parent_call.is_some();
            read_message(&entry, entry.cwd.as_deref(), out);
        }
        "progress" => {
            if let Some(step) = entry.data.and_then(|data| data.message) {
                out.by_subagent = true;
                out.shown(&entry.parent_call.unwrap_or_default());
                read_message(&step, entry.cwd.as_deref(), out);
            }
        }
        // A task that ends in the middle of a turn is told of in an attachment.
        "attachment" => {
            tools::notified(&text::text(entry.attachment.and_then(|it| it.prompt)), out);
        }
        kind if IDLE.contains(&kind) => {}
        kind => return Err(text::unknown(kind)),
    }
    Ok(())
}

fn read_message(entry: &Entry, folder: Option<&str>, out: &mut Recorder) {
    let Some(body) = &entry.message else { return };
    folder.inspect(|folder| out.folder(folder));
    let blocks = match &body.content {
        Content::Blocks(blocks) => blocks.as_slice(),
        Content::Text(_) => &[],
    };
    let text = || match &body.content {
        Content::Text(text) => text.clone(),
        Content::Blocks(blocks) => {
            let texts = blocks.iter().filter(|block| block.r#type == "text");
            texts.map(|block| text::text(block.text)).collect::<Vec<_>>().join("\n")
        }
    };
    let of_type = |kind| blocks.iter().filter(move |block| block.r#type == kind);
    if entry.r#type == "assistant" {
        // The host's own words, such as an API error.
        if body.model.as_deref() == Some("<synthetic>") {
            return;
        }
        if !out.by_subagent {
            out.state.conversation.model = body.model.as_deref().map(str::to_owned);
            out.message(text());
        }
        of_type("tool_use").for_each(|block| tools::called(block, folder, out));
    } else if of_type("tool_result").next().is_some() {
        of_type("tool_result").for_each(|block| tools::answered(block, out));
    } else if !out.by_subagent {
        read_prompt(entry, text(), folder, out);
    }
}

/// The user's slash and shell commands, their output, and the host's notices are all recorded as
/// if they were prompts.
fn read_prompt(entry: &Entry, text: String, folder: Option<&str>, out: &mut Recorder) {
    out.end_turn();
    let opens = |tag| text.trim_start().starts_with(tag);
    if entry.is_compact_summary == Some(true) || opens("This session is being continued from") {
        if out.state.conversation.prompts == 0 {
            out.emit(What::Inherited);
            out.prompt(text);
        }
    } else if opens("<task-notification>") {
        tools::notified(&text, out);
    } else if opens("<bash-input>") {
        let typed = out.aside(tagged(&text, "bash-input").unwrap_or_default(), folder);
        out.state.memory.claude.typed = Some(typed);
    } else if opens("<bash-") {
        if let Some(call) = out.state.memory.claude.typed.take() {
            let streams =
                ["bash-stdout", "bash-stderr"].map(|tag| tagged(&text, tag).unwrap_or_default());
            out.output(call, streams.join("\n"), Ending::Running);
        }
    } else if entry.is_meta == Some(true)
        || opens("<local-command-")
        || opens("[Request interrupted")
    {
    } else if opens("<command-") {
        out.slash_command(text);
    } else {
        out.prompt(text);
    }
}
