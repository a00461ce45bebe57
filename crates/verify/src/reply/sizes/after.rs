//! The words after a count, which may name its file, change its unit or narrow it.

use super::{Count, is_text};
use crate::reply::{
    grammar::Noun,
    quantity::Quantity,
    sentence::Sentence,
    statement::{A_CHANGE, A_PART, EARLIER, Force, Metrics, Subject},
    token::{Kind, Token},
    words::*,
};

const NOT_BLANK: Metrics = &["nonblank_lines", "nonempty_lines"];

/// What the words after a count make of it.
pub(super) struct After {
    pub metrics: Metrics,
    pub force: Force,
    pub owner: Option<Subject>,
}

impl Count<'_> {
    pub(super) fn after(&self) -> After {
        let Self { sentence, quantity, metrics, .. } = *self;
        let (at, is_adjective) = (quantity.span.end, self.is_adjective());
        let mut rest = Rest { sentence, quantity, metrics, is_adjective, at, force: Force::Firm };
        if is_adjective {
            rest.pass_noun();
        }
        let owner = rest.pass_owner().or_else(|| {
            rest.shared_owner().filter(|_| !self.frame.last.is_some_and(Noun::is_file))
        });
        rest.pass_id();
        let (metrics, force) = rest.other_unit().unwrap_or_else(|| (metrics, rest.narrowing()));
        After { metrics, force: rest.force.weakest(force), owner }
    }
}

/// What is left of a sentence after a count.
struct Rest<'s> {
    sentence: &'s Sentence<'s>,
    quantity: &'s Quantity,
    metrics: Metrics,
    is_adjective: bool,
    /// The first token not yet read.
    at: usize,
    /// What the words read make of the count.
    force: Force,
}

impl<'s> Rest<'s> {
    fn ahead(&self, steps: usize) -> &'s Token<'s> {
        self.sentence.get(self.at + steps)
    }

    fn tokens(&self) -> &'s [Token<'s>] {
        &self.sentence.tokens[self.at.min(self.sentence.len())..]
    }

    /// The place of the "report" of "in the final report".
    fn object(&self) -> usize {
        self.sentence.skip(self.at + 1, |token| token.is(DETERMINER))
    }

    /// Reads the "report" of "a 40-line report".
    fn pass_noun(&mut self) {
        // The noun of "a 40-line, 300-word summary" comes after both.
        while self.ahead(0).marks(",")
            && self.ahead(2).marks("-")
            && !self.ahead(3).metrics.is_empty()
        {
            self.at += 4;
        }
        let (sentence, start) = (self.sentence, self.at);
        self.at = sentence.skip(start, |token| {
            token.kind == Kind::Word && !token.is(PREPOSITION | CONJUNCTION | HAS | PRONOUN)
                || token.marks(",") && sentence.get(start + 1).is_numeric()
        });
        let classes =
            sentence.tokens[start..self.at].iter().fold(0, |classes, noun| classes | noun.classes);
        let is_indefinite = sentence.back(self.quantity.at, 1).spells("a an");
        // "A 3-column version is possible" speaks of no file at hand.
        let place = sentence.skip(self.at, |token| token.spells("is now in at"));
        let is_generic = is_indefinite && self.ahead(0).is(HAS) && !sentence.get(place).is_path();
        // "A 30,000-word transcript" is some other thing, unless a path follows to say which.
        let is_other = is_indefinite
            && !sentence.back(self.quantity.at, 2).spells("is")
            && !self.tokens().iter().take(3).any(Token::is_path);
        self.force = if let Some(hedge) = Force::hedged_by(classes) {
            hedge
        } else if self.is_whole_file(classes) && !is_generic {
            Force::Firm
        } else if is_other {
            Force::IfSo
        } else {
            Force::Loose
        };
    }

    /// "40-line report", "40-line memo (PATH)", "40-line PATH", "40-line, 300-word"
    fn is_whole_file(&self, noun: Classes) -> bool {
        let (next, then) = (self.ahead(0), self.ahead(1));
        noun & WHOLE != 0
            || noun & GRID != 0 && !is_text(self.metrics)
            || next.marks("(") && then.is_path() && self.ahead(2).marks("),")
            || next.is_path()
            || next.is_numeric()
            || next.marks(",:") && (then.is_numeric() || then.is_path())
    }

    /// Reads "written to PATH" or "in the report".
    fn pass_owner(&mut self) -> Option<Subject> {
        let sentence = self.sentence;
        self.at = sentence
            .skip(self.at, |token| token.spells("long total now remain written exported saved"));
        // "16 H2 sections"
        if self.ahead(0).spells("sections") && self.metrics[0].len() == "h2".len() {
            self.at += 1;
        }
        // "the 40 lines that make up PATH"
        let verb = sentence.skip(self.at, |token| token.spells("that which"));
        if sentence.get(verb).spells("make") {
            self.at = verb + 1;
        }
        let (next, owner) = (self.ahead(0), sentence.get(self.object()));
        // "the 40-line PATH", "a 40-line memo, PATH"
        let beside = self.ahead(usize::from(next.marks(",:(")));
        if beside.is_path() && self.is_adjective {
            return Some(Subject::Path(beside.text.into()));
        }
        let is_file = owner.is_path() || owner.is(WHOLE) && !owner.is(SEVERAL);
        if !(next.spells("in to at for into of up") && is_file) {
            return None;
        }
        if next.spells("of") {
            self.force = self.force.weakest(Force::AtMost);
        }
        self.at = self.object() + 1;
        let text = owner.text.into();
        Some(if owner.is_path() { Subject::Path(text) } else { Subject::Noun(text) })
    }

    /// The file that ends a list of counts: "5 headings and 107 lines in PATH".
    fn shared_owner(&self) -> Option<Subject> {
        let end = self.sentence.skip(self.at, |token| {
            token.is_numeric()
                || !token.metrics.is_empty()
                || token.marks(",")
                || token.spells("and data top-level keys")
        });
        let owner = self.sentence.get(end + 1);
        (self.sentence.get(end).spells("in") && owner.is_path())
            .then(|| Subject::Path(owner.text.into()))
    }

    /// Reads "(ID)".
    fn pass_id(&mut self) {
        if self.ahead(0).marks("([") && self.ahead(1).kind == Kind::Id && self.ahead(2).marks(")]")
        {
            self.at += 3;
        }
    }

    /// The words of "(excluding blanks)", unless they are the label of another figure.
    fn aside(&self) -> Vec<&'s Token<'s>> {
        let opener = usize::from(self.ahead(0).marks(",("));
        let words = self.tokens().iter().skip(opener).take(6);
        let words: Vec<_> = words.take_while(|token| token.kind == Kind::Word).collect();
        if self.ahead(1 + words.len()).marks(":=") { Vec::new() } else { words }
    }

    /// "Blank lines excluded, PATH has 803 lines"
    fn opens_without_blanks(&self) -> bool {
        let opening = &self.sentence.tokens[..self.sentence.clause(self.quantity.at).start.min(6)];
        let says = |words| opening.iter().any(|token| token.spells(words));
        says("blank blanks empty") && says("excluded excluding ignoring not without")
    }

    /// "251 rows (1 header + 250 data)"
    fn adds_the_header(&self) -> bool {
        let mut inside = self.tokens().iter().take_while(|token| !token.marks(")"));
        self.ahead(0).marks("(")
            && self.ahead(1).is_numeric()
            && inside.any(|token| token.spells("header"))
    }

    /// What is counted in "803 lines, excluding blanks" or "251 rows with the header".
    fn other_unit(&self) -> Option<(Metrics, Force)> {
        let mut around = self.aside();
        around.extend(self.quantity.words(self.sentence));
        let says = |words| around.iter().any(|token| token.spells(words));
        let less = says("excluding excl without ignoring not minus excluded")
            || says("dropping dropped removing removed skipping skipped stripping stripped");
        let more = says("including incl counting included with");
        match self.metrics[0] {
            "lines" if self.opens_without_blanks() => Some((NOT_BLANK, Force::Firm)),
            "lines" if says("blank blanks empty") && less => Some((NOT_BLANK, Force::AtMost)),
            "lines" if says("non-empty non-blank") && !more && !self.quantity.is_denominator => {
                Some((NOT_BLANK, Force::AtMost))
            }
            "lines" if says("header") && !more || says("data") => {
                Some((&["lines", "rows"], Force::Firm))
            }
            "lines" if says("wc") => Some((&["lines", "newlines"], Force::Firm)),
            "rows" if says("header") && more && !less || self.adds_the_header() => {
                Some((&["records", "rows"], Force::Firm))
            }
            _ => None,
        }
    }

    /// What the next words make of the count: "40 lines changed", "40 lines per page".
    fn narrowing(&self) -> Force {
        let (next, then) = (self.ahead(0), self.sentence.get(self.object()));
        if !self.leaves_a_total() {
            let is_rate = next.spells("per") || next.is(PREPOSITION) && then.is(PART | PAST);
            Force::hedged_by(next.classes & !NEGATION)
                .or(next.is(EDIT).then_some(Force::Hedged(A_CHANGE)))
                .or(is_rate.then_some(Force::Hedged(A_PART)))
                .unwrap_or(Force::AtMost)
        } else if next.marks("(") && self.ahead(2).marks(")") {
            Force::hedged_by(then.classes).unwrap_or(Force::Firm)
        } else if next.marks(",") && self.ahead(1).spells("before") {
            Force::Hedged(EARLIER)
        } else if next.marks("/") && !then.is_numeric() {
            Force::Hedged(A_PART)
        } else {
            Force::Firm
        }
    }

    fn leaves_a_total(&self) -> bool {
        let (next, then) = (self.ahead(0), self.sentence.get(self.object()));
        let is_labelled = self.quantity.is_labelled();
        if next.marks(",") && self.quantity.span.start == 0 && !is_labelled {
            !self.is_subject()
        } else if self.ends_here() {
            // "rows: 3, 7, 9" is a list of places.
            !(is_labelled && next.marks(",") && then.is_numeric() && self.ahead(2).is_mark())
        } else {
            next.kind == Kind::Word && self.goes_on_of_the_whole(next, then)
        }
    }

    /// "12 rows, all from one supplier, look alike"
    fn is_subject(&self) -> bool {
        self.tokens()
            .iter()
            .take_while(|token| {
                !token.is_path()
                    && token.kind != Kind::Id
                    && (token.metrics.is_empty() || self.ahead(1).spells("all"))
            })
            .any(Token::is_unknown)
    }

    /// "40 lines.", "40 lines ID", `lines=40 words=300`
    fn ends_here(&self) -> bool {
        let next = self.ahead(0);
        let starts_a_field = next.is_path()
            || !next.metrics.is_empty()
            || self.ahead(1).marks("=:")
            || self.ahead(2).marks("=:");
        next.is_mark()
            || next.kind == Kind::Id
            || self.is_adjective
            || self.quantity.is_labelled() && starts_a_field
    }

    /// "40 lines in all", "250 rows by 4 columns", "40 lines per the receipt"
    fn goes_on_of_the_whole(&self, next: &Token, then: &Token) -> bool {
        if next.spells("in") {
            then.is(TOTAL | WHOLE)
                || then.spells("length full")
                || self.ahead(1).spells("full")
                || self.ahead(1).spells("all")
        } else if next.spells("below beneath under") && then.spells("header")
            || next.spells("with") && self.ahead(1).spells("its")
        {
            true
        } else if next.spells("under over") {
            // "250 rows over 4 columns" is a total, and "20 lines over the 80-line limit" is not.
            self.sentence
                .get(self.object() + 1)
                .metrics
                .first()
                .is_some_and(|other| *other != self.metrics[0])
        } else if next.spells("with across of by") {
            then.is_numeric()
                || then.is(SEVERAL)
                || then.spells("receipt data header markdown wc")
                || next.spells("across") && then.is_path()
                || next.spells("of") && self.ahead(2).spells("data")
                || then.kind == Kind::Id
        } else if next.spells("plus") {
            // "3 columns plus the key" leaves one out, but a header is no row.
            self.metrics != ["columns"] || then.is_numeric() || then.spells("header")
        } else if next.spells("from") {
            then.spells("start top end beginning")
        } else if next.spells("per") {
            then.spells("receipt") || then.kind == Kind::Id || then.is_literal()
        } else {
            next.is(AFTERWORD) && !next.spells("to which before")
        }
    }
}
