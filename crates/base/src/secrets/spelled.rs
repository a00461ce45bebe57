//! The secrets that a text shows to be such, by what stands before them.

use std::ops::Range;

use super::names::{self, is_name_byte};

/// Text with none of these spells no secret, but in a URL or in JSON.
pub const SIGNS: [&str; 4] = ["=", "--", ": ", "-u "];

/// How the tokens of some services start, which so need no name before them.
pub const ISSUED: [&str; 9] =
    ["ghp_", "gho_", "ghs_", "github_pat_", "glpat-", "sk-ant-", "sk-proj-", "sk_live_", "xoxb-"];

pub fn find(text: &str) -> Vec<Range<usize>> {
    let (bytes, mut spans) = (text.as_bytes(), Vec::new());
    let mut at = 0;
    while at < bytes.len() {
        let length = bytes[at..].iter().take_while(|byte| is_name_byte(**byte)).count();
        let end = at + length;
        let found = (length > 0).then(|| secret_after(text, at..end)).flatten();
        at = found.as_ref().map_or(end + 1, |span| span.end);
        spans.extend(found);
    }
    spans
}

/// Whether `value` is a secret, where it is given to the variable, flag or setting `name`.
pub fn is_secret(name: &str, value: &str) -> bool {
    // `$TOKEN` names a secret and holds none.
    let is_literal = !value.is_empty() && !value.starts_with(['$', '`', '=']);
    is_literal
        && match name {
            "-u" | "--user" => value.split_once(':').is_some_and(|(_, last)| is_opaque(last)),
            _ => names::is_surely_secret(name) || is_opaque(value) && names::may_be_secret(name),
        }
}

/// Such as a generated token, and unlike a word, a number or an expression.
fn is_opaque(value: &str) -> bool {
    value.len() >= 8
        && value.contains(|c: char| c.is_ascii_digit())
        && value.contains(|c: char| c.is_ascii_alphabetic())
        && !value.contains(['(', '[', ' '])
}

fn secret_after(text: &str, word: Range<usize>) -> Option<Range<usize>> {
    let (before, name, rest) = (&text[..word.start], &text[word.clone()], &text[word.end..]);
    if name.len() >= 24 && is_opaque(name) && ISSUED.iter().any(|start| name.starts_with(start)) {
        return Some(word);
    }
    if let Some(address) = rest.strip_prefix("://") {
        return credentials(name, address).map(|end| word.end + 3..word.end + 3 + end);
    }
    let is_scheme = matches!(name, "Bearer" | "Basic" | "token")
        && before.trim_end().ends_with("uthorization:");
    let value = match ["=", ": ", "\":"].iter().find_map(|sign| rest.strip_prefix(sign)) {
        Some(value) if rest.starts_with('=') => value,
        Some(value) => value.trim_start_matches(' '),
        None if rest.starts_with(' ') && (is_scheme || name.starts_with('-')) => {
            Some(rest.trim_start_matches([' ', '\\', '\n']))
                .filter(|value| !value.starts_with('-'))?
        }
        None => return None,
    };
    let is_login = matches!(name, "-u" | "--user");
    if !(is_scheme || is_login || names::may_be_secret(name) || names::is_surely_secret(name)) {
        return None;
    }
    let span = value_at(text, text.len() - value.len());
    let is_asked = before.ends_with(['?', '&', '#']) && names::is_secret(name);
    is_secret(if is_scheme || is_asked { "SECRET" } else { name }, &text[span.clone()])
        .then_some(span)
}

/// The length of what stands before the `@` of an address. `ssh://git@host` names only a user.
fn credentials(scheme: &str, address: &str) -> Option<usize> {
    let ends = |c: char| c.is_whitespace() || "/?#\"<>`".contains(c);
    let length = address[..address.find(ends).unwrap_or(address.len())].rfind('@')?;
    let user = &address[..length];
    let is_secret = user.contains(':') || scheme.to_ascii_lowercase().starts_with("http");
    (is_secret && !user.is_empty() && !user.contains(['$', '{'])).then_some(length)
}

fn value_at(text: &str, start: usize) -> Range<usize> {
    /// More than any key, and little enough that text of nothing but names is read in linear time.
    const LONGEST: usize = 8192;

    let quote = text[start..].chars().next().filter(|c| matches!(c, '"' | '\''));
    let start = start + usize::from(quote.is_some());
    let ends = |c: char| match quote {
        Some(quote) => c == quote || c == '\n',
        None => c.is_whitespace() || "\"'`;&|),".contains(c),
    };
    let value = &text[start..text.floor_char_boundary(start + LONGEST)];
    start..start + value.find(ends).unwrap_or(value.len())
}
