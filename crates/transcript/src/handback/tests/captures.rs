//! Output captured from the real hosts, kept outside the repository. Expected figures are added up
//! from the captures' own fields.

use std::path::Path;

use super::*;

struct Expected {
    file: &'static str,
    /// Given only where the capture is refused without it.
    stated: Option<&'static str>,
    reply: &'static str,
    requested: Option<&'static str>,
    model: &'static str,
    agents: u64,
    totals: &'static [&'static str],
    cost: Option<u64>,
    crash: Option<&'static str>,
}

const FAILED: Expected = Expected {
    file: "",
    stated: None,
    reply: "",
    requested: None,
    model: "unknown",
    agents: 1,
    totals: &[],
    cost: None,
    crash: Some("scripted failure"),
};
const DONE: Expected = Expected { reply: "All done.", crash: None, ..FAILED };

const CAPTURES: &[Expected] = &[
    Expected {
        file: "claude/stream-subagent.jsonl",
        requested: Some("claude-opus-5-6"),
        model: "claude-opus-5-6-served",
        agents: 2,
        totals: &["claude-haiku-5-5 3360 150 143", "claude-opus-5-6 3360 150 5100"],
        cost: Some(5243),
        ..DONE
    },
    Expected {
        file: "claude/stream-subagent-foreground.jsonl",
        requested: Some("claude-opus-5-6"),
        model: "claude-opus-5-6-served",
        agents: 2,
        totals: &["claude-haiku-5-5 3360 150 143", "claude-opus-5-6 2240 100 3400"],
        cost: Some(3543),
        ..DONE
    },
    Expected {
        file: "claude/result.json",
        stated: Some("stated"),
        reply: "Done.",
        model: "stated",
        totals: &["claude-opus-5-6 1120 50 1700"],
        cost: Some(1700),
        ..DONE
    },
    Expected {
        file: "claude/stream-error.jsonl",
        reply: "API Error: 400 scripted failure",
        requested: Some("claude-opus-5-6"),
        ..FAILED
    },
    Expected {
        file: "claude/stream-killed.jsonl",
        requested: Some("claude-opus-5-6"),
        crash: Some("ends before the run's result"),
        ..FAILED
    },
    Expected {
        file: "codex/stream-subagent.jsonl",
        stated: Some("stated"),
        model: "stated",
        agents: 2,
        totals: &["stated 3300 150 -"],
        ..DONE
    },
    Expected { file: "codex/stream-error.jsonl", ..FAILED },
    Expected {
        file: "gemini/stream-subagent.jsonl",
        reply: "Now fixed.",
        requested: Some("gemini-2.5-pro"),
        model: "gemini-2.5-pro-served",
        agents: 2,
        totals: &["gemini-2.5-flash-served 3300 180 -", "gemini-2.5-pro-served 3300 180 -"],
        ..DONE
    },
    Expected {
        file: "gemini/result.json",
        reply: "Done.Fixed.",
        model: "gemini-2.5-pro-served",
        totals: &["gemini-2.5-pro-served 3300 180 -"],
        ..DONE
    },
    Expected { file: "gemini/stream-error.jsonl", requested: Some("gemini-2.5-pro"), ..FAILED },
    Expected {
        file: "cursor/made-up-stream.jsonl",
        reply: "Wrote it, 3 lines.",
        requested: Some("Example Model"),
        model: "Example Model",
        ..DONE
    },
];

fn capture(file: &str) -> Option<Vec<u8>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/hosts");
    if !folder.is_dir() {
        println!("skipped {file}: ../shared/hosts is absent");
        return None;
    }
    Some(std::fs::read(folder.join(file)).unwrap())
}

#[test]
fn each_capture_gives_its_reply_models_agents_tokens_and_cost() {
    for expected in CAPTURES {
        let file = expected.file;
        let Some(bytes) = capture(file) else { continue };
        if expected.stated.is_some() {
            assert_eq!(
                read(&*bytes, None).unwrap_err().code().name(),
                "handback-no-model",
                "{file}"
            );
        }
        let (reply, handback) = read(&*bytes, expected.stated).unwrap();
        assert_eq!(reply, expected.reply, "{file}");
        assert_eq!(handback.request_model.as_deref(), expected.requested, "{file}");
        assert_eq!(handback.response_model, expected.model, "{file}");
        assert_eq!(handback.model_stated, expected.stated.is_some(), "{file}");
        assert_eq!(handback.agent_count, Some(expected.agents), "{file}");
        assert_eq!(totals(&handback), expected.totals, "{file}");
        assert_eq!(handback.cost_micro_usd, expected.cost, "{file}");
        match expected.crash {
            Some(reason) => assert!(handback.crash.unwrap().contains(reason), "{file}"),
            None => assert_eq!(handback.crash, None, "{file}"),
        }
    }
}

#[test]
fn a_transcript_or_a_hook_input_is_no_handback() {
    for file in [
        "claude/transcript.jsonl",
        "claude/hook-stop.json",
        "codex/transcript.jsonl",
        "gemini/transcript.jsonl",
        "gemini/hook-after-agent.json",
        "cursor/made-up-transcript.jsonl",
    ] {
        let Some(bytes) = capture(file) else { continue };
        assert_eq!(read(&*bytes, Some("m")).unwrap_err().code().name(), "not-a-handback", "{file}");
    }
}
