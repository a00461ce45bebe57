//! Claude Code's tools: what a call does, and what its result says.

use serde::Deserialize;

use super::block::Block;
use crate::recorder::{Open, Recorder, Role};
use crate::text::{self, Raw, field, status_after, tagged, word_after};
use crate::{Ending, What};

/// How an error opens, or what it says, when the command was never started.
const REFUSALS: [&str; 8] = [
    "<tool_use_error>",
    "The user doesn't want",
    "Permission to use",
    "Permission for this",
    "requires approval",
    "was blocked",
    "PreToolUse:",
    "requested permissions",
];

/// An edit's input holds whole files, which are of no use here.
#[derive(Deserialize)]
struct Target<'a> {
    #[serde(borrow, alias = "notebook_path")]
    file_path: Raw<'a>,
}

pub(super) fn called(block: &Block, folder: Option<&str>, out: &mut Recorder) {
    let id = &*block.id;
    let target = || {
        let target = block.input.and_then(|input| serde_json::from_str::<Target>(input.get()).ok());
        text::text(target.and_then(|target| target.file_path))
    };
    match &*block.name {
        "Bash" | "PowerShell" => {
            let input = text::value(block.input);
            let command = field(&input, &["command"]).unwrap_or_default();
            match out.task_named_in(command) {
                Some(task) => drop(out.call(id, Role::Poll(task))),
                None => drop(out.command(id, command, folder)),
            }
        }
        "Edit" | "MultiEdit" | "Write" | "NotebookEdit" => out.edit(id, [target().as_str()]),
        "Read" => {
            let path = target();
            let role = out.task_named_in(&path).map_or(Role::Other, Role::Poll);
            out.call(id, role);
        }
        "TaskOutput" | "BashOutput" => {
            let input = text::value(block.input);
            let task = field(&input, &["task_id", "bash_id"]).unwrap_or_default();
            out.call(id, Role::Poll(task.into()));
        }
        "Task" | "Agent" | "Workflow" | "SendMessage" => out.delegate(id),
        "SubagentHandback" => {
            let input = text::value(block.input);
            let texts = input.as_object().into_iter().flatten().filter_map(|(_, it)| it.as_str());
            out.report(texts.max_by_key(|text| text.len()).unwrap_or_default().into());
        }
        name => out.tool(id, name),
    }
}

pub(super) fn answered(block: &Block, out: &mut Recorder) {
    let Some(open) = out.answered(&block.id) else { return };
    let failed = block.is_error == Some(true);
    match &open.role {
        Role::Command => command_ended(open, text::text(block.content), failed, out),
        Role::Edit if failed => out.emit(What::Refused { call: open.call }),
        Role::Subagent => {
            let text = text::text(block.content);
            let agent = text.rfind("agentId: ").and_then(|at| word_after(&text[at..], ": "));
            match agent {
                _ if failed && is_refusal(&text) => out.emit(What::Refused { call: open.call }),
                Some(agent) if text.starts_with("Async agent") => out.detach(open, agent),
                _ => out.returned(&open, agent),
            }
        }
        Role::Poll(task) if !failed => polled(task, &text::text(block.content), out),
        // A skill may run in an agent of its own.
        Role::Other if block.content.is_some_and(|text| text.get().starts_with("\"Skill \\\"")) => {
            out.emit(What::Delegated { call: open.call });
            out.returned(&open, None);
        }
        _ => {}
    }
}

fn is_refusal(text: &str) -> bool {
    let first = text.lines().next().unwrap_or_default();
    REFUSALS.iter().any(|words| first.contains(words))
}

fn command_ended(open: Open, text: String, failed: bool, out: &mut Recorder) {
    let first = text.lines().next().unwrap_or_default();
    let is_the_hosts = first.starts_with("Command ") && first.contains("background");
    let task = word_after(first, "ID: ").filter(|_| is_the_hosts);
    if let Some(task) = task {
        out.output(open.call, String::new(), Ending::Running);
        return out.detach(open, task);
    }
    let status = status_after(first.trim_start_matches("Error: "), "Exit code ").filter(|_| failed);
    let was_stopped = ["Command timed out", "[Request interrupted", "Command was aborted"];
    let ending = match status {
        _ if !failed => Ending::Exited(0),
        _ if was_stopped.iter().any(|words| text.contains(words)) => Ending::Stopped,
        Some(status) => Ending::Exited(status),
        None if is_refusal(&text) => return out.emit(What::Refused { call: open.call }),
        None => Ending::Exited(1),
    };
    let text = match status {
        Some(_) => text[first.len()..].trim_start_matches(['\r', '\n']).into(),
        None => text,
    };
    out.output(open.call, text, ending);
}

/// The result of `TaskOutput`, or the file of a task's output as `Read` or `cat` gave it.
fn polled(task: &str, text: &str, out: &mut Recorder) {
    let Some(open) = out.task(task) else { return };
    let status = tagged(text, "exit_code").and_then(|code| code.trim().parse().ok());
    if open.role == Role::Subagent {
        if tagged(text, "status") == Some("completed") {
            out.returned(&open, Some(task));
        }
        return;
    }
    let streams: Vec<_> =
        ["output", "stdout", "stderr"].iter().filter_map(|tag| tagged(text, tag)).collect();
    let output = match tagged(text, "status") {
        Some(_) => streams.join("\n"),
        None => text.lines().map(unnumbered).collect::<Vec<_>>().join("\n"),
    };
    out.output(open.call, output, status.map_or(Ending::Running, Ending::Exited));
}

/// `Read` puts a number before each line.
fn unnumbered(line: &str) -> &str {
    let is_number = |text: &str| text.trim_start().parse::<u64>().is_ok();
    line.split_once(['→', '\t']).filter(|(lead, _)| is_number(lead)).map_or(line, |(_, rest)| rest)
}

/// A background task has ended, if `text` is such a notice.
pub(super) fn notified(text: &str, out: &mut Recorder) {
    for notice in text.split("<task-notification>").skip(1) {
        let task = tagged(notice, "task-id").unwrap_or_default();
        let Some(open) = out.task(task) else { continue };
        let status = status_after(tagged(notice, "summary").unwrap_or_default(), "exit code ");
        match open.role {
            Role::Subagent => out.returned(&open, Some(task)),
            _ => {
                out.output(open.call, String::new(), status.map_or(Ending::Stopped, Ending::Exited))
            }
        }
    }
}
