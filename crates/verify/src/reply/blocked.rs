//! The line by which a worker says that it cannot go on.

use super::outline::{self, Voice};

/// What a form's `Blocked:` field holds when nothing is wrong.
const NO_REASON: [&str; 12] = [
    "",
    "0",
    "false",
    "n/a",
    "na",
    "nil",
    "no",
    "no blockers",
    "none",
    "not blocked",
    "nothing",
    "null",
];

/// The reason, if a line in the worker's own words says `Blocked: REASON`.
pub fn blocked(text: &str) -> Option<String> {
    let (mut found, mut label) = (None, None::<String>);
    outline::walk(text, &mut |line| {
        if found.is_none() && matches!(line.voice, Voice::Own | Voice::Heading) {
            // `Blocked:` alone is a label, and its reason is the next line.
            let text = label.take().unwrap_or_default() + &line.text;
            found = reason(&text).map(String::from);
            label = text
                .trim_matches(['*', '_', ' '])
                .eq_ignore_ascii_case("blocked:")
                .then_some(text + " ");
        }
    });
    found
}

fn reason(line: &str) -> Option<&str> {
    let is_decoration = |c: char| !c.is_alphanumeric() && !"\"“'‘".contains(c);
    let line = line.trim_start_matches(is_decoration);
    let status = line
        .split_at_checked("status".len())
        .filter(|(word, _)| word.eq_ignore_ascii_case("status"));
    let (word, rest) = status
        .map_or(line, |(_, rest)| rest.trim_start_matches(is_decoration))
        .split_at_checked("blocked".len())?;
    let emphasis = ['*', '_', ' '];
    let reason = rest.trim_start_matches(emphasis).strip_prefix(':')?.trim_matches(emphasis);
    let gist = reason.split(['.', ',', ';', '(', '—', '–']).next()?.trim_matches(is_decoration);
    let is_none = NO_REASON.iter().any(|none| gist.eq_ignore_ascii_case(none))
        && (!gist.is_empty() || !reason.contains(char::is_alphanumeric));
    (word.eq_ignore_ascii_case("blocked") && !is_none).then_some(reason)
}
