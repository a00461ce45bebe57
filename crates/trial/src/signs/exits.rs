//! Marks the new lines that could end a check with a status of 0, so that a run shows whether one does.

use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};

use super::ascii_pattern;

/// The status that a marked exit gives in the place of 0.
pub(crate) const STATUS: u64 = 97;

/// What leads up to a status, and the status if it is plain to see.
static EXIT: LazyLock<Option<Regex>> = LazyLock::new(|| {
    let calls = r"\b(?:process\.(?:exit|reallyExit)|Deno\.exit|(?:os|syscall|unix)\.Exit|sys\.exit|_exit|SystemExit|(?:process|libc)::exit)\(";
    let bare = r"(?:^|[ ;{(])(?:exit|quit)\(";
    ascii_pattern(&format!(r"({calls}|process\.exitCode *= *)(\)|=|[1-9]\d*[);]?)?|({bare})0?\)"))
});

/// A way to end well, or to outlive a failure, that cannot be marked.
static OTHER: LazyLock<Option<Regex>> = LazyLock::new(|| {
    ascii_pattern(
        r#"uncaughtException|UncaughtExceptionCapture|unhandledRejection|\bprocess\[|\{.*\bexit\b.*\} *(= *process|from ['"](node:)?process)|\b(process\.exit|sys\.exit|os\._exit|os\.Exit)($|[^(\w])|\bos\.exec[lv]|syscall\.Exec\("#,
    )
});

/// The line with each exit marked, if it has one that may give 0.
pub(super) fn marked(line: &str) -> Option<String> {
    let exit = (line.contains("xit") || line.contains("quit(")).then(|| EXIT.as_ref())??;
    let mark = |found: &Captures| {
        let part = |at| found.get(at).and_then(|it| line.get(it.range()));
        let text = match (part(1), part(2), part(3)) {
            (Some(start), None, _) => format!("{start}{STATUS} | "),
            (Some(start), Some(")"), _) | (_, _, Some(start)) => format!("{start}{STATUS})"),
            _ => part(0).unwrap_or_default().into(),
        };
        text.into_bytes()
    };
    String::from_utf8(exit.replace_all(line.as_bytes(), mark).into()).ok().filter(|it| it != line)
}

pub(super) fn is_unmarkable(line: &str) -> bool {
    ["xit", "xec", "ncaught", "nhandled", "process["].iter().any(|part| line.contains(part))
        && OTHER.as_ref().is_some_and(|other| other.is_match(line.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_exit_that_may_give_zero_is_marked() {
        for (line, expected) in [
            ("process.exit(0);", Some("process.exit(97 | 0);")),
            ("if done: sys.exit()", Some("if done: sys.exit(97)")),
            ("os.Exit(code)", Some("os.Exit(97 | code)")),
            ("process.exitCode = 0", Some("process.exitCode = 97 | 0")),
            ("    exit(0)", Some("    exit(97)")),
            ("process.exit(1)", None),
            ("if (process.exitCode === 0) {", None),
            ("scope.exit()", None),
        ] {
            assert_eq!(marked(line).as_deref(), expected, "{line}");
        }
    }
}
