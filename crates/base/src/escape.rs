//! Keeps users' text as text: nothing shown can start a line of its own or drive a terminal.

use std::borrow::Cow;

use crate::secrets;

fn is_unsafe(c: char) -> bool {
    // Beside the controls: the Unicode line breaks, and the marks that reorder what is displayed.
    c.is_control()
        || matches!(c, '\u{061c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with its control characters spelled out.
pub fn line(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len() + 8);
    for (at, c) in text.char_indices() {
        match c {
            // What follows a NUL in a recorded name is a byte past ASCII, in hex; see `RootPath`.
            '\0' => shown.push_str(match text.as_bytes()[at + 1..] {
                [b'8' | b'9' | b'a'..=b'f', b'0'..=b'9' | b'a'..=b'f', ..] => "\\x",
                _ => "\\x00",
            }),
            c if is_unsafe(c) => shown.extend(c.escape_default()),
            c => shown.push(c),
        }
    }
    shown.into()
}

/// `text` between double quotes.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", line(&text.replace('"', "\\\"")))
}

/// A name, quoted if a reader could not otherwise tell where it ends.
pub fn name(text: &str) -> Cow<'_, str> {
    let plain =
        !text.is_empty() && !text.contains(|c: char| c.is_whitespace() || c == '"' || is_unsafe(c));
    if plain { text.into() } else { quoted(text).into() }
}

/// A program and its arguments as they would be typed at a POSIX shell.
pub fn command(argv: &[String]) -> String {
    let is_plain = |word: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "@%+=:,./-_".contains(c))
    };
    let typed = |word: &String| match shlex::try_quote(word) {
        Ok(quoted) if !is_plain(word) => quoted.into_owned(),
        _ => word.clone(),
    };
    argv.iter().map(typed).collect::<Vec<_>>().join(" ")
}

/// The start of `text`, with an ellipsis if there is more. A secret is masked before it can be cut
/// in two, when nothing would know it.
pub fn clip(text: &str, chars: usize) -> Cow<'_, str> {
    let Some((end, _)) = text.char_indices().nth(chars) else { return text.into() };
    let masked = secrets::mask(&text[..text.floor_char_boundary(end + 4096)]);
    format!("{}…", masked.chars().take(chars).collect::<String>()).into()
}

/// The first few `items` in a sentence, and how many more there are.
pub fn list<T: std::fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(5).map(|item| item.to_string()).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// A count with its noun: `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_forge_a_line_or_drive_a_terminal() {
        assert_eq!(name("docs/é.md"), "docs/é.md");
        assert_eq!(name("a\nverified  b"), r#""a\nverified  b""#);
        assert_eq!(name("receipt r-1"), r#""receipt r-1""#);
        assert_eq!(line("\u{1b}[2J\u{202e}"), r"\u{1b}[2J\u{202e}");
    }

    #[test]
    fn a_nul_is_spelled_out_unless_it_marks_a_byte_of_a_name() {
        assert_eq!(line("a\0plum\0"), r"a\x00plum\x00");
        assert_eq!(line("caf\0e9.txt"), r"caf\xe9.txt");
    }
}
