//! Procedure `quote`, version 1: whether a source says what a quotation says it does.
//!
//! **What makes no difference**, in the source or the quotation:
//!
//! 1. The kind and amount of white space between words, line breaks included, and any beside a
//!    character of a script written without spaces. Soft hyphens, zero-width spaces, word joiners,
//!    direction marks and BOMs are ignored. A hyphen at the end of a line stays a hyphen.
//! 2. Canonical normal form; the ligatures U+FB00 to U+FB06; `…` for three dots.
//! 3. The kind of quote mark or apostrophe, single or double.
//! 4. The kind and length of a dash, and the spaces round it. But a lone dash that leads a number
//!    and follows no word is a minus sign, and hyphens that lead a word (`--force`) are as typed.
//! 5. Markers that lead a line: `>`, `//`, `///`, `//!` and, before white space, `#`, `*`, `-`, `;`
//!    (each also repeated), `•`, `/*`, `/**` and `*/`. `>` directly before `=` or a digit is no
//!    marker, nor is a `>` or `-` that opens a quotation and is followed by a number.
//! 6. Backticks; `*` and `_` that pair up as emphasis within a paragraph; a backslash before
//!    Markdown's punctuation or a line's end; and the syntax of `[text](target)`, `[text][label]`,
//!    `[text]` (so also `[T]he`) and `<https://…>`, unless the bracket is an index after a name.
//!    If the source has targets or labels, the quotation's must be among them. The entities that
//!    `markup` lists, such as `&mdash;`, read as their characters.
//! 7. In the source, a footnote mark: `[^name]`, or `[12]` after a word's `.`, `,`, `;` or `:`.
//! 8. In the quotation, the case of its first letter and of the first after each gap; quote marks
//!    and ellipses at either end; and a final full stop or comma.
//!
//! A quotation that fails under these rules is tried once more without rules 5 to 7 and with no
//! gaps, so that text copied as it stands always matches.
//!
//! **Where a match may start and end**, as may each part of a quotation with gaps:
//!
//! 9. Not before a combining mark, and not inside a word: letters, digits and `_`, with single
//!    apostrophes and hyphens between them. Scripts written without spaces have no words.
//! 10. Not inside a number: with its minus sign or leading point, and any of `. , : / ^` or a
//!     no-break or thin space between digits. A run of Han numerals is a number.
//! 11. Not inside `!=`, `<=`, `>=`, `==` or `--`.
//!
//! **Gaps**:
//!
//! 12. Three or more dots, also spaced or in square brackets, are a gap; 20 at most. A gap runs to
//!     the nearest place from which the rest of the quotation matches.
//! 13. A gap stays within a paragraph. A line that is blank, but for markers, ends a paragraph.
//! 14. A gap leaves out no negation, unless it also leaves out the whole sentence or aside that
//!     holds it, or the quotation resumes at the start of a sentence. `negation` lists the words.
//!     A negation just before a match is no part of it, and gets a note.
//!
//! **Outcomes**:
//!
//! 15. `verified`: a match starts in the place given. Lines are counted by LF. A section runs from
//!     its heading to the next of the same or a higher level. Its name is the heading's text or,
//!     failing that, has the same letters and digits in any case, as an anchor does.
//! 16. `partial`: a match starts elsewhere; or only rule 13 or 14 stands in the way; or four fifths
//!     of the quotation's words, in any case, lie in a stretch of the source that is longer than it
//!     by one word and an eighth. Anything else is `absent`.

mod folded;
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
        if let Some(spans) = matches.first_within(ranges) {
            return report(Outcome::Verified, &plain, &spans);
        }

        let literal = Folded::new(source, &Markup::default());
        // Markup inside a word makes no edge: "safe" is not in "un**safe**".
        let is_literal_edge =
            |at| literal.is_edge(at) && plain.is_edge(plain.position(literal.origin(at)));
        let whole = std::slice::from_ref(&self.literal);
        let copies = Matches::of(whole, &literal, is_literal_edge, |_| true);
        if let Some(spans) = copies.first_within(ranges) {
            return report(Outcome::Verified, &literal, &spans);
        }

        for (matches, folded) in [(matches, &plain), (copies, &literal)] {
            if let Some(spans) = matches.first() {
                let mut found = report(Outcome::Partial, folded, &spans);
                let line = folded.line(spans[0].start);
                found.notes.insert(0, format!("the text is real, but is at line {line}"));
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
    let negation = negation::just_before(source.text(), start)
        .map(|word| format!("just before it the source has: {}", source.excerpt(&word)));
    let left_out = gaps(spans)
        .map(|gap| source.excerpt(&gap))
        .filter(|text| !text.is_empty())
        .map(|text| format!("... leaves out: {text}"));
    Found {
        outcome,
        line: Some(source.line(start)),
        notes: negation.into_iter().chain(left_out).collect(),
    }
}
