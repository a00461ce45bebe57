//! Checks that the agent did not start itself: in a hook of git, or in CI as `gh` shows it.

use std::collections::BTreeMap;

use receipt_runners::shell::{Command, Script};
use receipt_transcript::Ending;
use serde_json::Value;

use super::run::{Kind, Outcome, Run, Source, shown};
use super::started::Started;

/// How lines start in which git itself names files, branches and messages.
const GITS_OWN: [&str; 14] = [
    "[",
    " create mode",
    " delete mode",
    " rename ",
    "\t",
    "remote:",
    "To ",
    "On branch",
    "Your branch",
    "branch '",
    "   ",
    " * [",
    " + ",
    "Switched to",
];
const PASSED: [&str; 3] = ["pass", "success", "✓"];
const FAILED: [&str; 4] = ["fail", "failure", "timed_out", "x"];
const WAITING: [&str; 6] = ["pending", "in_progress", "queued", "waiting", "*", ""];

pub fn runs(started: &Started, script: &Script) -> Vec<Run> {
    let has = |program, verbs: &[&str]| {
        let is_it = |command: &Command| {
            command.program() == program
                && command.arguments().iter().take(3).any(|word| verbs.contains(&word.as_str()))
        };
        script.commands.iter().any(is_it)
    };
    let asks_of_checks = ["statusCheckRollup", "check-runs", "actions/runs"]
        .iter()
        .any(|word| started.text.contains(word));
    if has("gh", &["checks", "run"])
        || has("glab", &["ci"])
        || has("gh", &["view", "list", "api"]) && asks_of_checks
    {
        // Any other list may be of another branch or workflow.
        in_ci(started, has("gh", &["checks"]))
    } else if has("git", &["commit", "push"]) {
        in_hook(started, script)
    } else {
        Vec::new()
    }
}

fn in_hook(started: &Started, script: &Script) -> Vec<Run> {
    let prints_text = |command: &Command| {
        command.program() == "gh"
            || command
                .arguments()
                .iter()
                .take(1)
                .any(|verb| matches!(verb.as_str(), "log" | "diff" | "show" | "status"))
    };
    let is_the_hooks = |line: &&str| {
        line.starts_with("[COMPLETED]")
            || !GITS_OWN.iter().any(|lead| line.starts_with(lead))
                && (!script.commands.iter().any(prints_text)
                    || line.ends_with("Passed")
                    || line.starts_with(['✔', '✓', '$']))
    };
    let lines: Vec<_> = started
        .output
        .lines()
        .filter(is_the_hooks)
        .filter(|line| !line.ends_with("Skipped"))
        .collect();
    let kinds = Kind::named_in(&lines.join("\n"));
    let has_failed = lines
        .iter()
        .any(|line| line.ends_with("Failed") || line.contains("hook") && line.contains("fail"));
    let outcome = match started.ending {
        Ending::Exited(0) if !has_failed && !kinds.is_empty() => Outcome::Passed,
        _ => Outcome::Unknown,
    };
    let common = Run { source: Source::Hook, outcome, ..started.run() };
    kinds.into_iter().map(Some).chain([None]).map(|kind| Run { kind, ..common.clone() }).collect()
}

fn in_ci(started: &Started, is_of_this_change: bool) -> Vec<Run> {
    let mut jobs = BTreeMap::new();
    match receipt_base::json::parse(&started.output) {
        Ok(document) => jobs_in(&document, &mut jobs),
        Err(_) => jobs.extend(started.output.lines().filter_map(job_on)),
    }
    let common = Run { source: Source::Ci, is_blame_shared: !is_of_this_change, ..started.run() };
    let run_of = |kind: Option<Kind>| {
        let own: Vec<_> = jobs
            .iter()
            .filter(|(name, _)| kind.is_none_or(|kind| Kind::named_in(name).contains(&kind)))
            .collect();
        let worst = [Outcome::Failed, Outcome::Running, Outcome::Passed]
            .into_iter()
            .find(|outcome| own.iter().any(|(_, own)| *own == outcome));
        let failed = own.iter().filter(|(_, outcome)| **outcome == Outcome::Failed);
        let failures = failed.take(8).map(|(name, _)| shown(name)).collect();
        let outcome = worst.or(kind.is_none().then_some(Outcome::Unknown))?;
        Some(Run { kind, outcome, failures, ..common.clone() })
    };
    Kind::ALL.into_iter().map(Some).chain([None]).filter_map(run_of).collect()
}

fn outcome_of(word: &str) -> Option<Outcome> {
    let word = word.to_ascii_lowercase();
    let lists: [(&[&str], _); 3] =
        [(&PASSED, Outcome::Passed), (&FAILED, Outcome::Failed), (&WAITING, Outcome::Running)];
    lists.iter().find(|(words, _)| words.contains(&word.as_str())).map(|(_, outcome)| *outcome)
}

/// `Lint⇥pass⇥…` from `gh pr checks`, or `✓ Lint in 20s (ID 1)` from `gh run`. A later line replaces
/// an earlier one, as when a run is watched.
fn job_on(line: &str) -> Option<(String, Outcome)> {
    let (name, state) = match line.split_once('\t') {
        Some((name, rest)) => (name, rest.split('\t').next().filter(|state| !state.is_empty())?),
        None => {
            let (mark, rest) = line.split_once(" (ID ")?.0.split_once(' ')?;
            (rest.rsplit_once(" in ").map_or(rest, |(name, _)| name), mark)
        }
    };
    Some((name.into(), outcome_of(state)?))
}

fn jobs_in(value: &Value, jobs: &mut BTreeMap<String, Outcome>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| jobs_in(item, jobs)),
        Value::Object(fields) => {
            let text = |keys: &[&str]| keys.iter().find_map(|key| fields.get(*key)?.as_str());
            if let Some(outcome) = text(&["conclusion", "bucket", "state"]).and_then(outcome_of) {
                jobs.entry(text(&["name", "context"]).unwrap_or_default().into())
                    .or_insert(outcome);
            }
            let inner = fields.iter().filter(|(key, _)| *key != "steps");
            inner.for_each(|(_, value)| jobs_in(value, jobs));
        }
        _ => {}
    }
}
