//! A worker's text in Markdown, where nothing in it comes alive.
//!
//! It is always set as code. Backslashes would not do: GitHub looks for mentions, references and
//! addresses in the rendered text, and passes over code alone.

use receipt_base::{escape, secrets};

/// Parsers give up on a long run of backticks, and would not close the span.
const MOST_BACKTICKS: usize = 8;

/// At most `chars` of `text` on one line, and the backticks that can enclose it.
fn prepared(text: &str, chars: usize) -> (String, usize) {
    let (mut line, mut run, mut longest) = (String::new(), 0, 0);
    let masked = secrets::mask(text);
    for c in escape::clip(&escape::line(&escape::clip(&masked, chars)), chars).chars() {
        run = if c == '`' { run + 1 } else { 0 };
        if run > MOST_BACKTICKS {
            line.push(' ');
            run = 1;
        }
        longest = run.max(longest);
        line.push(c);
    }
    (line, longest + 1)
}

pub fn span(text: &str, chars: usize) -> String {
    let (line, backticks) = prepared(text, chars);
    let fence = "`".repeat(backticks);
    match line.trim() {
        "" => "` `".into(),
        line if backticks == 1 => format!("`{line}`"),
        line => format!("{fence} {line} {fence}"),
    }
}

/// Parsers disagree on whether a bar after a backslash ends a cell, so that one is shown broken.
pub fn cell(text: &str, chars: usize) -> String {
    span(text, chars).replace("\\|", "\\¦").replace('|', "\\|")
}

/// The last `lines` of `text`, as a block of its own.
pub fn block(text: &str, lines: usize, chars: usize) -> String {
    let text = secrets::mask(text).replace('\t', "    ");
    let mut last: Vec<_> = text.lines().rev().take(lines).map(|it| prepared(it, chars)).collect();
    last.reverse();
    let fence = "`".repeat(last.iter().map(|(_, backticks)| *backticks).fold(3, usize::max));
    let body: String = last.iter().flat_map(|(line, _)| [line, "\n"]).collect();
    format!("{fence}text\n{body}{fence}\n")
}
