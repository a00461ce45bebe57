//! Where in a source a quotation is said to start (spec Q15).

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use crate::markdown::{Heading, outline};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    Anywhere,
    /// From the first line to the second, both included. The first line of a source is 1.
    Lines(u64, u64),
    /// Under a Markdown heading of this name.
    Section(String),
}

impl Place {
    /// The bytes of `source` that are in this place, and a note if there is no such place.
    pub(super) fn ranges(&self, source: &str) -> (Vec<Range<usize>>, Option<String>) {
        let lines = match self {
            Self::Anywhere => return (std::iter::once(0..source.len()).collect(), None),
            Self::Lines(from, to) => std::iter::once(*from..to.saturating_add(1)).collect(),
            Self::Section(name) => sections(&outline(source), name),
        };
        let note = match self {
            Self::Section(name) if lines.is_empty() => Some(format!("no heading is named: {name}")),
            _ => None,
        };

        let mut breaks = memchr::memchr_iter(b'\n', source.as_bytes());
        let (mut line, mut at) = (1, 0);
        let mut start_of = |wanted| {
            while line < wanted && at < source.len() {
                at = breaks.next().map_or(source.len(), |at| at + 1);
                line += 1;
            }
            at
        };
        (lines.iter().map(|lines| start_of(lines.start)..start_of(lines.end)).collect(), note)
    }
}

/// The lines of each section called `name`, in order and without overlap.
fn sections(headings: &[Heading], name: &str) -> Vec<Range<u64>> {
    // "C++" and "C#" have one anchor, so a heading's own text comes first.
    let is_exact = headings.iter().any(|heading| heading.text == name);
    let wanted = anchor(name);
    let is_named = |heading: &Heading| {
        if is_exact {
            heading.text == name
        } else {
            !wanted.is_empty() && anchor(&heading.text) == wanted
        }
    };
    let mut sections = Vec::new();
    let mut rest = headings.iter().peekable();
    while let Some(heading) = rest.find(|heading| is_named(heading)) {
        while rest.next_if(|next| next.level > heading.level).is_some() {}
        sections.push(heading.line..rest.peek().map_or(u64::MAX, |next| next.line));
    }
    sections
}

fn anchor(text: &str) -> String {
    text.nfc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}
