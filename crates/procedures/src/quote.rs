//! Procedure `quote`, version 1: whether a source says what a quotation says it does
//! (`spec/procedures/quote.md`).

mod folded;
mod lead;
mod likeness;
mod markup;
mod matching;
mod negation;
mod place;
mod script;
#[cfg(test)]
mod tests;

use std::ops::Range;

use folded::Folded;
use markup::{Markup, Role};
use matching::{Matches, Part};
use negation::Negations;
pub use place::Place;

const MAX_GAPS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Verified,
    Partial,
    Absent,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    pub outcome: Outcome,
    /// Where the match, or what is nearly one, starts.
    pub line: Option<u64>,
    /// Each is one short line. Text from the source is in it unescaped.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadQuotation {
    #[error("the quotation has no letter or digit in it")]
    Empty,
    #[error("the quotation has more than {MAX_GAPS} gaps")]
    TooManyGaps,
}

#[derive(Clone, Debug)]
pub struct Quotation {
    text: String,
    /// What lies between the gaps, without markup. Never empty.
    parts: Vec<Part>,
    /// The whole, with its markup and dots.
    literal: Part,
    link_targets: Vec<String>,
}

impl Quotation {
    pub fn new(text: &str) -> Result<Self, BadQuotation> {
        let text = text.trim_matches(|c: char| c.is_whitespace() || script::is_quote_mark(c));
        let markup = Markup::of(text, Role::Quotation);
        let folded = Folded::new(text, &markup);
        if !folded.text().contains(char::is_alphanumeric) {
            return Err(BadQuotation::Empty);
        }
        let parts = matching::parts(folded.text());
        if parts.len() > MAX_GAPS + 1 {
            return Err(BadQuotation::TooManyGaps);
        }
        Ok(Self {
            text: text.to_owned(),
            parts,
            literal: Part::whole(Folded::new(text, &Markup::default()).text()),
            link_targets: markup.link_targets().map(str::to_owned).collect(),
        })
    }

    /// The same for two quotations that differ only in what makes no difference.
    pub fn key(&self) -> String {
        self.parts.iter().map(Part::key).collect::<Vec<_>>().join(" ... ")
    }

    /// Whether `cited` is this quotation, or a faithful part of it.
    pub fn backs(&self, cited: &str) -> bool {
        Self::new(cited).is_ok_and(|cited| {
            (cited.key() == self.key() && cited.link_targets == self.link_targets)
                || cited.find(&self.text, &Place::Anywhere).outcome == Outcome::Verified
        })
    }

    pub fn find(&self, source: &str, place: &Place) -> Found {
        let (ranges, note) = place.ranges(source);
        let mut found = self.find_within(source, &ranges);
        found.notes.extend(note);
        found
    }

    fn find_within(&self, source: &str, ranges: &[Range<usize>]) -> Found {
        let markup = Markup::of(source, Role::Source);
        let plain = Folded::new(source, &markup);
        let negations = (self.parts.len() > 1).then(|| Negations::of(&plain));
        let fault = |gap: &Range<usize>| {
            if plain.breaks_paragraph(gap) {
                Some("a gap may not cross into another paragraph")
            } else if negations.as_ref().is_some_and(|negations| negations.lost_in(gap)) {
                Some("a gap may not leave out a negation")
            } else {
                None
            }
        };
        let links_agree = markup.admits(&self.link_targets);
        let is_edge = |at| links_agree && plain.is_edge(at);
        let matches = Matches::of(&self.parts, &plain, is_edge, |gap| fault(gap).is_none());
        let negation_before = |at| lead::negation_before(&plain, at);
        if let Some(spans) = matches.first_within(ranges, |at| negation_before(at).is_none()) {
            return report(Outcome::Verified, &plain, &spans);
        }

        let literal = Folded::new(source, &Markup::default());
        let in_plain = |at| plain.position(literal.origin(at));
        // Markup inside a word makes no edge: "safe" is not in "un**safe**".
        let is_literal_edge = |at| literal.is_edge(at) && plain.is_edge(in_plain(at));
        let whole = std::slice::from_ref(&self.literal);
        let copies = Matches::of(whole, &literal, is_literal_edge, |_| true);
        let is_whole = |at| negation_before(in_plain(at)).is_none();
        if let Some(spans) = copies.first_within(ranges, is_whole) {
            return report(Outcome::Verified, &literal, &spans);
        }

        for (matches, folded) in [(matches, &plain), (copies, &literal)] {
            if let Some(spans) = matches.first_within(ranges, |_| true).or_else(|| matches.first())
            {
                let mut found = report(Outcome::Partial, folded, &spans);
                let (origin, line) = (folded.origin(spans[0].start), folded.line(spans[0].start));
                let note = match negation_before(plain.position(origin)) {
                    Some(words) => format!(
                        "it leaves out a negation; just before it the source has: {}",
                        plain.excerpt(&words).replace(['*', '_', '`'], "")
                    ),
                    None => format!("the text is real, but is at line {line}"),
                };
                found.notes.insert(0, note);
                return found;
            }
        }
        if self.parts.len() > 1
            && let Some(spans) = Matches::of(&self.parts, &plain, is_edge, |_| true).first()
        {
            let mut found = report(Outcome::Partial, &plain, &spans);
            found.notes.splice(..0, gaps(&spans).find_map(|gap| fault(&gap)).map(str::to_owned));
            return found;
        }
        self.nearest(&plain)
    }

    fn nearest(&self, source: &Folded<'_>) -> Found {
        let quotation = Folded::new(&self.text, &Markup::of(&self.text, Role::Quotation));
        let Some(span) = likeness::nearest(&quotation, source) else {
            return Found { outcome: Outcome::Absent, line: None, notes: Vec::new() };
        };
        let line = source.line(span.start);
        let notes = vec![format!("line {line} says: {}", source.excerpt_in_context(&span))];
        Found { outcome: Outcome::Partial, line: Some(line), notes }
    }
}

fn gaps(spans: &[Range<usize>]) -> impl Iterator<Item = Range<usize>> {
    spans.windows(2).map(|pair| pair[0].end..pair[1].start)
}

/// `spans` says where each part matched, and is never empty.
fn report(outcome: Outcome, source: &Folded<'_>, spans: &[Range<usize>]) -> Found {
    let start = spans[0].start;
    let left_out = gaps(spans)
        .map(|gap| source.excerpt(&gap))
        .filter(|text| !text.is_empty())
        .map(|text| format!("... leaves out: {text}"));
    Found { outcome, line: Some(source.line(start)), notes: left_out.collect() }
}
