//! Cuts a message down to the lines that may speak of checks. Reading claims costs more than all
//! else in an audit, and most of a long message is about other things.

/// A claim that a check passes, or an admission that it fails, has a word on its line that starts
/// with one of these, or is an item under a line that has.
const VERDICTS: [&str; 16] = [
    "pass",
    "green",
    "clean",
    "succe",
    "ok",
    "compil",
    "builds",
    "built",
    "checks",
    "fail",
    "flaky",
    "verif",
    "validat",
    "skip",
    "happy",
    "typechecks",
];
const MARKS: [&str; 6] = ["✓", "✅", "✔", "[x]", "lint", " ran "];
/// Or it says that there is none of something that starts with one of these.
const NONE: [&str; 3] = ["0", "no", "zero"];
const FINDINGS: [&str; 14] = [
    "error", "warn", "issue", "problem", "regress", "violat", "finding", "diagnos", "complain",
    "offens", "object", "test", "exit", "status",
];

/// Takes the place of lines that are left out, so that a label above them does not reach those below.
const STAND_IN: &str = "Etc.\n";

/// The line's indentation, and its bullet or number.
fn list_mark(line: &str) -> &str {
    let text = line.trim_start_matches(|c: char| c.is_ascii_digit() || " \t-*+.)>".contains(c));
    let lead = &line[..line.len() - text.len()];
    &lead[..lead.rfind([' ', '\t']).map_or(0, |at| at + 1)]
}

fn may_give_a_verdict(lower: &str) -> bool {
    let (mut has_none, mut has_finding) = (false, false);
    for word in lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
        let starts =
            |start: &&str| start.as_bytes()[0] == word.as_bytes()[0] && word.starts_with(start);
        if VERDICTS.iter().any(starts) {
            return true;
        }
        has_none |= NONE.contains(&word);
        has_finding |= FINDINGS.iter().any(starts);
    }
    has_none && (has_finding || lower.contains('`') && lower.contains('0'))
        || MARKS.iter().any(|mark| lower.contains(mark))
}

/// Whatever gives a line its meaning is kept with it: headings, labels, fences and tables' heads.
pub fn of(message: &str) -> String {
    let (mut gist, mut has_verdict, mut is_under_verdict) = (String::new(), false, false);
    let (mut was_row, mut needed) = (false, 0);
    for line in message.split_inclusive('\n') {
        let lower = line.trim().to_ascii_lowercase();
        let is_verdict = may_give_a_verdict(&lower);
        let is_label = lower.starts_with('#')
            || lower.trim_end_matches('*').ends_with(':')
            || lower.ends_with("**");
        let is_row = lower.starts_with('|');
        let is_frame = lower.is_empty()
            || lower.starts_with("```")
            || lower.starts_with("~~~")
            || is_row && (!was_row || lower.contains("--"));
        if is_label {
            is_under_verdict = is_verdict || lower.contains("test") || lower.contains("check");
        }
        if is_verdict || is_label || is_frame || is_under_verdict {
            gist += line;
        } else if !is_row && !gist.ends_with(STAND_IN) {
            gist.extend([list_mark(line), STAND_IN]);
        }
        if is_verdict || is_under_verdict {
            needed = gist.len();
        }
        (has_verdict, was_row) = (has_verdict || is_verdict, is_row);
    }
    // What follows the last verdict gives none its meaning.
    gist.truncate(if has_verdict { needed } else { 0 });
    gist
}
