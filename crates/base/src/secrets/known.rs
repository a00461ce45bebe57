//! The values that this process has learnt to be secret. Like its environment, they are its own
//! throughout, so that no path to a record or a terminal can be without them.

use std::{ops::Range, path::Path, sync::RwLock};

/// A shorter value, such as `1` or `true`, is a switch, and would be found all over honest text.
const SHORTEST: usize = 6;

static VALUES: RwLock<Vec<String>> = RwLock::new(Vec::new());

pub fn learn(value: &str) {
    let Ok(mut known) = VALUES.write() else { return };
    // Output is cut into lines, so each line of a value is masked on its own.
    for line in value.lines().map(str::trim) {
        let is_a_path = || line.starts_with('/') && Path::new(line).exists();
        if line.len() >= SHORTEST && !is_a_path() && !known.iter().any(|old| old == line) {
            known.push(line.into());
        }
    }
}

pub fn any(test: impl Fn(&str) -> bool) -> bool {
    VALUES.read().is_ok_and(|known| known.iter().any(|value| test(value)))
}

/// Such as the `postgres` or `123456` of a test database, which honest text holds too.
pub fn is_common(value: &str) -> bool {
    value.len() < 12 && value.bytes().all(|byte| byte.is_ascii_lowercase())
        || value.len() < 9 && value.bytes().all(|byte| byte.is_ascii_digit())
}

/// A common value counts only where it stands alone, and so is no part of a path or a figure.
pub fn find(text: &str) -> Vec<Range<usize>> {
    let is_joined = |c: char| c.is_alphanumeric() || "_/=".contains(c);
    let stands_alone = |span: &Range<usize>| {
        let after = text[span.end..].strip_prefix('.').unwrap_or(&text[span.end..]);
        !text[..span.start].ends_with(is_joined) && !after.starts_with(is_joined)
    };
    let mut spans = Vec::new();
    for value in VALUES.read().iter().flat_map(|known| known.iter()) {
        let found = text.match_indices(&**value).map(|(at, _)| at..at + value.len());
        spans.extend(found.filter(|span| !is_common(value) || stands_alone(span)));
    }
    spans
}
