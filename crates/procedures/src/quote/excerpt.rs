//! What a note shows of a source.

use std::ops::Range;

use super::folded::Folded;

impl Folded<'_> {
    /// The source's own text for `span`.
    pub(super) fn excerpt(&self, span: &Range<usize>) -> String {
        abridge(&self.source()[self.origin(span.start)..self.origin(span.end)])
    }

    /// The same with the words round it on its lines, since the one that differs may be there.
    pub(super) fn excerpt_in_context(&self, span: &Range<usize>) -> String {
        const WORDS: usize = 5;
        let (start, end) = (self.origin(span.start), self.origin(span.end));
        let before = self.source()[..start].rsplit('\n').next().unwrap_or_default();
        let after = self.source()[end..].split('\n').next().unwrap_or_default();
        // Where there are no spaces to count, bytes bound it.
        let before = &before[before.ceil_char_boundary(before.len().saturating_sub(12 * WORDS))..];
        let after = &after[..after.floor_char_boundary(12 * WORDS)];
        let lead =
            before.rmatch_indices(' ').nth(WORDS).map_or(before.len(), |(at, _)| before.len() - at);
        let trail = after.match_indices(' ').nth(WORDS).map_or(after.len(), |(at, _)| at);
        abridge(&self.source()[start - lead..end + trail])
    }
}

/// `text` on one line, less its middle if it is long.
fn abridge(text: &str) -> String {
    const END_BYTES: usize = 120;
    let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    if text.len() <= 3 * END_BYTES {
        return one_line(text);
    }
    let (head, rest) = text.split_at(text.floor_char_boundary(END_BYTES));
    let (middle, tail) = rest.split_at(rest.ceil_char_boundary(rest.len() - END_BYTES));
    format!("{} [{} more characters] {}", one_line(head), middle.chars().count(), one_line(tail))
}
