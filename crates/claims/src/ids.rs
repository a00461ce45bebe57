//! Finding receipt ids in running text, mistyped ones included.

use std::collections::HashSet;

/// The receipt ids in `text`: distinct, in order, in lower case.
///
/// A near miss that is plainly meant as an id is one too, so that it fails as unknown and does not
/// pass unseen.
pub fn cited(text: &str) -> Vec<String> {
    let bytes = text.as_bytes();
    let mut seen = HashSet::new();
    memchr::memchr_iter(b'-', bytes)
        .filter_map(|dash| dash.checked_sub(1))
        .filter(|&start| !ends_in_a_word(&bytes[..start]))
        .filter_map(|start| leading(text.get(start..)?))
        .map(str::to_ascii_lowercase)
        .filter(|id| seen.insert(id.clone()))
        .collect()
}

/// The last letter of an escape, such as `\n` or a colour code, is no part of a word.
fn ends_in_a_word(before: &[u8]) -> bool {
    match before {
        [.., b'\\', b'n' | b'r' | b't'] => false,
        [code @ .., b'm' | b'K'] => {
            code.iter().rev().take(20).find(|byte| !b"0123456789;".contains(byte)) != Some(&b'[')
        }
        _ => before.last().is_some_and(u8::is_ascii_alphanumeric),
    }
}

/// The id that `text` starts with.
pub(crate) fn leading(text: &str) -> Option<&str> {
    let rest = text.strip_prefix(['r', 'R'])?.strip_prefix('-')?;
    let length = rest.bytes().take(23).take_while(u8::is_ascii_alphanumeric).count();
    let (digits, after) = rest.split_at(length);
    let strays = digits.bytes().filter(|byte| !byte.is_ascii_hexdigit()).count();
    let shortened = length < 20 && (after.starts_with('…') || after.starts_with("..."));
    ((18..=22).contains(&length) && strays <= 1 && !shortened).then(|| &text[..2 + length])
}
