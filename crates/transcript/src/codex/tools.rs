//! Codex's tools: what a call does, and what its result says.

use std::collections::BTreeMap;

use receipt_base::{escape, json};
use serde::de::IgnoredAny;
use serde_json::Value;

use super::agents;
use super::payload::{Item, Payload};
use crate::memory::Script;
use crate::recorder::{Open, Recorder, Role};
use crate::text::{self, field, status_after, word_after};
use crate::{Ending, What};

const MAX_DIRECT: usize = 64;
const PATCH_LEADS: [&str; 4] =
    ["*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "];

pub(super) fn called(payload: &Payload, out: &mut Recorder) {
    let id = payload.call_id.as_deref().unwrap_or_default();
    let given = text::value(payload.arguments);
    let source = given.as_str().unwrap_or_default();
    // A patch or a script is no JSON, and is long.
    let parsed =
        source.trim_start().starts_with('{').then(|| json::parse::<Value>(source).ok()).flatten();
    let arguments =
        parsed.as_ref().unwrap_or(if given.is_object() { &given } else { &Value::Null });
    match payload.name.as_deref().unwrap_or("shell") {
        "exec_command" | "shell" | "shell_command" | "container.exec" => {
            let folder = field(arguments, &["workdir", "working_directory"]).map(str::to_owned);
            let folder = folder.or_else(|| out.state.memory.codex.folder.clone());
            let line = shell_line(arguments.get("cmd").unwrap_or(&arguments["command"]));
            out.command(id, &line, folder.as_deref());
        }
        "write_stdin" => drop(out.call(id, Role::Poll(arguments["session_id"].to_string()))),
        "apply_patch" => out.edit(id, patched(field(arguments, &["input"]).unwrap_or(source))),
        "spawn_agent" => out.delegate(id),
        "send_input" | "followup_task" => agents::addressed(id, arguments, out),
        "wait_agent" | "wait" if arguments.get("cell_id").is_none() => {
            out.call(id, Role::Wait);
        }
        "exec" => {
            out.call(id, Role::Other);
            let commands = source.split("exec_command(").skip(1).map(literal_command).collect();
            let edits = patched(&source.replace("\\n", "\n")).map(str::to_owned).collect();
            out.state.memory.codex.script = Some(Script { id: id.into(), commands, edits });
            if source.contains("spawn_agent(") {
                out.delegate("");
            }
        }
        name => out.tool(id, name),
    }
    let direct = &mut out.state.memory.codex.direct;
    direct.drain(..direct.len().saturating_sub(MAX_DIRECT));
    direct.push(id.into());
}

/// A command that is one line, or the words of one.
fn shell_line(command: &Value) -> String {
    let words = command.as_array().into_iter().flatten().filter_map(Value::as_str);
    match words.map(str::to_owned).collect::<Vec<_>>().as_slice() {
        [] => command.as_str().unwrap_or_default().into(),
        [_, flag, line] if matches!(flag.as_str(), "-c" | "-lc" | "-Command") => line.clone(),
        words => escape::command(words),
    }
}

fn patched(patch: &str) -> impl Iterator<Item = &str> {
    patch.lines().filter_map(|line| PATCH_LEADS.iter().find_map(|lead| line.strip_prefix(lead)))
}

/// The string after `cmd:` in the arguments of a call.
fn literal_command(arguments: &str) -> Option<String> {
    let (_, rest) = arguments.split_once("cmd")?;
    let rest = rest.trim_start_matches(['"', '\'']).trim_start().strip_prefix(':')?;
    let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
    let command = strings.next()?.ok()?;
    rest[strings.byte_offset()..].trim_start().starts_with([',', '}']).then_some(command)
}

pub(super) fn answered(payload: &Payload, out: &mut Recorder) {
    let id = payload.call_id.as_deref().unwrap_or_default();
    let Some(open) = out.answered(id) else { return };
    let text = || text::text(payload.output);
    match &open.role {
        Role::Command => command_went_on(open, text(), true, out),
        Role::Poll(task) => {
            if let Some(open) = out.task(task) {
                command_went_on(open, text(), false, out);
            }
        }
        Role::Edit if !text().contains("Success") => out.emit(What::Refused { call: open.call }),
        Role::Subagent => agents::started(open, &text(), out),
        Role::Wait => agents::awaited(&text(), out),
        Role::Other => {
            if let Some(script) = out.state.memory.codex.script.take_if(|script| script.id == id) {
                script_ended(script, &open, &text(), out);
            }
        }
        _ => {}
    }
}

fn command_went_on(open: Open, text: String, is_new: bool, out: &mut Recorder) {
    let call = open.call;
    if let Some((output, status)) = as_object(&text) {
        return out.output(call, output, status.map_or(Ending::Running, Ending::Exited));
    }
    let (head, output) = text.split_once("Output:\n").unwrap_or((&text, ""));
    let status =
        status_after(head, "exited with code ").or_else(|| status_after(head, "Exit code: "));
    let ending = match (status, word_after(head, "running with session ID ")) {
        (Some(status), _) => Ending::Exited(status),
        (None, Some(task)) => {
            out.detach(open, task);
            Ending::Running
        }
        (None, None) if is_new && head.contains("rejected") => {
            return out.emit(What::Refused { call });
        }
        (None, None) if is_new => Ending::Stopped,
        (None, None) => return,
    };
    out.output(call, output.into(), ending);
}

/// The output and status in a result that is JSON, as old files and scripts give it.
fn as_object(text: &str) -> Option<(String, Option<i32>)> {
    let result: Value = json::parse(text.starts_with('{').then_some(text)?).ok()?;
    let status = result.get("metadata").unwrap_or(&result)["exit_code"].as_i64();
    Some((result["output"].as_str()?.into(), status.and_then(|status| status.try_into().ok())))
}

fn script_ended(script: Script, open: &Open, printed: &str, out: &mut Recorder) {
    script.edits.into_iter().for_each(|path| out.emit(What::Edit { call: open.call, path }));
    let results: Vec<_> = printed.lines().filter_map(as_object).collect();
    let mut results =
        (results.len() == script.commands.len()).then_some(results).into_iter().flatten();
    let folder = out.state.memory.codex.folder.clone();
    for command in script.commands {
        let result = results.next();
        let Some(command) = command else {
            out.emit(What::Tool { name: "exec".into() });
            continue;
        };
        let call = out.aside(&command, folder.as_deref());
        if let Some((output, status)) = result {
            out.output(call, output, status.map_or(Ending::Running, Ending::Exited));
        }
    }
}

/// A command has ended. This is all that is told of one that a script started.
pub(super) fn executed(item: &Item, out: &mut Recorder) {
    if out.state.memory.codex.direct.contains(&item.id) {
        return;
    }
    let line = shell_line(&text::value(item.command));
    if let Some(Script { commands, .. }) = &mut out.state.memory.codex.script {
        let place = |wanted| commands.iter().position(|command| command.as_deref() == wanted);
        if let Some(at) = place(Some(line.as_str())).or_else(|| place(None)) {
            commands.remove(at);
        }
    }
    let call = out.aside(&line, item.cwd.as_deref().map(|cwd| cwd.trim_start_matches("file://")));
    match (item.status.as_deref(), item.exit_code.filter(|status| *status >= 0)) {
        (Some("declined"), _) => out.emit(What::Refused { call }),
        (_, status) => {
            out.output(
                call,
                text::text(item.aggregated_output),
                status.map_or(Ending::Stopped, Ending::Exited),
            );
        }
    }
}

pub(super) fn changed(item: &Item, out: &mut Recorder) {
    if out.state.memory.codex.direct.contains(&item.id) {
        return;
    }
    out.state.memory.codex.script.iter_mut().for_each(|script| script.edits.clear());
    let changes = item
        .changes
        .and_then(|changes| json::parse::<BTreeMap<String, IgnoredAny>>(changes.get()).ok());
    if let Some(changes) = changes.filter(|_| item.status.as_deref() == Some("completed")) {
        out.edit(&item.id, changes.keys().map(String::as_str));
        out.answered(&item.id);
    }
}
