//! A source's text, and all that is worked out about it: once, and only when a quotation needs it.

use std::{ops::Range, sync::OnceLock};

use super::{
    folded::Folded,
    likeness::Words,
    markup::{Markup, Role},
    nearby::{Letters, Window},
    negation::Negations,
    place::{self, Place},
    rules::{Medium, Rules},
};
use crate::{definitions::Version, figures::Heading, markdown::outline};

pub struct Source<'a> {
    text: &'a str,
    rules: Rules,
    /// Where in `text` each line or page of the file starts, if those are not the lines of `text`.
    numbers: Option<&'a [(usize, u64)]>,
    line_breaks: OnceLock<Vec<usize>>,
    headings: OnceLock<Vec<Heading>>,
    letters: Letters<'a>,
    markup: OnceLock<Markup<'a>>,
    plain: OnceLock<Folded<'a>>,
    literal: OnceLock<Folded<'a>>,
    negations: OnceLock<Negations>,
    words: OnceLock<Words>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str, version: Version, medium: Medium) -> Self {
        Self {
            text,
            rules: Rules { version, medium },
            numbers: None,
            line_breaks: OnceLock::new(),
            headings: OnceLock::new(),
            letters: Letters::of(text),
            markup: OnceLock::new(),
            plain: OnceLock::new(),
            literal: OnceLock::new(),
            negations: OnceLock::new(),
            words: OnceLock::new(),
        }
    }

    /// Text that was taken out of a file: each offset starts that line of it, or in a PDF that page.
    pub fn numbered(self, numbers: &'a [(usize, u64)]) -> Self {
        Self { numbers: Some(numbers), ..self }
    }

    pub(super) fn part(&self, range: Range<usize>) -> Self {
        Self::new(&self.text[range], self.rules.version, self.rules.medium)
    }

    fn line_breaks(&self) -> &[usize] {
        self.line_breaks.get_or_init(|| memchr::memchr_iter(b'\n', self.text.as_bytes()).collect())
    }

    /// As the metric `lines` counts them.
    pub fn lines(&self) -> u64 {
        let is_unended = !self.text.is_empty() && !self.text.ends_with('\n');
        self.line_breaks().len() as u64 + u64::from(is_unended)
    }

    pub(super) fn number_at(&self, offset: usize) -> Option<u64> {
        match self.numbers {
            Some(numbers) => numbers[..numbers.partition_point(|&(at, _)| at <= offset)]
                .last()
                .map(|last| last.1),
            None => Some(self.line_breaks().partition_point(|&at| at < offset) as u64 + 1),
        }
    }

    /// What a note calls the place of `offset`.
    pub(super) fn name_of(&self, offset: usize) -> String {
        match self.number_at(offset) {
            Some(page) if self.rules.medium == Medium::Pdf => format!("page {page}"),
            Some(line) => format!("line {line}"),
            None => "the page".into(),
        }
    }

    /// The bytes that are in `place`, and a note if there is no such place.
    pub(super) fn ranges(&self, place: &Place) -> (Vec<Range<usize>>, Option<String>) {
        let (numbers, note) = match place {
            Place::Anywhere => return (std::iter::once(0..self.text.len()).collect(), None),
            Place::Lines(from, to) => {
                (std::iter::once(*from..to.saturating_add(1)).collect(), None)
            }
            Place::Page(page) if self.rules.medium == Medium::Pdf => {
                (std::iter::once(*page..page.saturating_add(1)).collect(), None)
            }
            Place::Page(_) => (Vec::new(), Some("only a PDF has pages".into())),
            Place::Section(name) => {
                let lines = place::sections(self.headings.get_or_init(|| outline(self.text)), name);
                let note = lines.is_empty().then(|| format!("no heading is named: {name}"));
                (lines, note)
            }
        };
        (numbers.iter().flat_map(|numbers| self.bytes_of(numbers)).collect(), note)
    }

    fn bytes_of(&self, wanted: &Range<u64>) -> Vec<Range<usize>> {
        let Some(numbers) = self.numbers else {
            let start_of = |line: u64| match line.checked_sub(2).map(usize::try_from) {
                None => 0,
                Some(index) => index
                    .ok()
                    .and_then(|index| self.line_breaks().get(index))
                    .map_or(self.text.len(), |at| at + 1),
            };
            return std::iter::once(start_of(wanted.start)..start_of(wanted.end)).collect();
        };
        let ends = numbers.iter().skip(1).map(|next| next.0).chain([self.text.len()]);
        let parts = numbers.iter().zip(ends).filter(|((_, number), _)| wanted.contains(number));
        parts.map(|(&(start, _), end)| start..end).collect()
    }

    /// The stretches in which a true quotation that starts in `ranges` most likely lies.
    pub(super) fn windows(&self, quotation: &str, ranges: &[Range<usize>]) -> Vec<Window> {
        if self.rules.since_2() { self.letters.windows(quotation, ranges) } else { Vec::new() }
    }

    pub(super) fn markup(&self) -> &Markup<'a> {
        self.markup.get_or_init(|| Markup::of(self.text, Role::Source, self.rules))
    }

    /// Folded, and without its markup.
    pub(super) fn plain(&self) -> &Folded<'a> {
        self.plain.get_or_init(|| Folded::new(self.text, self.markup(), self.rules))
    }

    /// Folded, with its markup as text.
    pub(super) fn literal(&self) -> &Folded<'a> {
        self.literal.get_or_init(|| Folded::new(self.text, &Markup::default(), self.rules))
    }

    pub(super) fn negations(&self) -> &Negations {
        self.negations.get_or_init(|| Negations::of(self.plain()))
    }

    pub(super) fn words(&self) -> &Words {
        self.words.get_or_init(|| Words::of(self.plain()))
    }
}
