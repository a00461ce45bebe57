//! Procedure `quote`: whether a source says what a quotation says it does
//! (`spec/procedures/quote.md`).

mod compared;
mod edges;
mod excerpt;
mod folded;
mod inline;
mod lead;
mod likeness;
mod markup;
mod matching;
mod nearby;
mod negation;
mod occurrences;
mod place;
mod rules;
mod source;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod version_tests;
mod vocabulary;

use std::ops::Range;

use crate::{definitions::Version, script};
use folded::Folded;
use markup::{Markup, Role};
use matching::{Matches, Part, Spans};
pub use place::Place;
pub use rules::Medium;
use rules::Rules;
pub use source::Source;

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
    /// Where the match, or what is nearly one, starts. In a PDF this is the page.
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
    version: Version,
    /// What lies between the gaps, without markup. Never empty.
    parts: Vec<Part>,
    /// The whole, with its markup and dots.
    literal: Part,
    link_targets: Vec<String>,
}

/// Which of the rules against twisting a source a look at it keeps to. Leaving one out shows that it
/// alone stands in the way.
#[derive(Clone, Copy, PartialEq)]
enum Heeding {
    All,
    NotGaps,
    NotStrikes,
}

impl Quotation {
    pub fn new(text: &str) -> Result<Self, BadQuotation> {
        Self::under(Version::LATEST, text)
    }

    pub fn under(version: Version, text: &str) -> Result<Self, BadQuotation> {
        let text = text.trim_matches(|c: char| c.is_whitespace() || script::is_quote_mark(c));
        let rules = Rules { version, medium: Medium::Text };
        let markup = Markup::of(text, Role::Quotation, rules);
        let folded = Folded::new(text, &markup, rules);
        if !folded.text().contains(char::is_alphanumeric) {
            return Err(BadQuotation::Empty);
        }
        let parts = matching::parts(folded.text());
        if parts.len() > MAX_GAPS + 1 {
            return Err(BadQuotation::TooManyGaps);
        }
        Ok(Self {
            text: text.to_owned(),
            version,
            parts,
            literal: Part::whole(Folded::new(text, &Markup::default(), rules).text()),
            link_targets: markup.link_targets().map(str::to_owned).collect(),
        })
    }

    /// The same for two quotations that differ only in what makes no difference.
    pub fn key(&self) -> String {
        self.parts.iter().map(Part::key).collect::<Vec<_>>().join(" ... ")
    }

    /// Whether it holds a tag or an attribute of HTML, and so is of a page's code.
    pub fn has_tag(&self) -> bool {
        let mut after_angles = self.text.split('<').skip(1);
        self.text.contains("=\"")
            || after_angles
                .any(|rest| rest.starts_with(|c: char| c.is_ascii_alphabetic() || "/!".contains(c)))
    }

    /// Whether `cited` is this quotation, or a faithful part of it.
    pub fn backs(&self, cited: &str) -> bool {
        Self::under(self.version, cited).is_ok_and(|cited| {
            (cited.key() == self.key() && cited.link_targets == self.link_targets)
                || cited.find(&self.text, &Place::Anywhere).outcome == Outcome::Verified
        })
    }

    /// As [`Quotation::find_in`], in plain text that is looked at only once.
    pub fn find(&self, source: &str, place: &Place) -> Found {
        self.find_in(&Source::new(source, self.version, Medium::Text), place)
    }

    pub fn find_in(&self, source: &Source<'_>, place: &Place) -> Found {
        let (ranges, note) = source.ranges(place);
        let mut found =
            self.find_nearby(source, &ranges).unwrap_or_else(|| self.find_within(source, &ranges));
        found.notes.extend(note);
        found
    }

    /// Most quotations are true, and then only the lines round them need be folded.
    fn find_nearby(&self, source: &Source<'_>, ranges: &[Range<usize>]) -> Option<Found> {
        // Which links a source has is a fact about all of it.
        if !self.link_targets.is_empty() {
            return None;
        }
        source.windows(&self.text, ranges).into_iter().find_map(|window| {
            let part = source.part(window.text.clone());
            let plain = part.plain();
            let spans = self
                .matches(&part, Heeding::All)
                .first_within(&window.starts, |at| lead::negation_before(plain, at).is_none())?;
            // What follows the window could make the last word longer.
            let is_clear = window.is_last || spans.last()?.end + 1 < plain.text().len();
            let line = source.number_at(window.text.start + plain.origin(spans[0].start));
            is_clear.then(|| Found { line, ..report(Outcome::Verified, &part, plain, &spans) })
        })
    }

    fn matches<'a>(&self, source: &'a Source<'_>, heeding: Heeding) -> Matches<'a> {
        let plain = source.plain();
        let links_agree = source.markup().admits(&self.link_targets);
        let is_edge = |at| {
            links_agree
                && plain.is_edge(at)
                && (heeding == Heeding::NotStrikes || !source.markup().strikes(plain.origin(at)))
        };
        let allows = |gap: &_| heeding == Heeding::NotGaps || gap_fault(source, gap).is_none();
        Matches::of(&self.parts, plain, is_edge, allows)
    }

    /// The matches of the quotation as it was typed, in the source as it stands.
    fn copies<'a>(&self, source: &'a Source<'_>) -> Matches<'a> {
        let (plain, literal) = (source.plain(), source.literal());
        // Markup inside a word makes no edge: "safe" is not in "un**safe**".
        let is_edge = |at| {
            let origin = literal.origin(at);
            literal.is_edge(at)
                && plain.is_edge(plain.position(origin))
                && !source.markup().strikes(origin)
        };
        Matches::of(std::slice::from_ref(&self.literal), literal, is_edge, |_| true)
    }

    fn find_within(&self, source: &Source<'_>, ranges: &[Range<usize>]) -> Found {
        let plain = source.plain();
        let negation_before = |at| lead::negation_before(plain, at);
        let matches = self.matches(source, Heeding::All);
        if let Some(spans) = matches.first_within(ranges, |at| negation_before(at).is_none()) {
            return report(Outcome::Verified, source, plain, &spans);
        }
        let (literal, copies) = (source.literal(), self.copies(source));
        let is_whole = |at| negation_before(plain.position(literal.origin(at))).is_none();
        if let Some(spans) = copies.first_within(ranges, is_whole) {
            return report(Outcome::Verified, source, literal, &spans);
        }

        let partial = |folded, spans: &Spans, why: Option<String>| {
            let mut found = report(Outcome::Partial, source, folded, spans);
            found.notes.splice(..0, why);
            found
        };
        for (matches, folded) in [(matches, plain), (copies, literal)] {
            if let Some(spans) = matches.first_within(ranges, |_| true).or_else(|| matches.first())
            {
                let origin = folded.origin(spans[0].start);
                let why = match negation_before(plain.position(origin)) {
                    Some(words) => format!(
                        "it leaves out a negation; just before it the source has: {}",
                        plain.excerpt(&words).replace(['*', '_', '`'], "")
                    ),
                    None => format!("the text is real, but is at {}", source.name_of(origin)),
                };
                return partial(folded, &spans, Some(why));
            }
        }
        if self.parts.len() > 1
            && let Some(spans) = self.matches(source, Heeding::NotGaps).first()
        {
            let why = gaps(&spans).find_map(|gap| gap_fault(source, &gap));
            return partial(plain, &spans, why.map(str::to_owned));
        }
        if source.markup().has_strikes()
            && let Some(spans) = self.matches(source, Heeding::NotStrikes).first()
        {
            return partial(plain, &spans, Some("the source has struck these words out".into()));
        }
        self.nearest(source)
    }

    fn nearest(&self, source: &Source<'_>) -> Found {
        let rules = Rules { version: self.version, medium: Medium::Text };
        let markup = Markup::of(&self.text, Role::Quotation, rules);
        let Some(span) = source.words().nearest(&Folded::new(&self.text, &markup, rules)) else {
            return Found { outcome: Outcome::Absent, line: None, notes: Vec::new() };
        };
        let (plain, origin) = (source.plain(), source.plain().origin(span.start));
        let says = format!("{} says: {}", source.name_of(origin), plain.excerpt_in_context(&span));
        Found { outcome: Outcome::Partial, line: source.number_at(origin), notes: vec![says] }
    }
}

fn gap_fault(source: &Source<'_>, gap: &Range<usize>) -> Option<&'static str> {
    if source.plain().breaks_paragraph(gap) {
        Some("a gap may not cross into another paragraph")
    } else {
        source.negations().lost_in(gap).then_some("a gap may not leave out a negation")
    }
}

fn gaps(spans: &Spans) -> impl Iterator<Item = Range<usize>> {
    spans.windows(2).map(|pair| pair[0].end..pair[1].start)
}

fn report(outcome: Outcome, source: &Source<'_>, folded: &Folded<'_>, spans: &Spans) -> Found {
    let left_out = gaps(spans)
        .map(|gap| folded.excerpt(&gap))
        .filter(|text| !text.is_empty())
        .map(|text| format!("... leaves out: {text}"));
    let line = source.number_at(folded.origin(spans[0].start));
    Found { outcome, line, notes: left_out.collect() }
}
