//! Where in a source a quotation is said to start (spec Q15).

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use crate::Heading;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    Anywhere,
    /// From the first line to the second, both included. The first line of a source is 1.
    Lines(u64, u64),
    /// Under a Markdown heading of this name.
    Section(String),
    /// On this page of a PDF. Its first is 1, whatever number is printed there.
    Page(u64),
}

impl Place {
    /// Each way to read `typed` as a file's name and a place in it, since a name may hold `:` or `#` too.
    pub fn split(typed: &str) -> impl Iterator<Item = (&str, Self)> {
        let numbered = typed.match_indices([':', '#']).filter_map(|(at, _)| {
            let (file, suffix) = typed.split_at(at);
            Some((file, Self::page(suffix).or_else(|| Self::line_suffix(suffix))?))
        });
        let sections = typed
            .match_indices('#')
            .map(|(at, _)| (&typed[..at], typed[at + 1..].trim_start_matches('#').trim()))
            .filter(|(_, heading)| !heading.is_empty())
            .map(|(file, heading)| (file, Self::Section(heading.into())));
        numbered.chain(sections)
    }

    /// `#page=4`, also among a viewer's other settings: `#page=4&zoom=100`.
    pub fn page(fragment: &str) -> Option<Self> {
        let mut settings = fragment.strip_prefix('#')?.split('&');
        let page: u32 = settings.find_map(|setting| setting.strip_prefix("page="))?.parse().ok()?;
        Some(Self::Page(page.into()))
    }

    /// `:22` or `:22-30`; a compiler's `:22:7`; or a forge's `#L22-L30`.
    fn line_suffix(suffix: &str) -> Option<Self> {
        let range =
            suffix.strip_prefix(":L").or(suffix.strip_prefix("#L")).or(suffix.strip_prefix(':'))?;
        let column = range.split_once(':').filter(|(_, column)| column.parse::<u32>().is_ok());
        Self::lines(&column.map_or(range, |(line, _)| line).replace("-L", "-"))
    }

    /// `22` or `22-30`.
    pub(crate) fn lines(range: &str) -> Option<Self> {
        let (from, to) = range.split_once(['-', '–']).unwrap_or((range, range));
        let (from, to): (u32, u32) = (from.parse().ok()?, to.parse().ok()?);
        Some(Self::Lines(from.min(to).into(), from.max(to).into()))
    }
}

/// The lines of each section called `name`, in order and without overlap.
pub(super) fn sections(headings: &[Heading], name: &str) -> Vec<Range<u64>> {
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
