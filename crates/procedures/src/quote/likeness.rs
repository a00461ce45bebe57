//! Finds the stretch of a source that a failed quotation nearly is (spec Q16).

use std::collections::HashMap;
use std::ops::Range;

use super::compared::spelling;
use super::folded::Folded;

/// A source's words, each as a number that is the same in any letter case.
pub(super) struct Words {
    ids: HashMap<String, usize>,
    all: Vec<(Range<usize>, usize)>,
}

impl Words {
    pub(super) fn of(source: &Folded<'_>) -> Self {
        let mut ids = HashMap::new();
        let numbered = |word: Range<usize>| {
            let next = ids.len();
            (word.clone(), *ids.entry(spelling(&source.text()[word])).or_insert(next))
        };
        Self { all: source.words().map(numbered).collect(), ids }
    }

    /// Slides a window over the words, counting how many of the quotation's it holds.
    pub(super) fn nearest(&self, quotation: &Folded<'_>) -> Option<Range<usize>> {
        // How many more of each word the window needs; below zero when it has some to spare.
        let mut wanted = vec![0_isize; self.ids.len()];
        let mut length = 0;
        for word in quotation.words() {
            if let Some(&id) = self.ids.get(&spelling(&quotation.text()[word])) {
                wanted[id] += 1;
            }
            length += 1;
        }
        let quoted = wanted.clone();

        let width = length + 1 + length / 8;
        let (mut shared, mut most, mut last) = (0, 0, 0);
        for (place, &(_, id)) in self.all.iter().enumerate() {
            if let Some(&(_, gone)) = place.checked_sub(width).map(|place| &self.all[place]) {
                wanted[gone] += 1;
                shared -= usize::from(wanted[gone] > 0);
            }
            shared += usize::from(wanted[id] > 0);
            wanted[id] -= 1;
            if shared > most {
                (most, last) = (shared, place);
            }
        }
        if most * 5 < length * 4 {
            return None;
        }
        let best = self.all.get((last + 1).saturating_sub(width)..=last)?;
        let (first, _) = best.iter().find(|(_, id)| quoted[*id] > 0)?;
        Some(first.start..self.all[last].0.end)
    }
}
