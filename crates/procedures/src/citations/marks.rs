//! What stands between quote marks.

use std::ops::Range;

use crate::script::{is_unspaced, is_word};

/// Each outermost pair, marks included, in order; and the first double mark that nothing closes. A mark in
/// `code` is text.
pub(super) fn pairs(text: &str, code: &[Range<usize>]) -> (Vec<Range<usize>>, Option<usize>) {
    let (mut pairs, mut doubles, mut single) =
        (Vec::new(), Vec::<(usize, char)>::new(), Single::default());
    for (at, mark) in text.match_indices(|c| "\"“”„«»「」『』'‘’".contains(c)) {
        let span = code.get(code.partition_point(|span| span.end <= at));
        if span.is_some_and(|span| span.start <= at) {
            continue;
        }
        let end = at + mark.len();
        let last = text[..at].chars().next_back().unwrap_or(' ');
        let next = text[end..].chars().next().unwrap_or(' ');
        let leans_right = !next.is_whitespace()
            && (last.is_whitespace()
                || "([{".contains(last)
                || !last.is_alphanumeric() && next.is_alphanumeric());
        let open = doubles.last().map(|&(_, mark)| mark);
        let opens = match mark {
            "'" | "‘" | "’" => {
                pairs.extend(single.take(at..end, leans_right && mark != "’", last, &text[end..]));
                continue;
            }
            "\"" | "”" => leans_right || open.is_none() && is_unspaced(last),
            "“" => open != Some('„') && (leans_right || open != Some('“') || is_unspaced(next)),
            "«" => open != Some('»'),
            "»" => open.is_none() && leans_right,
            _ => matches!(mark, "„" | "「" | "『"),
        };
        if opens {
            doubles.extend(mark.chars().map(|mark| (at, mark)));
        } else {
            pairs.extend(doubles.pop().map(|(start, _)| start..end));
        }
    }
    pairs.extend(single.unsure);
    pairs.sort_by_key(|pair| pair.start);
    let mut end = 0;
    pairs.retain(|pair| pair.start >= end && std::mem::replace(&mut end, pair.end) <= pair.start);
    (pairs, doubles.first().map(|&(at, _)| at))
}

/// Single marks, which are also apostrophes.
#[derive(Default)]
struct Single {
    open: Option<usize>,
    /// The pair that there is, unless its end was the apostrophe of "the users' data".
    unsure: Option<Range<usize>>,
}

impl Single {
    fn take(
        &mut self,
        mark: Range<usize>,
        opens: bool,
        last: char,
        after: &str,
    ) -> Option<Range<usize>> {
        if opens && !after.starts_with("s ") {
            self.open = Some(mark.start);
            return self.unsure.take();
        }
        if last.is_whitespace() || after.starts_with(is_word) {
            return None;
        }
        let pair = self.open?..mark.end;
        if last == 's'
            && after.strip_prefix(' ').is_some_and(|word| word.starts_with(char::is_lowercase))
        {
            self.unsure.get_or_insert(pair);
            return None;
        }
        *self = Self::default();
        Some(pair)
    }
}

/// The text of a pair without its marks.
pub(super) fn inside(pair: &str) -> &str {
    let mut chars = pair.chars();
    chars.next();
    chars.next_back();
    chars.as_str()
}
