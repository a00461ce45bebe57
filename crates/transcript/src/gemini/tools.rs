//! Gemini's tools. A call and its result are one object, written again when the result has come.

use serde::Deserialize;

use crate::recorder::{Open, Recorder, Role};
use crate::text::{self, Raw, field, status_after};
use crate::{Completion, Ending, What};

/// The lines that follow a command's output, in this order where they are present.
const TRAILERS: [&str; 5] =
    ["Error: ", "Exit Code: ", "Signal: ", "Background PIDs: ", "Process Group PGID: "];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub(super) struct ToolCall<'a> {
    id: String,
    name: String,
    args: Raw<'a>,
    status: String,
    timestamp: String,
    result: Raw<'a>,
    agent_id: Option<String>,
}

pub(super) fn read(call: &ToolCall, out: &mut Recorder) {
    let has_ended = matches!(call.status.as_str(), "success" | "error" | "cancelled");
    let had_ended = out.state.memory.gemini.calls.insert(call.id.clone(), has_ended);
    if call.name == "complete_task" {
        return completed(call, had_ended.is_none(), out);
    }
    if had_ended.is_none() {
        called(call, out);
    }
    if has_ended && let Some(open) = out.answered(&call.id) {
        answered(call, &open, out);
    }
}

fn completed(call: &ToolCall, is_new: bool, out: &mut Recorder) {
    let args = text::value(call.args);
    let ended = (call.status != "scheduled").then(|| call.timestamp.clone());
    match out.state.conversation.completions.last_mut() {
        Some(last) if !is_new && last.id == call.id && last.args == args => last.ended = ended,
        _ => {
            out.report(Completion::reply_in(&args));
            let (id, scheduled) = (call.id.clone(), call.timestamp.clone());
            out.state.conversation.completions.push(Completion { id, args, scheduled, ended });
        }
    }
}

fn called(call: &ToolCall, out: &mut Recorder) {
    let args = || text::value(call.args);
    match call.name.as_str() {
        "run_shell_command" => {
            let args = args();
            let command = field(&args, &["command"]).unwrap_or_default();
            out.command(&call.id, command, field(&args, &["dir_path", "directory"]));
        }
        "replace" | "write_file" => out.edit(&call.id, field(&args(), &["file_path"])),
        "invoke_agent" | "delegate_to_agent" | "generalist" => out.delegate(&call.id),
        name => out.tool(&call.id, name),
    }
}

fn answered(call: &ToolCall, open: &Open, out: &mut Recorder) {
    match open.role {
        Role::Command => {
            let result = text::value(call.result);
            let response = &result[0]["functionResponse"]["response"];
            let text = field(response, &["output", "error"]).unwrap_or_default();
            match shell_result(text) {
                Some((output, ending)) => out.output(open.call, output.into(), ending),
                None if call.status == "success" => {
                    out.output(open.call, text.into(), Ending::Running)
                }
                None if text.contains("cancelled") && text.contains("output before") => {
                    out.output(open.call, text.into(), Ending::Stopped);
                }
                None => out.emit(What::Refused { call: open.call }),
            }
        }
        Role::Edit if call.status != "success" => out.emit(What::Refused { call: open.call }),
        Role::Subagent => out.returned(open, call.agent_id.as_deref()),
        _ => {}
    }
}

/// Newer releases leave out a status of 0.
fn shell_result(text: &str) -> Option<(&str, Ending)> {
    let text =
        text.trim_start_matches("<untrusted_context>\n").trim_end_matches("\n</untrusted_context>");
    let rest = text.strip_prefix("Output: ").or_else(|| Some(text.split_once("\nOutput: ")?.1))?;
    let mut output = rest;
    for trailer in TRAILERS.iter().rev() {
        match output.rsplit_once('\n') {
            Some((before, last)) if last.starts_with(trailer) => output = before,
            _ => {}
        }
    }
    let trailers = &rest[output.len()..];
    let ending = match (status_after(trailers, "Exit Code: "), status_after(trailers, "Signal: ")) {
        (_, Some(1..)) => Ending::Stopped,
        (Some(status), _) => Ending::Exited(status),
        // The end of a long result may have been cut off, and the status with it.
        (None, _) if text.starts_with("Output: ") => Ending::Exited(0),
        (None, _) => Ending::Running,
    };
    Some((if output == "(empty)" { "" } else { output }, ending))
}
