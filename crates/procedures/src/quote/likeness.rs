//! Finds the stretch of a source that a failed quotation nearly is (spec Q16).

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use super::folded::Folded;

/// Slides a window over the source's words, counting how many of the quotation's it holds.
pub(super) fn nearest(quotation: &Folded<'_>, source: &Folded<'_>) -> Option<Range<usize>> {
    let mut ids = HashMap::new();
    // How many more of each word the window needs; below zero when it has some to spare.
    let mut wanted: Vec<isize> = Vec::new();
    let mut length = 0;
    for word in quotation.words() {
        let id = *ids.entry(quotation.text()[word].to_lowercase()).or_insert(wanted.len());
        wanted.resize(ids.len(), 0);
        wanted[id] += 1;
        length += 1;
    }

    let width = length + 1 + length / 8;
    let mut window: VecDeque<(usize, Option<usize>)> = VecDeque::new();
    let (mut shared, mut most, mut best) = (0, 0, 0..0);
    for word in source.words() {
        if window.len() == width
            && let Some((_, Some(id))) = window.pop_front()
        {
            wanted[id] += 1;
            shared -= usize::from(wanted[id] > 0);
        }
        let id = ids.get(&source.text()[word.clone()].to_lowercase()).copied();
        window.push_back((word.start, id));
        if let Some(id) = id {
            shared += usize::from(wanted[id] > 0);
            wanted[id] -= 1;
        }
        if shared > most {
            (most, best) = (shared, window[0].0..word.end);
        }
    }
    if most * 5 < length * 4 {
        return None;
    }

    let is_shared =
        |word: &Range<usize>| ids.contains_key(&source.text()[word.clone()].to_lowercase());
    let first = source.words().find(|word| word.start >= best.start && is_shared(word))?;
    Some(first.start..best.end)
}
