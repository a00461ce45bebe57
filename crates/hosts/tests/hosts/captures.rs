//! Payloads and transcripts captured from the real hosts, where a checkout has them beside it.

use std::fs;
use std::path::{Path, PathBuf};

use receipt_hosts::{Host, Stop};
use serde_json::{Value, json};

use crate::stops::read_stop;

const CONTRACT: &str = "c-81d0e6b2a94c57f3d2e1";

pub fn captures() -> Option<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/hosts");
    if !folder.is_dir() {
        println!("skipped: there is no ../shared/hosts");
        return None;
    }
    Some(folder)
}

fn stop(host: Host, payload: &Path, field: &str, transcript: &Path) -> Option<Stop> {
    let mut payload: Value = serde_json::from_slice(&fs::read(payload).unwrap()).unwrap();
    payload[field] = json!(transcript);
    read_stop(host, payload.to_string().as_bytes()).unwrap()
}

#[test]
fn captured_stops_give_each_agents_own_contract_and_last_message() {
    let Some(captures) = captures() else { return };
    let forked = Some("c-22222222222222222222");
    #[rustfmt::skip]
    let cases = [
        (Host::Claude, "hook-stop", "transcript", None, "All done."),
        (Host::Claude, "hook-subagent-stop", "transcript-subagent", Some(CONTRACT), "Fixed it."),
        (Host::Codex, "hook-stop", "transcript", None, "All done."),
        (Host::Codex, "hook-subagent-stop", "transcript-subagent", Some(CONTRACT), "Fixed it."),
        (Host::Codex, "hook-subagent-stop", "transcript-subagent-v1-forked", forked, "Fixed it."),
        (Host::Gemini, "hook-after-agent", "transcript", None, "Now fixed."),
        (Host::Cursor, "made-up-hook-stop", "made-up-transcript", Some(CONTRACT), "Wrote it, 3 lines."),
        (Host::Cursor, "made-up-hook-subagent-stop", "none", Some(CONTRACT), "Wrote it, 3 lines."),
    ];
    for (host, payload, transcript, contract, reply) in cases {
        let top_level = !payload.contains("subagent");
        let field = if top_level { "transcript_path" } else { "agent_transcript_path" };
        let folder = captures.join(host.name());
        let transcript = folder.join(format!("{transcript}.jsonl"));
        let stop = stop(host, &folder.join(format!("{payload}.json")), field, &transcript).unwrap();
        assert_eq!(
            (
                stop.subagent.is_none(),
                stop.contract.as_deref(),
                stop.reply.as_str(),
                stop.place.folder.as_path()
            ),
            (top_level, contract, reply, Path::new("/project")),
            "{transcript:?}"
        );
    }
}

#[test]
fn captured_gemini_subagent_is_judged_once() {
    let Some(captures) = captures() else { return };
    let gemini = captures.join("gemini");
    let chats = tempfile::tempdir().unwrap();
    let session = chats.path().join("e842843c-350f-4b39-9ea1-4d8e8f394e91");
    fs::create_dir(&session).unwrap();
    fs::copy(gemini.join("transcript-subagent.jsonl"), session.join("c71a.jsonl")).unwrap();
    let parent = chats.path().join("session.jsonl");
    let read = |name| stop(Host::Gemini, &gemini.join(name), "transcript_path", &parent);

    let completing = read("hook-complete-task.json").unwrap();
    assert_eq!(completing.contract.as_deref(), Some(CONTRACT));
    assert_eq!(completing.reply, "Fixed it.");
    assert_eq!(completing.model.as_deref(), Some("gemini-2.5-flash"));
    assert!(read("hook-invoke-agent.json").is_none());
}
