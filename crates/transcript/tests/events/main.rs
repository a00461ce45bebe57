//! Each host's transcript, as events.

mod claude;
mod codex;
mod files;
mod gemini;

use receipt_transcript::{Event, Reader, What};
use serde_json::Value;

fn jsonl(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

/// An event in a few words, after its line.
fn told(event: Event) -> String {
    let what = match event.what {
        What::Prompt(text) => format!("prompt {text}"),
        What::Reply(message) => format!("reply of line {}: {}", message.line, message.text),
        What::Command { call, text, .. } => format!("#{call} $ {text}"),
        What::Output { call, text, ending } => format!("#{call} {ending:?} {}", text.trim()),
        What::Edit { call, path } => format!("#{call} edit {path}"),
        What::PassedOver(skip) => skip.to_string(),
        other => format!("{other:?}"),
    };
    format!("{} {}{}", event.line, if event.by_subagent { "sub " } else { "" }, what.trim())
}

fn read(text: &str) -> (Reader, Vec<String>) {
    let (mut reader, mut events) = (Reader::default(), Vec::new());
    reader.read_from(text.as_bytes(), "t", &mut |event| events.push(told(event))).unwrap();
    (reader, events)
}
