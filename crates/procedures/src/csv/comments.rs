//! The `#` lines that open a file, and which of them are comments (spec C10).
//!
//! A header or a row may start with `#` too, so a line that splits as the table does is kept.

use super::records::Splitter;

pub(super) fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'))
}

/// The leading lines that are blank or start with `#`, and the text below them.
pub(super) fn split(text: &[u8]) -> (&[u8], &[u8]) {
    let leads = |line: &&[u8]| line.starts_with(b"#") || line.trim_ascii().is_empty();
    text.split_at(lines(text).take_while(leads).map(<[u8]>::len).sum())
}

/// Where the last comment in `opening` ends, above a table of `width` fields.
pub(super) fn end(opening: &[u8], delimiter: u8, width: u64) -> usize {
    let is_comment = |line: &[u8]| match line {
        [b'#', second, ..] if *second == delimiter && delimiter != b' ' => false,
        _ if width == 1 => matches!(line, b"#" | [b'#', b' ' | b'#', ..]),
        _ => {
            let is_prose = line.starts_with(b"# ") && line.windows(2).any(|pair| pair == b", ");
            let mut splitter = Splitter::new(delimiter);
            is_prose || splitter.feed(line, |_| {}).is_err() || splitter.pending().fields != width
        }
    };
    let (mut at, mut end) = (0, 0);
    for line in lines(opening) {
        let content = line.strip_suffix(b"\n").or(line.strip_suffix(b"\r")).unwrap_or(line);
        if content.starts_with(b"#") && is_comment(content) {
            end = at + content.len();
        }
        at += line.len();
    }
    end
}
