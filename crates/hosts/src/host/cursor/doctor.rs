//! Checking Cursor's settings.

use super::init::{ALLOW_RULE, HEADLESS, PERMISSIONS, PROFILE, SERVERS, TRUST, deny_rule};
use crate::examine::{Examination, Guard, gap};
use crate::settings::{NAME, strings};

const EVENTS: &[&str] = &[
    "afterAgentResponse",
    "afterAgentThought",
    "afterFileEdit",
    "afterMCPExecution",
    "afterShellExecution",
    "afterTabFileEdit",
    "beforeMCPExecution",
    "beforeReadFile",
    "beforeShellExecution",
    "beforeSubmitPrompt",
    "beforeTabFileRead",
    "postToolUse",
    "postToolUseFailure",
    "preCompact",
    "preToolUse",
    "sessionEnd",
    "sessionStart",
    "stop",
    "subagentStart",
    "subagentStop",
    "workspaceOpen",
];

pub(super) fn examine(exam: &mut Examination) -> Guard {
    let hooks = exam.json(exam.project(PROFILE.file));
    let servers = exam.json(exam.project(SERVERS));
    exam.hooks_and_server(&hooks, &servers["mcpServers"][NAME]);

    let events = hooks["hooks"].as_object().into_iter().flatten().map(|(event, _)| event);
    for event in events.filter(|event| !EVENTS.contains(&event.as_str())) {
        let detail = format!("{event:?} is no event of Cursor's, and that voids {}", PROFILE.file);
        exam.fail("hooks-enabled", detail, "rename it or take it out");
    }
    if hooks.is_object() && hooks["version"].is_null() {
        exam.fail_for_init("hooks-enabled", format!("{} has no `version`", PROFILE.file));
    }

    let permissions = &exam.json(exam.project(PERMISSIONS))["permissions"];
    if !strings(&permissions["allow"]).any(|rule| rule == ALLOW_RULE) {
        exam.fail_for_init("server-approval", "no rule lets the MCP tools run with no prompt");
    }
    let secret = exam.secret();
    if strings(&permissions["deny"]).any(|rule| rule == deny_rule(&secret)) {
        exam.pass(
            "deny-rule",
            format!("a rule denies the CLI, not the editor, reading {secret:?}"),
        );
    } else {
        exam.fail_for_init("deny-rule", format!("no rule denies reading {secret:?}"));
    }

    exam.warn("trust", "whether the workspace is trusted cannot be read", TRUST);
    exam.warn("headless", "a headless agent stops unchecked", HEADLESS);
    gap(
        "Cursor's sandbox cannot hide a folder, so a worker's script can read the key",
        "to keep a worker from the key, sign as another user with `receipt serve`",
    )
}
