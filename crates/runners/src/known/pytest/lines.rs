//! The shapes of the lines that pytest prints.

use crate::{
    report::{Counts, Outcome},
    text::{Figures, number},
};

/// The text of `==== text ====`.
pub(super) fn ruled(line: &str, rule: char) -> Option<&str> {
    let inner = line.strip_prefix(rule)?.strip_suffix(rule)?.trim_matches(rule);
    inner.strip_prefix(' ')?.strip_suffix(' ')
}

/// The line less a last `[ 50%]`, and that figure.
pub(super) fn without_share(line: &str) -> (&str, Option<u64>) {
    let split = line.strip_suffix("%]").and_then(|it| it.rsplit_once(" ["));
    let split =
        split.and_then(|(text, share)| Some((text.trim_end(), Some(number(share.trim())?))));
    split.unwrap_or((line, None))
}

/// The id that the text starts with, and the rest. A parameter may hold spaces and brackets.
pub(super) fn split_id(text: &str) -> Option<(&str, &str)> {
    let space = text.find(' ').unwrap_or(text.len());
    let (file, _) = text[..space].split_once("::").filter(|(file, _)| file.contains('.'))?;
    let ends_id = |(at, _): &(usize, &str)| {
        let rest = &text[at + 2..];
        rest.starts_with("- ") || rest.starts_with("<- ") || outcome(rest).is_some()
    };
    let end = match text[file.len()..space].contains('[') {
        true => {
            text.match_indices("] ").find(ends_id).map(|(at, _)| at).or_else(|| text.rfind(']'))?
                + 1
        }
        false => space,
    };
    let rest = text[end..].trim_start();
    // With `-vv`, an inherited test has the file that defines it.
    let inherited = rest.strip_prefix("<- ").map(|it| it.split_once(' ').map_or("", |it| it.1));
    Some((&text[..end], inherited.unwrap_or(rest)))
}

/// The id or file after a word of the short summary, and its message.
pub(super) fn listed(text: &str) -> Option<(&str, &str)> {
    let (file, message) = text.split_once(' ').unwrap_or((text, ""));
    let is_file = file.ends_with(".py") && (message.is_empty() || message.starts_with("- "));
    split_id(text).or(is_file.then_some((file, message)))
}

pub(super) fn outcome(text: &str) -> Option<Outcome> {
    match text.split([' ', '[', '(']).next()? {
        "PASSED" | "XPASS" => Some(Outcome::Passed),
        "FAILED" | "ERROR" | "SUBFAILED" | "SUBFAIL" => Some(Outcome::Failed),
        "SKIPPED" | "XFAIL" => Some(Outcome::Skipped),
        _ => None,
    }
}

pub(super) fn mark(mark: char) -> Option<Outcome> {
    match mark {
        '.' | 'X' => Some(Outcome::Passed),
        'F' | 'E' => Some(Outcome::Failed),
        's' | 'x' => Some(Outcome::Skipped),
        _ => None,
    }
}

/// `1 failed, 2 passed in 0.03s`, and whether tests were deselected.
pub(super) fn summary(text: &str) -> Option<(Counts, bool)> {
    const PASSED: &[&str] = &["passed", "xpassed"];
    const FAILED: &[&str] = &["failed", "error", "errors", "subtests failed"];
    const SKIPPED: &[&str] = &["skipped", "xfailed"];
    const UNCOUNTED: &[&str] = &["deselected", "warning", "warnings"];
    if !text.starts_with(|c: char| c.is_ascii_digit() || c == 'n') || !text.ends_with(['s', ')']) {
        return None;
    }
    let (list, _) = text.rsplit_once(" in ").filter(|(_, time)| is_duration(time))?;
    if list == "no tests ran"
        || list.contains(" tests collected")
        || list.contains(" test collected")
    {
        return Some((Counts::default(), false));
    }
    let figures = Figures::before_labels(list.split(','))?;
    let [passed, failed, skipped] = [PASSED, FAILED, SKIPPED].map(|labels| figures.sum(labels));
    let is_pytest = [PASSED, FAILED, SKIPPED, UNCOUNTED].iter().any(|labels| figures.has(labels));
    is_pytest.then(|| (Counts { passed, failed, skipped }, figures.has(&["deselected"])))
}

/// `0.03s`, `61.20s (0:01:01)`, or `0.03 seconds` from old versions.
fn is_duration(text: &str) -> bool {
    let seconds = text.split([' ', 's']).next().and_then(|seconds| seconds.split_once('.'));
    seconds
        .is_some_and(|(whole, part)| part.len() == 2 && number(whole).and(number(part)).is_some())
}
