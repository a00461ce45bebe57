//! Codex's subagents. Each runs in the background, in a transcript that is named for its thread.

use receipt_base::json;
use serde_json::Value;

use super::payload::Item;
use crate::recorder::{Open, Recorder};
use crate::text::{field, tagged};

const MAX_NAMED: usize = 64;

/// A call has started a subagent, or given one more work.
pub(super) fn started(open: Open, result: &str, out: &mut Recorder) {
    match field(&json::parse(result).unwrap_or_default(), &["agent_id"]) {
        Some(thread) => out.detach(open, thread),
        // The item that names its thread may be still to come.
        None => out.keep(open),
    }
}

/// More work for the subagent of this thread.
pub(super) fn addressed(id: &str, arguments: &Value, out: &mut Recorder) {
    out.delegate(id);
    if let Some((thread, open)) = field(arguments, &["target", "id"]).zip(out.answered(id)) {
        let thread = thread_of(thread, out);
        out.detach(open, &thread);
    }
}

/// Newer releases call a subagent by a path, and give its thread only in this item.
pub(super) fn named(item: &Item, out: &mut Recorder) {
    let Some((path, thread)) = item.agent_path.clone().zip(item.agent_thread_id.as_ref()) else {
        return;
    };
    let names = &mut out.state.memory.codex.threads;
    names.retain(|(known, _)| *known != path);
    names.drain(..names.len().saturating_sub(MAX_NAMED));
    names.push((path, thread.clone()));
    if let Some(open) = out.answered(&item.id) {
        out.detach(open, thread);
    }
}

/// The result of `wait_agent`: the state of each subagent that it waited for.
pub(super) fn awaited(result: &str, out: &mut Recorder) {
    let result: Value = json::parse(result).unwrap_or_default();
    let states = result["status"].as_object().into_iter().flatten();
    states.filter(|(_, state)| has_ended(state)).for_each(|(agent, _)| returned(agent, out));
}

/// A subagent has ended, if `text` is such a notice.
pub(super) fn notified(text: &str, out: &mut Recorder) {
    let Some(notice) = tagged(text, "subagent_notification") else { return };
    let notice: Value = json::parse(notice).unwrap_or_default();
    if has_ended(&notice["status"]) {
        returned(field(&notice, &["agent_path", "agent_id"]).unwrap_or_default(), out);
    }
}

fn has_ended(state: &Value) -> bool {
    state.get("completed").or(state.get("errored")).is_some()
}

/// One end is told in several ways, and only the first counts.
pub(super) fn returned(agent: &str, out: &mut Recorder) {
    let thread = thread_of(agent, out);
    if let Some(open) = out.take_task(&thread) {
        out.returned(&open, Some(&thread));
    }
}

/// `agent` is a thread, a path, or the end of a path.
fn thread_of(agent: &str, out: &Recorder) -> String {
    let is_its = |path: &str| path == agent || path.ends_with(&format!("/{agent}"));
    let known = out.state.memory.codex.threads.iter().rfind(|(path, _)| is_its(path));
    known.map_or(agent, |(_, thread)| thread).into()
}
