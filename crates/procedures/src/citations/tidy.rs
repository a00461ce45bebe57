//! Rewrites a document, line for line, so that each thing has one spelling for the Markdown parser.

use crate::{
    markdown::front_matter_len,
    script::{is_quote_mark, is_superscript, on_the_line},
};

pub(super) fn tidied(text: &str, is_markdown: bool) -> String {
    let lines =
        if text.contains('\n') { text.lines().collect() } else { Vec::from_iter(text.split('\r')) };
    // In plain text an indent sets off a quotation, and makes no code.
    let lines = lines.into_iter().map(|line| if is_markdown { line } else { line.trim_start() });
    let text: String = lines.flat_map(|line| [line, "\n"]).collect();
    let body = front_matter_len(&text).filter(|_| is_markdown).unwrap_or(0);
    let mut text: String = text[..body].matches('\n').chain([&text[body..]]).collect();
    // The last three are how some assistants cite a file: 【a.md†L2】.
    for (typed, plain) in
        [("\u{a0}", " "), ("\u{202f}", " "), ("【", "("), ("】", ")"), ("†L", "#L")]
    {
        if text.contains(typed) {
            text = text.replace(typed, plain);
        }
    }
    with_bracketed_marks(&text)
}

/// A raised number that opens a line, or follows a quote mark or a full stop, becomes `[1]`.
fn with_bracketed_marks(mut text: &str) -> String {
    let mut done = String::with_capacity(text.len());
    while let Some(at) = text.find(|c| c == '<' || is_superscript(c)) {
        done.push_str(&text[..at]);
        text = &text[at..];
        let (number, rest) = match text.strip_prefix("<sup>") {
            Some(inside) => {
                let rest = inside.trim_start_matches(|c: char| c.is_ascii_digit());
                rest.strip_prefix("</sup>")
                    .map_or(("", text), |after| (&inside[..inside.len() - rest.len()], after))
            }
            None => text.split_at(text.len() - text.trim_start_matches(is_superscript).len()),
        };
        let last = done.chars().next_back().unwrap_or('\n');
        if !number.is_empty() && (is_quote_mark(last) || matches!(last, '\n' | '.')) {
            let space = if last == '\n' { " " } else { "" };
            done.push_str(&format!(
                "[{}]{space}",
                String::from_iter(number.chars().map(on_the_line))
            ));
            text = rest;
        } else {
            let (kept, rest) = text.split_at((text.len() - rest.len()).max(1));
            done.push_str(kept);
            text = rest;
        }
    }
    done + text
}
