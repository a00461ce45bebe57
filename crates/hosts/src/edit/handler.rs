//! The command and the time-out of one of our hooks, with what the user has added to them.

use receipt_base::parse_duration;
use serde_json::{Value, json};

use crate::settings::{Flags, HOOK_DEADLINE, Invocation, Layout, NAME, Profile, words_as_spelled};

/// The hook's deadline when it runs a contract's checks itself.
pub(super) const DEADLINE_WITH_CHECKS: &str = "590s";
/// How much longer the host waits, in seconds.
const MARGIN: u64 = 10;

/// `flags` are quoted for the shell. `old` is the handler that is there, or null.
pub(super) fn fields(
    profile: &Profile,
    flags: &[String],
    old: &Value,
) -> [(&'static str, Value); 2] {
    let mut words = words_as_spelled(old["command"].as_str().unwrap_or(NAME));
    let mut waits = old["timeout"].as_u64();
    // The longer times that came with `--allow-run` go with it.
    let long = words.windows(2).position(|pair| pair == ["--timeout", DEADLINE_WITH_CHECKS]);
    if let Some(at) = long.filter(|_| words.iter().any(|word| word == "--allow-run")) {
        words.drain(at..at + 2);
        waits = waits.filter(|waits| *waits != needed(profile, old));
    }
    let verb = ["hook", profile.host.name()];
    let args = Flags::of(&verb, &words).carry_over(&verb, flags).join(" ");
    let program = words.first().map_or(NAME, String::as_str);
    let ending = if profile.layout == Layout::Grouped { " || exit 1" } else { "" };
    let command = json!(format!("{program} {args}{ending}"));
    let timeout = needed(profile, &json!({ "command": command })).max(waits.unwrap_or(0));
    [("command", command), ("timeout", json!(timeout))]
}

/// The `timeout` that outlasts the deadline in `handler`'s command.
fn needed(profile: &Profile, handler: &Value) -> u64 {
    let given = |hook: Invocation| parse_duration(hook.value_of("--timeout")?).ok();
    let deadline =
        Invocation::of_hook(handler, profile.host).and_then(given).unwrap_or(HOOK_DEADLINE);
    let seconds = deadline.as_secs().saturating_add(MARGIN);
    seconds.saturating_mul(profile.ticks_per_second)
}
