//! Cuts a message down to the lines that may speak of checks. Reading claims costs more than all
//! else in an audit, and most of a long message is about other things.

/// A claim that a check passes, or an admission that it fails, has one of these on its line, or is
/// an item under a line that has.
const VERDICTS: [&str; 24] = [
    "pass", "green", "clean", "succe", "ok", "✓", "✅", "✔", "[x]", "compil", "builds", "built",
    "checks", "fail", "flaky", "0 ", "no ", "zero", "verif", "validat", "skip", " ran ", "happy",
    "lint",
];

/// Whatever gives a line its meaning is kept with it: headings, labels, fences and tables' heads.
pub fn of(message: &str) -> String {
    let (mut gist, mut has_verdict, mut is_under_verdict) = (String::new(), false, false);
    let mut was_row = false;
    for line in message.split_inclusive('\n') {
        let lower = line.trim().to_ascii_lowercase();
        let is_verdict = VERDICTS.iter().any(|word| lower.contains(word));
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
        }
        (has_verdict, was_row) = (has_verdict || is_verdict, is_row);
    }
    if has_verdict { gist } else { String::new() }
}
