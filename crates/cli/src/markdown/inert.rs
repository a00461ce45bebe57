//! A worker's text in Markdown, where nothing in it comes alive.
//!
//! All but plain words are set as code. Backslashes would not do: GitHub looks for mentions, references and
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

/// A sentence that may hold a worker's text. What it quotes is code, as is each word that is not plain.
pub fn prose(text: &str, chars: usize) -> String {
    let line = prepared(text, chars).0;
    let (mut rest, mut words) = (line.trim(), Vec::<String>::new());
    while !rest.is_empty() {
        let (open, inner) = rest.split_at(usize::from(rest.starts_with('(')));
        let quotation = quotation(inner);
        let from = quotation.map_or(0, |quoted| quoted.len() + 2);
        let end = inner[from..].find(' ').map_or(inner.len(), |at| from + at);
        let word = inner[..end].trim_end_matches(STOPS);
        let stops = &inner[word.len()..end];
        // A number that starts a line would start a list.
        let starts_a_list = words.is_empty() && word.starts_with(|c: char| c.is_ascii_digit());
        words.push(match quotation {
            Some(quoted) => format!("{open}{}{stops}", span(quoted, chars)),
            None if word.is_empty() => span(&rest[..open.len() + end], chars),
            None if is_plain(word) && !starts_a_list => format!("{open}{word}{stops}"),
            None => format!("{open}{}{stops}", span(word, chars)),
        });
        rest = inner[end..].trim_start();
    }
    words.join(" ")
}

const STOPS: [char; 5] = [',', '.', ';', ':', ')'];

/// What `text` starts with between backticks or quotation marks, if a word ends there.
fn quotation(text: &str) -> Option<&str> {
    let mark = text.chars().next().filter(|c| matches!(c, '`' | '"'))?;
    let (quoted, after) = text[1..].split_once(mark)?;
    let ends = after.trim_start_matches(STOPS).chars().next().is_none_or(|c| c == ' ');
    (ends && !quoted.is_empty()).then_some(quoted)
}

/// Letters or a short number. GitHub links seven hexadecimal digits to a commit.
fn is_plain(word: &str) -> bool {
    let is_letters =
        |part: &str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_alphabetic());
    let is_hash = |part: &str| part.len() >= 7 && part.bytes().all(|it| it.is_ascii_hexdigit());
    word.split(['-', '\'']).all(|part| is_letters(part) && !is_hash(part))
        || word.bytes().all(|it| it.is_ascii_digit()) && !is_hash(word)
}

pub fn cell(text: &str, chars: usize) -> String {
    in_cell(&span(text, chars))
}

/// Parsers disagree on whether a bar after a backslash ends a cell, so that one is shown broken.
pub fn in_cell(markdown: &str) -> String {
    markdown.replace("\\|", "\\¦").replace('|', "\\|")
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
