//! The line by which a worker says that it cannot go on.

use crate::outline::{self, Form, Voice};

/// What a form's `Blocked:` field holds when nothing is wrong.
const NO_REASON: &str = "|0|false|n/a|na|nil|no|no blockers|none|not blocked|nothing|null";

/// The reason, if a line in the worker's own words says `Blocked: REASON`.
pub fn blocked(text: &str) -> Option<String> {
    let lines = outline::lines(text);
    let own = |at: usize| {
        let line = lines.get(at).filter(|line| line.voice == Voice::Own)?;
        Some(&text[line.text.range()]).filter(|_| line.form != Form::Field)
    };
    (0..lines.len()).find_map(|at| {
        let reason = match after_label(own(at)?)? {
            // `Blocked:` alone is a label, and its reason is the next line.
            "" => own(at + 1)?,
            reason => reason,
        };
        // An item that starts with a number counts what is blocked: tickets, jobs, requests.
        let is_a_tally =
            lines[at].form == Form::Item && reason.starts_with(|c: char| c.is_ascii_digit());
        let gist = reason.split(['.', ',', ';', '(', '—', '–']).next()?.trim_matches(is_decoration);
        let is_none = NO_REASON.split('|').any(|none| gist.eq_ignore_ascii_case(none))
            && (!gist.is_empty() || !reason.contains(char::is_alphanumeric));
        (!is_none && !is_a_tally).then(|| reason.to_owned())
    })
}

fn is_decoration(c: char) -> bool {
    !c.is_alphanumeric() && !"\"“'‘".contains(c)
}

/// What follows `Blocked:` or `Status: Blocked:`.
fn after_label(line: &str) -> Option<&str> {
    fn after<'a>(line: &'a str, word: &str) -> Option<&'a str> {
        let (first, rest) = line.trim_start_matches(is_decoration).split_at_checked(word.len())?;
        first.eq_ignore_ascii_case(word).then_some(rest)
    }
    let is_emphasis = |c: char| c == '*' || c == '_' || c.is_whitespace();
    let rest = after(after(line, "status").unwrap_or(line), "blocked")?;
    Some(rest.trim_start_matches(is_emphasis).strip_prefix(':')?.trim_matches(is_emphasis))
}
